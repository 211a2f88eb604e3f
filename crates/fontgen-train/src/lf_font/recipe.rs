//! LF-Font's training settings.

use super::batches::Sampling;
use crate::optimiser_settings::{OptimiserSettings, Rule};
use crate::schedule::Schedule;
use crate::{Preset, TrainError};
use fontgen_data::Decomposition;
use fontgen_data::settings::{SettingError, check_range};
use fontgen_models::lf_font::{Ablation, DiscriminatorConfig, LfFontConfig};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recipe {
    /// The share of the schedule, at its end, that is the second phase.
    pub(super) factorised_share: f64,
    /// A table's JSON file, and its primals if it has any. With neither, the built-in table.
    decomposition: Vec<PathBuf>,
    #[serde(default)]
    pub(super) ablation: Ablation,
    pub(super) batch: Sampling,
    pub(super) schedule: Schedule,
    pub(super) discriminator: DiscriminatorConfig,
    pub(super) optimisers: Optimisers,
    pub(super) losses: LossWeights,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Optimisers {
    pub(super) generator: OptimiserSettings,
    pub(super) classifier: OptimiserSettings,
    pub(super) discriminator: OptimiserSettings,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LossWeights {
    pub(super) adversarial: f64,
    pub(super) pixels: f64,
    pub(super) feature_matching: f64,
    pub(super) reference_class: f64,
    pub(super) generated_class: f64,
    pub(super) consistency: f64,
}

impl Recipe {
    /// The length of the schedule, the network and the recipe.
    pub(super) fn preset(preset: Preset) -> (u64, LfFontConfig, Self) {
        match preset {
            Preset::Paper => (850_000, LfFontConfig::default(), Self::paper()),
            Preset::Small => (9_000, small_network(), Self::small()),
        }
    }

    fn paper() -> Self {
        let adam =
            OptimiserSettings { rule: Rule::Adam, learning_rate: 2e-4, betas: [0.0, 0.9], weight_decay: 0.0 };
        Self {
            factorised_share: 50.0 / 850.0,
            decomposition: Vec::new(),
            ablation: Ablation::default(),
            batch: Sampling {
                references: 3,
                items: 8,
                targets: [3, 5],
                factorised_fonts: 3,
                factorised_targets: 9,
                same_fonts: false,
                redraws_references: true,
            },
            schedule: Schedule::CONSTANT,
            discriminator: DiscriminatorConfig::default(),
            optimisers: Optimisers {
                generator: adam,
                classifier: adam,
                discriminator: OptimiserSettings { learning_rate: 8e-4, ..adam },
            },
            losses: LossWeights {
                adversarial: 1.0,
                pixels: 0.1,
                feature_matching: 1.0,
                reference_class: 0.1,
                generated_class: 0.1,
                consistency: 1.0,
            },
        }
    }

    fn small() -> Self {
        let muon = OptimiserSettings {
            rule: Rule::Muon,
            learning_rate: 2e-3,
            betas: [0.8, 0.99],
            weight_decay: 0.0,
        };
        let paper = Self::paper();
        Self {
            factorised_share: 0.7,
            batch: Sampling {
                references: 6,
                items: 3,
                factorised_targets: 15,
                same_fonts: true,
                redraws_references: false,
                ..paper.batch
            },
            schedule: Schedule { warm_up_steps: 50, decay_share: 0.5, ema: 0.995, ..Schedule::CONSTANT },
            discriminator: DiscriminatorConfig { channels: 16, most_channels: 64, ..paper.discriminator },
            optimisers: Optimisers {
                generator: OptimiserSettings { learning_rate: 3e-3, betas: [0.9, 0.99], ..muon },
                classifier: muon,
                discriminator: muon,
            },
            losses: LossWeights {
                adversarial: 0.05,
                pixels: 2.0,
                reference_class: 0.01,
                generated_class: 0.0,
                ..paper.losses
            },
            ..paper
        }
    }

    pub(super) fn check(&self) -> Result<(), SettingError> {
        check_range("factorised_share", self.factorised_share, 0.0..=1.0)?;
        check_range("pixels", self.losses.pixels, 1e-6..=f64::MAX)?;
        self.batch.check()?;
        self.schedule.check()?;
        let Optimisers { generator, classifier, discriminator } = self.optimisers;
        [generator, classifier, discriminator].iter().try_for_each(OptimiserSettings::check)
    }

    pub(super) fn decomposition(&self) -> Result<Decomposition, TrainError> {
        match &self.decomposition[..] {
            [] => Ok(Decomposition::built_in()),
            [table] => Ok(Decomposition::read(table, None)?),
            [table, primals] => Ok(Decomposition::read(table, Some(primals))?),
            _ => {
                Err(SettingError { setting: "decomposition", rule: "a table and at most its primals".into() }
                    .into())
            }
        }
    }
}

fn small_network() -> LfFontConfig {
    LfFontConfig {
        size: 64,
        channels: 16,
        style_channels: 4,
        decoder_blocks: 1,
        factor_gain: 0.5,
        ..LfFontConfig::default()
    }
}
