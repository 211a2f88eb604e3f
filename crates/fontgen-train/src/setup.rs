//! Settles a run's settings, and brings its trainer to where the run stands.

use crate::config::{Config, differences};
use crate::run_folder::RunFolder;
use crate::trainer::Trainer;
use crate::{Checkpoint, Job, TrainError};
use fontgen_data::{DataError, Pack};
use fontgen_models::{Model, ModelError, Weights};
use serde_json::json;
use std::collections::BTreeSet;

pub(crate) struct Setup<T: Trainer> {
    pub(crate) config: Config<T>,
    pub(crate) trainer: T,
    /// The run as it stands.
    pub(crate) checkpoint: Checkpoint,
}

impl<T: Trainer> Setup<T> {
    pub(crate) fn new(job: &Job, pack: &Pack) -> Result<Self, TrainError> {
        let resumed = RunFolder::resumable(&job.folder, &job.device)?;
        let init = job.init.as_ref().map(|path| Model::load(path, &job.device)).transpose()?;
        let network = init.as_ref().map_or(json!({ "size": pack.size() }), Model::config);
        let config =
            Config::<T>::resolve(job, resumed.as_ref().map(|(old, _)| &old.config), network.clone())?;
        let weights = init.as_ref().map(Model::weights);
        let checkpoint = Checkpoint {
            method: job.method,
            step: 0,
            pack: pack.fingerprint(),
            init: weights.as_ref().map(Weights::fingerprint),
            config: json!(config),
        };

        if let Some((path, differences)) =
            job.init.clone().zip(differences(&network, &checkpoint.config["model"]))
        {
            return Err(TrainError::OtherNetwork { path, differences });
        }
        let mut setup = Self { trainer: T::new(&config, weights, &job.device)?, config, checkpoint };
        setup.check_against(pack)?;
        if let Some((old, state)) = resumed {
            setup.resume(job, old, &state)?;
        }
        Ok(setup)
    }

    fn check_against(&self, pack: &Pack) -> Result<(), TrainError> {
        let size = self.trainer.model().size();
        if size != pack.size() {
            return Err(TrainError::SizeMismatch {
                path: pack.path().to_owned(),
                pack: pack.size(),
                model: size,
            });
        }
        let designs = BTreeSet::from_iter(pack.fonts().iter().map(|font| font.design.as_str()));
        Ok(DataError::check_designs(&self.config.skip_designs, &designs)?)
    }

    fn resume(&mut self, job: &Job, old: Checkpoint, state: &Weights) -> Result<(), TrainError> {
        let new = &mut self.checkpoint;
        let changes = [
            (old.method != new.method).then(|| old.method.to_string()),
            (old.pack != new.pack).then(|| "another dataset pack".to_owned()),
            (new.init.is_some() && old.init != new.init).then(|| "another `--init`".to_owned()),
            differences(&old.config, &new.config),
        ];
        if let Some(differences) = changes.into_iter().flatten().next() {
            return Err(TrainError::OtherRun { path: job.folder.clone(), differences });
        }
        let path = RunFolder::checkpoint_path(&job.folder);
        state.check_like(&self.trainer.state()).map_err(|source| ModelError::File { path, source })?;
        self.trainer.restore(state);
        (new.step, new.init) = (old.step, old.init);
        Ok(())
    }
}
