//! The template's two ends: its PDF file, and photos of its pages.

use crate::PipelineError;
use fontgen_data::{
    CutOut, DataError, LeftOut, OutputFile, OutputFolder, Picture, References, Region, Sheet, has_extension,
    picture_name,
};
use fontgen_models::{bundled_sources, regional_sources};
use fontgen_scan::{Entry, Paper, ScanError, Template, WORKING_SIDE};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A smaller picture that is named by a character is not searched for a page.
const LEAST_PAGE_SIDE: u32 = 600;

/// Writes a template to print, as a `.pdf` file. [`generate`](crate::generate) takes photos of its pages.
pub fn write_template(template: &Template, paper: Paper, output: &Path) -> Result<(), PipelineError> {
    if !has_extension(output, &["pdf"]) {
        return Err(PipelineError::TemplateFormat { path: output.to_owned() });
    }
    let characters = template.0.iter().copied().collect();
    let mut fonts = regional_sources(Region::usual_for(&characters)).0;
    fonts.retain(|font| characters.is_subset(&font.mapped().collect()));
    let labels = fonts.into_iter().next().unwrap_or_else(|| bundled_sources().0.remove(0));
    Ok(OutputFile::save(output, &template.to_pdf(paper, &labels)?)?)
}

/// Writes each filled box of some photos, or of folders of them, as a picture that is named by its
/// character. Gives those characters. Of two boxes for one, the first counts.
pub fn cut_out(photos: &[PathBuf], output: &Path) -> Result<Vec<char>, PipelineError> {
    let (folder, files) = (OutputFolder::create(output)?, References::files(photos)?);
    let page = |path: &PathBuf| {
        let scanned = Picture::at(path).map_or(Ok(Err(ScanError::NoTemplate)), scan)?;
        scanned.map_err(|source| PipelineError::Photo { path: path.clone(), source })
    };
    let pages = files.par_iter().map(page).collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, _>>()?;
    let glyphs = BTreeMap::from_iter(
        pages.into_iter().flatten().rev().filter_map(|entry| Some((entry.character, entry.glyph?))),
    );
    glyphs.par_iter().try_for_each(|(&character, glyph)| {
        folder.write(&picture_name(character, "png"), Sheet::of(glyph).to_png())
    })?;
    folder.commit()?;
    Ok(glyphs.into_keys().collect())
}

fn scan(picture: Picture) -> Result<Result<Vec<Entry>, ScanError>, DataError> {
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
pub(crate) fn sort_out(files: Vec<PathBuf>, unlabelled: bool) -> Result<Sorted, PipelineError> {
    let look = |path: &PathBuf| match Picture::at(path) {
        Some(picture) if picture.character().is_none() || picture.least_side()? >= LEAST_PAGE_SIDE => {
            scan(picture).map(Some)
        }
        _ => Ok(None),
    };
    let scanned =
        files.par_iter().map(look).collect::<Vec<_>>().into_iter().collect::<Result<Vec<_>, DataError>>()?;
    let (has_pages, mut sorted) =
        (scanned.iter().any(|scanned| matches!(scanned, Some(Ok(_)))), Sorted::default());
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
