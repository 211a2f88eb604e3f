//! Scales a part's own curves into a box, and keeps the weight of its strokes.

use crate::contour::{Contour, direction, inward, rough_length};
use crate::skeleton::Walls;
use kurbo::{Affine, CubicBez, Line, ParamCurve, PathSeg, Point, QuadBez, Rect, Vec2};

/// The tip of a sharp corner moves at most this many times as far as its sides.
const MITRE_LIMIT: f64 = 2.0;
/// Ink under this share of a stroke's width is a tip.
const THIN: f64 = 0.7;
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

/// The contours under `map`, with each side moved back by what its stroke gained or lost.
pub(crate) fn apply(contours: &[Contour], map: Affine, widths: [f64; 2]) -> Vec<Contour> {
    let walls = Walls::new(contours);
    contours.iter().filter_map(|contour| fit_contour(contour, &walls, map, widths)).collect()
}

/// How far each point of a contour follows the change of weight. A thin tip hardly does, or it would turn inside out.
fn firmness(contour: &Contour, walls: &Walls, widths: [f64; 2]) -> Vec<f64> {
    let near_end = |segment: &PathSeg, is_start: bool| {
        let t = (0.004 / rough_length(segment)).min(0.5);
        let t = if is_start { t } else { 1.0 - t };
        let normal = inward(direction(segment, t));
        let usual = normal.x.powi(2) * widths[0] + normal.y.powi(2) * widths[1];
        (walls.distance(segment.eval(t) + normal * 0.002, normal) / (THIN * usual)).min(1.0)
    };
    let segments = &contour.segments;
    let count = segments.len();
    let starts = Vec::from_iter((0..count).map(|index| {
        near_end(&segments[(index + count - 1) % count], false).min(near_end(&segments[index], true))
    }));
    let of_segment = |index: usize| {
        let (start, end, points) =
            (starts[index], starts[(index + 1) % count], leading_points(&segments[index]).len());
        (0..points).map(move |point| start + (end - start) * point as f64 / points as f64)
    };
    (0..count).flat_map(of_segment).collect()
}

fn fit_contour(contour: &Contour, walls: &Walls, map: Affine, widths: [f64; 2]) -> Option<Contour> {
    let [scale_x, _, _, scale_y, ..] = map.as_coeffs();
    let kept = |scale: f64| scale.powf(WEIGHT_POWER);
    let growth =
        Vec2::new((kept(scale_x) - scale_x) * widths[0], (kept(scale_y) - scale_y) * widths[1]) / 2.0;

    let points = Vec::from_iter(contour.segments.iter().flat_map(leading_points).map(|point| map * point));
    let (count, firmness) = (points.len(), firmness(contour, walls, widths));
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
        points[index] + Vec2::new(mitre.x * growth.x, mitre.y * growth.y) * firmness[index]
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contour::{bounds, to_outline};

    fn polygon(points: &[(f64, f64)]) -> Vec<Contour> {
        let sides = points
            .iter()
            .zip(points.iter().cycle().skip(1))
            .map(|(&from, &to)| PathSeg::Line(Line::new(from, to)));
        Vec::from_iter(Contour::new(sides))
    }

    #[test]
    fn a_stretched_bar_keeps_nearly_its_weight_and_stays_a_rectangle() {
        let bar = polygon(&[(0.2, 0.4), (0.8, 0.4), (0.8, 0.46), (0.2, 0.46)]);
        let fitted = apply(&bar, Affine::scale_non_uniform(0.7, 1.6), [0.06; 2]);
        assert!((0.06..0.066).contains(&bounds(&fitted).height()));
        assert!((fitted[0].area - bounds(&fitted).area()).abs() < 1e-9);
    }

    #[test]
    fn the_tip_of_a_stretched_wedge_stays_in_one_piece() {
        let wedge = polygon(&[(0.2, 0.3), (0.8, 0.338), (0.8, 0.342), (0.2, 0.38)]);
        let fitted = apply(&wedge, Affine::scale_non_uniform(1.0, 1.8), [0.06; 2]);
        let ink = to_outline(&fitted).render(512).coverage().map(|ink| ink > 0.5).collect();
        assert_eq!(fontgen_data::islands(512, ink).count(), 1);
    }
}
