use crate::Common;
use crate::characters::Characters;
use crate::console::{Console, excerpt};
use fontgen_data::{NamedSet, OutputFile};
use fontgen_pipeline::{Adaptation, Job, Progress, generate};
use std::path::PathBuf;

/// Make a font from a few sample glyphs
#[derive(clap::Args)]
#[command(
    after_help = "Without a choice of characters, the font gets the usual set of the references' script.\n\
    A national set brings ASCII and punctuation with it.\n\n\
    Example:\n  fontgen generate my-handwriting/ --chars gb2312 -o hand.ttf"
)]
pub(crate) struct Arguments {
    /// Pictures named by their character (永.png, U+6C38.png), folders of them, or a font
    #[arg(required = true)]
    references: Vec<PathBuf>,
    #[command(flatten)]
    characters: Characters,
    /// The .ttf file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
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
}

pub(crate) fn run(arguments: Arguments, common: &Common, console: &Console) -> crate::Result {
    let Arguments { references, characters, output, model, sources, name, adapt_steps } = arguments;
    let job = Job {
        references,
        output,
        characters: characters.resolve(NamedSet::for_sentences)?,
        model,
        sources,
        family: name,
        adaptation: Adaptation { steps: adapt_steps, seed: common.seed.unwrap_or_default() },
        device: common.device.open()?,
    };
    if let Some(file) = &characters.file {
        OutputFile::check(&job.output, [file.as_path()])?;
    }
    let summary = generate(&job, |Progress { stage, done, total }| {
        console.progress(stage.label(), done as u64, total as u64);
    })?;

    for picture in &summary.left_out {
        console.note(format_args!("left out {}: {}", picture.path.display(), picture.reason));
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
    let (path, family, count, references) =
        (job.output.display(), summary.family, summary.characters, summary.references);
    let fonts = if summary.basis.is_empty() { summary.sources } else { summary.basis };
    let from = if fonts.is_empty() { String::new() } else { format!(" and {}", fonts.join(", ")) };
    console
        .result(format_args!("{path}: \"{family}\", {count} characters from {references} references{from}"));
    Ok(())
}
