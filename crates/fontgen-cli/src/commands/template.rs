use crate::characters::Characters;
use crate::choice::choice;
use crate::console::Console;
use crate::drawing::show_left_out;
use crate::trust::TrustOption;
use fontgen_data::{NamedSet, has_extension};
use fontgen_pipeline::{Language, Paper, Selection, Share, Template, TemplateJob, make_template};
use std::path::PathBuf;

const SCRIPTS: [(&str, Language); 6] = [
    ("simplified", Language::Simplified),
    ("traditional", Language::Traditional),
    ("japanese", Language::Japanese),
    ("korean", Language::Korean),
    ("han", Language::Simplified),
    ("hangul", Language::Korean),
];
const PAPERS: [(&str, Paper); 2] = [("a4", Paper::A4), ("letter", Paper::Letter)];

/// Write a form to print, fill in by hand and photograph
#[derive(clap::Args)]
#[command(after_help = "A choice of characters takes the place of those that fontgen would choose.\n\n\
    Example:\n  fontgen template --latin -o sheet.pdf\n  fontgen generate photos/ -o me.ttf\n  \
    fontgen template --after photos/ -o more.pdf")]
pub(crate) struct Arguments {
    /// What to write: .pdf to print, .png for a tablet, or .txt to copy onto any paper
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// What to write. Japanese adds a page of kana. han is simplified, and hangul is korean
    /// [default: that of --after, or simplified]
    #[arg(long, value_parser = choice(SCRIPTS), ignore_case = true, conflicts_with = "Characters")]
    script: Option<Language>,
    /// How many characters; a page holds 48
    #[arg(long, value_name = "N", default_value_t = Template::PER_PAGE, conflicts_with = "Characters")]
    count: usize,
    /// Ask only for what adds most to these: pictures, photos of a template, folders of either, or a font
    #[arg(long, value_name = "REFERENCES", num_args = 1..)]
    after: Vec<PathBuf>,
    /// Take the pictures of --after under any name, and guess their characters
    #[arg(long, requires = "after")]
    unlabelled: bool,
    #[command(flatten)]
    trust: TrustOption,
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
    let Arguments { output, script, count, after, unlabelled, trust, characters, latin, paper, overwrite } =
        arguments;
    let job = TemplateJob {
        after,
        unlabelled,
        trust: trust.choice(),
        language: script,
        count,
        characters: characters.resolve(NamedSet::characters)?,
        latin,
        paper,
        force: overwrite.force,
        ..TemplateJob::new(output)
    };
    let summary = make_template(&job)?;
    show_left_out(&summary.left_out, console);
    if let Some(selection) = &summary.selection {
        show_shares(selection, summary.written.len(), console);
    }
    let pages = summary.template.pages();
    let files = Vec::from_iter(summary.files.iter().map(|path| path.display().to_string())).join(", ");
    let count = summary.template.0.len();
    if has_extension(&job.output, &["txt"]) {
        console.result(format_args!(
            "{files}: {count} characters. Copy them onto paper, and give its photo the same name"
        ));
    } else {
        console.result(format_args!(
            "{files}: {count} boxes on {pages} page{}",
            if pages == 1 { "" } else { "s" }
        ));
    }
    Ok(())
}

fn show_shares(selection: &Selection, written: usize, console: &Console) {
    let row = |label: String, Share { font, text }: Share| {
        console.note(format_args!("  {label:<24}{:>5.1}%{:>13.1}%", 100.0 * font, 100.0 * text));
    };
    console.note("ink that can be your own:   font  running text");
    if written > 0 {
        row(format!("{written} written so far"), selection.before);
    }
    for (page, &share) in (1..).zip(&selection.pages) {
        row(format!("with page {page}"), share);
    }
    for (more, &share) in (1..).zip(&selection.further) {
        row(format!("with {more} further page{}", if more == 1 { "" } else { "s" }), share);
    }
}
