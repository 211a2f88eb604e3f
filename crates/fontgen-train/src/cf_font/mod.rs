//! CF-Font's training: DG-Font's with the projected character loss, then the same on fused content.

mod clustering;
mod selection;

use crate::config::Config;
use crate::corpus::{Corpus, TrainingFont};
use crate::dg_font::{self, Batch, GanTrainer, Variation, starting_network};
use crate::schedule::second_phase_start;
use crate::trainer::{Labelled, Losses, Requirements, Trainer};
use crate::{Preset, TrainError};
use fontgen_data::settings::check_range;
use fontgen_models::cf_font::{Basis, CfFont, Fusion, ProjectionLoss, Wanted};
use fontgen_models::dg_font::{ContentEncoder, DgFontConfig};
use fontgen_models::nn::Weights;
use fontgen_models::{Device, Method, Model};
use rand::rngs::ChaCha8Rng;
use selection::{BasisSettings, Selection};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recipe {
    /// The share of the schedule, at its end, that trains on fused content.
    fused_share: f64,
    /// Different characters in such a batch. Each costs one encoding for each basis font.
    fused_characters: usize,
    basis: BasisSettings,
    fusion: Fusion,
    dg_font: dg_font::Recipe,
}

pub(crate) struct CfTrainer {
    gan: GanTrainer,
    recipe: Recipe,
    fused_from: u64,
    projections: ProjectionLoss,
    /// The averaged content encoder as the first stage left it, and what it chose.
    second_stage: Option<(ContentEncoder, Selection)>,
    bundled: Basis,
    device: Device,
}

impl CfTrainer {
    fn start_second_stage(&mut self, gauge: ContentEncoder, corpus: &Corpus) -> Result<(), TrainError> {
        let selection = self.recipe.basis.select(&gauge, corpus)?;
        self.second_stage = Some((gauge, selection));
        Ok(())
    }

    fn gauge(&self) -> ContentEncoder {
        self.second_stage
            .as_ref()
            .map_or_else(|| self.gan.network().generator.encoder, |(gauge, _)| gauge.clone())
    }

    /// A few characters, each in many fonts. The release fuses one character and compares it with others.
    fn paired<'a>(&self, corpus: &'a Corpus, random: &mut ChaCha8Rng) -> Vec<(&'a TrainingFont, char)> {
        let designs = corpus.one_script(random);
        let dg_font::Recipe { batch, simple_share, .. } = self.recipe.dg_font;
        let characters = (0..self.recipe.fused_characters)
            .map(|_| designs.any_font(random).often_simple_character(simple_share, random));
        let characters = Vec::from_iter(characters);
        let with_font = |&character| (designs.any_font_with(&corpus.pack, character, random), character);
        characters.iter().cycle().take(batch).map(with_font).collect()
    }
}

impl Trainer for CfTrainer {
    type Network = DgFontConfig;
    type Recipe = Recipe;

    const METHOD: Method = Method::CfFont;
    const STARTS_FROM: &[Method] = &[Method::CfFont, Method::DgFont];

    fn preset(preset: Preset) -> Config<Self> {
        let (model, dg_font) = dg_font::Recipe::preset(preset);
        let basis = BasisSettings { count: 10, fonts: Vec::new(), references: 16, carry: true };
        let paper =
            Recipe { fused_share: 0.1, fused_characters: 1, basis, fusion: Fusion::default(), dg_font };
        match preset {
            Preset::Paper => Config::new(200_000, model, paper),
            Preset::Small => {
                let basis = BasisSettings { count: 5, carry: false, ..paper.basis };
                // At the paper's rate, L1 fades the thin strokes that a small network misplaces.
                let fusion = Fusion { refinement_rate: 0.002, ..paper.fusion };
                Config::new(
                    4_000,
                    model,
                    Recipe { fused_share: 0.5, fused_characters: 2, basis, fusion, ..paper },
                )
            }
        }
    }

    fn requirements(recipe: &Recipe) -> Result<Requirements, TrainError> {
        check_range("fused_share", recipe.fused_share, 0.0..=1.0)?;
        check_range("fused_characters", recipe.fused_characters, 1..=1024)?;
        recipe.basis.check()?;
        recipe.fusion.check()?;
        recipe.dg_font.check()?;
        Ok(Requirements::new(1, Labelled::Required))
    }

    fn new(
        config: &Config<Self>,
        init: Option<&Model>,
        corpus: &Corpus,
        device: &Device,
    ) -> Result<Self, TrainError> {
        let Config { seed, steps, ref model, ref recipe, .. } = *config;
        recipe.basis.named(corpus)?;
        let network = starting_network(model, seed, init, device)?;
        Ok(Self {
            gan: GanTrainer::new(network, recipe.dg_font, corpus.classes(), [seed, steps], device)?,
            recipe: recipe.clone(),
            fused_from: second_phase_start(recipe.fused_share, steps),
            projections: ProjectionLoss::new(model.size, device),
            second_stage: None,
            bundled: Basis::bundled(),
            device: device.clone(),
        })
    }

    fn step(&mut self, step: u64, corpus: &Corpus, random: &mut ChaCha8Rng) -> Result<Losses, TrainError> {
        if step >= self.fused_from && self.second_stage.is_none() {
            self.start_second_stage(self.gauge(), corpus)?;
        }
        let fusion = self.recipe.fusion;
        let projection = |generated, real| {
            self.projections.forward(fusion.projection, generated, real) * fusion.projection_weight
        };
        let variation = Variation { content: None, projection: Some(&projection) };
        let Some((_, Selection { basis, distances })) = &self.second_stage else {
            let batch = Batch::unpaired(&self.recipe.dg_font, corpus, random)?;
            return Ok(self.gan.step(step, &batch, variation, random));
        };

        let drawn = self.paired(corpus, random);
        let pairs = drawn.iter().map(|&(font, character)| corpus.pair(font, 0, character));
        let pairs = pairs.collect::<Result<Vec<_>, _>>()?;
        let wanted = Vec::from_iter(drawn.iter().zip(&pairs).map(|(&(font, character), pair)| Wanted {
            character,
            distances: &distances[&font.index],
            fallback: &pair.source,
        }));
        let batch = Batch {
            glyphs: pairs.iter().map(|pair| pair.target.clone()).collect(),
            fonts: drawn.iter().map(|(font, _)| font.class).collect(),
        };
        let content = |encoder: &ContentEncoder| fusion.fuse(basis, encoder, &wanted);
        Ok(self.gan.step(step, &batch, Variation { content: Some(&content), ..variation }, random))
    }

    fn state(&self) -> Weights {
        let stage = Weights::of_number(1 + u64::from(self.second_stage.is_some()), &self.device);
        Weights::nest([
            ("contest", &self.gan.state()),
            ("gauge", &Weights::of(&self.gauge())),
            ("stage", &stage),
        ])
    }

    fn restore(&mut self, state: &Weights, corpus: &Corpus) -> Result<(), TrainError> {
        self.gan.restore(&state.part("contest"));
        if state.part("stage").to_number() > 1 {
            self.start_second_stage(state.part("gauge").put_into(self.gauge()), corpus)?;
        }
        Ok(())
    }

    fn model(&self) -> Model {
        let chosen = self.second_stage.as_ref().filter(|_| self.recipe.basis.carry);
        let basis = chosen.map_or(&self.bundled, |(_, selection)| &selection.basis).clone();
        let model = CfFont::new(self.gan.network(), self.gauge(), basis, self.recipe.fusion);
        Model::CfFont(model.expect("the settings were checked"))
    }
}
