//! Why training refused to start or had to stop.

use fontgen_data::settings::SettingError;
use fontgen_data::{DataError, FontError};
use fontgen_models::{Method, ModelError};
use std::path::PathBuf;

/// Why training refused to start or had to stop.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum TrainError {
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error("{path}: {cause}. docs/training.md lists the settings")]
    Config { path: PathBuf, cause: String },
    #[error("no preset is called `{0}`: choose paper or small")]
    UnknownPreset(String),
    #[error("{0} needs its own trainer. Give that to `train_with`")]
    Untrainable(Method),
    #[error("{path}: its glyphs are {pack} px, but the model's are {model} px. Make a pack of that size")]
    SizeMismatch { path: PathBuf, pack: usize, model: usize },
    #[error("with `{setting}`, a new run must start from a trained model")]
    NoStartingModel { setting: &'static str },
    #[error("{path}: is a {found} model, which {wanted} cannot start from. Give a {wanted} model")]
    OtherMethod { path: PathBuf, found: Method, wanted: Method },
    #[error("{path}: has other network settings than this run: {differences}. Leave them to the model file")]
    OtherNetwork { path: PathBuf, differences: String },
    #[error(
        "{path}: has {found} usable training fonts, and a style can be learned only from {least} or more, \
         each with {characters} labelled CJK characters that the source fonts and, for LF-Font, the \
         decomposition table have. Add fonts"
    )]
    TooFewFonts { path: PathBuf, found: usize, least: usize, characters: usize },
    #[error(
        "{path}: was started with {differences}. Repeat its settings to resume it, or choose a new run folder"
    )]
    OtherRun { path: PathBuf, differences: String },
    #[error(
        "{path}: holds {file} but no checkpoint, and training would overwrite it. Choose a new run folder"
    )]
    Occupied { path: PathBuf, file: &'static str },
    #[error("{path}: another training is running in this folder. Stop it, or choose a new run folder")]
    Busy { path: PathBuf },
    #[error(
        "{path}: `{term}` is not finite at step {step}. The checkpoint of step {kept} is kept. \
         Start a new run with a lower `learning_rate`"
    )]
    Diverged { path: PathBuf, term: &'static str, step: u64, kept: u64 },
}

impl From<FontError> for TrainError {
    fn from(error: FontError) -> Self {
        Self::Data(error.into())
    }
}
