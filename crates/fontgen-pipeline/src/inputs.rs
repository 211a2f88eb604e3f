//! Opens what a job names.

use crate::{Job, PipelineError};
use fontgen_data::{CharSet, Face, NamedSet, OutputFile, References, Script, Sources, has_extension};
use fontgen_export::{ExportError, FamilyName, Font};
use fontgen_models::{Imitator, Model, bundled_sources};
use std::collections::BTreeMap;
use std::path::PathBuf;

pub(crate) struct Inputs {
    pub(crate) imitator: Imitator,
    /// The job's own source fonts, then the bundled ones.
    guides: Sources,
}

/// References, with the picture behind each character that is only a guess.
pub(crate) struct Samples {
    pub(crate) references: References,
    pub(crate) guesses: BTreeMap<char, PathBuf>,
}

/// Refuses an output that cannot be written, before any work. It may have one of `endings`.
pub(crate) fn check_output(
    job: &Job,
    endings: &[&str],
    more_inputs: &[PathBuf],
) -> Result<FamilyName, PipelineError> {
    if !has_extension(&job.output, endings) {
        let path = job.output.clone();
        return Err(if endings == ["ttf"] {
            PipelineError::Format { path }
        } else {
            PipelineError::MixFormat { path }
        });
    }
    let stem = job.output.file_stem().unwrap_or_default().to_string_lossy();
    let family = FamilyName::new(job.family.as_deref().unwrap_or(&stem))?;
    let inputs = job.references.iter().chain(&job.sources).chain(&job.model).chain(more_inputs);
    OutputFile::check(&job.output, inputs.map(PathBuf::as_path))?;
    Ok(family)
}

impl Inputs {
    pub(crate) fn open(job: &Job) -> Result<Self, PipelineError> {
        let model = job
            .model
            .as_ref()
            .map_or_else(|| Ok(Model::bundled(&job.device)), |path| Model::load(path, &job.device))?;
        let own = Sources(job.sources.iter().map(|path| Face::open(path)).collect::<Result<_, _>>()?);
        let bundled = bundled_sources();
        let guides = Sources([&own.0[..], &bundled.0].concat());
        let mut imitator = Imitator::new(model, own, bundled);
        imitator.adaptation = job.adaptation;
        Ok(Self { imitator, guides })
    }

    pub(crate) fn adaptation_steps(&self) -> usize {
        self.imitator.model().adaptation_steps(self.imitator.adaptation)
    }

    pub(crate) fn samples(&self, job: &Job, paths: &[PathBuf]) -> Result<Samples, PipelineError> {
        let (references, guesses) = match job.unlabelled {
            true => References::load_unlabelled(paths, &self.guides)?,
            false => (References::load(paths, &self.guides)?, BTreeMap::new()),
        };
        let letters =
            Vec::from_iter(references.characters().into_iter().filter(|&c| Script::of(c).is_some()));
        for chunk in letters.chunks(16) {
            if self.guides.render(chunk, 16)?.iter().any(Option::is_some) {
                return Ok(Samples { references, guesses });
            }
        }
        Err(PipelineError::UnknownReferences(letters.iter().take(20).collect()))
    }

    /// The characters to draw: those asked for, except the `given` ones.
    pub(crate) fn wanted(
        &self,
        job: &Job,
        samples: &Samples,
        given: &CharSet,
    ) -> Result<Vec<char>, PipelineError> {
        let usual = || NamedSet::usual_for(&samples.references.characters()).for_sentences();
        let asked = job.characters.clone().unwrap_or_else(usual);
        let mapped: CharSet = self.guides.0.iter().flat_map(Face::mapped).collect();
        let possible = &(&asked & &mapped) | given;
        if possible.len() > Font::MAX_CHARACTERS {
            return Err(ExportError::TooManyCharacters(possible.len()).into());
        }
        if !asked.is_empty() && asked.is_disjoint(&possible) {
            return Err(PipelineError::UnknownCharacters(asked.iter().take(20).collect()));
        }
        Ok(Vec::from_iter(&asked - given))
    }
}
