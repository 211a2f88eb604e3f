//! Trains classifiers of glyphs, as LF-Font's paper does: a ResNet, by AdamP on a cosine schedule.

mod augmentation;
mod font_mix;
mod recognition;

pub(crate) use augmentation::Augmentation;
pub use font_mix::FontMixFolder;
pub use recognition::{Recognition, RecognitionScores};

use crate::{EvalError, Pretrained, Progress};
use burn::tensor::{Tensor, TensorData, activation::log_softmax};
use fontgen_data::Pack;
use fontgen_models::import::Checkpoint;
use fontgen_models::vision::{Classifier, Labels, ResNetConfig};
use fontgen_models::{Device, ModelError, Optimiser, OptimiserConfig, Sample, Training, Weights};
use fontgen_train::Preset;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};
use rayon::prelude::*;

const OPTIMISER: OptimiserConfig = OptimiserConfig::adam([0.9, 0.99]);

/// How classifiers are trained. Start from [`ClassifierRecipe::new`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClassifierRecipe {
    /// The network's sizes.
    pub network: ResNetConfig,
    /// ImageNet weights to start from, such as `timm/resnet50.a1_in1k`.
    pub pretrained: Option<Pretrained>,
    /// Glyphs in a step.
    pub batch: usize,
    /// The rate at the start.
    pub learning_rate: f64,
    /// `None` is as many epochs as the paper's: 20 for evaluation, and 90 for recognition.
    pub steps: Option<usize>,
}

/// What a classifier learns from.
pub(crate) struct Lesson<'a> {
    pub(crate) pack: &'a Pack,
    pub(crate) labels: Labels,
    /// For each class, which are all equally likely, some fonts with a character of theirs.
    pub(crate) examples: Vec<Vec<(usize, char)>>,
    pub(crate) epochs: usize,
    pub(crate) stage: &'static str,
}

impl ClassifierRecipe {
    /// `Paper` is ResNet-50, for a GPU. `Small` trains in minutes on a CPU.
    pub fn new(preset: Preset) -> Self {
        match preset {
            Preset::Paper => Self {
                network: ResNetConfig::resnet50(),
                pretrained: None,
                batch: 64,
                learning_rate: 2e-4,
                steps: None,
            },
            Preset::Small => {
                let network = ResNetConfig { stages: vec![[32, 1], [64, 1], [96, 1]], bottleneck: false };
                Self { network, pretrained: None, batch: 64, learning_rate: 4e-3, steps: Some(2500) }
            }
        }
    }

    pub(crate) fn check(&self) -> Result<(), ModelError> {
        ModelError::check_range("batch", self.batch, 4..=4096)?;
        ModelError::check_range("learning_rate", self.learning_rate, 0.0..=1.0)?;
        ModelError::check_range("classifier steps", self.steps.unwrap_or(1), 1..=1 << 30)
    }

    pub(crate) fn steps_for(&self, lesson: &Lesson) -> usize {
        let glyphs: usize = lesson.examples.iter().map(Vec::len).sum();
        self.steps.unwrap_or((lesson.epochs * glyphs).div_ceil(self.batch))
    }

    pub(crate) fn train(
        &self,
        lesson: &Lesson,
        augmentation: Augmentation,
        seed: u64,
        device: &Device,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Classifier, EvalError> {
        let (classes, steps) = (lesson.examples.len(), self.steps_for(lesson));
        let mut network = self.network.init(classes, seed, device)?;
        if let Some(pretrained) = &self.pretrained {
            network = network.pretrained(&Checkpoint::read(&pretrained.fetch(progress)?)?)?;
        }
        let (mut weights, mut random) = (Weights::of(&network), ChaCha8Rng::seed_from_u64(seed));
        let mut optimiser = Optimiser::new(OPTIMISER, &weights);
        for step in 0..steps {
            let own = Vec::from_iter((0..self.batch).map(|_| random.random_range(0..classes)));
            let chosen = own
                .iter()
                .map(|&class| *lesson.examples[class].choose(&mut random).expect("a class has examples"));
            let (mut glyphs, mut targets) = (Vec::new(), vec![0.0; self.batch * classes]);
            let mixed = augmentation.apply(samples(lesson.pack, &Vec::from_iter(chosen))?, &mut random)?;
            for ((glyph, label), target) in mixed.into_iter().zip(targets.chunks_mut(classes)) {
                target[own[label.from]] += 1.0 - label.share;
                target[own[label.to]] += label.share;
                glyphs.push(glyph);
            }

            let (trained, training) = (weights.put_into_trainable(network.clone()), Training::new(0));
            let logits =
                trained.logits(trained.features(Classifier::pictures(&glyphs, device), Some(&training)));
            let targets = Tensor::from_data(TensorData::new(targets, [self.batch, classes]), device);
            let grads = Weights::gradients(
                &trained,
                &(-(log_softmax(logits, 1) * targets).sum_dim(1).mean()).backward(),
            );
            let rate =
                self.learning_rate * (std::f64::consts::FRAC_PI_2 * step as f64 / steps as f64).cos().powi(2);
            if !optimiser.projected_step(&mut weights, &grads, step as u64, rate).is_finite() {
                return Err(EvalError::Diverged);
            }
            weights = weights.with_statistics(&trained, &training);
            progress(Progress { stage: lesson.stage, done: step + 1, total: steps });
        }
        Ok(Classifier {
            config: self.network.clone(),
            labels: lesson.labels.clone(),
            network: weights.put_into(network),
        })
    }
}

/// Reads glyphs that the fonts are known to have.
pub(crate) fn samples(pack: &Pack, wanted: &[(usize, char)]) -> Result<Vec<Sample>, EvalError> {
    let read = |&(font, character): &(usize, char)| {
        Ok(Sample { character, glyph: pack.glyph(font, character)?.expect("the font lists the character") })
    };
    wanted.par_iter().map(read).collect()
}
