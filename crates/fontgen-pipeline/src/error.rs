//! Why no font was made.

use fontgen_data::settings::SettingError;
use fontgen_data::{Cancelled, DataError, FontError};
use fontgen_engine::EngineError;
use fontgen_export::ExportError;
use fontgen_models::ModelError;
use fontgen_scan::{ScanError, TemplateError};
use std::path::PathBuf;

/// Why no font was made. The output file is then untouched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum PipelineError {
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Export(#[from] ExportError),
    #[error(transparent)]
    Template(#[from] TemplateError),
    #[error(
        "{path}: {source}. If it is ordinary paper, type its text into {}, beside it",
        path.with_extension("txt").file_name().unwrap_or_default().display()
    )]
    Photo { path: PathBuf, source: ScanError },
    #[error("page {number} of {path}: {source}")]
    Page { path: PathBuf, number: usize, source: ScanError },
    #[error(
        "{path}: the text beside it was not found in it. Check that it is this page's text, and that the photo is sharp"
    )]
    OtherText { path: PathBuf },
    #[error("{path}: has more than the limit of {limit} characters. Give each page a text of its own")]
    LongText { path: PathBuf, limit: usize },
    #[error(
        "{path}: the ending picks the format. End the name in .ttf, .woff2 or .ufo, or in / for a folder of pictures"
    )]
    Format { path: PathBuf },
    #[error("{path}: SVG pictures go into a folder. End the name in /")]
    SvgFolder { path: PathBuf },
    #[error("{path}: a proof is a page of its own. End the name in .html, and put it outside the output")]
    ProofPath { path: PathBuf },
    #[error("{path}: the ending picks the format of a template. End the name in .pdf, .png or .txt")]
    TemplateFormat { path: PathBuf },
    #[error(
        "{path}: only .ttf and .woff2 keep a font's own tables. Choose one of those, or write only the new glyphs"
    )]
    WholeFormat { path: PathBuf },
    #[error(
        "{path}: only a UFO keeps a UFO's features, kerning and layers. End the name in .ufo, or write only the new glyphs"
    )]
    WholeUfo { path: PathBuf },
    #[error("none of the characters can be made of own parts alone")]
    NoOwnParts,
    #[error("one font is completed at a time. Give exactly one")]
    OneFont,
    #[error("{path}: cannot take more glyphs, since {source}. They can be written as a fallback font")]
    Incompletable { path: PathBuf, source: ExportError },
    #[error("{path}: already has all {wanted} characters. Choose others")]
    NothingMissing { path: PathBuf, wanted: usize },
    #[error("\"{0}\" is the font's own name, and the completed one needs another. Choose a new one")]
    SameFamily(String),
    #[error("no source font has any of the wanted characters ({0}). Give a source font that has them")]
    UnknownCharacters(String),
    #[error("a font has one style. Give one share, or write a .png sheet")]
    SeveralShares,
    #[error("{count} mixed glyphs are over the limit of {limit}. Give fewer characters or shares")]
    LargeMix { count: usize, limit: usize },
    #[error("none of the characters can be drawn from these references. Choose others")]
    NothingDrawn,
}

impl From<FontError> for PipelineError {
    fn from(error: FontError) -> Self {
        Self::Data(error.into())
    }
}
