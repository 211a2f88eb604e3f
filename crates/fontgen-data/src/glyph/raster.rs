//! The glyph image.

use crate::{Bounds, Placement};
use image::{GrayImage, imageops};
use miniz_oxide::{deflate, inflate};

/// A square image of ink coverage, row by row from the top: 0 is paper and 255 is ink.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Glyph {
    side: usize,
    ink: Vec<u8>,
}

impl Glyph {
    /// # Panics
    ///
    /// If `ink` does not have `side * side` values, or none.
    pub fn new(side: usize, ink: Vec<u8>) -> Self {
        assert!(side > 0 && ink.len() == side * side, "a glyph is a square of at least one pixel");
        Self { side, ink }
    }

    /// Like [`Glyph::new`], from coverage between 0 and 1.
    pub fn from_coverage(side: usize, coverage: &[f32]) -> Self {
        Self::new(side, coverage.iter().map(|value| (value * 255.0 + 0.5) as u8).collect())
    }

    /// Puts a picture of ink on a blank canvas, with its top left corner at the given pixel.
    pub(crate) fn placed(side: usize, ink: &GrayImage, left: i64, top: i64) -> Self {
        let mut canvas = GrayImage::new(side as u32, side as u32);
        imageops::replace(&mut canvas, ink, left, top);
        Self::new(side, canvas.into_raw())
    }

    /// The width and height in pixels.
    pub fn side(&self) -> usize {
        self.side
    }

    /// The pixels.
    pub fn ink(&self) -> &[u8] {
        &self.ink
    }

    /// The pixels, between 0 and 1.
    pub fn coverage(&self) -> impl Iterator<Item = f32> {
        self.ink.iter().map(|&value| f32::from(value) / 255.0)
    }

    /// The box around the pixels that are at least half inked, as shares of the canvas. `None` if blank.
    pub fn bounds(&self) -> Option<Bounds> {
        let inked = |value: &u8| *value >= 128;
        let rows = self.ink.chunks(self.side).enumerate().filter_map(|(y, row)| {
            let (left, right) = (row.iter().position(inked)?, row.iter().rposition(inked)? + 1);
            Some([left, y, right, y + 1])
        });
        let pixels = rows.reduce(|all, row| [all[0].min(row[0]), all[1], all[2].max(row[2]), row[3]])?;
        let [left, top, right, bottom] = pixels.map(|pixel| pixel as f32 / self.side as f32);
        Some(Bounds { left, top, right, bottom })
    }

    /// The share of its box that the ink fills, near 1 for a solid block. Thin shapes such as 一 count as 0.
    pub(crate) fn block_fill(&self) -> f32 {
        let Some(bounds) = self.bounds().filter(|bounds| bounds.width().min(bounds.height()) > 0.4) else {
            return 0.0;
        };
        let inked = self.ink.iter().filter(|&&value| value >= 128).count();
        inked as f32 / (bounds.width() * bounds.height() * self.ink.len() as f32)
    }

    /// The same picture with another number of pixels.
    pub fn resized(&self, side: usize) -> Self {
        if !self.side.is_multiple_of(side) {
            let resized = imageops::resize(&self.to_image(), side as u32, side as u32, imageops::Triangle);
            return Self::new(side, resized.into_raw());
        }
        // Averaging whole blocks gives the coverage that rendering at that size would.
        let factor = self.side / side;
        let mut sums = vec![0; side * side];
        for (y, row) in self.ink.chunks(self.side).enumerate() {
            for (sum, block) in sums[y / factor * side..].iter_mut().zip(row.chunks(factor)) {
                *sum += block.iter().map(|&value| usize::from(value)).sum::<usize>();
            }
        }
        let area = factor * factor;
        Self::new(side, sums.into_iter().map(|sum| ((sum + area / 2) / area) as u8).collect())
    }

    /// This picture, which lies at `from` in a font, on a canvas of `side` pixels that lies at `to`.
    pub fn reframed(&self, from: Placement, to: Placement, side: usize) -> Self {
        let pixels = |ems: f32| (ems * self.side as f32 / from.size).round() as i64;
        let [left, top] = [from.left - to.left, to.top - from.top].map(pixels);
        Self::placed(pixels(to.size).max(1) as usize, &self.to_image(), left, top).resized(side)
    }

    /// The pixels as a zlib stream.
    pub fn compressed(&self) -> Vec<u8> {
        deflate::compress_to_vec_zlib(&self.ink, 2)
    }

    pub(crate) fn decompressed(side: usize, blob: &[u8]) -> Option<Self> {
        let ink = inflate::decompress_to_vec_zlib_with_limit(blob, side * side).ok()?;
        (ink.len() == side * side).then(|| Self::new(side, ink))
    }

    /// Pearson's correlation with a glyph of the same size: 1 for the same shape, 0 if either is flat.
    pub fn correlation(&self, other: &Self) -> f32 {
        let centred = |glyph: &Self| {
            let mean = glyph.coverage().sum::<f32>() / glyph.ink.len() as f32;
            glyph.coverage().map(|value| value - mean).collect::<Vec<_>>()
        };
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let (a, b) = (centred(self), centred(other));
        dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt().max(1e-6)
    }

    /// A picture with the ink white on black.
    pub(crate) fn to_image(&self) -> GrayImage {
        GrayImage::from_raw(self.side as u32, self.side as u32, self.ink.clone())
            .expect("`new` checked the length")
    }
}
