//! Modulated deformable convolution, after Zhu et al. (2019).
//!
//! A band of pixels is sampled into a matrix that stays in cache, and multiplied by the weights there.

mod sampling;

use super::gemm::{Panels, Walk};
use super::{Conv, conv2d};
use crate::bilinear;
use crate::buffer::{Buffer, View, add_to};
use crate::operation::{Operation, apply};
use burn::tensor::{Tensor, TensorData, activation::sigmoid};
use fearless_simd::Level;
use sampling::{Bordered, Taps};

/// Output pixels in a band, at least.
const BAND_PIXELS: usize = 48;

/// A convolution whose every tap has its own offset and weight at each output pixel.
///
/// Sampling is bilinear, with zero outside the image. The other arguments are those of [`conv2d`].
///
/// - `field`: `[batch, output_height, output_width, 3 * taps]`, with taps counted row by row.
///   Channels `2t` and `2t + 1` move tap `t` down and right, in pixels, and the sigmoid of
///   channel `2 * taps + t` scales it.
///
/// # Panics
///
/// If the shapes do not agree.
pub fn deformable_conv2d(
    input: Tensor<4>,
    field: Tensor<4>,
    weight: Tensor<4>,
    bias: Tensor<1>,
    stride: usize,
    padding: usize,
) -> Tensor<4> {
    let (conv, kernel) = (Conv { stride, padding }, weight.dims());
    let [height, width] = conv.checked_window(&input, &weight, &bias).output;
    assert_eq!(
        field.dims(),
        [input.dims()[0], height, width, 3 * kernel[0] * kernel[1]],
        "the field's shape"
    );
    apply(Deformable(conv), [input, field, weight, bias.unsqueeze()])
}

#[derive(Clone, Copy, Debug)]
struct Deformable(Conv);

impl Operation<4> for Deformable {
    fn portable(self, [input, field, weight, bias]: [Tensor<4>; 4]) -> Tensor<4> {
        let ([batch, _, _, channels], [_, rows, columns, _]) = (input.dims(), field.dims());
        let [kernel_height, kernel_width, _, outputs] = weight.dims();
        let (taps, device) = (kernel_height * kernel_width, input.device());
        let samples = rows * columns * taps;

        let window = self.0.window(input.dims(), weight.dims());
        let grid = (0..samples).flat_map(|sample| window.tap_position(sample / taps, sample % taps));
        let grid = Tensor::<3>::from_data(TensorData::new(grid.collect(), [1, samples, 2]), &device);
        let positions = field.clone().narrow(3, 0, 2 * taps).reshape([batch, samples, 2]) + grid;
        let mask = sigmoid(field.narrow(3, 2 * taps, taps)).reshape([batch * samples, 1]);
        let sampled = bilinear::sample(input, positions) * mask;
        let weight = weight.reshape([1, 1, taps * channels, outputs]);
        conv2d(sampled.reshape([batch, rows, columns, taps * channels]), weight, bias.flatten(0, 3), 1, 0)
    }

    #[cfg(feature = "tch")]
    fn libtorch(self, inputs: &[tch::Tensor; 4]) -> Option<tch::Tensor> {
        Some(crate::libtorch::functions::deformable_conv2d(inputs, self.0.stride, self.0.padding))
    }

    fn forward(self, level: Level, [input, field, weight, bias]: [View; 4]) -> Buffer {
        let ([batch, height, width, _], outputs) = (field.dims, bias.values.len());
        let (window, depth) = (self.0.window(input.dims, weight.dims), weight.values.len() / outputs);
        let panels = Panels::pack(level, weight.values, outputs);
        Buffer::build([batch, height, width, outputs], height, |item, _, output| {
            let image = Bordered::new(input, item);
            let (mut taps, mut sampled) = (Taps::new(level, window), Vec::new());
            for (output, first) in output.chunks_mut(BAND_PIXELS * outputs).zip((0..).step_by(BAND_PIXELS)) {
                let count = output.len() / outputs;
                taps.place(&image, field.item(item), first..first + count);
                taps.sample(&image, &mut sampled);
                output.chunks_exact_mut(outputs).for_each(|pixel| pixel.copy_from_slice(bias.values));
                panels.accumulate(
                    &sampled,
                    &Walk::line(count, depth).visited(),
                    Walk::line(depth, 1),
                    output,
                );
            }
        })
    }

    fn backward(
        self,
        level: Level,
        [input, field, weight, bias]: [View; 4],
        grad: View,
        wanted: [bool; 4],
    ) -> [Option<Buffer>; 4] {
        let (window, outputs) = (self.0.window(input.dims, weight.dims), bias.values.len());
        let depth = weight.values.len() / outputs;
        let column = |column| weight.values[column..].iter().step_by(outputs).copied();
        let transposed = Panels::pack(level, &Vec::from_iter((0..outputs).flat_map(column)), depth);
        let every_row = Walk::line(depth, 1).visited();

        let ([input_grad, field_grad], sums) =
            Buffer::build_items([input.dims, field.dims], |item, [input_grad, field_grad]| {
                let image = Bordered::new(input, item);
                let mut image_grad = wanted[0].then(|| image.zeroed());
                let (mut taps, mut sampled) = (Taps::new(level, window), Vec::new());
                let (mut weight_grad, mut bias_grad) = (vec![0.0; weight.values.len()], vec![0.0; outputs]);
                let bands =
                    field_grad.chunks_mut(BAND_PIXELS * field.dims[3]).zip((0..).step_by(BAND_PIXELS));
                for (grad, (field_grad, first)) in grad.item(item).chunks(BAND_PIXELS * outputs).zip(bands) {
                    let count = grad.len() / outputs;
                    taps.place(&image, field.item(item), first..first + count);
                    if wanted[2] {
                        taps.sample(&image, &mut sampled);
                        let pixels = Walk::line(count, depth);
                        Panels::pack(level, grad, outputs).accumulate(
                            &sampled,
                            &every_row,
                            pixels,
                            &mut weight_grad,
                        );
                    }
                    grad.chunks_exact(outputs).for_each(|pixel| add_to(&mut bias_grad, pixel));
                    sampled.resize(count * depth, 0.0);
                    let starts = Walk::line(count, outputs).visited();
                    transposed.multiply(grad, &starts, Walk::line(outputs, 1), &mut sampled);
                    taps.field_gradient(&image, &sampled, field_grad);
                    if let Some(image_grad) = &mut image_grad {
                        taps.scatter(&sampled, image_grad);
                    }
                }
                if let Some(image_grad) = image_grad {
                    image_grad.crop_into(input_grad);
                }
                [weight_grad, bias_grad]
            });
        let [weight_grad, bias_grad] = [(0, weight), (1, bias)].map(|(index, View { values, dims })| {
            let mut values = vec![0.0; values.len()];
            sums.iter().for_each(|sums| add_to(&mut values, &sums[index]));
            Some(Buffer { values, dims })
        });
        [Some(input_grad), Some(field_grad), weight_grad, bias_grad]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Cases, assert_kernel_matches, assert_same_results, values};
    use burn::tensor::{module, ops::DeformConvOptions};

    /// A seeded case whose offsets reach up to `reach` pixels.
    fn case(cases: &mut Cases, channels: usize, reach: f32) -> (Deformable, [Tensor<4>; 4]) {
        let conv = Conv { stride: cases.size(1..=2), padding: cases.size(0..=2) };
        let kernel = [cases.size(1..=4), cases.size(1..=4), channels, cases.size(1..=20)];
        let input =
            [cases.size(1..=2), kernel[0] + cases.size(0..=8), kernel[1] + cases.size(0..=8), channels];
        let ([height, width], taps) = (conv.window(input, kernel).output, kernel[0] * kernel[1]);
        let [offsets, masks] = [2 * taps, taps].map(|count| [input[0], height, width, count]);
        // The slope jumps at whole pixels, where rounding would decide the comparison.
        let offsets = cases.tensor(offsets, reach).floor() + 0.5 + cases.tensor(offsets, 0.49);
        let field = Tensor::cat(vec![offsets, cases.tensor(masks, 3.0)], 3);
        let [input, weight, bias] = [input, kernel, [1, 1, 1, kernel[3]]].map(|dims| cases.tensor(dims, 1.0));
        (Deformable(conv), [input, field, weight, bias])
    }

    #[test]
    fn matches_the_definition_with_offsets_that_leave_the_image() {
        let mut cases = Cases::new(13);
        for channels in [1, 3, 8, 16, 21, 48] {
            for reach in [0.5, 3.0, 30.0] {
                let (operation, inputs) = case(&mut cases, channels, reach);
                assert_kernel_matches(operation, inputs);
            }
        }
    }

    #[test]
    fn values_and_gradients_match_burns_own() {
        let mut cases = Cases::new(14);
        for (channels, reach) in [(1, 0.5), (3, 3.0), (16, 3.0), (5, 12.0), (17, 1.5)] {
            let (operation, inputs) = case(&mut cases, channels, reach);
            let Deformable(Conv { stride, padding }) = operation;
            let burns = |[input, field, weight, bias]: [Tensor<4>; 4]| {
                let (taps, field) = (field.dims()[3] / 3, field.permute([0, 3, 1, 2]));
                let output = module::deform_conv2d(
                    input.permute([0, 3, 1, 2]),
                    field.clone().narrow(1, 0, 2 * taps),
                    weight.permute([3, 2, 0, 1]),
                    Some(sigmoid(field.narrow(1, 2 * taps, taps))),
                    Some(bias.flatten(0, 3)),
                    DeformConvOptions::new([stride; 2], [padding; 2], [1, 1], 1, 1),
                );
                output.permute([0, 2, 3, 1])
            };
            assert_same_results(&inputs, |inputs| apply(operation, inputs), burns, &operation);
        }
    }

    #[test]
    fn offsets_that_are_not_finite_read_nothing() {
        let (operation, [input, field, weight, bias]) = case(&mut Cases::new(15), 16, 1.0);
        let taps = field.dims()[3] / 3;
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            let field = field.clone().slice_fill(burn::tensor::s![.., .., .., ..2 * taps], bad);
            let output = apply(operation, [input.clone(), field, weight.clone(), bias.clone()]);
            assert!(values(output - bias.clone()).iter().all(|&value| value == 0.0));
        }
    }
}
