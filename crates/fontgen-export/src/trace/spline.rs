//! Least-squares fit of a TrueType spline: a few control points between two fixed ends.

use super::SPACING;
use super::segments::Piece;
use kurbo::{Point, Vec2};

pub(super) const MOST_CONTROLS: usize = 3;
const UNKNOWNS: usize = 2 * MOST_CONTROLS;
/// Longer pieces are fitted to a selection of their samples.
const MOST_SAMPLES: usize = 48;
const ROUNDS: usize = 4;
/// What an error along the contour counts for. Sliding changes no shape, so it only steadies the fit.
const SLIDE_WEIGHT: f64 = 0.02;

/// The start, the control points and the end.
struct Spline {
    points: [Vec2; MOST_CONTROLS + 2],
    controls: usize,
}

/// A place on a spline, in the segment that `control` shapes.
struct Place {
    control: usize,
    /// From 0 to 1 within the segment.
    u: f64,
    /// How far the segment's ends lie along its control's two legs: halfway, or at an end of the spline.
    reach: (f64, f64),
}

impl Place {
    /// How much the point at `index` pulls on this place.
    fn weight(&self, index: usize) -> f64 {
        let (before, after) =
            (self.reach.0 * (1.0 - self.u) * (1.0 - self.u), self.reach.1 * self.u * self.u);
        match (index + 1).wrapping_sub(self.control) {
            0 => before,
            1 => 1.0 - before - after,
            2 => after,
            _ => 0.0,
        }
    }
}

impl Spline {
    /// `t` runs from 0 to 1.
    fn place(&self, t: f64) -> Place {
        let scaled = t * self.controls as f64;
        let control = (scaled as usize).min(self.controls - 1) + 1;
        let reach = |is_end: bool| if is_end { 1.0 } else { 0.5 };
        Place {
            control,
            u: scaled - (control - 1) as f64,
            reach: (reach(control == 1), reach(control == self.controls)),
        }
    }

    /// The point, and its derivative by `t`.
    fn at(&self, &Place { control, u, reach }: &Place) -> (Vec2, Vec2) {
        let middle = self.points[control];
        let before = (self.points[control - 1] - middle) * (reach.0 * (1.0 - u));
        let after = (self.points[control + 1] - middle) * (reach.1 * u);
        (middle + before * (1.0 - u) + after * u, (after - before) * (2.0 * self.controls as f64))
    }
}

/// The control points, or the index of the sample that fits worst.
pub(super) fn fit(piece: Piece, controls: usize, tolerance: f64) -> Result<Vec<Point>, usize> {
    let (points, chord, last) = (piece.points, piece.chord(), piece.points.len() - 1);
    let mut spline = Spline { points: [Vec2::ZERO; MOST_CONTROLS + 2], controls };
    (spline.points[0], spline.points[controls + 1]) = (chord.p0.to_vec2(), chord.p1.to_vec2());

    // Each unknown moves one control point in one direction. At a smooth end, only along the tangent.
    let mut unknowns = Vec::with_capacity(UNKNOWNS);
    for (control, point) in (1..=controls).zip(&mut spline.points[1..]) {
        let (start, end) = (piece.start.filter(|_| control == 1), piece.end.filter(|_| control == controls));
        let (anchor, directions) = match (start, end) {
            (Some(start), Some(end)) => {
                (chord.p0 + start * ((chord.p1 - chord.p0).cross(end) / start.cross(end)), vec![])
            }
            (Some(start), None) => (chord.p0, vec![start]),
            (None, Some(end)) => (chord.p1, vec![end]),
            (None, None) => (chord.p0, vec![Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)]),
        };
        *point = anchor.to_vec2();
        unknowns.extend(directions.into_iter().map(|direction| (control, direction)));
    }

    let sample = |index: usize| {
        let tangent = (points[(index + 2).min(last)] - points[index.saturating_sub(2)]).normalize();
        Sample { index, point: points[index].to_vec2(), tangent, t: index as f64 / last as f64 }
    };
    let mut samples: Vec<Sample> = (1..last).step_by(last.div_ceil(MOST_SAMPLES)).map(sample).collect();
    let mut worst = (f64::NAN, last / 2);
    for round in 1..=ROUNDS {
        improve(&mut spline, &unknowns, &samples);
        let errors = samples.iter_mut().map(|sample| (sample.project(&spline), sample.index));
        worst = errors.max_by(|a, b| a.0.abs().total_cmp(&b.0.abs())).unwrap_or(worst);
        // Further rounds refine a near fit, but do not rescue a far one.
        if worst.0 < tolerance / 2.0 || worst.0 > tolerance * 4.0_f64.powi((ROUNDS - round) as i32).min(8.0) {
            break;
        }
    }

    let legs = Vec::from_iter(spline.points[..controls + 2].windows(2).map(|pair| pair[1] - pair[0]));
    let runs_forwards =
        |tangent: Option<Vec2>, leg: Vec2| tangent.is_none_or(|tangent| tangent.dot(leg) > 0.05);
    // A spline can pass near every sample and still loop or overshoot between them.
    let is_tame = legs.iter().map(|leg| leg.length()).sum::<f64>() <= 1.35 * (last + 2) as f64 * SPACING
        && legs.windows(2).all(|pair| pair[0].normalize().dot(pair[1].normalize()) > -0.5);
    if worst.0 <= tolerance
        && is_tame
        && runs_forwards(piece.start, legs[0])
        && runs_forwards(piece.end, legs[controls])
    {
        Ok(spline.points[1..=controls].iter().map(|control| control.to_point()).collect())
    } else {
        Err(worst.1)
    }
}

struct Sample {
    index: usize,
    point: Vec2,
    tangent: Vec2,
    /// Where on the spline it is thought to lie.
    t: f64,
}

impl Sample {
    /// Moves `t` towards the nearest point of the spline, and gives the distance to it.
    fn project(&mut self, spline: &Spline) -> f64 {
        for _ in 0..2 {
            let (point, velocity) = spline.at(&spline.place(self.t));
            let step = (self.point - point).dot(velocity) / (velocity.hypot2() + 1e-9);
            self.t = (self.t + step.clamp(-0.2, 0.2)).clamp(0.0, 1.0);
        }
        (self.point - spline.at(&spline.place(self.t)).0).length()
    }
}

/// Moves the control points to the least squared error for the samples' present `t`.
fn improve(spline: &mut Spline, unknowns: &[(usize, Vec2)], samples: &[Sample]) {
    // The normal equations, with the right-hand side as the last column.
    let mut system = [[0.0; UNKNOWNS + 1]; UNKNOWNS];
    let count = unknowns.len();
    for sample in samples {
        let place = spline.place(sample.t);
        let error = sample.point - spline.at(&place).0;
        let mut moves = [Vec2::ZERO; UNKNOWNS + 1];
        for (movement, &(control, direction)) in moves.iter_mut().zip(unknowns) {
            *movement = direction * place.weight(control);
        }
        moves[UNKNOWNS] = error;
        for (equation, &movement) in system[..count].iter_mut().zip(&moves) {
            let counted = movement - sample.tangent * ((1.0 - SLIDE_WEIGHT) * sample.tangent.dot(movement));
            equation.iter_mut().zip(&moves).for_each(|(entry, &other)| *entry += counted.dot(other));
        }
    }
    for pivot in 0..count {
        let pivot_row = system[pivot].map(|entry| entry / system[pivot][pivot]);
        for equation in &mut system[..count] {
            let factor = equation[pivot];
            equation.iter_mut().zip(pivot_row).for_each(|(entry, value)| *entry -= factor * value);
        }
        system[pivot] = pivot_row;
    }
    for (&(control, direction), equation) in unknowns.iter().zip(system) {
        spline.points[control] += direction * equation[UNKNOWNS];
    }
}
