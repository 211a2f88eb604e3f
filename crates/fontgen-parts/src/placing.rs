//! Finds the box that a part should fill, from where its donors have it.

use crate::choice::Candidate;
use crate::library::Sighting;
use crate::{Library, Part, fit};
use kurbo::Rect;

/// A candidate's weight falls by e with this much remoteness.
const TRUST: f64 = 0.2;
/// What a guess counts for that comes from another part in the same position.
const OTHER_PART: f64 = 0.5;
/// Of a change in the guides up to this size, only this share is followed. Each font has its own small changes.
const SMALL_CHANGE: f64 = 0.01;
const FOLLOWED: f64 = 0.3;
/// The share of the guesses at each end that is ignored.
const TRIMMED: f64 = 0.35;
/// A donor's side moves this much less than the guesses say, so a part that already fits stays as it is.
const INERTIA: f64 = 0.003;

/// A box that a donor suggests, with its weight.
pub(crate) type Guess = (Rect, f64);

impl Library {
    /// The box for `wanted`. The candidates for its sibling show where the font starts a part in that position.
    pub(crate) fn place(&self, wanted: &Part, candidates: &[Candidate], for_sibling: &[Candidate]) -> Rect {
        let own = candidates.iter().filter_map(|candidate| self.guess(candidate.sighting, wanted, candidate.remoteness));
        let others = for_sibling.iter().filter_map(|candidate| {
            let Sighting { glyph, part } = candidate.sighting;
            let sighting = Sighting { glyph, part: Part::sibling(&self.entries[glyph].parts, part)? };
            let theirs = self.part(sighting);
            let (bounds, weight) = self.guess(sighting, wanted, candidate.remoteness + fit::stretch(theirs.bounds, wanted.bounds))?;
            (theirs.role == wanted.role && self.piece(sighting)?.is_sound).then_some((bounds, OTHER_PART * weight))
        });
        consensus(&Vec::from_iter(own.chain(others)))
    }

    /// The donor's own box, changed as the two guides differ.
    fn guess(&self, sighting: Sighting, wanted: &Part, remoteness: f64) -> Option<Guess> {
        let [own, from, to] = [self.piece(sighting)?.bounds, self.part(sighting).bounds, wanted.bounds].map(fit::sides);
        let side = |side: usize| {
            let change = to[side] - from[side];
            own[side] + change - (1.0 - FOLLOWED) * change.clamp(-SMALL_CHANGE, SMALL_CHANGE)
        };
        Some((fit::from_sides(std::array::from_fn(side)), (-remoteness / TRUST).exp()))
    }
}

/// The trimmed, weighted mean of each side.
pub(crate) fn consensus(guesses: &[Guess]) -> Rect {
    let total: f64 = guesses.iter().map(|(_, weight)| weight).sum();
    fit::from_sides(std::array::from_fn(|side| {
        let mut values = Vec::from_iter(guesses.iter().map(|&(bounds, weight)| (fit::sides(bounds)[side], weight / total)));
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

/// How far a donor's box really moves towards the one that was found for it.
pub(crate) fn towards(from: Rect, to: Rect) -> Rect {
    let [from, to] = [from, to].map(fit::sides);
    fit::from_sides(std::array::from_fn(|side| to[side] - (to[side] - from[side]).clamp(-INERTIA, INERTIA)))
}
