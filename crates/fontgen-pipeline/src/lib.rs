//! Sample glyphs to an installable Chinese, Japanese or Korean font in one call.
//!
//! [`generate`] takes pictures, a font or photos of a [`Template`]. [`complete`] adds what a font lacks.
//!
//! ```
//! use fontgen_pipeline::{Job, characters_in, generate};
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! # let written = fontgen_models::bundled_sources().0[2].render(&['永'], 256)?.remove(0).unwrap();
//! # fontgen_data::Sheet::of(&written.glyph).save("my-handwriting/永.png".as_ref())?;
//! let job = Job { characters: Some(characters_in("你好")), ..Job::new(["my-handwriting"], "hand.ttf") };
//! let summary = generate(&job, |_| {})?;
//! assert_eq!(summary.characters, summary.references + 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assembly;
mod complete;
mod error;
mod generate;
mod handwriting;
mod inputs;
mod job;
mod layout;
mod mix;
mod output;
mod pages;

pub use complete::{Extent, complete};
pub use error::PipelineError;
pub use fontgen_data::{CharSet, LeftOut, NamedSet, Region, Script, characters_in, characters_in_file};
pub use fontgen_models::warp_font::Fault;
pub use fontgen_models::{Adaptation, Device, DeviceChoice};
pub use fontgen_scan::{Paper, Template};
pub use generate::generate;
pub use handwriting::{cut_out, write_template};
pub use job::{Coverage, Job, Progress, Stage, Summary};
pub use mix::{Between, mix};
