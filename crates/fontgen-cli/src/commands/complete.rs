use crate::Common;
use crate::console::Console;
use crate::drawing::{Drawing, show_notes};
use crate::own_parts::{OwnPartsOptions, show_origins};
use fontgen_data::{NamedSet, characters_in};
use fontgen_pipeline::{Coverage, Extent, Job, complete};
use std::path::PathBuf;

/// Add the characters that a font lacks, in its own style
#[derive(clap::Args)]
#[command(
    after_help = "Without a choice of characters, it completes the national set that the font has most of.\n\n\
    Example:\n  fontgen complete japanese.ttf --chars gb2312 -o completed.ttf"
)]
pub(crate) struct Arguments {
    /// The font or UFO, which is never changed (font.ttc#2 picks a face)
    font: PathBuf,
    /// The .ttf or .woff2 to write, or for a UFO the .ufo. With --only-missing, any of them or a folder of pictures
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write only the new glyphs, as a fallback font
    #[arg(long)]
    only_missing: bool,
    /// Draw these characters again although the font has them. Alone, it adds no others
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    replace: Option<String>,
    #[command(flatten)]
    own_parts: OwnPartsOptions,
    #[command(flatten)]
    drawing: Drawing,
}

pub(crate) fn run(arguments: Arguments, common: &Common, console: &Console) -> crate::Result {
    let Arguments { font, output, only_missing, replace, own_parts, drawing } = arguments;
    let job = Job {
        replace: characters_in(&replace.unwrap_or_default()),
        own_parts: own_parts.choice(),
        ..Job::completing(&font, output)
    };
    let job = drawing.job(job, NamedSet::for_sentences, common)?;
    let summary =
        complete(&job, if only_missing { Extent::OnlyMissing } else { Extent::Whole }, console.listener())?;
    show_origins(&summary, console);
    show_notes(&summary, console);
    if let Some(Coverage { had, wanted }) = summary.coverage {
        console.result(format_args!("{}: has {had} of the {wanted} characters", font.display()));
    }
    let (path, family, count, references) =
        (job.output.display(), summary.family, summary.characters, summary.references);
    console.result(format_args!(
        "{path}: \"{family}\", {count} new characters from {references} of the font's own"
    ));
    Ok(())
}
