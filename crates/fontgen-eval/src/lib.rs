//! Measures fontgen's methods: how long generation and a training step take.
//!
//! ```
//! use fontgen_eval::Bench;
//! use fontgen_models::Method;
//! use fontgen_train::Preset;
//!
//! let bench = Bench { methods: vec![Method::DgFont], preset: Preset::Small, characters: 8, ..Bench::default() };
//! bench.run(|timing| println!("{timing:?}"))?;
//! # Ok::<(), fontgen_train::TrainError>(())
//! ```

mod bench;
mod stand_ins;

pub use bench::{Bench, Timing, Work, median_seconds};
