//! Cuts a smooth run of samples into lines and short splines.

use super::{SPACING, spline};
use fontgen_data::Node;
use kurbo::{Line, ParamCurve, ParamCurveExtrema, ParamCurveNearest, Point, QuadSpline, Vec2};
use std::ops::RangeInclusive;

/// A straight run this long becomes a line even if a curve would do.
const LONG_RUN: f64 = 14.0;
/// One this long becomes a line if no single curve fits.
const SHORT_RUN: f64 = 5.0;
/// The sine of the largest kink that a line may make at a smooth join.
const LARGEST_KINK: f64 = 0.08;

/// A curve may reach this far past its ends, which is under one font unit, without a point at its extremum.
const LARGEST_BULGE: f64 = 0.08;

/// Samples to fit, and the unit tangent at each end that is not a corner.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) points: &'a [Point],
    pub(super) start: Option<Vec2>,
    pub(super) end: Option<Vec2>,
}

impl Piece<'_> {
    pub(super) fn chord(self) -> Line {
        Line::new(self.points[0], self.points[self.points.len() - 1])
    }

    fn is_line(self, tolerance: f64) -> bool {
        let chord = self.chord();
        let direction = (chord.p1 - chord.p0).normalize();
        let is_smooth = [self.start, self.end]
            .iter()
            .flatten()
            .all(|tangent| tangent.cross(direction).abs() <= LARGEST_KINK);
        let is_near = |&point: &Point| chord.nearest(point, 0.0).distance_sq <= tolerance * tolerance;
        self.points.len() <= 3 || is_smooth && self.points.iter().all(is_near)
    }

    /// Where the spline through `controls` turns back along an axis, if it does: the nearest sample, and the
    /// horizontal or vertical tangent there.
    fn extremum(self, controls: &[Point]) -> Option<(usize, Vec2)> {
        let Line { p0, p1 } = self.chord();
        let spline = QuadSpline::new([&[p0], controls, &[p1]].concat());
        let mut turns = spline.to_quads().flat_map(|quad| quad.extrema().into_iter().map(move |t| (quad, t)));
        let (quad, t) = turns.find(|(quad, t)| {
            let (turn, ends) = (quad.eval(*t), kurbo::Rect::from_points(quad.p0, quad.p2));
            !ends.inflate(LARGEST_BULGE, LARGEST_BULGE).contains(turn)
        })?;
        let distance = |index: &usize| self.points[*index].distance_squared(quad.eval(t));
        let nearest = (1..self.points.len() - 1).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some((nearest, (quad.p1.lerp(quad.p2, t) - quad.p0.lerp(quad.p1, t)).normalize()))
    }

    /// The parts before and after `middle`, which they join with `tangent`.
    fn around(self, middle: RangeInclusive<usize>, tangent: Vec2) -> (Self, Self) {
        let before = Self { points: &self.points[..=*middle.start()], end: Some(tangent), ..self };
        (before, Self { points: &self.points[*middle.end()..], start: Some(tangent), ..self })
    }
}

/// Appends the piece's nodes, without its last one.
pub(super) fn fit(piece: Piece, tolerance: f64, nodes: &mut Vec<Node>) {
    let points = piece.points;
    let on_curve = |point: Point| Node { point, on_curve: true };
    if points.len() < 2 {
        return;
    }
    if piece.is_line(tolerance) {
        return nodes.push(on_curve(points[0]));
    }

    let run = longest_straight_run(points, tolerance / 2.0);
    let run_length = (run.end() - run.start()) as f64 * SPACING;
    // Any wide arc has a run that passes for straight, but it is a small part of the arc.
    let is_straight = run_length >= SHORT_RUN && 4 * (run.end() - run.start()) >= points.len();
    let mut worst = points.len() / 2;
    if run_length < LONG_RUN || !is_straight {
        for controls in 1..=spline::MOST_CONTROLS {
            match spline::fit(piece, controls, tolerance) {
                Ok(controls) => {
                    if let Some((cut, tangent)) = piece.extremum(&controls) {
                        let (before, after) = piece.around(cut..=cut, tangent);
                        fit(before, tolerance, nodes);
                        return fit(after, tolerance, nodes);
                    }
                    nodes.push(on_curve(points[0]));
                    return nodes.extend(controls.into_iter().map(|point| Node { point, on_curve: false }));
                }
                Err(index) => worst = index,
            }
        }
    }

    let middle = if is_straight || run_length >= LONG_RUN {
        run
    } else {
        // Away from the ends, so that the recursion is shallow.
        let cut = worst.clamp(points.len() / 4, points.len() * 3 / 4).clamp(1, points.len() - 2);
        cut..=cut
    };
    let reach = if middle.start() == middle.end() { 3 } else { 0 };
    let (from, to) = (middle.start().saturating_sub(reach), (middle.end() + reach).min(points.len() - 1));
    let (before, after) = piece.around(middle.clone(), (points[to] - points[from]).normalize());
    fit(before, tolerance, nodes);
    if middle.start() != middle.end() {
        nodes.push(on_curve(points[*middle.start()]));
    }
    fit(after, tolerance, nodes);
}

/// The longest range of samples that all lie within `tolerance` of its chord.
fn longest_straight_run(points: &[Point], tolerance: f64) -> RangeInclusive<usize> {
    /// A run overshoots into the bends at its ends by about this many samples.
    const OVERSHOOT: usize = 2;
    let last = points.len() - 1;
    let (mut best, mut start) = ((0, 0), 0);
    while start + (best.1 - best.0) < last {
        // The slopes, against a first rough direction, of the chords that pass near every sample so far.
        let axis = (points[(start + 4).min(last)] - points[start]).normalize();
        let (mut low, mut high, mut end) = (-1.0, 1.0, start);
        for (index, &point) in points.iter().enumerate().skip(start + 1) {
            let (along, across) = (axis.dot(point - points[start]), axis.cross(point - points[start]));
            if (low..=high).contains(&(across / along)) {
                end = index;
            }
            (low, high) =
                (f64::max(low, (across - tolerance) / along), f64::min(high, (across + tolerance) / along));
            if along.is_nan() || along <= 0.0 || low > high {
                break;
            }
        }
        if end - start > best.1 - best.0 {
            best = (start, end);
        }
        start += 1 + (end - start) / 16;
    }
    // A stub between the run and a corner is not worth its points.
    let start = if best.0 <= OVERSHOOT { 0 } else { best.0 + OVERSHOOT };
    let end = if best.1 + OVERSHOOT >= last { last } else { best.1.saturating_sub(OVERSHOOT) };
    start.min(end)..=end
}

/// Makes lines that are all but horizontal or vertical exactly so, which keeps small text crisp.
pub(super) fn square_up(nodes: &mut [Node]) {
    const LARGEST_SHIFT: f64 = 0.15;
    const LARGEST_SLOPE: f64 = 0.03;
    for index in 0..nodes.len() {
        let Ok([from, to]) = nodes.get_disjoint_mut([index, (index + 1) % nodes.len()]) else { return };
        if from.on_curve && to.on_curve {
            let (step, middle) = (to.point - from.point, from.point.midpoint(to.point));
            let slack = (LARGEST_SLOPE * step.length()).min(2.0 * LARGEST_SHIFT);
            if step.x.abs() <= slack {
                (from.point.x, to.point.x) = (middle.x, middle.x);
            } else if step.y.abs() <= slack {
                (from.point.y, to.point.y) = (middle.y, middle.y);
            }
        }
    }
}
