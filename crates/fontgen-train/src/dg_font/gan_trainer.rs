//! One step of DG-Font's generator and its discriminator. CF-Font takes the same step.

use super::Recipe;
use crate::learner::Learner;
use crate::schedule::Rates;
use crate::terms::Terms;
use crate::trainer::Losses;
use burn::tensor::{Int, Tensor};
use fontgen_data::Glyph;
use fontgen_models::dg_font::{Content, ContentEncoder, DgFont, Discriminator, Generator, StyleEncoder};
use fontgen_models::nn::Weights;
use fontgen_models::nn::losses::{hinge, mean_difference};
use fontgen_models::{Device, ModelError};
use rand::Rng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

/// Real glyphs, each with the discriminator's head for its font.
pub(crate) struct Batch {
    pub(crate) glyphs: Vec<Glyph>,
    pub(crate) fonts: Vec<usize>,
}

/// What CF-Font changes.
#[derive(Default)]
pub(crate) struct Variation<'a> {
    /// The batch's content, in place of that of its own pictures. There is then no content loss.
    pub(crate) content: Option<&'a dyn Fn(&ContentEncoder) -> Content>,
    /// Joins L1 in the image loss. It gets the reconstructions and the real pictures.
    pub(crate) projection: Option<&'a dyn Fn(Tensor<4>, Tensor<4>) -> Tensor<1>>,
}

pub(crate) struct GanTrainer {
    network: DgFont,
    recipe: Recipe,
    steps: u64,
    device: Device,
    generator: Learner<Generator>,
    style_encoder: Learner<StyleEncoder>,
    discriminator: Learner<Discriminator>,
}

impl GanTrainer {
    /// `seed` starts the discriminator, which has a head for each of `fonts`.
    pub(crate) fn new(
        network: DgFont,
        recipe: Recipe,
        fonts: usize,
        [seed, steps]: [u64; 2],
        device: &Device,
    ) -> Result<Self, ModelError> {
        let discriminator = recipe.discriminator.init(network.config(), fonts, !seed, device)?;
        Ok(Self {
            generator: recipe.optimisers.generator.learner().averaging().init(network.generator.clone()),
            style_encoder: recipe
                .optimisers
                .style_encoder
                .learner()
                .averaging()
                .init(network.style_encoder.clone()),
            discriminator: recipe.optimisers.discriminator.learner().init(discriminator),
            network,
            recipe,
            steps,
            device: device.clone(),
        })
    }

    /// The releases draw twice, before and after the discriminator's step. Nothing that draws changes
    /// in between, so once is the same.
    pub(crate) fn step(
        &mut self,
        step: u64,
        batch: &Batch,
        variation: Variation,
        random: &mut ChaCha8Rng,
    ) -> Losses {
        let rates = self.recipe.schedule.at(step, self.steps);
        // Skipping one number lets a seed repeat the runs that made the models in `models/`.
        random.next_u64();
        let real = self.network.config().pictures(&batch.glyphs, &self.device);
        let mut references = Vec::from_iter(0..batch.fonts.len());
        references.shuffle(random);
        let reference_fonts = Vec::from_iter(references.iter().map(|&item| batch.fonts[item]));

        let generator = self.generator.trainable();
        let style_encoder = self.style_encoder.trainable();
        let Generator { encoder, mixer } = &generator;
        let content =
            variation.content.map_or_else(|| encoder.of_glyphs(&batch.glyphs), |fuse| fuse(encoder));
        let styles = style_encoder.forward(real.clone());
        let reference_styles =
            styles.clone().select(0, Tensor::<1, Int>::from_data(&references[..], &self.device));
        let generated = mixer.forward(content.clone(), reference_styles);

        let fake = generated.pictures.clone().without_autodiff();
        let discriminator_losses =
            self.discriminator_step([(real.clone(), &batch.fonts), (fake, &reference_fonts)], rates);

        let rebuilt = mixer.forward(content.clone(), styles).pictures;
        let discriminator = self.discriminator.frozen();
        let weights = self.recipe.losses;
        let logit = |pictures: &Tensor<4>, fonts| {
            Discriminator::logits(discriminator.scores(pictures.clone()), fonts).mean()
        };
        let mut terms = Terms::default();
        terms.add("adversarial", weights.adversarial, || {
            -(logit(&generated.pictures, &reference_fonts) + logit(&rebuilt, &batch.fonts))
        });
        terms.add("image", weights.image, || mean_difference(rebuilt.clone(), real.clone()));
        if let Some(projection) = variation.projection {
            terms.add("projection", weights.image, || projection(rebuilt, real));
        }
        let content_weight = if variation.content.is_some() { 0.0 } else { weights.content };
        terms.add("content", content_weight, || {
            mean_difference(encoder.forward(generated.pictures.clone()).deep, content.deep)
        });
        terms.add("offset", weights.offset, || generated.mean_offset());

        let grads = terms.backward();
        let norm = self.generator.update(&generator, &grads, rates);
        self.style_encoder.update(&style_encoder, &grads, rates);
        terms.report(discriminator_losses, norm)
    }

    /// The discriminator's step.
    fn discriminator_step(&mut self, [real, fake]: [(Tensor<4>, &[usize]); 2], rates: Rates) -> Losses {
        let discriminator = self.discriminator.trainable();
        let logits = |(pictures, fonts)| Discriminator::logits(discriminator.scores(pictures), fonts);
        let Recipe { r1_every, losses, .. } = self.recipe;
        let r1_weight = if rates.step.is_multiple_of(r1_every) { losses.r1 * r1_every as f64 } else { 0.0 };

        let mut terms = Terms::default();
        let mut real_logits = None;
        terms.add("r1", r1_weight, || {
            let (found, r1) =
                discriminator.logits_and_r1(real.0.clone(), |scores| Discriminator::logits(scores, real.1));
            real_logits = Some(found);
            r1
        });
        terms.add("discriminator", 1.0, || hinge(real_logits.unwrap_or_else(|| logits(real)), logits(fake)));
        self.discriminator.update(&discriminator, &terms.backward(), rates);
        terms.values()
    }

    /// The averaged networks.
    pub(crate) fn network(&self) -> DgFont {
        let mut network = self.network.clone();
        network.generator = self.generator.averaged();
        network.style_encoder = self.style_encoder.averaged();
        network
    }

    pub(crate) fn state(&self) -> Weights {
        Weights::nest([
            ("generator", &self.generator.state()),
            ("style_encoder", &self.style_encoder.state()),
            ("discriminator", &self.discriminator.state()),
        ])
    }

    pub(crate) fn restore(&mut self, state: &Weights) {
        self.generator.restore(&state.part("generator"));
        self.style_encoder.restore(&state.part("style_encoder"));
        self.discriminator.restore(&state.part("discriminator"));
    }
}
