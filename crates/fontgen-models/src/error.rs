//! Why a model cannot be loaded or run.

use fontgen_data::settings::{SettingError, check_range};
use fontgen_data::{Cancelled, DataError, FontError};
use std::path::PathBuf;

/// What is wrong with the contents of a model file or checkpoint.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum TensorFileError {
    #[error("this is not a whole fontgen {kind} ({cause})")]
    Unreadable { kind: &'static str, cause: String },
    #[error("this is a {found}, not a {kind}. A run folder holds its model as model.safetensors")]
    OtherKind { kind: &'static str, found: String },
    #[error("it has {kind} format {version}, which is newer than this fontgen reads. Upgrade fontgen")]
    Newer { kind: &'static str, version: u32 },
    #[error("its tensors do not fit the network: {0}. Get a fresh copy")]
    Tensors(String),
    #[error(
        "it names basis fonts ({0}) that this build does not bundle. Build with the feature `pretrained`"
    )]
    UnknownBasis(String),
}

/// Why a model cannot be loaded or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum ModelError {
    #[error(transparent)]
    Data(#[from] DataError),
    #[error("{path}: {source}")]
    File { path: PathBuf, source: TensorFileError },
    #[error("{path}: cannot be imported: {cause}")]
    Import { path: PathBuf, cause: String },
    #[error("{path}: cannot be imported: {fault}")]
    ImportSettings { path: PathBuf, fault: crate::import::ImportFault },
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("no method is called `{0}`: choose from {known}", known = crate::Method::names())]
    UnknownMethod(String),
    #[error("the model draws at {model} px, but a glyph is {glyph} px wide")]
    GlyphSize { model: usize, glyph: usize },
    #[error("the method was given {given} glyphs, and drew {drawn}")]
    GlyphCount { given: usize, drawn: usize },
    #[error("this method has no styles between two others")]
    NoInterpolation,
    #[error("a style needs at least one reference")]
    NoReferences,
    #[error("{character} cannot be drawn: {reason}")]
    Undrawable { character: char, reason: &'static str },
    #[error(
        "only an LF-Font model of the second phase has factors to mix. Give one, such as models/lf-font.safetensors"
    )]
    NotFactorised,
}

impl From<FontError> for ModelError {
    fn from(error: FontError) -> Self {
        Self::Data(error.into())
    }
}

/// `Ok` if a network that shrinks its maps by `step` can draw glyphs of `size` pixels.
pub(crate) fn check_size(size: usize, step: usize) -> Result<(), SettingError> {
    check_range("size", size, 32..=512)?;
    if size.is_multiple_of(step) {
        return Ok(());
    }
    Err(SettingError { setting: "size", rule: format!("a multiple of {step}, not {size}") })
}
