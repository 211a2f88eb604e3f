//! The deformable content encoder.

use super::DgFontConfig;
use crate::blocks::{Activation, Conv, DeformableConv, DeformableConvConfig, Init, instance_norm};
use crate::images::to_pictures;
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
        let DgFontConfig { colours, channels, outer_kernel, offset_gain: field_gain, .. } = *config;
        let layers = [(outer_kernel, 1, colours, 1), (4, 2, channels, 2), (4, 2, 2 * channels, 4)];
        Self {
            layers: layers.map(|(kernel, stride, inputs, width)| {
                let outputs = width * channels;
                DeformableConvConfig { kernel, stride, guides: inputs, inputs, outputs, field_gain }
                    .init(init)
            }),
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
        let deep = self.blocks.iter().fold(layer(2, &half), |x, block| block.forward(x, instance_norm));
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
        let channels = 4 * config.channels;
        let block = |_| Self { convs: [(); 2].map(|()| Conv::he(3, channels, channels, init)) };
        (0..config.residual_blocks).map(block).collect()
    }

    pub(super) fn forward(
        &self,
        x: Tensor<4>,
        mut norm: impl FnMut(Tensor<4>, Activation) -> Tensor<4>,
    ) -> Tensor<4> {
        let inner = norm(self.convs[0].mirrored(x.clone(), 1), Activation::Relu);
        norm(self.convs[1].mirrored(inner, 1), Activation::Identity) * 0.1 + x
    }
}
