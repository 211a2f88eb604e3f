//! The component classifier, which makes each row's feature say which component it is.

use super::LfFont;
use super::residual::{ResBlock, activate};
use crate::Training;
use crate::blocks::{Init, Linear};
use burn::module::Module;
use burn::tensor::Tensor;
use fontgen_ops::spatial_mean;

/// Names the component of a row.
#[derive(Module, Debug)]
pub struct Classifier {
    blocks: [ResBlock; 2],
    head: Linear,
}

impl Classifier {
    /// An untrained classifier for the features and the components of `network`.
    pub fn new(network: &LfFont, seed: u64) -> Self {
        let (channels, init) =
            (16 * network.config.style_channels, &mut Init::new(seed, &network.decoder.device()));
        Self {
            blocks: [
                ResBlock::new(channels / 2, channels, true, init),
                ResBlock::new(channels, channels, false, init),
            ],
            head: Linear::he(channels, network.decomposition.count(), init),
        }
    }

    /// The `last` level gives logits, `[rows, components]`.
    pub fn forward(&self, features: Tensor<4>, training: Option<&Training>) -> Tensor<2> {
        let activate = |x| training.iter().fold(activate(x), |x, training| training.dropout(x, 0.3));
        let pooled = spatial_mean(self.blocks.iter().fold(features, |x, block| block.forward(x, activate)));
        self.head.forward(training.iter().fold(pooled, |x, training| training.dropout(x, 0.2)))
    }
}
