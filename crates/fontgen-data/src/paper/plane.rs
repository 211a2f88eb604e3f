//! A picture with one value for each pixel, and filters along lines.

use crate::Glyph;
use image::GrayImage;
use kurbo::{Point, Vec2};
use rayon::prelude::*;

/// One pixel to the right.
pub const X: Vec2 = Vec2::new(1.0, 0.0);
/// One pixel down.
pub const Y: Vec2 = Vec2::new(0.0, 1.0);

/// Rows of values, from the top. It has at least one.
#[derive(Clone, Debug)]
pub struct Plane<T = f32> {
    /// The length of a row.
    pub width: usize,
    /// Row by row.
    pub values: Vec<T>,
}

impl<T: Copy + PartialOrd + Send + Sync> Plane<T> {
    /// From the value at each x and y.
    pub fn from_fn(width: usize, height: usize, value: impl Fn(usize, usize) -> T + Sync) -> Self {
        let mut values = vec![value(0, 0); width * height];
        let rows = values.par_chunks_mut(width).with_min_len((1 << 17) / width + 1).enumerate();
        rows.for_each(|(y, row)| row.iter_mut().enumerate().for_each(|(x, own)| *own = value(x, y)));
        Self { width, values }
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.values.len() / self.width
    }

    /// The value of a pixel.
    pub fn at(&self, x: usize, y: usize) -> T {
        self.values[y * self.width + x]
    }

    /// The values of the outermost pixels.
    pub(crate) fn border(&self) -> Vec<T> {
        let (right, bottom) = (self.width - 1, self.height() - 1);
        let rows = (0..=right).flat_map(|x| [self.at(x, 0), self.at(x, bottom)]);
        rows.chain((0..=bottom).flat_map(|y| [self.at(0, y), self.at(right, y)])).collect()
    }

    /// With `change` applied to each value.
    pub fn map<U>(&self, change: impl Fn(T) -> U) -> Plane<U> {
        Plane { width: self.width, values: self.values.iter().map(|&value| change(value)).collect() }
    }

    /// Combines each value with that of `other` at the same place.
    pub fn zip(self, other: &Self, combine: impl Fn(T, T) -> T) -> Self {
        self.zip_at(other, Vec2::ZERO, combine)
    }

    /// Combines each value with that of `other` at `offset` from it, where there is one.
    pub fn zip_at(mut self, other: &Self, offset: Vec2, combine: impl Fn(T, T) -> T) -> Self {
        let ends = |pixels: f64| [-pixels, pixels].map(|skipped| skipped.round() as usize);
        let ([own_x, other_x], [own_y, other_y]) = (ends(offset.x), ends(offset.y));
        let rows = self.values.chunks_mut(self.width).skip(own_y);
        for (own, other) in rows.zip(other.values.chunks(other.width).skip(other_y)) {
            let (Some(own), Some(other)) = (own.get_mut(own_x..), other.get(other_x..)) else { break };
            own.iter_mut().zip(other).for_each(|(own, &other)| *own = combine(*own, other));
        }
        self
    }

    fn extreme(mut self, direction: Vec2, reach: usize, pick: impl Fn(T, T) -> T + Copy) -> Self {
        let mut reached = 0;
        while reached < reach {
            let step = (reached + 1).min(reach - reached);
            let offset = direction * step as f64;
            self = self.clone().zip_at(&self, offset, pick).zip_at(&self, -offset, pick);
            reached += step;
        }
        self
    }

    /// The highest value within `reach` pixels along a direction.
    pub fn most(self, direction: Vec2, reach: usize) -> Self {
        self.extreme(direction, reach, |a, b| if a > b { a } else { b })
    }

    /// Likewise the lowest.
    pub fn least(self, direction: Vec2, reach: usize) -> Self {
        self.extreme(direction, reach, |a, b| if a < b { a } else { b })
    }

    /// With every dark mark that is narrower than twice `reach` filled in. The edge of a shadow stays.
    pub fn closed(self, reach: usize) -> Self {
        self.most(X, reach).most(Y, reach).least(X, reach).least(Y, reach)
    }
}

impl Plane {
    /// By the weights 1, 2, 1, at `offset` apart.
    pub fn smoothed_along(&self, offset: Vec2) -> Self {
        let half = self.clone().zip_at(self, offset, |a, b| 0.5 * (a + b));
        half.clone().zip_at(&half, -offset, |a, b| 0.5 * (a + b))
    }

    /// By those weights, along both axes.
    pub fn smoothed(&self) -> Self {
        self.smoothed_along(X).smoothed_along(Y)
    }

    /// The mean of each square of `factor` pixels. Those at the border may be smaller.
    pub fn reduced(&self, factor: usize) -> Self {
        let (width, height) = (self.width, self.height());
        Self::from_fn(width.div_ceil(factor), height.div_ceil(factor), |x, y| {
            let (columns, rows) =
                (x * factor..width.min((x + 1) * factor), y * factor..height.min((y + 1) * factor));
            let sums = rows.clone().map(|y| self.values[y * width..][columns.clone()].iter().sum::<f32>());
            sums.sum::<f32>() / (columns.len() * rows.len()) as f32
        })
    }

    /// Between the four nearest pixels, whose centres are at halves. The border goes on for ever.
    #[inline]
    pub fn interpolated(&self, point: Point) -> f32 {
        let around = |at: f64, size: usize| {
            let at = (at as f32 - 0.5).max(0.0);
            let before = (at as i32).min(size as i32 - 1);
            (before as usize, (before as usize + 1).min(size - 1), (at - before as f32).min(1.0))
        };
        let ((left, right, across), (top, bottom, down)) =
            (around(point.x, self.width), around(point.y, self.height()));
        let row = |y: usize| self.at(left, y) + (self.at(right, y) - self.at(left, y)) * across;
        row(top) + (row(bottom) - row(top)) * down
    }

    /// From coverage between 0 and 1, with the ink white on black.
    pub(crate) fn to_image(&self) -> GrayImage {
        let values = self.map(|value| (value * 255.0 + 0.5) as u8).values;
        GrayImage::from_raw(self.width as u32, self.height() as u32, values).expect("its rows are whole")
    }
}

impl From<&GrayImage> for Plane {
    fn from(picture: &GrayImage) -> Self {
        Self { width: picture.width() as usize, values: picture.iter().map(|&grey| grey.into()).collect() }
    }
}

impl From<&Glyph> for Plane {
    fn from(glyph: &Glyph) -> Self {
        Self { width: glyph.side(), values: glyph.coverage().collect() }
    }
}
