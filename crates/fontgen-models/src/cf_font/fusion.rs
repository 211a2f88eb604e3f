//! Content fusion: a weighted sum of the basis fonts' features.

use super::{Basis, Projection};
use crate::batch_size;
use crate::dg_font::{Content, ContentEncoder};
use crate::nn::Mixing;
use burn::module::Module;
use fontgen_data::Glyph;
use fontgen_data::settings::{SettingError, check_range};
use serde::{Deserialize, Serialize};

/// A font with less of the largest weight than this hardly counts, and is not encoded.
const NEGLIGIBLE: f32 = 1e-3;

/// How a model blends its basis and refines a style. The default is the paper's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fusion {
    /// The temperature of the softmax over distances. The lower, the more the nearest font counts.
    pub temperature: f64,
    /// Only so many of the nearest fonts count.
    pub nearest: usize,
    /// The projected character loss, in training and in refinement.
    pub projection: Projection,
    /// Its weight beside L1.
    pub projection_weight: f64,
    /// The most steps of iterative style-vector refinement.
    pub refinement_steps: usize,
    /// Their learning rate.
    pub refinement_rate: f64,
    #[serde(skip)]
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Default for Fusion {
    fn default() -> Self {
        Self {
            temperature: 0.01,
            nearest: 100,
            projection: Projection::Wdl,
            projection_weight: 0.01,
            refinement_steps: 10,
            refinement_rate: 0.01,
            _non_exhaustive: (),
        }
    }
}

/// A character whose content is to be fused.
#[derive(Clone, Copy, Debug)]
pub struct Wanted<'a> {
    /// The character.
    pub character: char,
    /// From the wanted font to each basis font.
    pub distances: &'a [f32],
    /// What stands in if no basis font has the character.
    pub fallback: &'a Glyph,
}

impl Fusion {
    /// `Ok` if every setting is within its range.
    pub fn check(&self) -> Result<(), SettingError> {
        check_range("temperature", self.temperature, 1e-6..=1e6)?;
        check_range("nearest", self.nearest, 1..=1000)?;
        check_range("projection_weight", self.projection_weight, 0.0..=1e6)?;
        check_range("refinement_steps", self.refinement_steps, 0..=10_000)?;
        check_range("refinement_rate", self.refinement_rate, 0.0..=10.0)
    }

    /// The fonts that count, each with its weight, among candidates at the given distances.
    /// One at no known distance does not count.
    pub fn weights(&self, candidates: impl IntoIterator<Item = (usize, f32)>) -> Vec<(usize, f32)> {
        let mut fonts = Vec::from_iter(candidates.into_iter().filter(|(_, distance)| distance.is_finite()));
        fonts.sort_by(|a, b| a.1.total_cmp(&b.1));
        let weight = |&(font, distance): &(usize, f32)| {
            (font, ((fonts[0].1 - distance) / self.temperature as f32).exp())
        };
        let weights = fonts.iter().take(self.nearest).map(weight).filter(|&(_, weight)| weight >= NEGLIGIBLE);
        let total: f32 = weights.clone().map(|(_, weight)| weight).sum();
        weights.map(|(font, weight)| (font, weight / total)).collect()
    }

    /// The content and both skips of each wanted character, fused over the basis fonts that have it.
    /// A glyph that several need is encoded once.
    ///
    /// # Panics
    ///
    /// If no character is wanted, or one has more distances than the basis has fonts.
    pub fn fuse(&self, basis: &Basis, encoder: &ContentEncoder, wanted: &[Wanted]) -> Content {
        let fonts = basis
            .glyphs(&Vec::from_iter(wanted.iter().map(|wanted| wanted.character)), wanted[0].fallback.side());
        let mut glyphs = Vec::<&Glyph>::new();
        let mut shares = vec![Vec::new(); wanted.len()];
        for (item, Wanted { distances, fallback, .. }) in wanted.iter().enumerate() {
            let holders =
                distances.iter().copied().enumerate().filter(|(font, _)| fonts[*font][item].is_some());
            let found = |(font, weight): (usize, f32)| Some((fonts[font][item].as_ref()?, weight));
            let parts = Vec::from_iter(self.weights(holders).into_iter().filter_map(found));
            for (glyph, weight) in if parts.is_empty() { vec![(*fallback, 1.0)] } else { parts } {
                let known = glyphs.iter().position(|known| *known == glyph);
                shares[item].push((known.unwrap_or(glyphs.len()), weight));
                glyphs.extend(known.is_none().then_some(glyph));
            }
        }

        // A few glyphs at a time, so that memory does not grow with the basis.
        let batch = batch_size(wanted[0].fallback.side());
        let part = |(index, glyphs): (usize, &[&Glyph])| {
            let within =
                |&(glyph, weight): &(usize, f32)| (glyph / batch == index).then_some((glyph % batch, weight));
            let shares =
                Vec::from_iter(shares.iter().map(|parts| Vec::from_iter(parts.iter().filter_map(within))));
            let mixing = Mixing::new(&shares, glyphs.len(), &encoder.devices()[0]);
            encoder.of_glyphs(glyphs.iter().copied()).map(|map| mixing.apply(map))
        };
        glyphs.chunks(batch).enumerate().map(part).reduce(Content::plus).expect("a character has a glyph")
    }
}
