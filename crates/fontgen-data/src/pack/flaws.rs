//! Recognises glyphs that must not be trained on.

use crate::sampling::median;
use crate::{Face, Rendered, Script};
use rayon::prelude::*;
use std::collections::HashMap;
use std::fmt;

/// One picture under this many characters is a "missing" sign. Variant characters share one in twos and threes.
const PLACEHOLDER_COPIES: usize = 8;
/// How much more than the font's canvas a real glyph can need.
const LARGEST_CANVAS: f32 = 1.3;

/// What is wrong with a glyph that a font maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// It has no ink.
    Empty,
    /// It is far larger than the font's other glyphs.
    Oversized,
    /// It is a filled block.
    Solid,
    /// Many characters have this same picture.
    Placeholder,
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Empty => "empty",
            Self::Oversized => "oversized",
            Self::Solid => "solid",
            Self::Placeholder => "placeholder",
        })
    }
}

/// The flaw of each glyph, judged against the face's others.
pub(super) fn find(face: &Face, characters: &[char], glyphs: &[Option<Rendered>]) -> Vec<Option<Flaw>> {
    let mut copies = HashMap::new();
    glyphs.iter().flatten().for_each(|rendered| *copies.entry(&rendered.glyph).or_insert(0) += 1);
    let fills: Vec<f32> =
        glyphs.par_iter().map(|glyph| glyph.as_ref().map_or(0.0, |g| g.glyph.block_fill())).collect();
    // The heaviest designs fill most of their box with every character.
    let solid = (1.5 * median(fills.iter().copied()).unwrap_or(0.0)).clamp(0.8, 0.99);

    let flaw = |((glyph, &character), fill): ((&Option<Rendered>, &char), f32)| {
        let Some(Rendered { glyph, placement }) = glyph else { return Some(Flaw::Empty) };
        let is_letter = Script::of(character).is_some();
        if glyph.ink().iter().all(|&value| value < 64) {
            Some(Flaw::Empty)
        } else if is_letter && placement.size > LARGEST_CANVAS * face.placement().size {
            Some(Flaw::Oversized)
        } else if copies[glyph] >= PLACEHOLDER_COPIES {
            Some(Flaw::Placeholder)
        } else {
            (is_letter && fill > solid).then_some(Flaw::Solid)
        }
    };
    glyphs.par_iter().zip(characters).zip(fills).map(flaw).collect()
}
