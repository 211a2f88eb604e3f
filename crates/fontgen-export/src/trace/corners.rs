//! Finds a contour's corners, and sharpens them again: anti-aliasing has cut them off.

use super::segments::Piece;
use kurbo::{Line, Point, Vec2};

/// Samples on each side of a corner that anti-aliasing has bent.
const BLUNT: isize = 2;
/// The least turn within three samples to each side, in radians.
const LEAST_TURN: f64 = 0.6;
/// That turn as a share of the turn over twice the length: a circle has 0.5 and a corner 1.
const LEAST_SHARPNESS: f64 = 0.68;
/// How far a corner may be moved out.
const LONGEST_TIP: f64 = 0.9;

/// The part of a contour from one corner to the next, or all of a smooth one.
pub(super) struct Span {
    points: Vec<Point>,
    /// The direction at both ends, where they meet smoothly.
    tangent: Option<Vec2>,
}

impl Span {
    pub(super) fn as_piece(&self) -> Piece<'_> {
        Piece { points: &self.points, start: self.tangent, end: self.tangent }
    }
}

pub(super) fn split(ring: &[Point]) -> Vec<Span> {
    let count = ring.len() as isize;
    let at = |index: isize| ring[index.rem_euclid(count) as usize];
    let corners = find(ring);
    if corners.is_empty() {
        let points = (0..=count).map(at).collect();
        return vec![Span { points, tangent: Some((at(2) - at(-2)).normalize()) }];
    }

    let after = |position: usize| corners.get(position + 1).copied().unwrap_or(corners[0] + count);
    let tip = |position: usize| {
        let corner = corners[position];
        let before =
            position.checked_sub(1).map_or(corners[corners.len() - 1] - count, |before| corners[before]);
        // Each side's direction is taken short of the next corner.
        let side = |sign: isize, room: isize| {
            let near = BLUNT.min(room / 2 - 1).max(1);
            Line::new(at(corner + sign * (room - BLUNT).clamp(near + 1, 6)), at(corner + sign * near))
        };
        let crossing = side(-1, corner - before).crossing_point(side(1, after(position) - corner));
        crossing.filter(|tip| tip.distance(at(corner)) <= LONGEST_TIP).unwrap_or(at(corner))
    };
    let span = |position: usize| {
        let between = (corners[position] + BLUNT..=after(position) - BLUNT).map(at);
        let points = [tip(position)].into_iter().chain(between).chain([tip((position + 1) % corners.len())]);
        Span { points: points.collect(), tangent: None }
    };
    (0..corners.len()).map(span).collect()
}

/// The indices of the corners, in order.
fn find(ring: &[Point]) -> Vec<isize> {
    const MARGIN: isize = 10;
    let count = ring.len() as isize;
    let direction = |index: isize| {
        ring[(index + 1).rem_euclid(count) as usize] - ring[(index - 1).rem_euclid(count) as usize]
    };
    let headings = (-MARGIN..count + MARGIN).scan(0.0, |heading, index| {
        let (before, here) = (direction(index - 1), direction(index));
        *heading += before.cross(here).atan2(before.dot(here));
        Some(*heading)
    });
    let headings: Vec<f64> = headings.collect();
    let turn = |index: isize, reach: isize| {
        headings[(index + MARGIN + reach) as usize] - headings[(index + MARGIN - reach) as usize]
    };

    let strength = |index: isize| (turn(index, 1) + turn(index, 2)).abs();
    let is_corner = |&index: &isize| {
        turn(index, 3).abs() >= LEAST_TURN
            && turn(index, 3).abs() >= LEAST_SHARPNESS * turn(index, 6).abs()
            && (1..=3).all(|away| {
                strength(index) > strength(index - away) && strength(index) >= strength(index + away)
            })
    };
    (0..count).filter(is_corner).collect()
}
