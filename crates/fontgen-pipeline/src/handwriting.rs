//! Cuts pages of handwriting into pictures.

use crate::PipelineError;
use crate::pages::Reader;
use fontgen_data::{CutOut, LeftOut, Observer, OutputFolder, Sheet, Trust, picture_name};
use fontgen_engine::Catalog;
use fontgen_scan::ScanError;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// What [`scan_pages`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScanSummary {
    /// Those that have a picture.
    pub characters: Vec<char>,
    /// What was not used.
    pub left_out: Vec<LeftOut>,
}

/// Writes each character of some pages, or of folders of them, as a picture that is named by it. A page is a template, or
/// has its text in a `.txt` file beside it. A second box of a character is named as a copy: `U+6C38 (2).png`.
pub fn scan_pages(pages: &[PathBuf], trust: &Trust, output: &Path) -> Result<ScanSummary, PipelineError> {
    let folder = OutputFolder::create(output)?;
    let reader =
        Reader { unlabelled: false, trust, catalog: &Catalog::bundled(), observer: &Observer::default() };
    let sorted = reader.sort_out(pages)?;
    if let Some(path) = sorted.files.into_iter().next() {
        return Err(PipelineError::Photo { path, source: ScanError::NoTemplate });
    }
    let mut glyphs = BTreeMap::<_, Vec<_>>::new();
    for CutOut { character, glyph, .. } in sorted.cut_outs {
        glyphs.entry(character).or_default().push(glyph);
    }
    glyphs.par_iter().try_for_each(|(&character, boxes)| {
        boxes.iter().zip(1..).try_for_each(|(glyph, number)| {
            let ending = if number == 1 { ".png".to_owned() } else { format!(" ({number}).png") };
            folder.write(&picture_name(character, "png").replace(".png", &ending), Sheet::of(glyph).to_png())
        })
    })?;
    folder.commit()?;
    Ok(ScanSummary { characters: glyphs.into_keys().collect(), left_out: sorted.left_out })
}

/// [`scan_pages`], giving only the characters.
pub fn cut_out(pages: &[PathBuf], output: &Path) -> Result<Vec<char>, PipelineError> {
    Ok(scan_pages(pages, &Trust::default(), output)?.characters)
}
