//! Convolution to a few channels, which would leave most of a vector empty.
//!
//! Each input pixel is multiplied by all taps at once, and the products are added where they belong.

use super::gemm::{Panels, Walk};
use super::window::Window;
use crate::buffer::{Buffer, View, add_to};
use fearless_simd::Level;
use rayon::prelude::*;

pub(super) fn suits(window: Window, inputs: usize, outputs: usize) -> bool {
    window.stride == 1 && window.kernel != [1, 1] && outputs <= 4 && inputs >= 8 * outputs
}

/// Swaps the first two axes of `[rows, columns, run]`.
fn swapped(values: &[f32], rows: usize, run: usize) -> Vec<f32> {
    let columns = values.len() / (rows * run);
    let runs = (0..columns * rows).map(|at| &values[(at % rows * columns + at / rows) * run..][..run]);
    runs.flatten().copied().collect()
}

/// Calls `meet` with the position of each product of input row `y`, and that of the output that it adds to.
#[inline(always)]
fn for_each_product(window: Window, [y, width, outputs]: [usize; 3], mut meet: impl FnMut(usize, usize)) {
    let Window { kernel, origin, output, .. } = window;
    let pitch = kernel[0] * kernel[1] * outputs;
    for tap in 0..kernel[0] * kernel[1] {
        let (row, shift) =
            (y as isize - origin[0] - (tap / kernel[1]) as isize, origin[1] + (tap % kernel[1]) as isize);
        if (0..output[0] as isize).contains(&row) {
            for channel in 0..outputs {
                for x in shift.max(0)..(output[1] as isize + shift).min(width as isize) {
                    let pixel = row as usize * output[1] + (x - shift) as usize;
                    meet(x as usize * pitch + tap * outputs + channel, pixel * outputs + channel);
                }
            }
        }
    }
}

pub(super) fn correlate(level: Level, input: View, weight: &[f32], bias: &[f32], window: Window) -> Buffer {
    let ([batch, _, width, inputs], outputs) = (input.dims, bias.len());
    let columns = weight.len() / inputs;
    let panels = Panels::pack(level, &swapped(weight, columns / outputs, outputs), columns);
    let starts = Walk::line(width, inputs).visited();
    Buffer::build(
        [batch, window.output[0], window.output[1], outputs],
        window.output[0],
        |item, _, output| {
            output.iter_mut().zip(bias.iter().cycle()).for_each(|(output, bias)| *output = *bias);
            let mut products = vec![0.0; width * columns];
            for (y, row) in input.item(item).chunks(width * inputs).enumerate() {
                panels.multiply(row, &starts, Walk::line(inputs, 1), &mut products);
                for_each_product(window, [y, width, outputs], |product, at| output[at] += products[product]);
            }
        },
    )
}

/// The gradients of the weight and of the bias.
pub(super) fn parameter_gradients(
    level: Level,
    input: View,
    grad: View,
    window: Window,
) -> (Vec<f32>, Vec<f32>) {
    let ([batch, _, width, inputs], outputs) = (input.dims, grad.dims[3]);
    let (columns, starts) = (window.kernel[0] * window.kernel[1] * outputs, Walk::line(inputs, 1).visited());
    let of_item = |item: usize| {
        let (mut sums, mut products) = (vec![0.0; inputs * columns], vec![0.0; width * columns]);
        for (y, row) in input.item(item).chunks(width * inputs).enumerate() {
            let grad = grad.item(item);
            products.fill(0.0);
            for_each_product(window, [y, width, outputs], |product, at| products[product] = grad[at]);
            Panels::pack(level, &products, columns).accumulate(
                row,
                &starts,
                Walk::line(width, inputs),
                &mut sums,
            );
        }
        sums
    };
    let (mut sums, mut bias) = (vec![0.0; inputs * columns], vec![0.0; outputs]);
    (0..batch)
        .into_par_iter()
        .map(of_item)
        .collect::<Vec<_>>()
        .iter()
        .for_each(|item| add_to(&mut sums, item));
    grad.values.chunks(outputs).for_each(|pixel| add_to(&mut bias, pixel));
    (swapped(&sums, inputs, outputs), bias)
}
