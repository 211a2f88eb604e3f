use crate::Common;
use crate::characters::Characters;
use crate::console::Console;
use fontgen_data::NamedSet;
use fontgen_eval::FontMixFolder;
use std::path::PathBuf;

/// Write LF-FontMix's blends as labelled pictures, to train a character recogniser on
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  fontgen fontmix models/lf-font.safetensors --data fonts.pack --count 5000 -o mixed/"
)]
pub(crate) struct Arguments {
    /// An LF-Font model
    model: PathBuf,
    /// A pack from `fontgen dataset`, whose training fonts are mixed
    #[arg(long, value_name = "PACK")]
    data: PathBuf,
    #[command(flatten)]
    characters: Characters,
    /// How many pictures
    #[arg(long, value_name = "N", default_value_t = 1000)]
    count: usize,
    /// The folder to write, which must be new or empty
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
}

pub(crate) fn run(arguments: Arguments, common: &Common, console: &Console) -> crate::Result {
    let mut folder = FontMixFolder::new(arguments.model, arguments.data, arguments.output);
    folder.count = arguments.count;
    folder.characters = arguments.characters.resolve(NamedSet::characters)?;
    folder.seed = common.seed.unwrap_or_default();
    folder.device = common.device.open()?;
    folder.write(console.listener())?;
    console.result(format_args!("{}: {} pictures and labels.csv", folder.output.display(), folder.count));
    Ok(())
}
