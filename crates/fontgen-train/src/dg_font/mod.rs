//! DG-Font's training.

mod gan_trainer;
mod recipe;

pub(crate) use gan_trainer::{Batch, GanTrainer, Variation};
pub(crate) use recipe::Recipe;

use crate::config::Config;
use crate::corpus::Corpus;
use crate::trainer::{Labelled, Losses, Requirements, Trainer};
use crate::{Preset, TrainError};
use fontgen_models::dg_font::{DgFont, DgFontConfig};
use fontgen_models::nn::Weights;
use fontgen_models::{Device, Method, Model, ModelError};
use rand::rngs::ChaCha8Rng;

pub(crate) struct DgTrainer {
    gan: GanTrainer,
    recipe: Recipe,
}

/// New networks, or those of a DG-Font or CF-Font model.
pub(crate) fn starting_network(
    config: &DgFontConfig,
    seed: u64,
    init: Option<&Model>,
    device: &Device,
) -> Result<DgFont, ModelError> {
    let network = config.init(seed, device)?;
    Ok(match init {
        Some(Model::CfFont(model)) => Weights::of(model.network()).put_into(network),
        Some(model) => model.weights().put_into(network),
        None => network,
    })
}

impl Batch {
    /// Glyphs of any fonts and characters, in one script.
    pub(crate) fn unpaired(
        recipe: &Recipe,
        corpus: &Corpus,
        random: &mut ChaCha8Rng,
    ) -> Result<Self, TrainError> {
        let designs = corpus.one_script(random);
        let mut batch = Self { glyphs: Vec::new(), fonts: Vec::new() };
        for _ in 0..recipe.batch {
            let font = designs.any_font(random);
            batch
                .glyphs
                .push(corpus.target(font.index, font.often_simple_character(recipe.simple_share, random))?);
            batch.fonts.push(font.class);
        }
        Ok(batch)
    }
}

impl Trainer for DgTrainer {
    type Network = DgFontConfig;
    type Recipe = Recipe;

    const METHOD: Method = Method::DgFont;
    const STARTS_FROM: &[Method] = &[Method::DgFont, Method::CfFont];

    fn preset(preset: Preset) -> Config<Self> {
        let (model, recipe) = Recipe::preset(preset);
        Config::new(if preset == Preset::Paper { 250_000 } else { 5_000 }, model, recipe)
    }

    fn requirements(recipe: &Recipe) -> Result<Requirements, TrainError> {
        recipe.check()?;
        Ok(Requirements::new(1, Labelled::Optional))
    }

    fn new(
        config: &Config<Self>,
        init: Option<&Model>,
        corpus: &Corpus,
        device: &Device,
    ) -> Result<Self, TrainError> {
        let network = starting_network(&config.model, config.seed, init, device)?;
        let gan =
            GanTrainer::new(network, config.recipe, corpus.classes(), [config.seed, config.steps], device)?;
        Ok(Self { gan, recipe: config.recipe })
    }

    fn step(&mut self, step: u64, corpus: &Corpus, random: &mut ChaCha8Rng) -> Result<Losses, TrainError> {
        let batch = Batch::unpaired(&self.recipe, corpus, random)?;
        Ok(self.gan.step(step, &batch, Variation::default(), random))
    }

    fn state(&self) -> Weights {
        self.gan.state()
    }

    fn restore(&mut self, state: &Weights, _: &Corpus) -> Result<(), TrainError> {
        self.gan.restore(state);
        Ok(())
    }

    fn model(&self) -> Model {
        Model::DgFont(self.gan.network())
    }
}
