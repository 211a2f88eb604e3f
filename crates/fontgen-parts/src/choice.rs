//! Chooses the donor of one part, and the box that it should fill.

use crate::align::{moved, onto};
use crate::donor::{Piece, nearest};
use crate::library::Sighting;
use crate::skeleton::Axis;
use crate::{Library, Part, fit, k};
use kurbo::Rect;

/// Sound donors that are compared, and the most that are cut to find them.
const COMPARED: usize = 6;
const TRIED: usize = 20;
/// A part that fails its check is still used if this many have shapes this close to it, itself included.
const WITNESSES: usize = 4;
const ALIKE: f32 = 0.05;

/// A part of the character that is being composed.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub(crate) parts: &'a [Part],
    pub(crate) part: usize,
    /// The centre lines of each of the guide's strokes.
    pub(crate) axes: &'a [Vec<Axis>],
}

/// A donor that passed every test.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub(crate) sighting: Sighting,
    pub(crate) piece: &'a Piece,
    /// How much its place in its guide differs from the wanted one.
    pub(crate) remoteness: f64,
}

/// A box that a donor suggests, with its weight.
pub(crate) type Guess = (Rect, f64);

impl Library {
    /// Parts with the same name and form, from the most similar surroundings.
    pub(crate) fn candidates(&self, wanted: Wanted) -> Vec<Candidate<'_>> {
        let part = &wanted.parts[wanted.part];
        let sightings = self.index.get(&part.name).into_iter().flatten();
        let near = sightings.filter(|&&sighting| fit::stretch(self.part(sighting).bounds, part.bounds) < k("near", 0.6));
        let mut ranked = Vec::from_iter(near.map(|&sighting| (self.remoteness(sighting, wanted), sighting)));
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));

        let candidate = |&(remoteness, sighting): &(f64, Sighting)| {
            let (piece, theirs) = (self.piece(sighting)?, self.part(sighting));
            let strokes = &self.donor(sighting.glyph)?.guide_axes[theirs.strokes.clone()];
            let difference = form_difference((strokes, theirs.bounds), (&wanted.axes[part.strokes.clone()], part.bounds));
            let remoteness = remoteness + k("formw", 4.0) * difference;
            (difference <= k("form", 0.04)).then_some(Candidate { sighting, piece, remoteness })
        };
        let (mut sound, mut unusual) = (Vec::new(), Vec::new());
        for candidate in ranked.iter().take(TRIED).filter_map(candidate) {
            if candidate.piece.is_sound() {
                sound.push(candidate);
            } else if candidate.piece.scar == 0.0 {
                unusual.push(candidate);
            }
            if sound.len() == COMPARED {
                return sound;
            }
        }
        // Whole islands that look the same in several glyphs are the designer's own form, and no fault of the cut.
        let is_confirmed = |candidate: &&Candidate| {
            let alike = unusual.iter().filter(|other| other.piece.shape.distance(&candidate.piece.shape) <= ALIKE);
            alike.count() >= WITNESSES
        };
        sound.iter().chain(unusual.iter().filter(is_confirmed)).take(COMPARED).copied().collect()
    }

    fn remoteness(&self, sighting: Sighting, wanted: Wanted) -> f64 {
        let (own, theirs) = (&wanted.parts[wanted.part], self.part(sighting));
        let their_parts = &self.entries[sighting.glyph].parts;
        let is_neighbour = |part: &&Part| !own.strokes.contains(&part.strokes.start) && part.children.is_none();
        let is_shared = |part: &&Part| their_parts.iter().any(|other| other.name == part.name && other.role == part.role);
        let neighbours = wanted.parts.iter().filter(is_neighbour);
        let strangers = neighbours.clone().filter(|part| !is_shared(part)).count() as f64 / neighbours.count().max(1) as f64;
        fit::stretch(theirs.bounds, own.bounds)
            + k("shift", 0.5) * (theirs.bounds.center() - own.bounds.center()).length()
            + k("role", 0.1) * f64::from(theirs.role != own.role)
            + k("ctx", 0.1) * strangers
    }

    /// Where each candidate's glyph would put the wanted part: its own box, changed as the two guides differ.
    ///
    /// With `of_sibling`, the candidates are for the other part of the same split, and tell where this one starts.
    pub(crate) fn guesses(&self, candidates: &[Candidate], wanted: &Part, of_sibling: bool) -> Vec<Guess> {
        let guess = |candidate: &Candidate| {
            let Sighting { glyph, part } = candidate.sighting;
            let part = if of_sibling { Part::sibling(&self.entries[glyph].parts, part)? } else { part };
            let (theirs, piece) = (self.part(Sighting { glyph, part }), self.piece(Sighting { glyph, part })?);
            let mut weight = (-candidate.remoteness / k("tau", 0.15)).exp();
            if of_sibling {
                if theirs.role != wanted.role || !piece.is_sound() {
                    return None;
                }
                weight *= k("sib", 0.5) * (-fit::stretch(theirs.bounds, wanted.bounds) / k("tau", 0.15)).exp();
            }
            let [own, from, to] = [piece.bounds, theirs.bounds, wanted.bounds].map(fit::sides);
            // Fonts follow the guide's large changes, but each has its own small ones.
            let change = |side: usize| to[side] - from[side] - (to[side] - from[side]).clamp(-k("eps", 0.01), k("eps", 0.01)) * k("epsw", 0.7);
            Some((fit::from_sides(std::array::from_fn(|side| own[side] + change(side))), weight))
        };
        candidates.iter().filter_map(guess).collect()
    }
}

/// The weighted median of each side.
pub(crate) fn consensus(guesses: &[Guess]) -> Rect {
    let total: f64 = guesses.iter().map(|(_, weight)| weight).sum();
    fit::from_sides(std::array::from_fn(|side| {
        let mut values = Vec::from_iter(guesses.iter().map(|&(bounds, weight)| (fit::sides(bounds)[side], weight / total)));
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        // The mean of the middle part, so that two guesses meet halfway.
        let (mut below, mut sum, trim) = (0.0, 0.0, k("trim", 0.45));
        for (value, weight) in values {
            sum += value * ((below + weight).clamp(trim, 1.0 - trim) - f64::clamp(below, trim, 1.0 - trim));
            below += weight;
        }
        sum / (1.0 - 2.0 * trim)
    }))
}

/// The candidate that fills `bounds` with the least harm, and that harm. The others outvote one that is unlike them.
pub(crate) fn best<'a>(candidates: &[Candidate<'a>], bounds: Rect) -> Option<(Candidate<'a>, f64)> {
    let harm = |candidate: &Candidate| {
        let Piece { shape, scar, misfit, doubt, .. } = candidate.piece;
        let others = candidates.iter().filter(|other| other.sighting != candidate.sighting);
        let oddness = fontgen_data::median(others.map(|other| shape.distance(&other.piece.shape))).unwrap_or(0.08);
        k("wstretch", 1.0) * fit::stretch(candidate.piece.bounds, bounds)
            + k("wremote", 0.5) * candidate.remoteness
            + k("wscar", 1.0) * scar
            + k("wmisfit", 0.15) * misfit
            + k("wdoubt", 0.7) * doubt.min(0.3)
            + k("wodd", 1.0) * f64::from(oddness)
    };
    candidates.iter().map(|candidate| (*candidate, harm(candidate))).min_by(|a, b| a.1.total_cmp(&b.1))
}

/// How far the worst stroke of two guides' parts is from any stroke of the other, in a common box.
///
/// One name has several forms, by region and by position: 辶 has one dot or two.
fn form_difference(a: (&[Vec<Axis>], Rect), b: (&[Vec<Axis>], Rect)) -> f64 {
    let common = Rect::from_origin_size((0.0, 0.0), (a.1.size() + b.1.size()) * 0.5);
    let [a, b] = [a, b].map(|(strokes, bounds)| {
        let map = onto(bounds, common);
        Vec::from_iter(strokes.iter().map(|axes| Vec::from_iter(axes.iter().map(|axis| moved(axis, map)))))
    });
    let worst = |strokes: &[Vec<Axis>], others: Vec<Axis>| {
        let mean = |axes: &Vec<Axis>| axes.iter().map(|axis| nearest(axis, &others, 0.08)).sum::<f32>() / axes.len().max(1) as f32;
        strokes.iter().map(mean).fold(0.0, f32::max)
    };
    let strictness = if a.len() == b.len() { 1.0 } else { k("strict", 1.5) };
    strictness * f64::from(worst(&a, b.concat()).max(worst(&b, a.concat())))
}
