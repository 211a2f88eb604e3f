//! Traces each picture that has no outline yet.

use crate::{GeneratedGlyph, Provenance};
use fontgen_data::{Cancelled, Observer};
use fontgen_export::trace;
use rayon::prelude::*;

pub(crate) fn run(glyphs: &mut [&mut GeneratedGlyph], observer: &Observer) -> Result<(), Cancelled> {
    glyphs.par_iter_mut().try_for_each(|glyph| {
        observer.check()?;
        glyph.ink = glyph.raster.bounds();
        if glyph.outline.contours().is_empty() {
            glyph.outline = trace(&glyph.raster);
        }
        // A light style can erase a lone dot. The source's own is better than none.
        if glyph.outline.contours().is_empty() && glyph.provenance != Provenance::Reference {
            glyph.ink = glyph.original.glyph.bounds();
            glyph.outline = trace(&glyph.original.glyph);
        }
        Ok(())
    })
}
