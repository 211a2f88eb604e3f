//! Any convolution, as a matrix product whose left side is read in place from the image.

use super::gemm::{Panels, Walk};
use super::window::{Band, Window, sum_over_bands};
use crate::buffer::{Buffer, View};
use fearless_simd::Level;

/// Output pixels to a task: few enough that its input and output stay in cache.
const BAND_PIXELS: usize = 384;

fn band_rows(window: Window) -> usize {
    let [height, width] = window.output;
    height.div_ceil(height.div_ceil(BAND_PIXELS.div_ceil(width)))
}

/// The zero-padded input that a band reads.
struct Patch {
    values: Vec<f32>,
    /// Over one pixel's taps.
    taps: Walk,
    /// Over one tap's pixels. The two walks swap roles in the weight's gradient.
    pixels: Walk,
}

impl Patch {
    fn new(input: View, window: Window, band: &Band) -> Self {
        let Window { kernel, stride, origin, output } = window;
        let [_, height, width, channels] = input.dims;
        let patch_width = (output[1] - 1) * stride + kernel[1];
        let pitch = patch_width * channels;
        let mut values = vec![0.0; ((band.rows.len() - 1) * stride + kernel[0]) * pitch];

        let margin = (-origin[1]).clamp(0, patch_width as isize) as usize;
        let skipped = origin[1].clamp(0, width as isize) as usize;
        let count = (patch_width - margin).min(width - skipped) * channels;
        for (row, y) in values.chunks_exact_mut(pitch).zip(origin[0] + (band.rows.start * stride) as isize..)
        {
            if (0..height as isize).contains(&y) {
                let source = &input.item(band.item)[(y as usize * width + skipped) * channels..];
                row[margin * channels..][..count].copy_from_slice(&source[..count]);
            }
        }
        let taps = Walk { runs: kernel[0], run_step: pitch, length: kernel[1] * channels, step: 1 };
        let pixels = Walk {
            runs: band.rows.len(),
            run_step: stride * pitch,
            length: output[1],
            step: stride * channels,
        };
        Self { values, taps, pixels }
    }
}

pub(super) fn correlate(level: Level, input: View, weight: &[f32], bias: &[f32], window: Window) -> Buffer {
    let panels = Panels::pack(level, weight, bias.len());
    let bias_row = bias.repeat(window.output[1]);
    let dims = [input.dims[0], window.output[0], window.output[1], bias.len()];
    Buffer::build(dims, band_rows(window), |item, first, output| {
        output.chunks_exact_mut(bias_row.len()).for_each(|row| row.copy_from_slice(&bias_row));
        let patch =
            Patch::new(input, window, &Band { item, rows: first..first + output.len() / bias_row.len() });
        panels.accumulate(&patch.values, &patch.pixels.visited(), patch.taps, output);
    })
}

/// The gradients of the weight and of the bias.
pub(super) fn parameter_gradients(
    level: Level,
    input: View,
    grad: View,
    window: Window,
) -> (Vec<f32>, Vec<f32>) {
    let length = window.kernel[0] * window.kernel[1] * input.dims[3] * grad.dims[3];
    sum_over_bands(level, grad, band_rows(window), length, |band, band_grad, sums| {
        let patch = Patch::new(input, window, band);
        Panels::pack(level, band_grad, grad.dims[3]).accumulate(
            &patch.values,
            &patch.taps.visited(),
            patch.pixels,
            sums,
        );
    })
}
