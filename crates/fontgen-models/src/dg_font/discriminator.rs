//! The discriminator, and its R1 penalty.

use super::DgFontConfig;
use crate::ModelError;
use crate::nn::losses::picked;
use crate::nn::{Conv, ConvConfig, Init};
use burn::module::{Module, Param};
use burn::tensor::{Device, Tensor};
use fontgen_data::settings::check_range;
use fontgen_ops::{average_pool, filter_response_norm, filter_response_tangent, spatial_mean};
use serde::{Deserialize, Serialize};
use std::f32::consts::FRAC_1_SQRT_2;

/// The sizes of a [`Discriminator`]. The default is the paper's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DiscriminatorConfig {
    /// Channels at full size. They double at each halving.
    pub channels: usize,
    /// Where the doubling stops.
    pub most_channels: usize,
    /// Blocks at each size, the one that halves it included.
    pub blocks: usize,
    #[serde(skip)]
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Default for DiscriminatorConfig {
    fn default() -> Self {
        Self { channels: 64, most_channels: 1024, blocks: 2, _non_exhaustive: () }
    }
}

impl DiscriminatorConfig {
    /// An untrained discriminator for the pictures of `network`, with a head for each of `fonts`.
    pub fn init(
        &self,
        network: &DgFontConfig,
        fonts: usize,
        seed: u64,
        device: &Device,
    ) -> Result<Discriminator, ModelError> {
        check_range("discriminator.channels", self.channels, 1..=256)?;
        check_range("most_channels", self.most_channels, self.channels..=2048)?;
        check_range("blocks", self.blocks, 1..=8)?;
        let init = &mut Init::new(seed, device);
        let stem = ConvConfig::new([network.colours, self.channels], 3).init(init);
        let mut blocks = Vec::new();
        let mut channels = self.channels;
        for _ in 2..network.size.max(1).ilog2() {
            blocks.extend((1..self.blocks).map(|_| Block::new(channels, channels, false, init)));
            let wider = self.most_channels.min(2 * channels);
            blocks.push(Block::new(channels, wider, true, init));
            channels = wider;
        }
        let summary = ConvConfig::new([channels, channels], 4).with_padding(0).init(init);
        Ok(Discriminator { stem, blocks, summary, heads: ConvConfig::new([channels, fonts], 1).init(init) })
    }
}

/// Scores how much pictures look like real glyphs of each training font.
#[derive(Module, Debug)]
pub struct Discriminator {
    stem: Conv,
    blocks: Vec<Block>,
    summary: Conv,
    heads: Conv,
}

impl Discriminator {
    /// Every head's map of scores: `[batch, side, side, fonts]`, where the side is 1 to 4.
    pub fn scores(&self, pictures: Tensor<4>) -> Tensor<4> {
        self.pass(Dual { value: pictures, tangent: None }).value
    }

    /// Each picture's logit for one font, `[batch]`: the mean of that font's map of `scores`.
    pub fn logits(scores: Tensor<4>, fonts: &[usize]) -> Tensor<1> {
        picked(spatial_mean(scores), fonts)
    }

    /// The logits of `pictures`, and R1: the squared norm of their gradient, averaged over the batch.
    /// `logits` picks each picture's logit from the scores, and must be linear.
    ///
    /// Burn has no second-order gradients. With the gradient `g` held fixed, `|g|²` has the same
    /// parameter gradient as twice the logits' derivative along `g`, which one forward pass can carry.
    pub fn logits_and_r1(
        &self,
        pictures: Tensor<4>,
        logits: impl Fn(Tensor<4>) -> Tensor<1>,
    ) -> (Tensor<1>, Tensor<1>) {
        let probe = pictures.clone().autodiff().detach().require_grad();
        let grads = logits(self.clone().no_grad().scores(probe.clone())).sum().backward();
        let Dual { value, tangent } = self.pass(Dual { value: pictures, tangent: probe.grad(&grads) });
        let slope = logits(tangent.expect("the scores depend on the pictures")).mean();
        (logits(value), slope.clone() * 2.0 - slope.detach())
    }

    fn pass(&self, pictures: Dual) -> Dual {
        let mut x = pictures.conv(&self.stem);
        for block in &self.blocks {
            x = block.forward(x);
        }
        x.leaky_relu().conv(&self.summary).leaky_relu().conv(&self.heads)
    }
}

#[derive(Module, Debug)]
struct Block {
    norms: [FilterResponse; 2],
    convs: [Conv; 2],
    shortcut: Option<Conv>,
    halves: bool,
}

impl Block {
    fn new(inputs: usize, outputs: usize, halves: bool, init: &mut Init) -> Self {
        Self {
            norms: [(); 2].map(|()| FilterResponse::new(inputs, init)),
            convs: [inputs, outputs].map(|outputs| ConvConfig::new([inputs, outputs], 3).init(init)),
            shortcut: (inputs != outputs)
                .then(|| ConvConfig::new([inputs, outputs], 1).with_bias(false).init(init)),
            halves,
        }
    }

    fn forward(&self, x: Dual) -> Dual {
        let halved = |x: Dual| if self.halves { x.linear(average_pool) } else { x };
        let inner = halved(x.clone().norm(&self.norms[0]).conv(&self.convs[0]));
        let inner = inner.norm(&self.norms[1]).conv(&self.convs[1]);
        // Pooling and a 1×1 convolution commute, and this order is cheaper.
        let mut shortcut = halved(x);
        if let Some(conv) = &self.shortcut {
            shortcut = shortcut.conv(conv);
        }
        inner.plus(shortcut).linear(|sum| sum * FRAC_1_SQRT_2)
    }
}

#[derive(Module, Debug)]
struct FilterResponse {
    gamma: Param<Tensor<1>>,
    beta: Param<Tensor<1>>,
    tau: Param<Tensor<1>>,
}

impl FilterResponse {
    fn new(channels: usize, init: &mut Init) -> Self {
        Self { gamma: init.ones([channels]), beta: init.zeros([channels]), tau: init.zeros([channels]) }
    }
}

/// A feature map and, for R1, its derivative along one direction of the input.
#[derive(Clone)]
struct Dual {
    value: Tensor<4>,
    tangent: Option<Tensor<4>>,
}

impl Dual {
    fn linear(self, map: impl Fn(Tensor<4>) -> Tensor<4>) -> Self {
        Self { value: map(self.value), tangent: self.tangent.map(map) }
    }

    fn plus(self, other: Self) -> Self {
        Self { value: self.value + other.value, tangent: self.tangent.zip(other.tangent).map(|(a, b)| a + b) }
    }

    fn conv(self, conv: &Conv) -> Self {
        Self { value: conv.forward(self.value), tangent: self.tangent.map(|tangent| conv.tangent(tangent)) }
    }

    fn norm(self, FilterResponse { gamma, beta, tau }: &FilterResponse) -> Self {
        let affine: Tensor<3> = Tensor::stack::<2>(vec![gamma.val(), beta.val(), tau.val()], 0).unsqueeze();
        let tangent =
            self.tangent.map(|tangent| filter_response_tangent(self.value.clone(), tangent, affine.clone()));
        Self { value: filter_response_norm(self.value, affine), tangent }
    }

    fn leaky_relu(self) -> Self {
        let slopes = self.value.clone().greater_elem(0.0).float() * 0.8 + 0.2;
        self.linear(|x| x * slopes.clone())
    }
}
