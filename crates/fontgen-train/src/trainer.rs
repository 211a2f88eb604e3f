//! What a method adds to the training loop.

use crate::config::Config;
use crate::corpus::Corpus;
use crate::{Preset, TrainError};
use fontgen_data::Decomposition;
use fontgen_models::{Device, Method, Model, ModelError, Weights};
use rand::rngs::ChaCha8Rng;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

/// The named values of one step, for the log. The first is the whole loss, and every step has the same names.
pub(crate) type Losses = Vec<(&'static str, f32)>;

/// What a font must have to be trained on.
pub(crate) struct Needs {
    /// So many different characters, at least.
    pub(crate) characters: usize,
    pub(crate) labels: Labels,
}

/// What must be known about a picture for it to count.
pub(crate) enum Labels {
    Optional,
    /// Its character.
    Required,
    /// Its character, and that character's components.
    Decomposed(Decomposition),
}

pub(crate) trait Trainer: Sized {
    /// The `[model]` settings, as in a model file.
    type Network: Serialize + DeserializeOwned;
    /// The `[recipe]` settings.
    type Recipe: Serialize + DeserializeOwned;

    /// The methods whose models a run can start from.
    const STARTS_FROM: &[Method];

    fn preset(preset: Preset) -> Config<Self>;

    /// The settings that follow from starting at `init`.
    fn settings_from(init: &Model) -> Value {
        json!({ "model": init.config() })
    }

    /// Checks the recipe, and says what its batches need.
    fn needs(recipe: &Self::Recipe) -> Result<Needs, ModelError>;

    /// Starts from `init`'s weights or from random ones.
    fn new(
        config: &Config<Self>,
        init: Option<&Model>,
        corpus: &Corpus,
        device: &Device,
    ) -> Result<Self, TrainError>;

    /// Takes step number `step`, counted from 0. All chance must come from `random`.
    fn step(&mut self, step: u64, corpus: &Corpus, random: &mut ChaCha8Rng) -> Result<Losses, TrainError>;

    /// Everything that a step changes. Its names and shapes never change.
    fn state(&self) -> Weights;

    /// Takes back what [`state`](Self::state) gave.
    fn restore(&mut self, state: &Weights, corpus: &Corpus) -> Result<(), TrainError>;

    /// The model to generate with.
    fn model(&self) -> Model;
}

/// Evaluates `$body`, a `Result`, with `$trainer` as the trainer of `$method`.
macro_rules! with_trainer {
    ($method:expr, $trainer:ident => $body:expr) => {
        with_trainer!($method, $trainer, $body, WarpFont: warp_font::WarpTrainer, LfFont: lf_font::LfTrainer,
            DgFont: dg_font::DgTrainer, CfFont: cf_font::CfTrainer)
    };
    ($method:expr, $trainer:ident, $body:expr, $($variant:ident: $module:ident::$type:ident),*) => {
        match $method {
            $(fontgen_models::Method::$variant => {
                type $trainer = crate::$module::$type;
                $body
            })*
            method => Err(crate::TrainError::Untrainable(method)),
        }
    };
}
pub(crate) use with_trainer;
