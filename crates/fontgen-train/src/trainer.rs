//! What a method adds to the training loop.

use crate::config::Config;
use crate::corpus::Corpus;
use crate::{Preset, TrainError};
use fontgen_models::{Device, Model, ModelError, Weights};
use rand::rngs::ChaCha8Rng;
use serde::{Serialize, de::DeserializeOwned};

/// The named values of one step, for the log. The first is the whole loss.
pub(crate) type Losses = Vec<(&'static str, f32)>;

pub(crate) trait Trainer: Sized {
    /// The `[model]` settings, as in a model file.
    type Network: Serialize + DeserializeOwned;
    /// The `[recipe]` settings.
    type Recipe: Serialize + DeserializeOwned;

    fn preset(preset: Preset) -> Config<Self>;

    /// Checks the settings, and starts from `init`'s weights or from random ones.
    fn new(config: &Config<Self>, init: Option<Weights>, device: &Device) -> Result<Self, ModelError>;

    /// The different characters of one font that a batch needs.
    fn characters_needed(&self) -> usize;

    /// Takes step number `step`, counted from 0. All chance must come from `random`.
    fn step(&mut self, step: u64, corpus: &Corpus, random: &mut ChaCha8Rng) -> Result<Losses, TrainError>;

    /// Everything that a step changes.
    fn state(&self) -> Weights;

    /// Takes back what [`state`](Self::state) gave.
    fn restore(&mut self, state: &Weights);

    /// The model to generate with.
    fn model(&self) -> Model;
}
