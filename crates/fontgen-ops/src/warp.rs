//! Bilinear sampling of a one-channel image along a flow.

use crate::bilinear;
use crate::buffer::{Buffer, View};
use crate::operation::{Operation, apply};

use burn::tensor::{Tensor, TensorData};
use fearless_simd::{Level, dispatch};

/// `result(x, y) = image(x + flow_x, y + flow_y)`, bilinear, with zero outside the image.
///
/// - `image` and the result: `[batch, height, width, 1]`
/// - `flow`: `[batch, 2, height, width]`, in pixels, x first
///
/// # Panics
///
/// If the shapes do not agree.
pub fn warp(image: Tensor<4>, flow: Tensor<4>) -> Tensor<4> {
    let [batch, height, width, channels] = image.dims();
    assert_eq!((channels, flow.dims()), (1, [batch, 2, height, width]), "one channel and a flow of its size");
    apply(Warp, [image, flow])
}

#[derive(Clone, Copy, Debug)]
struct Warp;

/// One image inside a border of zeros, so that sampling has no branches and vectorises.
struct Bordered {
    values: Vec<f32>,
    height: usize,
    width: usize,
}

/// Wide enough that a position clamped to its outer edge has four zeros around it.
const BORDER: usize = 2;

/// The pixel above and left of a position, as an index into [`Bordered`], and the way on to the next.
#[derive(Clone, Copy)]
struct Cell {
    index: usize,
    right: f32,
    down: f32,
}

impl Bordered {
    fn new(image: View, item: usize) -> Self {
        let [_, height, width, _] = image.dims;
        let mut bordered =
            Self { values: vec![0.0; (height + 2 * BORDER) * (width + 2 * BORDER)], height, width };
        bordered.rows().zip(image.item(item).chunks(width)).for_each(|(to, from)| to.copy_from_slice(from));
        bordered
    }

    #[inline(always)]
    fn pitch(&self) -> usize {
        self.width + 2 * BORDER
    }

    /// The image's own rows.
    fn rows(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let (pitch, width) = (self.pitch(), self.width);
        self.values
            .chunks_mut(pitch)
            .skip(BORDER)
            .take(self.height)
            .map(move |row| &mut row[BORDER..][..width])
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn cell(&self, x: usize, y: usize, flow_x: f32, flow_y: f32) -> Cell {
        let split = |pixel: usize, flow: f32, size: usize| {
            // `max` and `min`, unlike `clamp`, also bring NaN into range.
            let position =
                ((pixel + BORDER) as i32 as f32 + flow).max(0.0).min((size + BORDER) as i32 as f32);
            // SAFETY: the position is finite and within the range of `i32`.
            let whole = unsafe { position.to_int_unchecked::<i32>() };
            (whole as usize, position - whole as f32)
        };
        let ((column, right), (row, down)) = (split(x, flow_x, self.width), split(y, flow_y, self.height));
        Cell { index: row * self.pitch() + column, right, down }
    }

    /// The four pixels around a cell, row by row.
    #[inline(always)]
    fn corners(&self, cell: Cell) -> [f32; 4] {
        // `min` changes no index, and spares the loop a bounds check.
        let at = |offset: usize| self.values[(cell.index + offset).min(self.values.len() - 1)];
        [at(0), at(1), at(self.pitch()), at(self.pitch() + 1)]
    }
}

#[inline(always)]
fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// Row `y` of one item's flow: x, then y.
fn flow_row(flow: View<'_>, item: usize, y: usize) -> (&[f32], &[f32]) {
    let [_, _, height, width] = flow.dims;
    (&flow.item(item)[y * width..][..width], &flow.item(item)[(height + y) * width..][..width])
}

#[inline(always)]
fn sample_row(output: &mut [f32], image: &Bordered, y: usize, (flow_x, flow_y): (&[f32], &[f32])) {
    assert!(!image.values.is_empty());
    for (x, ((output, &flow_x), &flow_y)) in output.iter_mut().zip(flow_x).zip(flow_y).enumerate() {
        let cell = image.cell(x, y, flow_x, flow_y);
        let [a, b, c, d] = image.corners(cell);
        *output = mix(mix(a, b, cell.right), mix(c, d, cell.right), cell.down);
    }
}

#[inline(always)]
fn slope_row(
    out_x: &mut [f32],
    out_y: &mut [f32],
    image: &Bordered,
    y: usize,
    flow: (&[f32], &[f32]),
    grad: &[f32],
) {
    assert!(!image.values.is_empty());
    let inputs = flow.0.iter().zip(flow.1).zip(grad).enumerate();
    for ((out_x, out_y), (x, ((&flow_x, &flow_y), grad))) in out_x.iter_mut().zip(out_y).zip(inputs) {
        let cell = image.cell(x, y, flow_x, flow_y);
        let [a, b, c, d] = image.corners(cell);
        *out_x = grad * mix(b - a, d - c, cell.down);
        *out_y = grad * mix(c - a, d - b, cell.right);
    }
}

fn image_gradient(image: View, flow: View, grad: View) -> Buffer {
    let [_, height, width, _] = image.dims;
    Buffer::build(image.dims, height, |item, _, output| {
        let mut sums = Bordered::new(View { values: output, dims: [1, height, width, 1] }, 0);
        let pitch = sums.pitch();
        for (y, grad) in grad.item(item).chunks(width).enumerate() {
            let (flow_x, flow_y) = flow_row(flow, item, y);
            for (x, grad) in grad.iter().enumerate() {
                let Cell { index, right, down } = sums.cell(x, y, flow_x[x], flow_y[x]);
                for (index, share) in [(index, 1.0 - down), (index + pitch, down)] {
                    sums.values[index] += grad * share * (1.0 - right);
                    sums.values[index + 1] += grad * share * right;
                }
            }
        }
        output.chunks_mut(width).zip(sums.rows()).for_each(|(to, from)| to.copy_from_slice(from));
    })
}

impl Operation<2> for Warp {
    fn portable(self, [image, flow]: [Tensor<4>; 2]) -> Tensor<4> {
        let [batch, height, width, _] = image.dims();
        // Burn's own `grid_sample_2d` misreads a permuted grid on wgpu.
        let pixels = (0..height * width).flat_map(|pixel| [pixel / width, pixel % width].map(|at| at as f32));
        let pixels =
            Tensor::<3>::from_data(TensorData::new(pixels.collect(), [1, height * width, 2]), &flow.device());
        let positions = flow.flatten::<3>(2, 3).flip([1]).swap_dims(1, 2) + pixels;
        bilinear::sample(image, positions).reshape([batch, height, width, 1])
    }

    #[cfg(feature = "tch")]
    fn libtorch(self, inputs: &[tch::Tensor; 2]) -> Option<tch::Tensor> {
        Some(crate::libtorch::functions::warp(inputs))
    }

    fn forward(self, level: Level, [image, flow]: [View; 2]) -> Buffer {
        let [_, height, width, _] = image.dims;
        Buffer::build(image.dims, height, |item, _, output| {
            let image = Bordered::new(image, item);
            dispatch!(level, _simd => for (y, output) in output.chunks_exact_mut(width).enumerate() {
                sample_row(output, &image, y, flow_row(flow, item, y));
            });
        })
    }

    fn backward(
        self,
        level: Level,
        [image, flow]: [View; 2],
        grad: View,
        wanted: [bool; 2],
    ) -> [Option<Buffer>; 2] {
        let [_, height, width, _] = image.dims;
        let flow_grad = Buffer::build(flow.dims, 2, |item, _, output| {
            let image = Bordered::new(image, item);
            let (out_x, out_y) = output.split_at_mut(height * width);
            let rows =
                out_x.chunks_mut(width).zip(out_y.chunks_mut(width)).zip(grad.item(item).chunks(width));
            dispatch!(level, _simd => for (y, ((out_x, out_y), grad)) in rows.enumerate() {
                slope_row(out_x, out_y, &image, y, flow_row(flow, item, y), grad);
            });
        });
        [wanted[0].then(|| image_gradient(image, flow, grad)), Some(flow_grad)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Cases, assert_kernel_matches, values};

    #[test]
    fn matches_the_definition_with_flows_that_leave_the_image() {
        let mut cases = Cases::new(5);
        for reach in [0.5, 3.0, 60.0].repeat(5) {
            let [batch, height, width] = [cases.size(1..=3), cases.size(2..=21), cases.size(2..=45)];
            // The slope jumps at whole pixels, where rounding would decide the comparison.
            let whole = cases.tensor([batch, 2, height, width], reach).floor();
            let flow = whole + 0.5 + cases.tensor([batch, 2, height, width], 0.49);
            assert_kernel_matches(Warp, [cases.tensor([batch, height, width, 1], 1.0), flow]);
        }
    }

    #[test]
    fn a_flow_that_is_not_finite_reads_nothing() {
        let image = Cases::new(6).tensor([1, 5, 5, 1], 1.0);
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            let flow = Tensor::full([1, 2, 5, 5], bad, &image.device());
            assert_eq!(values(warp(image.clone(), flow)), [0.0; 25]);
        }
    }
}
