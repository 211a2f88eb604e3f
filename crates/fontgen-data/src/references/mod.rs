//! The user's sample glyphs, from pictures or from a font.

mod framing;
mod guessing;
mod ink;
pub(crate) mod label;
mod levels;
pub(crate) mod picture;

pub(crate) use ink::Drawing;

use crate::files::visible_entries;
use crate::{CharSet, DataError, Face, Glyph, NamedSet, Script, Sources, spread};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const LIMIT: usize = 4000;
/// Glyphs taken from a font that is given as a reference.
const FONT_SAMPLES: usize = 64;

/// Sample glyphs on the normalised canvas.
#[derive(Clone, Debug, Default)]
pub struct References {
    /// Each is [`References::SIDE`] pixels wide.
    pub glyphs: BTreeMap<char, Glyph>,
    /// Pictures that were not used.
    pub left_out: Vec<LeftOut>,
    /// The fonts that glyphs were taken from.
    pub fonts: Vec<Face>,
}

/// A picture that was not used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    /// The file.
    pub path: PathBuf,
    /// Why, such as "it is blank".
    pub reason: &'static str,
}

impl References {
    /// Finer than any model's canvas, because references also go into the font as they are.
    pub const SIDE: usize = 384;

    /// Reads pictures that are named by their character, folders of them, and fonts.
    ///
    /// `guides` show how large each character should be and where it sits. Pictures that share a
    /// frame keep their sizes and places relative to each other, and any other is fitted to its guide.
    pub fn load(paths: &[PathBuf], guides: &Sources) -> Result<Self, DataError> {
        let named = |paths: &[PathBuf]| paths.iter().map(|path| label::character(path)).collect();
        Ok(Self::read(paths, guides, named)?.0)
    }

    /// Like [`load`](Self::load), whatever the pictures' names. Each must show a common CJK letter, which
    /// is guessed from the `guides`. Also gives the picture behind each guess, which may be wrong.
    pub fn load_unlabelled(
        paths: &[PathBuf],
        guides: &Sources,
    ) -> Result<(Self, BTreeMap<char, PathBuf>), DataError> {
        Self::read(paths, guides, |paths| guessing::characters(paths, guides))
    }

    fn read(
        paths: &[PathBuf],
        guides: &Sources,
        label: impl FnOnce(&[PathBuf]) -> Result<Vec<char>, DataError>,
    ) -> Result<(Self, BTreeMap<char, PathBuf>), DataError> {
        let mut references = Self::default();
        let mut pictures = Vec::new();
        for path in paths {
            if path.is_dir() {
                pictures.extend(pictures_in(path)?);
            } else if picture::is_picture(path) {
                pictures.push(path.clone());
            } else {
                references.add_font(Face::open(path)?)?;
            }
        }
        if pictures.len() > LIMIT {
            return Err(DataError::TooManyReferences { count: pictures.len(), limit: LIMIT });
        }
        // So that `永.png` comes before its copy, `永 (1).png`.
        pictures.sort_by_key(|path| path.as_os_str().len());
        let used = references.add_pictures(label(&pictures)?, pictures, guides)?;

        if references.glyphs.keys().any(|&character| Script::of(character).is_some()) {
            return Ok((references, used));
        }
        Err(match references.left_out.pop() {
            Some(LeftOut { path, reason }) => DataError::NothingLeft { path, reason },
            None => DataError::NoCjkReference { path: paths.first().cloned().unwrap_or_default() },
        })
    }

    /// The characters that there are references for.
    pub fn characters(&self) -> CharSet {
        self.glyphs.keys().copied().collect()
    }

    fn add_font(&mut self, face: Face) -> Result<(), DataError> {
        let drawn = face.characters()?;
        // Characters of the font's own national set are the ones that source fonts have too.
        let mut candidates = Vec::from_iter(&drawn & &NamedSet::usual_for(&drawn).characters());
        if candidates.len() < FONT_SAMPLES {
            candidates = drawn.into_iter().filter(|&character| Script::of(character).is_some()).collect();
        }
        let chosen = Vec::from_iter(spread(&candidates, FONT_SAMPLES).copied());
        for (&character, rendered) in chosen.iter().zip(face.render(&chosen, Self::SIDE)?) {
            self.glyphs.extend(rendered.map(|rendered| (character, rendered.glyph)));
        }
        self.fonts.push(face);
        Ok(())
    }

    /// Gives the pictures that were used.
    fn add_pictures(
        &mut self,
        characters: Vec<char>,
        paths: Vec<PathBuf>,
        guides: &Sources,
    ) -> Result<BTreeMap<char, PathBuf>, DataError> {
        let guides = guides.render(&characters, 128)?.into_iter().map(|found| Some(found?.1.glyph));
        let inputs: Vec<_> = paths.into_iter().zip(characters).zip(guides).collect();
        let read = inputs.into_par_iter().map(|((path, character), guide)| {
            let drawing = ink::find(&picture::read(&path)?, character, guide.as_ref());
            Ok((path, character, drawing))
        });

        let (mut drawings, mut used) = (BTreeMap::new(), BTreeMap::new());
        for result in read.collect::<Vec<Result<_, DataError>>>() {
            match result? {
                (path, _, Err(reason)) => self.left_out.push(LeftOut { path, reason }),
                (path, character, _) if drawings.contains_key(&character) => {
                    self.left_out.push(LeftOut { path, reason: "another picture shows the same character" });
                }
                (path, character, Ok(drawing)) => {
                    drawings.insert(character, drawing);
                    used.insert(character, path);
                }
            }
        }
        self.glyphs.extend(framing::normalise(&drawings));
        Ok(used)
    }
}

pub(crate) fn pictures_in(folder: &Path) -> Result<Vec<PathBuf>, DataError> {
    let mut paths = visible_entries(folder)?;
    paths.retain(|path| picture::is_picture(path) && !path.is_dir());
    if paths.is_empty() { Err(DataError::NoPictures { path: folder.to_owned() }) } else { Ok(paths) }
}
