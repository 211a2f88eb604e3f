//! The polygon with few sides that follows a contour, with its corners sharp again.

use kurbo::{Line, Point, Vec2};
use std::ops::Range;

/// Lengths here are in the pixels of the nominal canvas. A further side must save this much squared error.
const SIDE_COST: f64 = 3.2;
/// A side this short is a corner that the network has rounded, if its neighbours meet near it.
const BLUNT: f64 = 4.0;
const LONGEST_TIP: f64 = 3.0;
/// A side this close to horizontal or vertical is meant to be so: the sine of the angle.
const LARGEST_TILT: f64 = 0.1;

/// One side, and the samples of the ring that it stands for. The range may run into the next round.
#[derive(Clone, Debug)]
pub(super) struct Side {
    pub(super) samples: Range<usize>,
    pub(super) centre: Point,
    pub(super) direction: Vec2,
    /// Whether it has been made exactly horizontal or vertical.
    pub(super) is_ruled: bool,
}

impl Side {
    pub(super) fn nearest(&self, point: Point) -> Point {
        self.centre + self.direction * self.direction.dot(point - self.centre)
    }

    fn crossing(&self, other: &Self) -> Option<Point> {
        let line = |side: &Self| Line::new(side.centre, side.centre + side.direction);
        line(self).crossing_point(line(other))
    }

    /// Where it meets the next side.
    pub(super) fn corner(&self, next: &Self, ring: &[Point]) -> Point {
        let [end, start] = [self.samples.end, next.samples.start].map(|index| ring[index % ring.len()]);
        let middle = end.midpoint(start);
        let crossing = self.crossing(next).filter(|tip| tip.distance(middle) <= 1.5 * LONGEST_TIP);
        crossing.unwrap_or(self.nearest(middle).midpoint(next.nearest(middle)))
    }
}

/// For samples `spacing` apart. With `is_ruled`, sides that are nearly horizontal or vertical become exactly so.
pub(super) fn fit(ring: &[Point], spacing: f64, is_ruled: bool) -> Vec<Side> {
    let count = ring.len();
    let at = |index: usize| ring[index % count];
    // The sharpest turn is a corner of any good polygon, so the ring is opened there.
    let chord = |index: &usize| at(index + count - 3 % count).distance(at(index + 3));
    let first = (0..count).min_by(|a, b| chord(a).total_cmp(&chord(b))).unwrap_or(0);
    let moments = Moments::new((0..=count).map(|index| at(first + index)));

    // For each sample, the cheapest way to reach it and the corner before it.
    let mut best = vec![(0.0, 0)];
    for end in 1..=count {
        let errors = (0..end).rev().map(|start| (start, moments.line(start..end + 1).2 * spacing));
        let near = errors
            .take_while(|&(start, error)| error < 3.0 * SIDE_COST && 5 * (end - start) <= 2 * count + 4);
        let costs = near.map(|(start, error)| (best[start].0 + error + SIDE_COST, start));
        best.push(costs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f64::MAX, end - 1)));
    }
    let corners = Vec::from_iter(std::iter::successors(Some(count), |&end| (end > 0).then(|| best[end].1)));
    let side = |&[end, start]: &[usize; 2]| {
        // The ends bend into the corners.
        let trim = (end - start) / 8;
        let (centre, direction, _) = moments.line(start + trim..end + 1 - trim);
        let direction = direction * direction.dot(at(first + end) - at(first + start)).signum();
        let axis = if direction.x.abs() > direction.y.abs() {
            Vec2::new(direction.x.signum(), 0.0)
        } else {
            Vec2::new(0.0, direction.y.signum())
        };
        let tilt = axis.cross(direction).abs();
        let is_ruled = is_ruled && tilt <= LARGEST_TILT && tilt * (end - start) as f64 * spacing <= 1.6;
        Side {
            samples: first + start..first + end,
            centre,
            direction: if is_ruled { axis } else { direction },
            is_ruled,
        }
    };
    let mut sides = Vec::from_iter(corners.array_windows().rev().map(side));

    let mut index = 0;
    while index < sides.len() && sides.len() > 3 {
        let [before, own, after] = [sides.len() - 1, 0, 1].map(|step| &sides[(index + step) % sides.len()]);
        let middle = at(own.samples.start.midpoint(own.samples.end));
        let is_short = own.samples.len() as f64 * spacing <= BLUNT
            && own.samples.len() < before.samples.len().min(after.samples.len());
        if is_short && before.crossing(after).is_some_and(|tip| tip.distance(middle) <= LONGEST_TIP) {
            sides.remove(index);
        } else {
            index += 1;
        }
    }
    sides
}

/// Running sums of x, y, x², xy and y².
struct Moments(Vec<[f64; 5]>);

impl Moments {
    fn new(points: impl Iterator<Item = Point>) -> Self {
        let sums = points.scan([0.0; 5], |sums, Point { x, y }| {
            let terms = [x, y, x * x, x * y, y * y];
            *sums = std::array::from_fn(|index| sums[index] + terms[index]);
            Some(*sums)
        });
        Self([[0.0; 5]].into_iter().chain(sums).collect())
    }

    /// The line that fits some of the points best: a point on it, its direction and the sum of squared errors.
    fn line(&self, points: Range<usize>) -> (Point, Vec2, f64) {
        let count = points.len() as f64;
        let [x, y, xx, xy, yy] =
            std::array::from_fn(|index| self.0[points.end][index] - self.0[points.start][index]);
        let (xx, xy, yy) = (xx - x * x / count, xy - x * y / count, yy - y * y / count);
        let along = (xx + yy) / 2.0 + ((xx - yy).powi(2) / 4.0 + xy * xy).sqrt();
        let direction = if xx >= yy { Vec2::new(along - yy + 1e-12, xy) } else { Vec2::new(xy, along - xx) };
        (Point::new(x / count, y / count), direction.normalize(), xx + yy - along)
    }
}
