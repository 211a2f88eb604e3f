//! The decoder, which mixes content with a style.

use super::content::DampedResidual;
use super::{Content, DgFontConfig};
use crate::nn::{
    Activation, Conv, ConvConfig, DeformableConv, DeformableConvConfig, Init, Linear, LinearConfig,
    adaptive_norm,
};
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
pub struct MixerOutput {
    /// `[batch, size, size, colours]`
    pub pictures: Tensor<4>,
    fields: Vec<Tensor<4>>,
}

impl MixerOutput {
    /// The mean size of the skip connections' offsets, in pixels.
    pub fn mean_offset(&self) -> Tensor<1> {
        let mean = |field: &Tensor<4>| field.clone().narrow(3, 0, field.dims()[3] / 3 * 2).abs().mean();
        Tensor::cat(self.fields.iter().map(mean).collect(), 0).mean()
    }
}

impl Mixer {
    pub(super) fn new(config: &DgFontConfig, init: &mut Init) -> Self {
        let DgFontConfig { channels, style_dims, style_hidden: hidden, up_kernel, offset_gain, .. } = *config;
        let normalised_channels = (8 * config.residual_blocks + 3) * channels;
        let skip = |channels: usize| {
            DeformableConvConfig::new([channels; 2], 3)
                .with_guide_channels(2 * channels)
                .with_offset_gain(offset_gain)
        };
        Self {
            adain: [
                LinearConfig::new(style_dims, hidden).init(init),
                LinearConfig::new(hidden, hidden).init(init),
                LinearConfig::new(hidden, 2 * normalised_channels).init(init),
            ],
            blocks: DampedResidual::stack(config, init),
            ups: [
                ConvConfig::new([4 * channels, 2 * channels], up_kernel).init(init),
                ConvConfig::new([4 * channels, channels], up_kernel).init(init),
            ],
            skips: [skip(2 * channels).init(init), skip(channels).init(init)],
            head: ConvConfig::new([2 * channels, config.colours], config.outer_kernel).init(init),
        }
    }

    /// `style`: `[batch or 1, style_dims]`
    pub fn forward(&self, content: Content, style: Tensor<2>) -> MixerOutput {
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

        let mut x = content.deep;
        for block in &self.blocks {
            x = block.forward(x, &mut norm);
        }
        let mut fields = Vec::new();
        for ((up, skip), map) in self.ups.iter().zip(&self.skips).zip([content.half, content.full]) {
            let mixed = norm(up.forward_mirrored(x, 2), Activation::Relu);
            let (bent, field) = skip.forward(Tensor::cat(vec![mixed.clone(), map.clone()], 3), map);
            x = Tensor::cat(vec![bent, mixed], 3);
            fields.push(field);
        }
        MixerOutput { pictures: self.head.forward_mirrored(x, 1).tanh(), fields }
    }
}
