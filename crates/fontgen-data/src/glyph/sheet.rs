//! A picture of glyphs and text, for people to look at.

use crate::{DataError, Face, FileKind, FontError, Glyph, OutputFile, Picture, read_limited};
use image::{GrayImage, ImageFormat, imageops};
use std::io::Cursor;
use std::path::Path;

/// A white page to draw on in black. Positions are in pixels from the top left.
#[derive(Clone, Debug)]
pub struct Sheet(GrayImage);

impl Sheet {
    /// What a new sheet may replace. A PNG file does not name its writer, so this is one that is byte for byte
    /// what fontgen writes of its pixels. One that is named by a character is a reference, and not a sheet.
    pub const FILE_KIND: FileKind =
        FileKind { name: "sheet", is_own: |path| is_own_sheet(path) == Some(true) };

    /// A blank page.
    pub fn new(width: usize, height: usize) -> Self {
        Self(GrayImage::new(width as u32, height as u32))
    }

    /// Draws a glyph with its top left corner at `[x, y]`. What falls off the page is lost.
    pub fn draw(&mut self, glyph: &Glyph, [x, y]: [i64; 2]) {
        let side = glyph.side() as i64;
        let positions = (y..y + side).flat_map(|y| (x..x + side).map(move |x| (x as u32, y as u32)));
        for ((x, y), ink) in positions.zip(glyph.ink()) {
            if let Some(pixel) = self.0.get_pixel_mut_checked(x, y) {
                pixel[0] = pixel[0].saturating_add(*ink);
            }
        }
    }

    /// Sets one line of text from `[x, baseline]`. A character that the face lacks leaves a gap.
    pub fn write(
        &mut self,
        face: &Face,
        text: &str,
        pixels_per_em: f32,
        [x, baseline]: [i64; 2],
    ) -> Result<(), FontError> {
        let side = (face.placement().size * pixels_per_em).round().max(1.0);
        let mut pen = x as f32;
        for rendered in face.render(&Vec::from_iter(text.chars()), side as usize)? {
            let Some(rendered) = rendered else {
                pen += 0.3 * pixels_per_em;
                continue;
            };
            let (placement, scale) = (rendered.placement, side / rendered.placement.size);
            let corner = [pen + placement.left * scale, baseline as f32 - placement.top * scale];
            self.draw(&rendered.glyph, corner.map(|value| value.round() as i64));
            pen += placement.advance * pixels_per_em;
        }
        Ok(())
    }

    /// A page that shows a picture.
    pub fn showing(mut picture: GrayImage) -> Self {
        imageops::invert(&mut picture);
        Self(picture)
    }

    /// A page that is one glyph.
    pub fn of(glyph: &Glyph) -> Self {
        Self(glyph.to_image())
    }

    /// Rows of glyphs of one size, edge to edge.
    ///
    /// # Panics
    ///
    /// If there is no glyph.
    pub fn grid(rows: &[Vec<Glyph>]) -> Self {
        let side = rows.iter().flatten().next().expect("there is a glyph").side();
        let mut sheet = Self::new(side * rows.iter().map(Vec::len).max().unwrap_or(0), side * rows.len());
        for (row, glyphs) in rows.iter().enumerate() {
            for (column, glyph) in glyphs.iter().enumerate() {
                sheet.draw(glyph, [column, row].map(|at| (at * side) as i64));
            }
        }
        sheet
    }

    /// The contents of a PNG file.
    pub fn to_png(mut self) -> std::io::Result<Vec<u8>> {
        imageops::invert(&mut self.0);
        let mut png = Cursor::new(Vec::new());
        self.0.write_to(&mut png, ImageFormat::Png).map_err(std::io::Error::other)?;
        Ok(png.into_inner())
    }

    /// Writes a PNG file.
    pub fn save(self, path: &Path) -> Result<(), DataError> {
        OutputFile::save(path, &self.to_png().map_err(DataError::writing(path))?)
    }
}

fn is_own_sheet(path: &Path) -> Option<bool> {
    let picture = Picture::at(path).filter(|picture| picture.character().is_none())?;
    let bytes = read_limited(path, 512).ok()?;
    Some(Sheet::showing(picture.grey(u32::MAX).ok()?).to_png().ok()? == bytes)
}
