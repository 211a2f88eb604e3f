//! Redraws strokes where they are, in a style.

use super::{WarpFontConfig, signed};
use crate::blocks::{Conv, Detour, Init, Residual};
use burn::module::Module;
use burn::tensor::Tensor;
use fontgen_ops::{pixel_shuffle, pixel_unshuffle, silu};

#[derive(Module, Debug)]
pub(super) struct Renderer {
    stem: Conv,
    down: Conv,
    coarse: Vec<Residual>,
    detour: Option<Detour>,
    up: Conv,
    fine: Residual,
    head: Conv,
}

impl Renderer {
    pub(super) fn new(config: &WarpFontConfig, init: &mut Init) -> Self {
        let (fine, coarse, style) = (config.fine_channels, config.coarse_channels, Some(config.style_dims));
        Self {
            stem: Conv::new(4, fine, init),
            down: Conv::halving(fine, coarse, init),
            coarse: (0..config.coarse_blocks).map(|_| Residual::new(coarse, style, init)).collect(),
            detour: None,
            up: Conv::pointwise(coarse, 4 * fine, init),
            fine: Residual::new(fine, style, init),
            head: Conv::zeroed(fine, 4, init),
        }
    }

    pub(super) fn with_detour(self, config: &WarpFontConfig, init: &mut Init) -> Self {
        let coarse = config.coarse_channels;
        Self {
            detour: Some(Detour::new(coarse, (3 * coarse).div_ceil(2), Some(config.style_dims), init)),
            ..self
        }
    }

    pub(super) fn has_detour(&self) -> bool {
        self.detour.is_some()
    }

    /// `warped`, `[batch, size, size, 1]`, and `style`, `[batch, style_dims]`, give logits of the same shape.
    pub(super) fn forward(&self, warped: Tensor<4>, style: &Tensor<2>) -> Tensor<4> {
        let input = signed(warped);
        let skip = self.stem.forward(pixel_unshuffle(input.clone(), 2));
        let x = self.down.forward(silu(skip.clone()));
        let x = self.coarse[0].forward(x, Some(style));
        let x = self.detour.iter().fold(x, |x, detour| detour.forward(x, Some(style)));
        let x = self.coarse[1..].iter().fold(x, |x, block| block.forward(x, Some(style)));
        let x = self.fine.forward(pixel_shuffle(self.up.forward(x), 2) + skip, Some(style));
        pixel_shuffle(self.head.forward(silu(x)), 2) * 2.0 + input
    }
}
