//! A font being put together.

use crate::{ExportError, FamilyName, Node, Outline, ttf};
use fontgen_data::Placement;
use std::collections::BTreeMap;
use write_fonts::read::tables::glyf::CurvePoint;
use write_fonts::tables::glyf::{Contour, SimpleGlyph};

pub(crate) const UNITS_PER_EM: u16 = 1000;
/// Coordinates stay within this, so that the distance between any two fits a table's 16 bits.
const REACH: f32 = 16_000.0;
/// Every font has these, as (character, advance).
const SPACES: [(char, u16); 3] = [(' ', 280), ('\u{A0}', 280), ('\u{3000}', UNITS_PER_EM)];

/// A glyph in font units.
#[derive(Clone, Debug)]
pub(crate) struct FontGlyph {
    pub(crate) shape: SimpleGlyph,
    pub(crate) advance: u16,
}

impl FontGlyph {
    pub(crate) fn new(contours: Vec<Contour>, advance: u16) -> Self {
        let mut shape = SimpleGlyph { contours, ..SimpleGlyph::default() };
        shape.recompute_bounding_box();
        Self { shape, advance }
    }
}

/// Outlines by character, and what the font says about itself. It starts with the spaces.
#[derive(Clone, Debug)]
pub struct Font {
    /// What font menus show.
    pub family: FamilyName,
    /// Whose work the glyphs come from.
    pub copyright: String,
    /// The terms of use.
    pub licence: String,
    pub(crate) glyphs: BTreeMap<char, FontGlyph>,
}

impl Font {
    /// The most characters that fit beside the spaces and `.notdef`.
    pub const MAX_CHARACTERS: usize = u16::MAX as usize - SPACES.len() - 1;

    /// A font with only the spaces.
    pub fn new(family: FamilyName) -> Self {
        let glyphs =
            SPACES.map(|(character, advance)| (character, FontGlyph::new(Vec::new(), advance))).into();
        Self { family, copyright: String::new(), licence: String::new(), glyphs }
    }

    /// Adds or replaces a character. A blank outline is not added, and gives `false`: a missing
    /// character falls back to another font, and a blank one would just vanish from the text.
    pub fn insert(&mut self, character: char, outline: &Outline, placement: Placement) -> bool {
        let units = |ems: f32| (ems * f32::from(UNITS_PER_EM)).round().clamp(-REACH, REACH) as i16;
        let place = |node: &Node| {
            let [x, y] = [node.point.x, node.point.y].map(|share| share as f32 * placement.size);
            CurvePoint::new(units(placement.left + x), units(placement.top - y), node.on_curve)
        };
        let contours = outline.contours().iter().map(|contour| {
            let mut points: Vec<_> = contour.iter().map(place).collect();
            points.dedup();
            points
        });
        let contours: Vec<Contour> = contours.filter(|points| points.len() >= 3).map(Contour::from).collect();
        let has_ink = !contours.is_empty();
        if has_ink {
            self.glyphs.insert(character, FontGlyph::new(contours, units(placement.advance).max(0) as u16));
        }
        has_ink
    }

    /// How many characters it has, without the spaces.
    pub fn character_count(&self) -> usize {
        self.glyphs.len() - SPACES.len()
    }

    /// A TrueType file. The same font always gives the same bytes.
    pub fn to_ttf(&self) -> Result<Vec<u8>, ExportError> {
        if self.character_count() > Self::MAX_CHARACTERS {
            return Err(ExportError::TooManyCharacters(self.character_count()));
        }
        ttf::write(self).map_err(|error| ExportError::Table(error.to_string()))
    }
}
