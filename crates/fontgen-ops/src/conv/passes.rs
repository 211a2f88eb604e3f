//! A convolution and its gradients as matrix products over bands of image rows.

use super::gemm::{Panels, Walk};
use crate::buffer::{Buffer, View, add_to, streaming_rows};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

/// Output pixels to a task: few enough that its input and output stay in cache.
const BAND_PIXELS: usize = 384;
/// Partial sums of a weight gradient. Fixed, so that rounding does not depend on the thread count.
const PARTIAL_SUMS: usize = 8;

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
    fn band_rows(self) -> usize {
        self.output[0].div_ceil(self.output[0].div_ceil(BAND_PIXELS.div_ceil(self.output[1])))
    }

    /// The zero-padded input that `rows` output rows from `first` read, and the length of its rows.
    fn band(self, input: View, item: usize, first: usize, rows: usize) -> (Vec<f32>, usize) {
        let [_, height, width, channels] = input.dims;
        let band_width = (self.output[1] - 1) * self.stride + self.kernel[1];
        let pitch = band_width * channels;
        let mut band = vec![0.0; ((rows - 1) * self.stride + self.kernel[0]) * pitch];

        let margin = (-self.origin[1]).clamp(0, band_width as isize) as usize;
        let skipped = self.origin[1].clamp(0, width as isize) as usize;
        let count = (band_width - margin).min(width - skipped) * channels;
        for (row, y) in band.chunks_exact_mut(pitch).zip(self.origin[0] + (first * self.stride) as isize..) {
            if (0..height as isize).contains(&y) {
                let source = &input.item(item)[(y as usize * width + skipped) * channels..];
                row[margin * channels..][..count].copy_from_slice(&source[..count]);
            }
        }
        (band, pitch)
    }
}

/// The start of every value that `walk` visits. A convolution's two walks swap roles in its weight gradient.
fn visited(walk: Walk) -> Vec<usize> {
    let mut starts = Vec::with_capacity(walk.runs * walk.length);
    for run in 0..walk.runs {
        starts.extend((0..walk.length).map(|index| run * walk.run_step + index * walk.step));
    }
    starts
}

/// The walks over one pixel's taps, and over one tap's pixels, in a band of `rows` output rows.
fn walks(window: Window, channels: usize, pitch: usize, rows: usize) -> (Walk, Walk) {
    let Window { kernel, stride, output, .. } = window;
    let taps = Walk { runs: kernel[0], run_step: pitch, length: kernel[1] * channels, step: 1 };
    let pixels = Walk { runs: rows, run_step: stride * pitch, length: output[1], step: stride * channels };
    (taps, pixels)
}

pub(super) fn correlate(level: Level, input: View, weight: &[f32], bias: &[f32], window: Window) -> Buffer {
    let panels = Panels::pack(level, weight, bias.len());
    let bias_row = bias.repeat(window.output[1]);
    let dims = [input.dims[0], window.output[0], window.output[1], bias.len()];
    Buffer::build(dims, window.band_rows(), |item, first, output| {
        let rows = output.len() / bias_row.len();
        output.chunks_exact_mut(bias_row.len()).for_each(|row| row.copy_from_slice(&bias_row));
        let (band, pitch) = window.band(input, item, first, rows);
        let (taps, pixels) = walks(window, input.dims[3], pitch, rows);
        panels.accumulate(&band, &visited(pixels), taps, output);
    })
}

/// The gradients of the weight and of the bias.
pub(super) fn parameter_gradients(level: Level, input: View, grad: View, window: Window) -> (Buffer, Buffer) {
    let [batch, height, width, outputs] = grad.dims;
    let dims = [window.kernel[0], window.kernel[1], input.dims[3], outputs];
    let rows = window.band_rows();
    let bands: Vec<_> =
        (0..batch).flat_map(|item| (0..height).step_by(rows).map(move |y| (item, y))).collect();

    let partial_sum = |bands: &[(usize, usize)]| {
        let (mut weight, mut bias) = (vec![0.0; dims.iter().product()], vec![0.0; outputs]);
        for &(item, first) in bands {
            let rows = rows.min(height - first);
            let grad = &grad.item(item)[first * width * outputs..][..rows * width * outputs];
            let (band, pitch) = window.band(input, item, first, rows);
            let (taps, pixels) = walks(window, input.dims[3], pitch, rows);
            Panels::pack(level, grad, outputs).accumulate(&band, &visited(taps), pixels, &mut weight);
            dispatch!(level, _simd => for pixel in grad.chunks_exact(outputs) {
                add_to(&mut bias, pixel);
            });
        }
        (weight, bias)
    };
    let mut sums: Vec<_> = bands.par_chunks(bands.len().div_ceil(PARTIAL_SUMS)).map(partial_sum).collect();
    let (mut weight, mut bias) = sums.swap_remove(0);
    for sum in &sums {
        add_to(&mut weight, &sum.0);
        add_to(&mut bias, &sum.1);
    }
    (Buffer { values: weight, dims }, Buffer { values: bias, dims: [1, 1, 1, outputs] })
}

/// The gradient of an input of shape `dims`.
///
/// Input pixels with the same position modulo the stride (a phase) meet the same taps, so each
/// phase is a plain correlation of `grad` with those taps reversed, and no zeros are multiplied.
pub(super) fn input_gradient(
    level: Level,
    dims: [usize; 4],
    weight: View,
    grad: View,
    window: Window,
) -> Buffer {
    let stride = window.stride;
    let phase = |index| phase_gradient(level, dims, weight, grad, window, [index / stride, index % stride]);
    let mut phases: Vec<_> = (0..stride * stride).into_par_iter().map(phase).collect();
    if let [Some(_)] = phases[..] {
        return phases.remove(0).expect("matched above");
    }
    let [_, _, width, channels] = dims;
    Buffer::build(dims, streaming_rows(dims), |item, first, output| {
        for (row, y) in output.chunks_exact_mut(width * channels).zip(first..) {
            for (x, phase) in phases[y % stride * stride..][..stride].iter().enumerate() {
                let Some(phase) = phase else { continue };
                let source = &phase.view().item(item)[y / stride * phase.dims[2] * channels..];
                let pixels = row.chunks_exact_mut(channels).skip(x).step_by(stride);
                pixels.zip(source.chunks_exact(channels)).for_each(|(to, from)| to.copy_from_slice(from));
            }
        }
    })
}

/// `None` where the phase has no pixels or no tap reaches it.
fn phase_gradient(
    level: Level,
    dims: [usize; 4],
    weight: View,
    grad: View,
    window: Window,
    phase: [usize; 2],
) -> Option<Buffer> {
    let stride = window.stride;
    let padded = [0, 1].map(|axis| phase[axis] + window.origin[axis].unsigned_abs());
    let taps: [Vec<usize>; 2] =
        [0, 1].map(|axis| (padded[axis] % stride..window.kernel[axis]).step_by(stride).rev().collect());
    let output = [0, 1].map(|axis| dims[axis + 1].saturating_sub(phase[axis]).div_ceil(stride));
    let kernel = taps.each_ref().map(Vec::len);
    if kernel.contains(&0) || output.contains(&0) {
        return None;
    }

    let [_, kernel_width, inputs, outputs] = weight.dims;
    let mut reversed = Vec::with_capacity(kernel[0] * kernel[1] * inputs * outputs);
    for y in &taps[0] {
        for x in &taps[1] {
            let tap = &weight.values[(y * kernel_width + x) * inputs * outputs..][..inputs * outputs];
            for column in 0..outputs {
                reversed.extend(tap.chunks_exact(outputs).map(|row| row[column]));
            }
        }
    }
    let origin = [0, 1].map(|axis| (padded[axis] / stride) as isize + 1 - kernel[axis] as isize);
    Some(correlate(level, grad, &reversed, &vec![0.0; inputs], Window { kernel, stride: 1, origin, output }))
}
