//! A glyph that has been cut into its guide's parts, with a check of each cut.

use crate::align::align;
use crate::contour::{self, Contour};
use crate::cut::{Cut, Ring, cut, turn};
use crate::skeleton::{self, Axis, Edge, SPACING, mass_box, nearest};
use crate::{Guide, Part};
use fontgen_data::Outline;
use kurbo::Rect;

/// A right angle between two strokes counts as this distance.
const DETOUR: f32 = 0.06;
/// An edge that is this much nearer to one part than to any other surely belongs to it.
const SURE: f32 = 0.03;
/// A stroke this far from its match is still the same stroke. At twice that it is not.
const TOLERATED: f32 = 0.03;
/// What passes the check of a cut.
const LARGEST_MISFIT: f32 = 0.3;
const LARGEST_DOUBT: f32 = 0.3;
/// A part that stands free may differ more from the guide's, as a serif font's 氵 does.
const LARGEST_FREE_MISFIT: f32 = 0.42;
/// An edge must be this much surer of its own side, or it adds to the doubt.
const LEAST_VOTE: f32 = 0.3;

/// One part of a donor.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    rings: Vec<Ring>,
    pub(crate) bounds: Rect,
    /// Its centre lines.
    pub(crate) axes: Vec<Axis>,
    /// The [`mass_box`] of those, and of the guide's.
    pub(crate) mass: Rect,
    pub(crate) guide_mass: Rect,
    /// The width of its vertical strokes and of its horizontal ones.
    pub(crate) widths: [f64; 2],
    /// As in [`Cut`].
    pub(crate) scar: f64,
    /// The share of it and of the guide's part that has no match in the other. Another form or character raises it.
    pub(crate) misfit: f64,
    /// The length of the strokes that may be on the wrong side of the cut.
    pub(crate) doubt: f64,
    /// The narrowest gap between it and the rest of its glyph.
    pub(crate) clearance: Option<f32>,
    /// Whether it passes the check of its cut, and its whole glyph is like its guide.
    pub(crate) is_sound: bool,
}

#[derive(Debug)]
pub(crate) struct Donor {
    /// The centre lines of each of the guide's strokes, where the guide has them.
    pub(crate) guide_axes: Vec<Vec<Axis>>,
    /// One for each of the guide's parts, unless no ink was found for it.
    pub(crate) pieces: Vec<Option<Piece>>,
    is_round: bool,
}

impl Donor {
    /// `None` if the outline has no strokes.
    pub(crate) fn new(guide: &Guide, outline: &Outline) -> Option<Self> {
        let glyph = Measured::new(outline)?;
        let targets =
            Vec::from_iter(skeleton::axes(&glyph.edges.concat(), 2.0 * SPACING).map(|(_, axis)| axis));
        if targets.is_empty() {
            return None;
        }
        let aligned = align(guide, &targets);
        let to_strokes = |edge: &Edge| {
            let detour = if edge.is_side { DETOUR } else { 0.0 };
            Vec::from_iter(aligned.iter().map(|stroke| nearest(&edge.axis, stroke, detour)))
        };
        let distances =
            Vec::from_iter(glyph.edges.iter().map(|edges| Vec::from_iter(edges.iter().map(to_strokes))));

        let piece = |part: &Part| {
            let [own, other] = [true, false].map(|is_own| {
                let least = |strokes: &Vec<f32>| {
                    let chosen = strokes
                        .iter()
                        .enumerate()
                        .filter(|(stroke, _)| part.strokes.contains(stroke) == is_own);
                    chosen.map(|(_, &distance)| distance).fold(1.0, f32::min)
                };
                Vec::from_iter(distances.iter().map(|edges| Vec::from_iter(edges.iter().map(least))))
            });
            let vote = |(own, other): (&f32, &f32)| ((other - own) / SURE).clamp(-1.0, 1.0);
            let votes = Vec::from_iter(
                own.iter().zip(&other).map(|(own, other)| own.iter().zip(other).map(vote).collect()),
            );
            let cut = cut(&glyph.contours, &glyph.islands, &glyph.edges, &votes, glyph.width);
            glyph.piece(cut, guide.mass(part), &aligned[part.strokes.clone()], &own.concat(), &votes.concat())
        };
        let mut pieces = Vec::from_iter(guide.parts.iter().map(piece));
        let is_alike = pieces[0].as_ref()?.is_sound;
        pieces.iter_mut().flatten().for_each(|piece| piece.is_sound &= is_alike);
        Some(Self { pieces, guide_axes: guide.sparse_axes(), is_round: is_round(&glyph.contours) })
    }

    /// A piece's curves, from the outline that the donor was made of.
    pub(crate) fn contours(&self, piece: &Piece, outline: &Outline) -> Vec<Contour> {
        let contours = Contour::all_of(outline);
        piece.rings.iter().filter_map(|ring| ring.contour(&contours, self.is_round)).collect()
    }
}

/// Whether most of their convex turning is in curves, and not at corners.
fn is_round(contours: &[Contour]) -> bool {
    let (mut curves, mut corners) = (0.0, 0.0);
    for Contour { segments, .. } in contours {
        for (segment, next) in segments.iter().zip(segments.iter().cycle().skip(1)) {
            let [start, end] = [0.0, 1.0].map(|t| contour::direction(segment, t));
            curves += turn(start, end).max(0.0);
            corners += (turn(end, contour::direction(next, 0.0)) - 0.3).max(0.0);
        }
    }
    curves > 2.0 * corners
}

/// A glyph's contours, with what every cut needs of them.
struct Measured {
    contours: Vec<Contour>,
    /// The outer contour of each contour's island.
    islands: Vec<usize>,
    edges: Vec<Vec<Edge>>,
    width: f64,
}

impl Measured {
    fn new(outline: &Outline) -> Option<Self> {
        let contours = Contour::usable(outline)?;
        let width = skeleton::stroke_width(&contours);
        Some(Self {
            islands: contour::islands(&contours),
            edges: skeleton::edges(&contours, width),
            width,
            contours,
        })
    }

    /// `distances`, to the part's aligned `strokes`, and `votes` have a value for each edge.
    fn piece(
        &self,
        cut: Cut,
        guide_mass: Rect,
        strokes: &[Vec<Axis>],
        distances: &[f32],
        votes: &[f32],
    ) -> Option<Piece> {
        let contours =
            Vec::from_iter(cut.rings.iter().filter_map(|ring| ring.contour(&self.contours, false)));
        if contours.iter().map(|contour| contour.area).sum::<f64>() <= 0.0 {
            return None;
        }
        let (edges, is_own) = (self.edges.concat(), cut.is_own.concat());
        let [own, rest] = [true, false].map(|side| {
            let chosen = Vec::from_iter(
                edges.iter().zip(&is_own).filter(|(_, own)| **own == side).map(|(edge, _)| *edge),
            );
            Vec::from_iter(skeleton::axes(&chosen, SPACING).map(|(_, axis)| axis))
        });

        let unmatched = |distance: f32| (distance / TOLERATED - 1.0).clamp(0.0, 1.0);
        let (mut unmatched_length, mut doubt) = (0.0, 0.0);
        for axis in strokes.iter().flatten() {
            let distance = nearest(axis, &own, DETOUR);
            unmatched_length += SPACING * unmatched(distance);
            doubt += SPACING * ((distance - nearest(axis, &rest, DETOUR)) / SURE).clamp(0.0, 1.0);
        }
        for (index, edge) in edges.iter().enumerate().filter(|(_, edge)| edge.is_side) {
            let agreement = if is_own[index] { votes[index] } else { -votes[index] };
            doubt += edge.length * (LEAST_VOTE - agreement).clamp(0.0, 1.0);
            unmatched_length += if is_own[index] { edge.length * unmatched(distances[index]) } else { 0.0 };
        }
        let length = SPACING * strokes.iter().map(Vec::len).sum::<usize>() as f32;
        let misfit = unmatched_length / (length + 1.0);
        let is_free = cut.scar == 0.0 && !rest.is_empty();
        let gaps = own.iter().flat_map(|a| rest.iter().map(|b| a.gap(b)));
        Some(Piece {
            rings: cut.rings,
            bounds: contour::bounds(&contours),
            axes: own.iter().copied().step_by(2).collect(),
            mass: mass_box(own.iter()),
            guide_mass,
            widths: [-1.0, 1.0].map(|slope| self.width_along(&own, slope)),
            scar: cut.scar,
            misfit: misfit.into(),
            doubt: doubt.into(),
            clearance: gaps.reduce(f32::min),
            is_sound: misfit <= if is_free { LARGEST_FREE_MISFIT } else { LARGEST_MISFIT }
                && doubt <= LARGEST_DOUBT,
        })
    }

    /// Of the strokes that are nearly vertical, for a `slope` of -1, or horizontal, for 1.
    fn width_along(&self, axes: &[Axis], slope: f32) -> f64 {
        let widths = axes.iter().filter(|axis| axis.slope[0] * slope > 0.3).map(|axis| 2.0 * axis.radius);
        fontgen_data::median(widths).map_or(self.width, f64::from)
    }
}
