//! Convolutions.

use super::buffer::Buffer;
use super::{Init, Initialiser};
use burn::module::{Module, Param};
use burn::tensor::Tensor;
use fontgen_ops::{conv2d, mirrored_conv2d};

/// The settings of a [`Conv`]. Start from [`ConvConfig::new`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ConvConfig {
    /// The numbers of input and output channels.
    pub channels: [usize; 2],
    /// The kernel's height and width.
    pub kernel: [usize; 2],
    /// The step from one output to the next, along both axes.
    pub stride: usize,
    /// Pixels that are added on every side.
    pub padding: usize,
    /// Whether it adds a bias, which starts at zero.
    pub bias: bool,
    /// How the weight starts.
    pub initialiser: Initialiser,
    /// Whether [`Conv::spectrally_normalised`] has an effect.
    pub spectral_norm: bool,
}

impl ConvConfig {
    /// A square kernel, padded so that it keeps the size. It has a bias, and starts as Kaiming normal.
    pub fn new(channels: [usize; 2], kernel: usize) -> Self {
        Self {
            channels,
            kernel: [kernel; 2],
            stride: 1,
            padding: kernel.saturating_sub(1) / 2,
            bias: true,
            initialiser: Initialiser::KaimingNormal,
            spectral_norm: false,
        }
    }

    /// With another [`stride`](Self::stride).
    pub fn with_stride(self, stride: usize) -> Self {
        Self { stride, ..self }
    }

    /// With another [`padding`](Self::padding).
    pub fn with_padding(self, padding: usize) -> Self {
        Self { padding, ..self }
    }

    /// With or without a [`bias`](Self::bias).
    pub fn with_bias(self, bias: bool) -> Self {
        Self { bias, ..self }
    }

    /// With another [`initialiser`](Self::initialiser).
    pub fn with_initialiser(self, initialiser: Initialiser) -> Self {
        Self { initialiser, ..self }
    }

    /// With or without [`spectral_norm`](Self::spectral_norm).
    pub fn with_spectral_norm(self, spectral_norm: bool) -> Self {
        Self { spectral_norm, ..self }
    }

    /// An untrained layer.
    pub fn init(&self, init: &mut Init) -> Conv {
        let [inputs, outputs] = self.channels;
        let [height, width] = self.kernel;
        let direction = self.spectral_norm.then(|| init.param([outputs], Initialiser::Normal(1.0)));
        Conv {
            weight: init.param([height, width, inputs, outputs], self.initialiser),
            bias: self.bias.then_some(init.zeros([outputs])),
            direction: direction.map(Buffer::new),
            stride: self.stride,
            padding: self.padding,
        }
    }
}

/// A 2D convolution. [`ConvConfig::init`] builds one.
#[derive(Module, Debug)]
pub struct Conv {
    /// `[height, width, inputs, outputs]`
    pub weight: Param<Tensor<4>>,
    /// `[outputs]`
    pub bias: Option<Param<Tensor<1>>>,
    /// For spectral normalisation: the leading singular vector so far, over the outputs.
    direction: Option<Buffer>,
    stride: usize,
    padding: usize,
}

impl Conv {
    /// Pads with zeros.
    ///
    /// # Shapes
    ///
    /// - input: `[batch, height, width, inputs]`. One channel stands for any number of equal ones.
    /// - output: `[batch, new height, new width, outputs]`
    pub fn forward(&self, input: Tensor<4>) -> Tensor<4> {
        let weight = for_input(self.weight.val(), &input);
        conv2d(input, weight, self.bias_or_zeros(), self.stride, self.padding)
    }

    /// Enlarges by `factor` first, and pads with the mirror image so that the size stays. The stride is 1.
    ///
    /// # Shapes
    ///
    /// - input: `[batch, height, width, inputs]`
    /// - output: `[batch, factor * height, factor * width, outputs]`
    pub fn forward_mirrored(&self, input: Tensor<4>, factor: usize) -> Tensor<4> {
        mirrored_conv2d(input, factor, self.weight.val(), self.bias_or_zeros())
    }

    /// A copy whose weight is divided by its largest singular value. Each call takes one more power
    /// iteration towards that value. Run the copy, and take the gradients of `self`.
    pub fn spectrally_normalised(&self) -> Self {
        let Some(direction) = &self.direction else { return self.clone() };
        let unit =
            |vector: Tensor<2>| vector.clone() / vector.square().sum().sqrt().clamp_min(1e-12).unsqueeze();
        let matrix = self.weight.val().flatten::<2>(0, 2);
        let fixed = matrix.clone().without_autodiff();
        let left = unit(fixed.clone().matmul(direction.get().unsqueeze_dim(1))).transpose();
        let right = unit(left.clone().matmul(fixed));
        direction.set(right.clone().squeeze_dim(0));
        let largest = (left.matmul(matrix) * right).sum();
        let weight = Param::initialized(self.weight.id, self.weight.val() / largest.unsqueeze());
        Self { weight, ..self.clone() }
    }

    /// How [`forward`](Self::forward) changes as its input moves along `tangent`.
    pub(crate) fn tangent(&self, tangent: Tensor<4>) -> Tensor<4> {
        Self { bias: None, ..self.clone() }.forward(tangent)
    }

    fn bias_or_zeros(&self) -> Tensor<1> {
        match &self.bias {
            Some(bias) => bias.val(),
            None => Tensor::zeros([self.weight.val().dims()[3]], &self.weight.val().device()),
        }
    }
}

/// One grey channel stands for any number of equal ones, whose weights then add up.
pub(super) fn for_input(weight: Tensor<4>, input: &Tensor<4>) -> Tensor<4> {
    if input.dims()[3] == 1 && weight.dims()[2] > 1 { weight.sum_dim(2) } else { weight }
}
