//! The user's sample glyphs, from pictures or from a font.

mod drawing;
mod folders;
mod framing;
mod guessing;
pub(crate) mod label;
mod left_out;
mod picture_set;
mod reading;
mod reference;
mod vetting;

pub(crate) use drawing::Drawing;
pub(crate) use folders::{any_rasters_in, rasters_in};
pub use left_out::LeftOut;
pub use picture_set::{PictureSet, list_pictures};
pub use reference::Reference;
pub use vetting::Trust;

use crate::{CharSet, DataError, Face, Glyph, NamedSet, Observer, Picture, Script, Sources, spread};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use vetting::Input;

/// Glyphs taken from a font that is given as a reference.
const FONT_SAMPLES: usize = 64;

/// Sample glyphs on the normalised canvas.
#[derive(Clone, Debug, Default)]
pub struct References {
    /// As they are loaded, each is [`References::SIDE`] pixels wide.
    pub glyphs: BTreeMap<char, Glyph>,
    /// What does not go into a font. A second picture of a character still gives strokes to handwriting.
    pub left_out: Vec<LeftOut>,
    /// The fonts that glyphs were taken from.
    pub fonts: Vec<Face>,
    /// Those glyphs again, with their placements and outlines.
    from_fonts: BTreeMap<char, Reference>,
    /// Further pictures of characters that `glyphs` has.
    repeats: Vec<Reference>,
}

/// A character's ink, as it was cut out of a page.
#[derive(Clone, Debug)]
pub struct CutOut {
    /// The photo.
    pub path: PathBuf,
    /// What it shows.
    pub character: char,
    /// Of any size. Those of one size share their frame, as pictures do.
    pub glyph: Glyph,
    /// Whether it has been compared with its character already.
    pub is_checked: bool,
}

impl References {
    /// Finer than any model's canvas, because references also go into the font as they are.
    pub const SIDE: usize = 384;

    /// Reads pictures that are named by their character, folders of them, and fonts.
    ///
    /// `guides` show how large each character should be and where it sits. Pictures that share a
    /// frame keep their sizes and places relative to each other, and any other is fitted to its guide.
    /// A picture that does not look like its character in those fonts is left out.
    pub fn load(paths: &[PathBuf], guides: &Sources) -> Result<Self, DataError> {
        let (files, trust) = (Self::files(paths)?, Trust::default());
        let (mut references, _) =
            Self::gather(&files, Vec::new(), false, &trust, guides, &Observer::default())?;
        references.left_out.extend(Self::unread(paths)?);
        Ok(references)
    }

    /// Like [`load`](Self::load), from [`files`](Self::files) and from ink that is already cut out.
    ///
    /// `unlabelled` pictures may have any name. Each must show a common CJK letter, which is guessed from
    /// the `guides`. This also gives the picture behind each such guess, since it may be wrong.
    pub fn gather(
        files: &[PathBuf],
        cut_outs: Vec<CutOut>,
        unlabelled: bool,
        trust: &Trust,
        guides: &Sources,
        observer: &Observer,
    ) -> Result<(Self, BTreeMap<char, PathBuf>), DataError> {
        let (mut pictures, fonts): (Vec<_>, Vec<_>) =
            files.iter().cloned().partition(|path| Picture::at(path).is_some());
        let first = files.iter().chain(cut_outs.iter().map(|cut| &cut.path)).next().cloned();
        let mut references = Self::default();
        for path in &fonts {
            references.add_font(Face::open(path)?, observer)?;
        }
        // So that `永.png` comes before its copy, `永 (1).png`.
        pictures.sort_by_key(|path| path.as_os_str().len());
        let characters = match unlabelled {
            true => guessing::characters(&pictures, guides, observer)?,
            false => pictures.iter().map(|path| label::character(path)).collect::<Result<_, _>>()?,
        };
        // A picture goes before a box, since it was most likely given to replace it.
        let inputs =
            pictures.iter().zip(characters).map(|(path, character)| Input::Picture(path.clone(), character));
        let inputs = Vec::from_iter(inputs.chain(cut_outs.into_iter().map(Input::CutOut)));
        let is_trusted = |input: &Input| match input {
            Input::Picture(_, character) => unlabelled || trust.covers(*character),
            Input::CutOut(cut) => cut.is_checked || trust.covers(cut.character),
        };
        let drawings = vetting::drawings(&inputs, is_trusted, guides, observer)?;
        let mut used = references.add_drawings(inputs.iter().zip(drawings));
        let guessed = BTreeSet::from_iter(pictures.into_iter().filter(|_| unlabelled));
        used.retain(|_, path| guessed.contains(path));

        if references.glyphs.keys().any(|&character| Script::of(character).is_some()) {
            return Ok((references, used));
        }
        Err(match references.left_out.pop() {
            Some(LeftOut { path, reason, .. }) => DataError::NothingLeft { path, reason },
            None => DataError::NoCjkReference { path: first.unwrap_or_default() },
        })
    }

    /// The characters that there are references for.
    pub fn characters(&self) -> CharSet {
        self.glyphs.keys().copied().collect()
    }

    /// Each glyph as a [`Reference`], in code point order. Before them come any further pictures of their characters.
    pub fn into_vec(self) -> Vec<Reference> {
        let Self { glyphs, mut from_fonts, repeats, .. } = self;
        let reference = |(character, glyph)| match from_fonts.remove(&character) {
            // A picture of the same character takes the place of a font's glyph.
            Some(reference) if reference.raster == glyph => reference,
            _ => Reference::new(character, glyph),
        };
        repeats.into_iter().chain(glyphs.into_iter().map(reference)).collect()
    }

    fn add_font(&mut self, face: Face, observer: &Observer) -> Result<(), DataError> {
        let drawn = face.characters_observed(observer)?;
        // Characters of the font's own national set are the ones that source fonts have too.
        let mut candidates = Vec::from_iter(&drawn & &NamedSet::usual_for(&drawn).characters());
        if candidates.len() < FONT_SAMPLES {
            candidates = drawn.into_iter().filter(|&character| Script::of(character).is_some()).collect();
        }
        let chosen = Vec::from_iter(spread(&candidates, FONT_SAMPLES).copied());
        for reference in Reference::from_face(&face, &chosen, Self::SIDE)? {
            self.glyphs.insert(reference.character, reference.raster.clone());
            self.from_fonts.insert(reference.character, reference);
        }
        self.fonts.push(face);
        Ok(())
    }

    /// Gives the files that were used.
    fn add_drawings<'a>(
        &mut self,
        vetted: impl Iterator<Item = (&'a Input, Result<Drawing, &'static str>)>,
    ) -> BTreeMap<char, PathBuf> {
        let (mut drawings, mut used) = (Vec::new(), BTreeMap::new());
        for (input, vetted) in vetted {
            match (&vetted, used.entry(input.character())) {
                (Err(reason), _) => self.left_out.push(input.left_out(reason)),
                (Ok(_), Entry::Vacant(first)) => _ = first.insert(input.path().to_owned()),
                (Ok(_), Entry::Occupied(_)) => {
                    self.left_out.push(input.left_out("another picture shows the same character"));
                }
            }
            drawings.extend(vetted.map(|drawing| (input.character(), drawing)));
        }
        let mut seen = BTreeSet::new();
        for (character, glyph) in framing::normalise(&drawings) {
            if seen.insert(character) {
                self.glyphs.insert(character, glyph);
            } else {
                self.repeats.push(Reference::new(character, glyph));
            }
        }
        used
    }
}
