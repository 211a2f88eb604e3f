use crate::characters::Characters;
use crate::console::Console;
use fontgen_data::{NamedSet, OutputFile};
use fontgen_models::import::{FusionInputs, ImportJob};
use fontgen_models::{Device, Model};
use std::path::PathBuf;

/// Turn a checkpoint of the official LF-Font, DG-Font or CF-Font code into a model file
#[derive(clap::Args)]
#[command(
    after_help = "The choice of characters is that of CF-Font's basis fonts: gb2312 and ks2350 unless given.\n\n\
    Examples:\n  fontgen import last.pth --decomposition chn_decompose.json -o lf-font.safetensors\n  \
    fontgen import model_250.ckpt --em 60 -o dg-font.safetensors\n  \
    fontgen import model_200.ckpt --first-stage model_180.ckpt --basis basis/*.ttf -o cf-font.safetensors"
)]
pub(crate) struct Arguments {
    /// The PyTorch file
    checkpoint: PathBuf,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// The glyphs' width and height in training [default: 128 for LF-Font, else 80]
    #[arg(long, value_name = "PX")]
    size: Option<usize>,
    /// LF-Font: the JSON table of components that it was trained with
    #[arg(long, value_name = "FILE")]
    decomposition: Option<PathBuf>,
    /// LF-Font: that table's primals.json, if it names components by character
    #[arg(long, value_name = "FILE", requires = "decomposition")]
    primals: Option<PathBuf>,
    /// DG-Font, CF-Font: the font size that its training glyphs were drawn at [CF-Font's default: 50]
    #[arg(long, value_name = "PX")]
    em: Option<f32>,
    /// CF-Font: the basis fonts
    #[arg(long, value_name = "FONT", num_args = 1.., requires = "first_stage")]
    basis: Vec<PathBuf>,
    /// CF-Font: the checkpoint that the basis was chosen with
    #[arg(long, value_name = "CHECKPOINT", requires = "basis")]
    first_stage: Option<PathBuf>,
    #[command(flatten)]
    characters: Characters,
    #[command(flatten)]
    overwrite: crate::Overwrite,
}

pub(crate) fn run(arguments: Arguments, console: &Console) -> crate::Result {
    let Arguments {
        checkpoint,
        output,
        size,
        decomposition,
        primals,
        em,
        basis,
        first_stage,
        characters,
        overwrite,
    } = arguments;
    let chosen =
        characters.resolve(NamedSet::characters)?.unwrap_or_else(fontgen_data::Pack::default_characters);
    let fusion = first_stage.map(|first_stage| FusionInputs { first_stage, basis, characters: chosen });
    let job = ImportJob { checkpoint, size, decomposition, primals, em, fusion, ..ImportJob::default() };
    OutputFile::check(&output, job.inputs().chain(characters.file.as_deref()))?;
    if !overwrite.force {
        Model::FILE_KIND.check_replaceable(&output)?;
    }

    let model = job.import(&Device::flex())?;
    model.save(&output)?;
    console.result(format_args!("{}: {}", output.display(), super::info::summary(&model)));
    Ok(())
}
