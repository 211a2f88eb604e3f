//! What a caller asks for and hears back.

use crate::TrainError;
use crate::trainer::{Trainer, with_trainer};
use fontgen_models::{Device, Method};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

/// A ready set of settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preset {
    /// The method at full size. For Warp-Font, the bundled model's first phase.
    #[default]
    Paper,
    /// A smaller network that learns visibly within an hour of a CPU.
    Small,
}

impl Preset {
    /// The glyph size that `method` is meant to have with this preset. A run takes its pack's.
    pub fn size(self, method: Method) -> Result<usize, TrainError> {
        with_trainer!(method, T => Ok(T::preset(self).model.size))
    }
}

impl FromStr for Preset {
    type Err = TrainError;

    fn from_str(name: &str) -> Result<Self, TrainError> {
        match name.to_ascii_lowercase().as_str() {
            "paper" => Ok(Self::Paper),
            "small" => Ok(Self::Small),
            _ => Err(TrainError::UnknownPreset(name.to_owned())),
        }
    }
}

/// A training run to start or, if its folder has a checkpoint, to resume.
///
/// Start from [`TrainJob::new`]. What is `None` keeps a resumed run's own setting.
#[derive(Clone, Debug)]
pub struct TrainJob {
    /// What to train.
    pub method: Method,
    /// The dataset pack.
    pub data: PathBuf,
    /// The run folder.
    pub folder: PathBuf,
    /// The settings to start from.
    pub preset: Option<Preset>,
    /// A TOML file that overrides some of them.
    pub config: Option<PathBuf>,
    /// A model file whose network and weights a new run starts from.
    pub init: Option<PathBuf>,
    /// The length of the whole schedule.
    pub steps: Option<u64>,
    /// The seed of the weights and the batches.
    pub seed: Option<u64>,
    /// Saves and stops after this long, wherever the schedule is.
    pub time_limit: Option<Duration>,
    /// Where to compute.
    pub device: Device,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl TrainJob {
    /// A job with the default settings, on the CPU.
    pub fn new(method: Method, data: impl Into<PathBuf>, folder: impl Into<PathBuf>) -> Self {
        Self {
            method,
            data: data.into(),
            folder: folder.into(),
            preset: None,
            config: None,
            init: None,
            steps: None,
            seed: None,
            time_limit: None,
            device: Device::flex(),
            _non_exhaustive: (),
        }
    }
}

/// What happens in a run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A font of the pack has too few usable characters, and is not trained on.
    SkippedFont(&'a str),
    /// Training starts, after `step` of `steps` if it resumes.
    #[allow(missing_docs)]
    Started { step: u64, steps: u64 },
    /// A step is done.
    #[allow(missing_docs)]
    Stepped { step: u64, loss: f32 },
}

/// Where a run stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// Steps done.
    pub step: u64,
    /// The length of the schedule.
    pub steps: u64,
    /// The run's model file.
    pub model: PathBuf,
}
