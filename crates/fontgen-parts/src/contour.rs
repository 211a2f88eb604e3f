//! Closed contours, and the islands of ink that they bound.
//!
//! As in an [`Outline`], y runs down and the ink is on the right.

use crate::skeleton::edge_count;
use fontgen_data::Outline;
use kurbo::{BezPath, ParamCurve, PathEl, PathSeg, Point, Rect, Shape, Vec2};

const MOST_EDGES: usize = 8000;

/// One closed run of lines and curves.
#[derive(Clone, Debug)]
pub(crate) struct Contour {
    pub(crate) segments: Vec<PathSeg>,
    /// Positive around ink, and negative around a hole.
    pub(crate) area: f64,
    pub(crate) bounds: Rect,
}

impl Contour {
    /// `None` if it encloses nothing.
    pub(crate) fn new(segments: impl IntoIterator<Item = PathSeg>) -> Option<Self> {
        let segments = Vec::from_iter(segments.into_iter().filter(|segment| rough_length(segment) > 1e-7));
        let path = BezPath::from_path_segments(segments.iter().copied());
        let area = path.area();
        (area.abs() > 1e-7).then(|| Self { segments, area, bounds: path.bounding_box() })
    }

    /// A hole that lies in no ink is filled by a rasteriser, so it is turned round.
    pub(crate) fn all_of(outline: &Outline) -> Vec<Self> {
        let path = outline.to_path();
        let subpaths = path.subpaths();
        let mut all = Vec::from_iter(
            subpaths.filter_map(|subpath| Self::new(kurbo::segments(subpath.iter().copied()))),
        );
        for index in 0..all.len() {
            if all[index].is_hole() && all[index].island(&all).is_none() {
                let Contour { segments, area, .. } = &mut all[index];
                *segments = segments.iter().rev().map(PathSeg::reverse).collect();
                *area = -*area;
            }
        }
        all
    }

    /// Those of a user's glyph. `None` if it has none, or far more than a letter has: cutting takes time with the
    /// square of their length.
    pub(crate) fn usable(outline: &Outline) -> Option<Vec<Self>> {
        let edges =
            outline.to_path().segments().map(|segment| edge_count(&segment)).fold(0, usize::saturating_add);
        (edges <= MOST_EDGES).then(|| Self::all_of(outline)).filter(|all| !all.is_empty())
    }

    pub(crate) fn is_hole(&self) -> bool {
        self.area < 0.0
    }

    /// The position of the smallest outer contour around this one.
    pub(crate) fn island(&self, among: &[Self]) -> Option<usize> {
        let middle = self.segments[0].eval(0.5);
        // Just inside the hole, since its edge may lie on another.
        let point = middle - inward(direction(&self.segments[0], 0.5)) * 1e-5;
        let is_around = |outer: &Self| {
            outer.area > -self.area && outer.bounds.contains(point) && outer.to_path().winding(point) != 0
        };
        let around = among.iter().enumerate().filter(|(_, outer)| is_around(outer));
        around.min_by(|a, b| a.1.area.total_cmp(&b.1.area)).map(|(index, _)| index)
    }

    pub(crate) fn to_path(&self) -> BezPath {
        let mut path = BezPath::from_vec(vec![PathEl::MoveTo(self.segments[0].start())]);
        path.extend(self.segments.iter().map(PathSeg::as_path_el));
        path.close_path();
        path
    }

    /// The point at a place along it, where segment `n` runs from `n` to `n + 1`.
    pub(crate) fn point(&self, place: f64) -> Point {
        self.segments[place as usize % self.segments.len()].eval(place.fract())
    }

    /// The segments from one place to a later one, which may lie in the next round.
    pub(crate) fn between(&self, from: f64, to: f64) -> impl Iterator<Item = PathSeg> {
        (from as usize..to.ceil() as usize).map(move |index| {
            let range = (from - index as f64).max(0.0)..(to - index as f64).min(1.0);
            self.segments[index % self.segments.len()].subsegment(range)
        })
    }
}

/// For each contour, the position of its island's outer contour.
pub(crate) fn islands(contours: &[Contour]) -> Vec<usize> {
    let outer = |(index, contour): (usize, &Contour)| {
        if contour.is_hole() { contour.island(contours).unwrap_or(index) } else { index }
    };
    contours.iter().enumerate().map(outer).collect()
}

pub(crate) fn to_outline<'a>(contours: impl IntoIterator<Item = &'a Contour>) -> Outline {
    Outline::from_path(&contours.into_iter().flat_map(Contour::to_path).collect())
}

/// The box around them all. There must be some.
pub(crate) fn bounds(contours: &[Contour]) -> Rect {
    contours.iter().fold(contours[0].bounds, |all, contour| all.union(contour.bounds))
}

/// The unit tangent at `t`.
pub(crate) fn direction(segment: &PathSeg, t: f64) -> Vec2 {
    // A difference also works where a control point lies on its end.
    let step = segment.eval((t + 1e-3).min(1.0)) - segment.eval((t - 1e-3).max(0.0));
    step / step.length().max(1e-15)
}

/// From a direction along a contour, the direction into its ink.
pub(crate) fn inward(direction: Vec2) -> Vec2 {
    direction.turn_90()
}

pub(crate) fn rough_length(segment: &PathSeg) -> f64 {
    let middle = segment.eval(0.5);
    segment.start().distance(middle) + middle.distance(segment.end())
}
