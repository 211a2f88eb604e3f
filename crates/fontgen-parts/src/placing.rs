//! Finds the box that a part should fill, from where its donors have it.

use crate::align::onto;
use crate::choice::{Candidate, weight};
use crate::donor::Piece;
use crate::library::Sighting;
use crate::{Library, Part, fit};
use kurbo::Rect;

/// What a guess counts for that comes from another part in the same position.
const OTHER_PART: f64 = 0.7;
/// Of a change in the guides up to this size, only this share is followed. Each font has its own small changes.
const SMALL_CHANGE: f64 = 0.01;
const FOLLOWED: f64 = 0.3;
/// The share of the guesses at each end that is ignored.
const TRIMMED: f64 = 0.35;
/// How far a part goes towards the box that its mass suggests.
const BY_MASS: f64 = 0.4;
/// A donor's side moves this much less than the guesses say, so a part that already fits stays as it is.
const INERTIA: f64 = 0.003;
/// A part that two donors have in the same place stays there, unless it should move further than this.
const SAME_PLACE: f64 = 0.002;
const COPY_INERTIA: f64 = 0.035;

/// A box that a donor suggests, with its weight.
pub(crate) type Guess = (Rect, f64);

impl Library {
    /// The box for `wanted`. The candidates for its sibling show where the font starts a part in that position.
    pub(crate) fn place(&self, wanted: &Part, candidates: &[Candidate], for_sibling: &[Candidate]) -> Rect {
        let own = candidates
            .iter()
            .filter_map(|candidate| self.guess(candidate.sighting, wanted, candidate.remoteness));
        let others = for_sibling.iter().filter_map(|candidate| {
            let Sighting { glyph, part } = candidate.sighting;
            let sighting = Sighting { glyph, part: Part::sibling(&self.entries[glyph].parts, part)? };
            let theirs = self.part(sighting);
            let (bounds, weight) = self.guess(
                sighting,
                wanted,
                candidate.remoteness + fit::stretch(theirs.bounds, wanted.bounds),
            )?;
            (theirs.role == wanted.role && self.piece(sighting)?.is_sound)
                .then_some((bounds, OTHER_PART * weight))
        });
        consensus(&Vec::from_iter(own.chain(others)))
    }

    fn guess(&self, sighting: Sighting, wanted: &Part, remoteness: f64) -> Option<Guess> {
        Some((
            by_analogy(self.piece(sighting)?.bounds, self.part(sighting).bounds, wanted.bounds),
            weight(remoteness),
        ))
    }
}

/// A donor's box, changed as its guide's box differs from the wanted one.
fn by_analogy(own: Rect, from: Rect, to: Rect) -> Rect {
    let [own, from, to] = [own, from, to].map(fit::sides);
    fit::from_sides(std::array::from_fn(|side| {
        let change = to[side] - from[side];
        own[side] + change - (1.0 - FOLLOWED) * change.clamp(-SMALL_CHANGE, SMALL_CHANGE)
    }))
}

/// The trimmed, weighted mean of each side.
pub(crate) fn consensus(guesses: &[Guess]) -> Rect {
    let total: f64 = guesses.iter().map(|(_, weight)| weight).sum();
    fit::from_sides(std::array::from_fn(|side| {
        let mut values = Vec::from_iter(
            guesses.iter().map(|&(bounds, weight)| (fit::sides(bounds)[side], weight / total)),
        );
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        let kept = |share: f64| share.clamp(TRIMMED, 1.0 - TRIMMED);
        let (mut below, mut sum) = (0.0, 0.0);
        for (value, weight) in values {
            sum += value * (kept(below + weight) - kept(below));
            below += weight;
        }
        sum / (1.0 - 2.0 * TRIMMED)
    }))
}

/// Where `chosen` goes: between `bounds` and the box that puts its mass where the candidates have theirs.
/// Stroke ends alone would move its stems by how far they happen to reach.
pub(crate) fn settle(chosen: &Piece, candidates: &[Candidate], bounds: Rect, guide_mass: Rect) -> Rect {
    let guess = |Candidate { piece, remoteness, .. }: &Candidate| {
        (by_analogy(piece.mass, piece.guide_mass, guide_mass), weight(*remoteness))
    };
    let map = onto(chosen.mass, consensus(&Vec::from_iter(candidates.iter().map(guess))));
    let [x, y] = chosen.widths.map(|width| width / 2.0);
    let by_mass = map.transform_rect_bbox(chosen.bounds.inflate(-x, -y)).inflate(x, y);
    let [own, by_ends, by_mass] = [chosen.bounds, bounds, by_mass].map(fit::sides);
    let wanted: [f64; 4] =
        std::array::from_fn(|side| by_ends[side] + BY_MASS * (by_mass[side] - by_ends[side]));
    // A font that copies its parts to fixed places has no sizes in between.
    let is_near = |a: [f64; 4], b: [f64; 4], limit: f64| a.iter().zip(b).all(|(a, b)| (a - b).abs() <= limit);
    let copies = candidates.iter().filter(|other| is_near(fit::sides(other.piece.bounds), own, SAME_PLACE));
    if copies.count() > 1 && is_near(wanted, own, COPY_INERTIA) {
        return chosen.bounds;
    }
    fit::from_sides(std::array::from_fn(|side| {
        wanted[side] - (wanted[side] - own[side]).clamp(-INERTIA, INERTIA)
    }))
}
