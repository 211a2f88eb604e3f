//! Cuts each row into more pieces than it has characters. Any short run of pieces is a candidate for a character.

use super::flow::{Flow, resampled};
use super::rows::{self, Mark, Row};
use fontgen_data::glyph::Shape;
use fontgen_data::paper::{Blot, Plane, X, Y};
use fontgen_data::{Bounds, Glyph, islands, quantile};
use kurbo::{Affine, Point, Vec2};
use rayon::prelude::*;
use std::ops::Range;

const SIZE: f32 = Shape::SPAN as f32;
/// In characters' sizes: the longest character, and the shortest mark that may belong to two.
const LONGEST: f32 = 1.75;
const DIVISIBLE: f32 = 0.55;
/// The most that one character may reach past the start of the next.
const MOST_OVERLAP: f32 = 0.4;
/// A character has no more segments.
pub(super) const MOST_SEGMENTS: usize = 14;
/// Several times those of a full page.
const LIMIT: usize = 20_000;
/// The side of a glyph, and the size of a character on it.
const CANVAS: usize = 320;
const GLYPH_SIZE: f64 = 160.0;

struct Piece {
    blot: Blot,
    /// Which mark it is of.
    mark: usize,
    is_parted: bool,
}

/// Pieces that are always of one character.
pub(super) struct Segment {
    pieces: Vec<Piece>,
    pub(super) row: usize,
    pub(super) bounds: Bounds,
    pub(super) ink: f32,
    /// How far its middle is from the row's, towards the next row.
    pub(super) offset: f32,
    /// From the ink before it in its row, which it overlaps if this is negative.
    pub(super) gap: f32,
    /// Whether a stroke joins it to that ink.
    pub(super) is_joined: bool,
}

pub(super) struct Candidate {
    pub(super) segments: Range<usize>,
    pub(super) bounds: Bounds,
    pub(super) ink: f32,
    /// Whether some of it was parted from another row.
    pub(super) is_parted: bool,
    pub(super) shape: Shape,
}

pub(super) struct Segments {
    /// In reading order.
    pub(super) all: Vec<Segment>,
    /// By their ends.
    pub(super) candidates: Vec<Candidate>,
    /// That of a character across its row.
    pub(super) size: f32,
    pub(super) flow: Flow,
    width: usize,
}

impl Segments {
    /// `None` for a page with no writing, or with a texture.
    pub(super) fn new(ink: &Plane, flow: Flow) -> Option<Self> {
        let rows = rows::find(ink);
        let each = rows
            .into_par_iter()
            .enumerate()
            .flat_map_iter(|(index, (row, marks))| of_row(ink, index, &row, marks));
        let all = Vec::from_par_iter(each);
        if !(1..LIMIT).contains(&all.len()) {
            return None;
        }
        let bounds = |run: &[Segment]| run.iter().map(|segment| segment.bounds).reduce(Bounds::union);
        let runs = |longest: f32| {
            let (all, ends) = (&all, 1..=all.len());
            ends.flat_map(move |end| {
                let runs = (end.saturating_sub(MOST_SEGMENTS)..end).rev().map(move |start| start..end);
                let bounded = runs.map_while(move |run| Some((run.clone(), bounds(&all[run])?)));
                bounded.take_while(move |(run, bounds)| {
                    all[run.start].row == all[end - 1].row && bounds.width() <= longest
                })
            })
        };
        let full = runs(1.1 * SIZE).filter(|(_, bounds)| bounds.width() > 0.7 * SIZE);
        let size = quantile(full.map(|(_, bounds)| bounds.height()), 0.55).clamp(0.6 * SIZE, 1.8 * SIZE);

        let candidate = |(segments, bounds): (Range<usize>, Bounds)| {
            let pieces = all[segments.clone()].iter().flat_map(|segment| &segment.pieces);
            let shape = Shape::new(&upright(ink, pieces.clone(), bounds, flow))?;
            let ink = all[segments.clone()].iter().map(|segment| segment.ink).sum();
            Some(Candidate {
                is_parted: pieces.clone().any(|piece| piece.is_parted),
                segments,
                bounds,
                ink,
                shape,
            })
        };
        let fitting = runs(LONGEST * size.max(SIZE))
            .filter(|(_, bounds)| bounds.height() < 2.5 * size && bounds.span() > 0.25 * size);
        let candidates = Vec::from_iter(fitting).into_par_iter().filter_map(candidate).collect();
        Some(Self { all, candidates, size, flow, width: ink.width })
    }

    /// A candidate, from the photo's own `ink`.
    pub(super) fn glyph(&self, candidate: usize, ink: &Plane) -> Glyph {
        let Candidate { segments, bounds, .. } = &self.candidates[candidate];
        let centre = Vec2::new(bounds.centre()[0].into(), bounds.centre()[1].into());
        let scale = (f64::from(self.size) / GLYPH_SIZE).max(f64::from(bounds.span()) / (CANVAS - 8) as f64);
        let to_page = Affine::translate(centre)
            * self.flow.to_upright.inverse()
            * Affine::scale(scale)
            * Affine::translate(-Vec2::splat(CANVAS as f64 / 2.0));

        let corner = Vec2::new(f64::from(bounds.left) - 2.0, f64::from(bounds.top) - 2.0);
        let mut own = Plane::from_fn(bounds.width() as usize + 4, bounds.height() as usize + 4, |_, _| 0.0);
        for at in self.all[segments.clone()]
            .iter()
            .flat_map(|segment| &segment.pieces)
            .flat_map(|piece| &piece.blot.pixels)
        {
            let [x, y] =
                [at % self.width + 2 - bounds.left as usize, at / self.width + 2 - bounds.top as usize];
            own.values[y * own.width + x] = 1.0;
        }
        let own = resampled(&own.most(X, 1).most(Y, 1), to_page.then_translate(-corner), [CANVAS; 2]);
        let to_photo = self.flow.to_photo * to_page;
        // Enlarging blurs the edges by as much.
        let contrast = to_photo.determinant().abs().sqrt().recip().max(1.0) as f32;
        let cut =
            resampled(ink, to_photo, [CANVAS; 2]).zip(&own, |ink, own| (ink * own - 0.45) * contrast + 0.45);
        Glyph::from_coverage(CANVAS, &cut.values)
    }
}

/// The `ink` of some pieces, within a bare border.
fn upright<'a>(ink: &Plane, pieces: impl Iterator<Item = &'a Piece>, bounds: Bounds, flow: Flow) -> Plane {
    const BORDER: f64 = 3.0;
    let size =
        flow.to_upright * Point::new(f64::from(bounds.width()) - 1.0, f64::from(bounds.height()) - 1.0);
    let corner = Vec2::new(BORDER - size.x.min(0.0), BORDER - size.y.min(0.0));
    let map = flow
        .to_upright
        .pre_translate(-Vec2::new(bounds.left.into(), bounds.top.into()))
        .then_translate(corner);
    let [width, height] = [size.x, size.y].map(|side| (side.abs() + 2.0 * BORDER) as usize + 1);
    let mut picture = Plane { width, values: vec![0.0; width * height] };
    for &at in pieces.flat_map(|piece| &piece.blot.pixels) {
        let to = map * Point::new((at % ink.width) as f64, (at / ink.width) as f64);
        picture.values[to.y as usize * width + to.x as usize] = ink.values[at];
    }
    picture
}

fn of_row(ink: &Plane, index: usize, row: &Row, marks: Vec<Mark>) -> Vec<Segment> {
    let mut pieces = Vec::new();
    for (mark, Mark { pixels, is_parted }) in marks.into_iter().enumerate() {
        pieces.extend(divided(ink, Blot::new(pixels, ink.width)).into_iter().map(|blot| Piece {
            blot,
            mark,
            is_parted,
        }));
    }
    pieces.sort_by(|a, b| a.blot.bounds.centre()[0].total_cmp(&b.blot.bounds.centre()[0]));
    // For each piece, where it and those after it start.
    let mut starts = Vec::from_iter(pieces.iter().map(|piece| piece.blot.bounds.left));
    (1..starts.len()).rev().for_each(|at| starts[at - 1] = starts[at - 1].min(starts[at]));
    let mut last = vec![0; pieces.len()];
    pieces.iter().enumerate().for_each(|(at, piece)| last[piece.mark] = at);

    let (mut segments, mut reached, mut joined_to) = (Vec::<Segment>::new(), f32::MIN, None);
    for (at, (piece, start)) in pieces.into_iter().zip(starts).enumerate() {
        let (bounds, gap, is_joined) = (piece.blot.bounds, start - reached, joined_to >= Some(at));
        let ink = piece.blot.pixels.iter().map(|&at| ink.values[at]).sum();
        (reached, joined_to) = (reached.max(bounds.right), joined_to.max(Some(last[piece.mark])));
        match segments.last_mut() {
            Some(segment) if gap < -MOST_OVERLAP * SIZE => {
                segment.pieces.push(piece);
                (segment.bounds, segment.ink) = (segment.bounds.union(bounds), segment.ink + ink);
            }
            _ => segments.push(Segment {
                pieces: vec![piece],
                row: index,
                bounds,
                ink,
                offset: 0.0,
                gap,
                is_joined,
            }),
        }
    }
    for segment in &mut segments {
        let [x, y] = segment.bounds.centre();
        segment.offset = y - row.middle(x);
    }
    segments
}

/// A long mark, cut wherever only one stroke runs across.
fn divided(ink: &Plane, blot: Blot) -> Vec<Blot> {
    let Bounds { left, top, .. } = blot.bounds;
    let (width, height) = (blot.bounds.width() as usize, blot.bounds.height() as usize);
    if blot.bounds.width() < DIVISIBLE * SIZE {
        return vec![blot];
    }
    let place = |at: usize| [at % ink.width - left as usize, at / ink.width - top as usize];
    let (mut depths, mut inked) = (vec![0.0; width], vec![false; width * height]);
    for &at in &blot.pixels {
        let [x, y] = place(at);
        (depths[x], inked[y * width + x]) = (depths[x] + ink.values[at], true);
    }
    let is_thin = |x: usize| {
        let starts = (0..height).filter(|&y| inked[y * width + x] && (y == 0 || !inked[(y - 1) * width + x]));
        starts.count() <= 2 && depths[x] < 0.25 * SIZE
    };
    let spacing = (0.2 * SIZE) as usize;
    let mut thin = Vec::from_iter((spacing..width - spacing).filter(|&x| is_thin(x)));
    thin.sort_by(|&a, &b| depths[a].total_cmp(&depths[b]));
    let (mut cuts, mut is_free) = (vec![0, width], vec![true; width]);
    for x in thin {
        if is_free[x] {
            cuts.push(x);
            is_free[x - spacing..=x + spacing].fill(false);
        }
    }
    cuts.sort_unstable();
    let pieces = cuts.array_windows().flat_map(|&[from, to]| {
        let slice = inked.chunks(width).flat_map(|row| &row[from..to]).copied().collect();
        let whole = move |at: usize| {
            (top as usize + at / (to - from)) * ink.width + left as usize + from + at % (to - from)
        };
        islands(to - from, slice)
            .map(move |pixels| Blot::new(pixels.into_iter().map(whole).collect(), ink.width))
    });
    pieces.collect()
}
