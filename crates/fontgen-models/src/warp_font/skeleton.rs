//! The centre lines of a glyph's strokes and of the gaps between them.
//!
//! Whatever the style, the first must stay ink and the second paper: otherwise a stroke breaks or
//! a counter clogs.

use crate::nn::resample::blur;
use crate::nn::to_floats;
use burn::tensor::{Tensor, TensorData};
use rayon::prelude::*;

/// How far to each side a centre line is compared, as a share of the canvas.
const REACH: f32 = 3.0 / 128.0;
const BLUR: f32 = 1.8 / 128.0;
/// How far a line stands out from both sides, in blurred coverage, when it starts to count and when it counts in full.
const FAINT: f32 = 0.02;
const CLEAR: f32 = 0.08;

/// Up to 1 along strokes, down to -1 along narrow gaps, and 0 elsewhere. Both tensors are `[batch, size, size, 1]`.
pub fn centre_lines(images: Tensor<4>) -> Tensor<4> {
    let (dims, device) = (images.dims(), images.device());
    let size = dims[1];
    let blurred = to_floats(blur(images.without_autodiff().squeeze_dim(3), size, BLUR));
    let mut lines = vec![0.0; blurred.len()];
    lines
        .par_chunks_mut(size * size)
        .zip(blurred.par_chunks(size * size))
        .for_each(|(lines, blurred)| mark(lines, blurred, size));
    Tensor::from_data(TensorData::new(lines, dims), &device)
}

fn mark(lines: &mut [f32], blurred: &[f32], size: usize) {
    let [straight, slanted] = [1.0, 0.7].map(|share| (share * REACH * size as f32).round().max(1.0) as usize);
    // Steps in memory. They wrap around the sides, where there is only paper.
    let axes = [[straight, straight * size], [slanted * (size + 1), slanted * (size - 1)]];
    let margin = straight * (size + 1);
    let length = blurred.len() - 2 * margin;
    let here = &blurred[margin..][..length];
    let neighbours =
        |step: usize| blurred[margin - step..][..length].iter().zip(&blurred[margin + step..][..length]);
    let strength = |height: f32| ((height - FAINT) / (CLEAR - FAINT)).clamp(0.0, 1.0);

    for [across, along] in axes.into_iter().flat_map(|[first, second]| [[first, second], [second, first]]) {
        let pixels = lines[margin..].iter_mut().zip(here).zip(neighbours(across)).zip(neighbours(along));
        for (((line, &here), (&left, &right)), (ahead, behind)) in pixels {
            // A line has one height along its length. That leaves out corners, which styles round and fill.
            let slope = 0.5 * (ahead - behind).abs();
            let found = strength(here - left.max(right) - slope) - strength(left.min(right) - here - slope);
            *line = if found.abs() > line.abs() { found } else { *line };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Device;
    use crate::nn::to_tensor;
    use fontgen_data::Glyph;

    #[test]
    fn strokes_and_narrow_gaps_are_marked_and_edges_and_open_paper_are_not() {
        let is_ink = |pixel: usize| matches!((pixel % 128, pixel / 128), (20..108, 40..47 | 52..59));
        let glyph = Glyph::new(128, (0..128 * 128).map(|pixel| 255 * u8::from(is_ink(pixel))).collect());
        let lines = to_floats(centre_lines(to_tensor([&glyph], &Device::flex())));
        let column = [30, 40, 43, 46, 49, 55, 58, 80].map(|y| lines[y * 128 + 64]);
        assert_eq!(column, [0.0, 0.0, 1.0, 0.0, -1.0, 1.0, 0.0, 0.0]);
    }
}
