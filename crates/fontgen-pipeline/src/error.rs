//! Why no font was made.

use fontgen_data::{DataError, FontError};
use fontgen_export::ExportError;
use fontgen_models::ModelError;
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
    Export(#[from] ExportError),
    #[error("{path}: the ending picks the format, and only .ttf can be written. End the name in .ttf")]
    Format { path: PathBuf },
    #[error(
        "no source font has any of the references ({0}). Add commoner characters, or a `--source` font with these"
    )]
    UnknownReferences(String),
    #[error("no source font has any of the wanted characters ({0}). Give a `--source` font that has them")]
    UnknownCharacters(String),
    #[error("{path}: the ending picks the format. End the name in .png for a sheet, or in .ttf for a font")]
    MixFormat { path: PathBuf },
    #[error("a font has one style. Give one share, or write a .png sheet")]
    SeveralShares,
    #[error("{count} mixed glyphs are over the limit of {limit}. Give fewer characters or shares")]
    LargeMix { count: usize, limit: usize },
    #[error("none of the characters can be drawn from these references. Choose others")]
    NothingMixed,
}

impl From<FontError> for PipelineError {
    fn from(error: FontError) -> Self {
        Self::Data(error.into())
    }
}
