//! A way through a coarser map, so that a network sees further.

use super::{Conv, Init, Residual, Spread};
use burn::module::Module;
use burn::tensor::Tensor;
use fontgen_ops::{pixel_shuffle, silu};

/// Adds what two residual blocks find at half the size. It starts as the identity.
#[derive(Module, Debug)]
pub(crate) struct Detour {
    down: Conv,
    blocks: Vec<Residual>,
    up: Conv,
}

impl Detour {
    pub(crate) fn new(outer: usize, inner: usize, style_dims: Option<usize>, init: &mut Init) -> Self {
        Self {
            down: Conv::halving(outer, inner, init),
            blocks: (0..2).map(|_| Residual::new(inner, style_dims, init)).collect(),
            up: Conv::with(1, inner, 4 * outer, Spread::Constant(0.0), init),
        }
    }

    pub(crate) fn forward(&self, input: Tensor<4>, style: Option<&Tensor<2>>) -> Tensor<4> {
        let x = self.down.forward(silu(input.clone()));
        let x = self.blocks.iter().fold(x, |x, block| block.forward(x, style));
        pixel_shuffle(self.up.forward(x), 2) + input
    }
}
