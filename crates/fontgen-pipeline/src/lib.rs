//! Sample glyphs to an installable Chinese, Japanese or Korean font in one call.
//!
//! [`generate`] takes pictures, a font or photos of a [`Template`]. [`complete`] adds what a font lacks.
//!
//! ```no_run
//! use fontgen_pipeline::{Job, generate};
//!
//! let summary = generate(&Job::new(["my-handwriting"], "hand.ttf"), |_| {})?;
//! println!("{} characters, {} missing", summary.characters, summary.missing.len());
//! # Ok::<(), fontgen_pipeline::PipelineError>(())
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
