//! Reads a font that is a folder of pictures, as the papers' releases keep their data.

use super::flaws::Rendering;
use crate::charset::is_visible;
use crate::glyph::frame::Frame;
use crate::picture;
use crate::references::{Drawing, label, rasters_in};
use crate::{CharSet, DataError, Pack, Placement, Rendered, read_text};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// What says which character a picture in a folder shows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Labelling {
    /// Its name, such as `永.png`.
    #[default]
    Named,
    /// Its number, such as `0000.png`, which is a position in this text file.
    Numbered(PathBuf),
    /// Nothing. Only DG-Font can train on such pictures.
    Unlabelled,
}

/// A folder's pictures by their characters.
pub(super) type Pictures = BTreeMap<char, PathBuf>;

impl Labelling {
    /// The pictures of each folder. Of two with one character, the first counts.
    pub(super) fn list(&self, folders: &[&Path]) -> Result<Vec<Pictures>, DataError> {
        let folders = folders.iter().map(|folder| rasters_in(folder)).collect::<Result<Vec<_>, _>>()?;
        let numbered = match self {
            Self::Numbered(file) => numbered_characters(file, &folders)?,
            _ => Vec::new(),
        };
        let character = |position: usize, path: &Path| match self {
            Self::Named => label::character(path).ok(),
            Self::Numbered(_) => numbered.get(number(path)?).copied(),
            Self::Unlabelled => Pack::UNLABELLED.clone().nth(position),
        };
        let list = |paths: Vec<PathBuf>| {
            let labelled = paths.into_iter().enumerate().rev().map(|(position, path)| {
                match character(position, &path) {
                    Some(character) => Ok((character, path)),
                    None => Err(DataError::UnlabelledInFolder { path }),
                }
            });
            labelled
                .filter(|found| found.as_ref().map_or(true, |(character, _)| is_visible(*character)))
                .collect()
        };
        folders.into_iter().map(list).collect()
    }
}

fn number(path: &Path) -> Option<usize> {
    path.file_stem()?.to_str()?.parse().ok()
}

/// The releases number every character of the file, line ends too. A file that is longer or shorter
/// than the pictures' numbers is another one, and would label them wrongly.
fn numbered_characters(file: &Path, folders: &[Vec<PathBuf>]) -> Result<Vec<char>, DataError> {
    let text = read_text(file)?.replace("\r\n", "\n");
    let (visible, mut characters) = (text.trim_end().chars().count(), Vec::from_iter(text.chars()));
    let pictures =
        folders.iter().flatten().filter_map(|path| number(path)?.checked_add(1)).max().unwrap_or(0);
    if !(visible..=characters.len()).contains(&pictures) {
        return Err(DataError::OtherLabels { path: file.to_owned(), characters: visible, pictures });
    }
    characters.truncate(pictures);
    Ok(characters)
}

/// Those of the pictures that are `wanted` or unlabelled, on the normalised canvas.
pub(super) fn render(pictures: &Pictures, wanted: &CharSet, size: usize) -> Result<Rendering, DataError> {
    let is_wanted = |character: &char| wanted.contains(character) || Pack::UNLABELLED.contains(character);
    let characters = Vec::from_iter(pictures.keys().copied().filter(is_wanted));
    let read = |character: &char| Ok(Drawing::of_clean_picture(picture::read(&pictures[character])?));
    let drawings: Vec<Option<Drawing>> = characters.par_iter().map(read).collect::<Result<_, DataError>>()?;

    let frame = Frame::median(&Vec::from_iter(drawings.iter().flatten().map(Drawing::own_frame)));
    let place = |drawing: &Option<Drawing>| {
        let (drawing, frame) = drawing.as_ref().zip(frame)?;
        let frame = frame.containing(drawing.bounds);
        let placement = Placement { left: 0.0, top: 0.0, size: frame.size, advance: frame.size };
        Some(Rendered { glyph: drawing.glyph(frame, size), placement })
    };
    let glyphs = drawings.par_iter().map(place).collect();
    Ok(Rendering { characters, glyphs, canvas: frame.map_or(1.0, |frame| frame.size) })
}
