//! The whole road: references, style, glyph images, outlines, font file.

use crate::styling::Targets;
use crate::{Job, PipelineError, Progress, Stage, Summary, layout};
use fontgen_data::{
    CharSet, Face, NamedSet, OutputFile, Placement, References, Rendered, Sources, has_extension,
};
use fontgen_export::{ExportError, FamilyName, Font, Outline, trace};
use fontgen_models::cf_font::Basis;
use fontgen_models::{Model, Sample, Style, bundled_sources};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// Characters whose images are in memory at once.
const CHUNK: usize = 256;

/// Makes a font from references and writes it. The same job gives the same bytes.
pub fn generate(job: &Job, mut progress: impl FnMut(Progress) + Send) -> Result<Summary, PipelineError> {
    // On a thread of the pool, the job works on each kernel itself instead of sleeping until it ends.
    rayon::scope(|_| run(job, &mut |stage, done, total| progress(Progress { stage, done, total })))
}

fn run(job: &Job, progress: &mut dyn FnMut(Stage, usize, usize)) -> Result<Summary, PipelineError> {
    let mut font = Font::new(check_output(job)?);
    let model = job
        .model
        .as_ref()
        .map_or_else(|| Ok(Model::bundled(&job.device)), |path| Model::load(path, &job.device))?;
    let own = job.sources.iter().map(|path| Face::open(path)).collect::<Result<Vec<_>, _>>()?;
    let bundled = bundled_sources().0;
    let guides = Sources([&own[..], &bundled].concat());
    let references = References::load(&job.references, &guides)?;
    let wanted = wanted(job, &references, &guides)?;

    let targets = Targets::new(&references);
    let sources = Sources([own, targets.rank(&model, &bundled)?].concat());
    let steps = model.adaptation_steps(job.adaptation);
    let style = targets.style(&model, &sources, job, |done| progress(Stage::Adapting, done, steps))?;
    let (wanted, undrawable) = drawable(wanted, &style);

    add_references(&mut font, &references, &sources)?;
    let reference_count = font.character_count();
    let framed = sources.framed(model.framing())?;
    let (mut missing, mut used) = (Vec::new(), BTreeSet::new());
    for (index, chunk) in wanted.chunks(CHUNK).enumerate() {
        for (&character, drawn) in chunk.iter().zip(draw(&style, &framed, chunk, model.size())?) {
            match drawn {
                Some(drawn) if font.insert(character, &drawn.outline, drawn.placement) => {
                    used.insert(drawn.source);
                }
                _ => missing.push(character),
            }
        }
        progress(Stage::Drawing, index * CHUNK + chunk.len(), wanted.len());
    }

    let used: Vec<&Face> = used.into_iter().map(|position| &sources.0[position]).collect();
    let inputs = Vec::from_iter(used.iter().copied().chain(&references.fonts));
    credit(&mut font, &inputs, model.basis());
    OutputFile::save(&job.output, &font.to_ttf()?)?;
    Ok(Summary {
        family: font.family.as_str().to_owned(),
        characters: font.character_count(),
        references: reference_count,
        missing,
        undrawable,
        sources: used.iter().map(|face| face.family()).collect(),
        basis: model.basis().map(Basis::names).unwrap_or_default(),
        instances: inputs.iter().filter_map(|face| Some((face.family(), face.instance()?))).collect(),
        left_out: references.left_out,
    })
}

fn check_output(job: &Job) -> Result<FamilyName, PipelineError> {
    if !has_extension(&job.output, &["ttf"]) {
        return Err(PipelineError::Format { path: job.output.clone() });
    }
    let stem = job.output.file_stem().unwrap_or_default().to_string_lossy();
    let family = FamilyName::new(job.family.as_deref().unwrap_or(&stem))?;
    OutputFile::check(
        &job.output,
        job.references.iter().chain(&job.sources).chain(&job.model).map(PathBuf::as_path),
    )?;
    Ok(family)
}

/// The characters to draw: those asked for that are not references.
fn wanted(job: &Job, references: &References, sources: &Sources) -> Result<Vec<char>, PipelineError> {
    let given = references.characters();
    let asked = job.characters.clone().unwrap_or_else(|| NamedSet::usual_for(&given).for_sentences());
    let mapped: CharSet = sources.0.iter().flat_map(Face::mapped).collect();
    let possible = &(&asked & &mapped) | &given;
    if possible.len() > Font::MAX_CHARACTERS {
        return Err(ExportError::TooManyCharacters(possible.len()).into());
    }
    if !asked.is_empty() && asked.is_disjoint(&possible) {
        return Err(PipelineError::UnknownCharacters(asked.iter().take(20).collect()));
    }
    Ok(Vec::from_iter(&asked - &given))
}

/// Those that the style can draw, and the others by the reason why not.
fn drawable(mut characters: Vec<char>, style: &Style) -> (Vec<char>, BTreeMap<&'static str, Vec<char>>) {
    let mut others = BTreeMap::<_, Vec<char>>::new();
    characters
        .retain(|&c| style.obstacle(c).map(|reason| others.entry(reason).or_default().push(c)).is_none());
    (characters, others)
}

/// References are traced as they were drawn, at their own finer size.
fn add_references(font: &mut Font, references: &References, sources: &Sources) -> Result<(), PipelineError> {
    let characters = Vec::from_iter(references.characters());
    for chunk in characters.chunks(CHUNK) {
        let guides = sources.render(chunk, References::SIDE)?;
        let outlines: Vec<_> =
            chunk.par_iter().map(|character| trace(&references.glyphs[character])).collect();
        for ((&character, guide), outline) in chunk.iter().zip(guides).zip(outlines) {
            let placed =
                guide.map(|(_, guide)| layout::place(character, &references.glyphs[&character], &guide));
            font.insert(character, &outline, placed.unwrap_or_else(|| sources.0[0].placement()));
        }
    }
    Ok(())
}

struct Drawn {
    outline: Outline,
    placement: Placement,
    /// The position of the source font that gave the strokes.
    source: usize,
}

/// `None` for each character that no source has.
fn draw(
    style: &Style,
    sources: &Sources,
    characters: &[char],
    size: usize,
) -> Result<Vec<Option<Drawn>>, PipelineError> {
    let found = sources.render(characters, size)?;
    let sample = |(found, &character): (&Option<(usize, Rendered)>, &char)| {
        Some(Sample { character, glyph: found.as_ref()?.1.glyph.clone() })
    };
    let mut made = style.draw(&Vec::from_iter(found.iter().zip(characters).filter_map(sample)))?.into_iter();
    let made: Vec<_> = found.into_iter().map(|found| Some((found?, made.next()?))).collect();

    let finish = |(made, &character): (Option<((usize, Rendered), _)>, &char)| {
        let ((source, rendered), made) = made?;
        // A light style can erase a lone dot. The source's own is better than none.
        let mut traced = [&made, &rendered.glyph].into_iter().map(|glyph| (glyph, trace(glyph)));
        let (glyph, outline) = traced.find(|(_, outline)| !outline.contours().is_empty())?;
        Some(Drawn { outline, placement: layout::place(character, glyph, &rendered), source })
    };
    Ok(made.into_par_iter().zip(characters).map(finish).collect())
}

/// A font that takes its strokes from others must carry their notices.
fn credit(font: &mut Font, faces: &[&Face], basis: Option<&Basis>) {
    let faces = Vec::from_iter(faces.iter().copied().chain(basis.map_or(&[][..], Basis::named_fonts)));
    let notices = |notice: fn(&Face) -> Option<String>| {
        let distinct: BTreeSet<String> = faces.iter().filter_map(|face| notice(face)).collect();
        Vec::from_iter(distinct).join("\n")
    };
    let sources = notices(Face::copyright);
    if !sources.is_empty() {
        font.copyright = format!("Made with fontgen from fonts with these notices:\n{sources}");
    }
    if let Some(basis) = basis.filter(|basis| !basis.carried_fonts().is_empty()) {
        font.copyright +=
            &format!("\nIts strokes are blended from these fonts: {}", basis.names().join(", "));
    }
    font.licence = notices(Face::licence);
}
