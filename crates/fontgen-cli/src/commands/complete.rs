use crate::Common;
use crate::console::Console;
use crate::drawing::{Drawing, show_notes};
use fontgen_data::NamedSet;
use fontgen_pipeline::{Coverage, Extent, Job, complete};
use std::path::PathBuf;

/// Add the characters that a font lacks, in its own style
#[derive(clap::Args)]
#[command(
    after_help = "Without a choice of characters, it completes the national set that the font has most of.\n\n\
    Example:\n  fontgen complete japanese.ttf --chars gb2312 -o completed.ttf"
)]
pub(crate) struct Arguments {
    /// The font, which is never changed (font.ttc#2 picks a face)
    font: PathBuf,
    /// The .ttf or .woff2 file to write. With --only-missing, also a .ufo or a folder of pictures
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write only the new glyphs, as a fallback font
    #[arg(long)]
    only_missing: bool,
    #[command(flatten)]
    drawing: Drawing,
}

pub(crate) fn run(arguments: Arguments, common: &Common, console: &Console) -> crate::Result {
    let Arguments { font, output, only_missing, drawing } = arguments;
    let job = drawing.job(Job::completing(&font, output), NamedSet::for_sentences, common)?;
    let summary =
        complete(&job, if only_missing { Extent::OnlyMissing } else { Extent::Whole }, console.listener())?;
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
