//! Max pooling.

use crate::buffer::{Buffer, View};
use crate::operation::{Operation, apply};
use burn::tensor::Tensor;
use fearless_simd::{Level, dispatch};

/// The largest value of each 2×2 block. An odd last row or column is dropped.
pub fn max_pool(input: Tensor<4>) -> Tensor<4> {
    apply(MaxPool, [input])
}

#[derive(Clone, Copy, Debug)]
struct MaxPool;

/// Where the four pixels of each block start in one item, row by row.
#[inline(always)]
fn blocks([_, height, width, channels]: [usize; 4]) -> impl Iterator<Item = [usize; 4]> {
    let corners = (0..height / 2).flat_map(move |y| (0..width / 2).map(move |x| 2 * (y * width + x)));
    corners.map(move |corner| [0, 1, width, width + 1].map(|step| (corner + step) * channels))
}

/// Unlike `max`, this keeps a NaN that comes first.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

impl Operation<1> for MaxPool {
    fn portable(self, [input]: [Tensor<4>; 1]) -> Tensor<4> {
        let [batch, height, width, channels] = input.dims();
        let [height, width] = [height / 2, width / 2];
        let whole = input.narrow(1, 0, 2 * height).narrow(2, 0, 2 * width);
        let blocks = whole.reshape([batch * height, 2, width, 2 * channels]).swap_dims(1, 2);
        blocks
            .reshape([batch * height * width, 4, channels])
            .max_dim(1)
            .reshape([batch, height, width, channels])
    }

    fn forward(self, level: Level, [input]: [View; 1]) -> Buffer {
        let [batch, height, width, channels] = input.dims;
        Buffer::build([batch, height / 2, width / 2, channels], height, |item, _, output| {
            dispatch!(level, _simd => for (output, block) in output.chunks_exact_mut(channels).zip(blocks(input.dims)) {
                output.copy_from_slice(&input.item(item)[block[0]..][..channels]);
                for &start in &block[1..] {
                    output.iter_mut().zip(&input.item(item)[start..]).for_each(|(most, &value)| *most = larger(*most, value));
                }
            });
        })
    }

    fn backward(self, level: Level, [input]: [View; 1], grad: View, _: [bool; 1]) -> [Option<Buffer>; 1] {
        let (channels, largest) = (input.dims[3], self.forward(level, [input]));
        [Some(Buffer::build(input.dims, input.dims[1], |item, _, output| {
            // The first of equal largest values takes the gradient, and leaves none.
            let mut left = grad.item(item).to_vec();
            let pixels =
                left.chunks_exact_mut(channels).zip(largest.view().item(item).chunks_exact(channels));
            dispatch!(level, _simd => for ((left, largest), block) in pixels.zip(blocks(input.dims)) {
                for start in block {
                    let values = output[start..].iter_mut().zip(&input.item(item)[start..]);
                    for ((output, value), (left, largest)) in values.zip(left.iter_mut().zip(largest)) {
                        *output = if value == largest { *left } else { 0.0 };
                        *left -= *output;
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
            let dims = [cases.size(1..=3), cases.size(2..=33), cases.size(2..=33), channels];
            assert_kernel_matches(MaxPool, [cases.tensor(dims, 1.0)]);
            assert_kernel_matches(MaxPool, [cases.tensor(dims, 2.0).floor()]);
        }
    }
}
