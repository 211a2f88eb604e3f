//! The style encoder: VGG-11 with batch normalisation.

use super::DgFontConfig;
use crate::nn::{
    Activation, BatchNorm, BatchNormConfig, Conv, ConvConfig, Init, Initialiser, Linear, LinearConfig,
};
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
        let mut convs = Vec::new();
        let mut norms = Vec::new();
        let mut inputs = config.colours;
        for outputs in LAYERS.map(|(width, _)| width * config.style_channels) {
            let conv =
                ConvConfig::new([inputs, outputs], 3).with_initialiser(Initialiser::KaimingNormalFanOut);
            convs.push(conv.init(init));
            norms.push(BatchNormConfig::new(outputs).init(init));
            inputs = outputs;
        }
        let head = LinearConfig::new(inputs, config.style_dims).with_initialiser(Initialiser::Normal(0.01));
        Self { convs, norms, head: head.init(init) }
    }

    /// `[batch, size, size, colours]` gives `[batch, style_dims]`.
    pub fn forward(&self, pictures: Tensor<4>) -> Tensor<2> {
        let mut x = pictures;
        for ((conv, norm), (_, halves)) in self.convs.iter().zip(&self.norms).zip(LAYERS) {
            x = norm.forward(conv.forward(x), Activation::Relu);
            if halves {
                x = max_pool(x);
            }
        }
        self.head.forward(spatial_mean(x))
    }
}
