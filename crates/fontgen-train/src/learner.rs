//! One network in training: its weights, their optimiser and their moving average.

use crate::schedule::Pace;
use burn::module::Module;
use burn::tensor::Gradients;
use fontgen_models::{ModelError, Optimiser, OptimiserConfig, Training, Weights};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Rule {
    Adam,
    /// Adam without the correction of its early steps. With a first beta of 0, that is RMSprop.
    Rmsprop,
    /// Muon for wide matrices, and Adam for the rest.
    Muon,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Optimising {
    pub(crate) rule: Rule,
    pub(crate) learning_rate: f64,
    pub(crate) betas: [f64; 2],
    /// Added to the gradient, as the releases do.
    pub(crate) weight_decay: f64,
}

impl Optimising {
    pub(crate) fn check(&self) -> Result<(), ModelError> {
        ModelError::check_range("learning_rate", self.learning_rate, 0.0..=1e6)?;
        self.betas.iter().try_for_each(|&beta| ModelError::check_range("betas", beta, 0.0..=0.99999))?;
        ModelError::check_range("weight_decay", self.weight_decay, 0.0..=1.0)
    }

    fn optimiser(&self, weights: &Weights) -> Optimiser {
        let muon = self.rule == Rule::Muon;
        Optimiser::new(OptimiserConfig { muon, ..OptimiserConfig::adam(self.betas) }, weights)
    }
}

pub(crate) struct Learner<M> {
    network: M,
    settings: Optimising,
    weights: Weights,
    averaged: Option<Weights>,
    optimiser: Optimiser,
}

impl<M: Module> Learner<M> {
    pub(crate) fn new(network: M, settings: Optimising) -> Self {
        let weights = Weights::of(&network);
        Self { network, settings, optimiser: settings.optimiser(&weights), weights, averaged: None }
    }

    /// Like [`new`](Self::new), and keeps a moving average to generate with.
    pub(crate) fn averaging(network: M, settings: Optimising) -> Self {
        let learner = Self::new(network, settings);
        Self { averaged: Some(learner.weights.clone()), ..learner }
    }

    pub(crate) fn trainable(&self) -> M {
        self.weights.put_into_trainable(self.network.clone())
    }

    pub(crate) fn frozen(&self) -> M {
        self.weights.put_into(self.network.clone())
    }

    pub(crate) fn averaged(&self) -> M {
        self.averaged.as_ref().unwrap_or(&self.weights).put_into(self.network.clone())
    }

    /// One step on the gradients of `trained`, which came from [`trainable`](Self::trainable).
    /// Returns the gradient's norm.
    pub(crate) fn update(&mut self, trained: &M, grads: &Gradients, training: &Training, pace: Pace) -> f32 {
        let Optimising { rule, learning_rate, weight_decay, .. } = self.settings;
        let mut grads = Weights::gradients(trained, grads);
        if weight_decay > 0.0 {
            grads = grads.plus(&self.weights.scaled(weight_decay as f32));
        }
        let step = if rule == Rule::Rmsprop { u64::MAX } else { pace.step };
        let norm = self.optimiser.step(&mut self.weights, &grads, step, |_| learning_rate * pace.rate);
        self.weights = std::mem::take(&mut self.weights).with_statistics(trained, training);
        self.averaged = self.averaged.take().map(|averaged| averaged.towards(&self.weights, pace.averaging));
        norm
    }

    /// Forgets the optimiser's moments and the average.
    pub(crate) fn restart(&mut self) {
        self.averaged = self.averaged.as_ref().map(|_| self.weights.clone());
        self.optimiser = self.settings.optimiser(&self.weights);
    }

    pub(crate) fn state(&self) -> Weights {
        let parts =
            [("weights", &self.weights), ("mean", &self.optimiser.mean), ("square", &self.optimiser.square)];
        Weights::nest(parts.into_iter().chain(self.averaged.iter().map(|averaged| ("averaged", averaged))))
    }

    pub(crate) fn restore(&mut self, state: &Weights) {
        self.weights = state.part("weights");
        self.averaged = self.averaged.as_ref().map(|_| state.part("averaged"));
        (self.optimiser.mean, self.optimiser.square) = (state.part("mean"), state.part("square"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use burn::module::{Param, ParamId};
    use burn::tensor::{Device, Tensor};

    fn after_three_steps(settings: Optimising) -> Vec<f32> {
        let tensor = |values: [f32; 3]| Tensor::<1>::from_floats(values, &Device::flex());
        let mut learner =
            Learner::new(Param::initialized(ParamId::new(), tensor([1.0, -2.0, 0.5])), settings);
        for (step, gradient) in (0..).zip([[0.3, -0.1, 0.2], [3.0, 4.0, 0.0], [-0.2, 0.1, 0.001]]) {
            let trained = learner.trainable();
            let grads = (trained.val() * tensor(gradient)).sum().backward();
            learner.update(&trained, &grads, &Training::new(0), Pace { step, rate: 1.0, averaging: 0.0 });
        }
        learner.frozen().val().into_data().iter().collect()
    }

    /// The expected values are from `torch.optim` of PyTorch 2.9.
    #[test]
    fn rmsprop_and_adam_agree_with_pytorch() {
        let cases = [
            (Rule::Rmsprop, [0.0, 0.99], [0.804_685, -1.997_066, 0.368_592]),
            (Rule::Adam, [0.0, 0.9], [0.976_887, -2.003_289, 0.483_729]),
        ];
        for (rule, betas, expected) in cases {
            let found = after_three_steps(Optimising { rule, learning_rate: 0.01, betas, weight_decay: 0.1 });
            assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{found:?}");
        }
    }
}
