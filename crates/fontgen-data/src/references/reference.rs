//! One sample glyph, in memory.

use crate::{Face, FontError, Glyph, Outline, Placement};

/// A sample of the wanted style.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reference {
    /// What it shows.
    pub character: char,
    /// Its picture, of any size, under the default [`Framing`](crate::Framing).
    pub raster: Glyph,
    /// If it is from a font, where the picture lies in that font's em.
    pub placement: Option<Placement>,
    /// If it is from a font, that font's own curves, on the picture's canvas.
    pub outline: Option<Outline>,
}

impl Reference {
    /// One that is only a picture.
    pub fn new(character: char, raster: Glyph) -> Self {
        Self { character, raster, placement: None, outline: None }
    }

    /// Those of `characters` that `face` has, drawn at `side` pixels.
    pub fn from_face(face: &Face, characters: &[char], side: usize) -> Result<Vec<Self>, FontError> {
        let mut references = Vec::new();
        for (&character, rendered) in characters.iter().zip(face.render(characters, side)?) {
            let Some(rendered) = rendered else { continue };
            references.push(Self {
                character,
                raster: rendered.glyph,
                placement: Some(rendered.placement),
                outline: face.outline(character, rendered.placement)?,
            });
        }
        Ok(references)
    }
}
