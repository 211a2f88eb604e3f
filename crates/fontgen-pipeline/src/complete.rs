//! Adds the characters that a font lacks, in its own style.

use crate::assembly::Assembly;
use crate::inputs::{Inputs, Samples};
use crate::layout::Host;
use crate::output::Output;
use crate::{Coverage, Job, PipelineError, Progress, Stage, Summary};
use fontgen_data::{
    CharSet, DataError, Decomposition, Face, NamedSet, Recogniser, References, Script, spread,
};
use fontgen_export::{FamilyName, Font, check_extensible};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Glyphs that are looked at as references. More teach nothing more in the steps that there are.
const CANDIDATES: usize = 1200;
/// With fewer of the missing letters' own script, the font's other letters serve too.
const ENOUGH: usize = 64;

/// What [`complete`] writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    /// The font with its new glyphs, as `.ttf` or `.woff2`.
    #[default]
    Whole,
    /// Only the new glyphs, in any format. As a font, it goes after the original in a fallback list.
    OnlyMissing,
}

/// Adds the job's characters to the font that is its one reference. Start from [`Job::completing`].
///
/// The new glyphs take the font's size, weight, baseline and advance. Its own keep their ids, and the
/// tables that go by those keep working. The result has another family name, and the font is not changed.
pub fn complete(
    job: &Job,
    extent: Extent,
    mut progress: impl FnMut(Progress) + Send,
) -> Result<Summary, PipelineError> {
    rayon::scope(|_| run(job, extent, &mut |stage, done, total| progress(Progress { stage, done, total })))
}

fn run(
    job: &Job,
    extent: Extent,
    progress: &mut dyn FnMut(Stage, usize, usize),
) -> Result<Summary, PipelineError> {
    let [path] = &job.references[..] else { return Err(PipelineError::OneFont) };
    let output = Output::check(job, false, &[])?;
    if extent == Extent::Whole && output.format.is_folder() {
        return Err(PipelineError::WholeFormat { path: job.output.clone() });
    }
    let face = Face::open(path)?;
    let family = new_family(job, &output, &face)?;
    let had = face.characters().map_err(|source| DataError::Font { path: path.clone(), source })?;
    let asked = job.characters.clone().unwrap_or_else(|| NamedSet::usual_for(&had).for_sentences());
    let (coverage, inputs) =
        (Coverage { had: asked.intersection(&had).count(), wanted: asked.len() }, Inputs::open(job)?);
    if coverage.had == coverage.wanted {
        return Err(PipelineError::NothingMissing { path: path.clone(), wanted: coverage.wanted });
    }
    let missing = inputs.wanted(&asked - &had, &CharSet::new())?;
    if extent == Extent::Whole {
        let refused = |source| PipelineError::Incompletable { path: path.clone(), source };
        check_extensible(&face, inputs.mapped().intersection(&(&asked - &had)).count()).map_err(refused)?;
    }

    let references = choose_references(path, &face, &had, &missing, &inputs)?;
    let (host, steps) =
        (Host::new(&face, &references.characters())?, inputs.model.adaptation_steps(job.adaptation));
    // A few characters alone do not show their region, but the font's own do.
    let imitator = inputs.imitator(job, &if asked.len() < had.len() / 4 { &asked | &had } else { asked });
    let style = imitator.learn(&references.glyphs, |done| progress(Stage::Adapting, done, steps))?;
    let mut assembly = Assembly::new(Font::supplementing(family, &face), style.sources(), job).hosted(host);
    assembly.draw(missing, &style, |done, total| progress(Stage::Drawing, done, total))?;

    let count = references.glyphs.len();
    let mut finished = assembly.finish(&inputs.model, vec![Samples { references, guesses: BTreeMap::new() }]);
    if finished.summary.characters == 0 {
        return Err(PipelineError::NothingDrawn);
    }
    (finished.summary.references, finished.summary.coverage) = (count, Some(coverage));
    output.write(finished, (extent == Extent::Whole).then_some(&face))
}

/// Systems would confuse two fonts of one name, and many licences reserve it.
fn new_family(job: &Job, output: &Output, face: &Face) -> Result<FamilyName, PipelineError> {
    let plain = |name: &str| {
        String::from_iter(name.to_lowercase().chars().filter(|character| character.is_alphanumeric()))
    };
    let name = output.family.as_str();
    match ([face.family(), face.name()].iter().any(|old| plain(old) == plain(name)), &job.family) {
        (false, _) => Ok(output.family.clone()),
        (true, None) => Ok(FamilyName::new(&format!("{name} Completed"))?),
        (true, Some(_)) => Err(PipelineError::SameFamily(name.to_owned())),
    }
}

/// The font's letters that have the missing ones' components, without the eighth that are least like
/// the source fonts': those are mostly other regional forms, or placeholders.
fn choose_references(
    path: &Path,
    face: &Face,
    had: &CharSet,
    missing: &[char],
    inputs: &Inputs,
) -> Result<References, PipelineError> {
    let scripts = BTreeSet::from_iter(missing.iter().filter_map(|&character| Script::of(character)));
    let letters = CharSet::from_iter(
        had.intersection(&inputs.mapped()).copied().filter(|&character| Script::of(character).is_some()),
    );
    let alike = CharSet::from_iter(
        letters.iter().copied().filter(|&c| Script::of(c).is_some_and(|script| scripts.contains(&script))),
    );
    let pool = if alike.len() >= ENOUGH { alike } else { letters };
    let wanted = spread(missing, 4000).copied().collect();
    let candidates = Vec::from_iter(Decomposition::built_in().covering(&pool, &wanted).take(CANDIDATES));

    let size = inputs.model.size();
    let (own, guides) = (face.render(&candidates, size)?, inputs.guides.render(&candidates, size)?);
    let scored =
        candidates.into_iter().zip(own.into_iter().zip(guides)).filter_map(|(character, (own, guide))| {
            let (own, guide) = (own?.glyph, guide?.1.glyph);
            Some((Recogniser::unlikeness(&own, &guide), character, own))
        });
    let mut scored = Vec::from_iter(scored);
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    scored.truncate(scored.len() - scored.len() / 8);
    if scored.is_empty() {
        return Err(DataError::NoCjkReference { path: path.to_owned() }.into());
    }
    let glyphs = scored.into_iter().map(|(_, character, glyph)| (character, glyph)).collect();
    Ok(References { glyphs, left_out: Vec::new(), fonts: vec![face.clone()] })
}
