//! Divides a glyph's strokes as its tree says.

use crate::templates::Templates;
use fontgen_data::kurbo::{Rect, Vec2};
use fontgen_parts::{Layout, Shape, Split, Stroke, StrokeFont};
use std::collections::BTreeSet;
use std::fmt;

/// What a part that was never seen counts as.
const UNKNOWN: f32 = 0.12;
/// A split is kept if one part is this close to a template,
const CLOSE: f32 = 0.16;
/// neither is further than this,
const FAR: f32 = 0.36;
/// and the next best split is worse by this much.
const MARGIN: f32 = 0.05;
/// What each pair of touching strokes costs.
const CONTACT: f32 = 0.02;

/// A set of a glyph's strokes, a bit for each.
type Strokes = u64;

pub(crate) struct Glyph {
    pub(crate) font: &'static StrokeFont,
    pub(crate) character: char,
    strokes: Vec<Stroke>,
    bounds: Vec<Rect>,
    /// For each stroke, those that it touches.
    touched: Vec<Strokes>,
}

pub(crate) struct Mapped {
    pub(crate) name: char,
    pub(crate) strokes: Strokes,
    pub(crate) parts: Option<Box<[Mapped; 2]>>,
}

impl Mapped {
    pub(crate) fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Self)) {
        visitor(self);
        self.parts.iter().flat_map(|parts| parts.iter()).for_each(|part| part.visit(visitor));
    }
}

impl fmt::Display for Mapped {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.parts.as_deref() {
            Some([first, second]) => write!(formatter, "({first},{second})"),
            None => members(self.strokes)
                .try_for_each(|stroke| write!(formatter, "{}", char::from(b'0' + stroke as u8))),
        }
    }
}

fn members(strokes: Strokes) -> impl Iterator<Item = usize> + Clone {
    (0..(Strokes::BITS - strokes.leading_zeros()) as usize).filter(move |stroke| strokes >> stroke & 1 == 1)
}

fn set(strokes: impl Iterator<Item = usize>) -> Strokes {
    strokes.fold(0, |set, stroke| set | 1 << stroke)
}

impl Glyph {
    /// `None` for the one or two characters with more strokes than a set holds.
    pub(crate) fn new(font: &'static StrokeFont, character: char) -> Option<Self> {
        let strokes =
            Some(font.strokes(character)).filter(|strokes| strokes.len() < Strokes::BITS as usize)?;
        let touched =
            |stroke: &Stroke| set((0..strokes.len()).filter(|&other| stroke.touches(&strokes[other])));
        let (bounds, touched) =
            (strokes.iter().map(Stroke::bounds).collect(), strokes.iter().map(touched).collect());
        Some(Self { font, character, strokes, bounds, touched })
    }

    pub(crate) fn shape(&self, strokes: Strokes) -> Shape {
        Shape::of(members(strokes).map(|stroke| &self.strokes[stroke]))
    }

    pub(crate) fn unmapped(&self) -> Mapped {
        Mapped { name: self.character, strokes: set(0..self.strokes.len()), parts: None }
    }

    pub(crate) fn map(&self, templates: &Templates) -> Mapped {
        self.map_part(self.character, self.unmapped().strokes, templates)
    }

    fn map_part(&self, name: char, strokes: Strokes, templates: &Templates) -> Mapped {
        let parts = Split::of(name).and_then(|split| {
            let second = self.confident_split(split, strokes, templates)?;
            let [first_name, second_name] = split.parts;
            Some([
                self.map_part(first_name, strokes & !second, templates),
                self.map_part(second_name, second, templates),
            ])
        });
        Mapped { name, strokes, parts: parts.map(Box::new) }
    }

    /// The strokes of the second part.
    fn confident_split(&self, split: Split, all: Strokes, templates: &Templates) -> Option<Strokes> {
        let distances = |second: Strokes| {
            let sides = [(split.parts[0], all & !second), (split.parts[1], second)];
            sides.map(|(name, strokes)| templates.distance(name, &self.shape(strokes), self.character))
        };
        let contacts = |second: Strokes| -> u32 {
            members(second).map(|stroke| (self.touched[stroke] & all & !second).count_ones()).sum()
        };
        let score = |second: Strokes| {
            let mismatch: f32 = distances(second).iter().map(|distance| distance.unwrap_or(UNKNOWN)).sum();
            (mismatch + CONTACT * contacts(second) as f32, second)
        };
        let is_split = |second: &Strokes| *second != 0 && *second != all;
        let mut scored =
            Vec::from_iter(self.candidates(split.layout, all).into_iter().filter(is_split).map(score));

        // Moving one stroke across finds splits that no straight line makes, and tests each stroke's side.
        let mut best = None;
        loop {
            scored.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            scored.dedup();
            let leader = scored.first()?.1;
            if best.replace(leader) == Some(leader) {
                break;
            }
            let movable = members(all).filter(|&stroke| self.is_near_border(stroke, leader, all));
            scored.extend(movable.map(|stroke| leader ^ 1 << stroke).filter(is_split).map(score));
        }

        let (cost, second) = scored[0];
        let known = distances(second).into_iter().flatten();
        let is_clear = scored.get(1).is_none_or(|next| next.0 - cost >= MARGIN);
        let is_alike =
            known.clone().any(|distance| distance <= CLOSE) && known.clone().all(|distance| distance <= FAR);
        // A stroke that is joined to the rest of a Han part cannot be used apart from it.
        let is_stub = self.font.region.is_some()
            && contacts(second) > 0
            && [second, all & !second].iter().any(|side| side.count_ones() == 1)
            && all.count_ones() <= 4;
        // The trees have some wrong layouts.
        let step = self.bounds(second).center() - self.bounds(all & !second).center();
        let is_misplaced = (split.layout == Layout::ACROSS && step.x <= 0.0)
            || (split.layout == Layout::DOWN && step.y <= 0.0);
        (is_clear && is_alike && !is_stub && !is_misplaced).then_some(second)
    }

    fn bounds(&self, strokes: Strokes) -> Rect {
        members(strokes).map(|stroke| self.bounds[stroke]).reduce(|a, b| a.union(b)).unwrap_or_default()
    }

    fn is_near_border(&self, stroke: usize, second: Strokes, all: Strokes) -> bool {
        let other_side = if second >> stroke & 1 == 1 { all & !second } else { second };
        self.bounds(other_side).inflate(0.05, 0.05).overlaps(self.bounds[stroke])
    }

    /// Sets of strokes that lie where the layout has its second part.
    fn candidates(&self, layout: Layout, all: Strokes) -> BTreeSet<Strokes> {
        let axis = match layout {
            Layout::ACROSS => Vec2::new(1.0, 0.0),
            Layout::DOWN => Vec2::new(0.0, 1.0),
            _ => return self.enclosed(layout, all),
        };
        let mut candidates = BTreeSet::new();
        // By the strokes' starts, middles and ends.
        for share in [0.0, 0.5, 1.0] {
            let key = |stroke: usize| {
                axis.dot(
                    self.bounds[stroke].origin().to_vec2() + self.bounds[stroke].size().to_vec2() * share,
                )
            };
            candidates.extend(
                members(all).map(|first| set(members(all).filter(|&stroke| key(stroke) >= key(first)))),
            );
        }
        candidates
    }

    /// The strokes within the box of any two, extended to the open sides.
    fn enclosed(&self, layout: Layout, all: Strokes) -> BTreeSet<Strokes> {
        let pairs = members(all).flat_map(|a| members(all).filter(move |&b| b <= a).map(move |b| (a, b)));
        let within = |(a, b): (usize, usize)| {
            let room = |is_open: bool| if is_open { 1.0 } else { 0.02 };
            let Rect { x0, y0, x1, y1 } = self.bounds[a].union(self.bounds[b]);
            let frame = Rect::new(
                x0 - room(layout.left),
                y0 - room(layout.top),
                x1 + room(layout.right),
                y1 + room(layout.bottom),
            );
            set(members(all).filter(|&stroke| frame.contains_rect(self.bounds[stroke])))
        };
        pairs.map(within).collect()
    }
}
