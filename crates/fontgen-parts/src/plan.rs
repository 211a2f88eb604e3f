//! Divides a new character into the largest parts that have good donors, and puts them together.

use crate::choice::{Candidate, Wanted, best, consensus};
use crate::contour::{self, Contour};
use crate::donor::{Donor, Piece};
use crate::skeleton::{self, Axis};
use crate::spacing::{Body, Pair, space};
use crate::{Gap, Guide, Layout, Library, Need, Part, fit, k};
use fontgen_data::{Outline, Region, median};
use kurbo::{Rect, Vec2};

/// A donor's part, and where it goes.
#[derive(Clone, Debug)]
struct Fill {
    donor: char,
    is_own: bool,
    contours: Vec<Contour>,
    to: Rect,
    widths: [f64; 2],
    /// How close this part usually comes to its neighbours.
    clearance: f64,
}

/// One of the parts that a plan divides its character into.
#[derive(Clone, Debug)]
struct Slot {
    part: usize,
    fill: Option<Fill>,
}

/// How a new character is put together. Where the user's glyphs lack a part, it has a [`Gap`].
#[derive(Clone, Debug)]
pub struct Plan {
    guide: Guide,
    axes: Vec<Vec<Axis>>,
    slots: Vec<Slot>,
}

/// A glyph that was put together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Composition {
    /// Under the default framing. Parts that overlap stay separate contours.
    pub outline: Outline,
    /// The user's characters that gave parts, in the order of the parts.
    pub donors: Vec<char>,
    /// The share of the ink that they gave.
    pub own_share: f32,
    /// The generated characters that gave the other parts.
    pub generated: Vec<char>,
}

/// The best way to make one part, and its cost for the whole glyph.
struct Division<'a> {
    cost: f64,
    parts: Vec<(usize, Option<(Candidate<'a>, Rect, f64)>)>,
}

impl Plan {
    /// For `character` in `region`'s form, from the user's glyphs. `None` if it has no [`Guide`].
    pub fn new(character: char, region: Region, own: &Library) -> Option<Self> {
        let guide = Guide::new(character, region)?;
        let mut plan = Self { axes: guide.sparse_axes(), guide, slots: Vec::new() };
        let candidates = own.candidates(plan.wanted(0));
        let parts = plan.divide(0, &candidates, &[], own).parts;
        let slot = |(part, chosen): (usize, Option<(Candidate, Rect, f64)>)| {
            let fill = chosen.and_then(|(candidate, to, clearance)| {
                Some(Fill {
                    donor: own.entries[candidate.sighting.glyph].character,
                    is_own: true,
                    contours: own.contours(candidate.sighting)?,
                    to,
                    widths: candidate.piece.widths,
                    clearance,
                })
            });
            Slot { part, fill }
        };
        plan.slots = parts.into_iter().map(slot).collect();
        Some(plan)
    }

    fn wanted(&self, part: usize) -> Wanted<'_> {
        Wanted { parts: &self.guide.parts, part, axes: &self.axes }
    }

    fn divide<'a>(&self, index: usize, candidates: &[Candidate<'a>], siblings: &[Candidate], own: &'a Library) -> Division<'a> {
        let part = &self.guide.parts[index];
        let mut division = Division { cost: if Gap::of(part).is_common() { k("cgap", 0.85) } else { k("gap", 1.05) } * part.share, parts: vec![(index, None)] };
        if !candidates.is_empty() {
            let to = consensus(&[own.guesses(candidates, part, false), own.guesses(siblings, part, true)].concat());
            if let Some((candidate, harm)) = best(candidates, to).filter(|(_, harm)| harm * part.share < division.cost) {
                division = Division { cost: harm * part.share, parts: vec![(index, Some((candidate, toward(candidate.piece.bounds, to), clearance(candidates))))] };
            }
        }
        let Some(children) = part.children else { return division };
        let joining = if self.is_joined(children) { k("joined", 0.2) } else { k("join", 0.08) } * part.share + k("piece", 0.01);
        if division.cost <= joining + k("floor", 0.1) * part.share {
            return division;
        }
        let candidates = children.map(|child| own.candidates(self.wanted(child)));
        let [first, second] = [0, 1].map(|side| self.divide(children[side], &candidates[side], &candidates[1 - side], own));
        let cost = first.cost + second.cost + joining;
        if cost < division.cost { Division { cost, parts: [first.parts, second.parts].concat() } } else { division }
    }

    /// Whether two Han parts touch in the guide. Jamo that touch there need not.
    fn is_joined(&self, [first, second]: [usize; 2]) -> bool {
        let is_han = !('가'..='힣').contains(&self.guide.parts[0].name);
        let is_stacked = self.layout_between([first, second]) == Layout::DOWN;
        let others = self.guide.strokes_of(second);
        is_han && is_stacked && self.guide.strokes_of(first).iter().any(|stroke| others.iter().any(|other| stroke.touches(other)))
    }

    /// That of the smallest part that holds both.
    fn layout_between(&self, parts: [usize; 2]) -> Layout {
        let all = &self.guide.parts;
        let holds_both = |part: &&Part| parts.iter().all(|&held| part.strokes.contains(&all[held].strokes.start));
        let children = all.iter().rfind(holds_both).and_then(|part| part.children);
        children.and_then(|[first, _]| all[first].role).map_or(Layout::ACROSS, |(layout, _)| layout)
    }

    /// The parts that are still missing.
    pub fn gaps(&self) -> impl Iterator<Item = Gap> {
        self.slots.iter().filter(|slot| slot.fill.is_none()).map(|slot| Gap::of(&self.guide.parts[slot.part]))
    }

    /// Its gaps, for [`suggest`](crate::suggest).
    pub fn need(&self) -> Need {
        Need { gaps: self.gaps().collect(), parts: self.guide.parts.iter().map(Gap::of).collect() }
    }

    /// Whether it is more than gaps.
    pub fn has_parts(&self) -> bool {
        self.slots.iter().any(|slot| slot.fill.is_some())
    }

    /// Whether a glyph of its character, under the default framing, has the form that this plan makes.
    pub fn agrees_with(&self, outline: &Outline) -> bool {
        let is_sound = |piece: &Option<Piece>| piece.as_ref().is_some_and(|piece| piece.is_sound());
        Donor::new(&self.guide, outline).is_some_and(|donor| donor.pieces.iter().all(is_sound))
    }

    /// Fills each gap that it can from generated glyphs. `library` gives those for a gap.
    pub fn fill<'a>(&mut self, library: impl Fn(Gap) -> Option<&'a Library>) {
        for index in 0..self.slots.len() {
            let Slot { part, fill: None } = self.slots[index] else { continue };
            let Some(library) = library(Gap::of(&self.guide.parts[part])) else { continue };
            let candidates = library.candidates(self.wanted(part));
            if candidates.is_empty() {
                continue;
            }
            let to = consensus(&library.guesses(&candidates, &self.guide.parts[part], false));
            let chosen = best(&candidates, to).filter(|(candidate, _)| fit::stretch(candidate.piece.bounds, to) < k("gen", 0.35));
            self.slots[index].fill = chosen.and_then(|(candidate, _)| {
                let contours = library.contours(candidate.sighting)?;
                Some(Fill { donor: library.entries[candidate.sighting.glyph].character, is_own: false, contours, to, widths: candidate.piece.widths, clearance: clearance(&candidates) })
            });
        }
    }

    /// `None` while there are gaps, or if the parts cannot be kept apart.
    pub fn compose(&self) -> Option<Composition> {
        let fills: Vec<&Fill> = self.slots.iter().map(|slot| slot.fill.as_ref()).collect::<Option<_>>()?;
        let mut bodies = Vec::from_iter(fills.iter().map(|fill| {
            let edges = skeleton::edges(&fill.contours, fill.widths[0].midpoint(fill.widths[1]) * 0.85).concat();
            let axes = skeleton::axes(&edges, skeleton::SPACING).map(|(_, axis)| axis).collect();
            Body { axes, from: contour::bounds(&fill.contours), to: fill.to, widths: fill.widths }
        }));
        let pair = |bodies: [usize; 2]| {
            let parts = bodies.map(|body| self.slots[body].part);
            let (is_joined, layout) = (self.is_joined(parts), self.layout_between(parts));
            let usual = fills[bodies[0]].clearance.min(fills[bodies[1]].clearance);
            let least = if is_joined { -0.06 } else { if usual > 0.0 { (k("give", 0.3) * usual).min(k("least", 0.01)) } else { usual - 0.02 } };
            let towards = |after: bool, before: bool| f64::from(after) - f64::from(before);
            Pair { bodies, least, is_joined, direction: Vec2::new(towards(layout.right, layout.left), towards(layout.bottom, layout.top)) }
        };
        let pairs = (0..fills.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        if space(&mut bodies, &Vec::from_iter(pairs.map(pair))) > k("clash", 0.02) {
            return None;
        }

        let (mut contours, mut own_ink) = (Vec::new(), 0.0);
        for (fill, body) in fills.iter().zip(bodies) {
            let map = fit::map(body.from, body.to, body.widths);
            for contour in fill.contours.iter().filter_map(|contour| fit::apply(contour, map, fill.widths)) {
                own_ink += if fill.is_own { contour.area } else { 0.0 };
                contours.push(contour);
            }
        }
        Some(Composition {
            outline: contour::to_outline(&contours),
            donors: fills.iter().filter(|fill| fill.is_own).map(|fill| fill.donor).collect(),
            generated: fills.iter().filter(|fill| !fill.is_own).map(|fill| fill.donor).collect(),
            own_share: (own_ink / contours.iter().map(|contour| contour.area).sum::<f64>()) as f32,
        })
    }
}

fn toward(from: Rect, to: Rect) -> Rect {
    let [from, to] = [from, to].map(fit::sides);
    fit::from_sides(std::array::from_fn(|side| to[side] - (to[side] - from[side]).clamp(-k("stay", 0.003), k("stay", 0.003))))
}

fn clearance(candidates: &[Candidate]) -> f64 {
    median(candidates.iter().filter_map(|candidate| Some(candidate.piece.clearance? as f32))).map_or(0.03, f64::from)
}
