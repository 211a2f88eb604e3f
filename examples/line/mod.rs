//! What the examples of the three papers share: glyphs to start from, and a picture of the result.

use fontgen_models::data::{Glyph, References, Sheet};
use fontgen_models::{Model, Pair, Sample, bundled_sources};

pub(crate) type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Each character of `text` in the bundled sans, drawn as `model` takes glyphs.
pub(crate) fn sources(model: &Model, text: &str) -> Result<Vec<Sample>> {
    let characters = Vec::from_iter(text.chars());
    let found = bundled_sources().framed(model.framing())?.render(&characters, model.size())?;
    let samples = characters
        .into_iter()
        .zip(found)
        .map(|(character, found)| Some(Sample { character, glyph: found?.1.glyph }));
    Ok(samples.flatten().collect())
}

/// The sample handwriting, each picture beside its source glyph.
pub(crate) fn references(model: &Model) -> Result<Vec<Pair>> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/references/hand");
    let pictures = References::load(&[folder.into()], &bundled_sources())?.glyphs;
    let pair = |Sample { character, glyph }| Pair {
        character,
        source: glyph,
        target: pictures[&character].resized(model.size()),
    };
    Ok(sources(model, &String::from_iter(pictures.keys()))?.into_iter().map(pair).collect())
}

/// Writes the references above `generated`, to the first argument or else to `default`.
pub(crate) fn save(references: &[Pair], generated: &[Glyph], default: &str) -> Result {
    let sheet =
        Sheet::grid(&[references.iter().map(|pair| pair.target.clone()).collect(), generated.to_vec()]);
    Ok(sheet.save(std::env::args().nth(1).unwrap_or(default.into()).as_ref())?)
}
