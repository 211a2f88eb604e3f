//! Convolutions. Unless told otherwise, they keep the size, apart from their stride.

use super::{Init, Spread};
use crate::Training;
use burn::module::{Module, Param};
use burn::tensor::Tensor;
use fontgen_ops::{conv2d, mirrored_conv2d};

#[derive(Module, Debug)]
pub(crate) struct Conv {
    /// `[kernel, kernel, inputs, outputs]`
    weight: Param<Tensor<4>>,
    bias: Option<Param<Tensor<1>>>,
    /// For spectral normalisation: the leading singular vector so far, over the outputs.
    direction: Option<Param<Tensor<1>>>,
    stride: usize,
    padding: usize,
}

impl Conv {
    /// 3×3.
    pub(crate) fn new(inputs: usize, outputs: usize, init: &mut Init) -> Self {
        Self::with(3, inputs, outputs, Spread::uniform(1.0, 9 * inputs), init)
    }

    /// 3×3 with stride 2.
    pub(crate) fn halving(inputs: usize, outputs: usize, init: &mut Init) -> Self {
        Self::new(inputs, outputs, init).with_stride(2)
    }

    /// 3×3, giving zero until it is trained.
    pub(crate) fn zeroed(inputs: usize, outputs: usize, init: &mut Init) -> Self {
        Self::with(3, inputs, outputs, Spread::Constant(0.0), init)
    }

    /// 1×1.
    pub(crate) fn pointwise(inputs: usize, outputs: usize, init: &mut Init) -> Self {
        Self::with(1, inputs, outputs, Spread::uniform(1.0, inputs), init)
    }

    /// Any size, started as the three papers start theirs.
    pub(crate) fn he(kernel: usize, inputs: usize, outputs: usize, init: &mut Init) -> Self {
        Self::with(kernel, inputs, outputs, Spread::he(kernel * kernel * inputs), init)
    }

    /// One that is used through [`normalised`](Self::normalised).
    pub(crate) fn spectral(kernel: usize, inputs: usize, outputs: usize, init: &mut Init) -> Self {
        let xavier = Spread::uniform(2.0, kernel * kernel * (inputs + outputs));
        Self {
            direction: Some(init.param([outputs], Spread::Normal(1.0))),
            ..Self::with(kernel, inputs, outputs, xavier, init)
        }
    }

    pub(crate) fn with(
        kernel: usize,
        inputs: usize,
        outputs: usize,
        spread: Spread,
        init: &mut Init,
    ) -> Self {
        Self {
            weight: init.param([kernel, kernel, inputs, outputs], spread),
            bias: Some(init.zeros([outputs])),
            direction: None,
            stride: 1,
            padding: (kernel - 1) / 2,
        }
    }

    /// Any height and width, without padding or bias, for weights that come from a file.
    pub(crate) fn oblong(
        [height, width]: [usize; 2],
        inputs: usize,
        outputs: usize,
        init: &mut Init,
    ) -> Self {
        Self {
            weight: init.zeros([height, width, inputs, outputs]),
            bias: None,
            direction: None,
            stride: 1,
            padding: 0,
        }
    }

    pub(crate) fn with_stride(self, stride: usize) -> Self {
        Self { stride, ..self }
    }

    pub(crate) fn with_padding(self, padding: usize) -> Self {
        Self { padding, ..self }
    }

    pub(crate) fn without_bias(self) -> Self {
        Self { bias: None, ..self }
    }

    /// With its weight divided by its largest singular value, which one more power iteration estimates.
    pub(crate) fn normalised(self, training: &Training) -> Self {
        let Some(direction) = &self.direction else { return self };
        let unit =
            |vector: Tensor<2>| vector.clone() / vector.square().sum().sqrt().clamp_min(1e-12).unsqueeze();
        let matrix = self.weight.val().flatten::<2>(0, 2);
        let fixed = matrix.clone().without_autodiff();
        let left =
            unit(fixed.clone().matmul(direction.val().without_autodiff().unsqueeze_dim(1))).transpose();
        let right = unit(left.clone().matmul(fixed));
        training.record(direction.id, right.clone().squeeze_dim(0));
        let largest = (left.matmul(matrix) * right).sum();
        Self { weight: Param::initialized(self.weight.id, self.weight.val() / largest.unsqueeze()), ..self }
    }

    /// Pads with zeros.
    pub(crate) fn forward(&self, input: Tensor<4>) -> Tensor<4> {
        let weight = for_input(self.weight.val(), &input);
        conv2d(input, weight, self.bias(), self.stride, self.padding)
    }

    /// Enlarges by `factor` first, and pads with the mirror image.
    pub(crate) fn mirrored(&self, input: Tensor<4>, factor: usize) -> Tensor<4> {
        mirrored_conv2d(input, factor, self.weight.val(), self.bias())
    }

    /// How [`forward`](Self::forward) changes as its input moves along `tangent`.
    pub(crate) fn tangent(&self, tangent: Tensor<4>) -> Tensor<4> {
        self.clone().without_bias().forward(tangent)
    }

    fn bias(&self) -> Tensor<1> {
        let zeros = || Tensor::zeros([self.weight.val().dims()[3]], &self.weight.val().device());
        self.bias.as_ref().map_or_else(zeros, Param::val)
    }
}

/// One grey channel stands for any number of equal ones, whose weights then add up.
pub(super) fn for_input(weight: Tensor<4>, input: &Tensor<4>) -> Tensor<4> {
    if input.dims()[3] == 1 && weight.dims()[2] > 1 { weight.sum_dim(2) } else { weight }
}
