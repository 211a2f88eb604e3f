//! Glyphs as tensors: `[batch, size, size, 1]`, with ink 1 and paper 0.

use burn::tensor::{Device, Tensor, TensorData};
use fontgen_data::Glyph;

/// Stacks glyphs into `[batch, size, size, 1]`.
///
/// # Panics
///
/// If there are none, or their sizes differ.
pub fn to_tensor<'a>(glyphs: impl IntoIterator<Item = &'a Glyph>, device: &Device) -> Tensor<4> {
    let glyphs = Vec::from_iter(glyphs);
    let side = glyphs[0].side();
    let mut coverage = Vec::with_capacity(glyphs.len() * side * side);
    glyphs.iter().for_each(|glyph| coverage.extend(glyph.coverage()));
    Tensor::from_data(TensorData::new(coverage, [glyphs.len(), side, side, 1]), device)
}

/// The inverse of [`to_tensor`].
pub fn to_glyphs(images: Tensor<4>) -> Vec<Glyph> {
    let side = images.dims()[1];
    floats(images).chunks(side * side).map(|coverage| Glyph::from_coverage(side, coverage)).collect()
}

pub(crate) fn floats<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.try_into_vec_as().expect("a float tensor reads as f32")
}
