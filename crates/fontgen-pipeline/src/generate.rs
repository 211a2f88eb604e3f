//! The whole road: references, style, glyph images, outlines, font file.

use crate::assembly::Assembly;
use crate::inputs::Inputs;
use crate::output::Output;
use crate::{Job, PipelineError, Progress, Stage, Summary};
use fontgen_export::Font;

/// Makes a font from references and writes it. The same job gives the same bytes.
pub fn generate(job: &Job, mut progress: impl FnMut(Progress) + Send) -> Result<Summary, PipelineError> {
    // On a thread of the pool, the job works on each kernel itself instead of sleeping until it ends.
    rayon::scope(|_| run(job, &mut |stage, done, total| progress(Progress { stage, done, total })))
}

fn run(job: &Job, progress: &mut dyn FnMut(Stage, usize, usize)) -> Result<Summary, PipelineError> {
    let output = Output::check(job, false, &[])?;
    let inputs = Inputs::open(job)?;
    let samples = inputs.samples(job, &job.references)?;
    // A picture under a wrongly guessed character would be a wrong glyph in the font.
    let given = &samples.references.characters() - &samples.guesses.keys().copied().collect();
    let wanted = inputs.wanted(samples.asked(job), &given)?;

    let (glyphs, steps) = (&samples.references.glyphs, inputs.model.adaptation_steps(job.adaptation));
    let imitator = inputs.imitator(job, &samples.all_characters(job));
    let style = imitator.learn(glyphs, |done| progress(Stage::Adapting, done, steps))?;
    let mut assembly = Assembly::new(Font::new(output.family.clone()), style.sources(), job);
    assembly.add_references(&Vec::from_iter(given), glyphs)?;
    assembly.draw(wanted, &style, |done, total| progress(Stage::Drawing, done, total))?;
    output.write(assembly.finish(&inputs.model, vec![samples]), None)
}
