//! Warp-Font: move a source glyph's strokes, then redraw them.
//!
//! Where a writer puts a stroke cannot be known exactly, and a pixel loss would average the
//! possibilities into a smear. So a *teacher* that sees the real glyph aligns the source to it, a
//! *renderer* learns sharp strokes from those aligned pairs, and a *prior* learns to predict the
//! teacher's warp from the style. Generation is `render(warp(source, prior(source, style)), style)`.

mod adaptation;
mod config;
mod encoder;
mod field;
mod objective;
mod renderer;
mod skeleton;

pub(crate) use adaptation::{WarpStyle, matching_boldness};
pub use config::WarpFontConfig;
pub(crate) use field::warp_bolder;
pub use objective::{Batch, LossWeights};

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
