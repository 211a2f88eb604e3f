//! The centre lines of strokes, found from the contours. They are the same for any weight of a design.

use crate::contour::{Contour, direction, inward, rough_length};
use kurbo::{ParamCurve, PathEl, PathSeg, Point, Rect, Vec2};

/// The longest piece of a contour that one [`Edge`] stands for, as a share of the canvas.
const STEP: f64 = 0.0125;
/// The length of a stroke's sides that one point of its centre line usually stands for.
pub(crate) const SPACING: f32 = 0.025;
/// Ink that is this many typical stroke widths across is a joint or a stroke's length.
const WIDEST: f64 = 2.4;

/// A point of a centre line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Axis {
    pub(crate) at: [f32; 2],
    /// The stroke's direction with its angle doubled, so that opposite directions are equal.
    pub(crate) slope: [f32; 2],
    /// Half of the stroke's width.
    pub(crate) radius: f32,
}

impl Axis {
    pub(crate) fn point(&self) -> Point {
        Point::new(self.at[0].into(), self.at[1].into())
    }

    pub(crate) fn distance_squared(&self, other: &Self) -> f32 {
        (self.at[0] - other.at[0]).powi(2) + (self.at[1] - other.at[1]).powi(2)
    }

    /// Between the two strokes' ink. It is negative if they overlap.
    pub(crate) fn gap(&self, other: &Self) -> f32 {
        self.distance_squared(other).sqrt() - self.radius - other.radius
    }

    /// From 0 for parallel strokes to 1 for perpendicular ones.
    pub(crate) fn turn(&self, other: &Self) -> f32 {
        0.5 - 0.5 * (self.slope[0] * other.slope[0] + self.slope[1] * other.slope[1])
    }

    /// The squared distance, where a right angle between the strokes counts as `detour`.
    pub(crate) fn mismatch(&self, other: &Self, detour: f32) -> f32 {
        self.distance_squared(other) + detour * detour * self.turn(other)
    }
}

/// A short piece of a contour, with the centre line behind it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    /// Where it starts, as [`Contour::point`] takes it.
    pub(crate) place: f64,
    pub(crate) length: f32,
    pub(crate) direction: Vec2,
    pub(crate) axis: Axis,
    /// Whether a stroke's other side lies opposite. If not, it is an end or a joint, and `axis` is only a point in the ink.
    pub(crate) is_side: bool,
}

/// Twice the area over the length of the contours.
pub(crate) fn stroke_width(contours: &[Contour]) -> f64 {
    let length: f64 = contours.iter().flat_map(|contour| &contour.segments).map(rough_length).sum();
    2.0 * contours.iter().map(|contour| contour.area).sum::<f64>().abs() / length
}

pub(crate) fn edge_count(segment: &PathSeg) -> usize {
    (rough_length(segment) / STEP).ceil() as usize
}

/// The pieces of each contour, in a glyph whose typical stroke has this `width`.
pub(crate) fn edges(contours: &[Contour], width: f64) -> Vec<Vec<Edge>> {
    let walls = Walls::new(contours);
    let of_contour = |contour: &Contour| {
        let mut edges = Vec::new();
        for (index, segment) in contour.segments.iter().enumerate() {
            let (length, count) = (rough_length(segment), edge_count(segment) as f64);
            for piece in 0..count as usize {
                let t = (piece as f64 + 0.5) / count;
                let (point, direction) = (segment.eval(t), direction(segment, t));
                let across = walls.distance(point, inward(direction));
                let is_side = across < WIDEST * width;
                let radius = if is_side { across / 2.0 } else { width / 2.0 };
                let (centre, Vec2 { x, y }) = (point + inward(direction) * radius, direction);
                let axis = Axis {
                    at: [centre.x as f32, centre.y as f32],
                    slope: [(x * x - y * y) as f32, (2.0 * x * y) as f32],
                    radius: radius as f32,
                };
                let place = index as f64 + piece as f64 / count;
                edges.push(Edge { place, length: (length / count) as f32, direction, axis, is_side });
            }
        }
        edges
    };
    contours.iter().map(of_contour).collect()
}

/// Points of the centre lines, one for each `spacing` of the strokes' sides. Each comes with its edge's position.
pub(crate) fn axes(edges: &[Edge], spacing: f32) -> impl Iterator<Item = (usize, Axis)> {
    let mut ahead = spacing / 2.0;
    let sides = edges.iter().enumerate().filter(|(_, edge)| edge.is_side);
    sides.filter_map(move |(index, edge)| {
        ahead -= edge.length;
        (ahead <= 0.0).then(|| {
            ahead += spacing;
            (index, edge.axis)
        })
    })
}

/// The centre lines of some contours, at the usual spacing.
pub(crate) fn of(contours: &[Contour]) -> Vec<Axis> {
    axes(&edges(contours, stroke_width(contours)).concat(), SPACING).map(|(_, axis)| axis).collect()
}

/// The distance to the nearest of `others`, as [`Axis::mismatch`] counts it.
pub(crate) fn nearest(axis: &Axis, others: &[Axis], detour: f32) -> f32 {
    others.iter().map(|other| axis.mismatch(other, detour)).fold(1.0, f32::min).sqrt()
}

/// The box around them. `None` if there are none.
pub(crate) fn extent<'a>(axes: impl IntoIterator<Item = &'a Axis>) -> Option<Rect> {
    axes.into_iter().map(|axis| Rect::from_points(axis.point(), axis.point())).reduce(|a, b| a.union(b))
}

/// The box that has their centre and spread. Unlike their extent, it hardly depends on one long stroke end.
pub(crate) fn mass_box<'a>(axes: impl Iterator<Item = &'a Axis> + Clone) -> Rect {
    let count = axes.clone().count().max(1) as f64;
    let centre = axes.clone().map(|axis| axis.point().to_vec2()).sum::<Vec2>() / count;
    let squares =
        axes.map(|axis| axis.point().to_vec2() - centre).map(|Vec2 { x, y }| Vec2::new(x * x, y * y));
    let Vec2 { x, y } = squares.sum::<Vec2>() * (12.0 / count);
    Rect::from_center_size(centre.to_point(), (x.sqrt(), y.sqrt()))
}

/// The contours as short lines, each with its start and its step.
pub(crate) struct Walls([Vec<f32>; 4]);

impl Walls {
    pub(crate) fn new(contours: &[Contour]) -> Self {
        let mut columns = <[Vec<f32>; 4]>::default();
        let mut last = Point::ZERO;
        kurbo::flatten(contours.iter().flat_map(Contour::to_path), 0.002, |element| {
            if let PathEl::LineTo(to) = element {
                for (column, value) in columns.iter_mut().zip([last.x, last.y, to.x - last.x, to.y - last.y])
                {
                    column.push(value as f32);
                }
            }
            last = element.end_point().unwrap_or(last);
        });
        Self(columns)
    }

    /// How far a ray runs until it leaves the ink.
    pub(crate) fn distance(&self, from: Point, towards: Vec2) -> f64 {
        let [x, y, dx, dy] = [from.x, from.y, towards.x, towards.y].map(|value| value as f32);
        let [xs, ys, step_xs, step_ys] = &self.0;
        let hits =
            xs.iter().zip(ys).zip(step_xs.iter().zip(step_ys)).map(|((wall_x, wall_y), (step_x, step_y))| {
                let facing = dx * step_y - dy * step_x;
                let along = (wall_x - x) * dy - (wall_y - y) * dx;
                let distance = ((wall_x - x) * step_y - (wall_y - y) * step_x) / facing;
                let is_hit = (facing > 0.0) & (along >= 0.0) & (along <= facing) & (distance > 0.0);
                // Positive numbers are ordered like their bits, and a minimum of integers is vectorised.
                (if is_hit { distance } else { f32::INFINITY }).to_bits() as i32
            });
        hits.min().map_or(f64::INFINITY, |bits| f32::from_bits(bits as u32).into())
    }
}
