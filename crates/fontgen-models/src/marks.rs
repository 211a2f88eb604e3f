//! Punctuation, which changes only in weight: the networks know strokes, and would mangle dots and filled shapes.

use crate::images::pair_tensors;
use crate::style::between;
use crate::warp_font::{matching_boldness, warp_bolder};
use crate::{Pair, Sample, to_glyphs, to_tensor};
use burn::tensor::{Device, Tensor};
use fontgen_data::{Glyph, spread};

/// References that the weight is read from.
const MEASURED: usize = 32;

pub(crate) struct Marks {
    device: Device,
    boldness: f32,
}

pub(crate) fn is_mark(character: char) -> bool {
    !character.is_alphanumeric()
}

fn bolder(sources: Tensor<4>, boldness: f32) -> Tensor<4> {
    let still = Tensor::zeros([sources.dims()[0], 2, 1, 1], &sources.device());
    warp_bolder(sources, still, boldness)
}

impl Marks {
    pub(crate) fn new(device: Device) -> Self {
        Self { device, boldness: 0.0 }
    }

    /// Sets the boldness that gives the references' sources as much ink as the references.
    pub(crate) fn match_weight(&mut self, references: &[Pair]) {
        let (sources, targets) = pair_tensors(spread(references, MEASURED), &self.device);
        self.boldness = matching_boldness(targets, |boldness| bolder(sources.clone(), boldness));
    }

    pub(crate) fn towards(&self, other: &Self, share: f32) -> Self {
        Self { device: self.device.clone(), boldness: between(self.boldness, other.boldness, share) }
    }

    pub(crate) fn draw(&self, sources: &[Sample]) -> Vec<Glyph> {
        to_glyphs(bolder(to_tensor(sources.iter().map(|source| &source.glyph), &self.device), self.boldness))
    }
}
