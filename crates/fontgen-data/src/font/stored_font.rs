//! A font as compressed pictures, small enough to keep in memory and to put inside a model file.

use crate::{Face, FontError, Glyph};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::fmt;

/// One font's glyphs at one size.
#[derive(Clone, PartialEq, Eq)]
pub struct StoredFont {
    name: String,
    size: usize,
    glyphs: BTreeMap<char, Vec<u8>>,
}

impl StoredFont {
    /// # Panics
    ///
    /// If a glyph is not `size` pixels wide.
    pub fn new(name: String, size: usize, glyphs: &[(char, Glyph)]) -> Self {
        assert!(glyphs.iter().all(|(_, glyph)| glyph.side() == size), "glyphs of another size");
        let glyphs = glyphs.par_iter().map(|(character, glyph)| (*character, glyph.compressed())).collect();
        Self { name, size, glyphs }
    }

    /// Those of `characters` that `face` has.
    pub fn render(face: &Face, characters: &[char], size: usize) -> Result<Self, FontError> {
        let found = characters.iter().zip(face.render(characters, size)?);
        let glyphs = Vec::from_iter(found.filter_map(|(&character, found)| Some((character, found?.glyph))));
        Ok(Self::new(face.name(), size, &glyphs))
    }

    /// Family and style.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The glyphs' width and height in pixels.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Whether it has no glyphs.
    pub fn is_empty(&self) -> bool {
        self.glyphs.is_empty()
    }

    /// `None` if the font lacks the character.
    pub fn glyph(&self, character: char) -> Option<Glyph> {
        Glyph::decompressed(self.size, self.glyphs.get(&character)?)
    }

    /// For each glyph: its code point and its length as little-endian `u32`, then its zlib stream.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (&character, blob) in &self.glyphs {
            bytes.extend([character.into(), blob.len() as u32].into_iter().flat_map(u32::to_le_bytes));
            bytes.extend(blob);
        }
        bytes
    }

    /// The inverse of [`to_bytes`](Self::to_bytes). `None` unless every glyph is whole.
    pub fn from_bytes(name: String, size: usize, mut bytes: &[u8]) -> Option<Self> {
        let mut glyphs = BTreeMap::new();
        while !bytes.is_empty() {
            let mut number = || Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?));
            let (character, length) = (char::from_u32(number()?)?, number()? as usize);
            glyphs.insert(character, bytes.split_off(..length)?.to_vec());
        }
        let is_whole = glyphs.par_iter().all(|(_, blob)| Glyph::decompressed(size, blob).is_some());
        is_whole.then_some(Self { name, size, glyphs })
    }
}

impl fmt::Debug for StoredFont {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("StoredFont").field(&self.name).finish()
    }
}
