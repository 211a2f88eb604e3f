//! Redraws strokes where they are, in a style.

use super::coarse_branch::CoarseBranch;
use super::{WarpFontConfig, conv, signed};
use crate::nn::{Conv, Init, Initialiser, Residual, ResidualConfig};
use burn::module::Module;
use burn::tensor::Tensor;
use fontgen_ops::{pixel_shuffle, pixel_unshuffle, silu};

#[derive(Module, Debug)]
pub(super) struct Renderer {
    stem: Conv,
    down: Conv,
    coarse: Vec<Residual>,
    detour: Option<CoarseBranch>,
    up: Conv,
    fine: Residual,
    head: Conv,
}

impl Renderer {
    pub(super) fn new(config: &WarpFontConfig, init: &mut Init) -> Self {
        let WarpFontConfig { fine_channels: fine, coarse_channels: coarse, style_dims, .. } = *config;
        let block = |channels| ResidualConfig::new(channels).with_style_dims(Some(style_dims));
        Self {
            stem: conv([4, fine], 3).init(init),
            down: conv([fine, coarse], 3).with_stride(2).init(init),
            coarse: (0..config.coarse_blocks).map(|_| block(coarse).init(init)).collect(),
            detour: None,
            up: conv([coarse, 4 * fine], 1).init(init),
            fine: block(fine).init(init),
            head: conv([fine, 4], 3).with_initialiser(Initialiser::ZEROS).init(init),
        }
    }

    pub(super) fn with_coarse_branch(self, config: &WarpFontConfig, init: &mut Init) -> Self {
        let coarse = config.coarse_channels;
        Self {
            detour: Some(CoarseBranch::new([coarse, (3 * coarse).div_ceil(2)], config.style_dims, init)),
            ..self
        }
    }

    pub(super) fn has_coarse_branch(&self) -> bool {
        self.detour.is_some()
    }

    /// `warped`, `[batch, size, size, 1]`, and `style`, `[batch, style_dims]`, give logits of the same shape.
    pub(super) fn forward(&self, warped: Tensor<4>, style: &Tensor<2>) -> Tensor<4> {
        let input = signed(warped);
        let skip = self.stem.forward(pixel_unshuffle(input.clone(), 2));
        let x = self.down.forward(silu(skip.clone()));
        let mut x = self.coarse[0].forward(x, Some(style));
        if let Some(branch) = &self.detour {
            x = branch.forward(x, Some(style));
        }
        for block in &self.coarse[1..] {
            x = block.forward(x, Some(style));
        }
        let x = self.fine.forward(pixel_shuffle(self.up.forward(x), 2) + skip, Some(style));
        pixel_shuffle(self.head.forward(silu(x)), 2) * 2.0 + input
    }
}
