//! Writes a font's glyphs as a folder of pictures, named by code point so that any file system takes them.

use crate::font::FontGlyph;
use crate::{ExportError, Font};
use fontgen_data::{DataError, Face, OutputFolder, Sheet, picture_name};
use fontgen_data::{Node, Outline};
use kurbo::Point;
use maud::html;
use rayon::prelude::*;

const PNG_SIDE: usize = 256;

impl Font {
    /// One SVG file for each character, in font units. It shows the em's height and the glyph's advance,
    /// and more where the ink goes beyond them.
    pub fn write_svgs(&self, folder: &OutputFolder) -> Result<(), ExportError> {
        let (em, top) = (i32::from(self.metrics.units_per_em), i32::from(self.metrics.em_top));
        let write = |(&character, FontGlyph { shape, advance, .. }): (&char, &FontGlyph)| {
            let node = |x: i16, y: i16, on_curve| Node {
                point: Point::new(x.into(), (top - i32::from(y)).into()),
                on_curve,
            };
            let contours = shape
                .contours
                .iter()
                .map(|contour| contour.iter().map(|point| node(point.x, point.y, point.on_curve)).collect());
            let (left, right) =
                (i32::from(shape.bbox.x_min.min(0)), i32::from(shape.bbox.x_max).max((*advance).into()));
            let (above, below) =
                ((top - i32::from(shape.bbox.y_max)).min(0), (top - i32::from(shape.bbox.y_min)).max(em));
            let svg = html! {
                svg xmlns="http://www.w3.org/2000/svg" viewBox={ (left) " " (above) " " (right - left) " " (below - above) } {
                    title { (self.family.as_str()) ": " (character) }
                    path d=(Outline::new(contours).to_path().to_svg()) {}
                }
            };
            folder.write(&picture_name(character, "svg"), Ok(svg.into_string().into()))
        };
        Ok(self
            .glyphs
            .par_iter()
            .filter(|(_, glyph)| !glyph.shape.contours.is_empty())
            .try_for_each(write)?)
    }

    /// One PNG file of 256 px for each character, black on white and framed as in a dataset pack.
    pub fn write_pngs(&self, folder: &OutputFolder) -> Result<(), ExportError> {
        let face = Face::from_bytes(&self.to_ttf()?, 0).map_err(DataError::from)?;
        for chunk in Vec::from_iter(face.mapped()).chunks(256) {
            let rendered = face.render(chunk, PNG_SIDE).map_err(DataError::from)?;
            let found = chunk
                .par_iter()
                .zip(rendered)
                .filter_map(|(&character, found)| Some((character, found?.glyph)));
            found.try_for_each(|(character, glyph)| {
                folder.write(&picture_name(character, "png"), Sheet::of(&glyph).to_png())
            })?;
        }
        Ok(())
    }
}
