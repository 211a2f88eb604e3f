//! AdamW on named weights, so that its state goes into a checkpoint by name.

use crate::Weights;
use serde::{Deserialize, Serialize};

const EPSILON: f64 = 1e-8;

/// The settings of [`Adam`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AdamConfig {
    /// How slowly the means of the gradient and of its square move.
    pub betas: [f64; 2],
    /// Decoupled weight decay.
    pub weight_decay: f64,
    /// A gradient with a larger norm is scaled down to this.
    pub clip_norm: f64,
}

/// The optimiser's state.
#[derive(Clone, Debug)]
pub struct Adam {
    /// The settings.
    pub config: AdamConfig,
    /// The moving mean of the gradient.
    pub mean: Weights,
    /// The moving mean of its square.
    pub square: Weights,
}

impl Adam {
    /// A fresh optimiser for `weights`.
    pub fn new(config: AdamConfig, weights: &Weights) -> Self {
        let zeros = weights.map(|_, values| values.zeros_like());
        Self { config, mean: zeros.clone(), square: zeros }
    }

    /// Takes step number `step`, counted from 0, with the learning rate that `rate` gives each
    /// tensor's name. Returns the gradient's norm before clipping.
    pub fn step(
        &mut self,
        weights: &mut Weights,
        grads: &Weights,
        step: u64,
        rate: impl Fn(&str) -> f64 + Sync,
    ) -> f32 {
        let AdamConfig { betas: [first, second], weight_decay, clip_norm } = self.config;
        let norm = grads.norm();
        let clip = (clip_norm / f64::from(norm)).min(1.0);
        self.mean = self.mean.map(|name, mean| mean * first + grads.values(name) * (clip * (1.0 - first)));
        self.square = self.square.map(|name, square| {
            square * second + grads.values(name).square() * (clip * clip * (1.0 - second))
        });

        let [mean_bias, square_bias] = [first, second].map(|beta| 1.0 - beta.powf(step as f64 + 1.0));
        *weights = weights.map(|name, values| {
            let spread = self.square.values(name).sqrt() + EPSILON * square_bias.sqrt();
            let change = self.mean.values(name) / spread * (rate(name) * square_bias.sqrt() / mean_bias);
            values * (1.0 - rate(name) * weight_decay) - change
        });
        norm
    }
}
