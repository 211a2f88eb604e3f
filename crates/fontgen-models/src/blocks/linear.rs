//! Fully connected layers, on `[batch, features]`.

use super::{Init, Spread};
use burn::module::{Module, Param};
use burn::tensor::{Tensor, activation::silu};

#[derive(Module, Debug)]
pub(crate) struct Linear {
    /// `[inputs, outputs]`
    weight: Param<Tensor<2>>,
    bias: Param<Tensor<1>>,
}

impl Linear {
    pub(crate) fn new(inputs: usize, outputs: usize, gain: f32, init: &mut Init) -> Self {
        Self::with(inputs, outputs, Spread::uniform(gain, inputs), init)
    }

    /// Started as the three papers start theirs.
    pub(crate) fn he(inputs: usize, outputs: usize, init: &mut Init) -> Self {
        Self::with(inputs, outputs, Spread::he(inputs), init)
    }

    pub(crate) fn with(inputs: usize, outputs: usize, spread: Spread, init: &mut Init) -> Self {
        Self { weight: init.param([inputs, outputs], spread), bias: init.zeros([outputs]) }
    }

    pub(crate) fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        input.matmul(self.weight.val()) + self.bias.val().unsqueeze()
    }
}

/// Two layers with SiLU between them.
#[derive(Module, Debug)]
pub(crate) struct Mlp {
    hidden: Linear,
    output: Linear,
}

impl Mlp {
    pub(crate) fn new(inputs: usize, hidden: usize, outputs: usize, init: &mut Init) -> Self {
        Self {
            hidden: Linear::new(inputs, hidden, 1.0, init),
            output: Linear::new(hidden, outputs, 1.0, init),
        }
    }

    pub(crate) fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        self.output.forward(silu(self.hidden.forward(input)))
    }
}
