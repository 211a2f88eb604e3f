//! DG-Font, after Xie, Chen, Sun and Lu: "DG-Font: Deformable Generative Networks for Unsupervised
//! Font Generation" (CVPR 2021).
//!
//! A content encoder reads a glyph's strokes and a style encoder reads a font's look. A mixer joins
//! them by AdaIN, and deforms the encoder's fine maps to fit. It learns from unpaired pictures,
//! against a discriminator with one head for each font.
//!
//! Pictures here are `[batch, size, size, colours]` with ink -1 and paper 1: see [`DgFontConfig::pictures`].

mod config;
mod content;
mod discriminator;
mod drawing;
mod mixer;
mod style_encoder;

pub use config::DgFontConfig;
pub use content::{Content, ContentEncoder};
pub use discriminator::{Discriminator, DiscriminatorConfig};
pub(crate) use drawing::DgStyle;
pub use mixer::{Mixer, MixerOutput};
pub use style_encoder::StyleEncoder;

use crate::nn::Weights;
use crate::{Device, FontModel, Method, MethodStyle, Pair};
use burn::module::Module;
use fontgen_data::Framing;

/// The networks that generate. [`DgFontConfig::init`] builds them.
#[derive(Module, Debug)]
pub struct DgFont {
    /// What draws.
    pub generator: Generator,
    /// What reads the references. It has an optimiser of its own.
    pub style_encoder: StyleEncoder,
    #[module(skip)]
    config: DgFontConfig,
    #[module(skip)]
    pub(crate) framing: Framing,
}

/// The content encoder and the mixer.
#[derive(Module, Debug)]
pub struct Generator {
    /// What reads the source glyph.
    pub encoder: ContentEncoder,
    /// What redraws it in a style.
    pub mixer: Mixer,
}

impl DgFont {
    /// The settings that it was built with.
    pub fn config(&self) -> &DgFontConfig {
        &self.config
    }
}

impl FontModel for DgFont {
    fn method(&self) -> Method {
        Method::DgFont
    }

    fn size(&self) -> usize {
        self.config.size
    }

    fn settings(&self) -> serde_json::Value {
        serde_json::json!(self.config)
    }

    fn weights(&self) -> Weights {
        Weights::of(self)
    }

    fn device(&self) -> Device {
        self.devices().remove(0)
    }

    fn read_style(&self, references: &[Pair]) -> Box<dyn MethodStyle> {
        Box::new(DgStyle::new(self.valid(), references))
    }

    fn framing(&self) -> Framing {
        self.framing
    }
}
