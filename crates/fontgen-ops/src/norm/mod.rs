//! Normalisation of each channel of each item, with the affine map and the activation that follow it.

mod channels;
mod tangent;

pub use tangent::filter_response_tangent;

use crate::buffer::{Buffer, View, add_to};
use crate::operation::{Operation, apply};
use burn::tensor::Tensor;
use channels::Channels;
use fearless_simd::Level;

const INSTANCE: Normalise = Normalise { centred: true, epsilon: 1e-5 };
const FILTER_RESPONSE: Normalise = Normalise { centred: false, epsilon: 1e-6 };

/// `max(gain * (x - mean) / sqrt(variance + 1e-5) + shift, floor)`, over each channel of each item.
///
/// This is instance normalisation or AdaIN, and ReLU where the floor is 0.
///
/// - `input` and the result: `[batch, height, width, channels]`
/// - `affine`: `[batch or 1, 3, channels]`: the gains, the shifts and the floors
///
/// # Panics
///
/// If the shapes do not agree.
pub fn instance_norm(input: Tensor<4>, affine: Tensor<3>) -> Tensor<4> {
    let affine = checked(&input, affine);
    apply(INSTANCE, [input, affine])
}

/// `max(gain * x / sqrt(mean(x²) + 1e-6) + shift, floor)`, after Singh and Krishnan (2020).
/// The shapes are those of [`instance_norm`].
pub fn filter_response_norm(input: Tensor<4>, affine: Tensor<3>) -> Tensor<4> {
    let affine = checked(&input, affine);
    apply(FILTER_RESPONSE, [input, affine])
}

/// The mean of each channel: `[batch, height, width, channels]` becomes `[batch, channels]`.
pub fn spatial_mean(input: Tensor<4>) -> Tensor<2> {
    apply(SpatialMean, [input]).flatten(1, 3)
}

fn checked(input: &Tensor<4>, affine: Tensor<3>) -> Tensor<4> {
    let ([batch, _, _, channels], [items, rows, columns]) = (input.dims(), affine.dims());
    assert!([1, batch].contains(&items) && [rows, columns] == [3, channels], "three values for each channel");
    affine.unsqueeze_dim(1)
}

fn mean_of(values: Tensor<4>) -> Tensor<4> {
    values.mean_dim(1).mean_dim(2)
}

/// The gains, the shifts and the floors.
fn rows_of(affine: Tensor<4>) -> [Tensor<4>; 3] {
    [0, 1, 2].map(|row| affine.clone().narrow(2, row, 1))
}

/// One item's gains, shifts and floors.
fn item_rows(affine: View<'_>, item: usize) -> [&[f32]; 3] {
    let channels = affine.dims[3];
    [0, 1, 2].map(|row| &affine.item(item % affine.dims[0])[row * channels..][..channels])
}

/// Gathers each item's gradient of its three rows.
fn affine_gradient(affine: View, items: Vec<Vec<f32>>) -> Buffer {
    let mut values = vec![0.0; affine.values.len()];
    for (item, rows) in items.iter().enumerate() {
        add_to(&mut values[item % affine.dims[0] * rows.len()..], rows);
    }
    Buffer { values, dims: affine.dims }
}

#[derive(Clone, Copy, Debug)]
struct Normalise {
    centred: bool,
    epsilon: f32,
}

impl Normalise {
    /// What to subtract from each channel, and what then to multiply by.
    fn statistics(self, channels: Channels, input: &[f32]) -> [Vec<f32>; 2] {
        let [mean] =
            if self.centred { channels.means([input], [], |x, []| x) } else { [channels.each(|_| 0.0)] };
        let [variance] = channels.means([input], [&mean], |[x], [mean]| [(x - mean) * (x - mean)]);
        [mean, channels.each(|channel| (variance[channel] + self.epsilon).sqrt().recip())]
    }
}

impl Operation<2> for Normalise {
    fn portable(self, [input, affine]: [Tensor<4>; 2]) -> Tensor<4> {
        let [gain, shift, floor] = rows_of(affine);
        let input = if self.centred { input.clone() - mean_of(input) } else { input };
        let output = input.clone() * (gain / (mean_of(input.square()) + self.epsilon).sqrt()) + shift;
        let floor = floor.expand(output.dims());
        output.clone().mask_where(output.lower_equal(floor.clone()), floor)
    }

    #[cfg(feature = "tch")]
    fn libtorch(self, inputs: &[tch::Tensor; 2]) -> Option<tch::Tensor> {
        Some(crate::libtorch::functions::normalise(inputs, self.centred, self.epsilon))
    }

    fn forward(self, level: Level, [input, affine]: [View; 2]) -> Buffer {
        let channels = Channels { level, count: input.dims[3] };
        Buffer::build(input.dims, input.dims[1], |item, _, output| {
            let (input, [gain, shift, floor]) = (input.item(item), item_rows(affine, item));
            let [mean, scale] = self.statistics(channels, input);
            let gain = channels.each(|channel| gain[channel] * scale[channel]);
            channels.map(output, [input], [&mean, &gain, shift, floor], |[x], [mean, gain, shift, floor]| {
                // Unlike `max`, this does not hide NaN.
                let y = (x - mean) * gain + shift;
                if y <= floor { floor } else { y }
            });
        })
    }

    fn backward(
        self,
        level: Level,
        [input, affine]: [View; 2],
        grad: View,
        _: [bool; 2],
    ) -> [Option<Buffer>; 2] {
        let channels = Channels { level, count: input.dims[3] };
        let pixels = (input.dims[1] * input.dims[2]) as f32;
        let ([input_grad], rows) = Buffer::build_items([input.dims], |item, [output]| {
            let (inputs, [gain, shift, floor]) =
                ([input.item(item), grad.item(item)], item_rows(affine, item));
            let [mean, scale] = self.statistics(channels, inputs[0]);
            let gain = channels.each(|channel| gain[channel] * scale[channel]);
            let [along, passed, floored] = channels.means(
                inputs,
                [&mean, &gain, shift, floor],
                |[x, grad], [mean, gain, shift, floor]| {
                    let passed = if (x - mean) * gain + shift <= floor { 0.0 } else { grad };
                    [passed * (x - mean), passed, grad - passed]
                },
            );
            let slope = channels.each(|channel| along[channel] * scale[channel] * scale[channel]);
            let offset = channels.each(|channel| if self.centred { passed[channel] } else { 0.0 });
            let constants = [&mean, &gain, shift, floor, &slope, &offset];
            channels.map(
                output,
                inputs,
                constants,
                |[x, grad], [mean, gain, shift, floor, slope, offset]| {
                    let passed = if (x - mean) * gain + shift <= floor { 0.0 } else { grad };
                    gain * (passed - offset - (x - mean) * slope)
                },
            );
            let means = [channels.each(|channel| along[channel] * scale[channel]), passed, floored];
            means.concat().into_iter().map(|mean| mean * pixels).collect()
        });
        [Some(input_grad), Some(affine_gradient(affine, rows))]
    }
}

#[derive(Clone, Copy, Debug)]
struct SpatialMean;

impl Operation<1> for SpatialMean {
    fn portable(self, [input]: [Tensor<4>; 1]) -> Tensor<4> {
        mean_of(input)
    }

    fn forward(self, level: Level, [input]: [View; 1]) -> Buffer {
        let [batch, _, _, count] = input.dims;
        Buffer::build([batch, 1, 1, count], 1, |item, _, output| {
            output.copy_from_slice(&Channels { level, count }.means([input.item(item)], [], |x, []| x)[0]);
        })
    }

    fn backward(self, level: Level, [input]: [View; 1], grad: View, _: [bool; 1]) -> [Option<Buffer>; 1] {
        let [_, height, width, count] = input.dims;
        let share = 1.0 / (height * width) as f32;
        [Some(Buffer::build(input.dims, height, |item, _, output| {
            Channels { level, count }.map(output, [], [grad.item(item)], |[], [grad]| grad * share);
        }))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Cases, assert_kernel_matches, values};

    #[test]
    fn all_match_their_definitions_on_odd_shapes() {
        let mut cases = Cases::new(8);
        for is_shared in [true, false].repeat(8) {
            let dims = [cases.size(1..=3), cases.size(2..=19), cases.size(2..=19), cases.size(1..=37)];
            let affine = cases.tensor([if is_shared { 1 } else { dims[0] }, 1, 3, dims[3]], 1.0);
            let input = cases.tensor(dims, 2.0) + cases.tensor([1, 1, 1, dims[3]], 3.0);
            assert_kernel_matches(INSTANCE, [input.clone(), affine.clone()]);
            assert_kernel_matches(FILTER_RESPONSE, [input.clone(), affine]);
            assert_kernel_matches(SpatialMean, [input]);
        }
    }

    #[test]
    fn a_floor_does_not_hide_nan() {
        let mut cases = Cases::new(9);
        let input = cases.tensor([1, 2, 2, 1], 1.0) * f32::NAN;
        let output = instance_norm(input, cases.tensor([1, 1, 3, 1], 1.0).squeeze_dim(0));
        assert!(values(output).iter().all(|value| value.is_nan()));
    }
}
