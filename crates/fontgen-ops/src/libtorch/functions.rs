//! The operations in LibTorch's terms. Shapes are those of the public functions.

use tch::{Kind, Tensor};

/// LibTorch takes `[batch, channels, height, width]`, in any order in memory.
fn channels_first(map: &Tensor) -> Tensor {
    map.permute([0, 3, 1, 2])
}

fn channels_last(map: Tensor) -> Tensor {
    map.permute([0, 2, 3, 1]).contiguous()
}

fn dims(tensor: &Tensor) -> (i64, i64, i64, i64) {
    tensor.size4().expect("an operation's tensors have four axes")
}

/// 0, 1, 2 and so on, beside `like`.
fn counting(count: i64, like: &Tensor) -> Tensor {
    Tensor::arange(count, (Kind::Float, like.device()))
}

/// Reads `images` bilinearly at the pixels `x` and `y`, each `[batch, rows, columns]`, with zero outside.
/// Gives `[batch, channels, rows, columns]`.
fn sample(images: &Tensor, x: Tensor, y: Tensor) -> Tensor {
    let (_, height, width, _) = dims(images);
    let grid =
        [(x, width), (y, height)].map(|(at, size)| (at + (1 - size) as f64 / 2.0) * (2.0 / size as f64));
    channels_first(images).grid_sampler_2d(&Tensor::stack(&grid, 3), 0, 0, false)
}

pub(crate) fn conv2d([input, weight, bias]: &[Tensor; 3], stride: usize, padding: usize) -> Tensor {
    let (weight, bias) = (weight.permute([3, 2, 0, 1]), bias.flatten(0, -1));
    channels_last(channels_first(input).conv2d(&weight, Some(bias), stride as i64, padding as i64, 1, 1))
}

pub(crate) fn deformable_conv2d(
    [input, field, weight, bias]: &[Tensor; 4],
    stride: usize,
    padding: usize,
) -> Tensor {
    let (batch, rows, columns, _) = dims(field);
    let (kernel_height, kernel_width, channels, outputs) = dims(weight);
    let taps = kernel_height * kernel_width;
    let field = channels_first(field).contiguous().split(2 * taps, 1);
    let offsets = field[0].reshape([batch, kernel_height, kernel_width, 2, rows, columns]).unbind(3);
    let starts = |count: i64| counting(count, input) * stride as f64 - padding as f64;
    let y = &offsets[0] + (counting(kernel_height, input).view([-1, 1, 1, 1]) + starts(rows).view([-1, 1]));
    let x = &offsets[1] + (counting(kernel_width, input).view([-1, 1, 1]) + starts(columns));

    let sampled = sample(input, x.reshape([batch, taps, -1]), y.reshape([batch, taps, -1]))
        * field[1].sigmoid().reshape([batch, 1, taps, -1]);
    let weight =
        weight.permute([2, 0, 1, 3]).reshape([1, channels * taps, outputs]).expand([batch, -1, -1], false);
    sampled.flatten(1, 2).transpose(1, 2).bmm(&weight).reshape([batch, rows, columns, outputs]) + bias
}

pub(crate) fn warp([image, flow]: &[Tensor; 2]) -> Tensor {
    let (_, height, width, _) = dims(image);
    let flow = flow.unbind(1);
    let x = &flow[0] + counting(width, image);
    let y = &flow[1] + counting(height, image).view([-1, 1]);
    channels_last(sample(image, x, y))
}

pub(crate) fn normalise([input, affine]: &[Tensor; 2], centred: bool, epsilon: f32) -> Tensor {
    let pixels = &[1, 2][..];
    let [gain, shift, floor] = [0, 1, 2].map(|row| affine.narrow(2, row, 1));
    let output = if centred {
        let (variance, mean) = input.var_mean_dim(pixels, false, true);
        let gain = gain * (variance + f64::from(epsilon)).rsqrt();
        (shift - mean * &gain).addcmul(input, &gain)
    } else {
        let energy = input.square().mean_dim(pixels, true, None);
        shift.addcmul(input, &(gain * (energy + f64::from(epsilon)).rsqrt()))
    };
    floor.where_self(&output.le_tensor(&floor), &output)
}

pub(crate) fn enlarge(input: &Tensor, factor: usize, border: usize) -> Tensor {
    let (_, height, width, _) = dims(input);
    let large =
        channels_first(input).upsample_nearest2d([height * factor as i64, width * factor as i64], None, None);
    channels_last(if border == 0 { large } else { large.reflection_pad2d([border as i64; 4]) })
}

pub(crate) fn average_pool(input: &Tensor) -> Tensor {
    channels_last(channels_first(input).avg_pool2d(2, 2, 0, false, true, None))
}
