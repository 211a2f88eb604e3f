//! Recognises glyphs that must not be trained on.

use crate::sampling::median;
use crate::{Glyph, Rendered, Script};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};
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

/// One font's glyphs, each `None` if it is blank.
pub(super) struct Rendering {
    pub(super) characters: Vec<char>,
    pub(super) glyphs: Vec<Option<Rendered>>,
    /// The size of the font's usual placement.
    pub(super) canvas: f32,
}

/// A font's good glyphs, and the characters of the others.
#[derive(Default)]
pub(super) struct Sifted {
    pub(super) characters: Vec<char>,
    pub(super) glyphs: Vec<Glyph>,
    pub(super) flawed: BTreeMap<Flaw, Vec<char>>,
}

impl Rendering {
    pub(super) fn sift(self) -> Sifted {
        let (flaws, mut sifted) = (find(&self), Sifted::default());
        for ((character, rendered), flaw) in self.characters.into_iter().zip(self.glyphs).zip(flaws) {
            if let Some(flaw) = flaw {
                sifted.flawed.entry(flaw).or_default().push(character);
            } else {
                sifted.characters.push(character);
                sifted.glyphs.extend(rendered.map(|rendered| rendered.glyph));
            }
        }
        sifted
    }
}

/// The flaw of each glyph, judged against the font's others.
fn find(Rendering { characters, glyphs, canvas }: &Rendering) -> Vec<Option<Flaw>> {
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
        } else if is_letter && placement.size > LARGEST_CANVAS * canvas {
            Some(Flaw::Oversized)
        } else if copies[glyph] >= PLACEHOLDER_COPIES {
            Some(Flaw::Placeholder)
        } else {
            (is_letter && fill > solid).then_some(Flaw::Solid)
        }
    };
    glyphs.par_iter().zip(characters).zip(fills).map(flaw).collect()
}
