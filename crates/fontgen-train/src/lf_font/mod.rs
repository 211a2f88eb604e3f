//! LF-Font's training: first on each font's own components, then with factorised features.

mod batches;
mod gan_trainer;
mod recipe;

use crate::config::Config;
use crate::corpus::Corpus;
use crate::schedule::{Rates, Schedule, second_phase_start};
use crate::trainer::{Labelled, Losses, Requirements, Trainer};
use crate::{Preset, TrainError};
use batches::{Entry, Sampler};
use fontgen_data::settings::SettingError;
use fontgen_models::lf_font::{LfFont, LfFontConfig, StyleScope};
use fontgen_models::nn::{Dropout, Weights};
use fontgen_models::{Device, Method, Model};
use gan_trainer::{GanTrainer, Glyphs, Inputs};
use rand::{Rng, rngs::ChaCha8Rng};
use recipe::Recipe;

/// Stands for a second phase that has not begun.
const NEVER: u64 = u64::MAX;

pub(crate) struct LfTrainer {
    gan: GanTrainer,
    sampler: Sampler,
    schedule: Schedule,
    steps: u64,
    /// The step at which the second phase is due, and that at which it began.
    due: u64,
    factorised_since: u64,
    device: Device,
}

/// A new generator or that of `init`, with factors in any case.
fn starting_network(
    config: &Config<LfTrainer>,
    init: Option<&LfFont>,
    device: &Device,
) -> Result<LfFont, TrainError> {
    let network = config
        .model
        .init(config.recipe.decomposition()?, config.seed, device)?
        .ablated(config.recipe.ablation);
    let with_factors = |network: LfFont| network.with_new_factors(config.seed.rotate_left(32) ^ 1);
    match init {
        None => Ok(with_factors(network)),
        Some(init) if init.decomposition() != network.decomposition() => Err(SettingError {
            setting: "decomposition",
            rule: "the table of the model to start from".into(),
        }
        .into()),
        Some(init) if init.is_factorised() => Ok(Weights::of(init).put_into(with_factors(network))),
        Some(init) => Ok(with_factors(Weights::of(init).put_into(network))),
    }
}

fn glyphs_of<'a>(entries: &'a [Entry], corpus: &Corpus) -> Result<Glyphs<'a>, TrainError> {
    Ok(Glyphs {
        glyphs: entries
            .iter()
            .map(|entry| corpus.target(entry.font.index, entry.character))
            .collect::<Result<_, _>>()?,
        fonts: entries.iter().map(|entry| entry.font.class).collect(),
        components: entries.iter().map(|entry| &entry.components[..]).collect(),
    })
}

impl Trainer for LfTrainer {
    type Network = LfFontConfig;
    type Recipe = Recipe;

    const METHOD: Method = Method::LfFont;

    fn preset(preset: Preset) -> Config<Self> {
        let (steps, model, recipe) = Recipe::preset(preset);
        Config::new(steps, model, recipe)
    }

    fn requirements(recipe: &Recipe) -> Result<Requirements, TrainError> {
        recipe.check()?;
        Ok(Requirements::new(recipe.batch.references, Labelled::Decomposed(recipe.decomposition()?)))
    }

    fn new(
        config: &Config<Self>,
        init: Option<&Model>,
        corpus: &Corpus,
        device: &Device,
    ) -> Result<Self, TrainError> {
        let init = if let Some(Model::LfFont(network)) = init { Some(network) } else { None };
        let recipe = &config.recipe;
        let network = starting_network(config, init, device)?;
        // One style for a whole font leaves nothing to factorise.
        let has_factors = recipe.ablation.style == StyleScope::Localised;
        let sampler = Sampler::new(recipe.batch, network.decomposition().clone(), corpus);
        Ok(Self {
            gan: GanTrainer::new(
                network,
                recipe,
                [corpus.classes(), sampler.classes()],
                !config.seed,
                device,
            )?,
            sampler,
            schedule: recipe.schedule,
            steps: config.steps,
            due: if has_factors { second_phase_start(recipe.factorised_share, config.steps) } else { NEVER },
            // The first phase would undo what a factorised model has learned.
            factorised_since: if has_factors && init.is_some_and(LfFont::is_factorised) { 0 } else { NEVER },
            device: device.clone(),
        })
    }

    fn step(&mut self, step: u64, corpus: &Corpus, random: &mut ChaCha8Rng) -> Result<Losses, TrainError> {
        if step >= self.due && self.factorised_since == NEVER {
            self.factorised_since = step;
            self.gan.restart();
        }
        let is_factorised = self.factorised_since != NEVER;
        let batch = if is_factorised {
            self.sampler.second_phase(corpus, random)
        } else {
            self.sampler.first_phase(corpus, random)
        };
        let characters = || batch.targets.iter().map(|entry| entry.character);
        let inputs = Inputs {
            references: glyphs_of(&batch.references, corpus)?,
            targets: glyphs_of(&batch.targets, corpus)?,
            sources: characters()
                .map(|c| corpus.source(0, c).expect("a font's characters have a source"))
                .collect(),
            characters: characters().map(|character| self.sampler.class(character)).collect(),
            is_factorised,
        };
        let within_phase =
            self.schedule.at(step.checked_sub(self.factorised_since).unwrap_or(step), self.steps);
        let rates = Rates { learning: self.schedule.at(step, self.steps).learning, ..within_phase };
        Ok(self.gan.step(&inputs, rates, &mut Dropout::new(random.next_u64())))
    }

    fn state(&self) -> Weights {
        let since = Weights::of_number(self.factorised_since, &self.device);
        Weights::nest([("contest", &self.gan.state()), ("factorised_since", &since)])
    }

    fn restore(&mut self, state: &Weights, _: &Corpus) -> Result<(), TrainError> {
        self.gan.restore(&state.part("contest"));
        self.factorised_since = state.part("factorised_since").to_number();
        Ok(())
    }

    fn model(&self) -> Model {
        Model::LfFont(self.gan.network(self.factorised_since != NEVER))
    }
}
