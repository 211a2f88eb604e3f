//! Moves a stroke as the references moved strokes like it, so that a component keeps the writer's shape.
//!
//! This is Gaussian process regression. What the prior missed in a reference carries over to the cells of
//! other glyphs that lie near the same place and have similar features.

use super::layout::Layout;
use crate::nn::resample::coordinates;
use crate::nn::to_floats;
use burn::tensor::{Int, Tensor, TensorData};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::{factor, solve};
use faer::{MatMut, Par};
use fontgen_data::{Cancelled, Observer};

/// Cells that are remembered of all references, and the largest share of one reference's.
const CELLS: usize = 3072;
const SHARE_OF_EACH: f32 = 0.3;
/// How far a move carries, where the canvas is 2 wide.
const REACH: f32 = 0.33;
/// The variances of a cell's move: by its place, by its features, within its one glyph, and of its own.
const BY_PLACE: f32 = 0.15;
const BY_FEATURES: f32 = 1.5;
const BY_GLYPH: f32 = 0.4;
const NOISE: f32 = 0.7;

/// What the references have taught.
#[derive(Clone)]
pub(super) struct Recall {
    /// The features' mean, `[1, channels]`.
    usual: Tensor<2>,
    /// The remembered cells' [`directions`], `[channels + 1, remembered]`.
    keys: Tensor<2>,
    /// From each cell of a field to each remembered one.
    nearness: Tensor<2>,
    /// `[remembered, 2]`
    weights: Tensor<2>,
}

impl Recall {
    /// `features`, `[references, side, side, channels]`, are the prior's, and `missed` is what it got wrong.
    pub(super) fn new(features: Tensor<4>, missed: Layout, observer: &Observer) -> Result<Self, Cancelled> {
        observer.check()?;
        let [references, side, ..] = features.dims();
        let device = features.device();
        let each = (CELLS / references).min((SHARE_OF_EACH * (side * side) as f32).ceil() as usize).max(1);
        let cells = best_held(&to_floats(missed.support), side * side, each);
        let indices = |cells: Vec<usize>| Tensor::<1, Int>::from_data(&cells[..], &device);
        let places = indices(cells.iter().map(|cell| cell % (side * side)).collect());
        let cells = indices(cells);

        let features = features.flatten::<2>(0, 2);
        let usual = features.clone().mean_dim(0);
        let keys = directions(features.select(0, cells.clone()) - usual.clone());
        let position = coordinates(side, &device);
        let offsets = position.clone().unsqueeze_dim::<3>(1) - position.select(0, places.clone()).unsqueeze();
        let nearness = (offsets.square().sum_dim(2).squeeze_dim::<2>(2) * (-0.5 / (REACH * REACH)))
            .clamp_min(-30.0)
            .exp();

        let between = nearness.clone().select(0, places);
        let mut kernel = to_floats(similarity(keys.clone(), keys.clone().transpose()) * between.clone());
        let count = references * each;
        let between = to_floats(between);
        for (row, (kernel, between)) in kernel.chunks_mut(count).zip(between.chunks(count)).enumerate() {
            (row / each * each..).take(each).for_each(|column| kernel[column] += BY_GLYPH * between[column]);
            kernel[row] += NOISE;
        }
        observer.check()?;
        let wanted = missed.field.swap_dims(0, 1).flatten::<2>(1, 3).select(1, cells);
        let weights = TensorData::new(solved(kernel, to_floats(wanted)), [2, count]);
        Ok(Self {
            usual,
            keys: keys.transpose(),
            nearness,
            weights: Tensor::<2>::from_data(weights, &device).transpose(),
        })
    }

    /// What to add to the prior's field, `[glyphs, 2, side, side]`, given its `features`.
    pub(super) fn field(&self, features: Tensor<4>) -> Tensor<4> {
        let [glyphs, side, ..] = features.dims();
        // One glyph's kernel stays in the cache.
        let moves = features.iter_dim(0).map(|features| {
            let queries = directions(features.flatten(0, 2) - self.usual.clone());
            (similarity(queries, self.keys.clone()) * self.nearness.clone()).matmul(self.weights.clone())
        });
        Tensor::stack::<3>(moves.collect(), 0).swap_dims(1, 2).reshape([glyphs, 2, side, side])
    }
}

/// Rows whose products are `(2 + cosine) / 3`.
fn directions(rows: Tensor<2>) -> Tensor<2> {
    let length = (rows.clone().square().sum_dim(1) * 3.0 + 1e-12).sqrt();
    Tensor::cat(vec![rows / length.clone(), length.full_like((2.0_f32 / 3.0).sqrt())], 1)
}

fn similarity(rows: Tensor<2>, columns: Tensor<2>) -> Tensor<2> {
    rows.matmul(columns).square().square().square() * BY_FEATURES + BY_PLACE
}

/// The positions of the `count` cells with most support among each glyph's `cells`.
fn best_held(support: &[f32], cells: usize, count: usize) -> Vec<usize> {
    let mut all = Vec::from_iter(0..support.len());
    let best = all.chunks_mut(cells).flat_map(|own| {
        own.sort_by(|&a, &b| support[b].total_cmp(&support[a]));
        own[..count].to_vec()
    });
    best.collect()
}

/// Solves a symmetric system for two columns. With features that are not finite, nothing is recalled.
fn solved(mut matrix: Vec<f32>, mut columns: Vec<f32>) -> Vec<f32> {
    // On one thread, the result cannot depend on their number.
    let (side, threads, tuning) = (columns.len() / 2, Par::Seq, Default::default());
    let mut matrix = MatMut::from_column_major_slice_mut(&mut matrix, side, side);
    let mut memory = MemBuffer::new(factor::cholesky_in_place_scratch::<f32>(side, threads, tuning));
    let stack = MemStack::new(&mut memory);
    if factor::cholesky_in_place(matrix.as_mut(), Default::default(), threads, stack, tuning).is_err() {
        return vec![0.0; columns.len()];
    }
    solve::solve_in_place(
        matrix.as_ref(),
        MatMut::from_column_major_slice_mut(&mut columns, side, 2),
        threads,
        stack,
    );
    columns
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Device;

    #[test]
    fn a_move_carries_over_to_similar_cells_and_not_to_others() {
        // Two kinds of glyph, which the references move right and down.
        let (side, device) = (8, Device::flex());
        let planes = |values: &[[f32; 2]]| {
            let values = TensorData::new(values.as_flattened().to_vec(), [values.len(), 2, 1, 1]);
            Tensor::<4>::from_data(values, &device).repeat(&[1, 1, side, side])
        };
        let features = |kinds: &[[f32; 2]]| planes(kinds).permute([0, 2, 3, 1]);
        let kinds = [[1.0, 0.0], [0.0, 1.0]].repeat(6);
        let support = Tensor::from_data(
            TensorData::new(
                Vec::from_iter((0..12 * 64).map(|at| (at * 37 % 101) as f32)),
                [12, 1, side, side],
            ),
            &device,
        );
        let recall =
            Recall::new(features(&kinds), Layout { field: planes(&kinds), support }, &Observer::default())
                .unwrap();
        let moves = to_floats(recall.field(features(&kinds[..2])).reshape([4, side * side]).mean_dim(1));
        assert!(
            moves[0] > 0.7 && moves[3] > 0.7 && moves[1].abs() < 0.15 && moves[2].abs() < 0.15,
            "{moves:?}"
        );
    }
}
