//! One round between DG-Font's generator and its discriminator. CF-Font plays the same round.

use super::Recipe;
use crate::learner::Learner;
use crate::schedule::Pace;
use crate::terms::Terms;
use crate::trainer::Losses;
use burn::tensor::{Int, Tensor};
use fontgen_data::Glyph;
use fontgen_models::dg_font::{Content, ContentEncoder, DgFont, Discriminator, Generator, StyleEncoder};
use fontgen_models::losses::{hinge, mean_difference};
use fontgen_models::{Device, ModelError, Training, Weights};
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

pub(crate) struct Contest {
    network: DgFont,
    recipe: Recipe,
    steps: u64,
    device: Device,
    generator: Learner<Generator>,
    style_encoder: Learner<StyleEncoder>,
    discriminator: Learner<Discriminator>,
}

impl Contest {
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
            generator: Learner::averaging(network.generator.clone(), recipe.optimisers.generator),
            style_encoder: Learner::averaging(network.style_encoder.clone(), recipe.optimisers.style_encoder),
            discriminator: Learner::new(discriminator, recipe.optimisers.discriminator),
            network,
            recipe,
            steps,
            device: device.clone(),
        })
    }

    /// The releases draw twice, before and after the discriminator's step. Nothing that draws changes
    /// in between, so once is the same.
    pub(crate) fn round(
        &mut self,
        step: u64,
        batch: &Batch,
        variation: Variation,
        random: &mut ChaCha8Rng,
    ) -> Losses {
        let (pace, training) = (self.recipe.schedule.at(step, self.steps), Training::new(random.next_u64()));
        let real = self.network.config().pictures(&batch.glyphs, &self.device);
        let mut references = Vec::from_iter(0..batch.fonts.len());
        references.shuffle(random);
        let reference_fonts = Vec::from_iter(references.iter().map(|&item| batch.fonts[item]));

        let (generator, style_encoder) = (self.generator.trainable(), self.style_encoder.trainable());
        let Generator { encoder, mixer } = &generator;
        let content =
            variation.content.map_or_else(|| encoder.of_glyphs(&batch.glyphs), |fuse| fuse(encoder));
        let styles = style_encoder.forward(real.clone(), Some(&training));
        let reference_styles =
            styles.clone().select(0, Tensor::<1, Int>::from_data(&references[..], &self.device));
        let made = mixer.forward(content.clone(), reference_styles);

        let fake = made.pictures.clone().without_autodiff();
        let judged = self.judge([(real.clone(), &batch.fonts), (fake, &reference_fonts)], pace, &training);

        let rebuilt = mixer.forward(content.clone(), styles).pictures;
        let (discriminator, weights) = (self.discriminator.frozen(), self.recipe.losses);
        let logit = |pictures: &Tensor<4>, fonts| {
            Discriminator::logits(discriminator.scores(pictures.clone()), fonts).mean()
        };
        let mut terms = Terms::default();
        terms.add("adversarial", weights.adversarial, || {
            -(logit(&made.pictures, &reference_fonts) + logit(&rebuilt, &batch.fonts))
        });
        terms.add("image", weights.image, || mean_difference(rebuilt.clone(), real.clone()));
        if let Some(projection) = variation.projection {
            terms.add("projection", weights.image, || projection(rebuilt, real));
        }
        let content_weight = if variation.content.is_some() { 0.0 } else { weights.content };
        terms.add("content", content_weight, || {
            mean_difference(encoder.forward(made.pictures.clone()).deep, content.deep)
        });
        terms.add("offset", weights.offset, || made.mean_offset());

        let grads = terms.backward();
        let norm = self.generator.update(&generator, &grads, &training, pace);
        self.style_encoder.update(&style_encoder, &grads, &training, pace);
        terms.report(judged, norm)
    }

    /// The discriminator's step.
    fn judge(&mut self, [real, fake]: [(Tensor<4>, &[usize]); 2], pace: Pace, training: &Training) -> Losses {
        let discriminator = self.discriminator.trainable();
        let logits = |(pictures, fonts)| Discriminator::logits(discriminator.scores(pictures), fonts);
        let Recipe { r1_every, losses, .. } = self.recipe;
        let r1_weight = if pace.step.is_multiple_of(r1_every) { losses.r1 * r1_every as f64 } else { 0.0 };

        let (mut terms, mut real_logits) = (Terms::default(), None);
        terms.add("r1", r1_weight, || {
            let (found, r1) =
                discriminator.logits_and_r1(real.0.clone(), |scores| Discriminator::logits(scores, real.1));
            real_logits = Some(found);
            r1
        });
        terms.add("discriminator", 1.0, || hinge(real_logits.unwrap_or_else(|| logits(real)), logits(fake)));
        self.discriminator.update(&discriminator, &terms.backward(), training, pace);
        terms.values()
    }

    /// The averaged networks.
    pub(crate) fn network(&self) -> DgFont {
        let mut network = self.network.clone();
        (network.generator, network.style_encoder) =
            (self.generator.averaged(), self.style_encoder.averaged());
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
