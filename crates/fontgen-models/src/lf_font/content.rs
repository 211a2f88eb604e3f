//! The content encoder and the decoder.

use super::residual::{ResBlock, activate};
use super::{Features, LfFontConfig};
use crate::nn::{Conv, ConvConfig, Init};
use burn::module::Module;
use burn::tensor::{Device, Tensor};
use fontgen_ops::enlarge;

#[derive(Module, Debug)]
pub(super) struct ContentEncoder {
    convs: [Conv; 5],
}

impl ContentEncoder {
    pub(super) fn new(config: &LfFontConfig, init: &mut Init) -> Self {
        let channels = config.channels;
        Self {
            convs: [
                ConvConfig::new([1, channels], 3).init(init),
                ConvConfig::new([channels, 2 * channels], 3).with_stride(2).init(init),
                ConvConfig::new([2 * channels, 4 * channels], 3).with_stride(2).init(init),
                ConvConfig::new([4 * channels, 8 * channels], 3).with_stride(2).init(init),
                ConvConfig::new([8 * channels, 8 * channels], 3).init(init),
            ],
        }
    }

    /// `[batch, size, size, 1]` gives `[batch, size / 8, size / 8, 8 * channels]`.
    pub(super) fn forward(&self, sources: Tensor<4>) -> Tensor<4> {
        let mut x = self.convs[0].forward(sources);
        for conv in &self.convs[1..] {
            x = conv.forward(activate(x));
        }
        x
    }
}

#[derive(Module, Debug)]
pub(super) struct Decoder {
    merge: Conv,
    blocks: Vec<ResBlock>,
    ups: [Conv; 3],
    skip: Conv,
    head: Conv,
}

impl Decoder {
    pub(super) fn new(config: &LfFontConfig, init: &mut Init) -> Self {
        let LfFontConfig { channels, style_channels, decoder_blocks, .. } = *config;
        Self {
            merge: ConvConfig::new([8 * (style_channels + channels), 8 * channels], 1).init(init),
            blocks: (0..decoder_blocks)
                .map(|_| ResBlock::new(8 * channels, 8 * channels, false, init))
                .collect(),
            ups: [
                ConvConfig::new([8 * channels, 4 * channels], 3).init(init),
                ConvConfig::new([4 * (channels + style_channels), 2 * channels], 3).init(init),
                ConvConfig::new([2 * channels, channels], 3).init(init),
            ],
            skip: ConvConfig::new([4 * style_channels, 4 * style_channels], 1).init(init),
            head: ConvConfig::new([channels, 1], 3).init(init),
        }
    }

    pub(super) fn device(&self) -> Device {
        self.head.devices().remove(0)
    }

    pub(super) fn forward(&self, style: Features, content: Tensor<4>) -> Tensor<4> {
        let up = |index: usize, x| self.ups[index].forward(enlarge(activate(x), 2, 0));
        let mut x = self.merge.forward(Tensor::cat(vec![style.last, content], 3));
        for block in &self.blocks {
            x = block.forward(x, activate);
        }
        let x = up(0, x);
        let x = up(2, up(1, Tensor::cat(vec![x, self.skip.forward(style.skip)], 3)));
        self.head.forward(activate(x)).tanh()
    }
}
