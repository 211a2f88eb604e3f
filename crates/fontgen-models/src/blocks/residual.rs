//! A residual block that a style can steer.

use super::{Conv, Init, Linear};
use burn::module::Module;
use burn::tensor::Tensor;
use fontgen_ops::{modulated_silu, silu};

/// `x + conv(silu(conv(silu(x)) * (1 + a) + b))`, with `a` and `b` linear in the style.
/// It starts as the identity.
#[derive(Module, Debug)]
pub(crate) struct Residual {
    first: Conv,
    modulation: Option<Linear>,
    second: Conv,
}

impl Residual {
    pub(crate) fn new(channels: usize, style_dims: Option<usize>, init: &mut Init) -> Self {
        Self {
            first: Conv::new(channels, channels, init),
            modulation: style_dims.map(|dims| Linear::new(dims, 2 * channels, 0.5, init)),
            second: Conv::zeroed(channels, channels, init),
        }
    }

    /// `style`: `[batch, style_dims]`
    pub(crate) fn forward(&self, input: Tensor<4>, style: Option<&Tensor<2>>) -> Tensor<4> {
        let inner = self.first.forward(silu(input.clone()));
        let inner = match self.modulation.as_ref().zip(style) {
            Some((modulation, style)) => modulated_silu(inner, modulation.forward(style.clone())),
            None => silu(inner),
        };
        self.second.forward(inner) + input
    }
}
