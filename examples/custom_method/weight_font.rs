//! A whole method in one file. Its style is one number: how much more ink the references have than their sources.

use fontgen_models::burn::{self, Tensor, module::Module, tensor::activation};
use fontgen_models::data::Glyph;
use fontgen_models::data::settings::{SettingError, check_range};
use fontgen_models::nn::{Conv, ConvConfig, Init, Initialiser, OptimiserConfig, Weights, losses};
use fontgen_models::nn::{pair_tensors, to_glyphs, to_tensor};
use fontgen_models::{Device, FontModel, Method, MethodStyle, Model, ModelError, Pair, Sample};
use fontgen_train::{ChaCha8Rng, Config, Corpus, Labelled, Learner, LearnerConfig, Losses, Preset};
use fontgen_train::{Requirements, Schedule, Terms, TrainError, Trainer};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The `[model]` settings.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct WeightFontConfig {
    size: usize,
    channels: usize,
}

impl WeightFontConfig {
    fn init(self, seed: u64, device: &Device) -> Result<WeightFont, SettingError> {
        check_range("channels", self.channels, 1..=256)?;
        let init = &mut Init::new(seed, device);
        Ok(WeightFont {
            hidden: ConvConfig::new([2, self.channels], 5).init(init),
            output: ConvConfig::new([self.channels, 1], 3).with_initialiser(Initialiser::ZEROS).init(init),
            config: self,
        })
    }
}

#[derive(Module, Debug)]
pub(crate) struct WeightFont {
    hidden: Conv,
    output: Conv,
    #[module(skip)]
    config: WeightFontConfig,
}

impl WeightFont {
    /// Untrained, it draws its sources unchanged.
    fn logits(&self, sources: Tensor<4>, boldness: f32) -> Tensor<4> {
        let input = Tensor::cat(vec![sources.clone(), sources.full_like(boldness)], 3);
        self.output.forward(activation::relu(self.hidden.forward(input))) + (sources - 0.5) * 8.0
    }
}

fn boldness(references: &[Pair]) -> f32 {
    let source: f32 = references.iter().flat_map(|pair| pair.source.coverage()).sum();
    let target: f32 = references.iter().flat_map(|pair| pair.target.coverage()).sum();
    (target / source).ln()
}

// These two traits are all that `fontgen-engine` and `fontgen-eval` need.

impl FontModel for WeightFont {
    fn method(&self) -> Method {
        WeightTrainer::METHOD
    }

    fn size(&self) -> usize {
        self.config.size
    }

    fn settings(&self) -> serde_json::Value {
        serde_json::json!(self.config)
    }

    fn weights(&self) -> Weights {
        Weights::of(self)
    }

    fn device(&self) -> Device {
        self.devices().remove(0)
    }

    fn read_style(&self, references: &[Pair]) -> Box<dyn MethodStyle> {
        Box::new(WeightStyle { network: self.valid(), boldness: boldness(references) })
    }
}

struct WeightStyle {
    network: WeightFont,
    boldness: f32,
}

impl MethodStyle for WeightStyle {
    fn draw(&self, sources: &[Sample]) -> Vec<Glyph> {
        let sources = to_tensor(sources.iter().map(|source| &source.glyph), &self.network.device());
        to_glyphs(activation::sigmoid(self.network.logits(sources, self.boldness)))
    }
}

// And this one is all that `fontgen-train` needs.

/// The `[recipe]` settings.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Recipe {
    batch: usize,
    learning_rate: f64,
}

pub(crate) struct WeightTrainer {
    learner: Learner<WeightFont>,
    batch: usize,
    steps: u64,
}

impl Trainer for WeightTrainer {
    type Network = WeightFontConfig;
    type Recipe = Recipe;

    const METHOD: Method = Method::Custom("weight-font");

    fn preset(_: Preset) -> Config<Self> {
        Config::new(
            1000,
            WeightFontConfig { size: 64, channels: 8 },
            Recipe { batch: 8, learning_rate: 0.02 },
        )
    }

    fn requirements(recipe: &Recipe) -> Result<Requirements, TrainError> {
        check_range("batch", recipe.batch, 1..=256)?;
        Ok(Requirements::new(recipe.batch, Labelled::Required))
    }

    fn new(
        config: &Config<Self>,
        init: Option<&Model>,
        _: &Corpus,
        device: &Device,
    ) -> Result<Self, TrainError> {
        let mut network = config.model.init(config.seed, device)?;
        if let Some(init) = init {
            network = init.weights().put_into(network);
        }
        let learner = LearnerConfig::new(config.recipe.learning_rate, OptimiserConfig::adam([0.9, 0.99]));
        Ok(Self {
            learner: learner.averaging().init(network),
            batch: config.recipe.batch,
            steps: config.steps,
        })
    }

    fn step(&mut self, step: u64, corpus: &Corpus, random: &mut ChaCha8Rng) -> Result<Losses, TrainError> {
        let font = corpus.one_script(random).any_font(random);
        let mut pairs = Vec::new();
        for _ in 0..self.batch {
            pairs.push(corpus.pair(font, font.nearest_source(), font.any_character(random))?);
        }
        let network = self.learner.trainable();
        let (sources, targets) = pair_tensors(&pairs, &network.device());
        let (pixels, _) = losses::drawing_errors(network.logits(sources, boldness(&pairs)), targets);

        let terms = Terms::from_iter([("pixels", pixels)]);
        let norm = self.learner.update(&network, &terms.backward(), Schedule::CONSTANT.at(step, self.steps));
        Ok(terms.report(Vec::new(), norm))
    }

    fn state(&self) -> Weights {
        self.learner.state()
    }

    fn restore(&mut self, state: &Weights, _: &Corpus) -> Result<(), TrainError> {
        self.learner.restore(state);
        Ok(())
    }

    fn model(&self) -> Model {
        Model::custom(self.learner.averaged())
    }

    fn load(path: &Path, device: &Device) -> Result<Model, ModelError> {
        Model::load_custom(path, device, |config: WeightFontConfig| config.init(0, device))
    }
}
