//! Settles a run's settings, and brings its trainer to where the run stands.

use crate::config::{Config, differences};
use crate::corpus::Corpus;
use crate::run_folder::RunFolder;
use crate::trainer::{Needs, Trainer};
use crate::{Checkpoint, Job, TrainError};
use fontgen_data::{DataError, Pack, Sources};
use fontgen_models::{Model, ModelError};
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
    pub(crate) fn new(job: &Job, bundled: &Sources) -> Result<Self, TrainError> {
        let pack = Pack::open(&job.data)?;
        let resumed = RunFolder::resumable(&job.folder, &job.device)?;
        let init = job.init.as_ref().map(|path| Model::load(path, &job.device)).transpose()?;
        if let Some((path, init)) = job.init.clone().zip(init.as_ref())
            && !T::STARTS_FROM.contains(&init.method())
        {
            return Err(TrainError::OtherMethod { path, found: init.method(), wanted: job.method });
        }
        if let Some((old, _)) = resumed.as_ref().filter(|(old, _)| old.method != job.method) {
            return Err(TrainError::OtherRun {
                path: job.folder.clone(),
                differences: old.method.to_string(),
            });
        }

        let given = init.as_ref().map_or(json!({ "model": { "size": pack.size() } }), T::settings_from);
        let config = Config::<T>::resolve(job, resumed.as_ref().map(|(old, _)| &old.config), given.clone())?;
        let mut checkpoint = Checkpoint {
            method: job.method,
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
        let needs = T::needs(&config.recipe)?;
        check_size(&checkpoint, &pack)?;
        if let Some((old, _)) = &resumed {
            check_same_run(job, old, &checkpoint)?;
            (checkpoint.step, checkpoint.init) = (old.step, old.init);
        }

        let least_fonts = if checkpoint.init.is_some() { 1 } else { LEAST_FONTS };
        let corpus = open_corpus(&config, pack, bundled, &needs, least_fonts)?;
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
    let model = run.config["model"]["size"].as_u64().expect("every network has a size") as usize;
    let mismatch = || TrainError::SizeMismatch { path: pack.path().to_owned(), pack: pack.size(), model };
    if model == pack.size() { Ok(()) } else { Err(mismatch()) }
}

fn check_same_run(job: &Job, old: &Checkpoint, new: &Checkpoint) -> Result<(), TrainError> {
    let changes = [
        (old.pack != new.pack).then(|| "another dataset pack".to_owned()),
        (new.init.is_some() && old.init != new.init).then(|| "another `--init`".to_owned()),
        differences(&old.config, &new.config),
    ];
    let first = changes.into_iter().flatten().next();
    first.map_or(Ok(()), |differences| Err(TrainError::OtherRun { path: job.folder.clone(), differences }))
}

fn open_corpus<T: Trainer>(
    config: &Config<T>,
    pack: Pack,
    bundled: &Sources,
    needs: &Needs,
    least: usize,
) -> Result<Corpus, TrainError> {
    let designs = BTreeSet::from_iter(pack.fonts().iter().map(|font| font.design.as_str()));
    DataError::check_designs(&config.skip_designs, &designs)?;
    let own = Sources::open(&config.sources)?;
    let corpus =
        Corpus::new(pack, if own.0.is_empty() { bundled } else { &own }, &config.skip_designs, needs)?;
    match corpus.training_fonts().len() {
        found if found < least => {
            let path = corpus.pack.path().to_owned();
            Err(TrainError::TooFewFonts { path, found, least, characters: needs.characters })
        }
        _ => Ok(corpus),
    }
}
