//! Settles a run's settings, and brings its trainer to where the run stands.

use crate::config::{Config, differences};
use crate::corpus::Corpus;
use crate::run_folder::RunFolder;
use crate::trainer::{Requirements, Trainer};
use crate::{Checkpoint, TrainError, TrainJob};
use fontgen_data::settings::SettingError;
use fontgen_data::{DataError, Pack, Sources};
use fontgen_models::ModelError;
use serde_json::json;
use std::collections::BTreeSet;

/// With fewer, a new network would learn those fonts by heart and not read its references.
const LEAST_FONTS: usize = 3;

pub(crate) struct Setup<T: Trainer> {
    pub(crate) config: Config<T>,
    pub(crate) corpus: Corpus,
    pub(crate) trainer: T,
    /// The run as it stands.
    pub(crate) checkpoint: Checkpoint,
}

impl<T: Trainer> Setup<T> {
    /// `bundled` are the source fonts, unless the settings name others.
    pub(crate) fn new(job: &TrainJob, bundled: &Sources) -> Result<Self, TrainError> {
        if job.method != T::METHOD {
            return Err(TrainError::Untrainable(job.method));
        }
        let pack = Pack::open(&job.data)?;
        let resumed = RunFolder::resumable(&job.folder, &job.device)?;
        let init = job.init.as_ref().map(|path| T::load(path, &job.device)).transpose()?;
        if let Some((path, init)) = job.init.clone().zip(init.as_ref())
            && !T::STARTS_FROM.contains(&init.method())
        {
            return Err(TrainError::OtherMethod { path, found: init.method(), wanted: job.method });
        }
        if let Some((old, _)) = resumed.as_ref().filter(|(old, _)| old.method != job.method.to_string()) {
            return Err(TrainError::OtherRun { path: job.folder.clone(), differences: old.method.clone() });
        }

        let given = init.as_ref().map_or(json!({ "model": { "size": pack.size() } }), T::settings_from);
        let config = Config::<T>::resolve(job, resumed.as_ref().map(|(old, _)| &old.config), given.clone())?;
        let mut checkpoint = Checkpoint {
            method: job.method.to_string(),
            step: 0,
            pack: pack.fingerprint(),
            init: init.as_ref().map(|init| init.weights().fingerprint()),
            config: json!(config),
        };
        if let Some((path, differences)) =
            job.init.clone().zip(differences(&given["model"], &checkpoint.config["model"]))
        {
            return Err(TrainError::OtherNetwork { path, differences });
        }
        let requirements = T::requirements(&config.recipe)?;
        if let Some(setting) = requirements.starting_model.filter(|_| init.is_none() && resumed.is_none()) {
            return Err(TrainError::NoStartingModel { setting });
        }
        check_size(&checkpoint, &pack)?;
        if let Some((old, _)) = &resumed {
            check_same_run(job, old, &checkpoint)?;
            checkpoint.step = old.step;
            checkpoint.init = old.init;
        }

        let least_fonts = if checkpoint.init.is_some() { 1 } else { LEAST_FONTS };
        let corpus = open_corpus(&config, pack, bundled, &requirements, least_fonts)?;
        let mut trainer = T::new(&config, init.as_ref(), &corpus, &job.device)?;
        if let Some((_, state)) = resumed {
            let path = RunFolder::checkpoint_path(&job.folder);
            state.check_like(&trainer.state()).map_err(|source| ModelError::File { path, source })?;
            trainer.restore(&state, &corpus)?;
        }
        Ok(Self { config, corpus, trainer, checkpoint })
    }
}

fn check_size(run: &Checkpoint, pack: &Pack) -> Result<(), TrainError> {
    let no_size = || SettingError { setting: "model.size", rule: "a number of pixels".into() };
    let model = run.config["model"]["size"].as_u64().ok_or_else(no_size)? as usize;
    let mismatch = || TrainError::SizeMismatch { path: pack.path().to_owned(), pack: pack.size(), model };
    if model == pack.size() { Ok(()) } else { Err(mismatch()) }
}

fn check_same_run(job: &TrainJob, old: &Checkpoint, new: &Checkpoint) -> Result<(), TrainError> {
    let changes = [
        (old.pack != new.pack).then(|| "another dataset pack".to_owned()),
        (new.init.is_some() && old.init != new.init).then(|| "another starting model".to_owned()),
        differences(&old.config, &new.config),
    ];
    match changes.into_iter().flatten().next() {
        Some(differences) => Err(TrainError::OtherRun { path: job.folder.clone(), differences }),
        None => Ok(()),
    }
}

fn open_corpus<T: Trainer>(
    config: &Config<T>,
    pack: Pack,
    bundled: &Sources,
    requirements: &Requirements,
    least: usize,
) -> Result<Corpus, TrainError> {
    let designs = BTreeSet::from_iter(pack.fonts().iter().map(|font| font.design.as_str()));
    DataError::check_designs(&config.skip_designs, &designs)?;
    let own = Sources::open(&config.sources)?;
    let corpus =
        Corpus::new(pack, if own.0.is_empty() { bundled } else { &own }, &config.skip_designs, requirements)?;
    match corpus.training_fonts().len() {
        found if found < least => {
            let path = corpus.pack.path().to_owned();
            Err(TrainError::TooFewFonts { path, found, least, characters: requirements.characters })
        }
        _ => Ok(corpus),
    }
}
