//! Puts together each glyph whose plan is whole, unless the check finds it worse than what the glyph has.

use super::{check, redraw::severity};
use crate::{Composed, DrawOptions, GeneratedGlyph, Provenance, Session};
use fontgen_data::{Cancelled, Observer};
use rayon::prelude::*;

pub(crate) fn run(
    session: &Session,
    glyphs: &mut [&mut GeneratedGlyph],
    options: &DrawOptions,
    observer: &Observer,
) -> Result<(), Cancelled> {
    let attempts = glyphs.par_iter_mut().filter_map(|glyph| {
        observer.check().ok()?;
        let mut composition = glyph.plan.as_ref()?.compose()?;
        let usual = session.sources()[glyph.rank].face().placement();
        composition.outline = composition.outline.reframed(usual, glyph.original.placement);
        let pair = check::pair(glyph, composition.outline.render(glyph.raster.side()));
        Some(((glyph, composition), pair))
    });
    let (attempts, pairs): (Vec<_>, Vec<_>) = attempts.unzip();
    observer.check()?;
    let findings = if options.check { session.checker.check(&pairs, observer)? } else { vec![None; pairs.len()] };

    for (((glyph, composition), pair), finding) in attempts.into_iter().zip(pairs).zip(findings) {
        if severity(finding) <= severity(glyph.finding) {
            let sources = composition.generated.iter().filter_map(|&character| session.sources.source_of(character));
            let mut sources = Vec::from_iter(sources.cloned());
            sources.dedup();
            let composed = Composed { donors: composition.donors, own_share: composition.own_share, sources };
            glyph.provenance = Provenance::Composed(composed);
            glyph.outline = composition.outline;
            glyph.raster = pair.target;
            glyph.finding = finding;
        }
    }
    Ok(())
}
