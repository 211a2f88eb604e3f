//! Resumable training of fontgen's models.
//!
//! One loop does resuming, checkpoints, the loss log and sample sheets. A method adds only its
//! batches and its step, as a [`Trainer`]. On the CPU, a run that is stopped and resumed any number of times gives
//! the same weights as an unbroken one.
//!
//! ```
//! use fontgen_models::Method;
//! use fontgen_train::{TrainJob, Preset, train};
//! use std::sync::atomic::AtomicBool;
//!
//! # use fontgen_data::{PackFont, PackWriter, Split};
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! # let mut pack = PackWriter::create("fonts.pack".as_ref(), 32)?;
//! # let characters = Vec::from_iter("一二人大天永".chars());
//! # for face in fontgen_models::bundled_sources().0 {
//! #     let glyphs = Vec::from_iter(face.render(&characters, 32)?.into_iter().flatten().map(|found| found.glyph));
//! #     let (name, design, characters) = (face.name(), face.family(), characters.clone());
//! #     pack.add(PackFont { name, design, split: Split::Train, characters }, &glyphs)?;
//! # }
//! # pack.finish()?;
//! let job = TrainJob::new(Method::WarpFont, "fonts.pack", "runs/first");
//! let job = TrainJob { preset: Some(Preset::Small), steps: Some(2), ..job };
//! let outcome = train(&job, &AtomicBool::new(false), |event| println!("{event:?}"))?;
//! assert!(outcome.step == 2 && outcome.model.is_file());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cf_font;
mod config;
mod corpus;
mod dg_font;
mod dry_run;
mod error;
mod job;
mod learner;
mod lf_font;
mod optimiser_settings;
mod run_folder;
mod samples;
mod schedule;
mod setup;
mod terms;
mod trainer;
mod training_loop;
mod warp_font;

pub use config::Config;
pub use corpus::{Corpus, ScriptDesigns, TrainingFont};
pub use dry_run::DryRun;
pub use error::TrainError;
pub use job::{Event, Outcome, Preset, TrainJob};
pub use learner::{Learner, LearnerConfig};
pub use rand::rngs::ChaCha8Rng;
pub use run_folder::Checkpoint;
pub use schedule::{Rates, Schedule};
pub use terms::Terms;
pub use trainer::{Labelled, Losses, Requirements, Trainer};
pub use training_loop::{train, train_with};
