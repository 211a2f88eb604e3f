//! A residual block that a style can steer.

use super::{Conv, ConvConfig, Init, Initialiser, Linear, LinearConfig};
use burn::module::Module;
use burn::tensor::Tensor;
use fontgen_ops::{modulated_silu, silu};

/// The sizes of a [`Residual`]. Start from [`ResidualConfig::new`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ResidualConfig {
    /// Channels, in and out.
    pub channels: usize,
    /// Values in a style vector, if it takes one.
    pub style_dims: Option<usize>,
}

impl ResidualConfig {
    /// A block that takes no style.
    pub fn new(channels: usize) -> Self {
        Self { channels, style_dims: None }
    }

    /// With other [`style_dims`](Self::style_dims).
    pub fn with_style_dims(self, style_dims: Option<usize>) -> Self {
        Self { style_dims, ..self }
    }

    /// An untrained block, which is the identity.
    pub fn init(&self, init: &mut Init) -> Residual {
        let conv = ConvConfig::new([self.channels; 2], 3);
        let modulation = |dims| {
            LinearConfig::new(dims, 2 * self.channels).with_initialiser(Initialiser::LecunUniform(0.5))
        };
        Residual {
            first: conv.with_initialiser(Initialiser::LecunUniform(1.0)).init(init),
            modulation: self.style_dims.map(|dims| modulation(dims).init(init)),
            second: conv.with_initialiser(Initialiser::ZEROS).init(init),
        }
    }
}

/// `x + conv(silu(conv(silu(x)) * (1 + a) + b))`, with `a` and `b` linear in the style.
/// [`ResidualConfig::init`] builds one.
#[derive(Module, Debug)]
pub struct Residual {
    first: Conv,
    modulation: Option<Linear>,
    second: Conv,
}

impl Residual {
    /// # Shapes
    ///
    /// - input and output: `[batch, height, width, channels]`
    /// - style: `[batch, style_dims]`
    pub fn forward(&self, input: Tensor<4>, style: Option<&Tensor<2>>) -> Tensor<4> {
        let inner = self.first.forward(silu(input.clone()));
        let inner = match self.modulation.as_ref().zip(style) {
            Some((modulation, style)) => modulated_silu(inner, modulation.forward(style.clone())),
            None => silu(inner),
        };
        self.second.forward(inner) + input
    }
}
