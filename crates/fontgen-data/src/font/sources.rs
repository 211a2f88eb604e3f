//! Fonts that stand in for each other.

use super::{Face, Framing, Rendered};
use crate::{DataError, FontError};
use std::path::PathBuf;

/// The fonts that give a character its strokes, in order of preference.
#[derive(Clone, Debug, Default)]
pub struct Sources(pub Vec<Face>);

impl Sources {
    /// Reads font files, as [`Face::open`] does.
    pub fn open(paths: &[PathBuf]) -> Result<Self, DataError> {
        paths.iter().map(|path| Face::open(path)).collect::<Result<_, _>>().map(Self)
    }

    /// The same fonts, drawn under another rule.
    pub fn framed(&self, framing: Framing) -> Result<Self, FontError> {
        self.0.iter().map(|face| face.framed(framing)).collect::<Result<_, _>>().map(Self)
    }

    /// Draws each character from the first face that has it, and gives that face's position.
    pub fn render(
        &self,
        characters: &[char],
        side: usize,
    ) -> Result<Vec<Option<(usize, Rendered)>>, FontError> {
        let mut found = vec![None; characters.len()];
        for (position, face) in self.0.iter().enumerate() {
            let open = found.iter_mut().zip(characters).filter(|(slot, _)| slot.is_none());
            let (slots, missing): (Vec<_>, Vec<char>) = open.unzip();
            for (slot, rendered) in slots.into_iter().zip(face.render(&missing, side)?) {
                *slot = rendered.map(|rendered| (position, rendered));
            }
        }
        Ok(found)
    }
}
