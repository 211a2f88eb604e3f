//! Chooses what to have written, and writes its template.

use crate::PipelineError;
use crate::inputs::Samples;
use crate::pages::Reader;
use crate::template_file::TemplateFile;
use fontgen_data::{CharSet, LeftOut, Observer, Region, Trust};
use fontgen_engine::Catalog;
use fontgen_scan::{Language, Paper, Selection, Template, TemplateError};
use std::path::PathBuf;

/// What [`make_template`] is to write.
#[derive(Clone, Debug)]
pub struct TemplateJob {
    /// A `.pdf` file, a `.png` file, or a `.txt` file of CJK letters to copy onto any paper.
    pub output: PathBuf,
    /// What is written already, as the references of [`generate`](crate::generate). It gets no boxes.
    pub after: Vec<PathBuf>,
    /// Whether those pictures may have any name. Their characters are then guessed.
    pub unlabelled: bool,
    /// Which of them count whatever they look like.
    pub trust: Trust,
    /// `None` is the language of `after`, or else simplified Chinese.
    pub language: Option<Language>,
    /// How many boxes the [`Selection`] fills.
    pub count: usize,
    /// Characters to take the place of a selection.
    pub characters: Option<CharSet>,
    /// Whether to add those of [`Template::with_latin`].
    pub latin: bool,
    /// The paper's size.
    pub paper: Paper,
    /// Whether to replace any file, and not only a blank template.
    pub force: bool,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl TemplateJob {
    /// One page of simplified Chinese, on A4.
    pub fn new(output: impl Into<PathBuf>) -> Self {
        Self {
            output: output.into(),
            after: Vec::new(),
            unlabelled: false,
            trust: Trust::default(),
            language: None,
            count: Template::PER_PAGE,
            characters: None,
            latin: false,
            paper: Paper::default(),
            force: false,
            _non_exhaustive: (),
        }
    }
}

/// What [`make_template`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TemplateSummary {
    /// The output, and for a `.png` one more for each further page.
    pub files: Vec<PathBuf>,
    /// All of its boxes.
    pub template: Template,
    /// What its pages supply, unless the job named the characters.
    pub selection: Option<Selection>,
    /// The characters that were found in the job's `after`.
    pub written: CharSet,
    /// Pictures among those that were not used.
    pub left_out: Vec<LeftOut>,
}

/// Writes a template with the characters that add most to what is written.
pub fn make_template(job: &TemplateJob) -> Result<TemplateSummary, PipelineError> {
    let file = TemplateFile::new(&job.output, job.force)?;
    let (catalog, observer) = (&Catalog::bundled(), &Observer::default());
    let reader = Reader { unlabelled: job.unlabelled, trust: &job.trust, catalog, observer };
    let samples =
        if job.after.is_empty() { Samples::default() } else { Samples::of_paths(&job.after, reader)? };
    let written = samples.characters();

    let (template, selection, language) = match &job.characters {
        Some(chosen) => (Template(chosen.iter().copied().collect()), None, job.language.or(samples.language)),
        None => {
            let language = job.language.unwrap_or_else(|| samples.language());
            let selection = Selection::new(language, job.count, &written)?;
            (selection.template.clone(), Some(selection), Some(language))
        }
    };
    let usual = || Region::usual_for(&template.0.iter().chain(&written).copied().collect());
    let region = language.map_or_else(usual, Language::region);
    let mut template = file.usable(if job.latin { template.with_latin() } else { template });
    template.0.retain(|character| !written.contains(character));
    if template.0.is_empty() && !written.is_empty() {
        return Err(TemplateError::AllWritten.into());
    }
    let files = file.save(&template, language, region, job.paper)?;
    Ok(TemplateSummary { files, template, selection, written, left_out: samples.left_out })
}
