//! One step of LF-Font's generator, its discriminator and its component classifier.

use super::recipe::{LossWeights, Recipe};
use crate::learner::Learner;
use crate::schedule::Rates;
use crate::terms::Terms;
use crate::trainer::Losses;
use burn::tensor::Tensor;
use fontgen_data::Glyph;
use fontgen_models::lf_font::{ComponentClassifier, Discriminator, DiscriminatorOutput, LfFont, Rows};
use fontgen_models::nn::losses::{cross_entropy, hinge, mean_difference};
use fontgen_models::nn::{Dropout, Weights};
use fontgen_models::{Device, ModelError};

/// Real glyphs, with the discriminator's class for each one's font.
pub(super) struct Glyphs<'a> {
    pub(super) glyphs: Vec<Glyph>,
    pub(super) fonts: Vec<usize>,
    pub(super) components: Vec<&'a [u16]>,
}

pub(super) struct Inputs<'a> {
    pub(super) references: Glyphs<'a>,
    pub(super) targets: Glyphs<'a>,
    /// The targets' characters in the source font, and as the discriminator's classes.
    pub(super) sources: Vec<Glyph>,
    pub(super) characters: Vec<usize>,
    pub(super) is_factorised: bool,
}

pub(super) struct GanTrainer {
    weights: LossWeights,
    /// With its factors in both phases, so that the state keeps its shape.
    generator: Learner<LfFont>,
    classifier: Learner<ComponentClassifier>,
    discriminator: Learner<Discriminator>,
}

fn in_phase(network: LfFont, is_factorised: bool) -> LfFont {
    if is_factorised { network } else { network.without_factors() }
}

impl GanTrainer {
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
            classifier: recipe
                .optimisers
                .classifier
                .learner()
                .init(ComponentClassifier::new(&network, seed.wrapping_add(1))),
            generator: recipe.optimisers.generator.learner().averaging().init(network),
            discriminator: recipe.optimisers.discriminator.learner().init(discriminator),
        })
    }

    pub(super) fn step(&mut self, inputs: &Inputs, rates: Rates, dropout: &mut Dropout) -> Losses {
        let Inputs { references, targets, sources, characters, is_factorised } = inputs;
        let whole = self.generator.trainable();
        let classifier = self.classifier.trainable();
        let generator = in_phase(whole.clone(), *is_factorised);
        let rows = generator.encode(generator.pictures(&references.glyphs), &references.components);
        let wanted = Vec::from_iter(targets.fonts.iter().copied().zip(targets.components.iter().copied()));
        let generated = generator
            .decode(generator.styles(&rows, &references.fonts, &wanted), generator.pictures(sources));

        let real = generator.pictures(&targets.glyphs);
        let classes = [&targets.fonts[..], characters];
        let (on_real, discriminator_losses) =
            self.discriminator_step([real.clone(), generated.clone().without_autodiff()], classes, rates);
        let on_generated =
            self.discriminator.frozen().spectrally_normalised().forward(generated.clone(), classes);

        let mut class_loss = |network: &LfFont, classifier: &ComponentClassifier, rows: &Rows| {
            let components = Vec::from_iter(rows.labels.iter().filter_map(|(_, id)| id.map(usize::from)));
            let mut logits = || classifier.forward(network.own_features(rows), Some(dropout));
            (!components.is_empty()).then(|| cross_entropy(logits(), &components))
        };
        let weights = self.weights;
        let mut terms = Terms::default();
        terms.add("adversarial", weights.adversarial, || {
            -Tensor::cat(on_generated.logits.map(Tensor::mean).into(), 0).sum()
        });
        terms.add("pixels", weights.pixels, || mean_difference(generated.clone(), real));
        terms.add("feature_matching", weights.feature_matching, || {
            let layers = on_generated.features.into_iter().zip(on_real.features);
            Tensor::cat(
                layers.map(|(generated, real)| mean_difference(generated, real.without_autodiff())).collect(),
                0,
            )
            .mean()
        });
        terms.add_if("reference_class", weights.reference_class, || {
            class_loss(&generator, &classifier, &rows)
        });
        terms.add_if("generated_class", weights.generated_class, || {
            let frozen = in_phase(self.generator.frozen(), *is_factorised);
            class_loss(&frozen, &self.classifier.frozen(), &frozen.encode(generated, &targets.components))
        });
        terms
            .add_if("consistency", weights.consistency, || generator.inconsistency(&rows, &references.fonts));

        let grads = terms.backward();
        let norm = self.generator.update(&whole, &grads, rates);
        self.classifier.update(&classifier, &grads, rates);
        terms.report(discriminator_losses, norm)
    }

    /// The discriminator's step on real and generated pictures. Also gives what it said of the real ones before.
    fn discriminator_step(
        &mut self,
        pictures: [Tensor<4>; 2],
        classes: [&[usize]; 2],
        rates: Rates,
    ) -> (DiscriminatorOutput, Losses) {
        let discriminator = self.discriminator.trainable();
        let normalised = discriminator.spectrally_normalised();
        let [real, generated] = pictures.map(|pictures| normalised.forward(pictures, classes));
        let [font, character] =
            [0, 1].map(|head| hinge(real.logits[head].clone(), generated.logits[head].clone()));
        let mut terms = Terms::default();
        terms.add("discriminator", 1.0, || font + character);
        self.discriminator.update(&discriminator, &terms.backward(), rates);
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
