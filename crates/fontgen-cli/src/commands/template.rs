use crate::characters::Characters;
use crate::choice::choice;
use crate::console::Console;
use fontgen_data::{NamedSet, Script};
use fontgen_pipeline::{Paper, Template, force_write_template, write_template};
use std::path::PathBuf;

const SCRIPTS: [(&str, Script); 3] =
    [("han", Script::Han), ("hangul", Script::Hangul), ("japanese", Script::Kana)];
const PAPERS: [(&str, Paper); 2] = [("a4", Paper::A4), ("letter", Paper::Letter)];

/// Write a PDF to print, fill in by hand and photograph
#[derive(clap::Args)]
#[command(after_help = "A choice of characters takes the place of those that fontgen would choose.\n\n\
    Example:\n  fontgen template --latin -o sheet.pdf\n  fontgen generate photos/ -o me.ttf")]
pub(crate) struct Arguments {
    /// The .pdf file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// What to write. Japanese adds a page of hiragana to the Han characters
    #[arg(long, default_value = "han", value_parser = choice(SCRIPTS), ignore_case = true, conflicts_with = "Characters")]
    script: Script,
    /// How many characters; a page holds 48
    #[arg(long, value_name = "N", default_value_t = Template::PER_PAGE, conflicts_with = "Characters")]
    count: usize,
    #[command(flatten)]
    characters: Characters,
    /// Add two pages of Latin letters, digits and punctuation
    #[arg(long)]
    latin: bool,
    /// The paper's size
    #[arg(long, default_value = "a4", value_parser = choice(PAPERS), ignore_case = true)]
    paper: Paper,
    #[command(flatten)]
    overwrite: crate::Overwrite,
}

pub(crate) fn run(arguments: Arguments, console: &Console) -> crate::Result {
    let Arguments { output, script, count, characters, latin, paper, overwrite } = arguments;
    let template = match characters.resolve(NamedSet::characters)? {
        Some(chosen) => Template(chosen.into_iter().collect()),
        None => Template::covering(script, count)?,
    };
    let template = if latin { template.with_latin() } else { template };
    let write = if overwrite.force { force_write_template } else { write_template };
    write(&template, paper, &output)?;
    let pages = template.pages();
    console.result(format_args!(
        "{}: {} boxes on {pages} page{}",
        output.display(),
        template.0.len(),
        if pages == 1 { "" } else { "s" }
    ));
    Ok(())
}
