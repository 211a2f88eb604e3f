//! 3×3 convolution by Winograd's F(4×4, 3×3), after Lavin and Gray (2016): a quarter of the multiplications.
//!
//! Each 6×6 input tile and each kernel is transformed to 36 points. At each point the channels
//! meet in one matrix product, and the results transform back to a 4×4 output tile.

use super::gemm::{Panels, Walk};
use super::window::{Band, Window, sum_over_bands};
use crate::buffer::{Buffer, View, add_to};
use fearless_simd::{Level, dispatch, prelude::*};
use std::cell::RefCell;

const TILE: usize = 4;
const SIDE: usize = 6;
const POINTS: usize = SIDE * SIDE;
/// Tiles to a task: enough to reuse the weights, and few enough to stay in cache.
const BAND_TILES: usize = 24;
/// The widest vector. Channel counts must be multiples of it.
const LANES: usize = 16;

// The points 0, ±5/8 and ±3/2 give under half the rounding error of the usual 0, ±1 and ±2.
const INPUT: [[f32; SIDE]; SIDE] = [
    [225.0 / 256.0, 0.0, -169.0 / 64.0, 0.0, 1.0, 0.0],
    [0.0, -45.0 / 32.0, -9.0 / 4.0, 5.0 / 8.0, 1.0, 0.0],
    [0.0, 45.0 / 32.0, -9.0 / 4.0, -5.0 / 8.0, 1.0, 0.0],
    [0.0, -75.0 / 128.0, -25.0 / 64.0, 3.0 / 2.0, 1.0, 0.0],
    [0.0, 75.0 / 128.0, -25.0 / 64.0, -3.0 / 2.0, 1.0, 0.0],
    [0.0, 225.0 / 256.0, 0.0, -169.0 / 64.0, 0.0, 1.0],
];
const KERNEL: [[f32; 3]; SIDE] = [
    [256.0 / 225.0, 0.0, 0.0],
    [-2048.0 / 2975.0, -256.0 / 595.0, -32.0 / 119.0],
    [-2048.0 / 2975.0, 256.0 / 595.0, -32.0 / 119.0],
    [128.0 / 1071.0, 64.0 / 357.0, 32.0 / 119.0],
    [128.0 / 1071.0, -64.0 / 357.0, 32.0 / 119.0],
    [0.0, 0.0, 1.0],
];
const OUTPUT: [[f32; SIDE]; TILE] = [
    [1.0, 1.0, 1.0, 1.0, 1.0, 0.0],
    [0.0, 5.0 / 8.0, -5.0 / 8.0, 3.0 / 2.0, -3.0 / 2.0, 0.0],
    [0.0, 25.0 / 64.0, 25.0 / 64.0, 9.0 / 4.0, 9.0 / 4.0, 0.0],
    [0.0, 125.0 / 512.0, -125.0 / 512.0, 27.0 / 8.0, -27.0 / 8.0, 1.0],
];

const fn transposed<const A: usize, const B: usize>(matrix: [[f32; A]; B]) -> [[f32; B]; A] {
    let (mut result, mut index) = ([[0.0; B]; A], 0);
    while index < A * B {
        result[index % A][index / A] = matrix[index / A][index % A];
        index += 1;
    }
    result
}

/// Whether the transforms pay for themselves.
pub(super) fn suits(window: Window, inputs: usize, outputs: usize) -> bool {
    let is_large = window.output.iter().all(|&size| size >= 2 * TILE);
    window.kernel == [3, 3]
        && window.stride == 1
        && is_large
        && inputs.is_multiple_of(LANES)
        && outputs.is_multiple_of(LANES)
}

fn band_rows(window: Window) -> usize {
    TILE * BAND_TILES.div_ceil(window.output[1].div_ceil(TILE))
}

/// Where the cells of a square start in a slice: at the sum of a row's and a column's offset.
/// A cell beyond the slice's end reads as zero and is not written.
#[derive(Clone, Copy)]
struct Cells<const N: usize> {
    rows: [usize; N],
    columns: [usize; N],
}

impl<const N: usize> Cells<N> {
    const OUTSIDE: usize = usize::MAX / 4;

    /// Cells that follow each other `step` apart, from `first`.
    #[inline(always)]
    fn spaced(first: usize, step: usize) -> Self {
        Self {
            rows: std::array::from_fn(|row| first + row * N * step),
            columns: std::array::from_fn(|column| column * step),
        }
    }

    /// The pixels from `[y, x]` on, in an image that is `width` wide.
    #[inline(always)]
    fn pixels([y, x]: [isize; 2], width: usize, channels: usize) -> Self {
        let offset = |at: isize, end: usize, step: usize| {
            if (at as usize) < end { at as usize * step } else { Self::OUTSIDE }
        };
        Self {
            rows: std::array::from_fn(|row| offset(y + row as isize, isize::MAX as usize, width * channels)),
            columns: std::array::from_fn(|column| offset(x + column as isize, width, channels)),
        }
    }
}

/// `target = matrix × source × matrixᵀ` for each of `channels`.
#[inline(always)]
fn transform<S: Simd, const FROM: usize, const TO: usize>(
    simd: S,
    matrix: &[[f32; FROM]; TO],
    (source, from): (&[f32], Cells<FROM>),
    (target, to): (&mut [f32], Cells<TO>),
    channels: usize,
) {
    let (lanes, zero) = (S::f32s::LEN, S::f32s::splat(simd, 0.0));
    for channel in (0..channels).step_by(lanes) {
        let mut half = [[zero; TO]; FROM];
        for (half, column) in half.iter_mut().zip(from.columns) {
            let mut line = [zero; FROM];
            for (value, row) in line.iter_mut().zip(from.rows) {
                if let Some(values) = source.get(row + column + channel..row + column + channel + lanes) {
                    *value = S::f32s::from_slice(simd, values);
                }
            }
            *half = multiply(simd, matrix, line);
        }
        for (index, row) in to.rows.into_iter().enumerate() {
            let mut line = [zero; FROM];
            for (value, half) in line.iter_mut().zip(&half) {
                *value = half[index];
            }
            for (value, column) in multiply(simd, matrix, line).into_iter().zip(to.columns) {
                if let Some(values) = target.get_mut(row + column + channel..row + column + channel + lanes) {
                    value.store_slice(values);
                }
            }
        }
    }
}

/// The matrix is a constant, so the loops unroll and its zeros cost nothing.
#[inline(always)]
fn multiply<S: Simd, const FROM: usize, const TO: usize>(
    simd: S,
    matrix: &[[f32; FROM]; TO],
    line: [S::f32s; FROM],
) -> [S::f32s; TO] {
    let mut result = [S::f32s::splat(simd, -0.0); TO];
    for to in 0..TO {
        for from in 0..FROM {
            if matrix[to][from] != 0.0 {
                result[to] = line[from].mul_add(matrix[to][from], result[to]);
            }
        }
    }
    result
}

/// One `[tiles, channels]` matrix for each point.
struct Spectrum {
    values: Vec<f32>,
    tiles: usize,
    channels: usize,
}

thread_local! {
    /// Memory that this core has in cache already, and that needs no clearing.
    static SPARE: RefCell<Vec<Vec<f32>>> = const { RefCell::new(Vec::new()) };
}

impl Drop for Spectrum {
    fn drop(&mut self) {
        SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.values)));
    }
}

impl Spectrum {
    /// With whatever values its memory held before.
    fn new(tiles: usize, channels: usize) -> Self {
        let mut values = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        values.resize(values.len().max(POINTS * (tiles * channels + LANES)), 0.0);
        Self { values, tiles, channels }
    }

    /// The gap keeps the points from all falling into one set of the cache.
    #[inline(always)]
    fn step(&self) -> usize {
        self.tiles * self.channels + LANES
    }

    #[inline(always)]
    fn cells(&self, tile: usize) -> Cells<SIDE> {
        Cells::spaced(tile * self.channels, self.step())
    }

    fn points(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.step()).take(POINTS).map(|point| &point[..point.len() - LANES])
    }

    fn of_input(level: Level, input: View, window: Window, band: &Band) -> Self {
        let [_, _, width, channels] = input.dims;
        let corners = corners(window, band.rows.len());
        let mut spectrum = Self::new(corners.len(), channels);
        dispatch!(level, simd => for (tile, [y, x]) in corners.into_iter().enumerate() {
            let corner = [y + window.origin[0] + band.rows.start as isize, x + window.origin[1]];
            let (from, to) = (Cells::pixels(corner, width, channels), spectrum.cells(tile));
            transform(simd, &INPUT, (input.item(band.item), from), (&mut spectrum.values, to), channels);
        });
        spectrum
    }
}

/// The top left output pixel of each tile, in a band of `rows` rows.
fn corners(window: Window, rows: usize) -> Vec<[isize; 2]> {
    let starts = |size: usize| (0..size as isize).step_by(TILE);
    starts(rows).flat_map(|y| starts(window.output[1]).map(move |x| [y, x])).collect()
}

/// One `[inputs, outputs]` matrix for each point.
fn transformed_kernels(level: Level, weight: &[f32], outputs: usize) -> Vec<Panels> {
    let size = weight.len() / 9;
    let mut kernels = Spectrum::new(1, size);
    let (from, to) = (Cells::spaced(0, size), kernels.cells(0));
    dispatch!(level, simd => transform(simd, &KERNEL, (weight, from), (&mut kernels.values, to), size));
    kernels.points().map(|point| Panels::pack(level, point, outputs)).collect()
}

pub(super) fn correlate(level: Level, input: View, weight: &[f32], bias: &[f32], window: Window) -> Buffer {
    let (inputs, outputs, width) = (input.dims[3], bias.len(), window.output[1]);
    let kernels = transformed_kernels(level, weight, outputs);
    Buffer::build(
        [input.dims[0], window.output[0], width, outputs],
        band_rows(window),
        |item, first, output| {
            let rows = output.len() / (width * outputs);
            let tiles = Spectrum::of_input(level, input, window, &Band { item, rows: first..first + rows });
            let mut products = Spectrum::new(tiles.tiles, outputs);
            let (step, starts) = (products.step(), Walk::line(tiles.tiles, inputs).visited());
            for ((left, kernel), product) in
                tiles.points().zip(&kernels).zip(products.values.chunks_exact_mut(step))
            {
                kernel.multiply(left, &starts, Walk::line(inputs, 1), &mut product[..step - LANES]);
            }
            dispatch!(level, simd => for (tile, corner) in corners(window, rows).into_iter().enumerate() {
                let to = Cells::pixels(corner, width, outputs);
                transform(simd, &OUTPUT, (&products.values, products.cells(tile)), (output, to), outputs);
            });
            dispatch!(level, _simd => for pixel in output.chunks_exact_mut(outputs) {
                add_to(pixel, bias);
            });
        },
    )
}

/// The gradients of the weight and of the bias: the forward pass with its transforms transposed.
pub(super) fn parameter_gradients(
    level: Level,
    input: View,
    grad: View,
    window: Window,
) -> (Vec<f32>, Vec<f32>) {
    let (inputs, [_, _, width, outputs]) = (input.dims[3], grad.dims);
    let (size, starts) = (inputs * outputs, Walk::line(inputs, 1).visited());
    let (sums, bias) = sum_over_bands(level, grad, band_rows(window), POINTS * size, |band, grad, sums| {
        let tiles = Spectrum::of_input(level, input, window, band);
        let mut grads = Spectrum::new(tiles.tiles, outputs);
        dispatch!(level, simd => for (tile, corner) in corners(window, band.rows.len()).into_iter().enumerate() {
            let (from, to) = (Cells::pixels(corner, width, outputs), grads.cells(tile));
            transform(simd, &const { transposed(OUTPUT) }, (grad, from), (&mut grads.values, to), outputs);
        });
        for ((left, right), sums) in tiles.points().zip(grads.points()).zip(sums.chunks_exact_mut(size)) {
            Panels::pack(level, right, outputs).accumulate(
                left,
                &starts,
                Walk::line(tiles.tiles, inputs),
                sums,
            );
        }
    });
    let mut weight = vec![0.0; 9 * size];
    let (from, to) = (Cells::spaced(0, size), Cells::spaced(0, size));
    dispatch!(level, simd => transform(simd, &const { transposed(KERNEL) }, (&sums, from), (&mut weight, to), size));
    (weight, bias)
}
