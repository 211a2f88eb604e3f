use crate::Common;
use crate::console::Console;
use crate::drawing::{Drawing, show_notes};
use crate::own_parts::{OwnPartsOptions, show_origins};
use crate::trust::TrustOption;
use fontgen_data::NamedSet;
use fontgen_pipeline::{Job, generate};
use std::path::PathBuf;

/// Make a font from a few sample glyphs
#[derive(clap::Args)]
#[command(arg_required_else_help = true)]
#[command(
    after_help = "Without a choice of characters, the font gets the usual set of the references' script.\n\
    A national set brings ASCII and punctuation with it.\n\n\
    Example, from a folder of pictures that are named like 永.png:\n  \
    fontgen generate my-handwriting/ --chars gb2312 -o hand.ttf\n\n\
    If you have no pictures yet:\n  \
    1. fontgen template -o sheet.pdf\n  \
    2. Print it, write in the boxes, and photograph the whole page.\n  \
    3. fontgen generate photo.jpg -o me.ttf --proof me.html"
)]
pub(crate) struct Arguments {
    /// Pictures named by their character (永.png, U+6C38.png), photos of a template, pages with their text in a .txt
    /// file beside them, folders of those, or a font
    #[arg(required = true)]
    references: Vec<PathBuf>,
    /// What to write: .ttf, .woff2, .ufo, or a folder of pictures
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Take pictures under any name. They give the style, but do not go into the font
    #[arg(long)]
    unlabelled: bool,
    #[command(flatten)]
    trust: TrustOption,
    #[command(flatten)]
    own_parts: OwnPartsOptions,
    #[command(flatten)]
    drawing: Drawing,
}

pub(crate) fn run(arguments: Arguments, common: &Common, console: &Console) -> crate::Result {
    let Arguments { references, output, unlabelled, trust, own_parts, drawing } = arguments;
    let job = drawing.job(
        Job {
            unlabelled,
            trust: trust.choice(),
            own_parts: own_parts.choice(),
            ..Job::new(references, output)
        },
        NamedSet::for_sentences,
        common,
    )?;
    let summary = generate(&job, console.listener())?;
    show_origins(&summary, console);
    show_notes(&summary, console);

    let (path, family, count) = (job.output.display(), summary.family, summary.characters);
    let references = summary.references + summary.guesses.len();
    let fonts = if summary.basis.is_empty() { summary.sources } else { summary.basis };
    let from = if fonts.is_empty() { String::new() } else { format!(" and {}", fonts.join(", ")) };
    console
        .result(format_args!("{path}: \"{family}\", {count} characters from {references} references{from}"));
    Ok(())
}
