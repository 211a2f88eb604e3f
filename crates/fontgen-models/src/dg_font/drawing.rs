//! One user's style: the mean vector of the references.

use super::{DgFont, Generator};
use crate::nn::from_pictures;
use crate::style::lerp;
use crate::{MethodStyle, Pair, Sample, batch_size};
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
    pub(crate) fn new(network: DgFont, references: &[Pair]) -> Self {
        let targets = Vec::from_iter(spread(references, ENCODED).map(|pair| &pair.target));
        let vectors = targets.chunks(batch_size(network.config.size)).map(|batch| {
            let pictures = network.config.pictures(batch.iter().copied(), &network.devices()[0]);
            network.style_encoder.forward(pictures)
        });
        let vector = Tensor::cat(vectors.collect(), 0).mean_dim(0);
        Self { network, vector }
    }

    fn pictures<'a>(&self, sources: impl Iterator<Item = &'a Glyph>) -> Tensor<4> {
        let Generator { encoder, mixer } = &self.network.generator;
        mixer.forward(encoder.of_glyphs(sources), self.vector.clone()).pictures
    }
}

impl MethodStyle for DgStyle {
    fn draw(&self, sources: &[Sample]) -> Vec<Glyph> {
        from_pictures(self.pictures(sources.iter().map(|source| &source.glyph)))
    }

    fn interpolate(&self, other: &dyn MethodStyle, share: f32) -> Option<Box<dyn MethodStyle>> {
        let vector = lerp(self.vector.clone(), other.downcast_ref::<Self>()?.vector.clone(), share);
        Some(Box::new(Self { network: self.network.clone(), vector }))
    }

    /// It hardly moves strokes, so pixels would say little. This is the distance between style vectors.
    fn error_on(&self, references: &[Pair]) -> f32 {
        let generated =
            self.pictures(spread(references, batch_size(self.network.config.size)).map(|pair| &pair.source));
        let style = self.network.style_encoder.forward(generated).mean_dim(0);
        (style - self.vector.clone()).square().mean().into_scalar()
    }
}
