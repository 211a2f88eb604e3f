//! Reads each picture and cut-out, and keeps those that show their character.

use super::drawing::Drawing;
use super::{CutOut, LeftOut, reading};
use crate::{CharSet, DataError, Glyph, LabelCheck, Observer, Sources, map_ahead, picture};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// So many strokes' widths of ink on a picture's border are more than a graze.
const LEAST_CONTACT: f32 = 1.5;

/// Whose labels are taken as they are, although the ink looks like another character, crossed out or cut off.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trust {
    /// Those of these characters. By default there are none.
    Only(CharSet),
    /// All.
    All,
}

impl Default for Trust {
    fn default() -> Self {
        Self::Only(CharSet::new())
    }
}

impl Trust {
    /// Whether it holds for `character`.
    pub fn covers(&self, character: char) -> bool {
        !matches!(self, Self::Only(trusted) if !trusted.contains(&character))
    }
}

pub(super) enum Input {
    Picture(PathBuf, char),
    CutOut(CutOut),
}

impl Input {
    pub(super) fn character(&self) -> char {
        match self {
            Self::Picture(_, character) | Self::CutOut(CutOut { character, .. }) => *character,
        }
    }

    pub(super) fn path(&self) -> &Path {
        match self {
            Self::Picture(path, _) | Self::CutOut(CutOut { path, .. }) => path,
        }
    }

    pub(super) fn left_out(&self, reason: &'static str) -> LeftOut {
        let file = LeftOut::new(self.path(), reason);
        if matches!(self, Self::Picture(..)) { file } else { file.of(self.character()) }
    }

    fn drawing(&self, guide: Option<&Glyph>) -> Result<Vetted, DataError> {
        Ok(match self {
            Self::Picture(path, character) => read(path, *character, guide)?,
            Self::CutOut(cut) => Drawing::of_glyph(&cut.glyph, guide).ok_or("it is only a speck"),
        })
    }
}

/// A drawing, or why it is left out.
type Vetted = Result<Drawing, &'static str>;

pub(super) fn read(path: &Path, character: char, guide: Option<&Glyph>) -> Result<Vetted, DataError> {
    let mut pages = picture::pages(path)?;
    match (pages.next().transpose()?, pages.len()) {
        (Some(page), 0) => match reading::find(&page, character, guide) {
            Err(reading::PAGE) => Err(DataError::PageWithoutText { path: path.to_owned() }),
            vetted => Ok(vetted),
        },
        _ => Ok(Err("it has several pages, and a picture of one character has one")),
    }
}

/// One for each input. `is_trusted` inputs are not compared with their labels.
pub(super) fn drawings(
    inputs: &[Input],
    is_trusted: impl Fn(&Input) -> bool + Sync,
    fonts: &Sources,
    observer: &Observer,
) -> Result<Vec<Vetted>, DataError> {
    let guides = fonts.render(&Vec::from_iter(inputs.iter().map(Input::character)), 128)?;
    let labels = inputs.iter().filter(|input| !is_trusted(input)).map(Input::character);
    let check = LabelCheck::new(fonts, &labels.collect(), observer)?;
    let vet = |(input, guide): &(&Input, Option<Glyph>)| {
        observer.check()?;
        let fault = |drawing: &Drawing| check.fault(&drawing.fitted(128), input.character());
        Ok(input.drawing(guide.as_ref())?.and_then(|drawing| match is_trusted(input) {
            true => Ok(drawing),
            false => fault(&drawing).map_or(Ok(drawing), Err),
        }))
    };
    let guided = Vec::from_iter(inputs.iter().zip(guides.into_iter().map(|guide| Some(guide?.1.glyph))));
    let mut drawings = map_ahead(&guided, vet).collect::<Result<Vec<Vetted>, DataError>>()?;

    // Tight crops touch their borders too, but then the other pictures of their size do.
    let mut with_margins = BTreeMap::<_, isize>::new();
    for drawing in drawings.iter().flatten() {
        *with_margins.entry(drawing.picture_size).or_default() += if drawing.contact == 0.0 { 1 } else { -1 };
    }
    for (vetted, _) in drawings.iter_mut().zip(inputs).filter(|(_, input)| !is_trusted(input)) {
        if let Ok(drawing) = vetted
            && drawing.contact >= LEAST_CONTACT
            && with_margins[&drawing.picture_size] > 0
        {
            *vetted = Err("its ink runs off the edge");
        }
    }
    Ok(drawings)
}
