//! The network of the teacher and of the prior, and the warp that its field describes.

use super::coarse_branch::CoarseBranch;
use super::{BLOCK_PIXELS, WarpFontConfig, blocks_of, conv};
use crate::nn::resample::{POOL_CELLS, coordinates, pool, slopes, spline};
use crate::nn::{Conv, Init, Initialiser, Linear, LinearConfig, Mlp, MlpConfig, Residual, ResidualConfig};
use burn::module::Module;
use burn::tensor::Tensor;
use fontgen_ops::silu;

#[derive(Module, Debug)]
pub(super) struct FieldNet {
    stem: Conv,
    down: Conv,
    position: Linear,
    blocks: Vec<Residual>,
    overview: Mlp,
    detour: Option<CoarseBranch>,
    head: Conv,
}

impl FieldNet {
    /// Sees the source and the real glyph.
    pub(super) fn teacher(config: &WarpFontConfig, init: &mut Init) -> Self {
        Self::new(2, None, config, init)
    }

    /// Sees the source and the style.
    pub(super) fn prior(config: &WarpFontConfig, init: &mut Init) -> Self {
        Self::new(1, Some(config.style_dims), config, init)
    }

    fn new(images: usize, style_dims: Option<usize>, config: &WarpFontConfig, init: &mut Init) -> Self {
        let channels = config.field_channels;
        let stem_channels = channels.div_ceil(2);
        let block = ResidualConfig::new(channels).with_style_dims(style_dims);
        Self {
            stem: conv([BLOCK_PIXELS * images, stem_channels], 3).init(init),
            down: conv([stem_channels, channels], 3).with_stride(2).init(init),
            position: LinearConfig::new(2, channels)
                .with_initialiser(Initialiser::LecunUniform(0.5))
                .init(init),
            blocks: (0..config.field_blocks).map(|_| block.init(init)).collect(),
            overview: MlpConfig::new(POOL_CELLS * channels, channels, channels).init(init),
            detour: None,
            head: conv([channels, 2], 3).with_initialiser(Initialiser::ZEROS).init(init),
        }
    }

    pub(super) fn with_coarse_branch(self, config: &WarpFontConfig, init: &mut Init) -> Self {
        let channels = config.field_channels;
        Self { detour: Some(CoarseBranch::new([channels, 2 * channels], config.style_dims, init)), ..self }
    }

    /// `images`, each `[batch, size, size, 1]`, give a field `[batch, 2, size / 8, size / 8]` in
    /// which the canvas is 2 wide.
    pub(super) fn forward<const N: usize>(
        &self,
        images: [Tensor<4>; N],
        style: Option<&Tensor<2>>,
    ) -> Tensor<4> {
        self.field(self.features(images, style), style)
    }

    /// What the first half of the network sees in each cell: `[batch, size / 8, size / 8, channels]`.
    pub(super) fn features<const N: usize>(
        &self,
        images: [Tensor<4>; N],
        style: Option<&Tensor<2>>,
    ) -> Tensor<4> {
        let x = self.down.forward(silu(self.stem.forward(blocks_of(images))));
        let [batch, side, _, channels] = x.dims();
        let position =
            self.position.forward(coordinates(side, &x.device())).reshape([1, side, side, channels]);

        let x = self.blocks[0].forward(x + position, style);
        let mut x = x.clone() + self.overview.forward(pool(x)).reshape([batch, 1, 1, channels]);
        if let Some(branch) = &self.detour {
            x = branch.forward(x, style);
        }
        for block in &self.blocks[1..self.middle()] {
            x = block.forward(x, style);
        }
        x
    }

    /// The second half.
    pub(super) fn field(&self, features: Tensor<4>, style: Option<&Tensor<2>>) -> Tensor<4> {
        let mut x = features;
        for block in &self.blocks[self.middle()..] {
            x = block.forward(x, style);
        }
        self.head.forward(silu(x)).permute([0, 3, 1, 2]) * 0.1
    }

    fn middle(&self) -> usize {
        self.blocks.len().div_ceil(2)
    }
}

/// A field in pixels, at every pixel: `[batch, 2, size, size]`.
pub(super) fn flow(field: Tensor<4>, size: usize) -> Tensor<4> {
    let batch = field.dims()[0];
    spline((field * (size as f32 / 2.0)).flatten(0, 1), size).reshape([batch, 2, size, size])
}

/// Moves `images`, `[batch, size, size, 1]`, by a field.
pub(super) fn warp(images: Tensor<4>, field: Tensor<4>) -> Tensor<4> {
    let size = images.dims()[1];
    fontgen_ops::warp(images, flow(field, size))
}

/// Thickens the strokes of `images`, `[batch, size, size, 1]`, or thins them if `boldness` is negative.
pub fn embolden(images: Tensor<4>, boldness: f32) -> Tensor<4> {
    let still = Tensor::zeros([images.dims()[0], 2, 1, 1], &images.device());
    warp_bolder(images, still, boldness)
}

/// Like [`warp`], and also thickens strokes, or thins them if `boldness` is negative.
///
/// Each pixel looks towards the ink near it. Pulls from both sides cancel in a narrow gap, so
/// crowded strokes grow less than lone ones, as in a real bold.
pub(super) fn warp_bolder(images: Tensor<4>, field: Tensor<4>, boldness: f32) -> Tensor<4> {
    const REACH: f32 = 3.5 / 128.0;
    let size = images.dims()[1];
    let flow = flow(field, size);
    let pull = slopes(fontgen_ops::warp(images.clone(), flow.clone()).squeeze_dim(3), REACH);
    fontgen_ops::warp(images, flow + pull * (boldness * REACH * size as f32))
}
