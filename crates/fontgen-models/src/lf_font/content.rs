//! The content encoder and the decoder.

use super::residual::{ResBlock, activate};
use super::{Features, LfFontConfig};
use crate::blocks::{Conv, Init};
use burn::module::Module;
use burn::tensor::{Device, Tensor};
use fontgen_ops::enlarge;

#[derive(Module, Debug)]
pub(super) struct ContentEncoder {
    convs: [Conv; 5],
}

impl ContentEncoder {
    pub(super) fn new(config: &LfFontConfig, init: &mut Init) -> Self {
        let mut inputs = 1;
        let conv = |(width, stride): (usize, usize)| {
            let outputs = width * config.channels;
            Conv::he(3, std::mem::replace(&mut inputs, outputs), outputs, init).with_stride(stride)
        };
        Self { convs: [(1, 1), (2, 2), (4, 2), (8, 2), (8, 1)].map(conv) }
    }

    /// `[batch, size, size, 1]` gives `[batch, size / 8, size / 8, 8 * channels]`.
    pub(super) fn forward(&self, sources: Tensor<4>) -> Tensor<4> {
        self.convs[1..].iter().fold(self.convs[0].forward(sources), |x, conv| conv.forward(activate(x)))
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
            merge: Conv::he(1, 8 * (style_channels + channels), 8 * channels, init),
            blocks: (0..decoder_blocks)
                .map(|_| ResBlock::new(8 * channels, 8 * channels, false, init))
                .collect(),
            ups: [(8 * channels, 4), (4 * (channels + style_channels), 2), (2 * channels, 1)]
                .map(|(inputs, width)| Conv::he(3, inputs, width * channels, init)),
            skip: Conv::he(1, 4 * style_channels, 4 * style_channels, init),
            head: Conv::he(3, channels, 1, init),
        }
    }

    pub(super) fn device(&self) -> Device {
        self.head.devices().remove(0)
    }

    pub(super) fn forward(&self, style: Features, content: Tensor<4>) -> Tensor<4> {
        let up = |index: usize, x| self.ups[index].forward(enlarge(activate(x), 2, 0));
        let x = self.merge.forward(Tensor::cat(vec![style.last, content], 3));
        let x = up(0, self.blocks.iter().fold(x, |x, block| block.forward(x, activate)));
        let x = up(2, up(1, Tensor::cat(vec![x, self.skip.forward(style.skip)], 3)));
        self.head.forward(activate(x)).tanh()
    }
}
