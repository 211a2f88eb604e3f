//! A grey picture in floats, and filters along lines.

use kurbo::Vec2;

pub(crate) const X: Vec2 = Vec2::new(1.0, 0.0);
pub(crate) const Y: Vec2 = Vec2::new(0.0, 1.0);

#[derive(Clone)]
pub(crate) struct Plane {
    pub(crate) width: usize,
    pub(crate) values: Vec<f32>,
}

impl Plane {
    pub(crate) fn from_fn(width: usize, height: usize, value: impl Fn(usize, usize) -> f32) -> Self {
        Self { width, values: (0..width * height).map(|at| value(at % width, at / width)).collect() }
    }

    pub(crate) fn zip(mut self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        self.values.iter_mut().zip(&other.values).for_each(|(own, &other)| *own = combine(*own, other));
        self
    }

    /// Combines each value with that of `other` at `offset` from it, where there is one.
    pub(crate) fn zip_at(mut self, other: &Self, offset: Vec2, combine: impl Fn(f32, f32) -> f32) -> Self {
        let ends = |pixels: f64| [-pixels, pixels].map(|skipped| skipped.round() as usize);
        let ([own_x, other_x], [own_y, other_y]) = (ends(offset.x), ends(offset.y));
        for (own, other) in
            self.values.chunks_mut(self.width).skip(own_y).zip(other.values.chunks(other.width).skip(other_y))
        {
            own.iter_mut()
                .skip(own_x)
                .zip(other.iter().skip(other_x))
                .for_each(|(own, &other)| *own = combine(*own, other));
        }
        self
    }

    /// The most, or the least, within `reach` pixels along a direction.
    fn extreme(mut self, direction: Vec2, reach: usize, pick: impl Fn(f32, f32) -> f32 + Copy) -> Self {
        let mut reached = 0;
        while reached < reach {
            let step = (reached + 1).min(reach - reached);
            let offset = direction * step as f64;
            self = self.clone().zip_at(&self, offset, pick).zip_at(&self, -offset, pick);
            reached += step;
        }
        self
    }

    pub(crate) fn most(self, direction: Vec2, reach: usize) -> Self {
        self.extreme(direction, reach, |a, b| if a > b { a } else { b })
    }

    pub(crate) fn least(self, direction: Vec2, reach: usize) -> Self {
        self.extreme(direction, reach, |a, b| if a < b { a } else { b })
    }

    /// By the weights 1, 2, 1, at `offset` apart.
    pub(crate) fn smoothed_along(&self, offset: Vec2) -> Self {
        let half = self.clone().zip_at(self, offset, |a, b| 0.5 * (a + b));
        half.clone().zip_at(&half, -offset, |a, b| 0.5 * (a + b))
    }

    pub(crate) fn smoothed(&self) -> Self {
        self.smoothed_along(X).smoothed_along(Y)
    }

    /// With every dark mark that is narrower than twice `reach` filled in. The edge of a shadow stays.
    pub(crate) fn closed(self, reach: usize) -> Self {
        self.most(X, reach).most(Y, reach).least(X, reach).least(Y, reach)
    }

    /// The mean step from one border to the opposite one.
    pub(crate) fn rise(&self) -> Vec2 {
        let (rows, height) = (self.values.chunks(self.width), self.values.len() / self.width);
        let across: f32 = rows.map(|row| row[self.width - 1] - row[0]).sum();
        let down: f32 = self.values[(height - 1) * self.width..]
            .iter()
            .zip(&self.values)
            .map(|(last, first)| last - first)
            .sum();
        Vec2::new(f64::from(across) / height as f64, f64::from(down) / self.width as f64)
    }

    /// The share of the light of `paper` that each pixel lacks.
    pub(crate) fn darkness(self, paper: &Self) -> Self {
        self.zip(paper, |grey, paper| (paper - grey) / paper.max(16.0))
    }
}

/// The value that `share` of the others lie below, or 0 if there is none.
pub(crate) fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values = Vec::from_iter(values);
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * share) as usize, f32::total_cmp).1
}
