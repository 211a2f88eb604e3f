//! One printed line or fold: following it, and taking it away from under the strokes.

use super::{Pen, Plane};
use crate::quantile;
use kurbo::Line;
use std::ops::RangeInclusive;

/// What a pixel of bend costs, against the mean ridge of a stretch.
const STIFFNESS: f32 = 0.015;
/// A rule is measured in so many parts, and a long one in more.
const LEAST_PARTS: usize = 8;

/// A picture's rows, or its columns.
#[derive(Clone, Copy)]
pub(super) struct Lanes<'a> {
    pub(super) plane: &'a Plane,
    /// 0 if they run along x, and 1 if along y.
    pub(super) axis: usize,
    /// Along them, and across them.
    pub(super) size: [isize; 2],
}

impl<'a> Lanes<'a> {
    pub(super) fn new(plane: &'a Plane, axis: usize) -> Self {
        let size = [plane.width, plane.height()].map(|side| side as isize);
        Self { plane, axis, size: [size[axis], size[1 - axis]] }
    }

    fn index(self, along: isize, across: isize) -> Option<usize> {
        let [x, y] = if self.axis == 0 { [along, across] } else { [across, along] };
        let is_inside = (0..self.size[0]).contains(&along) && (0..self.size[1]).contains(&across);
        is_inside.then(|| y as usize * self.plane.width + x as usize)
    }

    pub(super) fn at(self, along: isize, across: isize) -> f32 {
        self.index(along, across).map_or(0.0, |at| self.plane.values[at])
    }

    /// How much darker a pixel is than both of those at `reach` beside it.
    pub(super) fn ridge(self, along: isize, across: isize, reach: isize) -> f32 {
        let flank = self.at(along, across - reach).max(self.at(along, across + reach));
        (self.at(along, across) - flank).max(0.0)
    }
}

/// The course of a thin line, which may bend a little, as paper does.
#[derive(Clone, Debug)]
pub struct Rule {
    pub(super) axis: usize,
    /// Its middle at each pixel along the axis, as that position and the one across.
    pub(super) points: Vec<[isize; 2]>,
    /// For each of its parts, those where it is there and no stroke is near.
    bare: Vec<Vec<[isize; 2]>>,
    /// It is less than twice as wide.
    pub(super) reach: isize,
}

impl Rule {
    /// The thin dark line that keeps within `drift` pixels of `line`. It is straight for each `stretch` of pixels,
    /// and less than twice `reach` wide.
    pub fn near(darkness: &Plane, line: Line, drift: usize, stretch: usize, reach: usize) -> Self {
        let axis = usize::from((line.p1 - line.p0).y.abs() > (line.p1 - line.p0).x.abs());
        let [from, to] =
            [line.p0, line.p1].map(|end| if axis == 0 { [end.x, end.y] } else { [end.y, end.x] });
        let slope = (to[1] - from[1]) / (to[0] - from[0]);
        let straight = |along: isize| [along, (from[1] + slope * (along as f64 - from[0])).round() as isize];
        let mut points = Vec::from_iter((from[0] as isize..to[0] as isize).map(straight));

        let (lanes, drift, reach) = (Lanes::new(darkness, axis), drift as isize, reach as isize);
        let rewards = points.chunks(stretch).map(|points| {
            let samples = points.iter().step_by(stretch / 16 + 1);
            // The narrower ridge finds the middle of the line.
            let ridge = |[along, across]: [isize; 2]| {
                let beside = lanes.at(along, across - 1).min(lanes.at(along, across + 1));
                let ridge = lanes.ridge(along, across, reach);
                ridge + 0.3 * ridge.min(beside)
            };
            let mean = |shift: isize| {
                samples.clone().map(|&[along, across]| ridge([along, across + shift])).sum::<f32>()
                    / samples.len() as f32
            };
            Vec::from_iter((-drift..=drift).map(mean))
        });
        let shifts = best_path(rewards.collect(), stretch / 20 + 1, STIFFNESS);
        for (index, point) in points.iter_mut().enumerate() {
            let at = (index as f32 / stretch as f32 - 0.5).max(0.0);
            let [before, after] =
                [0, 1].map(|next| shifts[(at as usize + next).min(shifts.len() - 1)] as f32);
            point[1] += (before + (after - before) * at.fract()).round() as isize - drift;
        }
        Self::new(lanes, points, reach)
    }

    /// How it looks where no stroke is near. This may be another picture of it, such as one without its colour.
    pub fn pen(&self, darkness: &Plane) -> Pen {
        let lanes = Lanes::new(darkness, self.axis);
        let mut looks = Vec::from_iter(self.bare.iter().map(|bare| self.look(lanes, bare)));
        // A stroke may lie along most of it.
        looks.sort_by(|a, b| (a.darkness * a.width).total_cmp(&(b.darkness * b.width)));
        looks[(looks.len() - 1) / 4]
    }

    fn look(&self, lanes: Lanes, bare: &[[isize; 2]]) -> Pen {
        let sections = bare.iter().map(|&point| Section::new(lanes, point, self.reach));
        let (peaks, sums): (Vec<f32>, Vec<f32>) = sections.map(|section| (section.peak, section.sum)).unzip();
        let darkness = quantile(peaks, 0.5);
        Pen { darkness, width: quantile(sums, 0.5) / darkness.max(1e-3) }
    }

    /// Whether nearly all of it is dark, as a row of strokes is not.
    pub fn is_unbroken(&self, darkness: &Plane) -> bool {
        let (lanes, least) = (Lanes::new(darkness, self.axis), 0.4 * self.pen(darkness).darkness);
        let dark = self.points.iter().filter(|&&point| Section::new(lanes, point, 1).peak > least);
        20 * dark.count() > 17 * self.points.len()
    }

    /// Takes it away, but not a stroke that crosses it or lies along it.
    pub fn erase(&self, darkness: &mut Plane) {
        let usual = self.pen(darkness);
        if self.bare.len() <= LEAST_PARTS {
            return self.erase_as(darkness, usual);
        }
        // Print and focus vary along a page.
        for (points, bare) in parts(&self.points, self.reach).zip(&self.bare) {
            let own = self.look(Lanes::new(darkness, self.axis), bare);
            let look = Pen {
                darkness: own.darkness.clamp(0.8 * usual.darkness, 1.8 * usual.darkness),
                width: own.width.clamp(0.9 * usual.width, 1.3 * usual.width),
            };
            Self { points: points.to_vec(), bare: Vec::new(), ..*self }.erase_as(darkness, look);
        }
    }

    /// Takes it away wherever it has no more ink than a line with this `look`.
    pub fn erase_as(&self, darkness: &mut Plane, look: Pen) {
        let lanes = Lanes::new(darkness, self.axis);
        let sections =
            Vec::from_iter(self.points.iter().map(|&point| Section::new(lanes, point, self.reach + 2)));
        let excess = Vec::from_iter(sections.iter().map(|section| {
            let by_peak = (section.peak - look.darkness) / (0.2 * look.darkness + 0.05);
            by_peak.max(
                (section.sum - look.darkness * look.width)
                    / (look.darkness * (0.3 * look.width + 0.4) + 0.05),
            )
        }));
        let mut bare = Vec::new();
        for (at, (section, &[along, _])) in sections.into_iter().zip(&self.points).enumerate() {
            // Noise makes single sections heavier.
            let near = &excess[at.saturating_sub(2)..excess.len().min(at + 3)];
            if excess[at] < 1.0 || (excess[at] < 2.5 && near.iter().sum::<f32>() < near.len() as f32) {
                bare.extend(section.across.filter_map(|across| lanes.index(along, across)));
            }
        }
        bare.into_iter().for_each(|at| darkness.values[at] = 0.0);
    }

    pub(super) fn new(lanes: Lanes, points: Vec<[isize; 2]>, reach: isize) -> Self {
        let ridge = |&[along, across]: &[isize; 2]| lanes.ridge(along, across, reach);
        let bare = parts(&points, reach).map(|points| {
            let least = 0.6 * quantile(points.iter().map(ridge), 0.7);
            points.iter().copied().filter(|point| ridge(point) >= least).collect()
        });
        Self { axis: lanes.axis, bare: bare.collect(), points, reach }
    }
}

fn parts(points: &[[isize; 2]], reach: isize) -> impl Iterator<Item = &[[isize; 2]]> {
    points.chunks(points.len().div_ceil(LEAST_PARTS.max(points.len() / (15 * reach as usize))))
}

/// The ink across a rule at one point, as far as a valley on each side.
struct Section {
    across: RangeInclusive<isize>,
    peak: f32,
    sum: f32,
}

impl Section {
    fn new(lanes: Lanes, [along, middle]: [isize; 2], reach: isize) -> Self {
        let at = |across: isize| lanes.at(along, across);
        let slack = (reach / 3).max(1);
        let near = (0..=slack).flat_map(|step| [middle - step, middle + step]);
        let start = near.fold(middle, |best, other| if at(other) > 1.3 * at(best) { other } else { best });
        let [first, last] = [-1, 1].map(|way| {
            let (mut end, mut peak) = (start, at(start));
            while (end - middle).abs() < reach && !(at(end) < 0.85 * peak && at(end + way) >= at(end)) {
                end += way;
                peak = peak.max(at(end));
            }
            end
        });
        let values = (first..=last).map(at);
        Self { across: first..=last, peak: values.clone().fold(0.0, f32::max), sum: values.sum() }
    }
}

/// One position in each row of `rewards`, with the highest sum (Viterbi). From row to row it moves at most `step`
/// positions, and each costs `stiffness`.
pub fn best_path(mut rewards: Vec<Vec<f32>>, step: usize, stiffness: f32) -> Vec<usize> {
    let best_before = |row: &[f32], at: usize| {
        let near = at.saturating_sub(step)..row.len().min(at + step + 1);
        let totals = near.map(|from| (from, row[from] - stiffness * from.abs_diff(at) as f32));
        totals.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    };
    for row in 1..rewards.len() {
        for at in 0..rewards[row].len() {
            rewards[row][at] += best_before(&rewards[row - 1], at).1;
        }
    }
    let Some(last) = rewards.pop() else { return Vec::new() };
    let mut path = Vec::from_iter((0..last.len()).max_by(|&a, &b| last[a].total_cmp(&last[b])));
    for row in rewards.iter().rev() {
        path.push(best_before(row, path[path.len() - 1]).0);
    }
    path.reverse();
    path
}
