//! The one loop that trains every method.

use crate::config::{Config, differences};
use crate::corpus::Corpus;
use crate::run_folder::RunFolder;
use crate::trainer::Trainer;
use crate::warp_font::WarpTrainer;
use crate::{Checkpoint, Event, Job, Outcome, TrainError, samples};
use fontgen_data::{Face, Pack, Sources, Split};
use fontgen_models::{Method, Model, ModelError, Weights, bundled_sources};
use rand::{SeedableRng, rngs::ChaCha8Rng};
use serde_json::json;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// With fewer, a new network would learn those fonts by heart and not read its references.
const LEAST_FONTS: usize = 3;

/// Trains until the schedule ends, the time limit passes or `stop` is set, and saves.
pub fn train(
    job: &Job,
    stop: &AtomicBool,
    mut report: impl FnMut(Event) + Send,
) -> Result<Outcome, TrainError> {
    // On a thread of the pool, the loop works on each kernel itself instead of sleeping until it ends.
    rayon::scope(|_| match job.method {
        Method::WarpFont => Run::<WarpTrainer>::open(job, &mut report)?.train(stop, &mut report),
        method => Err(TrainError::Untrainable(method)),
    })
}

struct Run<'a, T: Trainer> {
    job: &'a Job,
    started: Instant,
    config: Config<T>,
    trainer: T,
    corpus: Corpus,
    label_face: Face,
    folder: RunFolder,
    step: u64,
    saved_step: u64,
}

impl<'a, T: Trainer> Run<'a, T> {
    /// Everything that can be refused is, before the folder is touched.
    fn open(job: &'a Job, report: &mut impl FnMut(Event)) -> Result<Self, TrainError> {
        let started = Instant::now();
        let pack = Pack::open(&job.data)?;
        let resumed = RunFolder::resumable(&job.folder, &job.device)?;
        let (config, trainer) = prepare::<T>(job, &pack, resumed.as_ref())?;

        let bundled = bundled_sources();
        let label_face = bundled.0[0].clone();
        let own = config.sources.iter().map(|path| Face::open(path)).collect::<Result<Vec<_>, _>>()?;
        let sources = if own.is_empty() { bundled } else { Sources(own) };
        let corpus = Corpus::new(pack, &sources, &config.skip_designs, trainer.characters_needed())?;

        let used: BTreeSet<usize> =
            corpus.split(Split::Train).flat_map(|d| &d.hands).map(|hand| hand.font).collect();
        let least = if resumed.is_some() || job.init.is_some() { 1 } else { LEAST_FONTS };
        if used.len() < least {
            let characters = trainer.characters_needed();
            return Err(TrainError::TooFewFonts {
                path: job.data.clone(),
                found: used.len(),
                least,
                characters,
            });
        }
        for (index, font) in corpus.pack.fonts().iter().enumerate() {
            if font.split == Split::Train
                && !used.contains(&index)
                && !config.skip_designs.contains(&font.design)
            {
                report(Event::SkippedFont(&font.name));
            }
        }

        let step = resumed.map_or(0, |(checkpoint, _)| checkpoint.step);
        let folder = RunFolder::open(&job.folder, step)?;
        Ok(Self { job, started, config, trainer, corpus, label_face, folder, step, saved_step: step })
    }

    fn train(mut self, stop: &AtomicBool, report: &mut impl FnMut(Event)) -> Result<Outcome, TrainError> {
        self.save()?;
        report(Event::Started { step: self.step, steps: self.config.steps });
        let (started, limit) = (self.started, self.job.time_limit);
        let must_stop =
            || stop.load(Ordering::Relaxed) || limit.is_some_and(|limit| started.elapsed() >= limit);
        while self.step < self.config.steps && !must_stop() {
            // Each step has its own stream, so a resumed run needs no generator state.
            let mut random = ChaCha8Rng::seed_from_u64(self.config.seed);
            random.set_stream(self.step + 1);
            let losses = self.trainer.step(self.step, &self.corpus, &mut random)?;
            self.step += 1;
            if let Some((term, _)) = losses[1..].iter().find(|(_, value)| !value.is_finite()) {
                return Err(self.diverged(term));
            }
            self.folder.log(self.step, &losses)?;
            report(Event::Stepped { step: self.step, loss: losses[0].1 });
            if self.step.is_multiple_of(self.config.save_every) {
                self.save()?;
            }
        }
        if self.step > self.saved_step {
            self.save()?;
        }
        Ok(Outcome { step: self.step, steps: self.config.steps, model: self.folder.model_path() })
    }

    fn save(&mut self) -> Result<(), TrainError> {
        let (method, step, state, model) =
            (self.job.method, self.step, self.trainer.state(), self.trainer.model());
        if !state.norm().is_finite() {
            return Err(self.diverged("weights"));
        }
        let checkpoint =
            Checkpoint { method, step, pack: self.corpus.pack.fingerprint(), config: json!(self.config) };
        self.folder.save(&checkpoint, &state, &model)?;
        self.saved_step = step;
        let sheet =
            samples::sheet(&model, &self.corpus, &format!("{method}, step {step}"), &self.label_face)?;
        Ok(sheet.save(&self.folder.sheet_path(step))?)
    }

    fn diverged(&self, term: &'static str) -> TrainError {
        TrainError::Diverged { path: self.job.folder.clone(), term, step: self.step, kept: self.saved_step }
    }
}

/// Settles the settings and brings the trainer to where the run stands.
fn prepare<T: Trainer>(
    job: &Job,
    pack: &Pack,
    resumed: Option<&(Checkpoint, Weights)>,
) -> Result<(Config<T>, T), TrainError> {
    let init = job.init.as_ref().map(|path| Model::load(path, &job.device)).transpose()?;
    let network = init.as_ref().map_or(json!({ "size": pack.size() }), Model::config);
    let config =
        Config::<T>::resolve(job, resumed.map(|(checkpoint, _)| &checkpoint.config), network.clone())?;
    let settings = json!(config);

    if let Some((path, differences)) = job.init.clone().zip(differences(&network, &settings["model"])) {
        return Err(TrainError::OtherNetwork { path, differences });
    }
    let mut trainer = T::new(&config, init.as_ref().map(Model::weights), &job.device)?;
    let size = trainer.model().size();
    if size != pack.size() {
        return Err(TrainError::SizeMismatch { path: job.data.clone(), pack: pack.size(), model: size });
    }

    if let Some((checkpoint, state)) = resumed {
        let other_method = (checkpoint.method != job.method).then(|| checkpoint.method.to_string());
        let other_pack = (checkpoint.pack != pack.fingerprint()).then(|| "another dataset pack".to_owned());
        if let Some(differences) = other_method.or(other_pack).or(differences(&checkpoint.config, &settings))
        {
            return Err(TrainError::OtherRun { path: job.folder.clone(), differences });
        }
        let path = RunFolder::checkpoint_path(&job.folder);
        state.check_like(&trainer.state()).map_err(|source| ModelError::File { path, source })?;
        trainer.restore(state);
    }
    Ok((config, trainer))
}
