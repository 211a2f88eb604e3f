//! Draws a glyph that failed the check again, closer to its source, and keeps the best attempt.

use super::{check, network};
use crate::{EngineError, Finding, GeneratedGlyph, Provenance, Session};
use fontgen_data::{Observer, is_mark};
use fontgen_models::warp_font::WarpStyle;

/// How much of the warp each further attempt gives up.
const CAUTIONS: [f32; 2] = [0.5, 1.0];

/// Only Warp-Font has another way to draw a glyph.
pub(crate) fn run(
    session: &Session,
    glyphs: &mut [&mut GeneratedGlyph],
    observer: &Observer,
) -> Result<(), EngineError> {
    let Some(style) = session.style.downcast_ref::<WarpStyle>() else { return Ok(()) };
    for caution in CAUTIONS {
        let failed = Vec::from_iter(
            glyphs.iter_mut().filter(|glyph| glyph.finding.is_some() && !is_mark(glyph.character)),
        );
        let samples = failed.iter().map(|glyph| network::sample(session, glyph, observer));
        let rasters = style.draw_cautiously(&samples.collect::<Result<Vec<_>, _>>()?, caution, observer)?;
        let attempts =
            Vec::from_iter(failed.iter().zip(rasters).map(|(glyph, raster)| check::pair(glyph, raster)));
        let findings = session.checker.check(&attempts, observer)?;
        for ((glyph, attempt), finding) in failed.into_iter().zip(attempts).zip(findings) {
            if severity(finding) < severity(glyph.finding) {
                glyph.raster = attempt.target;
                glyph.finding = finding;
                glyph.provenance = Provenance::Redrawn(session.sources()[glyph.rank].clone());
            }
        }
    }
    Ok(())
}

pub(super) fn severity(finding: Option<Finding>) -> f32 {
    finding.map_or(0.0, |finding| finding.severity)
}
