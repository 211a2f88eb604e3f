//! A convolution that keeps the size, apart from its stride.

use super::Init;
use burn::module::{Module, Param};
use burn::tensor::Tensor;

#[derive(Module, Debug)]
pub(crate) struct Conv {
    /// `[kernel, kernel, inputs, outputs]`
    weight: Param<Tensor<4>>,
    bias: Param<Tensor<1>>,
    stride: usize,
}

impl Conv {
    /// 3×3.
    pub(crate) fn new(inputs: usize, outputs: usize, init: &mut Init) -> Self {
        Self::with(3, inputs, outputs, 1.0, init)
    }

    /// 3×3 with stride 2.
    pub(crate) fn halving(inputs: usize, outputs: usize, init: &mut Init) -> Self {
        Self { stride: 2, ..Self::new(inputs, outputs, init) }
    }

    /// 3×3, giving zero until it is trained.
    pub(crate) fn zeroed(inputs: usize, outputs: usize, init: &mut Init) -> Self {
        Self::with(3, inputs, outputs, 0.0, init)
    }

    /// 1×1.
    pub(crate) fn pointwise(inputs: usize, outputs: usize, init: &mut Init) -> Self {
        Self::with(1, inputs, outputs, 1.0, init)
    }

    fn with(kernel: usize, inputs: usize, outputs: usize, gain: f32, init: &mut Init) -> Self {
        Self {
            weight: init.param([kernel, kernel, inputs, outputs], gain),
            bias: init.param([outputs], 0.0),
            stride: 1,
        }
    }

    pub(crate) fn forward(&self, input: Tensor<4>) -> Tensor<4> {
        let weight = self.weight.val();
        let padding = weight.dims()[0] / 2;
        fontgen_ops::conv2d(input, weight, self.bias.val(), self.stride, padding)
    }
}
