//! One user's style: read from references, adapted to them, and drawn.

use super::WarpFont;
use super::field::warp_bolder;
use super::inking::{crisp, matching_boldness};
use super::layout::smoothed;
use super::recall::Recall;
use super::ruler::{Ruler, ruled_shares};
use super::tuning::{AlignedReferences, Tuned};
use crate::nn::{Weights, pair_tensors, to_glyphs, to_tensor};
use crate::style::{check_sizes, in_batches, lerp};
use crate::{Adaptation, MethodStyle, ModelError, Pair, Sample};
use burn::module::Module;
use burn::tensor::{Device, Tensor};
use fontgen_data::{Cancelled, Glyph, Observer, Recogniser, spread};

/// References that the style vector is read from: the mean hardly moves with more.
const ENCODED: usize = 64;
/// References whose layout is recalled.
const RECALLED: usize = 128;
/// References that the weight is read from.
const WEIGHED: usize = 32;
/// References that an error is measured on.
const TRIED: usize = 16;
/// What a source is charged for having fewer horizontal and vertical strokes than the references.
const UNRULED_COST: f32 = 0.2;
/// A blur that takes the kinks out of a recalled field, as a share of the canvas.
const SLIGHT: f32 = 0.01;
/// A blur that leaves of a field only slant and proportions.
const BROAD: f32 = 0.15;

/// Warp-Font's side of a [`Style`](crate::Style).
pub struct WarpStyle {
    /// As it was trained.
    network: WarpFont,
    tuned: Tuned,
    /// Each with its share: a style between two others has both of theirs.
    recalls: Vec<(f32, Recall)>,
    ruler: Ruler,
    boldness: f32,
}

impl WarpStyle {
    pub(super) fn new(network: WarpFont, references: &[Pair]) -> Self {
        let (sources, targets) = pair_tensors(spread(references, ENCODED), &network.devices()[0]);
        let tuned = Tuned::new(&network, network.encoder.forward(targets, sources, 1));
        Self { network, tuned, recalls: Vec::new(), ruler: Ruler::default(), boldness: 0.0 }
    }

    /// Draws closer to the sources, by a `caution` of up to 1. What is given up is the field's detail, and
    /// any added weight. Slant and proportions stay.
    pub fn draw_cautiously(
        &self,
        sources: &[Sample],
        caution: f32,
        observer: &Observer,
    ) -> Result<Vec<Glyph>, ModelError> {
        check_sizes(self.network.config.size, sources.iter().map(|source| &source.glyph))?;
        let draw = |batch: &[Sample]| {
            let images = to_tensor(batch.iter().map(|source| &source.glyph), &self.device());
            let field = self.field(images.clone());
            let field = lerp(field.clone(), smoothed(field, BROAD), caution);
            to_glyphs(self.letters(images, field, lerp(self.boldness, 0.0, caution)))
        };
        Ok(in_batches(sources, observer, draw)?)
    }

    fn field(&self, sources: Tensor<4>) -> Tensor<4> {
        let (mut field, features) = self.tuned.field(&self.network, sources.clone());
        for (share, recall) in &self.recalls {
            field = field + smoothed(recall.field(features.clone()), SLIGHT) * *share;
        }
        self.ruler.applied(field, sources)
    }

    fn letters(&self, sources: Tensor<4>, field: Tensor<4>, boldness: f32) -> Tensor<4> {
        crisp(self.tuned.logits(warp_bolder(sources, field, boldness)))
    }

    fn device(&self) -> Device {
        self.network.encoder.devices().remove(0)
    }
}

impl MethodStyle for WarpStyle {
    fn draw(&self, sources: &[Sample]) -> Vec<Glyph> {
        let images = to_tensor(sources.iter().map(|source| &source.glyph), &self.device());
        to_glyphs(self.letters(images.clone(), self.field(images), self.boldness))
    }

    fn interpolate(&self, other: &dyn MethodStyle, share: f32) -> Option<Box<dyn MethodStyle>> {
        let other: &Self = other.downcast_ref()?;
        let [own, others] = [self, other].map(|style| style.tuned.clone().with_prior(&self.network));
        let recalls = [(self, 1.0 - share), (other, share)].into_iter().flat_map(|(style, part)| {
            style.recalls.iter().map(move |(own, recall)| (own * part, recall.clone()))
        });
        Some(Box::new(Self {
            network: self.network.clone(),
            tuned: Weights::of(&own).lerp(&Weights::of(&others), share).put_into(own),
            recalls: recalls.collect(),
            ruler: self.ruler.lerp(other.ruler, share),
            boldness: lerp(self.boldness, other.boldness, share),
        }))
    }

    /// Pixel error would favour whichever source has least ink.
    fn error_on(&self, references: &[Pair]) -> f32 {
        let references = Vec::from_iter(spread(references, TRIED));
        let (sources, targets) = pair_tensors(references.iter().copied(), &self.device());
        let generated = to_glyphs(self.letters(sources.clone(), self.field(sources.clone()), self.boldness));
        let errors = generated.iter().zip(&references).map(|(generated, pair)| {
            1.0 - generated.correlation(&pair.target) + Recogniser::dissimilarity(generated, &pair.target)
        });
        // A warp can tilt a horizontal stroke, but never quite straightens a tilted one.
        let [own, wanted] = [sources, targets].map(ruled_shares);
        let unruled: f32 = (0..2).map(|axis| (wanted[axis] - own[axis]).max(0.0)).sum();
        errors.sum::<f32>() / generated.len() as f32 + UNRULED_COST * unruled
    }

    fn adapt(
        &mut self,
        references: &[Pair],
        adaptation: Adaptation,
        observer: &Observer,
    ) -> Result<(), Cancelled> {
        self.tuned = self.tuned.clone().tuned_to(&self.network, references, adaptation, observer)?;

        let AlignedReferences { sources, layout, .. } =
            AlignedReferences::new(&self.network, spread(references, RECALLED));
        observer.check()?;
        let (field, features) = self.tuned.field(&self.network, sources);
        self.recalls = vec![(1.0, Recall::new(features, layout.minus(field), observer)?)];
        observer.check()?;

        let (sources, targets) = pair_tensors(spread(references, WEIGHED), &self.device());
        self.ruler = Ruler::new(targets.clone());
        let field = self.field(sources.clone());
        self.boldness = matching_boldness(targets, observer, |boldness| {
            self.letters(sources.clone(), field.clone(), boldness)
        })?;
        Ok(())
    }
}
