//! The `optimisers.NETWORK` tables of the three papers' recipes.

use crate::LearnerConfig;
use fontgen_data::settings::{SettingError, check_range};
use fontgen_models::nn::OptimiserConfig;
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
pub(crate) struct OptimiserSettings {
    pub(crate) rule: Rule,
    pub(crate) learning_rate: f64,
    pub(crate) betas: [f64; 2],
    /// Added to the gradient, as the releases do.
    pub(crate) weight_decay: f64,
}

impl OptimiserSettings {
    pub(crate) fn check(&self) -> Result<(), SettingError> {
        check_range("learning_rate", self.learning_rate, 0.0..=1e6)?;
        OptimiserConfig { weight_decay: self.weight_decay, ..OptimiserConfig::adam(self.betas) }.check()
    }

    pub(crate) fn learner(&self) -> LearnerConfig {
        let optimiser =
            OptimiserConfig { muon: self.rule == Rule::Muon, ..OptimiserConfig::adam(self.betas) };
        LearnerConfig {
            l2_penalty: self.weight_decay,
            bias_correction: self.rule != Rule::Rmsprop,
            ..LearnerConfig::new(self.learning_rate, optimiser)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rates;
    use burn::module::Param;
    use burn::tensor::{Device, Tensor};

    fn after_three_steps(settings: OptimiserSettings) -> Vec<f32> {
        let tensor = |values: [f32; 3]| Tensor::<1>::from_floats(values, &Device::flex());
        let mut learner = settings.learner().init(Param::from_tensor(tensor([1.0, -2.0, 0.5])));
        for (step, gradient) in (0..).zip([[0.3, -0.1, 0.2], [3.0, 4.0, 0.0], [-0.2, 0.1, 0.001]]) {
            let trained = learner.trainable();
            let grads = (trained.val() * tensor(gradient)).sum().backward();
            learner.update(&trained, &grads, Rates { step, learning: 1.0, averaging: 0.0 });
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
            let found =
                after_three_steps(OptimiserSettings { rule, learning_rate: 0.01, betas, weight_decay: 0.1 });
            assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{found:?}");
        }
    }
}
