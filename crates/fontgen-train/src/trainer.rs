//! What a method adds to the training loop.

use crate::config::Config;
use crate::corpus::Corpus;
use crate::{Preset, TrainError};
use fontgen_data::Decomposition;
use fontgen_models::nn::Weights;
use fontgen_models::{Device, Method, Model, ModelError};
use rand::rngs::ChaCha8Rng;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::path::Path;

/// The named values of one step, for the log. The first is the whole loss, and every step has the same names.
pub type Losses = Vec<(&'static str, f32)>;

/// What a run needs, and what a font must have to be trained on. Start from [`Requirements::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Requirements {
    /// So many different characters, at least.
    pub characters: usize,
    /// What must be known about a picture for it to count.
    pub labels: Labelled,
    /// The setting, if any, because of which a new run must start from a trained model.
    pub starting_model: Option<&'static str>,
}

impl Requirements {
    /// For a run that may start from random weights.
    pub fn new(characters: usize, labels: Labelled) -> Self {
        Self { characters, labels, starting_model: None }
    }
}

/// What is known about a picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Labelled {
    /// Perhaps nothing.
    Optional,
    /// Its character.
    Required,
    /// Its character, and that character's components.
    Decomposed(Decomposition),
}

/// What a method adds to the training loop: its settings, its batches and its step.
///
/// [`train_with`](crate::train_with) runs one. `examples/custom_method.rs` in the repository is a whole one.
pub trait Trainer: Sized + Send {
    /// The `[model]` settings, as in a model file. They must have a `size`, which a run takes from its pack.
    type Network: Serialize + DeserializeOwned + Send;
    /// The `[recipe]` settings.
    type Recipe: Serialize + DeserializeOwned + Send;

    /// What it trains.
    const METHOD: Method;
    /// The methods whose models a run can start from.
    const STARTS_FROM: &[Method] = &[Self::METHOD];

    /// The settings that a run starts from.
    fn preset(preset: Preset) -> Config<Self>;

    /// Checks the recipe, and says what its batches need.
    fn requirements(recipe: &Self::Recipe) -> Result<Requirements, TrainError>;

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

    /// Reads a model to start from. A custom method uses [`Model::load_custom`].
    fn load(path: &Path, device: &Device) -> Result<Model, ModelError> {
        Model::load(path, device)
    }

    /// The settings that follow from starting at `init`.
    fn settings_from(init: &Model) -> Value {
        json!({ "model": init.config() })
    }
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
