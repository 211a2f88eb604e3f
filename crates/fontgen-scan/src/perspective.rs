//! Looks at a photographed page as if it lay flat.

use crate::layout::MARKERS;
use fontgen_data::paper::Plane;
use image::GrayImage;
use kurbo::{Point, Rect, Vec2};

/// The homography from the form to a photo.
pub(crate) struct View<'a> {
    photo: &'a GrayImage,
    origin: Vec2,
    /// The numerator's slopes and the denominator's, for each axis of the rectangle between the markers.
    slopes: [Vec2; 2],
    tilt: Vec2,
}

impl<'a> View<'a> {
    /// `None` unless the markers, in their order, make a convex shape.
    pub(crate) fn new(photo: &'a GrayImage, markers: [Point; 4]) -> Option<Self> {
        let turns = [0, 1, 2, 3].map(|at| {
            (markers[(at + 1) % 4] - markers[at]).cross(markers[(at + 2) % 4] - markers[(at + 1) % 4])
        });
        let [a, b, c, d] = markers.map(Point::to_vec2);
        let (right, bottom, skew) = (b - c, d - c, a - b + c - d);
        let tilt = Vec2::new(skew.cross(bottom), right.cross(skew)) / right.cross(bottom);
        let slopes = [b - a + b * tilt.x, d - a + d * tilt.y];
        turns.iter().all(|turn| turn * turns[0] > 0.0).then_some(Self { photo, origin: a, slopes, tilt })
    }

    /// Where the photo shows a point of the form.
    fn seen(&self, point: Point) -> Vec2 {
        let (offset, span) = (point - MARKERS[0], MARKERS[2] - MARKERS[0]);
        let share = Vec2::new(offset.x / span.x, offset.y / span.y);
        (self.origin + self.slopes[0] * share.x + self.slopes[1] * share.y) / (1.0 + self.tilt.dot(share))
    }

    /// How many pixels show a square millimetre at a point of the form.
    pub(crate) fn area(&self, point: Point) -> f64 {
        let [right, down] = [(1.0, 0.0), (0.0, 1.0)].map(|step| self.seen(point + step) - self.seen(point));
        right.cross(down).abs()
    }

    /// The grey at a point of the form.
    pub(crate) fn grey(&self, point: Point) -> f32 {
        let seen = self.seen(point);
        let (width, height) = self.photo.dimensions();
        let [(x, across), (y, down)] = [(seen.x, width), (seen.y, height)].map(|(at, size)| {
            let at = (at - 0.5).clamp(0.0, f64::from(size) - 1.001);
            (at as usize, (at - at as usize as f64) as f32)
        });
        let row = |y: usize| {
            let pair = &self.photo.as_raw()[y * width as usize + x..];
            f32::from(pair[0]) * (1.0 - across) + f32::from(pair[1]) * across
        };
        row(y) * (1.0 - down) + row(y + 1) * down
    }

    /// A square part of the form, `side` pixels wide.
    pub(crate) fn patch(&self, part: Rect, side: usize) -> Plane {
        let pixel = part.width() / side as f64;
        Plane::from_fn(side, side, |x, y| {
            self.grey(part.origin() + Vec2::new(x as f64 + 0.5, y as f64 + 0.5) * pixel)
        })
    }
}
