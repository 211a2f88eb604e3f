//! Resumable training of fontgen's models.
//!
//! One loop does resuming, checkpoints, the loss log and sample sheets. A method adds only its
//! batches and its step. On the CPU, a run that is stopped and resumed any number of times gives
//! the same weights as an unbroken one.
//!
//! ```no_run
//! use fontgen_models::Method;
//! use fontgen_train::{Job, train};
//! use std::sync::atomic::AtomicBool;
//!
//! let job = Job { steps: Some(2000), ..Job::new(Method::WarpFont, "fonts.pack", "runs/first") };
//! let outcome = train(&job, &AtomicBool::new(false), |event| println!("{event:?}"))?;
//! println!("{} steps done", outcome.step);
//! # Ok::<(), fontgen_train::TrainError>(())
//! ```

mod cf_font;
mod config;
mod corpus;
mod dg_font;
mod error;
mod job;
mod learner;
mod lf_font;
mod rehearsal;
mod run_folder;
mod samples;
mod schedule;
mod setup;
mod trainer;
mod training_loop;
mod warp_font;

pub use error::TrainError;
pub use job::{Event, Job, Outcome, Preset};
pub use rehearsal::Rehearsal;
pub use run_folder::Checkpoint;
pub use training_loop::train;
