//! LF-Font's training: first on each font's own components, then with factorised features.

mod batches;
mod contest;
mod recipe;

use crate::config::Config;
use crate::corpus::Corpus;
use crate::schedule::{Pace, Schedule, second_phase_start};
use crate::trainer::{Labels, Losses, Needs, Trainer};
use crate::{Preset, TrainError};
use batches::{Entry, Sampler};
use contest::{Contest, Glyphs, Round};
use fontgen_models::lf_font::{LfFont, LfFontConfig, StyleScope};
use fontgen_models::{Device, Method, Model, ModelError, Training, Weights};
use rand::{Rng, rngs::ChaCha8Rng};
use recipe::Recipe;

/// Stands for a second phase that has not begun.
const NEVER: u64 = u64::MAX;

pub(crate) struct LfTrainer {
    contest: Contest,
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
) -> Result<LfFont, ModelError> {
    let network = config
        .model
        .init(config.recipe.decomposition()?, config.seed, device)?
        .ablated(config.recipe.ablation);
    let with_factors = |network: LfFont| network.with_new_factors(config.seed.rotate_left(32) ^ 1);
    match init {
        None => Ok(with_factors(network)),
        Some(init) if init.decomposition() != network.decomposition() => Err(ModelError::Setting {
            setting: "decomposition",
            rule: "the table of the model to start from".into(),
        }),
        Some(init) if init.is_factorised() => Ok(Weights::of(init).put_into(with_factors(network))),
        Some(init) => Ok(with_factors(Weights::of(init).put_into(network))),
    }
}

fn glyphs_of<'a>(entries: &'a [Entry], corpus: &Corpus) -> Result<Glyphs<'a>, TrainError> {
    Ok(Glyphs {
        glyphs: entries
            .iter()
            .map(|entry| corpus.target(entry.hand.font, entry.character))
            .collect::<Result<_, _>>()?,
        fonts: entries.iter().map(|entry| entry.hand.class).collect(),
        components: entries.iter().map(|entry| &entry.components[..]).collect(),
    })
}

impl Trainer for LfTrainer {
    type Network = LfFontConfig;
    type Recipe = Recipe;

    const STARTS_FROM: &[Method] = &[Method::LfFont];

    fn preset(preset: Preset) -> Config<Self> {
        let (steps, model, recipe) = Recipe::preset(preset);
        Config::new(steps, model, recipe)
    }

    fn needs(recipe: &Recipe) -> Result<Needs, ModelError> {
        recipe.check()?;
        Ok(Needs { characters: recipe.batch.references, labels: Labels::Decomposed(recipe.decomposition()?) })
    }

    fn new(
        config: &Config<Self>,
        init: Option<&Model>,
        corpus: &Corpus,
        device: &Device,
    ) -> Result<Self, TrainError> {
        let init = if let Some(Model::LfFont(network)) = init { Some(network) } else { None };
        let (recipe, network) = (&config.recipe, starting_network(config, init, device)?);
        // One style for a whole font leaves nothing to factorise.
        let has_factors = recipe.ablation.style == StyleScope::Localised;
        let sampler = Sampler::new(recipe.batch, network.decomposition().clone(), corpus);
        Ok(Self {
            contest: Contest::new(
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
            self.contest.restart();
        }
        let is_factorised = self.factorised_since != NEVER;
        let batch = match is_factorised {
            true => self.sampler.second_phase(corpus, random),
            false => self.sampler.first_phase(corpus, random),
        };
        let characters = || batch.targets.iter().map(|entry| entry.character);
        let round = Round {
            references: glyphs_of(&batch.references, corpus)?,
            targets: glyphs_of(&batch.targets, corpus)?,
            sources: characters()
                .map(|c| corpus.source(0, c).expect("a hand's characters have a source"))
                .collect(),
            characters: characters().map(|character| self.sampler.class(character)).collect(),
            is_factorised,
        };
        let within_phase =
            self.schedule.at(step.checked_sub(self.factorised_since).unwrap_or(step), self.steps);
        let pace = Pace { rate: self.schedule.at(step, self.steps).rate, ..within_phase };
        Ok(self.contest.round(&round, pace, &Training::new(random.next_u64())))
    }

    fn state(&self) -> Weights {
        let since = Weights::of_number(self.factorised_since, &self.device);
        Weights::nest([("contest", &self.contest.state()), ("factorised_since", &since)])
    }

    fn restore(&mut self, state: &Weights, _: &Corpus) -> Result<(), TrainError> {
        self.contest.restore(&state.part("contest"));
        self.factorised_since = state.part("factorised_since").to_number();
        Ok(())
    }

    fn model(&self) -> Model {
        Model::LfFont(self.contest.network(self.factorised_since != NEVER))
    }
}
