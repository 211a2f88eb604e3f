//! What every method takes and gives.

use crate::ModelError;
use crate::marks::{Marks, is_mark};
use fontgen_data::{Glyph, spread};
use rayon::prelude::*;
use std::any::Any;
use std::ops::{Add, Mul};

/// A character and a picture of it.
#[derive(Clone, Debug)]
pub struct Sample {
    /// What the picture shows.
    pub character: char,
    /// The picture.
    pub glyph: Glyph,
}

/// A reference, with the same character from a source font.
#[derive(Clone, Debug)]
pub struct Pair {
    /// What both pictures show.
    pub character: char,
    /// The source font's glyph.
    pub source: Glyph,
    /// The glyph in the wanted style.
    pub target: Glyph,
}

/// How a style is tuned to reproduce its references.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Adaptation {
    /// Optimiser steps, at most: see [`Model::adaptation_steps`](crate::Model::adaptation_steps).
    /// With none, only the weight of the strokes is matched.
    pub steps: usize,
    /// Picks each step's references, where there are more than fit in a batch.
    pub seed: u64,
}

impl Default for Adaptation {
    fn default() -> Self {
        Self { steps: 60, seed: 0 }
    }
}

/// A method's side of [`Style`]. Glyphs have the model's size, and batches are not empty.
pub(crate) trait Drawer: Any + Send + Sync {
    fn draw(&self, sources: &[Sample]) -> Vec<Glyph>;

    /// Like `draw`, keeping closer to the sources by a `caution` of up to 1. A method that cannot gives no glyphs.
    fn draw_cautiously(&self, _sources: &[Sample], _caution: f32) -> Vec<Glyph> {
        Vec::new()
    }

    /// The style that lies `share` of the way to `other`, which is of the same model: see [`alike`].
    fn towards(&self, other: &dyn Drawer, share: f32) -> Box<dyn Drawer>;

    /// Glyphs between two characters, if the method has any.
    fn draw_between(&self, _sources: &[Sample; 2], _shares: &[f32]) -> Option<Vec<Glyph>> {
        None
    }

    /// Why `draw` must not be given `character`, if so.
    fn obstacle(&self, _character: char) -> Option<&'static str> {
        None
    }

    /// By default, one minus the correlation of the redrawn references with the real ones.
    fn error_on(&self, references: &[Pair]) -> f32 {
        let drawable =
            Vec::from_iter(references.iter().filter(|pair| self.obstacle(pair.character).is_none()));
        let pairs = Vec::from_iter(spread(&drawable, 2 * Style::BATCH));
        let sources =
            pairs.iter().map(|pair| Sample { character: pair.character, glyph: pair.source.clone() });
        let made = in_batches(&Vec::from_iter(sources), |batch| self.draw(batch));
        made.iter().zip(&pairs).map(|(made, pair)| 1.0 - made.correlation(&pair.target)).sum::<f32>()
            / pairs.len().max(1) as f32
    }

    fn adapt(&mut self, _references: &[Pair], _: Adaptation, _progress: &mut dyn FnMut(usize)) {}
}

/// A drawer of the same model, as its own type.
pub(crate) fn alike<D: Drawer>(other: &dyn Drawer) -> &D {
    (other as &dyn Any).downcast_ref().expect("both styles are of one model")
}

/// The value that lies `share` of the way from one to another.
pub(crate) fn between<T: Add<Output = T> + Mul<f32, Output = T>>(from: T, to: T, share: f32) -> T {
    from * (1.0 - share) + to * share
}

/// A model that has seen references and draws like them.
pub struct Style {
    pub(crate) size: usize,
    pub(crate) drawer: Box<dyn Drawer>,
    pub(crate) marks: Marks,
}

impl Style {
    /// Glyphs that go through the network together.
    pub(crate) const BATCH: usize = 8;

    /// Fewer of large glyphs, so that a model's header cannot claim much memory by its size alone.
    pub(crate) fn batch(size: usize) -> usize {
        (Self::BATCH * 128 * 128 / (size * size)).clamp(1, Self::BATCH)
    }

    /// Why this style cannot draw `character`, if so. Only LF-Font's first phase has such characters.
    pub fn obstacle(&self, character: char) -> Option<&'static str> {
        if is_mark(character) { None } else { self.drawer.obstacle(character) }
    }

    /// Redraws source glyphs in this style. A character with an [`obstacle`](Self::obstacle) is refused.
    pub fn draw(&self, sources: &[Sample]) -> Result<Vec<Glyph>, ModelError> {
        check_sizes(self.size, sources.iter().map(|source| &source.glyph))?;
        let undrawable = |&Sample { character, .. }| {
            Some(ModelError::Undrawable { character, reason: self.obstacle(character)? })
        };
        if let Some(error) = sources.iter().find_map(undrawable) {
            return Err(error);
        }
        let (marks, letters): (Vec<_>, Vec<_>) =
            sources.iter().cloned().partition(|source| is_mark(source.character));
        let mut marks = in_batches(&marks, |batch| self.marks.draw(batch)).into_iter();
        let mut letters = in_batches(&letters, |batch| self.drawer.draw(batch)).into_iter();
        let next = |source: &Sample| if is_mark(source.character) { marks.next() } else { letters.next() };
        Ok(sources.iter().filter_map(next).collect())
    }

    /// See [`Drawer::draw_cautiously`].
    pub(crate) fn draw_cautiously(&self, letters: &[Sample], caution: f32) -> Vec<Glyph> {
        in_batches(letters, |batch| self.drawer.draw_cautiously(batch, caution))
    }

    /// `other` must be of the same model.
    pub(crate) fn towards(&self, other: &Self, share: f32) -> Self {
        Self {
            size: self.size,
            drawer: self.drawer.towards(&*other.drawer, share),
            marks: self.marks.towards(&other.marks, share),
        }
    }

    /// Tunes the style to reproduce `references`. `progress` hears the number of steps done.
    pub fn adapt(
        &mut self,
        references: &[Pair],
        adaptation: Adaptation,
        mut progress: impl FnMut(usize),
    ) -> Result<(), ModelError> {
        check_references(self.size, references)?;
        self.drawer.adapt(references, adaptation, &mut progress);
        self.marks.match_weight(references);
        Ok(())
    }

    /// How badly this style redraws `references` from their sources, by the method's own measure.
    /// It is for comparing source fonts.
    pub fn error_on(&self, references: &[Pair]) -> Result<f32, ModelError> {
        check_references(self.size, references)?;
        Ok(self.drawer.error_on(references))
    }
}

/// Batches run side by side, so that cores are not idle during the small operations.
fn in_batches(sources: &[Sample], draw: impl Fn(&[Sample]) -> Vec<Glyph> + Send + Sync) -> Vec<Glyph> {
    let batch = sources.first().map_or(1, |source| Style::batch(source.glyph.side()));
    sources.par_chunks(batch).flat_map_iter(draw).collect()
}

pub(crate) fn check_references(size: usize, references: &[Pair]) -> Result<(), ModelError> {
    if references.is_empty() {
        return Err(ModelError::NoReferences);
    }
    check_sizes(size, references.iter().flat_map(|pair| [&pair.source, &pair.target]))
}

pub(crate) fn check_sizes<'a>(
    model: usize,
    glyphs: impl Iterator<Item = &'a Glyph>,
) -> Result<(), ModelError> {
    glyphs
        .map(Glyph::side)
        .find(|&side| side != model)
        .map_or(Ok(()), |glyph| Err(ModelError::GlyphSize { model, glyph }))
}
