//! Why a style cannot be learned or drawn.

use fontgen_data::{Cancelled, DataError, FontError};
use fontgen_models::ModelError;

/// Why a style cannot be learned or drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum EngineError {
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("a style needs a reference that is a Chinese, Japanese or Korean letter")]
    NoLetters,
    #[error(
        "no source font has any of the references ({0}). Add more common characters, or a source font with these"
    )]
    UnknownReferences(String),
    #[error("{0} cannot be drawn: no source font has it")]
    NoSource(char),
}

impl From<FontError> for EngineError {
    fn from(error: FontError) -> Self {
        Self::Data(error.into())
    }
}
