//! Pooling, enlarging and mirrored borders.

use crate::buffer::{Buffer, View, add_to, for_channels, streaming_rows};
use crate::operation::{Operation, apply};
use burn::tensor::{Int, Tensor, TensorData};
use fearless_simd::Level;

/// Repeats each pixel `factor` times in both directions, then mirrors `border` pixels out at each edge,
/// without repeating the edge itself.
///
/// # Panics
///
/// If the border is as wide as the enlarged image.
pub fn enlarge(input: Tensor<4>, factor: usize, border: usize) -> Tensor<4> {
    let [_, height, width, _] = input.dims();
    assert!(border < factor * height.min(width), "the border exceeds the image");
    apply(Enlarge { factor, border }, [input])
}

/// The mean of each 2×2 block. An odd last row or column is dropped.
pub fn average_pool(input: Tensor<4>) -> Tensor<4> {
    apply(Pool::Mean, [input])
}

/// The largest value of each 2×2 block. An odd last row or column is dropped.
pub fn max_pool(input: Tensor<4>) -> Tensor<4> {
    apply(Pool::Max, [input])
}

#[derive(Clone, Copy, Debug)]
struct Enlarge {
    factor: usize,
    border: usize,
}

impl Enlarge {
    /// Where each output position reads an axis of `size` pixels.
    fn origins(self, size: usize) -> Vec<usize> {
        let last = size * self.factor - 1;
        let mirrored = |at: usize| last - last.abs_diff(at.abs_diff(self.border));
        (0..=last + 2 * self.border).map(|at| mirrored(at) / self.factor).collect()
    }
}

impl Operation<1> for Enlarge {
    fn portable(self, [input]: [Tensor<4>; 1]) -> Tensor<4> {
        [1, 2].into_iter().fold(input, |input, axis| {
            let origins = Vec::from_iter(self.origins(input.dims()[axis]).into_iter().map(|at| at as i32));
            let origins = Tensor::<1, Int>::from_data(TensorData::from(&origins[..]), &input.device());
            input.select(axis, origins)
        })
    }

    fn forward(self, level: Level, [input]: [View; 1]) -> Buffer {
        let [batch, height, width, channels] = input.dims;
        let (rows, columns) = (self.origins(height), self.origins(width));
        let dims = [batch, rows.len(), columns.len(), channels];
        Buffer::build(dims, streaming_rows(dims), |item, first, output| {
            for_channels!(level, _simd, channels = channels, {
                for (output, y) in output.chunks_exact_mut(columns.len() * channels).zip(&rows[first..]) {
                    let row = &input.item(item)[y * width * channels..];
                    for (output, x) in output.chunks_exact_mut(channels).zip(&columns) {
                        output.copy_from_slice(&row[x * channels..][..channels]);
                    }
                }
            });
        })
    }

    fn backward(self, level: Level, [input]: [View; 1], grad: View, _: [bool; 1]) -> [Option<Buffer>; 1] {
        let [_, height, width, channels] = input.dims;
        let (rows, columns) = (self.origins(height), self.origins(width));
        [Some(Buffer::build(input.dims, height, |item, _, output| {
            for_channels!(level, _simd, channels = channels, {
                for (grad, y) in grad.item(item).chunks_exact(columns.len() * channels).zip(&rows) {
                    for (grad, x) in grad.chunks_exact(channels).zip(&columns) {
                        add_to(&mut output[(y * width + x) * channels..][..channels], grad);
                    }
                }
            });
        }))]
    }
}

#[derive(Clone, Copy, Debug)]
enum Pool {
    Mean,
    Max,
}

/// The four pixels of a block, row by row.
#[inline(always)]
fn block(rows: &[f32], width: usize, x: usize, channels: usize) -> [&[f32]; 4] {
    let pixel = |offset: usize| &rows[(2 * x + offset) * channels..][..channels];
    [pixel(0), pixel(1), pixel(width), pixel(width + 1)]
}

/// Unlike `max`, this keeps a NaN that comes first.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

impl Operation<1> for Pool {
    fn portable(self, [input]: [Tensor<4>; 1]) -> Tensor<4> {
        let [batch, height, width, channels] = input.dims();
        let [height, width] = [height / 2, width / 2];
        let whole = input.narrow(1, 0, 2 * height).narrow(2, 0, 2 * width);
        let blocks = whole.reshape([batch * height, 2, width, 2 * channels]).swap_dims(1, 2);
        let blocks = blocks.reshape([batch * height * width, 4, channels]);
        match self {
            Self::Mean => blocks.mean_dim(1),
            Self::Max => blocks.max_dim(1),
        }
        .reshape([batch, height, width, channels])
    }

    fn forward(self, level: Level, [input]: [View; 1]) -> Buffer {
        let [batch, height, width, channels] = input.dims;
        let dims = [batch, height / 2, width / 2, channels];
        Buffer::build(dims, streaming_rows(dims), |item, first, output| {
            for_channels!(level, _simd, channels = channels, {
                for (output, y) in output.chunks_exact_mut(dims[2] * channels).zip(first..) {
                    let rows = &input.item(item)[2 * y * width * channels..];
                    for (x, output) in output.chunks_exact_mut(channels).enumerate() {
                        let [a, b, c, d] = block(rows, width, x, channels);
                        for (at, output) in output.iter_mut().enumerate() {
                            *output = match self {
                                Self::Mean => 0.25 * (a[at] + b[at] + c[at] + d[at]),
                                Self::Max => larger(larger(a[at], b[at]), larger(c[at], d[at])),
                            };
                        }
                    }
                }
            });
        })
    }

    fn backward(self, level: Level, [input]: [View; 1], grad: View, _: [bool; 1]) -> [Option<Buffer>; 1] {
        let [_, _, width, channels] = input.dims;
        let rows = streaming_rows(input.dims).next_multiple_of(2);
        [Some(Buffer::build(input.dims, rows, |item, first, output| {
            for_channels!(level, _simd, channels = channels, {
                for (output, y) in output.chunks_exact_mut(2 * width * channels).zip(first / 2..) {
                    let rows = &input.item(item)[2 * y * width * channels..];
                    let grads = grad.item(item)[y * grad.dims[2] * channels..].chunks_exact(channels);
                    let (upper, lower) = output.split_at_mut(width * channels);
                    let blocks =
                        upper.chunks_exact_mut(2 * channels).zip(lower.chunks_exact_mut(2 * channels));
                    for (x, ((upper, lower), grad)) in blocks.zip(grads).enumerate() {
                        let [a, b, c, d] = block(rows, width, x, channels);
                        for (at, &grad) in grad.iter().enumerate() {
                            let shares = self.shares([a[at], b[at], c[at], d[at]]);
                            [upper[at], upper[channels + at]] = [shares[0] * grad, shares[1] * grad];
                            [lower[at], lower[channels + at]] = [shares[2] * grad, shares[3] * grad];
                        }
                    }
                }
            });
        }))]
    }
}

impl Pool {
    /// How much each value of a block counts. The first of equal largest ones wins.
    #[inline(always)]
    fn shares(self, [a, b, c, d]: [f32; 4]) -> [f32; 4] {
        let wins = |wins: bool| f32::from(u8::from(wins));
        let (lower, left, right) = (wins(larger(c, d) > larger(a, b)), wins(b > a), wins(d > c));
        match self {
            Self::Mean => [0.25; 4],
            Self::Max => {
                [(1.0 - lower) * (1.0 - left), (1.0 - lower) * left, lower * (1.0 - right), lower * right]
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Cases, assert_kernel_matches, values};
    use burn::tensor::Device;

    #[test]
    fn all_match_their_definitions_on_odd_shapes() {
        let mut cases = Cases::new(12);
        for channels in [1, 3, 8, 16, 21, 32, 70].repeat(2) {
            let dims = [cases.size(1..=3), cases.size(4..=33), cases.size(4..=33), channels];
            let input = cases.tensor(dims, 1.0);
            assert_kernel_matches(
                Enlarge { factor: cases.size(1..=2), border: cases.size(0..=3) },
                [input.clone()],
            );
            assert_kernel_matches(Pool::Mean, [input.clone()]);
            assert_kernel_matches(Pool::Max, [input]);
        }
    }

    #[test]
    fn the_border_mirrors_the_enlarged_image() {
        let image = Tensor::<1, Int>::arange(0..6, &Device::flex()).float().reshape([1, 2, 3, 1]);
        assert_eq!(values(enlarge(image.clone(), 1, 1))[..5], [4.0, 3.0, 4.0, 5.0, 4.0]);
        assert_eq!(values(enlarge(image, 2, 2))[10..20], [1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 2.0, 2.0, 2.0, 1.0]);
    }
}
