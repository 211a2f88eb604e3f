//! Decides where a glyph sits in the em, and how far it moves the pen.

use crate::{GeneratedGlyph, Session};
use fontgen_data::{Face, Placement, Reference, Script, median, spread};

/// Characters with a narrower advance are proportional, like Latin letters.
const FULL_WIDTH: f32 = 0.9;

pub(crate) fn run(session: &Session, glyphs: &mut [&mut GeneratedGlyph], host: Option<&Host>) {
    for glyph in glyphs {
        glyph.placement = like_source(glyph);
        if let Some(host) = host {
            glyph.placement = host.place(glyph, session.sources()[glyph.rank].face());
        }
    }
}

fn like_source(glyph: &GeneratedGlyph) -> Placement {
    let placement = glyph.original.placement;
    match (Script::of(glyph.character), glyph.ink.zip(glyph.original.glyph.bounds())) {
        (Some(Script::Han), _) => {
            Placement { left: placement.left + (1.0 - placement.advance) / 2.0, advance: 1.0, ..placement }
        }
        // The side bearings stay, so a bolder or narrower letter gets its own advance.
        (None, Some((own, source))) if (0.01..FULL_WIDTH).contains(&placement.advance) => Placement {
            left: placement.left + (source.left - own.left) * placement.size,
            advance: placement.advance + (own.width() - source.width()) * placement.size,
            ..placement
        },
        _ => placement,
    }
}

/// An existing font that new glyphs must go with: they take its size, baseline and advance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Host(Placement);

impl Host {
    /// From the font, and some of its CJK letters as from [`Reference::from_face`].
    pub fn new(face: &Face, letters: &[Reference]) -> Self {
        let advances = spread(letters, 200).filter_map(|letter| Some(letter.placement?.advance));
        Self(Placement { advance: median(advances).unwrap_or(1.0), ..face.placement() })
    }

    /// Moves a glyph that is placed as in the font `source` into this one.
    fn place(&self, glyph: &GeneratedGlyph, source: &Face) -> Placement {
        let own = self.0;
        let from = source.placement();
        let original = glyph.original.placement;
        let scale = own.size / from.size;
        if Script::of(glyph.character).is_none() && original.advance < FULL_WIDTH {
            // Latin letters stand on the baseline, wherever the CJK ones are.
            let Placement { left, top, size, advance } = glyph.placement;
            return Placement {
                left: left * scale,
                top: top * scale,
                size: size * scale,
                advance: advance * scale,
            };
        }
        Placement {
            left: own.left + (original.left - from.left) * scale,
            top: own.top + (original.top - from.top) * scale,
            size: original.size * scale,
            advance: own.advance,
        }
    }
}
