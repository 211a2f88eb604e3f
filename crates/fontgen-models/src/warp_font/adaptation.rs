//! One user's style: read from references, tuned to them, and drawn.

use super::field::{warp, warp_bolder};
use super::{FieldNet, LossWeights, Renderer, WarpFont};
use crate::style::Drawer;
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
const OPTIMISER: OptimiserConfig =
    OptimiserConfig { betas: [0.9, 0.99], weight_decay: 0.0, clip_norm: 1.0, muon: false };

pub(crate) struct WarpStyle {
    teacher: FieldNet,
    /// Never tuned: fitted to a few glyphs, it makes strokes wobble.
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
}

/// The sources and the targets.
fn tensors<'a>(pairs: impl IntoIterator<Item = &'a Pair>, device: &Device) -> (Tensor<4>, Tensor<4>) {
    let (sources, targets): (Vec<_>, Vec<_>) =
        pairs.into_iter().map(|pair| (&pair.source, &pair.target)).unzip();
    (to_tensor(sources, device), to_tensor(targets, device))
}

impl WarpStyle {
    pub(crate) fn new(network: &WarpFont, references: &[Pair]) -> Self {
        let (sources, targets) = tensors(spread(references, ENCODED), &network.devices()[0]);
        let style = network.encoder.forward(targets, sources, 1);
        let [prior_style, renderer_style] =
            [style.clone(), style].map(|style| Param::initialized(ParamId::new(), style));
        let tuned = Tuned { prior_style, renderer_style, renderer: network.renderer.clone() };
        Self { teacher: network.teacher.clone(), prior: network.prior.clone(), tuned, boldness: 0.0 }
    }

    /// Finds by bisection the boldness at which the references are redrawn with their own amount of ink.
    fn match_weight(&mut self, references: &[Pair]) {
        let (sources, targets) = tensors(spread(references, 2 * BATCH), &self.device());
        let field = self.tuned.field(&self.prior, sources.clone());
        let wanted: f32 = targets.mean().into_scalar();
        let [mut low, mut high] = BOLDNESS;
        for _ in 0..7 {
            let middle = (low + high) / 2.0;
            let logits = self.tuned.logits(warp_bolder(sources.clone(), field.clone(), middle));
            let ink: f32 = logits.greater_elem(0.0).float().mean().into_scalar();
            *if ink < wanted { &mut low } else { &mut high } = middle;
        }
        self.boldness = (low + high) / 2.0;
    }

    fn device(&self) -> Device {
        self.tuned.prior_style.val().device()
    }
}

impl Tuned {
    fn field(&self, prior: &FieldNet, sources: Tensor<4>) -> Tensor<4> {
        let style = self.prior_style.val().repeat_dim(0, sources.dims()[0]);
        prior.forward([sources], Some(&style))
    }

    fn logits(&self, warped: Tensor<4>) -> Tensor<4> {
        let style = self.renderer_style.val().repeat_dim(0, warped.dims()[0]);
        self.renderer.forward(warped, &style)
    }
}

impl Drawer for WarpStyle {
    fn draw(&self, sources: &[Sample]) -> Vec<Glyph> {
        let images = to_tensor(sources.iter().map(|source| &source.glyph), &self.device());
        let field = self.tuned.field(&self.prior, images.clone());
        to_glyphs(sigmoid(self.tuned.logits(warp_bolder(images, field, self.boldness))))
    }

    fn adapt(&mut self, references: &[Pair], adaptation: Adaptation, progress: &mut dyn FnMut(usize)) {
        let mut random = ChaCha8Rng::seed_from_u64(adaptation.seed);
        let mut weights = Weights::of(&self.tuned);
        let mut optimiser = Optimiser::new(OPTIMISER, &weights);
        let loss_weights = LossWeights::default();
        for step in 0..adaptation.steps {
            let (sources, targets) = tensors(references.sample(&mut random, BATCH), &self.device());
            let taught = self.teacher.forward([sources.clone(), targets.clone()], None);
            let aligned = warp(sources.clone(), taught.clone());

            let tuned = weights.put_into_trainable(self.tuned.clone());
            let drawing =
                loss_weights.renderer_terms(aligned.clone(), tuned.logits(aligned), targets.clone());
            let layout =
                loss_weights.prior_terms(tuned.field(&self.prior, sources.clone()), taught, sources, targets);
            let loss =
                Tensor::cat(drawing.into_iter().chain(layout).map(|(_, term)| term).collect(), 0).sum();

            let fade = (2.0 * (1.0 - step as f64 / adaptation.steps as f64)).min(1.0);
            let rate =
                |name: &str| fade * if name.starts_with("renderer.") { RENDERER_RATE } else { STYLE_RATE };
            optimiser.step(&mut weights, &Weights::gradients(&tuned, &loss.backward()), step as u64, rate);
            progress(step + 1);
        }
        self.tuned = weights.put_into(self.tuned.clone());
        self.match_weight(references);
    }
}
