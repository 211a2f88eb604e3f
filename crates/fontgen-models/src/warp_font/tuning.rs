//! Gradient steps on one user's references.

use super::field::warp;
use super::layout::Layout;
use super::objective::Term;
use super::{FieldNet, LossWeights, Renderer, WarpFont};
use crate::nn::{Optimiser, OptimiserConfig, Weights, pair_tensors};
use crate::{Adaptation, Pair};
use burn::module::{Module, Param};
use burn::tensor::{Tensor, TensorData};
use fontgen_data::{Cancelled, Observer, Stage};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};

/// References in one step.
const BATCH: usize = 8;
const STYLE_RATE: f64 = 0.03;
/// Faster tuning on a few references makes edges ragged.
const RATE: f64 = 4e-4;
/// With so many references, the prior is tuned too, and batches and steps are larger.
const MANY: usize = 200;
const BATCH_WITH_MANY: usize = 16;
const RATE_WITH_MANY: f64 = 1e-3;
/// How far a reference is bent and moved at random, where the canvas is 2 wide.
const BEND: f32 = 0.04;
const SHIFT: f32 = 0.05;
const OPTIMISER: OptimiserConfig =
    OptimiserConfig { clip_norm: 1.0, muon: true, ..OptimiserConfig::adam([0.9, 0.99]) };

/// References, and where their sources' strokes lie in them.
pub(super) struct AlignedReferences {
    pub(super) sources: Tensor<4>,
    targets: Tensor<4>,
    pub(super) layout: Layout,
}

impl AlignedReferences {
    pub(super) fn new<'a>(network: &WarpFont, references: impl IntoIterator<Item = &'a Pair>) -> Self {
        let (sources, targets) = pair_tensors(references, &network.teacher.devices()[0]);
        Self { layout: network.layout(sources.clone(), targets.clone()), sources, targets }
    }
}

/// What tuning changes. Each style vector is `[1, style_dims]`.
#[derive(Module, Debug)]
pub(super) struct Tuned {
    prior_style: Param<Tensor<2>>,
    renderer_style: Param<Tensor<2>>,
    renderer: Renderer,
    /// Only with many references: fitted to a few glyphs, it makes strokes wobble.
    prior: Option<FieldNet>,
}

impl Tuned {
    pub(super) fn new(network: &WarpFont, style: Tensor<2>) -> Self {
        Self {
            prior_style: Param::from_tensor(style.clone()),
            renderer_style: Param::from_tensor(style),
            renderer: network.renderer.clone(),
            prior: None,
        }
    }

    pub(super) fn with_prior(self, network: &WarpFont) -> Self {
        Self { prior: self.prior.or_else(|| Some(network.prior.clone())), ..self }
    }

    /// The prior's field and features.
    pub(super) fn field(&self, network: &WarpFont, sources: Tensor<4>) -> (Tensor<4>, Tensor<4>) {
        let style = self.prior_style.val().repeat_dim(0, sources.dims()[0]);
        let prior = self.prior.as_ref().unwrap_or(&network.prior);
        let features = prior.features([sources], Some(&style));
        (prior.field(features.clone(), Some(&style)), features)
    }

    pub(super) fn logits(&self, warped: Tensor<4>) -> Tensor<4> {
        let style = self.renderer_style.val().repeat_dim(0, warped.dims()[0]);
        self.renderer.forward(warped, &style)
    }

    fn drawing_loss(&self, aligned: Tensor<4>, targets: Tensor<4>) -> Tensor<1> {
        sum(LossWeights::default().renderer_terms(aligned.clone(), self.logits(aligned), targets))
    }

    fn layout_loss(
        &self,
        network: &WarpFont,
        AlignedReferences { sources, layout, .. }: AlignedReferences,
    ) -> Tensor<1> {
        sum(LossWeights::default().layout_terms(self.field(network, sources.clone()).0, layout, sources))
    }

    pub(super) fn tuned_to(
        self,
        network: &WarpFont,
        references: &[Pair],
        adaptation: Adaptation,
        observer: &Observer,
    ) -> Result<Self, Cancelled> {
        let mut random = ChaCha8Rng::seed_from_u64(adaptation.seed);
        let has_many = references.len() >= MANY;
        let (start, batch_size, rate) = if has_many {
            (self.with_prior(network), BATCH_WITH_MANY, RATE_WITH_MANY)
        } else {
            (self, BATCH, RATE)
        };
        let mut weights = Weights::of(&start);
        let mut optimiser = Optimiser::new(OPTIMISER, &weights);
        for step in 0..adaptation.steps {
            let tuned = weights.put_into(start.clone()).train();
            let batch = AlignedReferences::new(network, references.sample(&mut random, batch_size));
            // A renderer that always saw the same pixels would learn those, and not the pen.
            let jitter = jitter(&batch.sources, &mut random);
            let aligned = warp(warp(batch.sources.clone(), batch.layout.field.clone()), jitter.clone());
            let mut loss = tuned.drawing_loss(aligned, warp(batch.targets.clone(), jitter));
            if has_many {
                loss = loss + tuned.layout_loss(network, batch);
            }
            observer.check()?;
            let fade = (2.0 * (1.0 - step as f64 / adaptation.steps as f64)).min(1.0);
            let rate = |name: &str| fade * if name.ends_with("_style") { STYLE_RATE } else { rate };
            optimiser.step(&mut weights, &Weights::gradients(&tuned, &loss.backward()), step as u64, rate);
            observer.report(Stage::Adapting, step + 1, adaptation.steps)?;
        }
        Ok(weights.put_into(start))
    }
}

fn sum(terms: [Term; 3]) -> Tensor<1> {
    Tensor::cat(terms.map(|(_, term)| term).into(), 0).sum()
}

/// A smooth random field for each of `images`.
fn jitter(images: &Tensor<4>, random: &mut ChaCha8Rng) -> Tensor<4> {
    let count = images.dims()[0];
    let mut noise = |side: usize, reach: f32| {
        let values =
            Vec::from_iter((0..count * 2 * side * side).map(|_| random.random_range(-reach..=reach)));
        Tensor::<4>::from_data(TensorData::new(values, [count, 2, side, side]), &images.device())
    };
    noise(3, BEND) + noise(1, SHIFT)
}
