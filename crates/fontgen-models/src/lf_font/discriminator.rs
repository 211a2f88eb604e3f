//! The two-headed discriminator.

use super::residual::ResBlock;
use crate::ModelError;
use crate::nn::losses::picked;
use crate::nn::{Conv, ConvConfig, Init, Initialiser};
use burn::module::Module;
use burn::tensor::{Device, Tensor, activation::relu};
use fontgen_data::settings::check_range;
use fontgen_ops::spatial_mean;
use serde::{Deserialize, Serialize};

/// The sizes of a [`Discriminator`]. The default is the paper's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DiscriminatorConfig {
    /// Channels of the first layer. They double with each block.
    pub channels: usize,
    /// Where the doubling stops.
    pub most_channels: usize,
    #[serde(skip)]
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Default for DiscriminatorConfig {
    fn default() -> Self {
        Self { channels: 32, most_channels: 512, _non_exhaustive: () }
    }
}

impl DiscriminatorConfig {
    /// An untrained discriminator that knows so many fonts and characters.
    pub fn init(
        &self,
        [fonts, characters]: [usize; 2],
        seed: u64,
        device: &Device,
    ) -> Result<Discriminator, ModelError> {
        check_range("discriminator.channels", self.channels, 1..=256)?;
        check_range("most_channels", self.most_channels, self.channels..=2048)?;
        let init = &mut Init::new(seed, device);
        let width = |depth: usize| self.most_channels.min(self.channels << depth);
        Ok(Discriminator {
            stem: spectral([1, width(0)], 3).with_stride(2).init(init),
            blocks: std::array::from_fn(|depth| {
                ResBlock::of(spectral, width(depth), width(depth + 1), depth < 3, init)
            }),
            heads: [fonts, characters]
                .map(|classes| spectral([width(5), classes], 1).with_bias(false).init(init)),
        })
    }
}

fn spectral(channels: [usize; 2], kernel: usize) -> ConvConfig {
    ConvConfig::new(channels, kernel).with_initialiser(Initialiser::XavierUniform).with_spectral_norm(true)
}

/// Scores how much a picture looks like a real glyph of a font, and of a character.
#[derive(Module, Debug)]
pub struct Discriminator {
    stem: Conv,
    blocks: [ResBlock; 5],
    heads: [Conv; 2],
}

/// What a [`Discriminator`] says.
#[derive(Clone, Debug)]
pub struct DiscriminatorOutput {
    /// For the font and for the character, each `[batch]`.
    pub logits: [Tensor<1>; 2],
    /// The output of each of its six layers.
    pub features: Vec<Tensor<4>>,
}

impl Discriminator {
    /// With each weight divided by its spectral norm, after one more power iteration. Judge with the
    /// result, and take the gradients of `self`.
    pub fn spectrally_normalised(&self) -> Self {
        Self {
            stem: self.stem.spectrally_normalised(),
            blocks: self.blocks.each_ref().map(ResBlock::spectrally_normalised),
            heads: self.heads.each_ref().map(Conv::spectrally_normalised),
        }
    }

    /// `classes` are each picture's font, and each picture's character.
    pub fn forward(&self, pictures: Tensor<4>, classes: [&[usize]; 2]) -> DiscriminatorOutput {
        let mut features = vec![self.stem.forward(pictures)];
        for (depth, block) in self.blocks.iter().enumerate() {
            features.push(block.forward(features[depth].clone(), relu));
        }
        let summary = spatial_mean(relu(features[self.blocks.len()].clone())).unsqueeze_dims(&[1, 2]);
        let logits =
            [0, 1].map(|head| picked(self.heads[head].forward(summary.clone()).flatten(1, 3), classes[head]));
        DiscriminatorOutput { logits, features }
    }
}
