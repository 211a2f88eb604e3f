//! Traces each picture that has no outline yet.

use crate::{GeneratedGlyph, Provenance, Session};
use fontgen_data::{Cancelled, Observer, is_mark};
use fontgen_export::{trace, trace_like};
use rayon::prelude::*;

pub(crate) fn run(
    session: &Session,
    glyphs: &mut [&mut GeneratedGlyph],
    observer: &Observer,
) -> Result<(), Cancelled> {
    glyphs.par_iter_mut().try_for_each(|glyph| {
        observer.check()?;
        glyph.ink = glyph.raster.bounds();
        if glyph.outline.contours().is_empty() {
            let is_free = is_mark(glyph.character) || glyph.provenance == Provenance::Reference;
            glyph.outline =
                if is_free { trace(&glyph.raster) } else { trace_like(&glyph.raster, session.manner) };
        }
        // A light style can erase a lone dot. The source's own is better than none.
        if glyph.outline.contours().is_empty() && glyph.provenance != Provenance::Reference {
            glyph.ink = glyph.original.glyph.bounds();
            glyph.outline = trace(&glyph.original.glyph);
        }
        Ok(())
    })
}
