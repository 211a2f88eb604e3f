//! Max pooling.

use crate::buffer::{Buffer, View};
use crate::operation::{Operation, apply};
use burn::tensor::{Tensor, module, ops::MaxPoolOptions};
use fearless_simd::{Level, dispatch};

/// The largest value of each 2×2 block. An odd last row or column is dropped.
pub fn max_pool(input: Tensor<4>) -> Tensor<4> {
    apply(MaxPool { window: 2, stride: 2, padding: 0 }, [input])
}

/// The largest value of each 3×3 window. The padding never counts.
///
/// # Panics
///
/// If the padding is over 1, or the padded image is smaller than the window.
pub fn overlapping_max_pool(input: Tensor<4>, stride: usize, padding: usize) -> Tensor<4> {
    let [_, height, width, _] = input.dims();
    assert!(padding <= 1 && height.min(width) + 2 * padding >= 3, "the window exceeds the input");
    apply(MaxPool { window: 3, stride, padding }, [input])
}

#[derive(Clone, Copy, Debug)]
struct MaxPool {
    window: usize,
    stride: usize,
    padding: usize,
}

impl MaxPool {
    fn output_side(self, side: usize) -> usize {
        (side + 2 * self.padding - self.window) / self.stride + 1
    }

    /// For each window of one item, row by row, where its pixels start.
    fn windows(self, [_, height, width, channels]: [usize; 4]) -> Vec<Vec<usize>> {
        let along = |side: usize| {
            let span =
                move |at: usize| at.saturating_sub(self.padding)..side.min(at + self.window - self.padding);
            (0..self.output_side(side)).map(move |output| span(output * self.stride))
        };
        let windows = along(height).flat_map(|rows| along(width).map(move |columns| (rows.clone(), columns)));
        windows
            .map(|(rows, columns)| {
                rows.flat_map(|y| columns.clone().map(move |x| (y * width + x) * channels)).collect()
            })
            .collect()
    }
}

/// Unlike `max`, this keeps a NaN that comes first.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

impl Operation<1> for MaxPool {
    fn portable(self, [input]: [Tensor<4>; 1]) -> Tensor<4> {
        let options = MaxPoolOptions::new([self.window; 2])
            .with_stride([self.stride; 2])
            .with_padding([self.padding; 2]);
        module::max_pool2d(input.permute([0, 3, 1, 2]), options).permute([0, 2, 3, 1])
    }

    fn forward(self, level: Level, [input]: [View; 1]) -> Buffer {
        let ([batch, height, width, channels], windows) = (input.dims, self.windows(input.dims));
        Buffer::build(
            [batch, self.output_side(height), self.output_side(width), channels],
            height,
            |item, _, output| {
                dispatch!(level, _simd => for (output, window) in output.chunks_exact_mut(channels).zip(&windows) {
                    output.copy_from_slice(&input.item(item)[window[0]..][..channels]);
                    for &start in &window[1..] {
                        output.iter_mut().zip(&input.item(item)[start..]).for_each(|(most, &value)| *most = larger(*most, value));
                    }
                });
            },
        )
    }

    fn backward(self, level: Level, [input]: [View; 1], grad: View, _: [bool; 1]) -> [Option<Buffer>; 1] {
        let (channels, largest, windows) =
            (input.dims[3], self.forward(level, [input]), self.windows(input.dims));
        [Some(Buffer::build(input.dims, input.dims[1], |item, _, output| {
            // The first of equal largest values takes the gradient, and leaves none.
            let mut left = grad.item(item).to_vec();
            let pixels =
                left.chunks_exact_mut(channels).zip(largest.view().item(item).chunks_exact(channels));
            dispatch!(level, _simd => for ((left, largest), window) in pixels.zip(&windows) {
                for &start in window {
                    let values = output[start..].iter_mut().zip(&input.item(item)[start..]);
                    for ((output, value), (left, largest)) in values.zip(left.iter_mut().zip(largest)) {
                        let taken = if value == largest { *left } else { 0.0 };
                        *output += taken;
                        *left -= taken;
                    }
                }
            });
        }))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Cases, assert_kernel_matches};

    #[test]
    fn matches_the_definition_on_odd_shapes_and_with_ties() {
        let mut cases = Cases::new(16);
        for channels in [1, 3, 16, 21, 70] {
            for [window, stride, padding] in [[2, 2, 0], [3, 2, 0], [3, 2, 1], [3, 1, 1]] {
                let dims = [cases.size(1..=3), cases.size(3..=33), cases.size(3..=33), channels];
                assert_kernel_matches(MaxPool { window, stride, padding }, [cases.tensor(dims, 1.0)]);
                assert_kernel_matches(MaxPool { window, stride, padding }, [cases.tensor(dims, 2.0).floor()]);
            }
        }
    }
}
