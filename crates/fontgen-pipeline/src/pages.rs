//! Tells photos of template pages from other references, and reads them.

use crate::PipelineError;
use fontgen_data::{CutOut, DataError, LeftOut, Observer, Picture, map_ahead};
use fontgen_scan::{Entry, ScanError, Template, WORKING_SIDE};
use std::path::PathBuf;

/// A smaller picture that is named by a character is not searched for a page.
const LEAST_PAGE_SIDE: u32 = 600;
/// The largest template, photographed twice.
const MOST_BOXES: usize = 2 * Template::LIMIT;

pub(crate) fn scan(picture: Picture) -> Result<Result<Vec<Entry>, ScanError>, DataError> {
    Ok(fontgen_scan::scan(&picture.grey(WORKING_SIDE)?))
}

/// References, with the pages among them read.
#[derive(Default)]
pub(crate) struct Sorted {
    /// Fonts, and pictures of one character.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) cut_outs: Vec<CutOut>,
    pub(crate) empty_pages: Vec<LeftOut>,
}

/// A page is known by its markers, since `1.jpg` may as well be a first page as a digit.
pub(crate) fn sort_out(
    files: Vec<PathBuf>,
    unlabelled: bool,
    observer: &Observer,
) -> Result<Sorted, PipelineError> {
    let look = |path: &PathBuf| {
        observer.check()?;
        match Picture::at(path) {
            Some(picture) if picture.character().is_none() || picture.least_side()? >= LEAST_PAGE_SIDE => {
                scan(picture).map(Some)
            }
            _ => Ok(None),
        }
    };
    let mut scanned = Vec::new();
    let mut count = 0;
    for (path, found) in files.iter().zip(map_ahead(&files, look)) {
        let found = found?;
        let is_named = Picture::at(path).and_then(Picture::character).is_some();
        // Without waiting for the rest of a folder of holiday photos.
        if found == Some(Err(ScanError::NoTemplate)) && !is_named && !unlabelled {
            return Err(DataError::Unlabelled { path: path.clone() }.into());
        }
        count += found.iter().flatten().flatten().filter(|entry| entry.glyph.is_some()).count();
        if count > MOST_BOXES {
            return Err(DataError::TooManyReferences { count, limit: MOST_BOXES }.into());
        }
        scanned.push(found);
    }
    let has_pages = scanned.iter().any(|scanned| matches!(scanned, Some(Ok(_))));
    let mut sorted = Sorted::default();
    for (path, scanned) in files.into_iter().zip(scanned) {
        let character = Picture::at(&path).and_then(Picture::character);
        // Among pages, a large `2.jpg` without markers is a failed photo, and must not become the digit.
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_page_name = |c: char| has_pages && c.is_ascii() && stem.starts_with(c);
        let may_be_one_character = character.map_or(unlabelled && !has_pages, |c| !is_page_name(c));
        match scanned {
            Some(Ok(entries)) if entries.iter().all(|entry| entry.glyph.is_none()) => {
                sorted.empty_pages.push(LeftOut { path, reason: "its boxes are all empty" });
            }
            Some(Ok(entries)) => {
                let filled = |Entry { character, glyph }| {
                    Some(CutOut { path: path.clone(), character, glyph: glyph? })
                };
                sorted.cut_outs.extend(entries.into_iter().filter_map(filled));
            }
            None => sorted.files.push(path),
            Some(Err(ScanError::NoTemplate | ScanError::Featureless)) if may_be_one_character => {
                sorted.files.push(path)
            }
            Some(Err(ScanError::NoTemplate)) if character.is_none() => {
                return Err(DataError::Unlabelled { path }.into());
            }
            Some(Err(source)) => return Err(PipelineError::Photo { path, source }),
        }
    }
    match &sorted.empty_pages[..] {
        [LeftOut { path, reason }, ..] if sorted.files.is_empty() && sorted.cut_outs.is_empty() => {
            Err(DataError::NothingLeft { path: path.clone(), reason }.into())
        }
        _ => Ok(sorted),
    }
}
