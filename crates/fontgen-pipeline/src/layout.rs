//! Where a new glyph sits in the em, and how far it moves the pen.

use fontgen_data::{CharSet, Face, FontError, Glyph, Placement, Rendered, Script, median, spread};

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

/// Where an existing font has its CJK letters.
pub(crate) struct Host(Placement);

impl Host {
    /// From some of its `letters`.
    pub(crate) fn new(face: &Face, letters: &CharSet) -> Result<Self, FontError> {
        let rendered =
            face.render(&Vec::from_iter(spread(&Vec::from_iter(letters), 200).map(|&&letter| letter)), 16)?;
        let advance = median(rendered.into_iter().flatten().map(|found| found.placement.advance));
        Ok(Self(Placement { advance: advance.unwrap_or(1.0), ..face.placement() }))
    }

    /// Moves a glyph that is `placed` as in the font `source`, where its strokes are `original`, into this one.
    pub(crate) fn place(
        &self,
        character: char,
        placed: Placement,
        original: &Rendered,
        source: &Face,
    ) -> Placement {
        let (own, from, original) = (self.0, source.placement(), original.placement);
        let scale = own.size / from.size;
        if Script::of(character).is_none() && original.advance < FULL_WIDTH {
            // Latin letters stand on the baseline, wherever the CJK ones are.
            let [left, top, size, advance] =
                [placed.left, placed.top, placed.size, placed.advance].map(|length| length * scale);
            return Placement { left, top, size, advance };
        }
        Placement {
            left: own.left + (original.left - from.left) * scale,
            top: own.top + (original.top - from.top) * scale,
            size: original.size * scale,
            advance: own.advance,
        }
    }
}
