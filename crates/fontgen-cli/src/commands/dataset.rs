use crate::characters::Characters;
use crate::console::{Console, excerpt};
use fontgen_data::{FontReport, NamedSet, OutputFile, PackJob, find_fonts};
use std::path::PathBuf;

/// Render fonts into a dataset pack for training
#[derive(clap::Args)]
#[command(after_help = "Without a choice of characters, the pack holds gb2312 and ks2350.\n\n\
    Example:\n  fontgen dataset my-fonts/ --chars gb2312 -o fonts.pack")]
pub(crate) struct Arguments {
    /// Font files (font.ttc#2 picks a face), folders of them, or .tsv font tables
    #[arg(required = true)]
    fonts: Vec<PathBuf>,
    #[command(flatten)]
    characters: Characters,
    /// The pack to write
    #[arg(short, long, value_name = "PACK")]
    output: PathBuf,
    /// The glyphs' width and height
    #[arg(long, value_name = "PX", default_value_t = 128)]
    size: usize,
    /// Hold a design out of training. Without a table, a design is a font family
    #[arg(long = "test", value_name = "DESIGN")]
    test_designs: Vec<String>,
}

pub(crate) fn run(arguments: Arguments, console: &Console) -> crate::Result {
    let Arguments { fonts, characters, output, size, test_designs } = arguments;
    let chosen = characters.resolve(NamedSet::characters)?;
    let chosen = chosen.unwrap_or_else(|| &NamedSet::Gb2312.characters() | &NamedSet::Ks2350.characters());
    let job = PackJob { fonts: find_fonts(&fonts)?, characters: chosen, size, test_designs };
    OutputFile::check(&output, fonts.iter().chain(&characters.file).map(PathBuf::as_path))?;

    let (mut done, mut packed_fonts, mut packed_glyphs) = (0, 0, 0);
    console.progress("Rendering fonts", 0, job.fonts.len() as u64);
    job.build(&output, crate::stop_flag()?, |report| {
        match report {
            FontReport::Skipped(error) => console.note(format_args!("skipped {error}")),
            FontReport::Packed { name, instance, glyphs, flawed } => {
                if let Some(instance) = instance {
                    console.note(format_args!("{name}: a variable font, drawn at {instance}"));
                }
                for (flaw, characters) in flawed {
                    console.note(format_args!("{name}: left out as {flaw}: {}", excerpt(&characters, 20)));
                }
                if glyphs == 0 {
                    console.note(format_args!("skipped {name}: it has none of the characters"));
                }
                packed_fonts += usize::from(glyphs > 0);
                packed_glyphs += glyphs;
            }
        }
        done += 1;
        console.progress("Rendering fonts", done, job.fonts.len() as u64);
    })?;
    console.result(format_args!(
        "{}: {packed_glyphs} glyphs of {packed_fonts} fonts at {size} px",
        output.display()
    ));
    Ok(())
}
