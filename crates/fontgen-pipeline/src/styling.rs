//! Finds the source font that suits the references, and their style.

use crate::{Job, PipelineError};
use fontgen_data::{Face, Framing, Glyph, References, Rendered, Script, Sources, spread};
use fontgen_models::{Model, Pair, Style};

/// References on which the source fonts compete.
const TRIAL_REFERENCES: usize = 16;

/// The references that are CJK letters. The models learn style from nothing else.
pub(crate) struct Targets<'a> {
    characters: Vec<char>,
    glyphs: Vec<&'a Glyph>,
}

impl<'a> Targets<'a> {
    pub(crate) fn new(references: &'a References) -> Self {
        let letters = references.glyphs.iter().filter(|(character, _)| Script::of(**character).is_some());
        let (characters, glyphs) = letters.map(|(&character, glyph)| (character, glyph)).unzip();
        Self { characters, glyphs }
    }

    /// At most `count` of them, as `model` takes glyphs. Leaves out those that no source has.
    fn pairs(&self, model: &Model, sources: &Sources, count: usize) -> Result<Vec<Pair>, PipelineError> {
        let (size, framing) = (model.size(), model.framing());
        let positions = Vec::from_iter(0..self.characters.len());
        let (characters, glyphs): (Vec<_>, Vec<_>) =
            spread(&positions, count).map(|&at| (self.characters[at], self.glyphs[at])).unzip();
        let found = sources.framed(framing)?.render(&characters, size)?;
        // A picture has no ascender line for a release's rule to go by, so it moves as its source glyph does.
        let usual =
            if framing == Framing::default() { Vec::new() } else { sources.render(&characters, size)? };
        let pair = |(at, found): (usize, Option<(usize, Rendered)>)| {
            let (_, source) = found?;
            let target = match usual.get(at) {
                Some(Some((_, usual))) => glyphs[at].reframed(usual.placement, source.placement, size),
                _ => glyphs[at].resized(size),
            };
            Some(Pair { character: characters[at], source: source.glyph, target })
        };
        Ok(found.into_iter().enumerate().filter_map(pair).collect())
    }

    /// `faces`, in the order of how well the model redraws the references from them.
    pub(crate) fn rank(&self, model: &Model, faces: &[Face]) -> Result<Vec<Face>, PipelineError> {
        if model.method().has_fixed_source() {
            return Ok(faces.to_vec());
        }
        let mut scored = Vec::new();
        for face in faces {
            // The others fill its gaps, so that all are scored on the same characters.
            let pairs =
                self.pairs(model, &Sources([std::slice::from_ref(face), faces].concat()), TRIAL_REFERENCES)?;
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
        let pairs = self.pairs(model, sources, usize::MAX)?;
        if pairs.is_empty() {
            return Err(PipelineError::UnknownReferences(self.characters.iter().take(20).collect()));
        }
        let mut style = model.style(&pairs)?;
        style.adapt(&pairs, job.adaptation, progress)?;
        Ok(style)
    }
}
