//! The network's sizes.

use super::{FieldNet, Renderer, StyleEncoder, WarpFont};
use crate::ModelError;
use crate::error::check_size;
use crate::nn::Init;
use burn::tensor::Device;
use fontgen_data::settings::{SettingError, check_range};
use serde::{Deserialize, Serialize};

/// The sizes of a [`WarpFont`]. The default is the bundled model's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WarpFontConfig {
    /// The glyphs' width and height in pixels, a multiple of 16.
    pub size: usize,
    /// Values in a style vector, and the style encoder's channels.
    pub style_dims: usize,
    /// Channels of the teacher and the prior, at an eighth of the size.
    pub field_channels: usize,
    /// Residual blocks of the teacher and of the prior.
    pub field_blocks: usize,
    /// Channels of the renderer at half the size.
    pub fine_channels: usize,
    /// Channels of the renderer at a quarter of the size.
    pub coarse_channels: usize,
    /// Residual blocks of the renderer at a quarter of the size.
    pub coarse_blocks: usize,
    #[serde(skip)]
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Default for WarpFontConfig {
    fn default() -> Self {
        Self {
            size: 128,
            style_dims: 64,
            field_channels: 64,
            field_blocks: 4,
            fine_channels: 32,
            coarse_channels: 64,
            coarse_blocks: 2,
            _non_exhaustive: (),
        }
    }
}

impl WarpFontConfig {
    /// An untrained network whose weights follow from `seed`.
    pub fn init(&self, seed: u64, device: &Device) -> Result<WarpFont, ModelError> {
        self.check()?;
        let init = &mut Init::new(seed, device);
        Ok(WarpFont {
            encoder: StyleEncoder::new(self, init),
            teacher: FieldNet::teacher(self, init),
            prior: FieldNet::prior(self, init),
            renderer: Renderer::new(self, init),
            config: *self,
        })
    }

    fn check(&self) -> Result<(), SettingError> {
        check_size(self.size, 16)?;
        check_range("style_dims", self.style_dims, 1..=1024)?;
        check_range("field_channels", self.field_channels, 1..=512)?;
        check_range("field_blocks", self.field_blocks, 1..=32)?;
        check_range("fine_channels", self.fine_channels, 1..=512)?;
        check_range("coarse_channels", self.coarse_channels, 1..=512)?;
        check_range("coarse_blocks", self.coarse_blocks, 1..=32)
    }
}
