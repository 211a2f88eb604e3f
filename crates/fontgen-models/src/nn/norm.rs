//! Instance and batch normalisation, each with the activation that follows it.

use super::Init;
use super::buffer::Buffer;
use burn::module::{Module, Param};
use burn::tensor::{Tensor, activation::relu};
use fontgen_ops::spatial_mean;

/// What follows a normalisation, in the same kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activation {
    /// Nothing.
    Identity,
    /// Negative values become zero.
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

/// Instance normalisation without parameters, of `[batch, height, width, channels]`.
pub fn instance_norm(input: Tensor<4>, activation: Activation) -> Tensor<4> {
    let rows = Tensor::<3>::from_floats([[[1.0], [0.0], [activation.floor()]]], &input.device());
    let affine = rows.expand([1, 3, input.dims()[3]]);
    fontgen_ops::instance_norm(input, affine)
}

/// Adaptive instance normalisation (AdaIN). `gain` and `shift` are `[batch or 1, channels]`.
pub fn adaptive_norm(
    input: Tensor<4>,
    gain: Tensor<2>,
    shift: Tensor<2>,
    activation: Activation,
) -> Tensor<4> {
    let floor = gain.full_like(activation.floor());
    fontgen_ops::instance_norm(input, Tensor::stack(vec![gain, shift, floor], 1))
}

/// The settings of a [`BatchNorm`]. Start from [`BatchNormConfig::new`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BatchNormConfig {
    /// Channels, in and out.
    pub channels: usize,
    /// How far each training pass moves the running statistics towards the batch's.
    pub momentum: f32,
    /// Added to the running variance. A batch's own variance always gets 1e-5.
    pub epsilon: f32,
}

impl BatchNormConfig {
    /// With PyTorch's momentum and epsilon: 0.1 and 1e-5.
    pub fn new(channels: usize) -> Self {
        Self { channels, momentum: 0.1, epsilon: 1e-5 }
    }

    /// With another [`momentum`](Self::momentum).
    pub fn with_momentum(self, momentum: f32) -> Self {
        Self { momentum, ..self }
    }

    /// With another [`epsilon`](Self::epsilon).
    pub fn with_epsilon(self, epsilon: f32) -> Self {
        Self { epsilon, ..self }
    }

    /// An untrained layer.
    pub fn init(&self, init: &mut Init) -> BatchNorm {
        let Self { channels, momentum, epsilon } = *self;
        BatchNorm {
            weight: init.ones([channels]),
            bias: init.zeros([channels]),
            running_mean: Buffer::new(init.zeros([channels])),
            running_var: Buffer::new(init.ones([channels])),
            momentum,
            epsilon,
        }
    }
}

/// Batch normalisation. [`BatchNormConfig::init`] builds one.
///
/// While its parameters are being trained, as after `train()`, it uses each batch's statistics and updates
/// the running ones. Otherwise it uses those. As in PyTorch, the running variance is the unbiased one.
#[derive(Module, Debug)]
pub struct BatchNorm {
    weight: Param<Tensor<1>>,
    bias: Param<Tensor<1>>,
    running_mean: Buffer,
    running_var: Buffer,
    momentum: f32,
    epsilon: f32,
}

impl BatchNorm {
    /// # Shapes
    ///
    /// `[batch, height, width, channels]`, in and out.
    pub fn forward(&self, input: Tensor<4>, activation: Activation) -> Tensor<4> {
        if self.weight.val().is_require_grad() {
            return self.forward_training(input, activation);
        }
        let gain = self.weight.val() / (self.running_var.get() + self.epsilon).sqrt();
        let shift = self.bias.val() - self.running_mean.get() * gain.clone();
        let output = input * gain.unsqueeze() + shift.unsqueeze();
        match activation {
            Activation::Identity => output,
            Activation::Relu => relu(output),
        }
    }

    fn forward_training(&self, input: Tensor<4>, activation: Activation) -> Tensor<4> {
        let dims @ [batch, height, width, channels] = input.dims();
        let whole = input.reshape([1, batch * height, width, channels]);
        self.update_statistics(whole.clone().without_autodiff());
        adaptive_norm(whole, self.weight.val().unsqueeze(), self.bias.val().unsqueeze(), activation)
            .reshape(dims)
    }

    fn update_statistics(&self, whole: Tensor<4>) {
        let count = (whole.dims()[1] * whole.dims()[2]) as f32;
        let mean = spatial_mean(whole.clone()).squeeze_dim::<1>(0);
        let square = spatial_mean(whole.square()).squeeze_dim::<1>(0);
        let variance = (square - mean.clone().square()).clamp_min(0.0) * (count / (count - 1.0).max(1.0));
        for (running, value) in [(&self.running_mean, mean), (&self.running_var, variance)] {
            running.set(running.get() * (1.0 - self.momentum) + value * self.momentum);
        }
    }
}
