//! Glyphs as tensors: images of coverage, with ink 1 and paper 0, and the papers' pictures, with ink -1 and paper 1.

use crate::Pair;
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
    to_floats(images).chunks(side * side).map(|coverage| Glyph::from_coverage(side, coverage)).collect()
}

/// The sources and the targets, each as from [`to_tensor`].
pub fn pair_tensors<'a>(
    pairs: impl IntoIterator<Item = &'a Pair>,
    device: &Device,
) -> (Tensor<4>, Tensor<4>) {
    let (sources, targets): (Vec<_>, Vec<_>) =
        pairs.into_iter().map(|pair| (&pair.source, &pair.target)).unzip();
    (to_tensor(sources, device), to_tensor(targets, device))
}

/// Like [`to_tensor`], with ink -1 and paper 1.
pub fn to_pictures<'a>(glyphs: impl IntoIterator<Item = &'a Glyph>, device: &Device) -> Tensor<4> {
    to_tensor(glyphs, device) * -2.0 + 1.0
}

/// Glyphs from pictures of any number of colours. As in the releases, each is stretched from paper to ink.
pub fn from_pictures(pictures: Tensor<4>) -> Vec<Glyph> {
    /// A picture with less contrast is blank, and stretching it would show only noise.
    const LEAST_CONTRAST: f32 = 0.5;
    let side = pictures.dims()[1];
    let stretched = |values: &[f32]| {
        let paper = values.iter().copied().fold(f32::MIN, f32::max);
        let ink = values.iter().copied().fold(paper - LEAST_CONTRAST, f32::min);
        Glyph::from_coverage(
            side,
            &Vec::from_iter(values.iter().map(|value| (paper - value) / (paper - ink))),
        )
    };
    to_floats(pictures.mean_dim(3)).chunks(side * side).map(stretched).collect()
}

/// A tensor's values, in row-major order.
pub fn to_floats<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.try_into_vec_as().expect("a float tensor reads as f32")
}
