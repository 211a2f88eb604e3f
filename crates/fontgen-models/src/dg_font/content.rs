//! The deformable content encoder.

use super::DgFontConfig;
use crate::nn::to_pictures;
use crate::nn::{Activation, Conv, ConvConfig, DeformableConv, DeformableConvConfig, Init, instance_norm};
use burn::module::Module;
use burn::tensor::Tensor;
use fontgen_data::Glyph;

/// What the content encoder sees in glyphs. Each map is `[batch, side, side, channels]`.
#[derive(Clone, Debug)]
pub struct Content {
    /// At a quarter of the size.
    pub deep: Tensor<4>,
    /// At half the size.
    pub half: Tensor<4>,
    /// At full size.
    pub full: Tensor<4>,
}

impl Content {
    /// Changes the three maps alike.
    pub fn map(self, change: impl Fn(Tensor<4>) -> Tensor<4>) -> Self {
        Self { deep: change(self.deep), half: change(self.half), full: change(self.full) }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self { deep: self.deep + other.deep, half: self.half + other.half, full: self.full + other.full }
    }
}

/// Three deformable convolutions, each guided by its own input, then residual blocks.
#[derive(Module, Debug)]
pub struct ContentEncoder {
    layers: [DeformableConv; 3],
    blocks: Vec<DampedResidual>,
}

impl ContentEncoder {
    pub(super) fn new(config: &DgFontConfig, init: &mut Init) -> Self {
        let DgFontConfig { colours, channels, outer_kernel, offset_gain, .. } = *config;
        let layer =
            |channels, kernel| DeformableConvConfig::new(channels, kernel).with_offset_gain(offset_gain);
        Self {
            layers: [
                layer([colours, channels], outer_kernel).init(init),
                layer([channels, 2 * channels], 4).with_stride(2).init(init),
                layer([2 * channels, 4 * channels], 4).with_stride(2).init(init),
            ],
            blocks: DampedResidual::stack(config, init),
        }
    }

    /// The content of glyphs. Their colours are all one grey, which is encoded once.
    pub fn of_glyphs<'a>(&self, glyphs: impl IntoIterator<Item = &'a Glyph>) -> Content {
        self.forward(to_pictures(glyphs, &self.devices()[0]))
    }

    /// `pictures`: `[batch, size, size, colours or 1]`
    pub fn forward(&self, pictures: Tensor<4>) -> Content {
        let layer = |index: usize, x: &Tensor<4>| {
            instance_norm(self.layers[index].forward(x.clone(), x.clone()).0, Activation::Relu)
        };
        let full = layer(0, &pictures);
        let half = layer(1, &full);
        let mut deep = layer(2, &half);
        for block in &self.blocks {
            deep = block.forward(deep, instance_norm);
        }
        Content { deep, half, full }
    }
}

/// `x + 0.1 * norm(conv(relu(norm(conv(x)))))`
#[derive(Module, Debug)]
pub(super) struct DampedResidual {
    convs: [Conv; 2],
}

impl DampedResidual {
    pub(super) fn stack(config: &DgFontConfig, init: &mut Init) -> Vec<Self> {
        let conv = ConvConfig::new([4 * config.channels; 2], 3);
        let block = |_| Self { convs: [conv.init(init), conv.init(init)] };
        (0..config.residual_blocks).map(block).collect()
    }

    pub(super) fn forward(
        &self,
        x: Tensor<4>,
        mut norm: impl FnMut(Tensor<4>, Activation) -> Tensor<4>,
    ) -> Tensor<4> {
        let inner = norm(self.convs[0].forward_mirrored(x.clone(), 1), Activation::Relu);
        norm(self.convs[1].forward_mirrored(inner, 1), Activation::Identity) * 0.1 + x
    }
}
