//! The pre-activation residual block of all of LF-Font's networks.

use crate::Training;
use crate::blocks::{Activation, Conv, Init, instance_norm};
use burn::module::Module;
use burn::tensor::Tensor;
use fontgen_ops::average_pool;

/// What comes before each convolution, except in the discriminator.
pub(super) fn activate(x: Tensor<4>) -> Tensor<4> {
    instance_norm(x, Activation::Relu)
}

#[derive(Module, Debug)]
pub(super) struct ResBlock {
    convs: [Conv; 2],
    shortcut: Option<Conv>,
    halves: bool,
}

impl ResBlock {
    pub(super) fn new(inputs: usize, outputs: usize, halves: bool, init: &mut Init) -> Self {
        Self::of(Conv::he, inputs, outputs, halves, init)
    }

    /// `conv` takes the kernel, the inputs and the outputs.
    pub(super) fn of(
        conv: fn(usize, usize, usize, &mut Init) -> Conv,
        inputs: usize,
        outputs: usize,
        halves: bool,
        init: &mut Init,
    ) -> Self {
        Self {
            convs: [inputs, outputs].map(|inputs| conv(3, inputs, outputs, init)),
            shortcut: (inputs != outputs || halves).then(|| conv(1, inputs, outputs, init)),
            halves,
        }
    }

    pub(super) fn normalised(self, training: &Training) -> Self {
        let normalised = |conv: Conv| conv.normalised(training);
        Self { convs: self.convs.map(normalised), shortcut: self.shortcut.map(normalised), ..self }
    }

    /// `activate` comes before each convolution.
    pub(super) fn forward(&self, x: Tensor<4>, activate: impl Fn(Tensor<4>) -> Tensor<4>) -> Tensor<4> {
        let halved = |x| if self.halves { average_pool(x) } else { x };
        let inner = self.convs.iter().fold(x.clone(), |x, conv| conv.forward(activate(x)));
        // Pooling and a 1×1 convolution commute, and this order is cheaper.
        halved(inner) + self.shortcut.iter().fold(halved(x), |x, conv| conv.forward(x))
    }
}
