//! Measures font generation: the metrics and protocols of LF-Font, DG-Font and CF-Font, and timings.
//!
//! A [`Benchmark`] scores models on a dataset pack, a [`Comparison`] scores finished pictures or fonts,
//! and a [`Bench`] times the methods. The metrics also stand alone:
//!
//! ```
//! use fontgen_eval::{l1, ssim};
//!
//! let fonts = fontgen_models::bundled_sources().0;
//! let [sans, serif] = [0, 1].map(|font| fonts[font].render(&['永'], 64).unwrap().remove(0).unwrap().glyph);
//! assert!(l1(&sans, &serif) > 0.0 && ssim(&sans, &serif) < 1.0);
//! ```
//!
//! ```no_run
//! use fontgen_models::{Device, Model};
//!
//! let mut benchmark = fontgen_eval::Benchmark::new("fonts.pack");
//! benchmark.models.push(("bundled".into(), Model::bundled(&Device::flex())));
//! println!("{}", benchmark.run(|_| {})?);
//! # Ok::<(), fontgen_eval::EvalError>(())
//! ```

mod bench;
mod benchmark;
mod classifying;
mod comparison;
mod designs;
mod error;
mod hub;
mod metrics;
mod report;
mod synthetic;
pub mod vision;

pub use bench::{Bench, Timing, Work, median_seconds};
pub use benchmark::Benchmark;
pub use classifying::{ClassifierRecipe, FontMixFolder, Recognition, RecognitionScores};
pub use comparison::Comparison;
pub use error::EvalError;
pub use fontgen_data::{Progress, Stage};
pub use hub::Pretrained;
pub use metrics::{Metric, Moments, Networks, Score, l1, rmse, ssim};
pub use report::{Case, Report, Row, Table};
