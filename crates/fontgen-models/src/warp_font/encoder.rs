//! Reads a style vector from references.

use super::{BLOCK_PIXELS, WarpFontConfig, blocks_of, conv};
use crate::nn::resample::{POOL_CELLS, pool};
use crate::nn::{Conv, Init, Mlp, MlpConfig};
use burn::module::Module;
use burn::tensor::Tensor;
use fontgen_ops::silu;

#[derive(Module, Debug)]
pub(super) struct StyleEncoder {
    convs: Vec<Conv>,
    head: Mlp,
}

impl StyleEncoder {
    pub(super) fn new(config: &WarpFontConfig, init: &mut Init) -> Self {
        let [first, second, third] = [2, 3, 4].map(|quarters| (config.style_dims * quarters).div_ceil(4));
        Self {
            convs: vec![
                conv([2 * BLOCK_PIXELS, first], 3).init(init),
                conv([first, second], 3).with_stride(2).init(init),
                conv([second, third], 3).with_stride(2).init(init),
            ],
            head: MlpConfig::new(POOL_CELLS * third, 2 * config.style_dims, config.style_dims).init(init),
        }
    }

    /// `references` and their `sources`, `[styles * each, size, size, 1]`, give `[styles, style_dims]`.
    pub(super) fn forward(&self, references: Tensor<4>, sources: Tensor<4>, styles: usize) -> Tensor<2> {
        let mut features = blocks_of([references, sources]);
        for conv in &self.convs {
            features = silu(conv.forward(features));
        }
        let pooled = pool(features);
        let [count, width] = pooled.dims();
        let style =
            self.head.forward(pooled.reshape([styles, count / styles, width]).mean_dim(1).squeeze_dim(1));
        // The style multiplies block after block, so an unusual one must not also be a large one.
        style.clone() / (style.square().mean_dim(1) + 1e-6).sqrt()
    }
}
