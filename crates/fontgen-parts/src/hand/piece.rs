//! Some segments of one sample, which stand for as many of a new character.

use super::figure::Figure;
use super::line::{Course, Line};
use super::sample::{Sample, Written};
use crate::align::least_squares;
use kurbo::{Affine, Point};

/// How much a piece resists being stretched to fit.
const STIFFNESS: f64 = 0.01;
/// A part follows this share of the small differences between the two characters.
const FOLLOWED: f64 = 0.6;

#[derive(Clone, Debug)]
pub(super) struct Piece<'a> {
    pub(super) sample: &'a Sample,
    /// The position of each segment in the new character, and in the sample, which has it written.
    pub(super) pairs: Vec<[usize; 2]>,
    /// From the sample's guide to the new character's.
    pub(super) map: Affine,
    /// Whether it is a part of the same name.
    pub(super) is_part: bool,
}

/// What is drawn for one segment of a new character, upright.
#[derive(Clone, Debug)]
pub(super) struct Ink {
    /// Its position among the character's segments.
    pub(super) segment: usize,
    pub(super) course: Course,
    /// Its own line, and then the flourishes beside it.
    pub(super) lines: Vec<Line>,
}

impl Ink {
    /// Moves each point of its own line, by how far along that lies.
    pub(super) fn bend(&mut self, moved: impl Fn(f64, Point) -> Point + Copy) {
        (self.course, self.lines[0]) = (self.course.bent(moved), self.lines[0].bent(moved));
    }

    /// Takes out what it bows from `usual` by more than this `share` of its length.
    pub(super) fn straighten(&mut self, usual: &Course, share: f64) {
        let (bow, most) = (self.course.bend()[1] - usual.bend()[1], share * self.course.chord().length());
        let excess = self.course.direction().turn_90() * (bow - bow.clamp(-most, most));
        self.bend(|t, point| point - excess * (4.0 * t * (1.0 - t)));
    }
}

impl<'a> Piece<'a> {
    /// Makes the map fit the pairs better.
    pub(super) fn refit(&mut self, figure: &Figure) {
        self.map = self.fitted(|[own, theirs]| {
            [figure.segments[own].course, self.sample.figure.segments[theirs].course]
        });
    }

    pub(super) fn written(&self, theirs: usize) -> &'a Written {
        self.sample.segments[theirs].as_ref().expect("only written segments are paired")
    }

    /// The flourishes that belong to its segments alone.
    pub(super) fn flourishes(&self) -> impl Iterator<Item = &Line> {
        let is_own = |segment: &usize| self.pairs.iter().any(|pair| pair[1] == *segment);
        let own = self
            .sample
            .flourishes
            .iter()
            .filter(move |flourish| flourish.is_safe && flourish.segments.iter().all(is_own));
        own.map(|flourish| &flourish.line)
    }

    /// Each line lies to its new segment's `usual` course as it did to its old one. Then it moves the share `calm` of
    /// the way to the `consensus`.
    pub(super) fn inks(&self, usual: &[Course], consensus: &[Course], calm: f64) -> Vec<Ink> {
        let map = self.fitted(|[own, theirs]| [usual[own], self.sample.usual[theirs]]);
        let places = Vec::from_iter(self.pairs.iter().map(|pair| self.written(pair[1]).course.moved(map)));
        let followed = if self.is_part { FOLLOWED } else { 1.0 };
        let ink = |(&[own, theirs], place): (&[usize; 2], &Course)| {
            let from = self.sample.usual[theirs].moved(map);
            let moved = |t: f64, point: Point| {
                point
                    + ((usual[own].at(t) - from.at(t)) * followed)
                        .lerp(consensus[own].at(t) - place.at(t), calm)
            };
            Ink {
                segment: own,
                course: place.bent(moved),
                lines: vec![self.written(theirs).line.moved(map).bent(moved)],
            }
        };
        let mut inks = Vec::from_iter(self.pairs.iter().zip(&places).map(ink));
        for line in self.flourishes().map(|line| line.moved(map)) {
            // Each end moves with the nearest segment.
            let [(owner, first), (_, last)] = line.ends().map(|end| {
                let each = places.iter().map(|place| place.nearest(end)).enumerate();
                let (index, (t, _)) =
                    each.min_by(|a, b| a.1.1.hypot2().total_cmp(&b.1.1.hypot2())).expect("it has a segment");
                (index, inks[index].course.at(t) - places[index].at(t))
            });
            inks[owner].lines.push(line.bent(|t, point| point + first.lerp(last, t)));
        }
        inks
    }

    /// The map that best takes the second of each pair's `courses` to the first.
    fn fitted(&self, courses: impl Fn([usize; 2]) -> [Course; 2]) -> Affine {
        let points = self.pairs.iter().flat_map(|&pair| {
            let [to, from] = courses(pair);
            from.moved(self.map).0.into_iter().zip(to.0.map(|to| (to, 1.0)))
        });
        least_squares(&Vec::from_iter(points), [0.0, STIFFNESS]) * self.map
    }
}
