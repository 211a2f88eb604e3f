//! The networks' sizes.

use super::{ContentEncoder, DgFont, Generator, Mixer, StyleEncoder};
use crate::ModelError;
use crate::error::check_size;
use crate::nn::Init;
use crate::nn::to_pictures;
use burn::tensor::{Device, Tensor};
use fontgen_data::settings::{SettingError, check_range};
use fontgen_data::{Framing, Glyph};
use serde::{Deserialize, Serialize};

/// The sizes of a [`DgFont`], which CF-Font shares. The default is the paper's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DgFontConfig {
    /// The glyphs' width and height in pixels, a multiple of 4.
    pub size: usize,
    /// Channels of a picture, which all hold the same grey.
    pub colours: usize,
    /// The generator's channels at full size. They double at each of its two halvings.
    pub channels: usize,
    /// Residual blocks of the content encoder and of the mixer.
    pub residual_blocks: usize,
    /// The kernel of the generator's first and last layers.
    pub outer_kernel: usize,
    /// The kernel after each doubling.
    pub up_kernel: usize,
    /// The style encoder's channels at full size.
    pub style_channels: usize,
    /// Values in a style vector.
    pub style_dims: usize,
    /// The width of the layers that turn a style into AdaIN's values.
    pub style_hidden: usize,
    /// Scales the starting weights of the deformable layers' offsets. With 0 they start undeformed.
    pub offset_gain: f64,
    #[serde(skip)]
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Default for DgFontConfig {
    fn default() -> Self {
        Self {
            size: 80,
            colours: 3,
            channels: 64,
            residual_blocks: 2,
            outer_kernel: 7,
            up_kernel: 5,
            style_channels: 64,
            style_dims: 128,
            style_hidden: 256,
            offset_gain: 1.0,
            _non_exhaustive: (),
        }
    }
}

impl DgFontConfig {
    /// Untrained networks whose weights follow from `seed`.
    pub fn init(&self, seed: u64, device: &Device) -> Result<DgFont, ModelError> {
        self.check()?;
        let init = &mut Init::new(seed, device);
        Ok(DgFont {
            generator: Generator { encoder: ContentEncoder::new(self, init), mixer: Mixer::new(self, init) },
            style_encoder: StyleEncoder::new(self, init),
            config: *self,
            framing: Framing::default(),
        })
    }

    /// Glyphs as the networks take them: `[batch, size, size, colours]`, with ink -1 and paper 1.
    pub fn pictures<'a>(&self, glyphs: impl IntoIterator<Item = &'a Glyph>, device: &Device) -> Tensor<4> {
        to_pictures(glyphs, device).repeat_dim(3, self.colours)
    }

    fn check(&self) -> Result<(), SettingError> {
        check_size(self.size, 4)?;
        check_range("colours", self.colours, 1..=3)?;
        check_range("channels", self.channels, 1..=256)?;
        check_range("residual_blocks", self.residual_blocks, 1..=32)?;
        for (setting, kernel) in [("outer_kernel", self.outer_kernel), ("up_kernel", self.up_kernel)] {
            if ![3, 5, 7].contains(&kernel) {
                return Err(SettingError { setting, rule: format!("3, 5 or 7, not {kernel}") });
            }
        }
        check_range("style_channels", self.style_channels, 1..=256)?;
        check_range("style_dims", self.style_dims, 1..=1024)?;
        check_range("style_hidden", self.style_hidden, 1..=1024)?;
        check_range("offset_gain", self.offset_gain, 0.0..=10.0)
    }
}
