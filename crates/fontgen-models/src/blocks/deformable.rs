//! A deformable convolution, with the plain one that places its taps.

use super::conv::for_input;
use super::{Conv, Init, Spread};
use burn::module::{Module, Param};
use burn::tensor::Tensor;
use fontgen_ops::deformable_conv2d;

#[derive(Clone, Copy)]
pub(crate) struct DeformableConvConfig {
    pub(crate) kernel: usize,
    pub(crate) stride: usize,
    /// Channels of the map that the offsets and masks are read from.
    pub(crate) guides: usize,
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
    /// Scales the starting weights of the offsets and masks. With 0, it starts as a plain convolution.
    pub(crate) field_gain: f64,
}

impl DeformableConvConfig {
    pub(crate) fn init(self, init: &mut Init) -> DeformableConv {
        let Self { kernel, stride, guides, inputs, outputs, field_gain } = self;
        let taps = kernel * kernel;
        let spread = Spread::Uniform(((taps * inputs) as f32).sqrt().recip());
        let field_spread = Spread::Normal(field_gain as f32 * (2.0 / (taps * guides) as f32).sqrt());
        DeformableConv {
            weight: init.param([kernel, kernel, inputs, outputs], spread),
            bias: init.param([outputs], spread),
            field: Conv::with(kernel, guides, 3 * taps, field_spread, init).with_stride(stride),
            stride,
        }
    }
}

#[derive(Module, Debug)]
pub(crate) struct DeformableConv {
    /// `[kernel, kernel, inputs, outputs]`
    weight: Param<Tensor<4>>,
    bias: Param<Tensor<1>>,
    field: Conv,
    stride: usize,
}

impl DeformableConv {
    /// The output, and the field of offsets and mask logits that `guide` gave.
    pub(crate) fn forward(&self, guide: Tensor<4>, input: Tensor<4>) -> (Tensor<4>, Tensor<4>) {
        let (field, weight) = (self.field.forward(guide), for_input(self.weight.val(), &input));
        let padding = (weight.dims()[0] - 1) / 2;
        (deformable_conv2d(input, field.clone(), weight, self.bias.val(), self.stride, padding), field)
    }
}
