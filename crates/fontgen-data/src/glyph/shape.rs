//! What a character looks like, whoever wrote it.
//!
//! The feature is the strength of the edges in eight directions, in 8 × 8 cells, once slant, size and crowding are
//! taken out. Linear discriminant analysis has found the combinations that tell characters apart.

use crate::paper::Plane;
use crate::{Glyph, Script};
use kurbo::Point;
use std::sync::LazyLock;

const CELLS: usize = 8;
const DIRECTIONS: usize = 8;
const FEATURES: usize = CELLS * CELLS * DIRECTIONS;
/// How much of the way the cells are from even to equally crowded.
const CROWDING: f32 = 0.6;
/// The deviation of a cell's weights, in cells.
const BLUR: f32 = 0.5;

/// For Hangul, and for all else: the mean feature, and then the discriminants. `tables/README.md` has their source.
static TABLES: LazyLock<[Vec<[f32; FEATURES]>; 2]> = LazyLock::new(|| {
    [&include_bytes!("../../tables/shapes-hangul.f32")[..], include_bytes!("../../tables/shapes-han.f32")]
        .map(|bytes| {
            let values = Vec::from_iter(bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)));
            values.as_chunks().0.to_vec()
        })
});

/// The edges of a character's picture.
#[derive(Clone, Debug)]
pub struct Shape(pub [f32; FEATURES]);

/// A [`Shape`] as the letters of one script differ.
#[derive(Clone, Debug)]
pub struct Signature(Vec<f32>);

impl Signature {
    /// 1 for the same shape, and about 0 for two unrelated letters.
    pub fn likeness(&self, other: &Self) -> f32 {
        dot(&self.0, &other.0)
    }
}

struct Edge {
    at: [f32; 2],
    gradient: [f32; 2],
    strength: f32,
}

impl Shape {
    /// The size in pixels that a character should have for [`Shape::new`].
    pub const SPAN: usize = 54;

    /// Of coverage with a bare border of two pixels. `None` if it is blank.
    pub fn new(ink: &Plane) -> Option<Self> {
        let mut edges = edges(&ink.smoothed());
        let [lean, rise] = [0, 1].map(|axis| slant(&edges, axis));
        for Edge { at, gradient, .. } in &mut edges {
            *at = [at[0] + lean * at[1], at[1] + rise * at[0]];
            *gradient = [gradient[0] - rise * gradient[1], gradient[1] - lean * gradient[0]];
        }
        let [columns, rows] = [cells(&edges, 0)?, cells(&edges, 1)?];
        let mut sums = [[[0.0_f32; CELLS]; CELLS]; DIRECTIONS];
        for edge in &edges {
            let (columns, rows) = (columns(edge), rows(edge));
            for (direction, strength) in directions(edge.gradient) {
                for (sums, row) in sums[direction].iter_mut().zip(rows).filter(|(_, row)| *row > 0.003) {
                    sums.iter_mut().zip(columns).for_each(|(sum, column)| *sum += strength * row * column);
                }
            }
        }
        let sums = sums.as_flattened().as_flattened();
        let total: f32 = sums.iter().sum();
        // The root evens out the spread of strong and weak edges.
        Some(Self(std::array::from_fn(|at| (sums[at] / total).sqrt())))
    }

    /// Of a glyph of any size. `None` if it is blank.
    pub fn of_glyph(glyph: &Glyph) -> Option<Self> {
        Self::new(&fitted(glyph)?)
    }

    /// `None` if there are none.
    pub fn mean(shapes: &[Self]) -> Option<Self> {
        let mean = |at: usize| shapes.iter().map(|shape| shape.0[at]).sum::<f32>() / shapes.len() as f32;
        (!shapes.is_empty()).then(|| Self(std::array::from_fn(mean)))
    }

    /// As letters of `script` differ.
    pub fn signature(&self, script: Script) -> Signature {
        let (mean, discriminants) =
            TABLES[usize::from(script != Script::Hangul)].split_first().expect("the tables are whole");
        let centred: [f32; FEATURES] = std::array::from_fn(|at| self.0[at] - mean[at]);
        let values = Vec::from_iter(discriminants.iter().map(|weights| dot(weights, &centred)));
        let length = dot(&values, &values).sqrt().max(1e-9);
        Signature(values.into_iter().map(|value| value / length).collect())
    }
}

/// The ink of a glyph, [`Shape::SPAN`] pixels wide or high, with a bare border.
pub(super) fn fitted(glyph: &Glyph) -> Option<Plane> {
    const BORDER: usize = 3;
    let (bounds, side) = (glyph.bounds()?, glyph.side() as f32);
    let step = bounds.span() * side / Shape::SPAN as f32;
    let factor = (step.round() as usize).max(1);
    let ink = if factor > 1 { Plane::from(glyph).reduced(factor) } else { Plane::from(glyph) };
    let [width, height] =
        [bounds.width(), bounds.height()].map(|share| (share * side / step).ceil() as usize);
    let place = |start: f32, at: usize| f64::from((start * side + (at as f32 + 0.5) * step) / factor as f32);
    Some(Plane::from_fn(width + 2 * BORDER, height + 2 * BORDER, |x, y| {
        match [x, y].map(|at| at.wrapping_sub(BORDER)) {
            [x, y] if x < width && y < height => {
                ink.interpolated(Point::new(place(bounds.left, x), place(bounds.top, y)))
            }
            _ => 0.0,
        }
    }))
}

/// In widths or heights of its ink.
pub(super) fn outline_length(glyph: &Glyph) -> f32 {
    let edges = fitted(glyph).map(|ink| edges(&ink)).unwrap_or_default();
    edges.iter().map(|edge| edge.strength).sum::<f32>() / (2 * Shape::SPAN) as f32
}

/// In eight lanes, so that it is vectorised. The lengths are multiples of eight.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum()
}

fn edges(ink: &Plane) -> Vec<Edge> {
    let darkest = ink.values.iter().copied().fold(0.0, f32::max);
    let (rows, mut edges) = (Vec::from_iter(ink.values.chunks(ink.width)), Vec::new());
    for (y, [above, row, below]) in rows.array_windows().enumerate() {
        for (x, [left, _, right]) in row.array_windows().enumerate() {
            let gradient = [right - left, below[x + 1] - above[x + 1]];
            let square = gradient[0].powi(2) + gradient[1].powi(2);
            if square > (0.08 * darkest).powi(2) {
                edges.push(Edge { at: [x as f32, y as f32], gradient, strength: square.sqrt() });
            }
        }
    }
    edges
}

/// The commonest slope of the edges that face along `axis`, by mean shift from none.
fn slant(edges: &[Edge], axis: usize) -> f32 {
    const BINS: usize = 28;
    const STEEPEST: f32 = 0.7;
    let (mut strengths, mut total) = ([0.0; BINS], 0.0);
    for Edge { gradient, strength, .. } in edges {
        total += strength;
        let slope = gradient[1 - axis] / gradient[axis];
        if slope.abs() < STEEPEST {
            strengths[(((slope / STEEPEST + 1.0) / 2.0 * BINS as f32) as usize).min(BINS - 1)] += strength;
        }
    }
    (0..6).fold(0.0, |mode: f32, _| {
        // A few slanted strokes are the character's own.
        let (mut sum, mut weights) = (0.0, 0.03 * total + 1e-9);
        for (bin, strength) in strengths.iter().enumerate() {
            let slope = ((2 * bin + 1) as f32 / BINS as f32 - 1.0) * STEEPEST;
            let weight = strength * (-8.0 * (slope - mode).powi(2)).exp();
            (sum, weights) = (sum + weight * slope, weights + weight);
        }
        sum / weights
    })
}

/// A gradient, split between the straight and the diagonal direction beside it.
fn directions([x, y]: [f32; 2]) -> [(usize, f32); 2] {
    let straight = if x.abs() > y.abs() { usize::from(x > 0.0) } else { 2 + usize::from(y > 0.0) };
    let diagonal = 4 + 2 * usize::from(x > 0.0) + usize::from(y > 0.0);
    [(straight, (x.abs() - y.abs()).abs()), (diagonal, 2_f32.sqrt() * x.abs().min(y.abs()))]
}

/// How much an edge counts in each cell along `axis`. Cells follow the edges' spread, and narrow where they crowd.
fn cells(edges: &[Edge], axis: usize) -> Option<impl Fn(&Edge) -> [f32; CELLS] + use<>> {
    let first = edges.iter().map(|edge| edge.at[axis]).reduce(f32::min)?;
    let pixel = move |edge: &Edge| (edge.at[axis] - first + 0.5) as usize;
    let mut density = vec![0.0; edges.iter().map(pixel).max()? + 1];
    edges.iter().for_each(|edge| density[pixel(edge)] += edge.strength);
    let total: f32 = density.iter().sum();
    let moment = |of: &dyn Fn(f32) -> f32| {
        (0..).zip(&density).map(|(at, own)| of(at as f32) * own / total).sum::<f32>()
    };
    let mean = moment(&|at| at);
    let extent = 3.7 * moment(&|at| (at - mean).powi(2)).sqrt() + 4.0;
    let mut reached = 0.0;
    let weights = Vec::from_iter((0..).zip(&density).map(|(at, own)| {
        reached += own / total;
        let share =
            (1.0 - CROWDING) * (0.5 + (at as f32 - mean) / extent) + CROWDING * (reached - own / total / 2.0);
        let weight = |cell: usize| {
            (-0.5 * ((share * CELLS as f32 - 0.5 - cell as f32) / BLUR).powi(2).min(40.0)).exp()
        };
        std::array::from_fn::<_, CELLS, _>(weight)
    }));
    Some(move |edge: &Edge| weights[pixel(edge)])
}
