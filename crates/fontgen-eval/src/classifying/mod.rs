//! Trains classifiers of glyphs, as LF-Font's paper does: a ResNet, by AdamP on a cosine schedule.

mod augmentation;
mod font_mix;
mod recognition;

pub(crate) use augmentation::Augmentation;
pub use font_mix::FontMixFolder;
pub use recognition::{Recognition, RecognitionScores};

use crate::vision::{Classifier, Labels, ResNetConfig};
use crate::{EvalError, Pretrained};
use burn::module::Module;
use burn::tensor::{Tensor, TensorData, activation::log_softmax};
use fontgen_data::settings::{SettingError, check_range};
use fontgen_data::{Observer, Pack, Stage};
use fontgen_models::import::WeightFile;
use fontgen_models::nn::{Optimiser, OptimiserConfig, Weights};
use fontgen_models::{Device, Sample};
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
pub(crate) struct TrainingSet<'a> {
    pub(crate) pack: &'a Pack,
    pub(crate) labels: Labels,
    /// For each class, which are all equally likely, some fonts with a character of theirs.
    pub(crate) examples: Vec<Vec<(usize, char)>>,
    pub(crate) epochs: usize,
    pub(crate) stage: Stage,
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
                let network = ResNetConfig::new(vec![[32, 1], [64, 1], [96, 1]]);
                Self { network, pretrained: None, batch: 64, learning_rate: 4e-3, steps: Some(2500) }
            }
        }
    }

    pub(crate) fn check(&self) -> Result<(), SettingError> {
        check_range("batch", self.batch, 4..=4096)?;
        check_range("learning_rate", self.learning_rate, 0.0..=1.0)?;
        check_range("classifier steps", self.steps.unwrap_or(1), 1..=1 << 30)
    }

    pub(crate) fn steps_for(&self, set: &TrainingSet) -> usize {
        let glyphs: usize = set.examples.iter().map(Vec::len).sum();
        self.steps.unwrap_or((set.epochs * glyphs).div_ceil(self.batch))
    }

    pub(crate) fn train(
        &self,
        set: &TrainingSet,
        augmentation: Augmentation,
        seed: u64,
        device: &Device,
        observer: &Observer,
    ) -> Result<Classifier, EvalError> {
        let classes = set.examples.len();
        let steps = self.steps_for(set);
        let mut network = self.network.init(classes, seed, device)?;
        if let Some(pretrained) = &self.pretrained {
            network = network.pretrained(&WeightFile::read(&pretrained.fetch(observer)?)?)?;
        }
        let mut weights = Weights::of(&network);
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut optimiser = Optimiser::new(OPTIMISER, &weights);
        for step in 0..steps {
            let own = Vec::from_iter((0..self.batch).map(|_| random.random_range(0..classes)));
            let chosen = own
                .iter()
                .map(|&class| *set.examples[class].choose(&mut random).expect("a class has examples"));
            let mut glyphs = Vec::new();
            let mut targets = vec![0.0; self.batch * classes];
            let mixed = augmentation.apply(samples(set.pack, &Vec::from_iter(chosen))?, &mut random)?;
            for ((glyph, label), target) in mixed.into_iter().zip(targets.chunks_mut(classes)) {
                target[own[label.from]] += 1.0 - label.share;
                target[own[label.to]] += label.share;
                glyphs.push(glyph);
            }

            let trained = weights.put_into(network.clone()).train();
            let logits = trained.logits(trained.features(Classifier::pictures(&glyphs, device)));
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
            weights = weights.with_untrained_of(&trained);
            observer.report(set.stage, step + 1, steps)?;
        }
        Ok(Classifier {
            config: self.network.clone(),
            labels: set.labels.clone(),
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
