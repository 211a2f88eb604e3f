//! Reads a face's own curves.

use super::face::{Face, damaged};
use crate::{FontError, Outline, Placement};
use kurbo::{Affine, BezPath};
use skrifa::MetadataProvider;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};

impl Face {
    /// The curves of a character, on a canvas that lies at `canvas` in this font. `None` if it has none.
    ///
    /// With the placement that [`render`](Self::render) gives, the outline lies exactly over that picture.
    ///
    /// ```
    /// let face = fontgen_data::Face::from_bytes(fontgen_assets_sources::SANS, 0)?;
    /// let outline = face.outline('口', face.placement())?.unwrap();
    /// assert_eq!(outline.contours().len(), 2);
    /// # Ok::<(), fontgen_data::FontError>(())
    /// ```
    pub fn outline(&self, character: char, canvas: Placement) -> Result<Option<Outline>, FontError> {
        let font = self.tables();
        let id = self.file.glyph_ids.get(&character);
        let Some(glyph) = id.and_then(|&id| font.outline_glyphs().get(id)) else { return Ok(None) };
        let mut pen = Pen(BezPath::new());
        glyph
            .draw(DrawSettings::unhinted(Size::unscaled(), LocationRef::default()), &mut pen)
            .map_err(damaged)?;

        let to_ems = Affine::scale(f64::from(self.file.units_per_em()).recip());
        let outline = Outline::from_path(&(canvas.to_canvas() * to_ems * pen.0));
        Ok((!outline.contours().is_empty()).then_some(outline))
    }
}

struct Pen(BezPath);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to((x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to((x1, y1), (x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.curve_to((x1, y1), (x2, y2), (x, y));
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}
