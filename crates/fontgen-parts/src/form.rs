//! Tells the forms of one part apart. They differ by region and by position: 辶 has one dot or two.

use crate::align::{moved, onto};
use crate::skeleton::{Axis, nearest};
use kurbo::Rect;

/// A right angle between two strokes counts as this distance.
const DETOUR: f32 = 0.08;
/// A stroke counts by its worst points, since half of a long stroke may match.
const WORST_POINTS: usize = 6;
/// Another number of strokes makes a difference count so much more.
const OTHER_COUNT: f64 = 1.8;

/// A part of a guide: the centre lines of each stroke, and its box.
#[derive(Clone, Copy)]
pub(crate) struct Form<'a> {
    pub(crate) strokes: &'a [Vec<Axis>],
    pub(crate) bounds: Rect,
}

impl Form<'_> {
    /// How far the worst stroke of either is from any stroke of the other, once they have one size.
    pub(crate) fn difference(self, other: Self) -> f64 {
        let common = Rect::from_origin_size((0.0, 0.0), (self.bounds.size() + other.bounds.size()) * 0.5);
        let [own, others] = [self, other].map(|form| {
            let map = onto(form.bounds, common);
            Vec::from_iter(
                form.strokes.iter().map(|axes| Vec::from_iter(axes.iter().map(|axis| moved(axis, map)))),
            )
        });
        let worst = |strokes: &[Vec<Axis>], targets: Vec<Axis>| {
            let of_stroke = |axes: &Vec<Axis>| {
                let mut distances = Vec::from_iter(axes.iter().map(|axis| nearest(axis, &targets, DETOUR)));
                distances.sort_by(|a, b| b.total_cmp(a));
                distances.truncate(WORST_POINTS);
                distances.iter().sum::<f32>() / distances.len().max(1) as f32
            };
            strokes.iter().map(of_stroke).fold(0.0, f32::max)
        };
        let factor = if own.len() == others.len() { 1.0 } else { OTHER_COUNT };
        factor * f64::from(worst(&own, others.concat()).max(worst(&others, own.concat())))
    }
}
