//! What a part looks like, whatever its size, place and weight.

use crate::Stroke;
use crate::skeleton::{Axis, extent};
use std::f32::consts::PI;

const CELLS: usize = 7;
const SLOPES: usize = 4;
/// Room around the centre lines, as a share of the canvas. It keeps a flat part, such as 一, flat.
const MARGIN: f64 = 0.035;

/// How much stroke of each direction lies in each cell of a part's box.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(Box<[f32; CELLS * CELLS * SLOPES]>);

impl Shape {
    /// Of some strokes of one guide.
    pub fn of<'a>(strokes: impl Iterator<Item = &'a Stroke> + Clone) -> Self {
        Self::of_axes(strokes.flat_map(Stroke::axes))
    }

    pub(crate) fn of_axes<'a>(axes: impl Iterator<Item = &'a Axis> + Clone) -> Self {
        let mut cells = Box::new([0.0; CELLS * CELLS * SLOPES]);
        let frame = extent(axes.clone()).unwrap_or_default().inflate(MARGIN, MARGIN);
        let neighbours = |share: f64| {
            let position = (share as f32 * (CELLS - 1) as f32).clamp(0.0, CELLS as f32 - 1.001);
            [(position as usize, 1.0 - position.fract()), (position as usize + 1, position.fract())]
        };
        for axis in axes {
            let offset = axis.point() - frame.origin();
            let slope = (axis.slope[1].atan2(axis.slope[0]) / (2.0 * PI) + 1.0) * SLOPES as f32;
            for (row, down) in neighbours(offset.y / frame.height()) {
                for (column, across) in neighbours(offset.x / frame.width()) {
                    let cell = (row * CELLS + column) * SLOPES;
                    cells[cell + slope as usize % SLOPES] += down * across * (1.0 - slope.fract());
                    cells[cell + (slope as usize + 1) % SLOPES] += down * across * slope.fract();
                }
            }
        }
        // Square roots let a short stroke count beside a long one.
        let total = cells.iter().sum::<f32>().max(1e-9);
        cells.iter_mut().for_each(|cell| *cell = (*cell / total).sqrt());
        Self(cells)
    }

    /// From 0 for the same shape to 1 for one with nothing in common.
    pub fn distance(&self, other: &Self) -> f32 {
        (1.0 - dot(&*self.0, &*other.0)).max(0.0)
    }
}

/// In eight lanes, which the compiler vectorises.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}
