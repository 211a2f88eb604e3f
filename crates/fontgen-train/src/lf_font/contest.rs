//! One round between LF-Font's generator and its discriminator, with the component classifier.

use super::recipe::{LossWeights, Recipe};
use crate::learner::Learner;
use crate::schedule::Pace;
use crate::terms::Terms;
use crate::trainer::Losses;
use burn::tensor::Tensor;
use fontgen_data::Glyph;
use fontgen_models::lf_font::{Classifier, Discriminator, LfFont, Rows, Verdict};
use fontgen_models::losses::{cross_entropy, hinge, mean_difference};
use fontgen_models::{Device, ModelError, Training, Weights};

/// Real glyphs, with the discriminator's class for each one's font.
pub(super) struct Glyphs<'a> {
    pub(super) glyphs: Vec<Glyph>,
    pub(super) fonts: Vec<usize>,
    pub(super) components: Vec<&'a [u16]>,
}

pub(super) struct Round<'a> {
    pub(super) references: Glyphs<'a>,
    pub(super) targets: Glyphs<'a>,
    /// The targets' characters in the source font, and as the discriminator's classes.
    pub(super) sources: Vec<Glyph>,
    pub(super) characters: Vec<usize>,
    pub(super) is_factorised: bool,
}

pub(super) struct Contest {
    weights: LossWeights,
    /// With its factors in both phases, so that the state keeps its shape.
    generator: Learner<LfFont>,
    classifier: Learner<Classifier>,
    discriminator: Learner<Discriminator>,
}

fn in_phase(network: LfFont, is_factorised: bool) -> LfFont {
    if is_factorised { network } else { network.without_factors() }
}

impl Contest {
    /// `classes` are the numbers of fonts and of characters.
    pub(super) fn new(
        network: LfFont,
        recipe: &Recipe,
        classes: [usize; 2],
        seed: u64,
        device: &Device,
    ) -> Result<Self, ModelError> {
        let discriminator = recipe.discriminator.init(classes, seed, device)?;
        Ok(Self {
            weights: recipe.losses,
            classifier: Learner::new(
                Classifier::new(&network, seed.wrapping_add(1)),
                recipe.optimisers.classifier,
            ),
            generator: Learner::averaging(network, recipe.optimisers.generator),
            discriminator: Learner::new(discriminator, recipe.optimisers.discriminator),
        })
    }

    pub(super) fn round(&mut self, round: &Round, pace: Pace, training: &Training) -> Losses {
        let Round { references, targets, sources, characters, is_factorised } = round;
        let (whole, classifier) = (self.generator.trainable(), self.classifier.trainable());
        let generator = in_phase(whole.clone(), *is_factorised);
        let rows =
            generator.encode(generator.pictures(&references.glyphs), &references.components, Some(training));
        let wanted = Vec::from_iter(targets.fonts.iter().copied().zip(targets.components.iter().copied()));
        let made = generator
            .decode(generator.styles(&rows, &references.fonts, &wanted), generator.pictures(sources));

        let (real, classes) = (generator.pictures(&targets.glyphs), [&targets.fonts[..], characters]);
        let (on_real, judged) =
            self.judge([real.clone(), made.clone().without_autodiff()], classes, pace, training);
        let on_made = self.discriminator.frozen().normalised(training).forward(made.clone(), classes);

        let misnamed = |network: &LfFont, classifier: &Classifier, rows: &Rows| {
            let components = Vec::from_iter(rows.labels.iter().filter_map(|(_, id)| id.map(usize::from)));
            let logits = || classifier.forward(network.own_features(rows), Some(training));
            (!components.is_empty()).then(|| cross_entropy(logits(), &components))
        };
        let (weights, mut terms) = (self.weights, Terms::default());
        terms.add("adversarial", weights.adversarial, || {
            -Tensor::cat(on_made.logits.map(Tensor::mean).into(), 0).sum()
        });
        terms.add("pixels", weights.pixels, || mean_difference(made.clone(), real));
        terms.add("feature_matching", weights.feature_matching, || {
            let layers = on_made.features.into_iter().zip(on_real.features);
            Tensor::cat(
                layers.map(|(made, real)| mean_difference(made, real.without_autodiff())).collect(),
                0,
            )
            .mean()
        });
        terms.add_if("reference_class", weights.reference_class, || misnamed(&generator, &classifier, &rows));
        terms.add_if("generated_class", weights.generated_class, || {
            let frozen = in_phase(self.generator.frozen(), *is_factorised);
            misnamed(&frozen, &self.classifier.frozen(), &frozen.encode(made, &targets.components, None))
        });
        terms
            .add_if("consistency", weights.consistency, || generator.inconsistency(&rows, &references.fonts));

        let grads = terms.backward();
        let norm = self.generator.update(&whole, &grads, training, pace);
        self.classifier.update(&classifier, &grads, training, pace);
        terms.report(judged, norm)
    }

    /// The discriminator's step on real and made pictures. Also gives what it said of the real ones before.
    fn judge(
        &mut self,
        pictures: [Tensor<4>; 2],
        classes: [&[usize]; 2],
        pace: Pace,
        training: &Training,
    ) -> (Verdict, Losses) {
        let discriminator = self.discriminator.trainable();
        let normalised = discriminator.normalised(training);
        let [real, made] = pictures.map(|pictures| normalised.forward(pictures, classes));
        let [font, character] =
            [0, 1].map(|head| hinge(real.logits[head].clone(), made.logits[head].clone()));
        let mut terms = Terms::default();
        terms.add("discriminator", 1.0, || font + character);
        self.discriminator.update(&discriminator, &terms.backward(), training, pace);
        (real, terms.values())
    }

    /// Each phase has its own optimisers and its own average.
    pub(super) fn restart(&mut self) {
        self.generator.restart();
        self.classifier.restart();
        self.discriminator.restart();
    }

    /// The averaged generator.
    pub(super) fn network(&self, is_factorised: bool) -> LfFont {
        in_phase(self.generator.averaged(), is_factorised)
    }

    pub(super) fn state(&self) -> Weights {
        Weights::nest([
            ("generator", &self.generator.state()),
            ("classifier", &self.classifier.state()),
            ("discriminator", &self.discriminator.state()),
        ])
    }

    pub(super) fn restore(&mut self, state: &Weights) {
        self.generator.restore(&state.part("generator"));
        self.classifier.restore(&state.part("classifier"));
        self.discriminator.restore(&state.part("discriminator"));
    }
}
