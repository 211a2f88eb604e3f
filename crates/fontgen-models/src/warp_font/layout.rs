//! Where strokes go, apart from how they look.
//!
//! The teacher's warp also thickens, tapers and sharpens strokes. No average of warps keeps that, so the
//! second phase leaves it to the renderer.

use super::field::flow;
use super::skeleton::centre_lines;
use crate::nn::resample::blur;
use burn::tensor::Tensor;

/// How far a centre line carries its move, as shares of the canvas: across its stroke, and into open paper.
const NEAR: f32 = 3.0 / 128.0;
const FAR: f32 = 0.08;

/// A field, `[batch, 2, side, side]`, and how much centre line holds each cell, `[batch, 1, side, side]`.
#[derive(Clone)]
pub(super) struct Layout {
    pub(super) field: Tensor<4>,
    pub(super) support: Tensor<4>,
}

impl Layout {
    /// Moves the centre lines of `sources` as `taught` does, and whatever is beside them along with them.
    pub(super) fn of(taught: Tensor<4>, sources: Tensor<4>) -> Self {
        let ([batch, _, side, _], size) = (taught.dims(), sources.dims()[1]);
        let flow = flow(taught.clone(), size);
        let lines = centre_lines(fontgen_ops::warp(sources, flow.clone())).clamp_min(0.0);
        let lines = lines.reshape([batch, 1, size, size]);
        let moves = flow * lines.clone();
        let [(near, support), (far, far_support)] = [NEAR, FAR].map(|reach| {
            let spread = |planes: &Tensor<4>| blur(planes.clone().flatten(0, 1), side, reach);
            let moves = spread(&moves).reshape([batch, 2, side, side]) * (2.0 / size as f32);
            (moves, spread(&lines).unsqueeze_dim::<4>(1))
        });
        let around = (far + taught * 1e-4) / (far_support + 1e-4);
        Self { field: (near + around * 0.02) / (support.clone() + 0.02), support }
    }

    /// What is left of it after `field`.
    pub(super) fn minus(self, field: Tensor<4>) -> Self {
        Self { field: self.field - field, ..self }
    }

    /// The field, with some of the fine unevenness of a `guessed` one. The renderer so learns to even that out.
    pub(super) fn rippled_like(&self, guessed: Tensor<4>) -> Tensor<4> {
        let slip = guessed - self.field.clone();
        self.field.clone() + (slip.clone() - smoothed(slip, 1.0 / 16.0)) * 0.4
    }

    /// The field, with neighbouring strokes moving together.
    pub(super) fn stiffened(self) -> Tensor<4> {
        smoothed(self.field, 0.05)
    }
}

pub(super) fn smoothed(field: Tensor<4>, reach: f32) -> Tensor<4> {
    let dims = field.dims();
    blur(field.flatten(0, 1), dims[2], reach).reshape(dims)
}
