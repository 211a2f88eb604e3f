//! Losses on glyph images, `[batch, size, size, 1]`, and on logits. Each returns the mean over the batch.

use crate::nn::resample::blur;
use burn::tensor::{Int, Tensor, activation};

/// L1, for any two maps of one shape.
pub fn mean_difference(generated: Tensor<4>, target: Tensor<4>) -> Tensor<1> {
    (generated - target).abs().mean()
}

/// Each item's logit for its own class: `[batch, classes]` gives `[batch]`.
pub(crate) fn picked(logits: Tensor<2>, classes: &[usize]) -> Tensor<1> {
    let classes = Tensor::<1, Int>::from_data(classes, &logits.device());
    logits.gather(1, classes.unsqueeze_dim(1)).squeeze_dim(1)
}

/// Of `logits`, `[batch, classes]`, against each item's class.
pub fn cross_entropy(logits: Tensor<2>, classes: &[usize]) -> Tensor<1> {
    -picked(activation::log_softmax(logits, 1), classes).mean()
}

/// A discriminator's hinge loss on its logits for real and for generated glyphs.
pub fn hinge(real: Tensor<1>, generated: Tensor<1>) -> Tensor<1> {
    activation::relu(-real + 1.0).mean() + activation::relu(generated + 1.0).mean()
}

/// One minus the correlation of two images, summed over a light and a heavy blur.
///
/// It measures where strokes are, and hardly how they look.
pub fn misalignment(moved: Tensor<4>, target: Tensor<4>) -> Tensor<1> {
    let [fine, coarse] = [(48, 0.016), (24, 0.042)].map(|(side, sigma)| {
        let [moved, target] = [&moved, &target].map(|images| {
            let blurred = blur(images.clone().squeeze_dim(3), side, sigma).flatten::<2>(1, 2);
            blurred.clone() - blurred.mean_dim(1)
        });
        let energy = moved.clone().square().sum_dim(1) * target.clone().square().sum_dim(1);
        1.0 - ((moved * target).sum_dim(1) / (energy + 1e-6).sqrt()).mean()
    });
    fine + coarse
}

/// How a drawing, given as logits, differs from its target: binary cross-entropy + Dice + L1, and
/// the error in its amount of ink.
pub fn drawing_errors(logits: Tensor<4>, target: Tensor<4>) -> (Tensor<1>, Tensor<1>) {
    let (logits, target) = (logits.flatten::<2>(1, 3), target.flatten::<2>(1, 3));
    let generated = activation::sigmoid(logits.clone());
    let cross_entropy = (logits.clone() * (-target.clone() + 1.0) - activation::log_sigmoid(logits)).mean();
    let (generated_ink, target_ink) = (generated.clone().mean_dim(1), target.clone().mean_dim(1));
    let overlap = (generated.clone() * target.clone()).mean_dim(1);
    let dice = 1.0 - (overlap * 2.0 / (generated_ink.clone() + target_ink.clone() + 1e-4)).mean();
    (cross_entropy + dice + (generated - target).abs().mean(), (generated_ink - target_ink).abs().mean())
}

/// A hinge loss on logits that are not clearly ink where `wanted` is 1, or paper where it is -1.
pub fn contradiction(logits: Tensor<4>, wanted: Tensor<4>) -> Tensor<1> {
    const MARGIN: f32 = 2.0;
    activation::relu(wanted.clone().abs() * MARGIN - wanted * logits).mean() * (1.0 / MARGIN)
}

/// The mean of a loss that is quadratic within `beta` of zero and has slope 1 beyond.
pub fn huber(difference: Tensor<4>, beta: f32) -> Tensor<1> {
    let size = difference.abs();
    let inner = size.clone().clamp_max(beta);
    (inner.clone().square() * (0.5 / beta) + size - inner).mean()
}

/// The mean squared derivative of the given order, summed over both axes of `[batch, 2, side, side]`.
/// Lengths are shares of the side, so the value does not depend on the resolution.
pub fn roughness(field: Tensor<4>, order: usize) -> Tensor<1> {
    let side = field.dims()[2];
    let [down, across] = [2, 3].map(|axis| {
        let mut derivative = field.clone();
        for taken in 1..=order {
            let next = derivative.clone().narrow(axis, 1, side - taken);
            derivative = (next - derivative.narrow(axis, 0, side - taken)) * side as f32;
        }
        derivative.square().mean()
    });
    down + across
}
