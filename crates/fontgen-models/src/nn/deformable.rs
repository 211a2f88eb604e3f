//! A deformable convolution, with the plain one that places its taps.

use super::conv::for_input;
use super::{Conv, ConvConfig, Init, Initialiser};
use burn::module::{Module, Param};
use burn::tensor::Tensor;
use fontgen_ops::deformable_conv2d;

/// The settings of a [`DeformableConv`]. Start from [`DeformableConvConfig::new`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DeformableConvConfig {
    /// The numbers of input and output channels.
    pub channels: [usize; 2],
    /// The kernel's height and width.
    pub kernel: usize,
    /// The step from one output to the next.
    pub stride: usize,
    /// Channels of the map that the offsets and masks are read from.
    pub guide_channels: usize,
    /// Scales the starting weights of the offsets and masks. With 0, it starts as a plain convolution.
    pub offset_gain: f64,
}

impl DeformableConvConfig {
    /// With stride 1, a guide like its input, and a gain of 1.
    pub fn new(channels: [usize; 2], kernel: usize) -> Self {
        Self { channels, kernel, stride: 1, guide_channels: channels[0], offset_gain: 1.0 }
    }

    /// With another [`stride`](Self::stride).
    pub fn with_stride(self, stride: usize) -> Self {
        Self { stride, ..self }
    }

    /// With other [`guide_channels`](Self::guide_channels).
    pub fn with_guide_channels(self, guide_channels: usize) -> Self {
        Self { guide_channels, ..self }
    }

    /// With another [`offset_gain`](Self::offset_gain).
    pub fn with_offset_gain(self, offset_gain: f64) -> Self {
        Self { offset_gain, ..self }
    }

    /// An untrained layer.
    pub fn init(&self, init: &mut Init) -> DeformableConv {
        let Self { channels: [inputs, outputs], kernel, stride, guide_channels, offset_gain } = *self;
        let taps = kernel * kernel;
        let initialiser = Initialiser::Uniform(((taps * inputs) as f32).sqrt().recip());
        let deviation = offset_gain as f32 * (2.0 / (taps * guide_channels) as f32).sqrt();
        let field = ConvConfig::new([guide_channels, 3 * taps], kernel)
            .with_stride(stride)
            .with_initialiser(Initialiser::Normal(deviation));
        DeformableConv {
            weight: init.param([kernel, kernel, inputs, outputs], initialiser),
            bias: init.param([outputs], initialiser),
            field: field.init(init),
            stride,
        }
    }
}

/// A modulated deformable convolution (Zhu and others, CVPR 2019). [`DeformableConvConfig::init`] builds one.
#[derive(Module, Debug)]
pub struct DeformableConv {
    /// `[kernel, kernel, inputs, outputs]`
    pub weight: Param<Tensor<4>>,
    /// `[outputs]`
    pub bias: Param<Tensor<1>>,
    /// Reads the offsets and the masks' logits from the guide.
    pub field: Conv,
    stride: usize,
}

impl DeformableConv {
    /// The output, and the field of offsets and mask logits that `guide` gave.
    ///
    /// # Shapes
    ///
    /// - guide: `[batch, height, width, guide_channels]`
    /// - input: `[batch, height, width, inputs]`
    /// - output: `[batch, height / stride, width / stride, outputs]`
    /// - field: `[batch, height / stride, width / stride, 3 * kernel * kernel]`
    pub fn forward(&self, guide: Tensor<4>, input: Tensor<4>) -> (Tensor<4>, Tensor<4>) {
        let field = self.field.forward(guide);
        let weight = for_input(self.weight.val(), &input);
        let padding = (weight.dims()[0] - 1) / 2;
        (deformable_conv2d(input, field.clone(), weight, self.bias.val(), self.stride, padding), field)
    }
}
