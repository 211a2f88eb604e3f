//! Warp-Font's training step.

mod alteration;
mod batches;

use crate::config::Config;
use crate::corpus::Corpus;
use crate::schedule::Schedule;
use crate::trainer::{Labelled, Losses, Requirements, Trainer};
use crate::{Learner, LearnerConfig, Preset, Terms, TrainError};
use batches::Sampling;
use fontgen_data::settings::{SettingError, check_range};
use fontgen_models::nn::{OptimiserConfig, Weights};
use fontgen_models::warp_font::{LossWeights, WarpFont, WarpFontConfig};
use fontgen_models::{Device, Method, Model};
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
    fn check(&self) -> Result<(), SettingError> {
        check_range("learning_rate", self.learning_rate, 0.0..=1e6)?;
        self.schedule().check()?;
        self.optimiser.check()?;
        check_range("clip_norm", self.optimiser.clip_norm, 1e-6..=1e6)?;
        self.batch.check()
    }

    fn schedule(&self) -> Schedule {
        Schedule {
            warm_up_steps: self.warm_up_steps,
            decay_share: self.decay_share,
            ema: self.ema,
            ..Schedule::CONSTANT
        }
    }
}

pub(crate) struct WarpTrainer {
    learner: Learner<WarpFont>,
    recipe: Recipe,
    steps: u64,
    device: Device,
}

impl Trainer for WarpTrainer {
    type Network = WarpFontConfig;
    type Recipe = Recipe;

    const METHOD: Method = Method::WarpFont;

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
            optimiser: OptimiserConfig {
                weight_decay: 0.05,
                clip_norm: 1.0,
                muon: true,
                ..OptimiserConfig::adam([0.9, 0.99])
            },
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

    fn requirements(recipe: &Recipe) -> Result<Requirements, TrainError> {
        recipe.check()?;
        // The second phase freezes the teacher, which must have learned before.
        let starting_model = recipe.second_phase.then_some("second_phase");
        Ok(Requirements {
            starting_model,
            ..Requirements::new(recipe.batch.characters(), Labelled::Required)
        })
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
            network = network.into_second_phase(config.seed);
        }
        let recipe = config.recipe;
        let learner = LearnerConfig::new(recipe.learning_rate, recipe.optimiser).averaging().init(network);
        Ok(Self { learner, recipe, steps: config.steps, device: device.clone() })
    }

    fn step(&mut self, step: u64, corpus: &Corpus, random: &mut ChaCha8Rng) -> Result<Losses, TrainError> {
        let batch = self.recipe.batch.draw(corpus, random, &self.device)?;
        let network = self.learner.trainable();
        let terms = Terms::from_iter(network.losses(batch, &self.recipe.losses));
        let norm =
            self.learner.update(&network, &terms.backward(), self.recipe.schedule().at(step, self.steps));
        Ok(terms.report(Vec::new(), norm))
    }

    fn state(&self) -> Weights {
        self.learner.state()
    }

    fn restore(&mut self, state: &Weights, _: &Corpus) -> Result<(), TrainError> {
        self.learner.restore(state);
        Ok(())
    }

    fn model(&self) -> Model {
        Model::WarpFont(self.learner.averaged())
    }
}
