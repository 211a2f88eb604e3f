//! Interpolation between two styles or between characters, as a sheet or as a font.

use crate::assembly::{Assembly, Finished};
use crate::inputs::Inputs;
use crate::output::{Format, Output};
use crate::{Job, PipelineError, Progress, Stage, Summary};
use fontgen_data::{CharSet, Glyph, Script, Sheet, spread};
use fontgen_export::Font;
use fontgen_models::{ModelError, Reviewed};
use std::path::PathBuf;

/// The most glyphs of a sheet, or between characters.
const LIMIT: usize = 4096;
/// A sheet's characters, unless they are chosen.
const SHOWN: usize = 10;
const SHARES: [f32; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// What [`mix`] goes between.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Between {
    /// From the job's references to these. A sheet has a row for each share, and a font has one share.
    Styles(Vec<PathBuf>),
    /// From the first character of each pair to the second, which only LF-Font can do. A sheet has a row
    /// for each pair, and a font has those rows' glyphs from U+E000 on.
    Characters(Vec<[char; 2]>),
}

/// Writes a `.png` sheet, or a font in any format, of what lies `shares` of the way, each from 0 to 1.
///
/// With no shares, a font between styles lies halfway, and anything else goes in quarters.
pub fn mix(
    job: &Job,
    between: &Between,
    shares: &[f32],
    mut progress: impl FnMut(Progress) + Send,
) -> Result<Summary, PipelineError> {
    let others = if let Between::Styles(others) = between { &others[..] } else { &[] };
    let output = Output::check(job, true, others)?;
    let is_sheet = output.format == Format::Sheet;
    let shares = match (shares, between) {
        ([], Between::Styles(_)) if !is_sheet => &[0.5],
        ([_, _, ..], Between::Styles(_)) if !is_sheet => return Err(PipelineError::SeveralShares),
        ([], _) => &SHARES[..],
        _ => shares,
    };
    shares.iter().try_for_each(|&share| ModelError::check_range("share", share, 0.0..=1.0))?;
    rayon::scope(|_| {
        let progress = &mut |stage, done, total| progress(Progress { stage, done, total });
        let mixer = Mixer { job, inputs: Inputs::open(job)?, output, shares, is_sheet };
        match between {
            Between::Styles(others) => mixer.styles(others, progress),
            Between::Characters(pairs) => mixer.characters(pairs, progress),
        }
    })
}

struct Mixer<'a> {
    job: &'a Job,
    inputs: Inputs,
    output: Output<'a>,
    shares: &'a [f32],
    is_sheet: bool,
}

impl Mixer<'_> {
    fn styles(
        &self,
        others: &[PathBuf],
        progress: &mut dyn FnMut(Stage, usize, usize),
    ) -> Result<Summary, PipelineError> {
        let Self { job, inputs, .. } = self;
        let samples = vec![inputs.samples(job, &job.references)?, inputs.samples(job, others)?];
        let mut wanted = inputs.wanted(samples[0].asked(job), &CharSet::new())?;
        if self.is_sheet {
            if job.characters.is_none() {
                wanted.retain(|&character| Script::of(character).is_some());
                wanted = spread(&wanted, SHOWN).copied().collect();
            }
            self.check_count(wanted.len())?;
        }
        let (glyphs, steps) = (
            [0, 1].map(|end| &samples[end].references.glyphs),
            2 * inputs.model.adaptation_steps(job.adaptation),
        );
        let imitator = inputs.imitator(job, &samples[0].all_characters(job));
        let spectrum = imitator.learn_both(glyphs, |done| progress(Stage::Adapting, done, steps))?;

        let first = spectrum.at(self.shares[0])?;
        let (mut assembly, mut rows) =
            (Assembly::new(Font::new(self.output.family.clone()), first.sources(), job), Vec::new());
        assembly.draw(wanted.clone(), &first, |done, total| progress(Stage::Drawing, done, total))?;
        if self.is_sheet {
            wanted.retain(|&character| first.obstacle(character).is_none());
            for &share in self.shares {
                rows.push(
                    spectrum.at(share)?.draw(&wanted)?.into_iter().flatten().map(|made| made.glyph).collect(),
                );
            }
        }
        self.save(assembly.finish(&inputs.model, samples), &rows)
    }

    fn characters(
        &self,
        pairs: &[[char; 2]],
        progress: &mut dyn FnMut(Stage, usize, usize),
    ) -> Result<Summary, PipelineError> {
        let Self { job, inputs, .. } = self;
        self.check_count(pairs.len())?;
        let samples = inputs.samples(job, &job.references)?;
        let imitator = inputs.imitator(job, &samples.all_characters(job));
        if !imitator.has_factors() {
            return Err(ModelError::NotFactorised.into());
        }
        let style = imitator.learn(&samples.references.glyphs, |_| {})?;
        let (mut assembly, mut rows, mut codes) = (
            Assembly::new(Font::new(self.output.family.clone()), style.sources(), job),
            Vec::new(),
            '\u{E000}'..,
        );
        for &pair in pairs {
            let made = style.draw_between(pair, self.shares)?;
            rows.push(made.iter().map(|made| made.glyph.clone()).collect());
            assembly.add(
                &Vec::from_iter(codes.by_ref().take(made.len())),
                &Vec::from_iter(
                    made.into_iter().map(|made| Some(Reviewed { made, doubt: None, is_redrawn: false })),
                ),
            );
            progress(Stage::Drawing, rows.len(), pairs.len());
        }
        self.save(assembly.finish(&inputs.model, vec![samples]), &rows)
    }

    fn check_count(&self, lines: usize) -> Result<(), PipelineError> {
        let count = lines * self.shares.len();
        if count <= LIMIT { Ok(()) } else { Err(PipelineError::LargeMix { count, limit: LIMIT }) }
    }

    fn save(&self, finished: Finished, rows: &[Vec<Glyph>]) -> Result<Summary, PipelineError> {
        if finished.summary.characters == 0 {
            return Err(PipelineError::NothingDrawn);
        }
        let summary = self.output.write(finished, None)?;
        if self.is_sheet {
            Sheet::grid(rows).save(&self.job.output)?;
        }
        Ok(summary)
    }
}
