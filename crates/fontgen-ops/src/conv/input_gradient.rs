//! The gradient of a convolution's input, as more convolutions.

use super::correlate;
use super::window::Window;
use crate::buffer::{Buffer, View, streaming_rows};
use fearless_simd::Level;
use rayon::prelude::*;

/// The gradient of an input of shape `dims`.
///
/// Input pixels with the same position modulo the stride (a phase) meet the same taps, so each
/// phase is a plain correlation of `grad` with those taps reversed, and no zeros are multiplied.
pub(super) fn compute(level: Level, dims: [usize; 4], weight: View, grad: View, window: Window) -> Buffer {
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
