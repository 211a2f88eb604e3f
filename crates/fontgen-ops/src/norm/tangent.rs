//! The directional derivative of filter response normalisation, as an operation with gradients of its own.

use super::channels::Channels;
use super::{FILTER_RESPONSE, affine_gradient, checked, item_rows, mean_of, rows_of};
use crate::buffer::{Buffer, View};
use crate::operation::{Operation, apply};
use burn::tensor::Tensor;
use fearless_simd::Level;

/// How fast [`filter_response_norm`](crate::filter_response_norm) changes as `input` moves along `tangent`.
///
/// Burn has no second-order gradients. A penalty on a gradient gets its own through this.
///
/// # Panics
///
/// If the shapes do not agree.
pub fn filter_response_tangent(input: Tensor<4>, tangent: Tensor<4>, affine: Tensor<3>) -> Tensor<4> {
    assert_eq!(input.dims(), tangent.dims(), "a tangent has the shape of its input");
    let affine = checked(&input, affine);
    apply(Tangent, [input, tangent, affine])
}

/// `gain * r * (t - x * k)` above the floor, with `r = 1 / sqrt(mean(x²) + ε)` and `k = r² * mean(x * t)`.
#[derive(Clone, Copy, Debug)]
struct Tangent;

/// Each channel's `r` and `k`.
fn statistics(channels: Channels, input: &[f32], tangent: &[f32]) -> [Vec<f32>; 2] {
    let [_, r] = FILTER_RESPONSE.statistics(channels, input);
    let [k] = channels.means([input, tangent], [&r], |[x, t], [r]| [x * t * r * r]);
    [r, k]
}

#[inline(always)]
fn above_floor(x: f32, [gain, shift, floor]: [f32; 3], value: f32) -> f32 {
    if x * gain + shift <= floor { 0.0 } else { value }
}

impl Operation<3> for Tangent {
    fn portable(self, [x, t, affine]: [Tensor<4>; 3]) -> Tensor<4> {
        let [gain, shift, floor] = rows_of(affine);
        let energy = mean_of(x.clone().square()) + FILTER_RESPONSE.epsilon;
        let (gain, k) = (gain / energy.clone().sqrt(), mean_of(x.clone() * t.clone()) / energy);
        let is_floored = (x.clone() * gain.clone() + shift).lower_equal(floor.expand(x.dims()));
        ((t - x * k) * gain).mask_fill(is_floored, 0.0)
    }

    fn forward(self, level: Level, [input, tangent, affine]: [View; 3]) -> Buffer {
        let channels = Channels { level, count: input.dims[3] };
        Buffer::build(input.dims, input.dims[1], |item, _, output| {
            let ([x, t], [gain, shift, floor]) =
                ([input.item(item), tangent.item(item)], item_rows(affine, item));
            let [r, k] = statistics(channels, x, t);
            let gain = channels.each(|channel| gain[channel] * r[channel]);
            channels.map(output, [x, t], [&gain, shift, floor, &k], |[x, t], [gain, shift, floor, k]| {
                above_floor(x, [gain, shift, floor], gain * (t - x * k))
            });
        })
    }

    fn backward(
        self,
        level: Level,
        [input, tangent, affine]: [View; 3],
        grad: View,
        _: [bool; 3],
    ) -> [Option<Buffer>; 3] {
        let channels = Channels { level, count: input.dims[3] };
        let pixels = (input.dims[1] * input.dims[2]) as f32;
        let ([input_grad, tangent_grad], rows) = Buffer::build_items([input.dims; 2], |item, [dx, dt]| {
            let ([x, t, g], [gain, shift, floor]) =
                ([input, tangent, grad].map(|view| view.item(item)), item_rows(affine, item));
            let [r, k] = statistics(channels, x, t);
            let gain = channels.each(|c| gain[c] * r[c]);
            let [on_t, on_x] = channels.means([x, t, g], [&gain, shift, floor], |[x, t, g], gate| {
                [above_floor(x, gate, g) * t, above_floor(x, gate, g) * x]
            });
            let p = channels.each(|c| on_x[c] * r[c] * r[c]);
            let q = channels.each(|c| (on_t[c] - 3.0 * k[c] * on_x[c]) * r[c] * r[c]);
            channels.map(dt, [x, g], [&gain, shift, floor, &p], |[x, g], [gain, shift, floor, p]| {
                gain * (above_floor(x, [gain, shift, floor], g) - x * p)
            });
            let constants = [&gain, shift, floor, &k, &p, &q];
            channels.map(dx, [x, t, g], constants, |[x, t, g], [gain, shift, floor, k, p, q]| {
                -gain * (above_floor(x, [gain, shift, floor], g) * k + t * p + x * q)
            });
            // The shifts and the floors only choose a branch.
            let mut rows = channels.each(|c| (on_t[c] - k[c] * on_x[c]) * r[c] * pixels);
            rows.resize(3 * channels.count, 0.0);
            rows
        });
        [Some(input_grad), Some(tangent_grad), Some(affine_gradient(affine, rows))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::filter_response_norm;
    use crate::testing::{Cases, assert_kernel_matches, values};

    #[test]
    fn matches_the_definition_on_odd_shapes() {
        let mut cases = Cases::new(10);
        for _ in 0..12 {
            let dims = [cases.size(1..=3), cases.size(2..=19), cases.size(2..=19), cases.size(1..=37)];
            assert_kernel_matches(
                Tangent,
                [dims, dims, [1, 1, 3, dims[3]]].map(|dims| cases.tensor(dims, 1.0)),
            );
        }
    }

    #[test]
    fn agrees_with_the_gradient_of_the_norm() {
        let mut cases = Cases::new(11);
        let [input, tangent, weights] = [[2, 5, 7, 3]; 3].map(|dims| cases.tensor(dims, 1.0));
        let affine = cases.tensor([1, 1, 3, 3], 1.0).squeeze_dim::<3>(0);
        let tracked = input.clone().autodiff().require_grad();
        let total =
            (filter_response_norm(tracked.clone(), affine.clone()) * weights.clone().autodiff()).sum();
        let backward: f32 = values(tracked.grad(&total.backward()).unwrap() * tangent.clone()).iter().sum();
        let forward: f32 = values(filter_response_tangent(input, tangent, affine) * weights).iter().sum();
        assert!(forward.abs() > 0.1 && (forward - backward).abs() < 1e-4, "{forward} and {backward}");
    }
}
