use crate::Common;
use crate::console::Console;
use crate::drawing::{Drawing, show_notes};
use crate::trust::TrustOption;
use fontgen_data::{NamedSet, has_extension, visible_characters};
use fontgen_pipeline::{Between, Job, mix};
use std::path::PathBuf;

/// Draw between two styles, or between two characters
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fontgen mix my-handwriting/ other.ttf --text 永和九年 -o sheet.png\n  \
    fontgen mix my-handwriting/ other.ttf --share 0.3 -o between.ttf\n  \
    fontgen mix my-handwriting/ --between 江河,明暗 --model models/lf-font.safetensors -o sheet.png")]
pub(crate) struct Arguments {
    /// A folder of pictures named by their character, one such picture, or a font
    references: PathBuf,
    /// The references of the other style
    #[arg(required_unless_present = "between")]
    other: Option<PathBuf>,
    /// Pairs of characters to go between, joined by commas. Needs an LF-Font model
    #[arg(long, value_name = "PAIRS", value_delimiter = ',', value_parser = pair, conflicts_with_all = ["other", "Characters"])]
    between: Vec<[char; 2]>,
    /// How far to go, from 0 to 1, joined by commas [default: 0.5 for a font between styles, else quarters]
    #[arg(long = "share", value_name = "SHARES", value_delimiter = ',')]
    shares: Vec<f32>,
    /// The .png sheet to write, or the font as for `generate`
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Take pictures under any name
    #[arg(long)]
    unlabelled: bool,
    #[command(flatten)]
    trust: TrustOption,
    #[command(flatten)]
    drawing: Drawing,
}

fn pair(text: &str) -> Result<[char; 2], &'static str> {
    Vec::from_iter(visible_characters(text)).try_into().map_err(|_| "a pair is two characters, such as 江河")
}

pub(crate) fn run(arguments: Arguments, common: &Common, console: &Console) -> crate::Result {
    let Arguments { references, other, between, shares, output, unlabelled, trust, drawing } = arguments;
    let expand =
        if has_extension(&output, &["png"]) { NamedSet::characters } else { NamedSet::for_sentences };
    let job = drawing.job(
        Job { unlabelled, trust: trust.choice(), ..Job::new([references], output) },
        expand,
        common,
    )?;
    let between = other.map_or(Between::Characters(between), |other| Between::Styles(vec![other]));
    let summary = mix(&job, &between, &shares, console.listener())?;
    show_notes(&summary, console);
    console.result(format_args!("{}: {} characters", job.output.display(), summary.characters));
    Ok(())
}
