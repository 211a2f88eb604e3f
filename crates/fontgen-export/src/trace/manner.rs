//! What kinds of segment a font's outlines have, so that traced ones can have the same.

use super::polygon::{self, Side};
use super::{SPACING, contours};
use fontgen_data::Outline;
use kurbo::{ParamCurve, PathSeg, Point, Vec2};

/// A segment is a line if it is this long, as a share of the canvas, and bends less than that share of its length.
const SHORTEST_LINE: f64 = 0.02;
const LARGEST_BEND: f64 = 0.004;
/// Turns within this length of each other are one corner.
const CORNER_LENGTH: f64 = 0.012;
/// In pixels of the nominal canvas: a shorter side may be the top of a curve.
const SHORTEST_RULED: f64 = 6.0;
/// The samples over which a ruled side's shift fades into the curve beside it.
const FADE: usize = 8;

/// How a font draws. The default leaves a traced outline as the picture has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Manner {
    /// It has hardly any curves.
    pub(super) is_polygonal: bool,
    /// Its horizontal and vertical strokes are exactly so.
    is_ruled: bool,
    /// Its convex corners are sharp, and its concave ones.
    is_sharp: [bool; 2],
}

impl Manner {
    /// From some of a font's own outlines.
    pub fn of<'a>(outlines: impl IntoIterator<Item = &'a Outline>) -> Self {
        let (mut length, mut straight, mut upright, mut ruled) = (0.0, 0.0, 0.0, 0.0);
        // Convex and concave turning: in corners, and in all.
        let mut turning = [[0.0; 2]; 2];
        for path in outlines.into_iter().map(Outline::to_path) {
            for subpath in path.subpaths() {
                let segments = kurbo::segments(subpath.iter().copied());
                let long = Vec::from_iter(segments.filter(|segment| chord(segment).length() > CORNER_LENGTH));
                for (segment, next) in long.iter().zip(long.iter().cycle().skip(1)) {
                    let (chord, [start, end]) = (chord(segment), tangents(segment));
                    let bend = segment.eval(0.5).distance(segment.start().midpoint(segment.end()));
                    let tilt = chord.x.abs().min(chord.y.abs()) / chord.length();
                    length += chord.length();
                    if chord.length() >= SHORTEST_LINE && bend <= LARGEST_BEND * chord.length() {
                        straight += chord.length();
                        upright += if tilt < 0.1 { chord.length() } else { 0.0 };
                        ruled += if tilt < 0.006 { chord.length() } else { 0.0 };
                    }
                    let is_corner = segment.end().distance(next.start()) <= CORNER_LENGTH;
                    for (from, to, is_corner) in [(start, end, false), (end, tangents(next)[0], is_corner)] {
                        let turn = from.cross(to).atan2(from.dot(to));
                        let sums = &mut turning[usize::from(turn < 0.0)];
                        sums[0] += if is_corner && turn.abs() > 0.5 { turn.abs() } else { 0.0 };
                        sums[1] += turn.abs();
                    }
                }
            }
        }
        let is_sharp = turning.map(|[corners, all]| corners > 0.6 * all);
        Self {
            is_polygonal: straight > 0.9 * length && is_sharp[0],
            is_ruled: ruled > 0.2 * length && ruled > 0.7 * upright,
            is_sharp,
        }
    }

    /// The corners of a ring's polygon. `scale` is the canvas's size over the nominal one.
    pub(super) fn corners(self, ring: &[Point], scale: f64) -> Vec<Point> {
        let ring = scaled(ring, scale.recip());
        let sides = polygon::fit(&ring, SPACING / scale, self.is_ruled);
        let corners =
            sides.iter().zip(sides.iter().cycle().skip(1)).map(|(side, next)| side.corner(next, &ring));
        scaled(&Vec::from_iter(corners), scale)
    }

    /// The ring with its horizontal and vertical stretches straight, and the corners between them sharp.
    pub(super) fn straightened(self, ring: Vec<Point>, scale: f64) -> Vec<Point> {
        if !self.is_ruled {
            return ring;
        }
        let (ring, count) = (scaled(&ring, scale.recip()), ring.len());
        let sides = polygon::fit(&ring, SPACING / scale, true);
        let is_long =
            |side: &Side| side.is_ruled && side.samples.len() as f64 * SPACING / scale >= SHORTEST_RULED;
        let (mut moved, mut is_fixed) = (ring.clone(), vec![false; count]);
        for side in sides.iter().filter(|side| is_long(side)) {
            // Its last samples bend away, and follow only by fading.
            let inner = side.samples.start + 2..side.samples.end - 1;
            let shift = |index: usize| side.nearest(ring[index % count]) - ring[index % count];
            for step in 1..FADE {
                for (edge, index) in
                    [(inner.start, inner.start + FADE * count - step), (inner.end - 1, inner.end - 1 + step)]
                {
                    if !is_fixed[index % count] {
                        moved[index % count] += shift(edge) * (1.0 - step as f64 / FADE as f64);
                    }
                }
            }
            for index in inner {
                (moved[index % count], is_fixed[index % count]) = (side.nearest(ring[index % count]), true);
            }
        }
        for (side, next) in sides.iter().zip(sides.iter().cycle().skip(1)) {
            let turn = side.direction.cross(next.direction);
            if side.is_ruled && next.is_ruled && turn != 0.0 && self.is_sharp[usize::from(turn < 0.0)] {
                let corner = side.corner(next, &ring);
                let from = side.samples.end - side.samples.len().min(6) / 2;
                let steps =
                    (next.samples.start + next.samples.len().min(6) / 2 + count - from % count) % count;
                (0..=steps).for_each(|step| moved[(from + step) % count] = corner);
            }
        }
        moved.dedup();
        contours::resample(&scaled(&moved, scale))
    }
}

fn scaled(points: &[Point], factor: f64) -> Vec<Point> {
    points.iter().map(|point| (point.to_vec2() * factor).to_point()).collect()
}

fn chord(segment: &PathSeg) -> Vec2 {
    segment.end() - segment.start()
}

fn tangents(segment: &PathSeg) -> [Vec2; 2] {
    [segment.eval(1e-3) - segment.start(), segment.end() - segment.eval(1.0 - 1e-3)]
}
