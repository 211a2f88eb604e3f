//! Warp-Font's training step.

mod alteration;
mod batches;

use crate::config::Config;
use crate::corpus::Corpus;
use crate::schedule::Schedule;
use crate::trainer::{Labels, Losses, Needs, Trainer};
use crate::{Preset, TrainError};
use batches::Sampling;
use burn::tensor::Tensor;
use fontgen_models::warp_font::{LossWeights, WarpFont, WarpFontConfig};
use fontgen_models::{Device, Method, Model, ModelError, Optimiser, OptimiserConfig, Weights};
use rand::rngs::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recipe {
    /// Whether this is the second phase, for a model that has had the first.
    #[serde(default)]
    second_phase: bool,
    learning_rate: f64,
    warm_up_steps: u64,
    decay_share: f64,
    ema: f64,
    optimiser: OptimiserConfig,
    batch: Sampling,
    losses: LossWeights,
}

impl Recipe {
    fn check(&self) -> Result<(), ModelError> {
        ModelError::check_range("learning_rate", self.learning_rate, 0.0..=1e6)?;
        self.schedule().check()?;
        self.optimiser
            .betas
            .iter()
            .try_for_each(|&beta| ModelError::check_range("betas", beta, 0.0..=0.99999))?;
        ModelError::check_range("weight_decay", self.optimiser.weight_decay, 0.0..=1.0)?;
        ModelError::check_range("clip_norm", self.optimiser.clip_norm, 1e-6..=1e6)?;
        self.batch.check()
    }

    fn schedule(&self) -> Schedule {
        Schedule { warm_up_steps: self.warm_up_steps, decay_share: self.decay_share, ema: self.ema }
    }
}

pub(crate) struct WarpTrainer {
    network: WarpFont,
    recipe: Recipe,
    steps: u64,
    device: Device,
    weights: Weights,
    averaged: Weights,
    optimiser: Optimiser,
}

impl Trainer for WarpTrainer {
    type Network = WarpFontConfig;
    type Recipe = Recipe;

    const STARTS_FROM: &[Method] = &[Method::WarpFont];

    fn preset(preset: Preset) -> Config<Self> {
        let full = WarpFontConfig::default();
        let (steps, model) = match preset {
            Preset::Paper => (30_000, full),
            Preset::Small => {
                (3_000, WarpFontConfig { field_channels: 32, fine_channels: 16, coarse_channels: 32, ..full })
            }
        };
        let recipe = Recipe {
            second_phase: false,
            learning_rate: 2e-3,
            warm_up_steps: 100,
            decay_share: 0.5,
            ema: 0.998,
            optimiser: OptimiserConfig { betas: [0.9, 0.99], weight_decay: 0.05, clip_norm: 1.0, muon: true },
            batch: Sampling::default(),
            losses: LossWeights::default(),
        };
        Config::new(steps, model, recipe)
    }

    fn settings_from(init: &Model) -> Value {
        match init {
            Model::WarpFont(network) if network.is_second_phase() => {
                json!({ "model": init.config(), "recipe": { "second_phase": true } })
            }
            _ => json!({ "model": init.config() }),
        }
    }

    fn needs(recipe: &Recipe) -> Result<Needs, ModelError> {
        recipe.check().map(|()| Needs { characters: recipe.batch.characters(), labels: Labels::Required })
    }

    fn new(
        config: &Config<Self>,
        init: Option<&Model>,
        _: &Corpus,
        device: &Device,
    ) -> Result<Self, TrainError> {
        let mut network = match init {
            Some(Model::WarpFont(network)) => network.clone(),
            _ => config.model.init(config.seed, device)?,
        };
        if config.recipe.second_phase && !network.is_second_phase() {
            network = network.with_new_detours(config.seed);
        }
        let weights = Weights::of(&network);
        let (recipe, optimiser) = (config.recipe, Optimiser::new(config.recipe.optimiser, &weights));
        Ok(Self {
            network,
            recipe,
            steps: config.steps,
            device: device.clone(),
            averaged: weights.clone(),
            weights,
            optimiser,
        })
    }

    fn step(&mut self, step: u64, corpus: &Corpus, random: &mut ChaCha8Rng) -> Result<Losses, TrainError> {
        let batch = self.recipe.batch.draw(corpus, random, &self.device)?;
        let network = self.weights.put_into_trainable(self.network.clone());
        let (names, terms): (Vec<_>, Vec<_>) = network.losses(batch, &self.recipe.losses).into_iter().unzip();
        let terms = Tensor::cat(terms, 0);
        let grads = Weights::gradients(&network, &terms.clone().sum().backward());

        let pace = self.recipe.schedule().at(step, self.steps);
        let is_second_phase = self.network.is_second_phase();
        let is_fixed = |name: &str| is_second_phase && name.starts_with("teacher.");
        let rate = |name: &str| if is_fixed(name) { 0.0 } else { self.recipe.learning_rate * pace.rate };
        let norm = self.optimiser.step(&mut self.weights, &grads, step, rate);
        self.averaged = self.averaged.towards(&self.weights, pace.averaging);

        let values: Vec<f32> = terms.into_data().iter().collect();
        let total = ("loss", values.iter().sum());
        Ok([total]
            .into_iter()
            .chain(names.into_iter().zip(values))
            .chain([("gradient_norm", norm)])
            .collect())
    }

    fn state(&self) -> Weights {
        let (mean, square) = (("mean", &self.optimiser.mean), ("square", &self.optimiser.square));
        Weights::nest([("weights", &self.weights), ("averaged", &self.averaged), mean, square])
    }

    fn restore(&mut self, state: &Weights, _: &Corpus) -> Result<(), TrainError> {
        (self.weights, self.averaged) = (state.part("weights"), state.part("averaged"));
        (self.optimiser.mean, self.optimiser.square) = (state.part("mean"), state.part("square"));
        Ok(())
    }

    fn model(&self) -> Model {
        Model::WarpFont(self.averaged.put_into(self.network.clone()))
    }
}
