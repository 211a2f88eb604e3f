//! Opens what a job names.

use crate::{Job, PipelineError, pages};
use fontgen_data::{CharSet, Face, NamedSet, References, Region, Script, Sources};
use fontgen_export::{ExportError, Font};
use fontgen_models::{Imitator, Model, bundled_sources, regional_sources};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub(crate) struct Inputs {
    pub(crate) model: Model,
    own: Sources,
    bundled: Sources,
    /// The job's own source fonts, then the bundled ones.
    pub(crate) guides: Sources,
}

/// References, with the picture behind each character that is only a guess.
pub(crate) struct Samples {
    pub(crate) references: References,
    pub(crate) guesses: BTreeMap<char, PathBuf>,
}

impl Samples {
    /// What the region goes by. A short text alone does not show it, so the references count too.
    pub(crate) fn all_characters(&self, job: &Job) -> CharSet {
        &self.asked(job) | &self.references.characters()
    }

    /// The job's characters, or else the usual set of these references' script.
    pub(crate) fn asked(&self, job: &Job) -> CharSet {
        job.characters
            .clone()
            .unwrap_or_else(|| NamedSet::usual_for(&self.references.characters()).for_sentences())
    }
}

impl Inputs {
    pub(crate) fn open(job: &Job) -> Result<Self, PipelineError> {
        let model = job
            .model
            .as_ref()
            .map_or_else(|| Ok(Model::bundled(&job.device)), |path| Model::load(path, &job.device))?;
        let own = Sources::open(&job.sources)?;
        let bundled = bundled_sources();
        let guides = Sources([&own.0[..], &bundled.0].concat());
        Ok(Self { model, own, bundled, guides })
    }

    /// With the forms of the job's region, or else of the one that `characters` belong to.
    pub(crate) fn imitator(&self, job: &Job, characters: &CharSet) -> Imitator {
        let regional = regional_sources(job.region.unwrap_or_else(|| Region::usual_for(characters)));
        let mut imitator =
            Imitator::new(self.model.clone(), self.own.clone(), self.bundled.clone()).with_regional(regional);
        imitator.adaptation = job.adaptation;
        imitator
    }

    pub(crate) fn samples(&self, job: &Job, paths: &[PathBuf]) -> Result<Samples, PipelineError> {
        let sorted = pages::sort_out(References::files(paths)?, job.unlabelled)?;
        let (mut references, guesses) =
            References::gather(&sorted.files, sorted.cut_outs, job.unlabelled, &self.guides)?;
        references.left_out.extend(sorted.empty_pages);
        let letters =
            Vec::from_iter(references.characters().into_iter().filter(|&c| Script::of(c).is_some()));
        for chunk in letters.chunks(16) {
            if self.guides.render(chunk, 16)?.iter().any(Option::is_some) {
                return Ok(Samples { references, guesses });
            }
        }
        Err(PipelineError::UnknownReferences(letters.iter().take(20).collect()))
    }

    /// The characters that some source font maps.
    pub(crate) fn mapped(&self) -> CharSet {
        self.guides.0.iter().flat_map(Face::mapped).collect()
    }

    /// The characters to draw: those `asked` for, except the `given` ones.
    pub(crate) fn wanted(&self, asked: CharSet, given: &CharSet) -> Result<Vec<char>, PipelineError> {
        let possible = &(&asked & &self.mapped()) | given;
        if possible.len() > Font::MAX_CHARACTERS {
            return Err(ExportError::TooManyCharacters(possible.len()).into());
        }
        if !asked.is_empty() && asked.is_disjoint(&possible) {
            return Err(PipelineError::UnknownCharacters(asked.iter().take(20).collect()));
        }
        Ok(Vec::from_iter(&asked - given))
    }
}
