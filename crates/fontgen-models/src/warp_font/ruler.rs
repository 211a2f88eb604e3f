//! Keeps horizontal strokes horizontal and vertical ones vertical, in a style whose references have them so.
//!
//! A guessed field tilts and bends every stroke a little. In handwriting that passes, and in type it does not.

use crate::nn::to_floats;
use crate::style::lerp;
use burn::tensor::{Tensor, TensorData};

/// The largest slopes of an edge that runs exactly along an axis, and of one that does so roughly.
const EXACT: f32 = 0.04;
const ROUGH: f32 = 0.4;
/// The references' [`ruled_shares`] when ruling starts and when it is in full.
const SHARES: [f32; 2] = [0.62, 0.85];
/// How much a step along a ruled stroke costs, against leaving the guess.
const STIFFNESS: f32 = 200.0;

/// How firmly vertical strokes are held, and horizontal ones. A field's planes have that order too.
#[derive(Clone, Copy, Default)]
pub(super) struct Ruler([f32; 2]);

impl Ruler {
    pub(super) fn new(references: Tensor<4>) -> Self {
        let [start, full] = SHARES;
        Self(ruled_shares(references).map(|share| ((share - start) / (full - start)).clamp(0.0, 1.0).powi(2)))
    }

    pub(super) fn lerp(self, other: Self, share: f32) -> Self {
        Self([0, 1].map(|axis| lerp(self.0[axis], other.0[axis], share)))
    }

    /// `field`, with each ruled stroke of `sources` moving as one.
    pub(super) fn applied(self, field: Tensor<4>, sources: Tensor<4>) -> Tensor<4> {
        if self.0 == [0.0; 2] {
            return field;
        }
        let (dims @ [batch, _, side, _], device) = (field.dims(), field.device());
        // A field says where each cell's ink comes from, so the edges are looked up there.
        let flow = (field.clone() * (side as f32 / 2.0)).unsqueeze_dim::<5>(1).repeat_dim(1, 2).flatten(0, 1);
        let edges = to_floats(fontgen_ops::warp(
            ruled_edges(sources, side, EXACT).reshape([2 * batch, side, side, 1]),
            flow,
        ));
        let mut field = to_floats(field);
        for (index, (plane, edges)) in
            field.chunks_mut(side * side).zip(edges.chunks(side * side)).enumerate()
        {
            let [along, across] = if index % 2 == 0 { [side, 1] } else { [1, side] };
            for line in 0..side {
                // A spline's point also moves what is in the lines beside its own.
                let near = |step: usize| {
                    let lines = line.saturating_sub(1)..side.min(line + 2);
                    lines.map(|line| edges[line * across + step * along]).sum::<f32>()
                };
                let link = |step: usize| (near(step).min(near(step + 1)) - 0.3).clamp(0.0, 1.0).powi(2);
                let links = (0..side - 1).map(|step| STIFFNESS * self.0[index % 2] * link(step));
                let mut values = Vec::from_iter(plane[line * across..].iter_mut().step_by(along).take(side));
                pull_together(&mut values, links.collect());
            }
        }
        Tensor::from_data(TensorData::new(field, dims), &device)
    }
}

/// Of the edges that are roughly vertical, and of those roughly horizontal, the share that are exactly so.
pub(super) fn ruled_shares(images: Tensor<4>) -> [f32; 2] {
    let [exact, rough] =
        [EXACT, ROUGH].map(|slope| to_floats(ruled_edges(images.clone(), 1, slope).sum_dim(0)));
    [0, 1].map(|axis| exact[axis] / (rough[axis] + 1e-6))
}

/// The length of vertical edges in each cell, and of horizontal ones, in cell widths: `[batch, 2, side, side]`.
fn ruled_edges(images: Tensor<4>, side: usize, slope: f32) -> Tensor<4> {
    let ([batch, size, ..], device) = (images.dims(), images.device());
    let (cell, mut lengths) = (size / side, vec![0.0; batch * 2 * side * side]);
    for (image, lengths) in to_floats(images).chunks(size * size).zip(lengths.chunks_mut(2 * side * side)) {
        for (y, x) in (1..size - 1).flat_map(|y| (1..size - 1).map(move |x| (y, x))) {
            let slopes =
                [1, size].map(|step| (image[y * size + x + step] - image[y * size + x - step]).abs());
            for axis in (0..2).filter(|&axis| slopes[1 - axis] < slope * slopes[axis]) {
                lengths[(axis * side + y / cell) * side + x / cell] += slopes[axis] / (2 * cell) as f32;
            }
        }
    }
    Tensor::from_data(TensorData::new(lengths, [batch, 2, side, side]), &device)
}

/// Least squares: each value stays near its own, and near the next by the weight of their link.
fn pull_together(values: &mut [&mut f32], links: Vec<f32>) {
    // Going forward, each value becomes the estimate from those so far, which has this weight.
    let mut weights = vec![1.0];
    for (at, link) in links.iter().enumerate() {
        let carried = weights[at] * link / (weights[at] + link);
        *values[at + 1] = (*values[at + 1] + carried * *values[at]) / (1.0 + carried);
        weights.push(1.0 + carried);
    }
    for (at, link) in links.iter().enumerate().rev() {
        *values[at] = lerp(*values[at], *values[at + 1], link / (weights[at] + link));
    }
}

#[cfg(test)]
mod tests {
    use super::super::field::warp;
    use super::*;
    use crate::Device;
    use crate::nn::{to_glyphs, to_tensor};
    use fontgen_data::Glyph;

    #[test]
    fn a_horizontal_stroke_stays_horizontal_in_type_and_tilts_in_handwriting() {
        let (device, is_ink) =
            (Device::flex(), |at: usize| matches!((at % 128, at / 128), (20..108, 60..67)));
        let bar = to_tensor(
            [&Glyph::new(128, (0..128 * 128).map(|at| 255 * u8::from(is_ink(at))).collect())],
            &device,
        );
        let tilt = Vec::from_iter((0..512).map(|at| (at / 256 * (at % 16)) as f32 * 0.01 - 0.04));
        let tilt = Tensor::from_data(TensorData::new(tilt, [1, 2, 16, 16]), &device);
        let height_in = |style: Tensor<4>| {
            let field = Ruler::new(style).applied(tilt.clone(), bar.clone());
            128.0 * to_glyphs(warp(bar.clone(), field))[0].bounds().unwrap().height()
        };
        let (in_type, in_handwriting) = (height_in(bar.clone()), height_in(warp(bar.clone(), tilt.clone())));
        // The bar is 7 high, and can straddle a pixel on each side.
        assert!(in_type <= 9.0 && in_handwriting >= 12.0, "{in_type} and {in_handwriting}");
    }
}
