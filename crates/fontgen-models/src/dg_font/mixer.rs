//! The decoder, which mixes content with a style.

use super::content::DampedResidual;
use super::{Content, DgFontConfig};
use crate::blocks::{Activation, Conv, DeformableConv, DeformableConvConfig, Init, Linear, adaptive_norm};
use burn::module::Module;
use burn::tensor::Tensor;
use burn::tensor::activation::relu;

/// Residual blocks and two doublings under AdaIN. After each doubling, the feature deformation skip
/// connection (FDSC) bends the encoder's map of that size to fit.
#[derive(Module, Debug)]
pub struct Mixer {
    adain: [Linear; 3],
    blocks: Vec<DampedResidual>,
    ups: [Conv; 2],
    skips: [DeformableConv; 2],
    head: Conv,
}

/// What a [`Mixer`] makes.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// `[batch, size, size, colours]`
    pub pictures: Tensor<4>,
    fields: Vec<Tensor<4>>,
}

impl Drawing {
    /// The mean size of the skip connections' offsets, in pixels.
    pub fn mean_offset(&self) -> Tensor<1> {
        let mean = |field: &Tensor<4>| field.clone().narrow(3, 0, field.dims()[3] / 3 * 2).abs().mean();
        Tensor::cat(self.fields.iter().map(mean).collect(), 0).mean()
    }
}

impl Mixer {
    pub(super) fn new(config: &DgFontConfig, init: &mut Init) -> Self {
        let DgFontConfig { channels, style_dims, style_hidden: hidden, offset_gain: field_gain, .. } =
            *config;
        let normalised = (8 * config.residual_blocks + 3) * channels;
        let layers = [(style_dims, hidden), (hidden, hidden), (hidden, 2 * normalised)];
        let widths = [2 * channels, channels];
        Self {
            adain: layers.map(|(inputs, outputs)| Linear::he(inputs, outputs, init)),
            blocks: DampedResidual::stack(config, init),
            ups: widths.map(|outputs| Conv::he(config.up_kernel, 4 * channels, outputs, init)),
            skips: widths.map(|inputs| {
                DeformableConvConfig {
                    kernel: 3,
                    stride: 1,
                    guides: 2 * inputs,
                    inputs,
                    outputs: inputs,
                    field_gain,
                }
                .init(init)
            }),
            head: Conv::he(config.outer_kernel, 2 * channels, config.colours, init),
        }
    }

    /// `style`: `[batch or 1, style_dims]`
    pub fn forward(&self, content: Content, style: Tensor<2>) -> Drawing {
        let [first, second, third] = &self.adain;
        let values = third.forward(relu(second.forward(relu(first.forward(style)))));
        let mut used = 0;
        let mut norm = |x: Tensor<4>, activation| {
            let channels = x.dims()[3];
            let [shift, gain] =
                [used, used + channels].map(|start| values.clone().narrow(1, start, channels));
            used += 2 * channels;
            adaptive_norm(x, gain, shift, activation)
        };

        let mut x = self.blocks.iter().fold(content.deep, |x, block| block.forward(x, &mut norm));
        let mut fields = Vec::new();
        for ((up, skip), map) in self.ups.iter().zip(&self.skips).zip([content.half, content.full]) {
            let mixed = norm(up.mirrored(x, 2), Activation::Relu);
            let (bent, field) = skip.forward(Tensor::cat(vec![mixed.clone(), map.clone()], 3), map);
            x = Tensor::cat(vec![bent, mixed], 3);
            fields.push(field);
        }
        Drawing { pictures: self.head.mirrored(x, 1).tanh(), fields }
    }
}
