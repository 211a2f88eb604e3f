//! Instance and batch normalisation, each with the activation that follows it.

use super::Init;
use crate::Training;
use burn::module::{Module, Param};
use burn::tensor::{Tensor, activation::relu};
use fontgen_ops::spatial_mean;

#[derive(Clone, Copy)]
pub(crate) enum Activation {
    Identity,
    Relu,
}

impl Activation {
    fn floor(self) -> f32 {
        match self {
            Self::Identity => f32::MIN,
            Self::Relu => 0.0,
        }
    }
}

/// Instance normalisation without parameters.
pub(crate) fn instance_norm(input: Tensor<4>, activation: Activation) -> Tensor<4> {
    let rows = Tensor::<3>::from_floats([[[1.0], [0.0], [activation.floor()]]], &input.device());
    let affine = rows.expand([1, 3, input.dims()[3]]);
    fontgen_ops::instance_norm(input, affine)
}

/// AdaIN. `gain` and `shift` are `[batch or 1, channels]`.
pub(crate) fn adaptive_norm(
    input: Tensor<4>,
    gain: Tensor<2>,
    shift: Tensor<2>,
    activation: Activation,
) -> Tensor<4> {
    let floor = gain.full_like(activation.floor());
    fontgen_ops::instance_norm(input, Tensor::stack(vec![gain, shift, floor], 1))
}

/// As in PyTorch, the running variance is the unbiased one.
#[derive(Module, Debug)]
pub(crate) struct BatchNorm {
    weight: Param<Tensor<1>>,
    bias: Param<Tensor<1>>,
    running_mean: Param<Tensor<1>>,
    running_var: Param<Tensor<1>>,
    momentum: f32,
    epsilon: f32,
}

impl BatchNorm {
    pub(crate) fn new(channels: usize, momentum: f32, init: &mut Init) -> Self {
        Self {
            weight: init.ones([channels]),
            bias: init.zeros([channels]),
            running_mean: init.zeros([channels]),
            running_var: init.ones([channels]),
            momentum,
            epsilon: 1e-5,
        }
    }

    /// For a network that is never trained here: batch statistics always take 1e-5.
    pub(crate) fn with_epsilon(self, epsilon: f32) -> Self {
        Self { epsilon, ..self }
    }

    pub(crate) fn forward(
        &self,
        input: Tensor<4>,
        activation: Activation,
        training: Option<&Training>,
    ) -> Tensor<4> {
        let Some(training) = training else {
            let gain = self.weight.val() / (self.running_var.val().detach() + self.epsilon).sqrt();
            let shift = self.bias.val() - self.running_mean.val().detach() * gain.clone();
            let output = input * gain.unsqueeze() + shift.unsqueeze();
            return if let Activation::Relu = activation { relu(output) } else { output };
        };
        let dims @ [batch, height, width, channels] = input.dims();
        let whole = input.reshape([1, batch * height, width, channels]);
        self.record(whole.clone().without_autodiff(), training);
        adaptive_norm(whole, self.weight.val().unsqueeze(), self.bias.val().unsqueeze(), activation)
            .reshape(dims)
    }

    fn record(&self, whole: Tensor<4>, training: &Training) {
        let count = (whole.dims()[1] * whole.dims()[2]) as f32;
        let [mean, square] =
            [whole.clone(), whole.square()].map(|values| spatial_mean(values).squeeze_dim::<1>(0));
        let variance = (square - mean.clone().square()).clamp_min(0.0) * (count / (count - 1.0).max(1.0));
        for (running, value) in [(&self.running_mean, mean), (&self.running_var, variance)] {
            let kept = running.val().without_autodiff() * (1.0 - self.momentum);
            training.record(running.id, kept + value * self.momentum);
        }
    }
}
