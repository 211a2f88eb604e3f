//! Gives the text's characters their ink, by dynamic programming. Either may have something that the other lacks.

use super::segments::{Candidate, MOST_SEGMENTS, Segment, Segments};
use fontgen_data::glyph::Exemplar;
use fontgen_data::{FILL, LabelCheck, is_mark, median, quantile};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Costs, in units of likeness. A right match has a likeness of about 0.5.
const MISSING_LETTER: f32 = 0.25;
const UNKNOWN_CHARACTER: f32 = 0.2;
/// For as much ink as a character has.
const STRAY_INK: f32 = 1.0;
const UNWRITTEN_MARK: f32 = 0.06;
const CUT_STROKE: f32 = 0.08;
/// For a gap within a character, or an overlap with the next, as wide as a character. A narrow gap is free.
const GAP: f32 = 0.7;
const OVERLAP: f32 = 0.3;
const INNER_GAP: f32 = 0.04;
/// The gain for punctuation that is where the text has it.
const MARK: f32 = 0.15;

/// A character of the text, and its ink.
pub(super) struct Match {
    pub(super) position: usize,
    pub(super) candidate: usize,
    /// Whether no letter of the text lies between it and the match before.
    pub(super) follows: bool,
    /// Whether no ink beside it is left over, which might be its own.
    pub(super) is_whole: bool,
    /// Its likeness, less how far it is from its size.
    pub(super) gain: f32,
    /// That, less for each neighbour that it touches.
    pub(super) quality: f32,
}

/// How the best alignment comes to a segment and a position in the text.
#[derive(Clone, Copy)]
enum Step {
    Start,
    SkipText,
    SkipInk,
    /// One segment is the text's punctuation.
    Mark,
    /// By the number of the candidate among those that end there.
    Unknown(u8),
    Letter(u8),
}

/// What each choice gains or costs.
struct Scores<'a> {
    segments: &'a Segments,
    /// For each position in the text, its place among the different letters. `None` for punctuation.
    letters: Vec<Option<usize>>,
    /// For each candidate and letter.
    likenesses: Vec<Vec<f32>>,
    /// Along a row and across it: of each letter relative to a usual one, and of a usual one in pixels.
    extents: Vec<[f32; 2]>,
    size: [f32; 2],
    /// For each candidate, whatever it shows.
    costs: Vec<f32>,
    /// That of a usual character.
    ink: f32,
}

pub(super) fn align(segments: &Segments, text: &[char], check: &LabelCheck) -> Vec<Match> {
    let mut scores = Scores::new(segments, text, check);
    scores.learn_size();
    let steps = scores.best_steps();
    let mut is_stray = vec![false; segments.all.len()];
    for (_, end, _) in steps.iter().filter(|(step, ..)| matches!(step, Step::SkipInk)) {
        is_stray[end - 1] = !scores.is_mark(&segments.all[end - 1]);
    }
    let mut matches = Vec::<Match>::new();
    for (candidate, position) in scores.pairs(&steps) {
        let between = matches.last().map(|last| &scores.letters[last.position + 1..position]);
        let follows = between.is_some_and(|between| between.iter().all(Option::is_none));
        let gain = scores.letters[position].map_or(0.0, |letter| scores.gain(candidate, letter));
        matches.push(Match { position, candidate, follows, is_whole: true, gain, quality: gain });
    }
    for found in &mut matches {
        let Candidate { segments: own, is_parted, .. } = &segments.candidates[found.candidate];
        let sides = [(own.start.checked_sub(1), own.start), (Some(own.end), own.end)];
        for (beside, boundary) in
            sides.into_iter().filter_map(|(beside, at)| Some((beside?, segments.all.get(at)?)))
        {
            found.is_whole &= !is_stray[beside] || boundary.gap > 0.25 * segments.size;
            found.quality -=
                2.0 * CUT_STROKE * f32::from(boundary.is_joined) + 0.03 * f32::from(boundary.gap < 0.0);
        }
        found.quality -= 3.0 * CUT_STROKE * f32::from(*is_parted);
    }
    matches
}

impl<'a> Scores<'a> {
    fn new(segments: &'a Segments, text: &[char], check: &LabelCheck) -> Self {
        let different = BTreeSet::from_iter(text.iter().copied().filter(|&character| !is_mark(character)));
        let places = BTreeMap::from_iter(different.iter().copied().zip(0..));
        let exemplars = Vec::from_iter(different.iter().map(|&letter| check.exemplar(letter)));
        let Segments { candidates, size, flow, .. } = segments;
        let scripts = BTreeSet::from_iter(exemplars.iter().flatten().map(|exemplar| exemplar.script));
        let likenesses = |candidate: &Candidate| {
            let signatures = BTreeMap::from_iter(
                scripts.iter().map(|&script| (script, candidate.shape.signature(script))),
            );
            let likeness = |exemplar: &Exemplar| signatures[&exemplar.script].likeness(&exemplar.signature);
            Vec::from_iter(exemplars.iter().map(|exemplar| exemplar.map_or(0.0, likeness)))
        };
        let extent = |exemplar: &Option<&Exemplar>| {
            let bounds = exemplar.and_then(|exemplar| exemplar.glyphs.last()?.bounds());
            let [width, height] =
                bounds.map_or([1.0; 2], |bounds| [bounds.width() / FILL, bounds.height() / FILL]);
            if flow.is_column() { [height, width] } else { [width, height] }
        };
        let cost = |candidate: &Candidate| {
            let [first, rest @ ..] = &segments.all[candidate.segments.clone()] else { return 0.0 };
            let gaps: f32 = rest.iter().map(|segment| (segment.gap / size - INNER_GAP).max(0.0)).sum();
            GAP * gaps + CUT_STROKE * f32::from(first.is_joined) + OVERLAP * (-first.gap / size).max(0.0)
        };
        let square =
            candidates.iter().filter(|candidate| (0.8..1.05).contains(&(candidate.bounds.width() / size)));
        Self {
            segments,
            letters: text.iter().map(|character| places.get(character).copied()).collect(),
            likenesses: candidates.par_iter().map(likenesses).collect(),
            extents: exemplars.iter().map(extent).collect(),
            size: [if flow.is_column() { 1.1 * size } else { 0.93 * size }, *size],
            costs: candidates.iter().map(cost).collect(),
            ink: quantile(square.map(|candidate| candidate.ink), 0.5).max(1.0),
        }
    }

    /// Its likeness, less how far it is from that letter's size.
    fn gain(&self, candidate: usize, letter: usize) -> f32 {
        let bounds = self.segments.candidates[candidate].bounds;
        let error = |axis: usize, own: f32| {
            ((own / self.size[axis] - self.extents[letter][axis]).abs() - 0.15).max(0.0).powi(2)
        };
        self.likenesses[candidate][letter] - 0.7 * error(0, bounds.width()) - 0.4 * error(1, bounds.height())
    }

    /// The candidate and the position of each matched letter among `steps`.
    fn pairs(&self, steps: &[(Step, usize, usize)]) -> Vec<(usize, usize)> {
        let pair = |&(step, end, position): &(Step, usize, usize)| match step {
            Step::Letter(number) => Some((self.ending_at(end).start + usize::from(number), position - 1)),
            _ => None,
        };
        steps.iter().filter_map(pair).collect()
    }

    /// Takes the size of the writer's characters from an alignment.
    fn learn_size(&mut self) {
        let pairs = self.pairs(&self.best_steps());
        self.size = [0, 1].map(|axis| {
            let sizes = pairs.iter().filter_map(|&(candidate, position)| {
                let [from, to] = self.segments.candidates[candidate].bounds.along(axis);
                Some((to - from) / self.extents[self.letters[position]?][axis])
            });
            median(sizes).unwrap_or(self.size[axis])
        });
    }

    /// Whether it has the size and the place of a comma or a full stop: low in a row, or on the right of a column.
    fn is_mark(&self, segment: &Segment) -> bool {
        let size = self.segments.size;
        let offset = if self.segments.flow.is_column() { segment.offset.abs() } else { segment.offset };
        segment.bounds.span() < 0.42 * size && offset > 0.1 * size && !segment.is_joined
    }

    fn ending_at(&self, end: usize) -> std::ops::Range<usize> {
        let before =
            |end: usize| self.segments.candidates.partition_point(|candidate| candidate.segments.end < end);
        before(end)..before(end + 1)
    }

    /// Each with the segment and the position that it comes to. The page may start and end anywhere in the text.
    fn best_steps(&self) -> Vec<(Step, usize, usize)> {
        let (count, length) = (self.segments.all.len(), self.letters.len());
        let (mut totals, mut steps) = (vec![vec![0.0; length + 1]], vec![vec![Step::Start; length + 1]]);
        for end in 1..=count {
            let (own_totals, own_steps) = self.advance(end, &totals);
            totals.push(own_totals);
            steps.push(own_steps);
            if let Some(unneeded) = end.checked_sub(MOST_SEGMENTS) {
                totals[unneeded] = Vec::new();
            }
        }
        let best = (0..=length).max_by(|&a, &b| totals[count][a].total_cmp(&totals[count][b]));
        let (mut end, mut position, mut path) = (count, best.unwrap_or_default(), Vec::new());
        while end > 0 {
            let step = steps[end][position];
            path.push((step, end, position));
            let start = |number: u8| {
                self.segments.candidates[self.ending_at(end).start + usize::from(number)].segments.start
            };
            (end, position) = match step {
                Step::SkipText => (end, position - 1),
                Step::Start | Step::SkipInk => (end - 1, position),
                Step::Mark => (end - 1, position - 1),
                Step::Unknown(number) => (start(number), position),
                Step::Letter(number) => (start(number), position - 1),
            };
        }
        path.reverse();
        path
    }

    /// The best totals and steps that take the first `end` segments, from the `totals` for fewer.
    fn advance(&self, end: usize, totals: &[Vec<f32>]) -> (Vec<f32>, Vec<Step>) {
        let segment = &self.segments.all[end - 1];
        let stray = STRAY_INK * segment.ink / self.ink + CUT_STROKE * f32::from(segment.is_joined);
        let (stray, mark) = match self.is_mark(segment) {
            true => (stray.min(UNWRITTEN_MARK), MARK),
            false if segment.bounds.width() < 0.5 * self.segments.size => (stray, -0.3 * stray),
            false => (stray, -stray),
        };
        let mut best = Vec::from_iter(totals[end - 1].iter().map(|total| (total - stray, Step::SkipInk)));
        let mut offer = |position: usize, total: f32, step: Step| {
            if total > best[position].0 {
                best[position] = (total, step);
            }
        };
        for (position, _) in self.letters.iter().enumerate().filter(|(_, letter)| letter.is_none()) {
            offer(position + 1, totals[end - 1][position] + mark, Step::Mark);
        }
        for (number, index) in (0..).zip(self.ending_at(end)) {
            let Candidate { segments, bounds, .. } = &self.segments.candidates[index];
            let unknown = UNKNOWN_CHARACTER + (bounds.width() / self.size[0] - 1.1).max(0.0);
            for (position, total) in totals[segments.start].iter().enumerate() {
                offer(position, total - self.costs[index] - unknown, Step::Unknown(number));
                if let Some(&Some(letter)) = self.letters.get(position) {
                    offer(
                        position + 1,
                        total - self.costs[index] + self.gain(index, letter),
                        Step::Letter(number),
                    );
                }
            }
        }
        for (position, letter) in self.letters.iter().enumerate() {
            let total = best[position].0 - if letter.is_some() { MISSING_LETTER } else { 0.0 };
            if total > best[position + 1].0 {
                best[position + 1] = (total, Step::SkipText);
            }
        }
        best.into_iter().unzip()
    }
}
