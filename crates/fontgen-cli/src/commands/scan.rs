use crate::console::Console;
use std::path::PathBuf;

/// Cut the glyphs out of photos of a template, to check or retouch them before `generate`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fontgen scan photo.jpg -o my-handwriting/")]
pub(crate) struct Arguments {
    /// Photos of filled pages, or folders of them
    #[arg(required = true)]
    photos: Vec<PathBuf>,
    /// The folder to write, which must be new or empty
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
}

pub(crate) fn run(Arguments { photos, output }: Arguments, console: &Console) -> crate::Result {
    let characters = fontgen_pipeline::cut_out(&photos, &output)?;
    console.result(format_args!("{}: {} pictures", output.display(), characters.len()));
    Ok(())
}
