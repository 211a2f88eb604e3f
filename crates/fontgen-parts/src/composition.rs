//! Puts the parts of a new glyph together.

use crate::choice::Candidate;
use crate::contour::{self, Contour};
use crate::spacing::{Body, Pair, space};
use crate::{Guide, Library, fit, skeleton};
use fontgen_data::{Outline, median};
use kurbo::Rect;

/// Of the gap that two parts usually have, the share that they must keep, and the most that is asked.
const KEPT_GAP: f64 = 0.3;
const WIDEST_GAP: f64 = 0.01;
/// How much further than usual parts may overlap, in a font where they touch.
const EXTRA_OVERLAP: f64 = 0.035;
/// How far joined parts may overlap.
const JOINT: f64 = 0.06;
/// Parts that stay this far from those rules make no glyph.
const CLASH: f64 = 0.02;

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

/// A donor's part, and where it goes.
#[derive(Clone, Debug)]
pub(crate) struct Fill {
    donor: char,
    is_own: bool,
    contours: Vec<Contour>,
    to: Rect,
    widths: [f64; 2],
    /// How close this part usually comes to its neighbours.
    clearance: f64,
    is_unmoved: bool,
}

impl Fill {
    /// `chosen` is one of the `candidates` from `library`.
    pub(crate) fn new(
        library: &Library,
        chosen: Candidate,
        candidates: &[Candidate],
        to: Rect,
        is_own: bool,
    ) -> Option<Self> {
        let clearances = candidates.iter().filter_map(|candidate| candidate.piece.clearance);
        Some(Self {
            donor: library.entries[chosen.sighting.glyph].character,
            is_own,
            contours: library.contours(chosen.sighting).filter(|contours| !contours.is_empty())?,
            to,
            widths: chosen.piece.widths,
            clearance: median(clearances).map_or(f64::INFINITY, f64::from),
            is_unmoved: to == chosen.piece.bounds,
        })
    }

    fn body(&self) -> Body {
        let axes = skeleton::of(&self.contours);
        Body { axes, from: contour::bounds(&self.contours), to: self.to, widths: self.widths }
    }
}

/// Each fill comes with its part's position in `guide`. `None` if they cannot be kept apart.
pub(crate) fn compose(guide: &Guide, fills: &[(usize, &Fill)]) -> Option<Composition> {
    let pair = |bodies: [usize; 2]| {
        let [(first_part, first), (second_part, second)] = bodies.map(|body| fills[body]);
        let is_joined = guide.are_joined([first_part, second_part]);
        let least = match first.clearance.min(second.clearance) {
            _ if is_joined => -JOINT,
            // A font with fixed places lets its parts touch where they happen to.
            _ if first.is_own && first.is_unmoved && second.is_own && second.is_unmoved => -JOINT,
            usual if usual > 0.0 => (KEPT_GAP * usual).min(WIDEST_GAP),
            usual => usual - EXTRA_OVERLAP,
        };
        Pair {
            bodies,
            least,
            is_joined,
            direction: guide.layout_between([first_part, second_part]).direction(),
        }
    };
    let pairs = (0..fills.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    let mut bodies = Vec::from_iter(fills.iter().map(|(_, fill)| fill.body()));
    if space(&mut bodies, &Vec::from_iter(pairs.map(pair))) > CLASH {
        return None;
    }

    let (mut contours, mut own_ink) = (Vec::new(), 0.0);
    for ((_, fill), body) in fills.iter().zip(bodies) {
        for contour in fit::apply(&fill.contours, body.map(), fill.widths) {
            own_ink += if fill.is_own { contour.area } else { 0.0 };
            contours.push(contour);
        }
    }
    let donors = |is_own: bool| {
        fills.iter().filter(|(_, fill)| fill.is_own == is_own).map(|(_, fill)| fill.donor).collect()
    };
    let ink: f64 = contours.iter().map(|contour| contour.area).sum();
    (ink > 0.0).then(|| Composition {
        outline: contour::to_outline(&contours),
        donors: donors(true),
        own_share: (own_ink / ink) as f32,
        generated: donors(false),
    })
}
