//! Opens what a job names.

use crate::pages::Reader;
use crate::{Job, OwnParts, PipelineError};
use fontgen_data::{CharSet, Face, LeftOut, Observer, Picture, Reference, References, Region, Sources};
use fontgen_engine::{Catalog, Donors, DrawOptions, Engine, LearnOptions};
use fontgen_export::{ExportError, Font};
use fontgen_models::{Adaptation, Model};
use fontgen_scan::Language;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The references of one style, and what there is to say about them.
#[derive(Default)]
pub(crate) struct Samples {
    pub(crate) references: Vec<Reference>,
    /// The fonts that they were taken from.
    pub(crate) fonts: Vec<Face>,
    pub(crate) left_out: Vec<LeftOut>,
    /// The picture behind each character that is only a guess.
    pub(crate) guesses: BTreeMap<char, PathBuf>,
    /// What their template was printed for.
    pub(crate) language: Option<Language>,
}

impl Samples {
    pub(crate) fn read(
        job: &Job,
        paths: &[PathBuf],
        catalog: &Catalog,
        observer: &Observer,
    ) -> Result<Self, PipelineError> {
        Self::of_paths(paths, Reader { unlabelled: job.unlabelled, trust: &job.trust, catalog, observer })
    }

    pub(crate) fn of_paths(paths: &[PathBuf], reader: Reader) -> Result<Self, PipelineError> {
        let Reader { unlabelled, trust, catalog, observer } = reader;
        let sorted = reader.sort_out(paths)?;
        let has_ink =
            !sorted.cut_outs.is_empty() || sorted.files.iter().any(|path| Picture::at(path).is_some());
        let guides = if has_ink { catalog.faces() } else { Sources::default() };
        let (references, guesses) =
            References::gather(&sorted.files, sorted.cut_outs, unlabelled, trust, &guides, observer)?;
        Ok(Self {
            fonts: references.fonts.clone(),
            left_out: [references.left_out.clone(), sorted.left_out].concat(),
            references: references.into_vec(),
            guesses,
            language: sorted.language,
        })
    }

    pub(crate) fn characters(&self) -> CharSet {
        self.references.iter().map(|reference| reference.character).collect()
    }

    /// What the template was printed for, or else what these references are of.
    pub(crate) fn language(&self) -> Language {
        self.language.unwrap_or_else(|| Language::usual_for(&self.characters()))
    }

    /// The job's characters, or else the national set of that language.
    pub(crate) fn asked(&self, job: &Job) -> CharSet {
        job.characters.clone().unwrap_or_else(|| self.language().set().for_sentences())
    }

    /// A named set shows its region. A text alone does not, so the references count too.
    pub(crate) fn learn_options(&self, job: &Job) -> LearnOptions {
        let asked = self.asked(job);
        let is_set = Language::ALL.iter().any(|language| language.set().is_nearly_in(&asked));
        let region = match self.language {
            _ if is_set => Region::usual_for(&asked),
            Some(language) => language.region(),
            None => Region::usual_for(&(&asked | &self.characters())),
        };
        learn_options(job, region)
    }
}

pub(crate) fn open_engine(job: &Job) -> Result<Engine, PipelineError> {
    let model = job.model.as_ref().map(|path| Model::load(path, &job.device)).transpose()?;
    let catalog = Catalog::bundled()
        .with_own(Sources::open(&job.sources)?.0)
        .with_fallbacks(Sources::open(&job.fallback_sources)?.0);
    Ok(match model {
        Some(model) => Engine::new(model, catalog),
        None => Engine::bundled(catalog, &job.device),
    })
}

/// With the forms of the job's region, or else of the `usual` one.
pub(crate) fn learn_options(job: &Job, usual: Region) -> LearnOptions {
    let region = job.region.unwrap_or(usual);
    // Whoever names a model wants to see it draw, also for handwriting.
    let donors = if job.model.is_some() { Donors::Outlines } else { Donors::References };
    let options = LearnOptions { adaptation: job.adaptation, region, donors, ..LearnOptions::default() };
    match job.own_parts {
        OwnParts::Preferred => options,
        // The network draws nothing, so it need not be tuned.
        OwnParts::Only => LearnOptions { adaptation: Adaptation::with_steps(0), ..options },
        OwnParts::Unused => LearnOptions { donors: Donors::None, ..options },
    }
}

pub(crate) fn draw_options(job: &Job) -> DrawOptions {
    DrawOptions { own_parts_only: job.own_parts == OwnParts::Only, ..DrawOptions::default() }
}

/// The characters to draw: those `asked` for, except the `given` ones.
pub(crate) fn wanted(
    catalog: &Catalog,
    asked: &CharSet,
    given: &CharSet,
) -> Result<Vec<char>, PipelineError> {
    let possible = &(asked & &catalog.coverage()) | given;
    if possible.len() > Font::MAX_CHARACTERS {
        return Err(ExportError::TooManyCharacters(possible.len()).into());
    }
    if !asked.is_empty() && asked.is_disjoint(&possible) {
        return Err(PipelineError::UnknownCharacters(asked.iter().take(20).collect()));
    }
    Ok(Vec::from_iter(asked - given))
}
