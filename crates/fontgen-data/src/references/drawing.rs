//! The ink of one picture, and its place in that picture.

use crate::glyph::frame::Frame;
use crate::paper::Plane;
use crate::picture::at_most;
use crate::{Bounds, Glyph, quantile};
use image::{GrayImage, imageops};
use std::ops::Range;

/// Ink that spans a smaller share of a picture is dust.
pub(super) const DUST: f32 = 0.02;

/// The ink of one picture. Lengths are in the picture's pixels.
pub(crate) struct Drawing {
    /// Coverage, cut to `cut` and perhaps scaled down.
    pub(super) ink: GrayImage,
    pub(super) cut: Bounds,
    pub(crate) bounds: Bounds,
    /// Where the source fonts have this character on the canvas.
    pub(super) guide: Bounds,
    pub(super) picture_size: (u32, u32),
    /// The mean width of its strokes.
    pub(super) pen: f32,
    /// How much ink lies on the picture's border, in widths of a stroke.
    pub(super) contact: f32,
    /// How many separate marks it has.
    pub(super) blots: usize,
}

impl Drawing {
    /// `None` if the ink spans less than the share `dust` of the picture.
    pub(super) fn new(ink: &GrayImage, guide: Option<&Glyph>, dust: f32) -> Option<Self> {
        let (width, height) = ink.dimensions();
        let (mut columns, mut rows) = (vec![0; width as usize], vec![0; height as usize]);
        for (x, y, _) in ink.enumerate_pixels().filter(|(_, _, value)| value[0] >= 128) {
            columns[x as usize] += 1;
            rows[y as usize] += 1;
        }
        let as_bounds = |x: &Range<u32>, y: &Range<u32>| Bounds {
            left: x.start as f32,
            top: y.start as f32,
            right: x.end as f32,
            bottom: y.end as f32,
        };
        let (x, y) = (extent(&columns)?, extent(&rows)?);
        let bounds = as_bounds(&x, &y);
        if bounds.span() < (dust * width.min(height) as f32).max(4.0) {
            return None;
        }
        let with_fringe =
            |range: Range<u32>, size: u32| range.start.saturating_sub(2)..size.min(range.end + 2);
        let (x, y) = (with_fringe(x, width), with_fringe(y, height));
        let cut = imageops::crop_imm(ink, x.start, y.start, x.len() as u32, y.len() as u32).to_image();
        Some(Self {
            pen: stroke_width(&cut),
            contact: 0.0,
            blots: 0,
            ink: at_most(cut.into(), 640).into_luma8(),
            cut: as_bounds(&x, &y),
            bounds,
            guide: guide.and_then(Glyph::bounds).unwrap_or(Bounds::TYPICAL),
            picture_size: (width, height),
        })
    }

    /// The ink of a picture that a program drew, black on white or the reverse. `None` if it is blank.
    pub(crate) fn of_clean_picture(mut picture: GrayImage) -> Option<Self> {
        if quantile(Plane::from(&picture).border(), 0.5) >= 128.0 {
            imageops::invert(&mut picture);
        }
        Self::new(&picture, None, DUST)
    }

    /// Ink that is already cut out of its page. `None` if it is only dust.
    pub(super) fn of_glyph(glyph: &Glyph, guide: Option<&Glyph>) -> Option<Self> {
        // The page's specks are gone already, and a fine pen's full stop is no larger than one.
        Self::new(&glyph.to_image(), guide, 0.0)
    }

    /// The frame that gives the ink its guide's size and place.
    pub(crate) fn own_frame(&self) -> Frame {
        Frame::fitting(self.bounds, self.guide)
    }

    /// The ink in that frame, to be compared with others. A hairline is made dark enough to count.
    pub(super) fn fitted(&self, side: usize) -> Glyph {
        let frame = self.own_frame().containing(self.bounds);
        let gain = (1.5 * frame.size / (self.pen * side as f32)).clamp(1.0, 16.0);
        Glyph::from_coverage(side, &Vec::from_iter(self.glyph(frame, side).coverage().map(|ink| ink * gain)))
    }

    /// What `frame` shows of the ink.
    pub(crate) fn glyph(&self, frame: Frame, side: usize) -> Glyph {
        let (scale, [left, top]) = (side as f32 / frame.size, frame.corner());
        let [width, height] =
            [self.cut.width(), self.cut.height()].map(|extent| (extent * scale).round().max(1.0));
        let mut ink = imageops::resize(&self.ink, width as u32, height as u32, imageops::CatmullRom);
        if scale > 1.0 {
            // Enlarging blurs the edges by as much, and a model would take the blur for style.
            ink.iter_mut().for_each(|value| *value = ((f32::from(*value) - 127.5) * scale + 128.0) as u8);
        }
        let [x, y] = [self.cut.left - left, self.cut.top - top].map(|offset| (offset * scale).round() as i64);
        Glyph::placed(side, &ink, x, y)
    }
}

/// Twice the area over the length of the edges.
fn stroke_width(ink: &GrayImage) -> f32 {
    let ink = Plane::from(ink);
    let pixels = (1..ink.height()).flat_map(|y| (1..ink.width).map(move |x| (x, y)));
    let edges = pixels.map(|(x, y)| (ink.at(x, y) - ink.at(x - 1, y)).hypot(ink.at(x, y) - ink.at(x, y - 1)));
    2.0 * ink.values.iter().sum::<f32>() / edges.sum::<f32>().max(255.0)
}

/// Where a row or column profile has ink, without dust that lies apart from the rest.
fn extent(profile: &[u32]) -> Option<Range<u32>> {
    let dust = profile.iter().sum::<u32>() / 400;
    let margin = |profile: &mut dyn Iterator<Item = &u32>| {
        let skipped = profile.scan(dust, |allowance, &count| {
            *allowance = allowance.checked_sub(count)?;
            Some(())
        });
        skipped.count()
    };
    let (mut start, mut end) =
        (margin(&mut profile.iter()), profile.len() - margin(&mut profile.iter().rev()));
    let gap = end.checked_sub(start)? / 25 + 1;
    while let Some(inked) = (start.saturating_sub(gap)..start).find(|&at| profile[at] > 0) {
        start = inked;
    }
    while let Some(inked) = (end..profile.len().min(end + gap)).rfind(|&at| profile[at] > 0) {
        end = inked + 1;
    }
    Some(start as u32..end as u32)
}
