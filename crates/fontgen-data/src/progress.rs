//! How a long job reports its progress, and how it is cancelled.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// A long part of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Tuning the model to the references, counted in steps.
    Adapting,
    /// Drawing, checking and tracing, counted in characters.
    Drawing,
    /// Downloading a network's weights, counted in megabytes.
    Downloading,
    /// Training the benchmark's classifier of designs, counted in steps.
    TrainingStyleClassifier,
    /// Training its classifier of characters, counted in steps.
    TrainingContentClassifier,
    /// Training a recogniser for LF-FontMix's experiment, counted in steps.
    TrainingRecogniser,
    /// Scoring, counted in glyphs.
    Scoring,
    /// Writing LF-FontMix's blends, counted in pictures.
    Mixing,
}

impl Stage {
    /// What to show beside a progress bar.
    pub fn label(self) -> &'static str {
        match self {
            Self::Adapting => "Learning the style",
            Self::Drawing => "Drawing",
            Self::Downloading => "Downloading weights, in MB",
            Self::TrainingStyleClassifier => "Training the style classifier",
            Self::TrainingContentClassifier => "Training the content classifier",
            Self::TrainingRecogniser => "Training a recogniser",
            Self::Scoring => "Scoring",
            Self::Mixing => "Mixing",
        }
    }
}

/// How far a job is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// What it is doing.
    pub stage: Stage,
    /// How much of that is done.
    pub done: usize,
    /// How much there is.
    pub total: usize,
}

/// The job stopped because its [`Observer`] was cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the job was cancelled")]
pub struct Cancelled;

/// Hears a job's progress, and can cancel it from any thread. The default ignores progress.
///
/// ```
/// use fontgen_data::{Cancelled, Observer, Stage};
///
/// let observer = Observer::new(|progress| println!("{} of {}", progress.done, progress.total));
/// assert_eq!(observer.report(Stage::Drawing, 1, 2), Ok(()));
/// observer.cancel();
/// assert_eq!(observer.report(Stage::Drawing, 2, 2), Err(Cancelled));
/// ```
pub struct Observer<'a> {
    listener: Mutex<Box<dyn FnMut(Progress) + Send + 'a>>,
    cancel: Arc<AtomicBool>,
}

impl<'a> Observer<'a> {
    /// One that passes all progress to `listener`.
    pub fn new(listener: impl FnMut(Progress) + Send + 'a) -> Self {
        Self { listener: Mutex::new(Box::new(listener)), cancel: Arc::default() }
    }

    /// Setting `flag` then cancels the job, as [`cancel`](Self::cancel) does.
    pub fn with_flag(self, flag: &Arc<AtomicBool>) -> Self {
        Self { cancel: flag.clone(), ..self }
    }

    /// Makes the job return [`Cancelled`] soon. It cannot be undone.
    pub fn cancel(&self) {
        self.cancel.store(true, Ordering::Relaxed);
    }

    /// A job calls this between short pieces of work.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancel.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// Tells the listener, and then [`check`](Self::check)s.
    pub fn report(&self, stage: Stage, done: usize, total: usize) -> Result<(), Cancelled> {
        self.tell(Progress { stage, done, total });
        self.check()
    }

    /// For inner work whose progress is of no interest. It is cancelled together with this one.
    pub fn muted(&self) -> Observer<'static> {
        Observer::default().with_flag(&self.cancel)
    }

    /// For part number `index` of `count` equal parts of a stage, counted from 0.
    pub fn part(&self, index: usize, count: usize) -> Observer<'_> {
        let listener = move |Progress { stage, done, total }| {
            self.tell(Progress { stage, done: index * total + done, total: count * total });
        };
        Observer::new(listener).with_flag(&self.cancel)
    }

    /// Runs a whole job. If it fails after being cancelled, the error is `Cancelled`, whichever layer noticed.
    pub fn run<T: Send, E: From<Cancelled> + Send>(
        &self,
        job: impl FnOnce() -> Result<T, E> + Send,
    ) -> Result<T, E> {
        self.check()?;
        // On a thread of the pool, the job works on each kernel itself instead of sleeping until it ends.
        let result = rayon::scope(|_| job());
        if result.is_err() {
            self.check()?;
        }
        result
    }

    fn tell(&self, progress: Progress) {
        let mut listener = self.listener.lock().unwrap_or_else(PoisonError::into_inner);
        listener(progress);
    }
}

impl Default for Observer<'_> {
    fn default() -> Self {
        Self::new(|_| {})
    }
}

impl fmt::Debug for Observer<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Observer").field("cancel", &self.cancel).finish_non_exhaustive()
    }
}
