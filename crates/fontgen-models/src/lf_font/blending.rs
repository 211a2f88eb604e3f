//! Glyphs from blended factors: interpolation and LF-FontMix.

use super::{Features, LfFont, Rows};
use crate::nn::Mixing;
use crate::nn::from_pictures;
use crate::style::check_references;
use crate::{ModelError, Pair, Sample};
use fontgen_data::Glyph;
use fontgen_data::settings::check_range;

/// A point between two items of a list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blend {
    /// The position of the item at share 0.
    pub from: usize,
    /// That of the item at share 1.
    pub to: usize,
    /// From 0 to 1.
    pub share: f32,
}

impl Blend {
    /// One item alone.
    pub fn only(item: usize) -> Self {
        Self { from: item, to: item, share: 0.0 }
    }

    fn parts(self) -> Vec<(usize, f32)> {
        vec![(self.from, 1.0 - self.share), (self.to, self.share)]
    }
}

impl Rows {
    /// For each blend of two glyphs, that of the means of their rows.
    fn blended(&self, blends: &[Blend]) -> Features {
        let rows = |(wanted, share): (usize, f32)| {
            self.mean_where(|glyph, _| glyph == wanted)
                .into_iter()
                .map(move |(row, weight)| (row, weight * share))
        };
        self.features.mixed(&Vec::from_iter(
            blends.iter().map(|blend| blend.parts().into_iter().flat_map(rows).collect()),
        ))
    }
}

impl LfFont {
    /// LF-FontMix: each new glyph has a blend of the styles of the pairs' targets, and a blend of their characters.
    pub fn mix(
        &self,
        pairs: &[Pair],
        styles: &[Blend],
        characters: &[Blend],
    ) -> Result<Vec<Glyph>, ModelError> {
        check_references(self.config.size, pairs)?;
        if !self.is_factorised() {
            return Err(ModelError::NotFactorised);
        }
        check_range("the number of styles", styles.len(), characters.len().max(1)..=characters.len())?;
        for blend in styles.iter().chain(characters) {
            check_range("a blend's position", blend.from.max(blend.to), 0..=pairs.len() - 1)?;
        }
        let targets = self.encode_glyphs(pairs.iter().map(|pair| (pair.character, &pair.target)));
        let sources = Vec::from_iter(pairs.iter().map(Pair::source_sample));
        Ok(self.draw_blends(targets.blended(styles), &sources, characters))
    }

    fn encode_samples(&self, samples: &[Sample]) -> Rows {
        self.encode_glyphs(samples.iter().map(|sample| (sample.character, &sample.glyph)))
    }

    /// The component factors and the content both come from the blends of `sources`.
    pub(super) fn draw_blends(&self, style: Features, sources: &[Sample], blends: &[Blend]) -> Vec<Glyph> {
        let style = self.recombine(style, self.encode_samples(sources).blended(blends));
        let parts = Vec::from_iter(blends.iter().map(|blend| blend.parts()));
        let content = self.content(self.pictures(sources.iter().map(|source| &source.glyph)));
        from_pictures(
            self.decoder.forward(style, Mixing::new(&parts, sources.len(), &content.device()).apply(content)),
        )
    }
}
