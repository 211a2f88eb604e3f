//! SiLU, alone and after a per-channel modulation.
//!
//! The loops are scalar and free of branches and calls, so each instruction set's copy is vectorised.

use crate::buffer::{Buffer, View, add_to, streaming_rows};
use crate::operation::{Operation, apply};
use burn::tensor::{Tensor, activation};
use fearless_simd::{Level, dispatch};
use std::sync::Mutex;

/// `x * sigmoid(x)`.
pub fn silu(input: Tensor<4>) -> Tensor<4> {
    apply(Silu, [input])
}

/// `silu(input * (1 + scale) + shift)`, with one scale and shift for each item and channel.
///
/// - `input` and the result: `[batch, height, width, channels]`
/// - `modulation`: `[batch, 2 * channels]`, the scales and then the shifts
///
/// # Panics
///
/// If the shapes do not agree.
pub fn modulated_silu(input: Tensor<4>, modulation: Tensor<2>) -> Tensor<4> {
    let [batch, _, _, channels] = input.dims();
    assert_eq!(modulation.dims(), [batch, 2 * channels], "a scale and a shift for each item and channel");
    apply(ModulatedSilu, [input, modulation.reshape([batch, 1, 1, 2 * channels])])
}

/// Accurate to about 2e-7.
#[inline(always)]
pub(crate) fn sigmoid(x: f32) -> f32 {
    // Adding this rounds to an integer and leaves that integer in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    // Saturating early keeps products of the result clear of slow subnormal numbers.
    let x = (-x).clamp(-30.0, 30.0);
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let series =
        1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r / 720.0)))));
    let power_of_two = f32::from_bits(rounded.to_bits().wrapping_add(127) << 23);
    1.0 / (1.0 + series * power_of_two)
}

#[inline(always)]
fn silu_of(x: f32) -> f32 {
    x * sigmoid(x)
}

#[inline(always)]
fn silu_slope(x: f32) -> f32 {
    let gate = sigmoid(x);
    gate * (1.0 + x * (1.0 - gate))
}

/// The values of one item from row `first` on.
fn rows_from<'a>(view: View<'a>, item: usize, first: usize) -> &'a [f32] {
    &view.item(item)[first * view.dims[2] * view.dims[3]..]
}

#[derive(Clone, Copy, Debug)]
struct Silu;

impl Operation<1> for Silu {
    fn portable(self, [input]: [Tensor<4>; 1]) -> Tensor<4> {
        activation::silu(input)
    }

    fn forward(self, level: Level, [input]: [View; 1]) -> Buffer {
        Buffer::build(input.dims, streaming_rows(input.dims), |item, first, output| {
            let input = rows_from(input, item, first);
            dispatch!(level, _simd => for (output, &x) in output.iter_mut().zip(input) {
                *output = silu_of(x);
            });
        })
    }

    fn backward(self, level: Level, [input]: [View; 1], grad: View, _: [bool; 1]) -> [Option<Buffer>; 1] {
        [Some(Buffer::build(input.dims, streaming_rows(input.dims), |item, first, output| {
            let (input, grad) = (rows_from(input, item, first), rows_from(grad, item, first));
            dispatch!(level, _simd => for ((output, &x), grad) in output.iter_mut().zip(input).zip(grad) {
                *output = grad * silu_slope(x);
            });
        }))]
    }
}

#[derive(Clone, Copy, Debug)]
struct ModulatedSilu;

/// One item's scales and shifts, repeated along a row so that any channel count vectorises.
fn row_modulation(modulation: View, item: usize, width: usize) -> [Vec<f32>; 2] {
    let (scale, shift) = modulation.item(item).split_at(modulation.dims[3] / 2);
    [scale.repeat(width), shift.repeat(width)]
}

#[inline(always)]
fn modulate_row(output: &mut [f32], input: &[f32], scale: &[f32], shift: &[f32]) {
    for (((output, x), scale), shift) in output.iter_mut().zip(input).zip(scale).zip(shift) {
        *output = silu_of(x * (1.0 + scale) + shift);
    }
}

/// Turns one row's gradient into that of the input, and adds to the sums for the scale and the shift.
#[inline(always)]
fn modulate_row_backward(grad: &mut [f32], input: &[f32], [scale, shift]: [&[f32]; 2], sums: &mut [f32]) {
    let length = grad.len();
    let (input, scale, shift) = (&input[..length], &scale[..length], &shift[..length]);
    let (scale_sums, shift_sums) = sums[..2 * length].split_at_mut(length);
    for index in 0..length {
        let gain = 1.0 + scale[index];
        let inner = grad[index] * silu_slope(input[index] * gain + shift[index]);
        scale_sums[index] += inner * input[index];
        shift_sums[index] += inner;
        grad[index] = inner * gain;
    }
}

impl Operation<2> for ModulatedSilu {
    fn portable(self, [input, modulation]: [Tensor<4>; 2]) -> Tensor<4> {
        let channels = input.dims()[3];
        let (scale, shift) =
            (modulation.clone().narrow(3, 0, channels), modulation.narrow(3, channels, channels));
        activation::silu(input * (scale + 1.0) + shift)
    }

    fn forward(self, level: Level, [input, modulation]: [View; 2]) -> Buffer {
        Buffer::build(input.dims, streaming_rows(input.dims), |item, first, output| {
            let [scale, shift] = row_modulation(modulation, item, input.dims[2]);
            let rows =
                output.chunks_exact_mut(scale.len()).zip(rows_from(input, item, first).chunks(scale.len()));
            dispatch!(level, _simd => for (output, input) in rows {
                modulate_row(output, input, &scale, &shift);
            });
        })
    }

    fn backward(
        self,
        level: Level,
        [input, modulation]: [View; 2],
        grad: View,
        _: [bool; 2],
    ) -> [Option<Buffer>; 2] {
        let [_, height, width, channels] = input.dims;
        let row = width * channels;
        let modulation_grad = Mutex::new(vec![0.0; modulation.values.len()]);
        // One task sums a whole item, so the order of the additions is fixed.
        let input_grad = Buffer::build(input.dims, height, |item, _, output| {
            let [scale, shift] = row_modulation(modulation, item, width);
            let mut sums = vec![0.0; 2 * row];
            let rows = output
                .chunks_exact_mut(row)
                .zip(grad.item(item).chunks(row))
                .zip(input.item(item).chunks(row));
            dispatch!(level, _simd => for ((output, grad), input) in rows {
                output.copy_from_slice(grad);
                modulate_row_backward(output, input, [&scale, &shift], &mut sums);
            });
            let mut totals = modulation_grad.lock().expect("no task panics");
            for (total, sums) in totals[item * 2 * channels..].chunks_mut(channels).zip(sums.chunks(row)) {
                sums.chunks(channels).for_each(|pixel| add_to(total, pixel));
            }
        });
        let values = modulation_grad.into_inner().expect("no task panics");
        [Some(input_grad), Some(Buffer { values, dims: modulation.dims })]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Cases, assert_kernel_matches};

    #[test]
    fn both_match_their_definitions_on_odd_shapes() {
        let mut cases = Cases::new(3);
        for range in [0.1, 3.0, 200.0].repeat(5) {
            let dims = [cases.size(1..=3), cases.size(1..=40), cases.size(1..=40), cases.size(1..=37)];
            assert_kernel_matches(Silu, [cases.tensor(dims, range)]);
            let modulation = cases.tensor([dims[0], 1, 1, 2 * dims[3]], 2.0);
            assert_kernel_matches(ModulatedSilu, [cases.tensor(dims, range), modulation]);
        }
    }

    #[test]
    fn nan_is_not_hidden() {
        assert!(silu_of(f32::NAN).is_nan() && silu_slope(f32::NAN).is_nan());
    }
}
