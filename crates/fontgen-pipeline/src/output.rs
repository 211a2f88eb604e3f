//! Checks and writes what a job makes.

use crate::inputs::Samples;
use crate::original::Original;
use crate::summary::{SUGGESTIONS, origins};
use crate::{Job, PipelineError};
use fontgen_data::{
    CharSet, DataError, Face, Glyph, Observer, OutputFile, OutputFolder, References, Sheet, has_extension,
};
use fontgen_engine::Draft;
use fontgen_export::{FamilyName, Font, Proof, to_woff2};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Ttf,
    Woff2,
    Ufo,
    Pictures,
    /// Only a mix has one.
    Sheet,
}

pub(crate) struct Output<'a> {
    job: &'a Job,
    pub(crate) format: Format,
    pub(crate) family: FamilyName,
}

/// What some outputs need beside the draft.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extras<'a> {
    /// The references that a proof shows.
    pub(crate) samples: &'a [&'a Samples],
    /// A font whose own glyphs go into the file too.
    pub(crate) base: Option<&'a Original>,
    /// The glyphs of a sheet.
    pub(crate) rows: &'a [Vec<Glyph>],
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        let endings = [("ttf", Self::Ttf), ("woff2", Self::Woff2), ("ufo", Self::Ufo), ("png", Self::Sheet)];
        let is_folder = path.extension().is_none()
            || path.is_dir()
            || path.to_string_lossy().ends_with(std::path::is_separator);
        let named = endings.into_iter().find(|(ending, _)| has_extension(path, &[ending]));
        named.map(|(_, format)| format).or(is_folder.then_some(Self::Pictures))
    }

    pub(crate) fn is_folder(self) -> bool {
        matches!(self, Self::Ufo | Self::Pictures)
    }
}

impl<'a> Output<'a> {
    /// Refuses what cannot be written, before any work.
    pub(crate) fn check(
        job: &'a Job,
        may_be_sheet: bool,
        more_inputs: &[PathBuf],
    ) -> Result<Self, PipelineError> {
        let format = Format::of(&job.output).filter(|&format| may_be_sheet || format != Format::Sheet);
        let format = format.ok_or_else(|| PipelineError::Format { path: job.output.clone() })?;
        if job.svg && format != Format::Pictures {
            return Err(PipelineError::SvgFolder { path: job.output.clone() });
        }
        let stem = job.output.file_stem().unwrap_or("Untitled".as_ref()).to_string_lossy();
        let family = FamilyName::new(job.family.as_deref().unwrap_or(&stem))?;

        let references = [&job.references, more_inputs].concat();
        // A picture could replace one in a folder of references.
        let references = if format == Format::Sheet { References::files(&references)? } else { references };
        let inputs = || {
            references
                .iter()
                .chain(&job.sources)
                .chain(&job.fallback_sources)
                .chain(&job.model)
                .map(PathBuf::as_path)
        };
        if let Some(proof) = &job.proof {
            let [page, output] =
                [proof, &job.output].map(|path| std::path::absolute(path).unwrap_or_default());
            if !has_extension(proof, &["html", "htm"]) || page.starts_with(output) {
                return Err(PipelineError::ProofPath { path: proof.clone() });
            }
            OutputFile::check(proof, inputs())?;
        }
        if format.is_folder() {
            OutputFolder::create(&job.output)?;
        } else {
            OutputFile::check(&job.output, inputs())?;
        }
        let output = Self { job, format, family };
        output.check_replaceable()?;
        Ok(output)
    }

    fn check_replaceable(&self) -> Result<(), DataError> {
        if self.job.force {
            return Ok(());
        }
        if let Some(proof) = &self.job.proof {
            Proof::FILE_KIND.check_replaceable(proof)?;
        }
        match self.format {
            Format::Ttf | Format::Woff2 => Font::FILE_KIND.check_replaceable(&self.job.output),
            Format::Sheet => Sheet::FILE_KIND.check_replaceable(&self.job.output),
            Format::Ufo | Format::Pictures => Ok(()),
        }
    }

    /// The proof is replaced last, so that it never shows a font that was not written.
    pub(crate) fn write(
        &self,
        draft: &Draft,
        extras: Extras,
        observer: &Observer,
    ) -> Result<(), PipelineError> {
        let Job { output: path, proof, svg, .. } = self.job;
        let font = draft.to_font();
        let ttf = match extras.base {
            Some(base) => font.added_to(base.face())?,
            None => font.to_ttf()?,
        };
        observer.check()?;
        let proof = match proof {
            Some(path) => {
                Some(OutputFile::with_contents(path, Self::proof(draft, extras.samples, &ttf)?.as_bytes())?)
            }
            None => None,
        };
        if self.format.is_folder() {
            let folder = OutputFolder::create(path)?;
            match self.format {
                Format::Ufo if let Some(Original::Ufo(base)) = extras.base => {
                    base.write_with(&font, &folder)?
                }
                Format::Ufo => font.write_ufo(&folder)?,
                _ if *svg => font.write_svgs(&folder)?,
                _ => font.write_pngs(&folder)?,
            }
            observer.check()?;
            folder.commit()?;
        } else {
            let bytes = match self.format {
                Format::Woff2 => to_woff2(&ttf)?,
                Format::Sheet => Sheet::grid(extras.rows).to_png().map_err(DataError::writing(path))?,
                _ => ttf,
            };
            observer.check()?;
            // Someone may have saved a file there while the job ran.
            self.check_replaceable()?;
            OutputFile::save(path, &bytes)?;
        }
        if let Some(proof) = proof {
            proof.commit()?;
        }
        Ok(())
    }

    fn proof(draft: &Draft, samples: &[&Samples], ttf: &[u8]) -> Result<String, DataError> {
        let references = samples.iter().flat_map(|samples| &samples.references);
        let doubtful = Vec::from_iter(draft.findings().into_iter().map(|(character, _)| character));
        let origins = origins(draft);
        let generated = CharSet::from_iter(origins.keys().copied());
        let suggestions =
            draft.suggestions(SUGGESTIONS).into_iter().map(|next| (next.character, next.completes));
        let proof = Proof {
            family: draft.family().as_str(),
            ttf,
            characters: &Face::from_bytes(ttf, 0)?.mapped().collect(),
            references: &Vec::from_iter(references.map(|reference| (reference.character, &reference.raster))),
            doubtful: &doubtful,
            others: &Vec::from_iter(&generated - &doubtful.iter().copied().collect()),
            origins: &origins,
            suggestions: &Vec::from_iter(suggestions),
        };
        Ok(proof.to_html())
    }
}
