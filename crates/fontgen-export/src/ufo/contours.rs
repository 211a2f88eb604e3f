//! Between UFO's contours and paths. UFO's run the other way round from TrueType's, and a point's type is that of
//! the segment before it.

use crate::font::FontGlyph;
use fontgen_data::{Node, Outline};
use kurbo::simplify::SimplifyBezPath;
use kurbo::{BezPath, ParamCurve, PathSeg, Point, fit_to_cubic};
use norad::{Contour, ContourPoint, PointType};
use write_fonts::read::tables::glyf::CurvePoint;

/// How far a cubic curve may stray from the quadratic ones that it replaces, in font units.
const TOLERANCE: f64 = 0.4;
/// The sharpest kink, in radians, that rounding can leave at a smooth point.
const LARGEST_KINK: f64 = 0.2;

/// Point for point as in the TrueType file.
pub(super) fn quadratic(glyph: &FontGlyph) -> Vec<Contour> {
    glyph.shape.contours.iter().map(|points| quadratic_contour(points.iter().copied().collect())).collect()
}

fn quadratic_contour(mut points: Vec<CurvePoint>) -> Contour {
    points[1..].reverse();
    let point = |at: usize| {
        let kind = match (points[at].on_curve, points[(at + points.len() - 1) % points.len()].on_curve) {
            (false, _) => PointType::OffCurve,
            (true, false) => PointType::QCurve,
            (true, true) => PointType::Line,
        };
        ContourPoint::new(points[at].x.into(), points[at].y.into(), kind, false, None, None)
    };
    Contour::new((0..points.len()).map(point).collect(), None)
}

/// A glyph's own cubic curves if it has them, and else cubic ones that follow its TrueType curves.
pub(super) fn cubic(glyph: &FontGlyph) -> Vec<Contour> {
    let path = glyph.cubic.clone().unwrap_or_else(|| {
        let node = |point: &CurvePoint| Node {
            point: Point::new(point.x.into(), point.y.into()),
            on_curve: point.on_curve,
        };
        Outline::new(glyph.shape.contours.iter().map(|points| points.iter().map(node).collect())).to_path()
    });
    let path = path.reverse_subpaths();
    let subpaths = path.subpaths();
    subpaths
        .map(|subpath| contour(&merged(&Vec::from_iter(kurbo::segments(subpath.iter().copied())))))
        .collect()
}

/// With the quadratic curves of each spline as few cubic ones.
fn merged(segments: &[PathSeg]) -> Vec<PathSeg> {
    let is_spline = |a: &PathSeg, b: &PathSeg| match (a, b) {
        (PathSeg::Quad(a), PathSeg::Quad(b)) => a.p1.midpoint(b.p1).distance(a.p2) < 1e-3,
        _ => false,
    };
    segments.chunk_by(is_spline).flat_map(fitted).collect()
}

fn fitted(spline: &[PathSeg]) -> Vec<PathSeg> {
    match spline {
        [PathSeg::Quad(quad)] => vec![quad.raise().into()],
        [_] => spline.to_vec(),
        _ => {
            let source = SimplifyBezPath::new(BezPath::from_path_segments(spline.iter().copied()));
            match fit_to_cubic(&source, 0.0..1.0, TOLERANCE) {
                Some((cubic, _)) => vec![cubic.into()],
                None => spline.chunks(spline.len().div_ceil(2)).flat_map(fitted).collect(),
            }
        }
    }
}

fn contour(segments: &[PathSeg]) -> Contour {
    let point = |at: Point, kind: PointType, is_smooth: bool| {
        ContourPoint::new(at.x.round(), at.y.round(), kind, is_smooth, None, None)
    };
    let mut points = Vec::new();
    for (segment, next) in segments.iter().zip(segments.iter().cycle().skip(1)) {
        let is_smooth = is_smooth(segment, next);
        if let PathSeg::Cubic(cubic) = segment {
            points.extend([cubic.p1, cubic.p2].map(|control| point(control, PointType::OffCurve, false)));
            points.push(point(cubic.p3, PointType::Curve, is_smooth));
        } else {
            points.push(point(segment.end(), PointType::Line, is_smooth));
        }
    }
    // Editors start a contour on the curve.
    points.rotate_right(segments.len().min(1));
    Contour::new(points, None)
}

/// Whether a curve meets its neighbour in a straight line, as far as whole units can show.
fn is_smooth(before: &PathSeg, after: &PathSeg) -> bool {
    let legs = |segment: &PathSeg| match segment {
        PathSeg::Cubic(cubic) => [cubic.p1 - cubic.p0, cubic.p3 - cubic.p2],
        _ => [segment.end() - segment.start(); 2],
    };
    let ([_, entering], [leaving, _]) = (legs(before), legs(after));
    let slack = (1.0 / entering.length() + 1.0 / leaving.length()).min(LARGEST_KINK);
    let has_curve = [before, after].iter().any(|segment| matches!(segment, PathSeg::Cubic(_)));
    has_curve && entering.dot(leaving) > 0.0 && entering.cross(leaving).abs() <= slack * entering.dot(leaving)
}

/// An open contour is no ink, and gives an empty path. norad's own conversion drops some quadratic points.
pub(super) fn to_path(contour: &Contour) -> BezPath {
    let (mut path, points) = (BezPath::new(), &contour.points);
    let at = |point: &ContourPoint| Point::new(point.x, point.y);
    let Some(last) = points.last().filter(|_| contour.is_closed()) else { return path };
    let first = points.iter().position(|point| point.typ != PointType::OffCurve);
    // A contour of control points alone starts at an implied point.
    let start = first.map_or(at(last).midpoint(at(&points[0])), |first| at(&points[first]));
    path.move_to(start);
    let rest = points.iter().cycle().skip(first.map_or(0, |first| first + 1)).take(points.len());
    let closing = first.is_none().then_some((start, &PointType::QCurve));
    let mut controls = Vec::new();
    for (point, kind) in rest.map(|point| (at(point), &point.typ)).chain(closing) {
        match (kind, &controls[..]) {
            (PointType::OffCurve, _) => {
                controls.push(point);
                continue;
            }
            (_, []) => path.line_to(point),
            (PointType::Curve, &[first, second]) => path.curve_to(first, second, point),
            (_, [.., last]) => {
                controls
                    .array_windows()
                    .for_each(|&[control, next]| path.quad_to(control, control.midpoint(next)));
                path.quad_to(*last, point);
            }
        }
        controls.clear();
    }
    path.close_path();
    path
}
