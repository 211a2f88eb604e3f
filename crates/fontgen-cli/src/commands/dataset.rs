use crate::characters::Characters;
use crate::console::{Console, excerpt};
use fontgen_data::{FontReport, Labelling, NamedSet, OutputFile, PackJob, Script, find_fonts};
use std::path::PathBuf;

/// Render fonts into a dataset pack for training
#[derive(clap::Args)]
#[command(after_help = "Without a choice of characters, the pack holds gb2312 and ks2350 of font files,\n\
    and all CJK characters of picture folders.\n\n\
    Examples:\n  fontgen dataset my-fonts/ --chars gb2312 -o fonts.pack\n  \
    fontgen dataset pictures/ --labels characters.txt --size 80 -o fonts.pack")]
pub(crate) struct Arguments {
    /// Font files (font.ttc#2 picks a face), folders of them, .tsv font tables, or folders of pictures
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
    /// The text that numbered pictures (id_0/0000.png) were drawn from
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Take pictures under any name, for DG-Font
    #[arg(long, conflicts_with = "labels")]
    unlabelled: bool,
    #[command(flatten)]
    overwrite: crate::Overwrite,
}

pub(crate) fn run(arguments: Arguments, console: &Console) -> crate::Result {
    let Arguments { fonts: inputs, characters, output, size, test_designs, labels, unlabelled, overwrite } =
        arguments;
    let fonts = find_fonts(&inputs)?;
    let chosen = characters.resolve(NamedSet::characters)?.unwrap_or_else(|| {
        if fonts.iter().all(|font| font.path.is_dir()) {
            (char::MIN..=char::MAX).filter(|&character| Script::of(character).is_some()).collect()
        } else {
            fontgen_data::Pack::default_characters()
        }
    });
    let job = PackJob { size, test_designs, force: overwrite.force, ..PackJob::new(fonts, chosen) };
    let tables = Vec::from_iter(inputs.iter().map(|folder| folder.join("fonts.tsv")));
    let read = inputs.iter().chain(&tables).chain(&characters.file).chain(&labels);
    OutputFile::check(&output, read.map(PathBuf::as_path))?;
    let labelling =
        if unlabelled { Labelling::Unlabelled } else { labels.map_or(Labelling::Named, Labelling::Numbered) };

    let mut done = 0;
    let mut packed_fonts = 0;
    let mut packed_glyphs = 0;
    console.progress("Rendering fonts", 0, job.fonts.len() as u64);
    job.build_labelled(&labelling, &output, crate::signals::stop_flag()?, |report| {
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
