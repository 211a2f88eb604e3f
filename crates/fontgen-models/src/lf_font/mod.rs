//! LF-Font, after Park, Chun, Cha, Lee and Shim: "Few-shot Font Generation with Weakly Supervised
//! Localized Representations" (TPAMI 2022).
//!
//! A style encoder reads how a font draws each *component* of a glyph. The first phase draws a
//! character from the references' own components. The second splits each feature into a style factor
//! and a component factor, so that any font's style meets any component.
//!
//! Pictures here are `[batch, size, size, 1]` with ink -1 and paper 1: see [`LfFont::pictures`].

mod attention;
mod classifier;
mod config;
mod content;
mod discriminator;
mod drawing;
mod factors;
mod residual;
mod rows;
mod style_encoder;

pub use classifier::Classifier;
pub use config::LfFontConfig;
pub use discriminator::{Discriminator, DiscriminatorConfig, Verdict};
pub(crate) use drawing::LfStyle;
pub use rows::{Features, Rows};

use crate::Training;
use crate::blocks::Init;
use crate::images::to_pictures;
use burn::module::Module;
use burn::tensor::Tensor;
use content::{ContentEncoder, Decoder};
use factors::Factors;
use fontgen_data::{Decomposition, Framing, Glyph};
use style_encoder::StyleEncoder;

/// The generator. [`LfFontConfig::init`] builds one.
#[derive(Module, Debug)]
pub struct LfFont {
    style_encoder: StyleEncoder,
    content_encoder: ContentEncoder,
    decoder: Decoder,
    /// Those of the second phase.
    factors: Option<Factors>,
    #[module(skip)]
    config: LfFontConfig,
    #[module(skip)]
    decomposition: Decomposition,
    #[module(skip)]
    pub(crate) framing: Framing,
}

impl LfFont {
    /// The settings that it was built with.
    pub fn config(&self) -> &LfFontConfig {
        &self.config
    }

    /// The table whose ids it knows components by.
    pub fn decomposition(&self) -> &Decomposition {
        &self.decomposition
    }

    /// Whether it is a model of the second phase.
    pub fn is_factorised(&self) -> bool {
        self.factors.is_some()
    }

    /// With untrained factor modules, to start the second phase.
    pub fn with_new_factors(self, seed: u64) -> Self {
        let factors = Factors::new(&self.config, &mut Init::new(seed, &self.decoder.device()));
        Self { factors: Some(factors), ..self }
    }

    /// As a model of the first phase.
    pub fn without_factors(self) -> Self {
        Self { factors: None, ..self }
    }

    /// Glyphs as the networks take them.
    pub fn pictures<'a>(&self, glyphs: impl IntoIterator<Item = &'a Glyph>) -> Tensor<4> {
        to_pictures(glyphs, &self.decoder.device())
    }

    /// Encodes each picture once for each of its `components`. With none, it is encoded once, unconditioned.
    pub fn encode(&self, pictures: Tensor<4>, components: &[&[u16]], training: Option<&Training>) -> Rows {
        let rows = |(glyph, components): (usize, &&[u16])| match components {
            [] => vec![(glyph, None)],
            _ => components.iter().map(|&component| (glyph, Some(component))).collect(),
        };
        let labels = Vec::from_iter(components.iter().enumerate().flat_map(rows));
        Rows { features: self.style_encoder.forward(pictures, &labels, training), labels }
    }

    /// The features of the fonts of `style` for the components of `component`. Either may have one
    /// item for all. The factor maps are affine, so means of features serve for means of factors.
    /// Without factors, this is `style`.
    pub fn recombine(&self, style: Features, component: Features) -> Features {
        match &self.factors {
            Some(factors) => factors.recombine(style, component),
            None => style,
        }
    }

    /// Draws the characters of `sources`, each with one item of `style`.
    pub fn decode(&self, style: Features, sources: Tensor<4>) -> Tensor<4> {
        self.decoder.forward(style, self.content_encoder.forward(sources))
    }
}
