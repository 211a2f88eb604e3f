//! Why a model cannot be loaded or run.

use fontgen_data::DataError;
use std::path::PathBuf;

/// What is wrong with the contents of a model file or checkpoint.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum FileError {
    #[error("this is not a whole fontgen {kind} ({cause}). Use one that `fontgen train` wrote")]
    Unreadable { kind: &'static str, cause: String },
    #[error("this is a {found}, not a {kind}. A run folder holds its model as model.safetensors")]
    OtherKind { kind: &'static str, found: String },
    #[error("it has {kind} format {version}, which is newer than this fontgen reads. Upgrade fontgen")]
    Newer { kind: &'static str, version: u32 },
    #[error("its tensors do not fit the network: {0}. Get a fresh copy")]
    Tensors(String),
}

/// Why a model cannot be loaded or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum ModelError {
    #[error(transparent)]
    Data(#[from] DataError),
    #[error("{path}: {source}")]
    File { path: PathBuf, source: FileError },
    #[error("`{setting}` must be {rule}")]
    Setting { setting: &'static str, rule: String },
    #[error("no method is called `{0}`: choose from {known}", known = crate::Method::names())]
    UnknownMethod(String),
    #[error("the model draws at {model} px, but a glyph is {glyph} px wide")]
    GlyphSize { model: usize, glyph: usize },
    #[error("a style needs at least one reference")]
    NoReferences,
}

impl ModelError {
    /// `Ok` if `value` is within `range`.
    pub fn check_range<T: PartialOrd + std::fmt::Display>(
        setting: &'static str,
        value: T,
        range: std::ops::RangeInclusive<T>,
    ) -> Result<(), Self> {
        let rule = || format!("from {} to {}, not {value}", range.start(), range.end());
        if range.contains(&value) { Ok(()) } else { Err(Self::Setting { setting, rule: rule() }) }
    }
}
