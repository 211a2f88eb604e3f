//! What every method takes and gives.

use crate::ModelError;
use fontgen_data::Glyph;
use rayon::prelude::*;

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
    /// Optimiser steps. With none, only the weight of the strokes is matched.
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
pub(crate) trait Drawer: Send + Sync {
    fn draw(&self, sources: &[Sample]) -> Vec<Glyph>;
    fn error_on(&self, references: &[Pair]) -> f32;
    fn adapt(&mut self, references: &[Pair], adaptation: Adaptation, progress: &mut dyn FnMut(usize));
}

/// A model that has seen references and draws like them.
pub struct Style {
    pub(crate) size: usize,
    pub(crate) drawer: Box<dyn Drawer>,
}

impl Style {
    /// Glyphs that go through the network together.
    const BATCH: usize = 8;

    /// Redraws source glyphs in this style.
    pub fn draw(&self, sources: &[Sample]) -> Result<Vec<Glyph>, ModelError> {
        check_sizes(self.size, sources.iter().map(|source| &source.glyph))?;
        // Batches run side by side, so that cores are not idle during the small operations.
        Ok(sources.par_chunks(Self::BATCH).flat_map_iter(|batch| self.drawer.draw(batch)).collect())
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
        Ok(())
    }

    /// How badly this style redraws `references` from their sources, by the method's own loss.
    /// It is for comparing source fonts.
    pub fn error_on(&self, references: &[Pair]) -> Result<f32, ModelError> {
        check_references(self.size, references)?;
        Ok(self.drawer.error_on(references))
    }
}

pub(crate) fn check_references(size: usize, references: &[Pair]) -> Result<(), ModelError> {
    if references.is_empty() {
        return Err(ModelError::NoReferences);
    }
    check_sizes(size, references.iter().flat_map(|pair| [&pair.source, &pair.target]))
}

fn check_sizes<'a>(model: usize, glyphs: impl Iterator<Item = &'a Glyph>) -> Result<(), ModelError> {
    glyphs
        .map(Glyph::side)
        .find(|&side| side != model)
        .map_or(Ok(()), |glyph| Err(ModelError::GlyphSize { model, glyph }))
}
