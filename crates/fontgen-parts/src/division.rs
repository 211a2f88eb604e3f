//! Divides a new character into the largest parts that have good donors.
//!
//! Costs are those of [`choice`](crate::choice), and each part's counts by its share of the ink.

use crate::choice::{Candidate, Wanted, best};
use crate::composition::Fill;
use crate::placing::settle;
use crate::{Gap, Guide, Library};
use kurbo::Rect;

/// What it costs to leave a part to the network, and to take the one drawing of a common part.
const GAP: f64 = 1.15;
const COMMON_GAP: f64 = 0.95;
/// What it costs to put a part together from two, if they stand free and if they must meet.
const FREE_SPLIT: f64 = 0.08;
const JOINED_SPLIT: f64 = 0.2;
/// What each further part costs, whatever its size.
const PART: f64 = 0.01;
/// Few donors cost less, so a part that is this cheap need not be tried in halves.
const LEAST_COST: f64 = 0.18;

struct Chosen<'a> {
    candidate: Candidate<'a>,
    rivals: Vec<Candidate<'a>>,
    to: Rect,
}

/// The best way to make one part.
struct Division<'a> {
    cost: f64,
    parts: Vec<(usize, Option<Chosen<'a>>)>,
}

/// The positions of the parts in `guide`, each with its donor's curves unless it is a gap.
pub(crate) fn divide(guide: &Guide, whole: Wanted, own: &Library) -> Vec<(usize, Option<Fill>)> {
    let fill = |part: usize, Chosen { candidate, rivals, to }: Chosen| {
        let to = settle(candidate.piece, &rivals, to, guide.mass(&guide.parts[part]));
        Fill::new(own, candidate, &rivals, to, true)
    };
    let parts = divide_part(guide, whole, &own.candidates(whole), &[], own).parts;
    parts.into_iter().map(|(part, chosen)| (part, chosen.and_then(|chosen| fill(part, chosen)))).collect()
}

fn divide_part<'a>(
    guide: &Guide,
    wanted: Wanted,
    candidates: &[Candidate<'a>],
    for_sibling: &[Candidate],
    own: &'a Library,
) -> Division<'a> {
    let part = &guide.parts[wanted.part];
    let gap = if Gap::of(part).is_common() { COMMON_GAP } else { GAP };
    let to = own.place(part, candidates, for_sibling);
    let (chosen, cost) = match best(candidates, to) {
        Some((candidate, cost)) if cost < gap => {
            (Some(Chosen { candidate, rivals: candidates.to_vec(), to }), cost)
        }
        _ => (None, gap),
    };
    let whole = Division { cost: cost * part.share, parts: vec![(wanted.part, chosen)] };

    let Some(children) = part.children else { return whole };
    let splitting = if guide.are_joined(children) { JOINED_SPLIT } else { FREE_SPLIT } * part.share + PART;
    if whole.cost <= splitting + LEAST_COST * part.share {
        return whole;
    }
    let children = children.map(|part| Wanted { part, ..wanted });
    let candidates = children.map(|child| own.candidates(child));
    let [first, second] =
        [0, 1].map(|side| divide_part(guide, children[side], &candidates[side], &candidates[1 - side], own));
    let cost = first.cost + second.cost + splitting;
    if cost < whole.cost {
        Division { cost, parts: first.parts.into_iter().chain(second.parts).collect() }
    } else {
        whole
    }
}
