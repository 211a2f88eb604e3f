//! Finds printed lines: a Hough transform suggests straight ones, and each is then followed and judged.

use super::rule::Lanes;
use super::{Plane, Rule, Scale};
use crate::quantile;
use kurbo::Line;
use rayon::prelude::*;
use std::ops::Range;

/// A fainter line is never taken for ink.
const LEAST_RIDGE: f32 = 0.07;
/// The shortest rule has so many straight stretches.
const STRETCHES: usize = 16;
/// Squared paper has fewer lines in each direction.
const MOST_SUGGESTIONS: usize = 400;

/// The long thin lines of a picture, whole or dashed.
pub fn find_rules(darkness: &Plane, scale: Scale) -> Vec<Rule> {
    [0, 1].into_par_iter().flat_map_iter(|axis| along(Lanes::new(darkness, axis), scale)).collect()
}

fn along(lanes: Lanes, scale: Scale) -> Vec<Rule> {
    let shortest = scale.shortest_rule[lanes.axis];
    let stretch = (shortest / STRETCHES).max(4);
    let (stride, reach) = (stretch / 4, scale.rule as isize);
    let crest = |&[along, across]: &[isize; 2]| {
        let own = lanes.at(along, across);
        own > LEAST_RIDGE
            && own > lanes.at(along, across - 1)
            && own >= lanes.at(along, across + 1)
            && lanes.ridge(along, across, reach) > LEAST_RIDGE
    };
    let column =
        |along: isize| Vec::from_iter((0..lanes.size[1]).map(|across| [along, across]).filter(crest));
    let mut crests = Vec::from_iter((0..lanes.size[0]).step_by(stride).map(column));
    let mut votes = Votes::new(lanes.size, reach);
    crests.iter().flatten().for_each(|&point| votes.add(point, 1));

    let least = (0.25 * (shortest / stride) as f32) as i32 + 2;
    let mut cells = Vec::from_iter((0..votes.counts.len()).filter(|&cell| votes.counts[cell] >= least));
    cells.sort_by_key(|&cell| -votes.counts[cell]);
    let (mut rules, mut suggestions) = (Vec::<Rule>::new(), 0);
    for cell in cells {
        if votes.counts[cell] < least || suggestions == MOST_SUGGESTIONS {
            continue;
        }
        suggestions += 1;
        let follow = |line: Line| Rule::near(lanes.plane, line, 3 * scale.rule, stretch, scale.rule);
        let course = follow(votes.line(cell, lanes));
        let is_known = |rule: &Rule| rules.iter().any(|known| overlap(rule, known) > 0.2);
        // A suggestion may run along only a part of its rule.
        let found = printed_part(lanes, &course, stretch, shortest).filter(|part| !is_known(part));
        let whole = found
            .as_ref()
            .and_then(|part| printed_part(lanes, &follow(extended(part, lanes)), stretch, shortest));
        let longest = found
            .into_iter()
            .chain(whole.filter(|whole| !is_known(whole)))
            .max_by_key(|rule| rule.points.len());
        rules.extend(longest);
        // Its points must not suggest it again.
        for (crests, [_, across]) in crests.iter_mut().zip(course.points.iter().step_by(stride)) {
            let near = crests.extract_if(.., |point| (point[1] - across).abs() < reach);
            near.for_each(|point| votes.add(point, -1));
        }
    }
    rules
}

/// The share of `rule` that runs along `other`.
fn overlap(rule: &Rule, other: &Rule) -> f32 {
    let is_shared = |&&[along, across]: &&[isize; 2]| {
        let beside = usize::try_from(along - other.points[0][0]).ok().and_then(|at| other.points.get(at));
        beside.is_some_and(|point| (point[1] - across).abs() <= 1)
    };
    rule.points.iter().filter(is_shared).count() as f32 / rule.points.len() as f32
}

/// The straight line along `rule`, across the picture.
fn extended(rule: &Rule, lanes: Lanes) -> Line {
    let [from, to] = [1, 4].map(|fifth| rule.points[fifth * rule.points.len() / 5].map(|value| value as f64));
    let slope = (to[1] - from[1]) / (to[0] - from[0]).max(1.0);
    line(lanes, from[1] + slope * (lanes.size[0] as f64 / 2.0 - from[0]), slope)
}

/// Across the picture, through `middle`.
fn line(lanes: Lanes, middle: f64, slope: f64) -> Line {
    // Just under 45° at most, so that it keeps its axis.
    let (length, slope) = (lanes.size[0] as f64, slope.clamp(-0.9999, 0.9999));
    let [from, to] = [0.0, length].map(|along| (along, middle + slope * (along - length / 2.0)));
    if lanes.axis == 0 { Line::new(from, to) } else { Line::new((from.1, from.0), (to.1, to.0)) }
}

/// The longest part of a course that has a line, if that is long and even enough to be no writing.
fn printed_part(lanes: Lanes, course: &Rule, stretch: usize, shortest: usize) -> Option<Rule> {
    let ridge = |&[along, across]: &[isize; 2]| lanes.ridge(along, across, course.reach);
    let length = course.points.len() as f32;
    let level =
        0.45 * quantile(course.points.iter().map(ridge), 1.0 - 0.25 * (shortest as f32 / length).min(1.0));
    let share = |points: &[[isize; 2]], value: &dyn Fn(&[isize; 2]) -> f32| {
        points.iter().filter(|point| value(point) > level).count() as f32 / points.len() as f32
    };
    let darkness = |&[along, across]: &[isize; 2]| lanes.at(along, across);
    let is_on = Vec::from_iter(course.points.chunks(stretch).map(|points| share(points, &darkness) >= 0.3));
    let (mut longest, mut start) = (0..0, 0);
    for (index, _) in is_on.iter().enumerate().filter(|(_, is_on)| **is_on) {
        if !is_on[index.saturating_sub(2)..index].contains(&true) {
            start = index;
        }
        if index + 1 - start > longest.len() {
            longest = start..index + 1;
        }
    }
    let part = |range: Range<usize>| Rule::new(lanes, course.points[range].to_vec(), course.reach);
    let mut range = longest.start * stretch..course.points.len().min(longest.end * stretch);
    if range.len() < shortest.max(STRETCHES) || level < LEAST_RIDGE / 2.0 {
        return None;
    }

    let line = part(range.clone());
    let thin = share(&line.points, &ridge);
    let is_printed = share(&line.points, &darkness) > 0.88
        || is_dashed(line.points.iter().map(|point| darkness(point) > level));
    range = range.start.saturating_sub(stretch / 2)..course.points.len().min(range.end + stretch / 2);
    (thin > 0.25 && is_printed).then(|| part(range))
}

/// Whether dark runs follow each other at even steps, as the strokes in a row of writing do not.
fn is_dashed(is_dark: impl Iterator<Item = bool>) -> bool {
    let is_dark = Vec::from_iter(is_dark);
    let starts = Vec::from_iter((1..is_dark.len()).filter(|&at| is_dark[at] && !is_dark[at - 1]));
    let steps = Vec::from_iter(starts.array_windows().map(|[from, to]| (to - from) as f32));
    let usual = quantile(steps.iter().copied(), 0.5);
    let even = Vec::from_iter(steps.into_iter().filter(|step| (step - usual).abs() <= 0.5 + 0.12 * usual));
    even.len() >= 5 && even.len() * 2 > starts.len() && even.iter().sum::<f32>() > 0.33 * is_dark.len() as f32
}

/// For each straight line that is nearer to the lanes than to their normal, how many points lie on it.
struct Votes {
    length: isize,
    /// In pixels, of a cell's offset and of its rise over the whole length.
    step: isize,
    /// The steepest rise in steps, and the number of offsets.
    steepest: isize,
    offsets: isize,
    counts: Vec<i32>,
}

impl Votes {
    fn new([length, breadth]: [isize; 2], reach: isize) -> Self {
        let step = reach.max(length.max(breadth) / 400);
        let steepest = length / step + 2;
        let offsets = breadth / step + steepest + 3;
        Self { length, step, steepest, offsets, counts: vec![0; ((2 * steepest + 1) * offsets) as usize] }
    }

    fn add(&mut self, [along, across]: [isize; 2], count: i32) {
        let lever = along as f32 / self.length as f32 - 0.5;
        let offset = across as f32 / self.step as f32 + (self.steepest / 2 + 1) as f32;
        for (rise, counts) in (-self.steepest..).zip(self.counts.chunks_mut(self.offsets as usize)) {
            counts[(offset - lever * rise as f32) as usize] += count;
        }
    }

    fn line(&self, cell: usize, lanes: Lanes) -> Line {
        let rise = ((cell as isize / self.offsets - self.steepest) * self.step) as f64;
        let offset = ((cell as isize % self.offsets - self.steepest / 2 - 1) as f64 + 0.5) * self.step as f64;
        line(lanes, offset, rise / self.length as f64)
    }
}
