//! The geometry of a convolution, and its division into bands of output rows.

use crate::buffer::{View, add_to};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use std::ops::Range;

/// The most partial sums of a weight gradient. Their number follows from the shapes alone, so
/// rounding does not depend on the thread count.
const PARTIAL_SUMS: usize = 8;
/// Bands that make a partial sum worth its own memory.
const LEAST_BANDS: usize = 4;

/// How a kernel slides over an image. Pairs are `[y, x]`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) kernel: [usize; 2],
    pub(super) stride: usize,
    /// The input position of the first output's first tap.
    pub(super) origin: [isize; 2],
    pub(super) output: [usize; 2],
}

impl Window {
    /// The input position of a tap of an output pixel. Both are counted row by row.
    #[inline(always)]
    pub(super) fn tap_position(self, pixel: usize, tap: usize) -> [f32; 2] {
        let along =
            |pixel: usize, tap: usize, origin: isize| (pixel * self.stride + tap) as f32 + origin as f32;
        [
            along(pixel / self.output[1], tap / self.kernel[1], self.origin[0]),
            along(pixel % self.output[1], tap % self.kernel[1], self.origin[1]),
        ]
    }
}

/// Some output rows of one item.
pub(super) struct Band {
    pub(super) item: usize,
    pub(super) rows: Range<usize>,
}

/// Sums `length` values, and the bias's gradient, over `grad` in bands of `rows` rows.
/// `add` gets a band, its part of `grad` and the sums to add to.
pub(super) fn sum_over_bands(
    level: Level,
    grad: View,
    rows: usize,
    length: usize,
    add: impl Fn(&Band, &[f32], &mut [f32]) + Sync,
) -> (Vec<f32>, Vec<f32>) {
    let [batch, height, width, outputs] = grad.dims;
    let of_item = |item| {
        (0..height).step_by(rows).map(move |first| Band { item, rows: first..height.min(first + rows) })
    };
    let bands: Vec<Band> = (0..batch).flat_map(of_item).collect();

    let partial_sum = |bands: &[Band]| {
        let (mut sums, mut bias) = (vec![0.0; length], vec![0.0; outputs]);
        for band in bands {
            let grad =
                &grad.item(band.item)[band.rows.start * width * outputs..band.rows.end * width * outputs];
            add(band, grad, &mut sums);
            dispatch!(level, _simd => for pixel in grad.chunks_exact(outputs) {
                add_to(&mut bias, pixel);
            });
        }
        (sums, bias)
    };
    let each = bands.len().div_ceil(PARTIAL_SUMS).max(LEAST_BANDS);
    let mut partial: Vec<_> = bands.par_chunks(each).map(partial_sum).collect();
    let (mut sums, mut bias) = partial.swap_remove(0);
    dispatch!(level, _simd => for (more, more_bias) in &partial {
        add_to(&mut sums, more);
        add_to(&mut bias, more_bias);
    });
    (sums, bias)
}
