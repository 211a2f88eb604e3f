use crate::console::Console;
use crate::drawing::show_left_out;
use crate::trust::TrustOption;
use std::path::PathBuf;

/// Cut the glyphs out of pages of handwriting, to check or retouch them before `generate`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fontgen scan photo.jpg -o my-handwriting/")]
pub(crate) struct Arguments {
    /// Photos or scans of a template, pages with their text in a .txt file beside them, or folders of either
    #[arg(required = true)]
    photos: Vec<PathBuf>,
    /// The folder to write, which must be new or empty
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    #[command(flatten)]
    trust: TrustOption,
}

pub(crate) fn run(Arguments { photos, output, trust }: Arguments, console: &Console) -> crate::Result {
    let summary = fontgen_pipeline::scan_pages(&photos, &trust.choice(), &output)?;
    show_left_out(&summary.left_out, console);
    console.result(format_args!("{}: {} pictures", output.display(), summary.characters.len()));
    Ok(())
}
