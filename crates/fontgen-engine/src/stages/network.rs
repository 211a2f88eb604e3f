//! Redraws letters and digits in the style.

use crate::{EngineError, GeneratedGlyph, Session};
use fontgen_data::Observer;
use fontgen_models::Sample;

pub(crate) fn run(
    session: &Session,
    glyphs: &mut [&mut GeneratedGlyph],
    observer: &Observer,
) -> Result<(), EngineError> {
    let samples = glyphs.iter().map(|glyph| sample(session, glyph, observer));
    let samples = samples.collect::<Result<Vec<_>, _>>()?;
    for (glyph, raster) in glyphs.iter_mut().zip(session.style.draw_observed(&samples, observer)?) {
        glyph.raster = raster;
    }
    Ok(())
}

/// The source glyph, as the model takes it.
pub(crate) fn sample(
    session: &Session,
    glyph: &GeneratedGlyph,
    observer: &Observer,
) -> Result<Sample, EngineError> {
    let source = &glyph.original.glyph;
    let character = session.engine.pseudo_labels.label(glyph.character, source, observer)?;
    Ok(Sample { character, glyph: source.clone() })
}
