//! One user's style: the references' mean features.

use super::{Blend, Features, LfFont, Rows};
use crate::nn::from_pictures;
use crate::style::{check_sizes, lerp};
use crate::{MethodStyle, ModelError, Pair, Sample, batch_size};
use fontgen_data::settings::check_range;
use fontgen_data::{Glyph, spread};
use std::collections::BTreeMap;

/// References that a style factor is read from: the mean hardly moves with more.
const ENCODED: usize = 64;

/// LF-Font's side of a [`Style`](crate::Style).
pub struct LfStyle {
    network: LfFont,
    /// In the first phase the mean of each component's rows, and in the second, under `None`, of all rows.
    means: BTreeMap<Option<u16>, Features>,
}

impl LfFont {
    pub(super) fn encode_glyphs<'a>(&self, glyphs: impl Iterator<Item = (char, &'a Glyph)>) -> Rows {
        let (components, glyphs): (Vec<_>, Vec<_>) =
            glyphs.map(|(character, glyph)| (self.decomposition.components(character), glyph)).unzip();
        self.encode(self.pictures(glyphs), &components)
    }
}

impl LfStyle {
    pub(super) fn new(network: LfFont, references: &[Pair]) -> Self {
        // In the first phase, every reference can bring new components.
        let references = Vec::from_iter(spread(
            references,
            if network.needs_own_components() { usize::MAX } else { ENCODED },
        ));
        let mut sums = BTreeMap::<_, (Features, f32)>::new();
        let at_once = references.first().map_or(1, |pair| batch_size(pair.target.side()));
        for batch in references.chunks(at_once) {
            let rows = network.encode_glyphs(batch.iter().map(|pair| (pair.character, &pair.target)));
            for (row, (_, component)) in rows.labels.iter().enumerate() {
                let own = rows.features.clone().map(|level| level.narrow(0, row, 1));
                let key = component.filter(|_| network.needs_own_components());
                let (sum, count) =
                    sums.entry(key).or_insert_with(|| (own.clone().map(|level| level.zeros_like()), 0.0));
                *sum = Features { skip: sum.skip.clone() + own.skip, last: sum.last.clone() + own.last };
                *count += 1.0;
            }
        }
        let means = sums.into_iter().map(|(key, (sum, count))| (key, sum.map(|level| level / count)));
        Self { network, means: means.collect() }
    }

    /// Glyphs that lie each of `shares` of the way from one character to another. It needs the second phase.
    pub fn draw_between(&self, sources: &[Sample; 2], shares: &[f32]) -> Result<Vec<Glyph>, ModelError> {
        check_sizes(self.network.config.size, sources.iter().map(|source| &source.glyph))?;
        if !self.network.is_factorised() {
            return Err(ModelError::NotFactorised);
        }
        let mut blends = Vec::new();
        for &share in shares {
            check_range("share", share, 0.0..=1.0)?;
            blends.push(Blend { from: 0, to: 1, share });
        }
        let draw = |blends| self.network.draw_blends(self.means[&None].clone(), sources, blends);
        Ok(blends.chunks(batch_size(self.network.config.size)).flat_map(draw).collect())
    }

    /// Without factors.
    fn assembled(&self, source: &Sample) -> Features {
        if let Some(whole) = self.means.get(&None)
            && !self.network.needs_own_components()
        {
            return whole.clone();
        }
        let components = self.network.decomposition.components(source.character);
        Features::cat(components.iter().map(|&id| self.means[&Some(id)].clone()))
            .map(|level| level.mean_dim(0))
    }
}

impl MethodStyle for LfStyle {
    fn draw(&self, sources: &[Sample]) -> Vec<Glyph> {
        if self.network.is_factorised() {
            let blends = Vec::from_iter((0..sources.len()).map(Blend::only));
            return self.network.draw_blends(self.means[&None].clone(), sources, &blends);
        }
        let style = Features::cat(sources.iter().map(|source| self.assembled(source)));
        from_pictures(
            self.network.decode(style, self.network.pictures(sources.iter().map(|source| &source.glyph))),
        )
    }

    /// In the first phase, it keeps the components that both have.
    fn interpolate(&self, other: &dyn MethodStyle, share: f32) -> Option<Box<dyn MethodStyle>> {
        let other: &Self = other.downcast_ref()?;
        let mut means = BTreeMap::new();
        for (key, own) in &self.means {
            if let Some(other) = other.means.get(key) {
                let skip = lerp(own.skip.clone(), other.skip.clone(), share);
                let last = lerp(own.last.clone(), other.last.clone(), share);
                means.insert(*key, Features { skip, last });
            }
        }
        Some(Box::new(Self { network: self.network.clone(), means }))
    }

    fn obstacle(&self, character: char) -> Option<&'static str> {
        let components = self.network.decomposition.components(character);
        let is_covered =
            !components.is_empty() && components.iter().all(|&id| self.means.contains_key(&Some(id)));
        (self.network.needs_own_components() && !is_covered).then_some(
            "a model of LF-Font's first phase draws only what is made of the references' components",
        )
    }
}
