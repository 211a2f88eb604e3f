//! Gives punctuation the style's weight. It changes in nothing else: see [`is_mark`].

use crate::{GeneratedGlyph, Session};
use fontgen_data::{Cancelled, Observer, is_mark, spread};
use fontgen_models::nn::{pair_tensors, to_glyphs, to_tensor};
use fontgen_models::warp_font::{embolden, matching_boldness};
use fontgen_models::{Device, Pair, batch_size};
use rayon::prelude::*;

/// References that the weight is read from.
const MEASURED: usize = 32;

/// The boldness that gives the references' sources as much ink as the references.
pub(crate) fn boldness(references: &[Pair], device: &Device, observer: &Observer) -> Result<f32, Cancelled> {
    let (sources, targets) = pair_tensors(spread(references, MEASURED), device);
    matching_boldness(targets, observer, |boldness| embolden(sources.clone(), boldness))
}

pub(crate) fn run(session: &Session, glyphs: &mut [&mut GeneratedGlyph]) {
    let model = session.engine.model();
    let device = model.device();
    let mut marks = Vec::from_iter(glyphs.iter_mut().filter(|glyph| is_mark(glyph.character)));
    marks.par_chunks_mut(batch_size(model.size())).for_each(|batch| {
        let images = to_tensor(batch.iter().map(|mark| &mark.raster), &device);
        for (mark, raster) in batch.iter_mut().zip(to_glyphs(embolden(images, session.mark_boldness))) {
            mark.raster = raster;
        }
    });
}
