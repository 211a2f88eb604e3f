//! A residual branch at half the size, so that a network sees further.

use super::conv;
use crate::nn::{Conv, Init, Initialiser, Residual, ResidualConfig};
use burn::module::Module;
use burn::tensor::Tensor;
use fontgen_ops::{pixel_shuffle, silu};

/// Adds what two residual blocks find at half the size. It starts as the identity.
#[derive(Module, Debug)]
pub(super) struct CoarseBranch {
    down: Conv,
    blocks: Vec<Residual>,
    up: Conv,
}

impl CoarseBranch {
    pub(super) fn new([outer, inner]: [usize; 2], style_dims: usize, init: &mut Init) -> Self {
        let block = ResidualConfig::new(inner).with_style_dims(Some(style_dims));
        Self {
            down: conv([outer, inner], 3).with_stride(2).init(init),
            blocks: vec![block.init(init), block.init(init)],
            up: conv([inner, 4 * outer], 1).with_initialiser(Initialiser::ZEROS).init(init),
        }
    }

    pub(super) fn forward(&self, input: Tensor<4>, style: Option<&Tensor<2>>) -> Tensor<4> {
        let mut x = self.down.forward(silu(input.clone()));
        for block in &self.blocks {
            x = block.forward(x, style);
        }
        pixel_shuffle(self.up.forward(x), 2) + input
    }
}
