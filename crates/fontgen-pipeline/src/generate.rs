//! The whole road: references, style, glyphs, font file.

use crate::inputs::{Samples, draw_options, open_engine, wanted};
use crate::output::{Extras, Output};
use crate::{Job, PipelineError, Progress, Summary};
use fontgen_data::Observer;
use fontgen_engine::Draft;
use fontgen_export::Font;

/// References whose finished glyphs are in memory at once.
const CHUNK: usize = 64;

/// Makes a font from references and writes it. The same job gives the same bytes.
pub fn generate(job: &Job, progress: impl FnMut(Progress) + Send) -> Result<Summary, PipelineError> {
    let observer = Observer::new(progress).with_flag(&job.cancel);
    observer.run(|| run(job, &observer))
}

fn run(job: &Job, observer: &Observer) -> Result<Summary, PipelineError> {
    let output = Output::check(job, false, &[])?;
    let engine = open_engine(job)?;
    let samples = Samples::read(job, &job.references, engine.catalog(), observer)?;
    // A picture under a wrongly guessed character would be a wrong glyph in the font.
    let given = Vec::from_iter(
        samples.references.iter().filter(|given| !samples.guesses.contains_key(&given.character)),
    );
    let given_characters = given.iter().map(|reference| reference.character).collect();
    let wanted = wanted(engine.catalog(), &samples.asked(job), &given_characters)?;

    let options = samples.learn_options(job);
    let session = engine.learn(&samples.references, &options, observer)?;
    let mut draft = Draft::new(Font::new(output.family.clone()), engine.model());
    draft.credit(samples.fonts.clone());
    for references in given.chunks(CHUNK) {
        draft.insert(session.finish_references(references, observer)?.into_iter().map(Ok));
    }
    session.draw_into(&mut draft, &wanted, &draw_options(job), observer)?;
    output.write(&draft, Extras { samples: &[&samples], ..Extras::default() }, observer)?;
    let set = job.characters.is_none().then(|| samples.language().set());
    Ok(Summary { set, ..Summary::new(&draft, engine.model(), &[&samples], options.region) })
}
