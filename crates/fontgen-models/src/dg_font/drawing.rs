//! One user's style: the mean vector of the references.

use super::{DgFont, Generator};
use crate::images::from_pictures;
use crate::style::Drawer;
use crate::{Pair, Sample};
use burn::module::Module;
use burn::tensor::Tensor;
use fontgen_data::{Glyph, spread};

/// References that a style vector is read from: the mean hardly moves with more.
const ENCODED: usize = 64;

pub(crate) struct DgStyle {
    pub(crate) network: DgFont,
    /// `[1, style_dims]`
    pub(crate) vector: Tensor<2>,
}

impl DgStyle {
    pub(crate) fn new(network: &DgFont, references: &[Pair]) -> Self {
        let targets = spread(references, ENCODED).map(|pair| &pair.target);
        let pictures = network.config.pictures(targets, &network.devices()[0]);
        Self { network: network.clone(), vector: network.style_encoder.forward(pictures, None).mean_dim(0) }
    }
}

impl Drawer for DgStyle {
    fn draw(&self, sources: &[Sample]) -> Vec<Glyph> {
        let Generator { encoder, mixer } = &self.network.generator;
        let content = encoder.of_glyphs(sources.iter().map(|source| &source.glyph));
        from_pictures(mixer.forward(content, self.vector.clone()).pictures)
    }
}
