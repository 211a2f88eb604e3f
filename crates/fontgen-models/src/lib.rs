//! Few-shot font generation networks on Burn, and their model files.
//!
//! Every method has one interface: references give a [`Style`] once, and a style turns source
//! glyphs into styled ones, in batches. The default feature `pretrained` bundles a working model.
//!
//! ```
//! # #[cfg(feature = "pretrained")] {
//! use fontgen_models::{Adaptation, DeviceChoice, Model, Pair, bundled_sources};
//!
//! let model = Model::bundled(&DeviceChoice::Cpu.open()?);
//! let fonts = bundled_sources().0;
//! let (sans, kai) = (&fonts[0], &fonts[2]);
//!
//! // Learn the kai's style from one character, and draw another in it.
//! let source = model.samples(sans, &['永'])?.remove(0).glyph;
//! let target = model.samples(kai, &['永'])?.remove(0).glyph;
//! let references = [Pair { character: '永', source, target }];
//! let mut style = model.style(&references)?;
//! style.adapt(&references, Adaptation::with_steps(5), |_| {})?;
//! let generated = style.draw(&model.samples(sans, &['字'])?)?;
//! assert!(generated[0].bounds().is_some());
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The networks are ordinary Burn modules, which Burn's own optimisers can train. [`nn`] has their layers,
//! and a new method implements [`FontModel`]. `fontgen-engine` goes on from here to finished glyphs.

pub mod cf_font;
pub mod dg_font;
mod error;
mod font_model;
mod header;
pub mod import;
pub mod lf_font;
mod method;
mod model;
pub mod nn;
#[cfg(feature = "pretrained")]
mod pretrained;
mod style;
mod tensor_file;
pub mod warp_font;

pub use burn;
pub use burn::tensor::Device;
pub use error::{ModelError, TensorFileError};
pub use font_model::{FontModel, MethodStyle};
pub use fontgen_data as data;
pub use fontgen_ops::{DeviceChoice, DeviceError};
pub use method::Method;
pub use model::Model;
#[cfg(feature = "pretrained")]
pub use pretrained::bundled_sources;
pub use style::{Adaptation, Pair, Sample, Style, batch_size};
pub use tensor_file::TensorFile;
