//! Sample glyphs to an installable Chinese, Japanese or Korean font in one call.
//!
//! ```no_run
//! use fontgen_pipeline::{Job, generate};
//!
//! let summary = generate(&Job::new(["my-handwriting"], "hand.ttf"), |_| {})?;
//! println!("{} characters, {} missing", summary.characters, summary.missing.len());
//! # Ok::<(), fontgen_pipeline::PipelineError>(())
//! ```

mod assembly;
mod error;
mod generate;
mod inputs;
mod job;
mod layout;
mod mix;

pub use error::PipelineError;
pub use fontgen_data::{CharSet, LeftOut, NamedSet, characters_in, characters_in_file};
pub use fontgen_models::{Adaptation, Device, DeviceChoice};
pub use generate::generate;
pub use job::{Job, Progress, Stage, Summary};
pub use mix::{Between, mix};
