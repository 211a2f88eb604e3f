//! Sample glyphs to an installable Chinese, Japanese or Korean font in one call.
//!
//! [`generate`] takes pictures, a font, or pages of handwriting. [`complete`] adds what a font lacks.
//! Each job reads its files, runs on a `fontgen_engine::Session`, and writes its output.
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

mod complete;
mod error;
mod generate;
mod handwriting;
mod inputs;
mod job;
mod mix;
mod original;
mod output;
mod pages;
mod summary;
mod template;
mod template_file;

pub use complete::{Extent, complete};
pub use error::PipelineError;
pub use fontgen_data::{
    CharSet, LeftOut, NamedSet, Progress, Region, Script, Stage, Trust, characters_in, characters_in_file,
};
pub use fontgen_engine::Fault;
pub use fontgen_engine::parts::Suggestion;
pub use fontgen_export::Origin;
pub use fontgen_models::{Adaptation, Device, DeviceChoice};
pub use fontgen_scan::{Language, Paper, ScanError, Selection, Share, Template};
pub use generate::generate;
pub use handwriting::{ScanSummary, cut_out, scan_pages};
pub use job::{Job, OwnParts};
pub use mix::{Between, mix};
pub use summary::{Coverage, Summary};
pub use template::{TemplateJob, TemplateSummary, make_template};
pub use template_file::{force_write_template, write_template};
