//! The weight of strokes, and their edges.

use crate::nn::to_floats;
use burn::tensor::{Tensor, TensorData};
use fontgen_data::{Cancelled, Observer};

/// Beyond these, strokes lose their shape.
const BOLDNESS: [f32; 2] = [-2.0, 2.5];

/// The boldness at which `draw` gives as much ink as `targets` have.
pub fn matching_boldness(
    targets: Tensor<4>,
    observer: &Observer,
    draw: impl Fn(f32) -> Tensor<4>,
) -> Result<f32, Cancelled> {
    let wanted: f32 = targets.mean().into_scalar();
    let [mut low, mut high] = BOLDNESS;
    for _ in 0..7 {
        observer.check()?;
        let middle = (low + high) / 2.0;
        let ink: f32 = draw(middle).greater_elem(0.5).float().mean().into_scalar();
        if ink < wanted {
            low = middle;
        } else {
            high = middle;
        }
    }
    Ok((low + high) / 2.0)
}

/// The coverage of the shape in which `logits` are positive, as a rasteriser would give it.
///
/// A sigmoid is soft where the network is unsure and jagged where it is sure. A logit over its slope is
/// the distance to the edge in both.
pub(super) fn crisp(logits: Tensor<4>) -> Tensor<4> {
    let (dims @ [_, side, ..], device) = (logits.dims(), logits.device());
    let logits = to_floats(logits);
    let mut coverage = vec![0.0; logits.len()];
    for (coverage, logits) in coverage.chunks_mut(side * side).zip(logits.chunks(side * side)) {
        // Steps in memory. They wrap around the sides, where there is only paper.
        let shifted = |by: usize| &logits[by..];
        let slopes =
            shifted(side - 1).iter().zip(shifted(side + 1)).zip(logits.iter().zip(shifted(2 * side)));
        for ((pixel, logit), ((left, right), (above, below))) in
            coverage[side..].iter_mut().zip(shifted(side)).zip(slopes)
        {
            let slope = 0.5 * ((right - left).powi(2) + (below - above).powi(2)).sqrt();
            *pixel = (0.5 + logit / (slope + 1e-6)).clamp(0.0, 1.0);
        }
    }
    Tensor::from_data(TensorData::new(coverage, dims), &device)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Device;

    #[test]
    fn an_edge_gets_its_true_coverage_however_steep_the_logits_are() {
        for steepness in [0.2, 30.0] {
            // The ink ends three tenths into the fourth column.
            let logits = Vec::from_iter((0..64).map(|at| steepness * (3.3 - ((at % 8) as f32 + 0.5))));
            let coverage =
                to_floats(crisp(Tensor::from_data(TensorData::new(logits, [1, 8, 8, 1]), &Device::flex())));
            let row = Vec::from_iter(coverage[33..39].iter().map(|value| (value * 100.0).round()));
            assert_eq!(row, [100.0, 100.0, 30.0, 0.0, 0.0, 0.0]);
        }
    }
}
