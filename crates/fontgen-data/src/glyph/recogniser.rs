//! Guesses which character a glyph shows, by the nearest glyph of some fonts.

use crate::{DataError, Glyph, Observer, Sources};
use rayon::prelude::*;

const SIDE: usize = 64;
/// Along each axis.
const CELLS: usize = 8;
const DIRECTIONS: usize = 8;
/// Candidates whose pictures are in memory at once.
const CHUNK: usize = 1024;

/// How much edge of each direction lies in each cell of a glyph. Its length is about 1,000.
type Profile = [u8; CELLS * CELLS * DIRECTIONS];

/// A nearest-neighbour classifier of characters. It needs no training, so it knows any font's characters.
///
/// ```
/// use fontgen_data::{Face, Observer, Recogniser, Sources};
///
/// let sans = Sources(vec![Face::from_bytes(fontgen_assets_sources::SANS, 0)?]);
/// let written = Face::from_bytes(fontgen_assets_sources::KAI, 0)?.render(&['永'], 96)?.remove(0).unwrap();
/// let recogniser = Recogniser::new(&sans, &['水', '永', '木'], &Observer::default())?;
/// assert_eq!(recogniser.read(&written.glyph), Some('永'));
/// # Ok::<(), fontgen_data::DataError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recogniser(Vec<(char, Profile)>);

impl Recogniser {
    /// Learns `characters` from each font that has them.
    pub fn new(fonts: &Sources, characters: &[char], observer: &Observer) -> Result<Self, DataError> {
        let mut known = Vec::new();
        for face in &fonts.0 {
            for chunk in characters.chunks(CHUNK) {
                observer.check()?;
                let rendered = face.render(chunk, SIDE)?.into_par_iter().zip(chunk);
                known.par_extend(
                    rendered.filter_map(|(found, &character)| Some((character, profile(&found?.glyph)?))),
                );
            }
        }
        Ok(Self(known))
    }

    /// The most likely character. `None` for a blank glyph, or if it knows none.
    pub fn read(&self, glyph: &Glyph) -> Option<char> {
        let own = profile(&glyph.resized(SIDE))?;
        self.0
            .par_iter()
            .map(|(character, other)| (distance(&own, other), *character))
            .min()
            .map(|(_, character)| character)
    }

    /// How differently two glyphs' strokes run, whatever their size and weight: from 0 to about 1, which a blank one gets.
    pub fn dissimilarity(a: &Glyph, b: &Glyph) -> f32 {
        let [a, b] = [a, b].map(|glyph| profile(&glyph.resized(SIDE)));
        a.zip(b).map_or(1.0, |(a, b)| (distance(&a, &b) as f32).sqrt() / 1000.0)
    }
}

fn distance(a: &Profile, b: &Profile) -> i32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(i16::from(a) - i16::from(b)).pow(2)).sum()
}

fn profile(glyph: &Glyph) -> Option<Profile> {
    let edges = edges(glyph);
    let [rows, columns] = [0, 1].map(|axis| cell_shares(&edges, axis));
    let mut cells = [[[0.0_f32; DIRECTIONS]; CELLS]; CELLS];
    for row in edges.chunk_by(|a, b| a.at[0] == b.at[0]) {
        let mut along = [[0.0; DIRECTIONS]; CELLS];
        row.iter().for_each(|edge| add_shared(&mut along, &columns[edge.at[1]], &edge.strengths));
        for (cells, share) in cells.iter_mut().zip(rows[row[0].at[0]]) {
            cells
                .as_flattened_mut()
                .iter_mut()
                .zip(along.as_flattened())
                .for_each(|(sum, value)| *sum += share * value);
        }
    }
    let values = cells.as_flattened().as_flattened();
    let total: f32 = values.iter().sum();
    // The root evens out the spread of strong and weak edges.
    (total > 0.0).then(|| std::array::from_fn(|at| (1000.0 * (values[at] / total).sqrt()) as u8))
}

fn add_shared(cells: &mut [[f32; DIRECTIONS]; CELLS], shares: &[f32; CELLS], strengths: &[f32; DIRECTIONS]) {
    for (cell, share) in cells.iter_mut().zip(shares) {
        cell.iter_mut().zip(strengths).for_each(|(sum, strength)| *sum += share * strength);
    }
}

struct Edge {
    /// The row and the column.
    at: [usize; 2],
    strengths: [f32; DIRECTIONS],
}

/// Sobel's gradient, row by row, split between the straight and the diagonal direction beside it.
fn edges(glyph: &Glyph) -> Vec<Edge> {
    let edge = |[y, x]: [usize; 2]| {
        let ink = |down: usize, across: usize| f32::from(glyph.ink()[(y + down - 1) * SIDE + x + across - 1]);
        let smoothed =
            |difference: &dyn Fn(usize) -> f32| difference(0) + 2.0 * difference(1) + difference(2);
        let (dx, dy) = (smoothed(&|at| ink(at, 2) - ink(at, 0)), smoothed(&|at| ink(2, at) - ink(0, at)));
        let mut strengths = [0.0; DIRECTIONS];
        let straight = if dx.abs() > dy.abs() { usize::from(dx > 0.0) } else { 2 + usize::from(dy > 0.0) };
        strengths[straight] = (dx.abs() - dy.abs()).abs();
        strengths[4 + 2 * usize::from(dx > 0.0) + usize::from(dy > 0.0)] =
            2_f32.sqrt() * dx.abs().min(dy.abs());
        (dx != 0.0 || dy != 0.0).then_some(Edge { at: [y, x], strengths })
    };
    (1..SIDE - 1).flat_map(|y| (1..SIDE - 1).map(move |x| [y, x])).filter_map(edge).collect()
}

/// How much each row or column counts in each cell. Cells narrow where edges crowd, which takes out
/// size, place and much of a writer's proportions.
fn cell_shares(edges: &[Edge], axis: usize) -> [[f32; CELLS]; SIDE] {
    /// How much of the way the cells are from even to equally crowded.
    const CROWDING: f32 = 0.6;
    const BLUR: f32 = 0.55;
    let mut density = [0.0; SIDE];
    edges.iter().for_each(|edge| density[edge.at[axis]] += edge.strengths.iter().sum::<f32>());
    let (total, inked) = (density.iter().sum::<f32>(), density.iter().filter(|&&value| value > 0.0).count());
    let mut reached = 0.0;
    density.map(|density| {
        let width =
            if density > 0.0 { CROWDING * density / total + (1.0 - CROWDING) / inked as f32 } else { 0.0 };
        reached += width;
        let centre = (reached - width / 2.0) * CELLS as f32 - 0.5;
        std::array::from_fn(|cell| (-0.5 * ((centre - cell as f32) / BLUR).powi(2).min(40.0)).exp())
    })
}
