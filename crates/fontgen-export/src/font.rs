//! A font being put together.

use crate::metrics::Metrics;
use crate::{ExportError, FamilyName, extend, ttf, ufo};
use fontgen_data::{Face, OutputFolder, Placement};
use fontgen_data::{Node, Outline};
use kurbo::{Affine, BezPath};
use std::collections::BTreeMap;
use write_fonts::read::tables::glyf::CurvePoint;
use write_fonts::tables::glyf::{Contour, SimpleGlyph};

/// Coordinates stay within this, so that the distance between any two fits a table's 16 bits.
const REACH: f32 = 16_000.0;
/// A font of its own has these, as (character, advance).
const SPACES: [(char, u16); 3] = [(' ', 280), ('\u{A0}', 280), ('\u{3000}', Metrics::OWN.units_per_em)];

/// A glyph in font units.
#[derive(Clone, Debug)]
pub(crate) struct FontGlyph {
    pub(crate) shape: SimpleGlyph,
    pub(crate) advance: u16,
    /// What `shape` approximates, if that has cubic curves.
    pub(crate) cubic: Option<BezPath>,
    pub(crate) mark: Option<Mark>,
}

/// What a font editor shows with a glyph of a UFO.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// Red, green and blue, from 0 to 1.
    pub colour: [f32; 3],
    /// One line of text.
    pub note: String,
}

impl FontGlyph {
    pub(crate) fn new(contours: Vec<Contour>, advance: u16) -> Self {
        let mut shape = SimpleGlyph { contours, ..SimpleGlyph::default() };
        shape.recompute_bounding_box();
        Self { shape, advance, cubic: None, mark: None }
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
    pub(crate) metrics: Metrics,
    /// Whether it goes with a designer's font. Its UFO then has cubic curves.
    pub(crate) is_supplement: bool,
}

impl Font {
    /// The most characters that fit beside the spaces and `.notdef`.
    pub const MAX_CHARACTERS: usize = u16::MAX as usize - SPACES.len() - 1;

    /// A font with only the spaces.
    pub fn new(family: FamilyName) -> Self {
        let glyphs =
            SPACES.map(|(character, advance)| (character, FontGlyph::new(Vec::new(), advance))).into();
        Self {
            family,
            copyright: String::new(),
            licence: String::new(),
            glyphs,
            metrics: Metrics::OWN,
            is_supplement: false,
        }
    }

    /// An empty font with the units and the line of `base`, to go with it or [into it](Self::added_to).
    pub fn supplementing(family: FamilyName, base: &Face) -> Self {
        Self { glyphs: BTreeMap::new(), metrics: Metrics::of(base), is_supplement: true, ..Self::new(family) }
    }

    /// Adds or replaces a character. A blank outline is not added, and gives `false`: a missing
    /// character falls back to another font, and a blank one would just vanish from the text.
    pub fn insert(&mut self, character: char, outline: &Outline, placement: Placement) -> bool {
        let em = f32::from(self.metrics.units_per_em);
        let units = |ems: f32| (ems * em).round().clamp(-REACH, REACH.max(em)) as i16;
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
            let to_units = Affine::scale(em.into()) * placement.to_canvas().inverse();
            let glyph = FontGlyph::new(contours, units(placement.advance).max(0) as u16);
            self.glyphs
                .insert(character, FontGlyph { cubic: outline.cubic().map(|path| to_units * path), ..glyph });
        }
        has_ink
    }

    /// Marks a character's glyph, if it has one.
    pub fn mark(&mut self, character: char, mark: Mark) {
        self.glyphs.entry(character).and_modify(|glyph| glyph.mark = Some(mark));
    }

    /// How many characters it has, without the spaces.
    pub fn character_count(&self) -> usize {
        self.glyphs.values().filter(|glyph| !glyph.shape.contours.is_empty()).count()
    }

    /// A TrueType file. The same font always gives the same bytes.
    pub fn to_ttf(&self) -> Result<Vec<u8>, ExportError> {
        if self.character_count() > Self::MAX_CHARACTERS {
            return Err(ExportError::TooManyCharacters(self.character_count()));
        }
        ttf::write(self).map_err(table_error)
    }

    /// A TrueType file of `base` with these glyphs after its own, under this font's name and notices. This
    /// font must be [`supplementing`](Self::supplementing) it.
    ///
    /// TrueType glyphs are kept byte for byte, and CFF ones to within one unit, without their hints.
    pub fn added_to(&self, base: &Face) -> Result<Vec<u8>, ExportError> {
        extend::check_extensible(base, self.glyphs.len())?;
        extend::write(base, self).map_err(table_error)
    }

    /// Fills a folder as UFO 3.
    pub fn write_ufo(&self, folder: &OutputFolder) -> Result<(), ExportError> {
        ufo::write(self, &folder.draft()).map_err(|error| ExportError::Ufo(error.to_string()))
    }
}

/// Compresses a TrueType file for the web.
pub fn to_woff2(ttf: &[u8]) -> Result<Vec<u8>, ExportError> {
    // Brotli's two best qualities are far slower.
    ttf2woff2::encode(ttf, 9.into()).map_err(table_error)
}

fn table_error(error: impl ToString) -> ExportError {
    ExportError::Table(error.to_string())
}

/// As in the Adobe Glyph List's convention.
pub(crate) fn glyph_name(character: char) -> String {
    match u32::from(character) {
        code @ ..=0xFFFF => format!("uni{code:04X}"),
        code => format!("u{code:05X}"),
    }
}
