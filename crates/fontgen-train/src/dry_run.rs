//! A run that writes nothing, for timing steps and comparing devices.

use crate::setup::Setup;
use crate::trainer::{Losses, Trainer, with_trainer};
use crate::{TrainError, TrainJob};
use fontgen_models::{Model, bundled_sources};

/// The steps of a [`TrainJob`], one at a time, with no log, checkpoint or sheet.
pub struct DryRun(Box<dyn Steps>);

trait Steps: Send {
    fn step(&mut self) -> Result<Option<Losses>, TrainError>;
    fn model(&self) -> Model;
}

impl<T: Trainer> Steps for Setup<T> {
    fn step(&mut self) -> Result<Option<Losses>, TrainError> {
        let step = self.checkpoint.step;
        if step >= self.config.steps {
            return Ok(None);
        }
        self.checkpoint.step += 1;
        self.trainer.step(step, &self.corpus, &mut self.config.random(step)).map(Some)
    }

    fn model(&self) -> Model {
        self.trainer.model()
    }
}

impl DryRun {
    /// Starts where [`train`](crate::train) would.
    pub fn new(job: &TrainJob) -> Result<Self, TrainError> {
        with_trainer!(job.method, T => Self::with::<T>(job))
    }

    /// Starts where [`train_with`](crate::train_with) would.
    pub fn with<T: Trainer + 'static>(job: &TrainJob) -> Result<Self, TrainError> {
        Ok(Self(Box::new(Setup::<T>::new(job, &bundled_sources())?)))
    }

    /// Takes the next step, and gives what `losses.csv` would get. `None` once the schedule has ended.
    pub fn step(&mut self) -> Result<Option<Losses>, TrainError> {
        rayon::scope(|_| self.0.step())
    }

    /// The model as it stands.
    pub fn model(&self) -> Model {
        self.0.model()
    }
}
