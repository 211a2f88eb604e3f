//! Fully connected layers.

use super::{Init, Initialiser};
use burn::module::{Module, Param};
use burn::tensor::{Tensor, activation::silu};

/// The settings of a [`Linear`]. Start from [`LinearConfig::new`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinearConfig {
    /// Features that go in.
    pub inputs: usize,
    /// Features that come out.
    pub outputs: usize,
    /// How the weight starts. The bias starts at zero.
    pub initialiser: Initialiser,
}

impl LinearConfig {
    /// One that starts as Kaiming normal.
    pub fn new(inputs: usize, outputs: usize) -> Self {
        Self { inputs, outputs, initialiser: Initialiser::KaimingNormal }
    }

    /// With another [`initialiser`](Self::initialiser).
    pub fn with_initialiser(self, initialiser: Initialiser) -> Self {
        Self { initialiser, ..self }
    }

    /// An untrained layer.
    pub fn init(&self, init: &mut Init) -> Linear {
        let weight = init.param([self.inputs, self.outputs], self.initialiser);
        Linear { weight, bias: init.zeros([self.outputs]) }
    }
}

/// A fully connected layer. [`LinearConfig::init`] builds one.
#[derive(Module, Debug)]
pub struct Linear {
    /// `[inputs, outputs]`
    pub weight: Param<Tensor<2>>,
    /// `[outputs]`
    pub bias: Param<Tensor<1>>,
}

impl Linear {
    /// # Shapes
    ///
    /// `[batch, inputs]` gives `[batch, outputs]`.
    pub fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        input.matmul(self.weight.val()) + self.bias.val().unsqueeze()
    }
}

/// The sizes of an [`Mlp`]. Start from [`MlpConfig::new`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MlpConfig {
    /// Features that go in.
    pub inputs: usize,
    /// Features between the two layers.
    pub hidden: usize,
    /// Features that come out.
    pub outputs: usize,
}

impl MlpConfig {
    /// From the three sizes, in order.
    pub fn new(inputs: usize, hidden: usize, outputs: usize) -> Self {
        Self { inputs, hidden, outputs }
    }

    /// Untrained layers.
    pub fn init(&self, init: &mut Init) -> Mlp {
        let initialiser = Initialiser::LecunUniform(1.0);
        Mlp {
            hidden: LinearConfig::new(self.inputs, self.hidden).with_initialiser(initialiser).init(init),
            output: LinearConfig::new(self.hidden, self.outputs).with_initialiser(initialiser).init(init),
        }
    }
}

/// Two layers with SiLU between them. [`MlpConfig::init`] builds them.
#[derive(Module, Debug)]
pub struct Mlp {
    hidden: Linear,
    output: Linear,
}

impl Mlp {
    /// # Shapes
    ///
    /// `[batch, inputs]` gives `[batch, outputs]`.
    pub fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        self.output.forward(silu(self.hidden.forward(input)))
    }
}
