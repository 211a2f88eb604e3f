//! Puts each reference beside its source glyph, both as the model takes glyphs.

use crate::source_stack::SourceStack;
use crate::{Engine, EngineError};
use fontgen_data::{Framing, Observer, Reference, Script};
use fontgen_models::Pair;
use std::collections::BTreeMap;

/// References that are paired between two looks at the observer.
const CHUNK: usize = 256;

/// The references that a style is learned from, in code point order.
pub(crate) fn letters(references: &[Reference]) -> Vec<&Reference> {
    let letters = references.iter().filter(|reference| Script::of(reference.character).is_some());
    BTreeMap::from_iter(letters.map(|letter| (letter.character, letter))).into_values().collect()
}

/// Leaves out the references that no source has.
pub(crate) fn pairs(
    engine: &Engine,
    references: &[&Reference],
    sources: &SourceStack,
    observer: &Observer,
) -> Result<Vec<Pair>, EngineError> {
    let size = engine.model().size();
    let has_own_framing = engine.model().framing() != Framing::default();
    let mut pairs = Vec::new();
    for references in references.chunks(CHUNK) {
        observer.check()?;
        let characters = Vec::from_iter(references.iter().map(|reference| reference.character));
        let framed = sources.render(&characters, size)?;
        let unframed = if has_own_framing { sources.render_unframed(&characters, size)? } else { Vec::new() };
        for (index, (reference, source)) in references.iter().zip(framed).enumerate() {
            let Some(source) = source.map(|source| source.rendered) else { continue };
            // A picture has no ascender line for a release's rule to go by, so it moves as its source glyph does.
            let target = match unframed.get(index) {
                Some(Some(usual)) => {
                    reference.raster.reframed(usual.rendered.placement, source.placement, size)
                }
                _ => reference.raster.resized(size),
            };
            let character = engine.pseudo_labels.label(reference.character, &source.glyph, observer)?;
            pairs.push(Pair { character, source: source.glyph, target });
        }
    }
    Ok(pairs)
}
