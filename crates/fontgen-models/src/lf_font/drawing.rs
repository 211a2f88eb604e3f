//! One user's style: the references' mean features.

use super::{Features, LfFont, Rows};
use crate::images::from_pictures;
use crate::style::Drawer;
use crate::{Pair, Sample};
use fontgen_data::{Glyph, spread};
use std::collections::BTreeMap;

/// References that a style factor is read from: the mean hardly moves with more.
const ENCODED: usize = 64;
/// References that are encoded together.
const BATCH: usize = 8;

pub(crate) struct LfStyle {
    network: LfFont,
    /// In the first phase the mean of each component's rows, and in the second, under `None`, of all rows.
    means: BTreeMap<Option<u16>, Features>,
}

impl LfFont {
    fn encode_glyphs<'a>(&self, glyphs: impl Iterator<Item = (char, &'a Glyph)>) -> Rows {
        let (components, glyphs): (Vec<_>, Vec<_>) =
            glyphs.map(|(character, glyph)| (self.decomposition.components(character), glyph)).unzip();
        self.encode(self.pictures(glyphs), &components, None)
    }
}

impl LfStyle {
    pub(crate) fn new(network: &LfFont, references: &[Pair]) -> Self {
        // In the first phase, every reference can bring new components.
        let references =
            Vec::from_iter(spread(references, if network.is_factorised() { ENCODED } else { usize::MAX }));
        let mut sums = BTreeMap::<_, (Features, f32)>::new();
        for batch in references.chunks(BATCH) {
            let rows = network.encode_glyphs(batch.iter().map(|pair| (pair.character, &pair.target)));
            for (row, (_, component)) in rows.labels.iter().enumerate() {
                let own = rows.features.clone().map(|level| level.narrow(0, row, 1));
                let key = component.filter(|_| !network.is_factorised());
                let (sum, count) =
                    sums.entry(key).or_insert_with(|| (own.clone().map(|level| level.zeros_like()), 0.0));
                *sum = Features { skip: sum.skip.clone() + own.skip, last: sum.last.clone() + own.last };
                *count += 1.0;
            }
        }
        let means = sums.into_iter().map(|(key, (sum, count))| (key, sum.map(|level| level / count)));
        Self { network: network.clone(), means: means.collect() }
    }

    /// The second phase: the component factors come from the source glyphs.
    fn recombined(&self, sources: &[Sample]) -> Features {
        let rows = self.network.encode_glyphs(sources.iter().map(|source| (source.character, &source.glyph)));
        let of_each =
            Vec::from_iter((0..sources.len()).map(|source| rows.mean_where(|glyph, _| glyph == source)));
        self.network.recombine(self.means[&None].clone(), rows.features.mixed(&of_each))
    }

    /// The first phase.
    fn assembled(&self, source: &Sample) -> Features {
        let components = self.network.decomposition.components(source.character);
        Features::cat(components.iter().map(|&id| self.means[&Some(id)].clone()))
            .map(|level| level.mean_dim(0))
    }
}

impl Drawer for LfStyle {
    fn draw(&self, sources: &[Sample]) -> Vec<Glyph> {
        let style = match self.network.is_factorised() {
            true => self.recombined(sources),
            false => Features::cat(sources.iter().map(|source| self.assembled(source))),
        };
        from_pictures(
            self.network.decode(style, self.network.pictures(sources.iter().map(|source| &source.glyph))),
        )
    }

    fn obstacle(&self, character: char) -> Option<&'static str> {
        let components = self.network.decomposition.components(character);
        let is_covered =
            !components.is_empty() && components.iter().all(|&id| self.means.contains_key(&Some(id)));
        (!self.network.is_factorised() && !is_covered).then_some(
            "a model of LF-Font's first phase draws only what is made of the references' components",
        )
    }
}
