//! Warp-Font: move a source glyph's strokes, then redraw them.
//!
//! Where a writer puts a stroke cannot be known exactly, and a pixel loss would average the
//! possibilities into a smear. So a *teacher* that sees the real glyph aligns the source to it, a
//! *renderer* learns sharp strokes from those aligned pairs, and a *prior* learns to predict the
//! teacher's warp from the style. Generation is `render(warp(source, prior(source, style)), style)`.

mod config;
mod drawing;
mod encoder;
mod field;
mod inking;
mod inspector;
mod layout;
mod objective;
mod recall;
mod renderer;
mod ruler;
mod skeleton;
mod tuning;

pub use config::WarpFontConfig;
pub(crate) use drawing::WarpStyle;
pub(crate) use field::warp_bolder;
pub(crate) use inking::matching_boldness;
pub use inspector::{Doubt, Fault, Inspector};
pub use objective::{Batch, LossWeights};

use crate::blocks::Init;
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
        self.renderer.has_detour()
    }

    /// Starts that phase. The prior and the renderer each get a detour, whose weights follow from `seed`.
    pub fn with_new_detours(self, seed: u64) -> Self {
        let init = &mut Init::new(seed, &self.devices()[0]);
        Self {
            prior: self.prior.with_detour(&self.config, init),
            renderer: self.renderer.with_detour(&self.config, init),
            ..self
        }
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
