//! The component classifier, which makes each row's feature say which component it is.

use super::LfFont;
use super::residual::{ResBlock, activate};
use crate::nn::{Dropout, Init, Linear, LinearConfig};
use burn::module::Module;
use burn::tensor::Tensor;
use fontgen_ops::spatial_mean;

/// Names the component of a row.
#[derive(Module, Debug)]
pub struct ComponentClassifier {
    blocks: [ResBlock; 2],
    head: Linear,
}

impl ComponentClassifier {
    /// An untrained classifier for the features and the components of `network`.
    pub fn new(network: &LfFont, seed: u64) -> Self {
        let channels = 16 * network.config.style_channels;
        let init = &mut Init::new(seed, &network.decoder.device());
        Self {
            blocks: [
                ResBlock::new(channels / 2, channels, true, init),
                ResBlock::new(channels, channels, false, init),
            ],
            head: LinearConfig::new(channels, network.decomposition.count()).init(init),
        }
    }

    /// The `last` level gives logits, `[rows, components]`. Training passes a `dropout`.
    pub fn forward(&self, features: Tensor<4>, mut dropout: Option<&mut Dropout>) -> Tensor<2> {
        let mut x = features;
        for block in &self.blocks {
            x = block.forward(x, |x| match &mut dropout {
                Some(dropout) => dropout.forward(activate(x), 0.3),
                None => activate(x),
            });
        }
        let mut pooled = spatial_mean(x);
        if let Some(dropout) = dropout {
            pooled = dropout.forward(pooled, 0.2);
        }
        self.head.forward(pooled)
    }
}
