//! Interpolation between two styles or between characters, as a sheet or as a font.

use crate::inputs::{Samples, open_engine, wanted};
use crate::output::{Extras, Format, Output};
use crate::{Job, PipelineError, Progress, Stage, Summary};
use fontgen_data::settings::check_range;
use fontgen_data::{CharSet, Glyph, Observer, Script, spread};
use fontgen_engine::{Donors, Draft, DrawOptions, Engine, LearnOptions, lf_font};
use fontgen_export::Font;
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
    progress: impl FnMut(Progress) + Send,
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
    for &share in shares {
        check_range("share", share, 0.0..=1.0)?;
    }
    let observer = &Observer::new(progress).with_flag(&job.cancel);
    observer.run(|| {
        let mix = Mix { job, engine: open_engine(job)?, output, shares, is_sheet, observer };
        match between {
            Between::Styles(others) => mix.styles(others),
            Between::Characters(pairs) => mix.characters(pairs),
        }
    })
}

struct Mix<'a, 'b> {
    job: &'a Job,
    engine: Engine,
    output: Output<'a>,
    shares: &'a [f32],
    is_sheet: bool,
    observer: &'a Observer<'b>,
}

impl Mix<'_, '_> {
    fn styles(&self, others: &[PathBuf]) -> Result<Summary, PipelineError> {
        let Self { job, engine, observer, .. } = self;
        let first = Samples::read(job, &job.references, engine.catalog(), observer)?;
        let second = Samples::read(job, others, engine.catalog(), observer)?;
        let mut wanted = wanted(engine.catalog(), &first.asked(job), &CharSet::new())?;
        if self.is_sheet {
            if job.characters.is_none() {
                wanted.retain(|&character| Script::of(character).is_some());
                wanted = spread(&wanted, SHOWN).copied().collect();
            }
            self.check_count(wanted.len())?;
        }
        let styles = engine.learn_pair(
            [&first.references, &second.references],
            &first.learn_options(job),
            observer,
        )?;

        let samples = [&first, &second];
        let mut draft = self.draft(&samples);
        let mut rows = Vec::new();
        let options = DrawOptions::default();
        if self.is_sheet {
            for (index, &share) in self.shares.iter().enumerate() {
                let drawn =
                    styles.at(share)?.draw(&wanted, &options, &observer.part(index, self.shares.len()))?;
                rows.push(drawn.iter().flatten().map(|glyph| glyph.raster.clone()).collect());
                // The summary and the proof are of the first row.
                if index == 0 {
                    draft.insert(drawn);
                }
            }
        } else {
            styles.at(self.shares[0])?.draw_into(&mut draft, &wanted, &options, observer)?;
        }
        let set = job.characters.is_none().then(|| first.language().set());
        Ok(Summary { set, ..self.save(&draft, &samples, &rows)? })
    }

    fn characters(&self, pairs: &[[char; 2]]) -> Result<Summary, PipelineError> {
        let Self { job, engine, observer, .. } = self;
        self.check_count(pairs.len())?;
        let samples = Samples::read(job, &job.references, engine.catalog(), observer)?;
        lf_font::factorised(engine.model())?;
        let options = LearnOptions { donors: Donors::None, ..samples.learn_options(job) };
        let session = engine.learn(&samples.references, &options, observer)?;

        let mut draft = self.draft(&[&samples]);
        let mut rows = Vec::new();
        let mut codes = '\u{E000}'..;
        for &pair in pairs {
            let mut glyphs = lf_font::draw_between(&session, pair, self.shares, observer)?;
            rows.push(glyphs.iter().map(|glyph| glyph.raster.clone()).collect());
            for (glyph, code) in glyphs.iter_mut().zip(&mut codes) {
                glyph.character = code;
            }
            draft.insert(glyphs.into_iter().map(Ok));
            observer.report(Stage::Drawing, rows.len(), pairs.len())?;
        }
        self.save(&draft, &[&samples], &rows)
    }

    fn check_count(&self, lines: usize) -> Result<(), PipelineError> {
        let count = lines * self.shares.len();
        if count <= LIMIT { Ok(()) } else { Err(PipelineError::LargeMix { count, limit: LIMIT }) }
    }

    fn draft(&self, samples: &[&Samples]) -> Draft {
        let mut draft = Draft::new(Font::new(self.output.family.clone()), self.engine.model());
        draft.credit(samples.iter().flat_map(|samples| samples.fonts.clone()));
        draft
    }

    fn save(
        &self,
        draft: &Draft,
        samples: &[&Samples],
        rows: &[Vec<Glyph>],
    ) -> Result<Summary, PipelineError> {
        if draft.character_count() == 0 {
            return Err(PipelineError::NothingDrawn);
        }
        self.output.write(draft, Extras { samples, rows, base: None }, self.observer)?;
        Ok(Summary::new(draft, self.engine.model(), samples, samples[0].learn_options(self.job).region))
    }
}
