//! The one loop that trains every method.

use crate::config::Config;
use crate::corpus::Corpus;
use crate::run_folder::RunFolder;
use crate::setup::Setup;
use crate::trainer::{Trainer, with_trainer};
use crate::{Checkpoint, Event, Outcome, TrainError, TrainJob, samples};
use fontgen_data::{Face, Split};
use fontgen_models::bundled_sources;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// Trains until the schedule ends, the time limit passes or `stop` is set, and saves.
pub fn train(
    job: &TrainJob,
    stop: &AtomicBool,
    report: impl FnMut(Event) + Send,
) -> Result<Outcome, TrainError> {
    with_trainer!(job.method, T => train_with::<T>(job, stop, report))
}

/// Like [`train`], for a method from another crate. The job's method must be the trainer's.
pub fn train_with<T: Trainer>(
    job: &TrainJob,
    stop: &AtomicBool,
    mut report: impl FnMut(Event) + Send,
) -> Result<Outcome, TrainError> {
    // On a thread of the pool, the loop works on each kernel itself instead of sleeping until it ends.
    rayon::scope(|_| Run::<T>::open(job, &mut report)?.train(stop, &mut report))
}

struct Run<'a, T: Trainer> {
    job: &'a TrainJob,
    started: Instant,
    config: Config<T>,
    trainer: T,
    corpus: Corpus,
    label_face: Face,
    folder: RunFolder,
    step: u64,
    saved: Checkpoint,
}

impl<'a, T: Trainer> Run<'a, T> {
    /// Everything that can be refused is, before the folder is touched.
    fn open(job: &'a TrainJob, report: &mut impl FnMut(Event)) -> Result<Self, TrainError> {
        let started = Instant::now();
        let bundled = bundled_sources();
        let Setup { config, corpus, trainer, checkpoint } = Setup::<T>::new(job, &bundled)?;
        let label_face = bundled.0[0].clone();
        let used = corpus.training_fonts();
        for (index, font) in corpus.pack.fonts().iter().enumerate() {
            if font.split == Split::Train
                && !used.contains(&index)
                && !config.skip_designs.contains(&font.design)
            {
                report(Event::SkippedFont(&font.name));
            }
        }

        let step = checkpoint.step;
        let folder = RunFolder::open(&job.folder, step)?;
        Ok(Self { job, started, config, trainer, corpus, label_face, folder, step, saved: checkpoint })
    }

    fn train(mut self, stop: &AtomicBool, report: &mut impl FnMut(Event)) -> Result<Outcome, TrainError> {
        self.save()?;
        report(Event::Started { step: self.step, steps: self.config.steps });
        let started = self.started;
        let limit = self.job.time_limit;
        let must_stop =
            || stop.load(Ordering::Relaxed) || limit.is_some_and(|limit| started.elapsed() >= limit);
        while self.step < self.config.steps && !must_stop() {
            let losses = self.trainer.step(self.step, &self.corpus, &mut self.config.random(self.step))?;
            self.step += 1;
            // The total comes last, so that the term that caused it is named.
            if let Some((term, _)) =
                losses.iter().skip(1).chain(losses.first()).find(|(_, value)| !value.is_finite())
            {
                return Err(self.diverged(term));
            }
            self.folder.log(self.step, &losses)?;
            report(Event::Stepped { step: self.step, loss: losses.first().map_or(0.0, |(_, loss)| *loss) });
            if self.step.is_multiple_of(self.config.save_every) {
                self.save()?;
            }
        }
        if self.step > self.saved.step {
            self.save()?;
        }
        Ok(Outcome { step: self.step, steps: self.config.steps, model: self.folder.model_path() })
    }

    fn save(&mut self) -> Result<(), TrainError> {
        let step = self.step;
        let state = self.trainer.state();
        let model = self.trainer.model();
        if !state.norm().is_finite() {
            return Err(self.diverged("weights"));
        }
        let checkpoint = Checkpoint { step, ..self.saved.clone() };
        self.folder.save(&checkpoint, &state, &model)?;
        self.saved = checkpoint;
        let sheet =
            samples::sheet(&model, &self.corpus, &format!("{}, step {step}", T::METHOD), &self.label_face)?;
        Ok(sheet.save(&self.folder.sheet_path(step))?)
    }

    fn diverged(&self, term: &'static str) -> TrainError {
        TrainError::Diverged { path: self.job.folder.clone(), term, step: self.step, kept: self.saved.step }
    }
}
