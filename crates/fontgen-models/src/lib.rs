//! Few-shot font generation networks on Burn, and their model files.
//!
//! Every method has one interface: references give a [`Style`] once, and a style turns source
//! glyphs into styled ones, in batches. The default feature `pretrained` bundles a working model.
//!
//! ```
//! # #[cfg(feature = "pretrained")] {
//! use fontgen_models::{DeviceChoice, Model, Pair, Sample, bundled_sources};
//!
//! let model = Model::bundled(&DeviceChoice::Cpu.open()?);
//! let fonts = bundled_sources().0;
//! let glyph = |font: usize, character| {
//!     fonts[font].render(&[character], model.size()).unwrap().remove(0).unwrap().glyph
//! };
//! // Learn the third font's style from one character, and draw another in it.
//! let style = model.style(&[Pair { character: '永', source: glyph(0, '永'), target: glyph(2, '永') }])?;
//! let made = style.draw(&[Sample { character: '字', glyph: glyph(0, '字') }])?;
//! assert!(made[0].bounds().is_some());
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
pub mod cf_font;
pub mod dg_font;
mod error;
mod header;
mod images;
mod imitation;
mod imitator;
pub mod import;
pub mod lf_font;
pub mod losses;
mod marks;
mod method;
mod model;
mod optimiser;
#[cfg(feature = "pretrained")]
mod pretrained;
mod review;
mod style;
mod tensor_file;
mod training;
pub mod vision;
pub mod warp_font;
mod weights;

pub use burn;
pub use burn::tensor::Device;
pub use error::{FileError, ModelError};
pub use fontgen_data as data;
pub use fontgen_ops::{DeviceChoice, DeviceError};
pub use images::{to_glyphs, to_tensor};
pub use imitation::{Imitation, Made, Spectrum};
pub use imitator::Imitator;
pub use method::Method;
pub use model::Model;
pub use optimiser::{Optimiser, OptimiserConfig};
#[cfg(feature = "pretrained")]
pub use pretrained::{bundled_sources, regional_sources};
pub use review::{Reviewed, Reviewer};
pub use style::{Adaptation, Pair, Sample, Style};
pub use tensor_file::TensorFile;
pub use training::Training;
pub use weights::Weights;
