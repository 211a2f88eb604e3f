//! LF-FontMix's experiment: how well characters are recognised from a few images of each.

use super::font_mix::open_mixer;
use super::{Augmentation, ClassifierRecipe, TrainingSet, samples};
use crate::EvalError;
use crate::designs::{Design, designs};
use crate::vision::Labels;
use fontgen_data::settings::check_range;
use fontgen_data::{CharSet, Observer, Pack, Split, Stage};
use fontgen_engine::Engine;
use fontgen_models::Device;
use rand::{SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};
use serde::Serialize;
use std::path::PathBuf;

/// Trains one recogniser with no augmentation, one with CutMix and one with LF-FontMix.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recognition {
    /// The second-phase LF-Font that mixes.
    pub model: PathBuf,
    /// How many characters to tell apart.
    pub characters: usize,
    /// Images of each to learn from, each of another training design.
    pub images: usize,
}

/// The outcome of a [`Recognition`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RecognitionScores {
    /// How many characters were told apart.
    pub characters: usize,
    /// Images of each that were learned from.
    pub images: usize,
    /// Training steps of each recogniser.
    pub steps: usize,
    /// Real glyphs of the held-out designs that they were tried on.
    pub tested: usize,
    /// Each augmentation, and the percentage that was read rightly with it.
    pub accuracies: Vec<(&'static str, f64)>,
}

/// A [`Recognition`] that can no longer be refused.
pub(crate) struct Experiment<'a> {
    engine: Engine,
    set: TrainingSet<'a>,
    /// Each glyph to be read, and its class.
    tests: Vec<((usize, char), usize)>,
}

impl Recognition {
    /// Five images of each of 300 characters.
    pub fn new(model: impl Into<PathBuf>) -> Self {
        Self { model: model.into(), characters: 300, images: 5 }
    }

    /// The characters are among `seen`.
    pub(crate) fn prepare<'a>(
        &self,
        pack: &'a Pack,
        seen: &CharSet,
        seed: u64,
        device: &Device,
    ) -> Result<Experiment<'a>, EvalError> {
        check_range("recognition characters", self.characters, 2..=100_000)?;
        check_range("images", self.images, 1..=1000)?;
        let (engine, letters) = open_mixer(&self.model, device)?;
        let designs = designs(pack, |character| letters.contains(&character));
        let holders = |split, character| {
            let fonts = designs.iter().filter(|design| design.split == split).map(Design::typical_font);
            Vec::from_iter(
                fonts.filter(|&font| pack.fonts()[font].has(character)).map(|font| (font, character)),
            )
        };
        let is_usable =
            |&c: &char| holders(Split::Train, c).len() >= self.images && !holders(Split::Test, c).is_empty();
        let usable = Vec::from_iter(letters.intersection(seen).copied().filter(is_usable));
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        if usable.len() < self.characters {
            let Self { characters, images, .. } = self;
            let found = usable.len();
            let lack = format!(
                "recognition needs {characters} characters that {images} training designs and a held-out one have, and there are {found}"
            );
            return Err(EvalError::SmallPack { path: pack.path().to_owned(), lack });
        }
        let chosen = Vec::from_iter(usable.sample(&mut random, self.characters).copied());
        let set = TrainingSet {
            pack,
            labels: Labels { classes: chosen.iter().map(char::to_string).collect(), held_out: Vec::new() },
            examples: chosen
                .iter()
                .map(|&c| holders(Split::Train, c).sample(&mut random, self.images).copied().collect())
                .collect(),
            epochs: 90,
            stage: Stage::TrainingRecogniser,
        };
        let tests = chosen
            .iter()
            .enumerate()
            .flat_map(|(class, &c)| holders(Split::Test, c).into_iter().map(move |glyph| (glyph, class)));
        Ok(Experiment { engine, set, tests: tests.collect() })
    }
}

impl Experiment<'_> {
    pub(crate) fn run(
        &self,
        recipe: &ClassifierRecipe,
        seed: u64,
        device: &Device,
        observer: &Observer,
    ) -> Result<RecognitionScores, EvalError> {
        let Self { engine, set, tests } = self;
        let mut accuracies = Vec::new();
        for (name, augmentation) in [
            ("None", Augmentation::None),
            ("CutMix", Augmentation::CutMix),
            ("LF-FontMix", Augmentation::FontMix(engine)),
        ] {
            let classifier = recipe.train(set, augmentation, seed, device, observer)?;
            let mut right = 0;
            for chunk in tests.chunks(64) {
                let (wanted, classes): (Vec<_>, Vec<_>) = chunk.iter().copied().unzip();
                let glyphs =
                    Vec::from_iter(samples(set.pack, &wanted)?.into_iter().map(|sample| sample.glyph));
                right += classifier
                    .read(&glyphs)
                    .0
                    .into_iter()
                    .zip(classes)
                    .filter(|(read, class)| read == class)
                    .count();
            }
            accuracies.push((name, 100.0 * right as f64 / tests.len() as f64));
        }
        Ok(RecognitionScores {
            characters: set.examples.len(),
            images: set.examples[0].len(),
            steps: recipe.steps_for(set),
            tested: tests.len(),
            accuracies,
        })
    }
}
