//! The generator's sizes.

use super::{Ablation, ContentEncoder, Decoder, LfFont, StyleEncoder};
use crate::ModelError;
use crate::error::check_size;
use crate::nn::Init;
use burn::tensor::Device;
use fontgen_data::settings::{SettingError, check_range};
use fontgen_data::{Decomposition, Framing};
use serde::{Deserialize, Serialize};

/// The sizes of an [`LfFont`]. The default is the paper's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LfFontConfig {
    /// The glyphs' width and height in pixels, a multiple of 16.
    pub size: usize,
    /// Channels of the content encoder and the decoder at full size. They double at each of three halvings.
    pub channels: usize,
    /// Likewise for the style encoder.
    pub style_channels: usize,
    /// Residual blocks of the decoder.
    pub decoder_blocks: usize,
    /// The rank of the factorisation.
    pub factors: usize,
    /// The standard deviation that the factor modules start with.
    pub factor_gain: f64,
    #[serde(skip)]
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Default for LfFontConfig {
    fn default() -> Self {
        Self {
            size: 128,
            channels: 32,
            style_channels: 32,
            decoder_blocks: 3,
            factors: 8,
            factor_gain: 1.0,
            _non_exhaustive: (),
        }
    }
}

impl LfFontConfig {
    /// An untrained generator of the first phase, whose weights follow from `seed`.
    pub fn init(
        &self,
        decomposition: Decomposition,
        seed: u64,
        device: &Device,
    ) -> Result<LfFont, ModelError> {
        self.check()?;
        let init = &mut Init::new(seed, device);
        Ok(LfFont {
            style_encoder: StyleEncoder::new(self.style_channels, decomposition.count(), init),
            content_encoder: ContentEncoder::new(self, init),
            decoder: Decoder::new(self, init),
            factors: None,
            config: *self,
            decomposition,
            framing: Framing::default(),
            ablation: Ablation::default(),
        })
    }

    fn check(&self) -> Result<(), SettingError> {
        check_size(self.size, 16)?;
        check_range("channels", self.channels, 1..=128)?;
        check_range("style_channels", self.style_channels, 1..=128)?;
        check_range("decoder_blocks", self.decoder_blocks, 1..=32)?;
        check_range("factors", self.factors, 1..=256)?;
        check_range("factor_gain", self.factor_gain, 0.01..=10.0)
    }
}
