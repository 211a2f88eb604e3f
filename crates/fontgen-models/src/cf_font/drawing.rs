//! One user's style: fusion weights, and a vector that is refined on the references.

use super::{CfFont, Fusion, ProjectionLoss, Wanted};
use crate::dg_font::{Content, DgStyle};
use crate::nn::from_pictures;
use crate::nn::losses::mean_difference;
use crate::nn::{Optimiser, OptimiserConfig, Weights};
use crate::style::lerp;
use crate::{Adaptation, MethodStyle, Pair, Sample, batch_size};
use burn::module::{Module, Param};
use burn::tensor::Tensor;
use fontgen_data::{Cancelled, Glyph, Observer, Stage, spread};

/// References that the weights and the refinement use.
const USED: usize = 32;
const OPTIMISER: OptimiserConfig = OptimiserConfig::adam([0.9, 0.999]);
/// The release's weights of the image loss and of the vector's decay.
const IMAGE_WEIGHT: f32 = 0.1;
const DECAY: f32 = 1e-3;

pub(super) struct CfStyle {
    model: CfFont,
    /// `[1, style_dims]`
    vector: Tensor<2>,
    /// From each blended style to the basis fonts, with its share. Blended distances would jump from one
    /// nearest font to the other.
    distances: Vec<(Vec<f32>, f32)>,
}

impl CfStyle {
    pub(super) fn new(model: CfFont, references: &[Pair]) -> Self {
        let glyphs = Vec::from_iter(spread(references, USED).map(|pair| (pair.character, &pair.target)));
        Self {
            vector: DgStyle::new(model.network.clone(), references).vector,
            distances: vec![(model.basis.distances(&model.gauge, &glyphs), 1.0)],
            model,
        }
    }

    fn content<'a>(&'a self, sources: impl Iterator<Item = (char, &'a Glyph)> + Clone) -> Content {
        let CfFont { network, basis, fusion, .. } = &self.model;
        let part = |(distances, share): &'a (Vec<f32>, f32)| {
            let wanted =
                sources.clone().map(|(character, fallback)| Wanted { character, distances, fallback });
            let content = fusion.fuse(basis, &network.generator.encoder, &Vec::from_iter(wanted));
            if *share == 1.0 { content } else { content.map(|map| map * *share) }
        };
        self.distances.iter().map(part).reduce(Content::plus).expect("a style has distances")
    }
}

impl MethodStyle for CfStyle {
    fn draw(&self, sources: &[Sample]) -> Vec<Glyph> {
        let content = self.content(sources.iter().map(|source| (source.character, &source.glyph)));
        from_pictures(self.model.network.generator.mixer.forward(content, self.vector.clone()).pictures)
    }

    fn interpolate(&self, other: &dyn MethodStyle, share: f32) -> Option<Box<dyn MethodStyle>> {
        let other: &Self = other.downcast_ref()?;
        let parts = [(self, 1.0 - share), (other, share)].into_iter().flat_map(|(style, share)| {
            style.distances.iter().map(move |(distances, own)| (distances.clone(), own * share))
        });
        let vector = lerp(self.vector.clone(), other.vector.clone(), share);
        Some(Box::new(Self { model: self.model.clone(), vector, distances: parts.collect() }))
    }

    /// Iterative style-vector refinement (ISR).
    fn adapt(
        &mut self,
        references: &[Pair],
        adaptation: Adaptation,
        observer: &Observer,
    ) -> Result<(), Cancelled> {
        let Fusion { projection, projection_weight, refinement_steps, refinement_rate, .. } =
            self.model.fusion;
        let steps = adaptation.steps.min(refinement_steps);
        if steps == 0 {
            return Ok(());
        }
        let network = &self.model.network;
        let device = self.vector.device();
        let references = Vec::from_iter(spread(references, USED));
        let batch = |pairs: &[&Pair]| {
            let content = self.content(pairs.iter().map(|pair| (pair.character, &pair.source)));
            let targets = network.config().pictures(pairs.iter().map(|pair| &pair.target), &device);
            (content, targets, IMAGE_WEIGHT * pairs.len() as f32 / references.len() as f32)
        };
        let batches = Vec::from_iter(references.chunks(batch_size(network.config().size)).map(batch));
        let projections = ProjectionLoss::new(network.config().size, &device);

        let vector = Param::from_tensor(self.vector.clone());
        let mut weights = Weights::of(&vector);
        let mut optimiser = Optimiser::new(OPTIMISER, &weights);
        for step in 0..steps {
            let mut grads = weights.scaled(DECAY);
            for (content, targets, weight) in &batches {
                observer.check()?;
                let vector = weights.put_into(vector.clone()).train();
                let generated = network.generator.mixer.forward(content.clone(), vector.val()).pictures;
                let spread = projections.forward(projection, generated.clone(), targets.clone());
                let loss = mean_difference(generated, targets.clone()) + spread * projection_weight;
                grads = grads.plus(&Weights::gradients(&vector, &(loss * *weight).backward()));
            }
            optimiser.step(&mut weights, &grads, step as u64, |_| refinement_rate);
            observer.report(Stage::Adapting, step + 1, steps)?;
        }
        self.vector = weights.put_into(vector).val();
        Ok(())
    }
}
