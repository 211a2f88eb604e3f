//! What every method takes and gives.

use crate::{MethodStyle, ModelError};
use fontgen_data::settings::check_range;
use fontgen_data::{Cancelled, Glyph, Observer, Progress, is_mark};
use rayon::prelude::*;
use std::fmt;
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

impl Pair {
    /// The source glyph, as [`Style::draw`] takes it.
    pub fn source_sample(&self) -> Sample {
        Sample { character: self.character, glyph: self.source.clone() }
    }
}

/// How a style is tuned to reproduce its references.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Adaptation {
    /// Optimiser steps, at most. LF-Font and DG-Font take none, and CF-Font has its own limit. With none,
    /// Warp-Font still matches the layout and the weight of the strokes.
    pub steps: usize,
    /// Picks each step's references, where there are more than fit in a batch.
    pub seed: u64,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Adaptation {
    /// So many steps, with seed 0.
    pub const fn with_steps(steps: usize) -> Self {
        Self { steps, seed: 0, _non_exhaustive: () }
    }
}

impl Default for Adaptation {
    fn default() -> Self {
        Self::with_steps(60)
    }
}

/// A model that has seen references and draws like them. [`Model::style`](crate::Model::style) gives one.
pub struct Style {
    pub(crate) size: usize,
    pub(crate) method: Box<dyn MethodStyle>,
}

impl Style {
    /// Tunes the style to reproduce `references`.
    pub fn adapt(
        &mut self,
        references: &[Pair],
        adaptation: Adaptation,
        progress: impl FnMut(Progress) + Send,
    ) -> Result<(), ModelError> {
        self.adapt_observed(references, adaptation, &Observer::new(progress))
    }

    /// Like [`adapt`](Self::adapt), and can be cancelled. The style is then only partly tuned.
    pub fn adapt_observed(
        &mut self,
        references: &[Pair],
        adaptation: Adaptation,
        observer: &Observer,
    ) -> Result<(), ModelError> {
        check_references(self.size, references)?;
        Ok(self.method.adapt(references, adaptation, observer)?)
    }

    /// Why this style cannot draw `character`, if so. Only LF-Font's first phase has such characters.
    pub fn obstacle(&self, character: char) -> Option<&'static str> {
        if is_mark(character) { None } else { self.method.obstacle(character) }
    }

    /// Redraws source glyphs in this style. Punctuation comes back unchanged: see [`is_mark`]. A character
    /// with an [`obstacle`](Self::obstacle) is refused.
    pub fn draw(&self, sources: &[Sample]) -> Result<Vec<Glyph>, ModelError> {
        self.draw_observed(sources, &Observer::default())
    }

    /// Like [`draw`](Self::draw), and can be cancelled. It reports no progress.
    pub fn draw_observed(&self, sources: &[Sample], observer: &Observer) -> Result<Vec<Glyph>, ModelError> {
        check_sizes(self.size, sources.iter().map(|source| &source.glyph))?;
        for &Sample { character, .. } in sources {
            if let Some(reason) = self.obstacle(character) {
                return Err(ModelError::Undrawable { character, reason });
            }
        }
        let letters = Vec::from_iter(sources.iter().filter(|source| !is_mark(source.character)).cloned());
        let drawn = in_batches(&letters, observer, |batch| self.method.draw(batch))?;
        if drawn.len() != letters.len() {
            return Err(ModelError::GlyphCount { given: letters.len(), drawn: drawn.len() });
        }
        check_sizes(self.size, drawn.iter())?;

        let mut drawn = drawn.into_iter();
        let next = |source: &Sample| {
            if is_mark(source.character) { Some(source.glyph.clone()) } else { drawn.next() }
        };
        Ok(sources.iter().filter_map(next).collect())
    }

    /// The style that lies `share` of the way from this one to `other`, from 0 to 1.
    ///
    /// # Panics
    ///
    /// It may if the styles are of two models of one method.
    pub fn interpolate(&self, other: &Self, share: f32) -> Result<Self, ModelError> {
        check_range("share", share, 0.0..=1.0)?;
        let method = self.method.interpolate(&*other.method, share).ok_or(ModelError::NoInterpolation)?;
        Ok(Self { size: self.size, method })
    }

    /// See [`MethodStyle::error_on`].
    pub fn error_on(&self, references: &[Pair]) -> Result<f32, ModelError> {
        check_references(self.size, references)?;
        Ok(self.method.error_on(references))
    }

    /// The method's own style, such as a [`WarpStyle`](crate::warp_font::WarpStyle), if it has that type.
    pub fn downcast_ref<S: MethodStyle>(&self) -> Option<&S> {
        self.method.downcast_ref()
    }
}

impl fmt::Debug for Style {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Style").field("size", &self.size).finish_non_exhaustive()
    }
}

/// Glyphs that go through a network together: fewer of large ones, so that a model's header cannot claim
/// much memory by its size alone.
pub fn batch_size(glyph_size: usize) -> usize {
    const MOST: usize = 8;
    (MOST * 128 * 128 / glyph_size.max(1).pow(2)).clamp(1, MOST)
}

/// Batches run side by side, so that cores are not idle during the small operations.
pub(crate) fn in_batches(
    sources: &[Sample],
    observer: &Observer,
    draw: impl Fn(&[Sample]) -> Vec<Glyph> + Sync,
) -> Result<Vec<Glyph>, Cancelled> {
    let size = sources.first().map_or(1, |source| batch_size(source.glyph.side()));
    let batches = sources.par_chunks(size).map(|batch| observer.check().map(|()| draw(batch)));
    Ok(batches.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

/// The value that lies `share` of the way from one to another.
pub(crate) fn lerp<T: Add<Output = T> + Mul<f32, Output = T>>(from: T, to: T, share: f32) -> T {
    from * (1.0 - share) + to * share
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
    match glyphs.map(Glyph::side).find(|&side| side != model) {
        Some(glyph) => Err(ModelError::GlyphSize { model, glyph }),
        None => Ok(()),
    }
}
