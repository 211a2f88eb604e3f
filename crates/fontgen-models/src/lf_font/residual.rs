//! The pre-activation residual block of all of LF-Font's networks.

use crate::nn::{Activation, Conv, ConvConfig, Init, instance_norm};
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
        Self::of(ConvConfig::new, inputs, outputs, halves, init)
    }

    /// `conv` takes the channels and the kernel.
    pub(super) fn of(
        conv: fn([usize; 2], usize) -> ConvConfig,
        inputs: usize,
        outputs: usize,
        halves: bool,
        init: &mut Init,
    ) -> Self {
        Self {
            convs: [conv([inputs, outputs], 3).init(init), conv([outputs, outputs], 3).init(init)],
            shortcut: (inputs != outputs || halves).then(|| conv([inputs, outputs], 1).init(init)),
            halves,
        }
    }

    pub(super) fn spectrally_normalised(&self) -> Self {
        Self {
            convs: self.convs.each_ref().map(Conv::spectrally_normalised),
            shortcut: self.shortcut.as_ref().map(Conv::spectrally_normalised),
            halves: self.halves,
        }
    }

    /// `activate` comes before each convolution.
    pub(super) fn forward(
        &self,
        x: Tensor<4>,
        mut activate: impl FnMut(Tensor<4>) -> Tensor<4>,
    ) -> Tensor<4> {
        let halved = |x| if self.halves { average_pool(x) } else { x };
        let inner = self.convs[0].forward(activate(x.clone()));
        let inner = halved(self.convs[1].forward(activate(inner)));
        // Pooling and a 1×1 convolution commute, and this order is cheaper.
        match &self.shortcut {
            Some(conv) => inner + conv.forward(halved(x)),
            None => inner + halved(x),
        }
    }
}
