//! Results on standard output; notes and a progress bar on standard error.

use fontgen_data::Progress;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::fmt::Display;
use std::io::{self, ErrorKind, Write, stderr, stdout};
use std::sync::OnceLock;

pub(crate) struct Console {
    quiet: bool,
    bar: ProgressBar,
    /// Why a result could not be printed.
    lost: OnceLock<io::Error>,
}

impl Console {
    pub(crate) fn new(quiet: bool) -> Self {
        // indicatif draws only on a terminal.
        let target = if quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left {msg}");
        Self {
            quiet,
            lost: OnceLock::new(),
            bar: ProgressBar::with_draw_target(None, target).with_style(style.expect("a valid template")),
        }
    }

    /// A closed pipe, as from `| head`, is not a failure.
    pub(crate) fn result(&self, text: impl Display) {
        self.clear();
        if let Err(error) = writeln!(stdout(), "{text}")
            && error.kind() != ErrorKind::BrokenPipe
        {
            self.lost.set(error).ok();
        }
    }

    /// If standard error cannot be written either, only the exit status is left.
    pub(crate) fn error(&self, text: impl Display) {
        self.clear();
        writeln!(stderr(), "error: {text}").ok();
    }

    /// Fails if a result was lost, as on a full disk.
    pub(crate) fn finish(&self) -> crate::Result {
        self.clear();
        match self.lost.get() {
            Some(error) => Err(format!("the result cannot be written to standard output: {error}").into()),
            None => Ok(()),
        }
    }

    pub(crate) fn note(&self, text: impl Display) {
        if !self.quiet {
            self.bar.suspend(|| writeln!(stderr(), "{text}").ok());
        }
    }

    pub(crate) fn progress(&self, stage: &'static str, done: u64, total: u64) {
        let is_new = self.bar.prefix() != stage;
        self.bar.set_prefix(stage);
        self.bar.set_length(total);
        self.bar.set_position(done);
        if is_new {
            self.bar.reset_eta();
        }
    }

    /// Shows a job's progress.
    pub(crate) fn listener(&self) -> impl FnMut(Progress) + Send {
        |Progress { stage, done, total }| self.progress(stage.label(), done as u64, total as u64)
    }

    pub(crate) fn status(&self, text: String) {
        self.bar.set_message(text);
    }

    fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

/// The characters, or the first of them if they are many.
pub(crate) fn excerpt(characters: &[char], most: usize) -> String {
    let shown: String = characters.iter().take(most).collect();
    if characters.len() > most { format!("{shown} and {} more", characters.len() - most) } else { shown }
}
