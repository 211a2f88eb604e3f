//! Two-dimensional convolution.

mod deformable;
mod direct;
mod gemm;
mod input_gradient;
mod mirrored;
mod narrow;
mod window;
mod winograd;

pub use deformable::deformable_conv2d;
pub use mirrored::mirrored_conv2d;

use crate::buffer::{Buffer, View};
use crate::operation::{Operation, apply};
use burn::tensor::{Tensor, module, ops::ConvOptions};
use fearless_simd::Level;
use window::Window;

/// Convolves with zero padding on every side.
///
/// - `input`: `[batch, height, width, channels_in]`
/// - `weight`: `[kernel_height, kernel_width, channels_in, channels_out]`
/// - `bias`: `[channels_out]`
/// - result: `[batch, (height + 2 * padding - kernel_height) / stride + 1, likewise, channels_out]`
///
/// # Panics
///
/// If the shapes do not agree.
pub fn conv2d(
    input: Tensor<4>,
    weight: Tensor<4>,
    bias: Tensor<1>,
    stride: usize,
    padding: usize,
) -> Tensor<4> {
    let conv = Conv { stride, padding };
    conv.checked_window(&input, &weight, &bias);
    apply(conv, [input, weight, bias.unsqueeze()])
}

#[derive(Clone, Copy, Debug)]
struct Conv {
    stride: usize,
    padding: usize,
}

impl Conv {
    fn checked_window(self, input: &Tensor<4>, weight: &Tensor<4>, bias: &Tensor<1>) -> Window {
        let ([_, height, width, channels], kernel) = (input.dims(), weight.dims());
        assert_eq!(
            [channels, bias.dims()[0]],
            kernel[2..],
            "channels of the input and bias against the weight's"
        );
        assert!(
            height + 2 * self.padding >= kernel[0] && width + 2 * self.padding >= kernel[1],
            "the kernel exceeds the input"
        );
        self.window(input.dims(), kernel)
    }

    fn window(self, input: [usize; 4], weight: [usize; 4]) -> Window {
        Window {
            kernel: [weight[0], weight[1]],
            stride: self.stride,
            origin: [-(self.padding as isize); 2],
            output: [0, 1].map(|axis| (input[axis + 1] + 2 * self.padding - weight[axis]) / self.stride + 1),
        }
    }
}

impl Operation<3> for Conv {
    fn portable(self, [input, weight, bias]: [Tensor<4>; 3]) -> Tensor<4> {
        let options = ConvOptions::new([self.stride; 2], [self.padding; 2], [1, 1], 1);
        let (input, weight) = (input.permute([0, 3, 1, 2]), weight.permute([3, 2, 0, 1]));
        module::conv2d(input, weight, Some(bias.flatten(0, 3)), options).permute([0, 2, 3, 1])
    }

    #[cfg(feature = "tch")]
    fn libtorch(self, inputs: &[tch::Tensor; 3]) -> Option<tch::Tensor> {
        Some(crate::libtorch::functions::conv2d(inputs, self.stride, self.padding))
    }

    fn forward(self, level: Level, [input, weight, bias]: [View; 3]) -> Buffer {
        correlate(level, input, weight.values, bias.values, self.window(input.dims, weight.dims))
    }

    fn backward(
        self,
        level: Level,
        [input, weight, _]: [View; 3],
        grad: View,
        wanted: [bool; 3],
    ) -> [Option<Buffer>; 3] {
        let window = self.window(input.dims, weight.dims);
        let (input_grad, parameter_grads) = rayon::join(
            || wanted[0].then(|| input_gradient::compute(level, input.dims, weight, grad, window)),
            || (wanted[1] || wanted[2]).then(|| parameter_gradients(level, input, grad, window)),
        );
        let (weight_grad, bias_grad) = parameter_grads.unzip();
        [input_grad, weight_grad, bias_grad]
    }
}

fn correlate(level: Level, input: View, weight: &[f32], bias: &[f32], window: Window) -> Buffer {
    let method = if winograd::suits(window, input.dims[3], bias.len()) {
        winograd::correlate
    } else if narrow::suits(window, input.dims[3], bias.len()) {
        narrow::correlate
    } else {
        direct::correlate
    };
    method(level, input, weight, bias, window)
}

/// The gradients of the weight and of the bias.
fn parameter_gradients(level: Level, input: View, grad: View, window: Window) -> (Buffer, Buffer) {
    let (inputs, outputs) = (input.dims[3], grad.dims[3]);
    let method = if winograd::suits(window, inputs, outputs) {
        winograd::parameter_gradients
    } else if narrow::suits(window, inputs, outputs) {
        narrow::parameter_gradients
    } else {
        direct::parameter_gradients
    };
    let (weight, bias) = method(level, input, grad, window);
    let dims = [window.kernel[0], window.kernel[1], inputs, outputs];
    (Buffer { values: weight, dims }, Buffer { values: bias, dims: [1, 1, 1, outputs] })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Cases, assert_kernel_matches};

    #[test]
    fn matches_the_definition_on_odd_shapes() {
        let mut cases = Cases::new(1);
        for _ in 0..60 {
            let conv = Conv { stride: cases.size(1..=3), padding: cases.size(0..=3) };
            let kernel = [cases.size(1..=5), cases.size(1..=5), cases.size(1..=19), cases.size(1..=90)];
            let input =
                [cases.size(1..=3), kernel[0] + cases.size(0..=9), kernel[1] + cases.size(0..=9), kernel[2]];
            let inputs = [input, kernel, [1, 1, 1, kernel[3]]].map(|dims| cases.tensor(dims, 1.0));
            assert_kernel_matches(conv, inputs);
        }
    }

    #[test]
    fn winograd_matches_the_definition_on_odd_shapes() {
        let mut cases = Cases::new(7);
        for _ in 0..12 {
            let kernel = [3, 3, 16 * cases.size(1..=3), 16 * cases.size(1..=5)];
            let input = [cases.size(1..=5), cases.size(8..=29), cases.size(8..=29), kernel[2]];
            let inputs = [input, kernel, [1, 1, 1, kernel[3]]].map(|dims| cases.tensor(dims, 1.0));
            assert_kernel_matches(Conv { stride: 1, padding: cases.size(0..=3) }, inputs);
        }
    }

    #[test]
    fn few_inputs_or_outputs_match_the_definition() {
        let mut cases = Cases::new(18);
        for [inputs, outputs] in [[8, 1], [1, 9], [33, 4], [3, 24]].repeat(4) {
            let kernel = [cases.size(1..=7), cases.size(2..=7), inputs, outputs];
            let input =
                [cases.size(1..=3), kernel[0] + cases.size(0..=9), kernel[1] + cases.size(0..=9), inputs];
            let inputs = [input, kernel, [1, 1, 1, outputs]].map(|dims| cases.tensor(dims, 1.0));
            assert_kernel_matches(Conv { stride: cases.size(1..=2), padding: cases.size(0..=3) }, inputs);
        }
    }

    #[test]
    fn matches_the_definition_across_bands() {
        let mut cases = Cases::new(2);
        for (stride, input) in [(1, [11, 37, 41, 5]), (2, [2, 65, 47, 5]), (1, [1, 3, 601, 5])] {
            let inputs = [input, [3, 3, 5, 33], [1, 1, 1, 33]].map(|dims| cases.tensor(dims, 1.0));
            assert_kernel_matches(Conv { stride, padding: 1 }, inputs);
        }
    }
}
