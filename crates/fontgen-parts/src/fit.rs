//! Scales a part's own curves into a box, and keeps the weight of its strokes.

use crate::contour::{Contour, inward};
use kurbo::{Affine, CubicBez, Line, PathSeg, Point, QuadBez, Rect, Vec2};

/// The tip of a sharp corner moves at most this many times as far as its sides.
const MITRE_LIMIT: f64 = 2.0;
/// Designers thin the strokes of a narrowed part a little: by about this power of the scale.
const WEIGHT_POWER: f64 = 0.15;

pub(crate) fn sides(bounds: Rect) -> [f64; 4] {
    [bounds.x0, bounds.y0, bounds.x1, bounds.y1]
}

pub(crate) fn from_sides([x0, y0, x1, y1]: [f64; 4]) -> Rect {
    Rect { x0, y0, x1, y1 }
}

/// How much two boxes differ in size: the sum of the log ratios of their sides.
pub(crate) fn stretch(from: Rect, to: Rect) -> f64 {
    let ratio = |from: f64, to: f64| ((to.max(0.0) + 0.08) / (from + 0.08)).ln().abs();
    ratio(from.width(), to.width()) + ratio(from.height(), to.height())
}

/// Moves the centre lines of a part whose strokes have these `widths`, so that its ink goes from one box to the other.
pub(crate) fn map(from: Rect, to: Rect, widths: [f64; 2]) -> Affine {
    let scale = |from: f64, to: f64, width: f64| {
        // A lone stroke has no extent across it to scale.
        let extent = (from - width).max(0.0);
        (1.0 + (to - from) * extent / (extent * extent + 0.04 * 0.04)).clamp(0.5, 2.0)
    };
    Affine::translate(-from.center().to_vec2())
        .then_scale_non_uniform(
            scale(from.width(), to.width(), widths[0]),
            scale(from.height(), to.height(), widths[1]),
        )
        .then_translate(to.center().to_vec2())
}

/// The contour under `map`, with each side moved back by what its stroke gained or lost.
pub(crate) fn apply(contour: &Contour, map: Affine, widths: [f64; 2]) -> Option<Contour> {
    let [scale_x, _, _, scale_y, ..] = map.as_coeffs();
    let kept = |scale: f64| scale.powf(WEIGHT_POWER);
    let growth =
        Vec2::new((kept(scale_x) - scale_x) * widths[0], (kept(scale_y) - scale_y) * widths[1]) / 2.0;

    let points = Vec::from_iter(contour.segments.iter().flat_map(leading_points).map(|point| map * point));
    let count = points.len();
    let offset = |index: usize| {
        // A control point may lie on its neighbour.
        let leg = |step: usize| {
            (1..count)
                .map(|away| points[(index + away * step) % count] - points[index])
                .find(|leg| leg.length() > 1e-7)
        };
        let [before, after] = [leg(count - 1).map(|leg| -leg), leg(1)]
            .map(|leg| -inward(leg.unwrap_or(Vec2::new(1.0, 0.0)).normalize()));
        let mitre = (before + after) / (1.0 + before.dot(after)).max(2.0 / (MITRE_LIMIT * MITRE_LIMIT));
        points[index] + Vec2::new(mitre.x * growth.x, mitre.y * growth.y)
    };
    let moved = Vec::from_iter((0..count).map(offset));
    // A smooth point keeps its place between its neighbours, so that it stays smooth.
    let on_curve = |index: usize| {
        let [before, after] = [index + count - 1, index + 1].map(|index| index % count);
        let (first, second) = (points[index % count] - points[before], points[after] - points[index % count]);
        let is_smooth = first.dot(second) > 0.0 && first.cross(second).abs() < 1e-3 * first.dot(second);
        if is_smooth {
            moved[before].lerp(moved[after], first.length() / (first + second).length())
        } else {
            moved[index % count]
        }
    };

    let mut start = 0;
    Contour::new(contour.segments.iter().map(|segment| {
        let (from, control) = (on_curve(start), start + 1);
        start += leading_points(segment).len();
        match segment {
            PathSeg::Line(_) => PathSeg::Line(Line::new(from, on_curve(start))),
            PathSeg::Quad(_) => PathSeg::Quad(QuadBez::new(from, moved[control], on_curve(start))),
            PathSeg::Cubic(_) => {
                PathSeg::Cubic(CubicBez::new(from, moved[control], moved[control + 1], on_curve(start)))
            }
        }
    }))
}

/// All but its end.
fn leading_points(segment: &PathSeg) -> Vec<Point> {
    match *segment {
        PathSeg::Line(line) => vec![line.p0],
        PathSeg::Quad(quad) => vec![quad.p0, quad.p1],
        PathSeg::Cubic(cubic) => vec![cubic.p0, cubic.p1, cubic.p2],
    }
}
