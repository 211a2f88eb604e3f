//! Encoded components, and the ways that a batch combines them.

use super::LfFont;
use crate::nn::Mixing;
use burn::tensor::Tensor;
use fontgen_ops::spatial_mean;
use std::collections::BTreeSet;

/// The style encoder's two levels.
#[derive(Clone, Debug)]
pub struct Features {
    /// `[items, size / 4, size / 4, 4 * style_channels]`
    pub skip: Tensor<4>,
    /// `[items, size / 8, size / 8, 8 * style_channels]`
    pub last: Tensor<4>,
}

impl Features {
    /// Changes both levels alike.
    pub fn map(self, change: impl Fn(Tensor<4>) -> Tensor<4>) -> Self {
        Self { skip: change(self.skip), last: change(self.last) }
    }

    /// Joins the items of several, which must not be none.
    pub(super) fn cat(parts: impl IntoIterator<Item = Self>) -> Self {
        let (skips, lasts) = parts.into_iter().map(|Self { skip, last }| (skip, last)).unzip();
        Self { skip: Tensor::cat(skips, 0), last: Tensor::cat(lasts, 0) }
    }

    pub(super) fn mixed(&self, items: &[Vec<(usize, f32)>]) -> Self {
        let mixing = Mixing::new(items, self.last.dims()[0], &self.last.device());
        self.clone().map(|level| mixing.apply(level))
    }
}

/// One row for each component of each of some glyphs, from [`LfFont::encode`].
#[derive(Clone, Debug)]
pub struct Rows {
    /// Each row's features.
    pub features: Features,
    /// Each row's glyph, by its position, and component.
    pub labels: Vec<(usize, Option<u16>)>,
}

impl Rows {
    /// The parts of the mean of the rows whose glyph and component `fit`.
    pub(super) fn mean_where(&self, fit: impl Fn(usize, Option<u16>) -> bool) -> Vec<(usize, f32)> {
        Mixing::mean_of((0..self.labels.len()).filter(|&row| fit(self.labels[row].0, self.labels[row].1)))
    }

    /// The mean over `components` of the mean of their rows, among the glyphs that `fit`.
    fn mean_over(&self, components: &[u16], fit: impl Fn(usize) -> bool) -> Vec<(usize, f32)> {
        let rows =
            |&wanted: &u16| self.mean_where(|glyph, component| fit(glyph) && component == Some(wanted));
        components.iter().flat_map(rows).map(|(row, share)| (row, share / components.len() as f32)).collect()
    }

    /// Each channel's squared deviation from the mean of its group, averaged within and then over the
    /// groups: `[1, channels]` for each level.
    fn variances<K: Ord>(&self, group: impl Fn(usize, Option<u16>) -> K) -> [Tensor<2>; 2] {
        let own_group =
            |&(glyph, component): &(usize, _)| self.mean_where(|a, b| group(a, b) == group(glyph, component));
        let groups = Vec::from_iter(self.labels.iter().map(own_group));
        let count =
            BTreeSet::from_iter(self.labels.iter().map(|&(glyph, component)| group(glyph, component))).len();
        let shares =
            groups.iter().enumerate().map(|(row, members)| (row, 1.0 / (count * members.len()) as f32));
        let overall = Mixing::new(&[shares.collect()], groups.len(), &self.features.last.device());

        let (own, means) = (self.features.clone(), self.features.mixed(&groups));
        [own.skip - means.skip, own.last - means.last]
            .map(|deviation| overall.apply(spatial_mean(deviation.square())))
    }
}

impl LfFont {
    /// The style feature of each `wanted` font and list of components, from references' rows. `fonts`
    /// gives each reference's font. In the first phase that font's own rows must have the components.
    pub fn styles(&self, rows: &Rows, fonts: &[usize], wanted: &[(usize, &[u16])]) -> Features {
        if self.needs_own_components() {
            let own = wanted
                .iter()
                .map(|&(font, components)| rows.mean_over(components, |glyph| fonts[glyph] == font));
            return rows.features.mixed(&Vec::from_iter(own));
        }
        let styles =
            Vec::from_iter(wanted.iter().map(|&(font, _)| rows.mean_where(|glyph, _| fonts[glyph] == font)));
        if !self.is_factorised() {
            return rows.features.mixed(&styles);
        }
        let components =
            Vec::from_iter(wanted.iter().map(|(_, components)| rows.mean_over(components, |_| true)));
        self.recombine(rows.features.mixed(&styles), rows.features.mixed(&components))
    }

    /// What the component classifier sees of each row: `last`, recombined with itself in the second phase.
    pub fn own_features(&self, rows: &Rows) -> Tensor<4> {
        let last = rows.features.last.clone();
        match &self.factors {
            Some(factors) => factors.recombine_last(last.clone(), last),
            None => last,
        }
    }

    /// How much style factors vary within a font, and component factors within a component.
    /// `None` in the first phase.
    pub fn inconsistency(&self, rows: &Rows, fonts: &[usize]) -> Option<Tensor<1>> {
        let factors = self.factors.as_ref()?;
        let styles = factors.style.iter().zip(rows.variances(|glyph, _| fonts[glyph]));
        let components = factors.component.iter().zip(rows.variances(|_, component| component));
        styles.chain(components).map(|(factor, variance)| factor.variance(variance)).reduce(Tensor::add)
    }
}
