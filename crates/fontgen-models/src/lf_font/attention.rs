//! The style encoder's two kinds of attention.

use crate::nn::{Activation, BatchNorm, BatchNormConfig, Conv, ConvConfig, Init, Linear, LinearConfig};
use burn::module::{Module, Param};
use burn::tensor::Tensor;
use burn::tensor::activation::{relu, sigmoid, softmax};
use fontgen_ops::spatial_mean;

/// The global-context block of Cao et al. (2019): adds a summary of the whole map to every position.
#[derive(Module, Debug)]
pub(super) struct GlobalContext {
    key: Conv,
    squeeze: Linear,
    norm: LayerNorm,
    expand: Linear,
}

impl GlobalContext {
    pub(super) fn new(channels: usize, init: &mut Init) -> Self {
        let hidden = channels.div_ceil(4);
        Self {
            key: ConvConfig::new([channels, 1], 1).init(init),
            squeeze: LinearConfig::new(channels, hidden).init(init),
            norm: LayerNorm { weight: init.ones([hidden]), bias: init.zeros([hidden]) },
            expand: LinearConfig::new(hidden, channels).init(init),
        }
    }

    pub(super) fn forward(&self, x: Tensor<4>) -> Tensor<4> {
        let [batch, height, width, channels] = x.dims();
        let attention = softmax(self.key.forward(x.clone()).reshape([batch, 1, height * width]), 2);
        let summary = attention.matmul(x.clone().flatten(1, 2)).reshape([batch, channels]);
        let context = self.expand.forward(relu(self.norm.forward(self.squeeze.forward(summary))));
        x + context.reshape([batch, 1, 1, channels])
    }
}

#[derive(Module, Debug)]
struct LayerNorm {
    weight: Param<Tensor<1>>,
    bias: Param<Tensor<1>>,
}

impl LayerNorm {
    fn forward(&self, x: Tensor<2>) -> Tensor<2> {
        let centred = x.clone() - x.mean_dim(1);
        let spread = (centred.clone().square().mean_dim(1) + 1e-5).sqrt();
        centred / spread * self.weight.val().unsqueeze() + self.bias.val().unsqueeze()
    }
}

/// The convolutional block attention module of Woo et al. (2018): a gate on channels, then one on positions.
#[derive(Module, Debug)]
pub(super) struct Cbam {
    squeeze: Linear,
    expand: Linear,
    spatial: Conv,
    norm: BatchNorm,
}

impl Cbam {
    pub(super) fn new(channels: usize, init: &mut Init) -> Self {
        let hidden = channels.div_ceil(16);
        Self {
            squeeze: LinearConfig::new(channels, hidden).init(init),
            expand: LinearConfig::new(hidden, channels).init(init),
            spatial: ConvConfig::new([2, 1], 7).with_bias(false).init(init),
            norm: BatchNormConfig::new(1).with_momentum(0.01).init(init),
        }
    }

    pub(super) fn forward(&self, x: Tensor<4>) -> Tensor<4> {
        let [batch, _, _, channels] = x.dims();
        let score = |pooled| self.expand.forward(relu(self.squeeze.forward(pooled)));
        let largest = x.clone().flatten::<3>(1, 2).max_dim(1).squeeze_dim(1);
        let x = sigmoid(score(spatial_mean(x.clone())) + score(largest)).reshape([batch, 1, 1, channels]) * x;

        let pooled = Tensor::cat(vec![x.clone().max_dim(3), x.clone().mean_dim(3)], 3);
        x * sigmoid(self.norm.forward(self.spatial.forward(pooled), Activation::Identity))
    }
}
