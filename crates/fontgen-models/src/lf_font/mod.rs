//! LF-Font, after Park, Chun, Cha, Lee and Shim: "Few-shot Font Generation with Weakly Supervised
//! Localized Representations" (TPAMI 2022).
//!
//! A style encoder reads how a font draws each *component* of a glyph. The first phase draws a
//! character from the references' own components. The second splits each feature into a style factor
//! and a component factor, so that any font's style meets any component.
//!
//! Pictures here are `[batch, size, size, 1]` with ink -1 and paper 1: see [`LfFont::pictures`].

mod ablation;
mod attention;
mod blending;
mod classifier;
mod config;
mod content;
mod discriminator;
mod drawing;
mod factors;
mod residual;
mod rows;
mod style_encoder;

pub use ablation::{Ablation, StyleScope};
pub use blending::Blend;
pub use classifier::ComponentClassifier;
pub use config::LfFontConfig;
pub use discriminator::{Discriminator, DiscriminatorConfig, DiscriminatorOutput};
pub use drawing::LfStyle;
pub use rows::{Features, Rows};

use crate::nn::Init;
use crate::nn::Weights;
use crate::nn::to_pictures;
use crate::{Device, FontModel, Method, MethodStyle, Pair};
use burn::module::Module;
use burn::tensor::Tensor;
use content::{ContentEncoder, Decoder};
use factors::Factors;
use fontgen_data::{CharSet, Decomposition, Framing, Glyph};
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
    #[module(skip)]
    ablation: Ablation,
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

    /// What it does without.
    pub fn ablation(&self) -> Ablation {
        self.ablation
    }

    /// Without some of its parts. Their weights stay, unused.
    pub fn ablated(self, ablation: Ablation) -> Self {
        Self { ablation, ..self }
    }

    /// The characters of its table of which training met a component.
    pub fn known_characters(&self) -> CharSet {
        let learned = self.style_encoder.learned_components();
        let is_known = |&character: &char| {
            self.decomposition.components(character).iter().any(|&id| learned[usize::from(id)])
        };
        self.decomposition.characters().filter(is_known).collect()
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
    pub fn encode(&self, pictures: Tensor<4>, components: &[&[u16]]) -> Rows {
        let rows = |(glyph, components): (usize, &&[u16])| match components {
            [_, ..] if self.ablation.style != StyleScope::Universal => {
                components.iter().map(|&component| (glyph, Some(component))).collect()
            }
            _ => vec![(glyph, None)],
        };
        let labels = Vec::from_iter(components.iter().enumerate().flat_map(rows));
        Rows { features: self.style_encoder.forward(pictures, &labels), labels }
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
        self.decoder.forward(style, self.content(sources))
    }

    fn content(&self, sources: Tensor<4>) -> Tensor<4> {
        let [batch, side, ..] = sources.dims();
        if self.ablation.no_content_encoder {
            return Tensor::zeros([batch, side / 8, side / 8, 8 * self.config.channels], &sources.device());
        }
        self.content_encoder.forward(sources)
    }

    /// Whether a font has one feature for each component, taken from references that have it.
    fn needs_own_components(&self) -> bool {
        !self.is_factorised() && self.ablation.style == StyleScope::Localised
    }
}

impl FontModel for LfFont {
    fn method(&self) -> Method {
        Method::LfFont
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
        Box::new(LfStyle::new(self.valid(), references))
    }

    fn framing(&self) -> Framing {
        self.framing
    }

    fn has_fixed_source(&self) -> bool {
        true
    }
}
