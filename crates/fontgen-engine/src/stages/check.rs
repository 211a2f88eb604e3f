//! Compares each glyph with its source.

use crate::{GeneratedGlyph, Session};
use fontgen_data::{Cancelled, Glyph, Observer};
use fontgen_models::Pair;

pub(crate) fn run(
    session: &Session,
    glyphs: &mut [&mut GeneratedGlyph],
    observer: &Observer,
) -> Result<(), Cancelled> {
    let pairs = Vec::from_iter(glyphs.iter().map(|glyph| pair(glyph, glyph.raster.clone())));
    for (glyph, finding) in glyphs.iter_mut().zip(session.checker.check(&pairs, observer)?) {
        glyph.finding = finding;
    }
    Ok(())
}

/// An attempt at `glyph`, beside its source.
pub(super) fn pair(glyph: &GeneratedGlyph, attempt: Glyph) -> Pair {
    Pair { character: glyph.character, source: glyph.original.glyph.clone(), target: attempt }
}
