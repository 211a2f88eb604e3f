//! Warp-Font: move a source glyph's strokes, then redraw them.
//!
//! Where a writer puts a stroke cannot be known exactly, and a pixel loss would average the
//! possibilities into a smear. So a *teacher* that sees the real glyph aligns the source to it, a
//! *renderer* learns sharp strokes from those aligned pairs, and a *prior* learns to predict the
//! teacher's warp from the style. Generation is `render(warp(source, prior(source, style)), style)`.

mod coarse_branch;
mod config;
mod drawing;
mod encoder;
mod field;
mod inking;
mod layout;
mod objective;
mod recall;
mod renderer;
mod ruler;
mod skeleton;
mod tuning;

pub use config::WarpFontConfig;
pub use drawing::WarpStyle;
pub use field::embolden;
pub use inking::matching_boldness;
pub use objective::{Batch, LossWeights};
pub use skeleton::centre_lines;

use crate::nn::{ConvConfig, Init, Initialiser, Weights};
use crate::{Device, FontModel, Method, MethodStyle, Pair};
use burn::module::Module;
use burn::tensor::Tensor;
use encoder::StyleEncoder;
use field::FieldNet;
use renderer::Renderer;

/// The whole network. [`WarpFontConfig::init`] builds one.
#[derive(Module, Debug)]
pub struct WarpFont {
    encoder: StyleEncoder,
    teacher: FieldNet,
    prior: FieldNet,
    renderer: Renderer,
    #[module(skip)]
    config: WarpFontConfig,
}

impl WarpFont {
    /// The settings that it was built with.
    pub fn config(&self) -> &WarpFontConfig {
        &self.config
    }

    /// Whether it is in its second phase, where the teacher is fixed and gives only the strokes' places.
    pub fn is_second_phase(&self) -> bool {
        self.renderer.has_coarse_branch()
    }

    /// Starts that phase: the teacher is frozen. The prior and the renderer each get a coarse branch, whose weights follow from `seed`.
    pub fn into_second_phase(self, seed: u64) -> Self {
        let init = &mut Init::new(seed, &self.devices()[0]);
        Self {
            teacher: self.teacher.no_grad(),
            prior: self.prior.with_coarse_branch(&self.config, init),
            renderer: self.renderer.with_coarse_branch(&self.config, init),
            ..self
        }
    }

    /// Moves the strokes of `sources` onto those of `targets`, with neighbouring strokes moving together. So a
    /// stroke that a target lacks cannot be squeezed away.
    ///
    /// # Shapes
    ///
    /// `[batch, size, size, 1]`, in and out.
    pub fn align(&self, sources: Tensor<4>, targets: Tensor<4>) -> Tensor<4> {
        field::warp(sources.clone(), self.layout(sources, targets).stiffened())
    }
}

impl FontModel for WarpFont {
    fn method(&self) -> Method {
        Method::WarpFont
    }

    fn size(&self) -> usize {
        self.config.size
    }

    fn settings(&self) -> serde_json::Value {
        serde_json::json!(self.config)
    }

    fn weights(&self) -> Weights {
        Weights::of(self)
    }

    fn device(&self) -> Device {
        self.devices().remove(0)
    }

    fn read_style(&self, references: &[Pair]) -> Box<dyn MethodStyle> {
        Box::new(WarpStyle::new(self.valid(), references))
    }
}

/// A convolution that starts as all of Warp-Font's do.
fn conv(channels: [usize; 2], kernel: usize) -> ConvConfig {
    ConvConfig::new(channels, kernel).with_initialiser(Initialiser::LecunUniform(1.0))
}

/// Coverage as the networks take it: paper -1 and ink 1.
fn signed(images: Tensor<4>) -> Tensor<4> {
    images * 2.0 - 1.0
}

/// The channels that [`blocks_of`] makes of one image.
const BLOCK_PIXELS: usize = 16;

/// Several `[batch, size, size, 1]` images as one map of 4×4 blocks: `[batch, size / 4, size / 4, 16 * count]`.
fn blocks_of(images: impl IntoIterator<Item = Tensor<4>>) -> Tensor<4> {
    let blocks = images.into_iter().map(|images| fontgen_ops::pixel_unshuffle(signed(images), 4));
    Tensor::cat(blocks.collect(), 3)
}
