//! Convolution after enlarging, with a mirrored border.

use super::conv2d;
use crate::operation::apply;
use crate::remap::{Remap, enlarge};
use crate::shuffle::{SwapMiddle, pixel_shuffle};
use burn::tensor::{Tensor, TensorData};

/// [`enlarge`], with the border that keeps the size, then [`conv2d`]. The kernel must be square and odd.
///
/// A 5×5 kernel on a doubled image meets only 3×3 different pixels, so it is done as one 3×3
/// convolution of the small image, with outputs for each of the four pixels that one becomes.
///
/// That is exact with a repeated border, but the outermost tap should see the second pixel and not the
/// first. So each axis is extended by the pixels 1, 0, 0. The two extra outputs that this gives differ
/// by just what is missing, and trimming adds their difference to the edge.
///
/// # Panics
///
/// If the shapes do not agree.
pub fn mirrored_conv2d(input: Tensor<4>, factor: usize, weight: Tensor<4>, bias: Tensor<1>) -> Tensor<4> {
    let [kernel, _, inputs, outputs] = weight.dims();
    if (factor, kernel) != (2, 5) {
        return conv2d(enlarge(input, factor, kernel / 2), weight, bias, 1, 0);
    }
    // Large tap `tap` of output phase `phase` reads small tap `(tap + phase) / 2`.
    let reads = |at: usize| {
        let (small, phase, tap) = (at / 100, at / 25 % 4, at % 25);
        f32::from(u8::from([(tap / 5 + phase / 2) / 2, (tap % 5 + phase % 2) / 2] == [small / 3, small % 3]))
    };
    let folding = Tensor::<2>::from_data(
        TensorData::new((0..36 * 25).map(reads).collect(), [36, 25]),
        &weight.device(),
    );
    let folded = folding.matmul(weight.reshape([25, inputs * outputs])).reshape([9, 4, inputs, outputs]);
    let folded = apply(SwapMiddle, [folded]).reshape([3, 3, inputs, 4 * outputs]);
    let phases = conv2d(apply(Remap::Extend, [input]), folded, bias.repeat_dim(0, 4), 1, 0);
    apply(Remap::Trim, [pixel_shuffle(phases, 2)])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Cases, assert_same_results};

    #[test]
    fn folding_matches_the_plain_definition() {
        let mut cases = Cases::new(17);
        for (inputs, outputs, side) in [(1, 1, 2), (3, 5, 3), (16, 4, 7), (32, 8, 10)] {
            let dims = [[2, side, side + 1, inputs], [5, 5, inputs, outputs], [1, 1, 1, outputs]];
            assert_same_results(
                &dims.map(|dims| cases.tensor(dims, 1.0)),
                |[x, weight, bias]| mirrored_conv2d(x, 2, weight, bias.flatten(0, 3)),
                |[x, weight, bias]| conv2d(enlarge(x, 2, 2), weight, bias.flatten(0, 3), 1, 0),
                &dims,
            );
        }
    }
}
