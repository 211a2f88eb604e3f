//! One user's style: read from references, adapted to them, and drawn.

use super::WarpFont;
use super::field::warp_bolder;
use super::inking::{crisp, matching_boldness};
use super::layout::smoothed;
use super::recall::Recall;
use super::ruler::{Ruler, ruled_shares};
use super::tuning::{Lesson, Tuned};
use crate::images::pair_tensors;
use crate::style::{Drawer, alike, between};
use crate::{Adaptation, Pair, Sample, Weights, to_glyphs, to_tensor};
use burn::module::Module;
use burn::tensor::{Device, Tensor};
use fontgen_data::{Glyph, Recogniser, spread};

/// References that the style vector is read from: the mean hardly moves with more.
const ENCODED: usize = 64;
/// References whose layout is recalled.
const RECALLED: usize = 128;
/// References that the weight is read from.
const WEIGHED: usize = 32;
/// References that an error is measured on.
const TRIED: usize = 16;
/// What a source is charged for having fewer level and upright strokes than the references.
const UNRULED_COST: f32 = 0.2;
/// A blur that takes the kinks out of a recalled field, as a share of the canvas.
const SLIGHT: f32 = 0.01;
/// A blur that leaves of a field only slant and proportions.
const BROAD: f32 = 0.15;

pub(crate) struct WarpStyle {
    /// As it was trained.
    network: WarpFont,
    tuned: Tuned,
    /// Each with its share: a style between two others has both of theirs.
    recalls: Vec<(f32, Recall)>,
    ruler: Ruler,
    boldness: f32,
}

impl WarpStyle {
    pub(crate) fn new(network: &WarpFont, references: &[Pair]) -> Self {
        let (sources, targets) = pair_tensors(spread(references, ENCODED), &network.devices()[0]);
        let tuned = Tuned::new(network, network.encoder.forward(targets, sources, 1));
        Self { network: network.clone(), tuned, recalls: Vec::new(), ruler: Ruler::default(), boldness: 0.0 }
    }

    fn field(&self, sources: Tensor<4>) -> Tensor<4> {
        let (field, features) = self.tuned.field(&self.network, sources.clone());
        let recalled = self
            .recalls
            .iter()
            .map(|(share, recall)| smoothed(recall.field(features.clone()), SLIGHT) * *share);
        self.ruler.applied(recalled.fold(field, Tensor::add), sources)
    }

    fn letters(&self, sources: Tensor<4>, field: Tensor<4>, boldness: f32) -> Tensor<4> {
        crisp(self.tuned.logits(warp_bolder(sources, field, boldness)))
    }

    fn device(&self) -> Device {
        self.network.encoder.devices().remove(0)
    }
}

impl Drawer for WarpStyle {
    fn draw(&self, sources: &[Sample]) -> Vec<Glyph> {
        let images = to_tensor(sources.iter().map(|source| &source.glyph), &self.device());
        to_glyphs(self.letters(images.clone(), self.field(images), self.boldness))
    }

    /// What is given up is the field's detail, and any added weight. Slant and proportions stay.
    fn draw_cautiously(&self, sources: &[Sample], caution: f32) -> Vec<Glyph> {
        let images = to_tensor(sources.iter().map(|source| &source.glyph), &self.device());
        let field = self.field(images.clone());
        let field = between(field.clone(), smoothed(field, BROAD), caution);
        to_glyphs(self.letters(images, field, between(self.boldness, 0.0, caution)))
    }

    fn towards(&self, other: &dyn Drawer, share: f32) -> Box<dyn Drawer> {
        let other: &Self = alike(other);
        let [own, others] = [self, other].map(|style| style.tuned.clone().with_prior(&self.network));
        let recalls = [(self, 1.0 - share), (other, share)].into_iter().flat_map(|(style, part)| {
            style.recalls.iter().map(move |(own, recall)| (own * part, recall.clone()))
        });
        Box::new(Self {
            network: self.network.clone(),
            tuned: Weights::of(&own).towards(&Weights::of(&others), share).put_into(own),
            recalls: recalls.collect(),
            ruler: self.ruler.towards(other.ruler, share),
            boldness: between(self.boldness, other.boldness, share),
        })
    }

    /// Pixel error would favour whichever source has least ink.
    fn error_on(&self, references: &[Pair]) -> f32 {
        let references = Vec::from_iter(spread(references, TRIED));
        let (sources, targets) = pair_tensors(references.iter().copied(), &self.device());
        let made = to_glyphs(self.letters(sources.clone(), self.field(sources.clone()), self.boldness));
        let errors = made.iter().zip(&references).map(|(made, pair)| {
            1.0 - made.correlation(&pair.target) + Recogniser::unlikeness(made, &pair.target)
        });
        // A warp can tilt a level stroke, but never quite levels a tilted one.
        let [own, wanted] = [sources, targets].map(ruled_shares);
        let unruled: f32 = (0..2).map(|axis| (wanted[axis] - own[axis]).max(0.0)).sum();
        errors.sum::<f32>() / made.len() as f32 + UNRULED_COST * unruled
    }

    fn adapt(&mut self, references: &[Pair], adaptation: Adaptation, progress: &mut dyn FnMut(usize)) {
        self.tuned = self.tuned.clone().tuned_to(&self.network, references, adaptation, progress);

        let Lesson { sources, layout, .. } = Lesson::new(&self.network, spread(references, RECALLED));
        let (field, features) = self.tuned.field(&self.network, sources);
        self.recalls = vec![(1.0, Recall::new(features, layout.minus(field)))];

        let (sources, targets) = pair_tensors(spread(references, WEIGHED), &self.device());
        self.ruler = Ruler::new(targets.clone());
        let field = self.field(sources.clone());
        self.boldness =
            matching_boldness(targets, |boldness| self.letters(sources.clone(), field.clone(), boldness));
    }
}
