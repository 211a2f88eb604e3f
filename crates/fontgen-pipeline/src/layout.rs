//! Where a new glyph sits in the em, and how far it moves the pen.

use fontgen_data::{Glyph, Placement, Rendered, Script};

/// Characters with a narrower advance are proportional, like Latin letters.
const FULL_WIDTH: f32 = 0.9;

/// Places `made` like the `source` glyph that it was drawn from.
pub(crate) fn place(character: char, made: &Glyph, source: &Rendered) -> Placement {
    let placement = source.placement;
    match (Script::of(character), made.bounds().zip(source.glyph.bounds())) {
        (Some(Script::Han), _) => {
            Placement { left: placement.left + (1.0 - placement.advance) / 2.0, advance: 1.0, ..placement }
        }
        // The side bearings stay, so a bolder or narrower letter gets its own advance.
        (None, Some((made, source))) if (0.01..FULL_WIDTH).contains(&placement.advance) => Placement {
            left: placement.left + (source.left - made.left) * placement.size,
            advance: placement.advance + (made.width() - source.width()) * placement.size,
            ..placement
        },
        _ => placement,
    }
}
