//! Finds the lines that cross a character out.

use super::shape::fitted;
use crate::Glyph;
use crate::paper::Plane;
use kurbo::{ParamCurve, Point, QuadBez, Vec2};

/// Points along a line.
const POINTS: usize = 32;
/// A line has ink at this share of them, and its printed counterpart at the second.
const WHOLE: f32 = 0.96;
const PRINTED: f32 = 0.72;

/// Whether a cross runs from corner to corner of `glyph`, where none of the `printed` glyphs has strokes like that.
pub(super) fn is_struck(glyph: &Glyph, printed: &[Glyph]) -> bool {
    let diagonals = |glyph: &Glyph| {
        let ink = fitted(glyph)?;
        Some([false, true].map(|is_rising| diagonal(&ink, is_rising)))
    };
    let has_cross = |own: [(f32, f32); 2]| own.iter().all(|&(on, beside)| on >= WHOLE && beside < 0.6);
    let is_like_cross =
        |own: [(f32, f32); 2]| own.iter().all(|&(on, beside)| on >= PRINTED && on - beside > 0.45);
    diagonals(glyph).is_some_and(has_cross) && !printed.iter().filter_map(diagonals).any(is_like_cross)
}

/// Of the nearly straight lines near a diagonal, the one that stands out most: the share of it that has ink, and
/// that share for the lines beside it.
fn diagonal(ink: &Plane, is_rising: bool) -> (f32, f32) {
    let size = Vec2::new(ink.width as f64, ink.height() as f64);
    let place = |x: f64, y: f64| Point::new(x * size.x, if is_rising { 1.0 - y } else { y } * size.y);
    let inked = |curve: QuadBez, shift: Vec2| {
        let points = (0..POINTS).map(|at| curve.eval(at as f64 / (POINTS - 1) as f64) + shift);
        points.filter(|&point| ink.interpolated(point) > 0.3).count() as f32 / POINTS as f32
    };
    let shifts = || (-7..=7).map(|step| f64::from(step) * 0.02);
    let mut best = (0.0, 1.0);
    for (first, last) in shifts().flat_map(|first| shifts().map(move |last| (first, last))) {
        let [from, to] = [(0.19, first), (0.81, last)].map(|(at, shift)| place(at + shift, at - shift));
        let aside = (to - from).turn_90().normalize();
        for bow in [0.0, -3.0, 3.0] {
            let curve = QuadBez::new(from, from.midpoint(to) + aside * bow, to);
            let on = inked(curve, Vec2::ZERO);
            if on >= PRINTED && on >= best.0 {
                let beside = (inked(curve, aside * 4.5) + inked(curve, aside * -4.5)) / 2.0;
                best = if on > best.0 || beside < best.1 { (on, beside) } else { best };
            }
        }
    }
    best
}
