//! What the commands that draw from references share: their options and their notes.

use crate::Common;
use crate::characters::Characters;
use crate::console::{Console, excerpt};
use fontgen_data::{CharSet, NamedSet, OutputFile};
use fontgen_pipeline::{Adaptation, Job, Progress, Summary};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Drawing {
    #[command(flatten)]
    characters: Characters,
    /// A model from `fontgen train` or `fontgen import` [default: the bundled one]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// A font to take strokes from, before the bundled ones (font.ttc#2 picks a face)
    #[arg(long = "source", value_name = "FONT")]
    sources: Vec<PathBuf>,
    /// The family name [default: the output's file name]
    #[arg(long, value_name = "FAMILY", allow_hyphen_values = true)]
    name: Option<String>,
    /// Steps of tuning to the references, at most; 0 is quickest
    #[arg(long, value_name = "N", default_value_t = Adaptation::default().steps)]
    adapt_steps: usize,
    /// Take pictures under any name. They give the style, but do not go into the font
    #[arg(long)]
    unlabelled: bool,
}

impl Drawing {
    /// `expand` gives a named set's characters.
    pub(crate) fn job(
        self,
        references: Vec<PathBuf>,
        output: PathBuf,
        expand: fn(NamedSet) -> CharSet,
        common: &Common,
    ) -> crate::Result<Job> {
        let Self { characters, model, sources, name, adapt_steps, unlabelled } = self;
        let job = Job {
            characters: characters.resolve(expand)?,
            model,
            sources,
            family: name,
            adaptation: Adaptation { steps: adapt_steps, seed: common.seed.unwrap_or_default() },
            unlabelled,
            device: common.device.open()?,
            ..Job::new(references, output)
        };
        if let Some(file) = &characters.file {
            OutputFile::check(&job.output, [file.as_path()])?;
        }
        Ok(job)
    }
}

pub(crate) fn show_progress(console: &Console) -> impl FnMut(Progress) + Send {
    |Progress { stage, done, total }| console.progress(stage.label(), done as u64, total as u64)
}

pub(crate) fn show_notes(summary: &Summary, console: &Console) {
    for picture in &summary.left_out {
        console.note(format_args!("left out {}: {}", picture.path.display(), picture.reason));
    }
    if !summary.guesses.is_empty() {
        let guesses = excerpt(&Vec::from_iter(summary.guesses.values().copied()), 500);
        console.note(format_args!(
            "read the pictures as {guesses}. Name them by their characters to put them in the font"
        ));
    }
    for (name, instance) in &summary.instances {
        console.note(format_args!("{name}: a variable font, drawn at {instance}"));
    }
    if !summary.missing.is_empty() {
        let (count, list) = (summary.missing.len(), excerpt(&summary.missing, 500));
        console.note(format_args!("left out {count} that no source font has (`--source` adds one): {list}"));
    }
    for (reason, characters) in &summary.undrawable {
        console.note(format_args!(
            "left out {}, as {reason}: {}",
            characters.len(),
            excerpt(characters, 500)
        ));
    }
}
