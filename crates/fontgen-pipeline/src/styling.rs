//! Finds the source font that suits the references, and their style.

use crate::{Job, PipelineError};
use fontgen_data::{Face, Glyph, References, Script, Sources, spread};
use fontgen_models::{Model, Pair, Style};

/// References on which the source fonts compete.
const TRIAL_REFERENCES: usize = 16;

/// The references that are CJK letters, at the model's size. The models learn style from nothing else.
pub(crate) struct Targets {
    characters: Vec<char>,
    glyphs: Vec<Glyph>,
}

impl Targets {
    pub(crate) fn new(references: &References, size: usize) -> Self {
        let letters = references.glyphs.iter().filter(|(character, _)| Script::of(**character).is_some());
        let (characters, glyphs) =
            letters.map(|(&character, glyph)| (character, glyph.resized(size))).unzip();
        Self { characters, glyphs }
    }

    /// Leaves out those that no source has.
    fn pairs(&self, sources: &Sources, size: usize) -> Result<Vec<Pair>, PipelineError> {
        let found =
            sources.render(&self.characters, size)?.into_iter().zip(self.characters.iter().zip(&self.glyphs));
        let pairs = found.filter_map(|(source, (&character, target))| {
            Some(Pair { character, source: source?.1.glyph, target: target.clone() })
        });
        Ok(pairs.collect())
    }

    /// `faces`, in the order of how well the model redraws the references from them.
    pub(crate) fn rank(&self, model: &Model, faces: &[Face]) -> Result<Vec<Face>, PipelineError> {
        let mut scored = Vec::new();
        for face in faces {
            // The others fill its gaps, so that all are scored on the same characters.
            let pairs = self.pairs(&Sources([std::slice::from_ref(face), faces].concat()), model.size())?;
            let pairs = Vec::from_iter(spread(&pairs, TRIAL_REFERENCES).cloned());
            let error = if pairs.is_empty() { 0.0 } else { model.style(&pairs)?.error_on(&pairs)? };
            scored.push((error, face.clone()));
        }
        scored.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(scored.into_iter().map(|(_, face)| face).collect())
    }

    pub(crate) fn style(
        &self,
        model: &Model,
        sources: &Sources,
        job: &Job,
        progress: impl FnMut(usize),
    ) -> Result<Style, PipelineError> {
        let pairs = self.pairs(sources, model.size())?;
        if pairs.is_empty() {
            return Err(PipelineError::UnknownReferences(self.characters.iter().take(20).collect()));
        }
        let mut style = model.style(&pairs)?;
        style.adapt(&pairs, job.adaptation, progress)?;
        Ok(style)
    }
}
