//! A font's em and line.

use fontgen_data::Face;
use write_fonts::read::TableProvider;

/// In font units, with y up from the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Metrics {
    pub(crate) units_per_em: u16,
    /// The top of the square that a CJK letter takes.
    pub(crate) em_top: i16,
    /// The line's extent, unless a glyph reaches further.
    pub(crate) ascent: i16,
    pub(crate) descent: i16,
}

impl Metrics {
    /// It leaves CJK text its usual leading.
    pub(crate) const OWN: Self = Self { units_per_em: 1000, em_top: 880, ascent: 1000, descent: -280 };

    /// The em is centred on the font's letters, as its own tables often do not say where it is.
    pub(crate) fn of(face: &Face) -> Self {
        let (font, canvas) = (face.tables(), face.placement());
        let units_per_em = font.head().map_or(1000, |head| head.units_per_em()).clamp(16, 16_384);
        let em_top =
            ((canvas.top - canvas.size / 2.0 + 0.5).clamp(0.5, 1.0) * f32::from(units_per_em)).round() as i16;
        let line = font.hhea().map(|hhea| [hhea.ascender(), hhea.descender()].map(|units| units.to_i16()));
        let [ascent, descent] = line.unwrap_or([em_top, em_top - units_per_em as i16]);
        Self { units_per_em, em_top, ascent, descent }
    }

    /// A length that is given for 1,000 units to the em.
    pub(crate) fn scaled(self, thousandths: i16) -> i16 {
        (i32::from(thousandths) * i32::from(self.units_per_em) / 1000) as i16
    }
}
