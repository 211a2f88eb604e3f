//! The style encoder: VGG-11 with batch normalisation.

use super::DgFontConfig;
use crate::Training;
use crate::blocks::{Activation, BatchNorm, Conv, Init, Linear, Spread};
use burn::module::Module;
use burn::tensor::Tensor;
use fontgen_ops::{max_pool, spatial_mean};

/// Each layer's channels, as a multiple of the first's, and whether a halving follows it.
const LAYERS: [(usize, bool); 8] =
    [(1, true), (2, true), (4, false), (4, true), (8, false), (8, true), (8, false), (8, true)];

/// Reads a style vector from one glyph.
#[derive(Module, Debug)]
pub struct StyleEncoder {
    convs: Vec<Conv>,
    norms: Vec<BatchNorm>,
    head: Linear,
}

impl StyleEncoder {
    pub(super) fn new(config: &DgFontConfig, init: &mut Init) -> Self {
        let (mut convs, mut norms, mut inputs) = (Vec::new(), Vec::new(), config.colours);
        for outputs in LAYERS.map(|(width, _)| width * config.style_channels) {
            convs.push(Conv::with(3, inputs, outputs, Spread::he(9 * outputs), init));
            norms.push(BatchNorm::new(outputs, 0.1, init));
            inputs = outputs;
        }
        Self { convs, norms, head: Linear::with(inputs, config.style_dims, Spread::Normal(0.01), init) }
    }

    /// `[batch, size, size, colours]` gives `[batch, style_dims]`.
    pub fn forward(&self, pictures: Tensor<4>, training: Option<&Training>) -> Tensor<2> {
        let layers = self.convs.iter().zip(&self.norms).zip(LAYERS);
        let x = layers.fold(pictures, |x, ((conv, norm), (_, halves))| {
            let x = norm.forward(conv.forward(x), Activation::Relu, training);
            if halves { max_pool(x) } else { x }
        });
        self.head.forward(spatial_mean(x))
    }
}
