//! Why nothing was scored.

use fontgen_data::settings::SettingError;
use fontgen_data::{Cancelled, DataError, FontError};
use fontgen_engine::{EngineError, Omission};
use fontgen_models::ModelError;
use std::path::PathBuf;

/// Why nothing was scored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum EvalError {
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Engine(#[from] EngineError),
    #[error(transparent)]
    Omitted(#[from] Omission),
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("{name}: cannot be downloaded ({cause}). Give the path of a local copy")]
    Download { name: String, cause: String },
    #[error("{generated} and {real} do not match: {cause}")]
    Mismatch { generated: PathBuf, real: PathBuf, cause: String },
    #[error(
        "{metric} needs more images on each side than its network has features ({features}), and would get {images}. \
         Score more characters, or leave it out"
    )]
    TooFewImages { metric: &'static str, features: usize, images: usize },
    #[error("a Fréchet distance cannot be taken: {0}")]
    Frechet(&'static str),
    #[error(
        "{path}: was trained for other {what}. Repeat that evaluation's pack, seed and numbers, or choose a new folder"
    )]
    OtherClassifier { path: PathBuf, what: &'static str },
    #[error("{path}: is {found} px, and the other pictures are {size} px. Choose one size to score at")]
    OtherSize { path: PathBuf, found: usize, size: usize },
    #[error(
        "{path}: no font has {characters} characters to score beside {references} references that are among the seen \
         characters. Ask for fewer, or name other seen characters"
    )]
    TooFewCharacters { path: PathBuf, characters: usize, references: usize },
    #[error(
        "{path}: every glyph of {class} is scored, and none is left for the {kind} classifier. Score fewer characters \
         or fewer seen fonts"
    )]
    NothingToTrainOn { path: PathBuf, class: String, kind: &'static str },
    #[error("{path}: {lack}")]
    SmallPack { path: PathBuf, lack: String },
    #[error("a classifier's training diverged. Try another seed")]
    Diverged,
}

impl From<FontError> for EvalError {
    fn from(error: FontError) -> Self {
        Self::Data(error.into())
    }
}
