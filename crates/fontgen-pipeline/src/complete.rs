//! Adds the characters that a font lacks, in its own style.

use crate::inputs::{Samples, draw_options, learn_options, open_engine, wanted};
use crate::original::Original;
use crate::output::{Extras, Format, Output};
use crate::{Coverage, Job, OwnParts, PipelineError, Progress, Summary};
use fontgen_data::{
    CharSet, DataError, Decomposition, Face, NamedSet, Observer, Recogniser, Reference, Region, Script,
};
use fontgen_engine::{Adaptation, Donors, Draft, DrawOptions, Engine, Host, LearnOptions, Reason};
use fontgen_export::{FamilyName, Font, check_extensible};
use std::collections::BTreeSet;

/// Glyphs that are looked at as references. More teach nothing more in the steps that there are.
const CANDIDATES: usize = 1200;
/// With fewer of the missing letters' own script, the font's other letters serve too.
const ENOUGH: usize = 64;
/// Candidates that are looked at between two looks at the observer.
const CHUNK: usize = 256;

/// What [`complete`] writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Extent {
    /// The font with its new glyphs, as `.ttf` or `.woff2`, or a UFO as `.ufo`.
    #[default]
    Whole,
    /// Only the new glyphs, in any format. As a font, it goes after the original in a fallback list.
    OnlyMissing,
}

/// Adds the job's characters to the font or UFO that is its one reference. Start from [`Job::completing`].
///
/// The new glyphs take the font's size, weight, baseline and advance. Its own keep their ids, and the
/// tables that go by those keep working. The result has another family name, and the font is not changed.
pub fn complete(
    job: &Job,
    extent: Extent,
    progress: impl FnMut(Progress) + Send,
) -> Result<Summary, PipelineError> {
    let observer = Observer::new(progress).with_flag(&job.cancel);
    observer.run(|| run(job, extent, &observer))
}

fn run(job: &Job, extent: Extent, observer: &Observer) -> Result<Summary, PipelineError> {
    let [path] = &job.references[..] else { return Err(PipelineError::OneFont) };
    let output = Output::check(job, false, &[])?;
    let original = Original::open(path)?;
    match (extent, &original, output.format) {
        (Extent::OnlyMissing, ..) | (_, Original::Ufo(_), Format::Ufo) => {}
        (_, Original::File(_), Format::Ttf | Format::Woff2) => {}
        (_, Original::File(_), _) => return Err(PipelineError::WholeFormat { path: job.output.clone() }),
        (_, Original::Ufo(_), _) => return Err(PipelineError::WholeUfo { path: job.output.clone() }),
    }
    let face = original.face();
    let family = new_family(job, &output, face)?;
    let had = face.characters_observed(observer).map_err(|error| match error {
        DataError::Source(source) => DataError::Font { path: path.clone(), source },
        error => error,
    })?;
    let asked = match &job.characters {
        None if job.replace.is_empty() => NamedSet::usual_for(&had).for_sentences(),
        characters => characters.iter().flatten().chain(&job.replace).copied().collect(),
    };
    let coverage = Coverage { had: asked.intersection(&had).count(), wanted: asked.len() };
    let engine = open_engine(job)?;
    let kept = &had - &job.replace;
    let lacking = &asked - &kept;
    if lacking.is_empty() {
        return Err(PipelineError::NothingMissing { path: path.clone(), wanted: coverage.wanted });
    }
    let mut missing = wanted(engine.catalog(), &lacking, &CharSet::new())?;
    if extent == Extent::Whole {
        let added = engine.catalog().coverage().intersection(&lacking).count();
        check_extensible(face, added)
            .map_err(|source| PipelineError::Incompletable { path: path.clone(), source })?;
    }

    let references = choose_references(&engine, face, &kept, &missing, observer)?;
    if references.is_empty() {
        return Err(DataError::NoCjkReference { path: path.clone() }.into());
    }
    let mut options = learn_options(job, Region::usual_for(&telling(job, &asked, &had)));
    if job.own_parts != OwnParts::Unused {
        options.donors = Donors::Library(original.library(&kept).into());
    }
    let mut draft = Draft::new(Font::supplementing(family, face), engine.model());
    draft.credit([face.clone()]);
    let drawing = DrawOptions { host: Some(Host::new(face, &references)), ..draw_options(job) };
    // Tuning takes most of the time, and glyphs of own parts alone do not need it.
    if job.own_parts == OwnParts::Preferred && options.adaptation.steps > 0 {
        let untuned = LearnOptions { adaptation: Adaptation::with_steps(0), ..options.clone() };
        let only = DrawOptions { own_parts_only: true, ..drawing.clone() };
        engine
            .learn(&references, &untuned, &observer.muted())?
            .draw_into(&mut draft, &missing, &only, observer)?;
        let lacking_parts = draft.omissions().filter(|omission| omission.reason != Reason::NoSource);
        missing = lacking_parts.map(|omission| omission.character).collect();
    }
    if !missing.is_empty() {
        engine.learn(&references, &options, observer)?.draw_into(&mut draft, &missing, &drawing, observer)?;
    }
    if draft.character_count() == 0 {
        return Err(if drawing.own_parts_only {
            PipelineError::NoOwnParts
        } else {
            PipelineError::NothingDrawn
        });
    }

    let samples = Samples { references, ..Samples::default() };
    let base = (extent == Extent::Whole).then_some(&original);
    output.write(&draft, Extras { samples: &[&samples], base, ..Extras::default() }, observer)?;
    let summary = Summary::new(&draft, engine.model(), &[&samples], options.region);
    let set = (job.characters.is_none() && job.replace.is_empty()).then(|| NamedSet::usual_for(&had));
    Ok(Summary { references: samples.references.len(), coverage: Some(coverage), set, ..summary })
}

/// The characters that show whose forms are wanted.
fn telling(job: &Job, asked: &CharSet, had: &CharSet) -> CharSet {
    // Characters are mostly replaced because the text is of another region than the font.
    let held =
        |characters: &CharSet| NamedSet::usual_for(characters).for_sentences().intersection(asked).count();
    let is_foreign = !job.replace.is_empty() && held(asked) > held(had);
    // A few characters alone do not show their region, but the font's own do.
    if asked.len() < had.len() / 4 && !is_foreign { asked | had } else { asked.clone() }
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

/// The font's letters of the missing ones' script that show the most components, without the eighth that are least like
/// the source fonts': those are mostly other regional forms, or placeholders.
fn choose_references(
    engine: &Engine,
    face: &Face,
    had: &CharSet,
    missing: &[char],
    observer: &Observer,
) -> Result<Vec<Reference>, PipelineError> {
    let scripts = BTreeSet::from_iter(missing.iter().filter_map(|&character| Script::of(character)));
    let letters = CharSet::from_iter(
        had.intersection(&engine.catalog().everyday_coverage())
            .copied()
            .filter(|&character| Script::of(character).is_some()),
    );
    let alike = CharSet::from_iter(
        letters.iter().copied().filter(|&c| Script::of(c).is_some_and(|script| scripts.contains(&script))),
    );
    let pool = if alike.len() >= ENOUGH { alike } else { letters };
    let mut candidates = Vec::new();
    for candidate in Decomposition::built_in().covering(&pool, &pool).take(CANDIDATES) {
        observer.check()?;
        candidates.push(candidate);
    }

    let size = engine.model().size();
    let guides = engine.catalog().guides();
    let mut scored = Vec::new();
    for candidates in candidates.chunks(CHUNK) {
        observer.check()?;
        let references = Reference::from_face(face, candidates, size)?;
        let characters = Vec::from_iter(references.iter().map(|reference| reference.character));
        for (reference, guide) in references.into_iter().zip(guides.render(&characters, size)?) {
            if let Some((_, guide)) = guide {
                scored.push((Recogniser::dissimilarity(&reference.raster, &guide.glyph), reference));
            }
        }
    }
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    scored.truncate(scored.len() - scored.len() / 8);
    let mut references = Vec::from_iter(scored.into_iter().map(|(_, reference)| reference));
    references.sort_by_key(|reference| reference.character);
    Ok(references)
}
