//! Trades resolution for channels and back.

use crate::buffer::{Buffer, View, streaming_rows};
use crate::operation::{Operation, apply};
use burn::tensor::Tensor;
use fearless_simd::Level;

/// Moves each `factor` × `factor` block of pixels into the channels, row by row.
///
/// `[batch, height, width, channels]` becomes `[batch, height / factor, width / factor, factor² * channels]`.
///
/// # Panics
///
/// If `factor` does not divide the height and the width.
pub fn pixel_unshuffle(input: Tensor<4>, factor: usize) -> Tensor<4> {
    let [batch, height, width, channels] = input.dims();
    let blocks = input.reshape([batch * height / factor, factor, width / factor, factor * channels]);
    apply(SwapMiddle, [blocks]).reshape([batch, height / factor, width / factor, factor * factor * channels])
}

/// The inverse of [`pixel_unshuffle`].
///
/// # Panics
///
/// If `factor²` does not divide the channels.
pub fn pixel_shuffle(input: Tensor<4>, factor: usize) -> Tensor<4> {
    let [batch, height, width, channels] = input.dims();
    let blocks = input.reshape([batch * height, width, factor, channels / factor]);
    apply(SwapMiddle, [blocks]).reshape([
        batch,
        height * factor,
        width * factor,
        channels / (factor * factor),
    ])
}

/// Swaps the second and third axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SwapMiddle;

impl Operation<1> for SwapMiddle {
    fn portable(self, [input]: [Tensor<4>; 1]) -> Tensor<4> {
        input.swap_dims(1, 2)
    }

    fn forward(self, _: Level, [input]: [View; 1]) -> Buffer {
        let [items, rows, columns, run] = input.dims;
        // Items are small, so a task takes several.
        let flat = [1, items, rows * columns, run];
        let swapped = Buffer::build(flat, streaming_rows(flat), |_, first, output| {
            for (output, item) in output.chunks_exact_mut(rows * columns * run).zip(first..) {
                // Short runs are copied as arrays: a call to `memcpy` for each would dominate.
                match run {
                    2 => swap_item(output, input.item(item), rows, 2),
                    4 => swap_item(output, input.item(item), rows, 4),
                    _ => swap_item(output, input.item(item), rows, run),
                }
            }
        });
        Buffer { dims: [items, columns, rows, run], ..swapped }
    }

    fn backward(self, level: Level, _: [View; 1], grad: View, _: [bool; 1]) -> [Option<Buffer>; 1] {
        [Some(self.forward(level, [grad]))]
    }
}

#[inline(always)]
fn swap_item(output: &mut [f32], input: &[f32], rows: usize, run: usize) {
    for (row, input) in input.chunks_exact(input.len() / rows).enumerate() {
        for (column, input) in input.chunks_exact(run).enumerate() {
            output[(column * rows + row) * run..][..run].copy_from_slice(input);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Cases, assert_kernel_matches, values};
    use burn::tensor::{Device, Int};

    #[test]
    fn matches_the_definition_on_odd_shapes() {
        let mut cases = Cases::new(4);
        for run in 1..=6 {
            let dims = [cases.size(1..=900), cases.size(1..=9), cases.size(1..=9), run];
            assert_kernel_matches(SwapMiddle, [cases.tensor(dims, 1.0)]);
        }
    }

    #[test]
    fn blocks_become_channels_and_come_back() {
        let image = Tensor::<1, Int>::arange(0..8, &Device::flex()).float().reshape([1, 2, 4, 1]);
        let blocks = pixel_unshuffle(image.clone(), 2);
        assert_eq!(blocks.dims(), [1, 1, 2, 4]);
        assert_eq!(values(blocks.clone()), [0.0, 1.0, 4.0, 5.0, 2.0, 3.0, 6.0, 7.0]);
        assert_eq!(values(pixel_shuffle(blocks, 2)), values(image));
    }
}
