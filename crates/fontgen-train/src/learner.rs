//! One network in training: its weights, their optimiser and their moving average.

use crate::Rates;
use burn::module::Module;
use burn::tensor::Gradients;
use fontgen_models::nn::{Optimiser, OptimiserConfig, Weights};

/// The settings of a [`Learner`]. Start from [`LearnerConfig::new`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LearnerConfig {
    /// The full learning rate, of which each step takes a share.
    pub learning_rate: f64,
    /// The betas, decoupled weight decay, clipping and Muon.
    pub optimiser: OptimiserConfig,
    /// So much of each weight is added to its gradient, as in PyTorch's plain `weight_decay`.
    pub l2_penalty: f64,
    /// Whether Adam's early steps are corrected. Without that, and with a first beta of 0, it is RMSprop.
    pub bias_correction: bool,
    /// Whether it keeps a moving average of the weights to generate with.
    pub averages: bool,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl LearnerConfig {
    /// With no L2 penalty and no average.
    pub fn new(learning_rate: f64, optimiser: OptimiserConfig) -> Self {
        Self {
            learning_rate,
            optimiser,
            l2_penalty: 0.0,
            bias_correction: true,
            averages: false,
            _non_exhaustive: (),
        }
    }

    /// With a moving average.
    pub fn averaging(self) -> Self {
        Self { averages: true, ..self }
    }

    /// Starts from the weights of `network`. Those that are frozen in it stay as they are.
    pub fn init<M: Module>(self, network: M) -> Learner<M> {
        let weights = Weights::of(&network);
        let averaged = self.averages.then(|| weights.clone());
        Learner {
            network,
            config: self,
            optimiser: Optimiser::new(self.optimiser, &weights),
            weights,
            averaged,
        }
    }
}

/// Trains any Burn module, with a state that a checkpoint can hold. [`LearnerConfig::init`] builds one.
#[derive(Debug)]
pub struct Learner<M> {
    network: M,
    config: LearnerConfig,
    weights: Weights,
    averaged: Option<Weights>,
    optimiser: Optimiser,
}

impl<M: Module> Learner<M> {
    /// The network in training mode, for one step.
    pub fn trainable(&self) -> M {
        self.weights.put_into(self.network.clone()).train()
    }

    /// The network as it stands, without gradients.
    pub fn frozen(&self) -> M {
        self.weights.put_into(self.network.clone()).valid()
    }

    /// Likewise with the moving average, if it keeps one.
    pub fn averaged(&self) -> M {
        self.averaged.as_ref().unwrap_or(&self.weights).put_into(self.network.clone()).valid()
    }

    /// One step on the gradients of `trained`, which came from [`trainable`](Self::trainable). Its running
    /// statistics are kept too. Returns the gradient's norm.
    pub fn update(&mut self, trained: &M, grads: &Gradients, rates: Rates) -> f32 {
        let LearnerConfig { learning_rate, l2_penalty, bias_correction, .. } = self.config;
        let mut grads = Weights::gradients(trained, grads);
        if l2_penalty > 0.0 {
            grads = grads.plus(&self.weights.scaled(l2_penalty as f32));
        }
        let step = if bias_correction { rates.step } else { u64::MAX };
        let norm = self.optimiser.step(&mut self.weights, &grads, step, |_| learning_rate * rates.learning);
        self.weights = std::mem::take(&mut self.weights).with_untrained_of(trained);
        if let Some(averaged) = &mut self.averaged {
            *averaged = averaged.lerp(&self.weights, rates.averaging);
        }
        norm
    }

    /// Forgets the optimiser's moments and the average.
    pub fn restart(&mut self) {
        self.averaged = self.config.averages.then(|| self.weights.clone());
        self.optimiser = Optimiser::new(self.config.optimiser, &self.weights);
    }

    /// For [`Trainer::state`](crate::Trainer::state).
    pub fn state(&self) -> Weights {
        let parts =
            [("weights", &self.weights), ("mean", &self.optimiser.mean), ("square", &self.optimiser.square)];
        Weights::nest(parts.into_iter().chain(self.averaged.iter().map(|averaged| ("averaged", averaged))))
    }

    /// Takes back what [`state`](Self::state) gave.
    pub fn restore(&mut self, state: &Weights) {
        self.weights = state.part("weights");
        self.averaged = self.config.averages.then(|| state.part("averaged"));
        self.optimiser.mean = state.part("mean");
        self.optimiser.square = state.part("square");
    }
}
