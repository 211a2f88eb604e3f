//! One user's style: read from references, tuned to them, and drawn.

use super::field::{warp, warp_bolder};
use super::{FieldNet, LossWeights, Renderer, WarpFont};
use crate::images::pair_tensors;
use crate::style::{Drawer, alike, between};
use crate::{Adaptation, Optimiser, OptimiserConfig, Pair, Sample, Weights, to_glyphs, to_tensor};
use burn::module::{Module, Param, ParamId};
use burn::tensor::{Device, Tensor, activation::sigmoid};
use fontgen_data::{Glyph, spread};
use rand::{SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};

/// References that a style vector is read from: the mean hardly moves with more.
const ENCODED: usize = 64;
/// References in one step of adaptation.
const BATCH: usize = 16;
/// Beyond these, strokes lose their shape.
const BOLDNESS: [f32; 2] = [-2.0, 2.5];
const STYLE_RATE: f64 = 0.03;
/// Faster tuning makes edges wobble.
const RENDERER_RATE: f64 = 1e-4;
/// With so many references, the prior is tuned too, and both networks by Muon at this rate.
const MANY: usize = 200;
const RATE_WITH_MANY: f64 = 1e-3;
const OPTIMISER: OptimiserConfig =
    OptimiserConfig { betas: [0.9, 0.99], weight_decay: 0.0, clip_norm: 1.0, muon: false };

pub(crate) struct WarpStyle {
    teacher: FieldNet,
    /// As it was trained.
    prior: FieldNet,
    tuned: Tuned,
    /// The teacher's warp thickens and thins strokes, and the prior's, being an average, hardly does.
    /// This makes up for it.
    boldness: f32,
}

/// What adaptation changes. Each style vector is `[1, style_dims]`.
#[derive(Module, Debug)]
struct Tuned {
    prior_style: Param<Tensor<2>>,
    renderer_style: Param<Tensor<2>>,
    renderer: Renderer,
    /// Only with many references: fitted to a few glyphs, it makes strokes wobble.
    prior: Option<FieldNet>,
}

/// The boldness at which `draw` gives as much ink as `targets` have.
pub(crate) fn matching_boldness(targets: Tensor<4>, draw: impl Fn(f32) -> Tensor<4>) -> f32 {
    let wanted: f32 = targets.mean().into_scalar();
    let [mut low, mut high] = BOLDNESS;
    for _ in 0..7 {
        let middle = (low + high) / 2.0;
        let ink: f32 = draw(middle).greater_elem(0.5).float().mean().into_scalar();
        *if ink < wanted { &mut low } else { &mut high } = middle;
    }
    (low + high) / 2.0
}

impl WarpStyle {
    pub(crate) fn new(network: &WarpFont, references: &[Pair]) -> Self {
        let (sources, targets) = pair_tensors(spread(references, ENCODED), &network.devices()[0]);
        let style = network.encoder.forward(targets, sources, 1);
        let [prior_style, renderer_style] =
            [style.clone(), style].map(|style| Param::initialized(ParamId::new(), style));
        let tuned = Tuned { prior_style, renderer_style, renderer: network.renderer.clone(), prior: None };
        Self { teacher: network.teacher.clone(), prior: network.prior.clone(), tuned, boldness: 0.0 }
    }

    /// The renderer's and the prior's training losses on `references`.
    fn loss<'a>(&self, tuned: &Tuned, references: impl IntoIterator<Item = &'a Pair>) -> Tensor<1> {
        let (weights, (sources, targets)) =
            (LossWeights::default(), pair_tensors(references, &self.device()));
        let taught = self.teacher.forward([sources.clone(), targets.clone()], None);
        let aligned = warp(sources.clone(), taught.clone());
        let drawing = weights.renderer_terms(aligned.clone(), tuned.logits(aligned), targets.clone());
        let layout = weights.prior_terms(tuned.field(&self.prior, sources.clone()), taught, sources, targets);
        Tensor::cat(drawing.into_iter().chain(layout).map(|(_, term)| term).collect(), 0).sum()
    }

    /// Sets the boldness so that the references are redrawn with their own amount of ink.
    fn match_weight(&mut self, references: &[Pair]) {
        let (sources, targets) = pair_tensors(spread(references, 2 * BATCH), &self.device());
        let field = self.tuned.field(&self.prior, sources.clone());
        self.boldness =
            matching_boldness(targets, |boldness| self.letters(sources.clone(), field.clone(), boldness));
    }

    fn letters(&self, sources: Tensor<4>, field: Tensor<4>, boldness: f32) -> Tensor<4> {
        sigmoid(self.tuned.logits(warp_bolder(sources, field, boldness)))
    }

    fn device(&self) -> Device {
        self.tuned.prior_style.val().device()
    }
}

impl Tuned {
    fn field(&self, trained: &FieldNet, sources: Tensor<4>) -> Tensor<4> {
        let style = self.prior_style.val().repeat_dim(0, sources.dims()[0]);
        self.prior.as_ref().unwrap_or(trained).forward([sources], Some(&style))
    }

    fn logits(&self, warped: Tensor<4>) -> Tensor<4> {
        let style = self.renderer_style.val().repeat_dim(0, warped.dims()[0]);
        self.renderer.forward(warped, &style)
    }
}

impl Drawer for WarpStyle {
    fn draw(&self, sources: &[Sample]) -> Vec<Glyph> {
        let images = to_tensor(sources.iter().map(|source| &source.glyph), &self.device());
        to_glyphs(self.letters(images.clone(), self.tuned.field(&self.prior, images), self.boldness))
    }

    fn towards(&self, other: &dyn Drawer, share: f32) -> Box<dyn Drawer> {
        let other: &Self = alike(other);
        let [own, others] = [self, other].map(|style| Tuned {
            prior: style.tuned.prior.clone().or(Some(style.prior.clone())),
            ..style.tuned.clone()
        });
        Box::new(Self {
            teacher: self.teacher.clone(),
            prior: self.prior.clone(),
            tuned: Weights::of(&own).towards(&Weights::of(&others), share).put_into(own),
            boldness: between(self.boldness, other.boldness, share),
        })
    }

    /// Pixel error alone would favour whichever source has least ink.
    fn error_on(&self, references: &[Pair]) -> f32 {
        self.loss(&self.tuned, spread(references, BATCH)).into_scalar()
    }

    fn adapt(&mut self, references: &[Pair], adaptation: Adaptation, progress: &mut dyn FnMut(usize)) {
        let mut random = ChaCha8Rng::seed_from_u64(adaptation.seed);
        let has_many = references.len() >= MANY;
        if has_many {
            self.tuned.prior.get_or_insert(self.prior.clone());
        }
        let mut weights = Weights::of(&self.tuned);
        let mut optimiser = Optimiser::new(OptimiserConfig { muon: has_many, ..OPTIMISER }, &weights);
        let network_rate = if has_many { RATE_WITH_MANY } else { RENDERER_RATE };
        for step in 0..adaptation.steps {
            let tuned = weights.put_into_trainable(self.tuned.clone());
            let loss = self.loss(&tuned, references.sample(&mut random, BATCH));
            let fade = (2.0 * (1.0 - step as f64 / adaptation.steps as f64)).min(1.0);
            let rate = |name: &str| fade * if name.ends_with("_style") { STYLE_RATE } else { network_rate };
            optimiser.step(&mut weights, &Weights::gradients(&tuned, &loss.backward()), step as u64, rate);
            progress(step + 1);
        }
        self.tuned = weights.put_into(self.tuned.clone());
        self.match_weight(references);
    }
}
