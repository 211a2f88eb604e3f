//! Moves and stretches the lines of a new character until they keep its [`links`].

use super::figure::Figure;
use super::line::{Course, KNOTS};
use super::links::{Link, links};
use super::piece::Ink;
use crate::align::least_squares;
use kurbo::{Affine, Vec2};

const ROUNDS: usize = 8;
/// A line is drawn to a place that is this share of the way from its own to the usual one.
const TIDYING: f64 = 0.25;
/// The weight of a broken link, and the most that one pulls towards its usual length.
const BROKEN: f64 = 3.5;
const SPRING: f64 = 0.3;
/// A spring's weight is half at this distance.
const SPRING_REACH: f64 = 0.07;
/// How much a piece, and a single segment, resists being stretched.
const PIECE_STIFFNESS: f64 = 0.05;
const SEGMENT_STIFFNESS: f64 = 0.02;

/// A character whose pieces have moved as wholes.
pub(super) struct Draft {
    /// One for each segment, in order.
    inks: Vec<Ink>,
    links: Vec<Link>,
    /// How badly the links are still broken.
    pub(super) strain: f64,
}

impl Draft {
    /// `pieces` must have each segment once.
    pub(super) fn new(figure: &Figure, usual: &[Course], pieces: Vec<Vec<Ink>>, pen: f64) -> Self {
        let numbered = pieces
            .into_iter()
            .enumerate()
            .flat_map(|(piece, inks)| inks.into_iter().map(move |ink| (piece, ink)));
        let mut numbered = Vec::from_iter(numbered);
        numbered.sort_by_key(|(_, ink)| ink.segment);
        let (pieces, inks): (Vec<usize>, Vec<Ink>) = numbered.into_iter().unzip();
        let anchor =
            |(ink, usual): (&Ink, &Course)| ink.course.bent(|t, point| point.lerp(usual.at(t), TIDYING));
        let anchors = Vec::from_iter(inks.iter().zip(usual).map(anchor));
        let mut draft = Self { inks, links: links(figure, usual, &pieces, pen), strain: 0.0 };
        draft.relax(&pieces, &anchors, SPRING, PIECE_STIFFNESS);
        let courses = draft.courses();
        draft.strain = draft.links.iter().map(|link| link.fault(&courses).hypot2()).sum();
        draft
    }

    /// Single segments move to mend what is left, and each turn of the pen is closed.
    pub(super) fn finish(mut self, figure: &Figure) -> Vec<Ink> {
        self.relax(&Vec::from_iter(0..self.inks.len()), &self.courses(), 1e-6, SEGMENT_STIFFNESS);
        for link in self.links.iter().filter(|link| link.is_turn(figure)) {
            let way = link.way(&self.courses());
            let ink = &mut self.inks[link.segments[0]];
            let nearness = |t: f64| 1.0 - (t - link.t[0]).abs();
            ink.bend(|t, point| point + way * nearness(t));
            // Its donor may have tapered there.
            let last = (ink.lines[0].0.len() - 1) as f64;
            for (index, dab) in ink.lines[0].0.iter_mut().enumerate() {
                dab.radius = dab.radius.max(nearness(index as f64 / last));
            }
        }
        self.inks
    }

    fn courses(&self) -> Vec<Course> {
        self.inks.iter().map(|ink| ink.course).collect()
    }

    /// Gives the segments of each group one affine map, a group at a time.
    fn relax(&mut self, groups: &[usize], anchors: &[Course], spring: f64, stiffness: f64) {
        let (start, mut courses) = (self.courses(), self.courses());
        let count = groups.iter().max().map_or(0, |last| last + 1);
        let (mut members, mut ends) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        groups.iter().enumerate().for_each(|(segment, &group)| members[group].push(segment));
        for link in self.links.iter().filter(|link| groups[link.segments[0]] != groups[link.segments[1]]) {
            (0..2).for_each(|side| ends[groups[link.segments[side]]].push((link, side)));
        }
        let mut maps = vec![Affine::IDENTITY; count];
        for group in (0..count).cycle().take(count * ROUNDS) {
            let anchored = members[group].iter().flat_map(|&segment| {
                let weight = start[segment].chord().length() + 0.05;
                KNOTS.map(|knot| (start[segment].0[knot], (anchors[segment].0[knot], weight)))
            });
            let linked = ends[group].iter().map(|&(link, side)| {
                let fault = link.fault(&courses);
                let weak = spring / (1.0 + (link.distance / SPRING_REACH).powi(2));
                let strong = if fault == Vec2::ZERO { 0.0 } else { BROKEN };
                let pull = ((link.way(&courses) - link.usual) * weak + fault * strong) / (weak + strong);
                let point = start[link.segments[side]].at(link.t[side]);
                (point, (maps[group] * point + if side == 0 { pull } else { -pull }, weak + strong))
            });
            maps[group] = least_squares(&Vec::from_iter(anchored.chain(linked)), [0.0, stiffness]);
            members[group].iter().for_each(|&segment| courses[segment] = start[segment].moved(maps[group]));
        }
        for ((ink, course), &group) in self.inks.iter_mut().zip(courses).zip(groups) {
            ink.course = course;
            ink.lines.iter_mut().for_each(|line| *line = line.moved(maps[group]));
        }
    }
}
