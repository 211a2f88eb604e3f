//! DG-Font's training settings, which CF-Font builds on.

use crate::Preset;
use crate::optimiser_settings::{OptimiserSettings, Rule};
use crate::schedule::Schedule;
use fontgen_data::settings::{SettingError, check_range};
use fontgen_models::dg_font::{DgFontConfig, DiscriminatorConfig};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recipe {
    pub(crate) batch: usize,
    /// The chance that a character is drawn from the simplest twelfth, whose empty space attracts blots.
    pub(crate) simple_share: f64,
    /// Steps from one R1 penalty to the next. Its weight grows to match.
    pub(super) r1_every: u64,
    pub(super) schedule: Schedule,
    pub(super) discriminator: DiscriminatorConfig,
    pub(super) optimisers: Optimisers,
    pub(super) losses: LossWeights,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Optimisers {
    pub(super) generator: OptimiserSettings,
    pub(super) style_encoder: OptimiserSettings,
    pub(super) discriminator: OptimiserSettings,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LossWeights {
    pub(super) adversarial: f64,
    pub(super) image: f64,
    pub(super) content: f64,
    pub(super) offset: f64,
    pub(super) r1: f64,
}

impl Recipe {
    pub(crate) fn preset(preset: Preset) -> (DgFontConfig, Self) {
        match preset {
            Preset::Paper => (DgFontConfig::default(), Self::paper()),
            Preset::Small => (small_network(), Self::small()),
        }
    }

    fn paper() -> Self {
        let rmsprop = OptimiserSettings {
            rule: Rule::Rmsprop,
            learning_rate: 1e-4,
            betas: [0.0, 0.99],
            weight_decay: 1e-4,
        };
        let adam = OptimiserSettings { rule: Rule::Adam, betas: [0.9, 0.999], weight_decay: 1e-3, ..rmsprop };
        Self {
            batch: 32,
            simple_share: 0.0,
            r1_every: 1,
            schedule: Schedule::CONSTANT,
            discriminator: DiscriminatorConfig::default(),
            optimisers: Optimisers { generator: rmsprop, style_encoder: adam, discriminator: rmsprop },
            losses: LossWeights { adversarial: 1.0, image: 0.1, content: 0.1, offset: 0.5, r1: 10.0 },
        }
    }

    fn small() -> Self {
        let muon = OptimiserSettings {
            rule: Rule::Muon,
            learning_rate: 1e-3,
            betas: [0.5, 0.99],
            weight_decay: 0.0,
        };
        Self {
            batch: 8,
            simple_share: 0.4,
            r1_every: 4,
            schedule: Schedule { warm_up_steps: 50, decay_share: 0.3, ema: 0.995, ..Schedule::CONSTANT },
            discriminator: DiscriminatorConfig {
                channels: 16,
                most_channels: 64,
                blocks: 1,
                ..DiscriminatorConfig::default()
            },
            optimisers: Optimisers {
                generator: muon,
                style_encoder: muon,
                discriminator: OptimiserSettings { learning_rate: 3e-3, ..muon },
            },
            losses: LossWeights { adversarial: 1.0, image: 2.0, content: 1.0, offset: 0.03, r1: 0.05 },
        }
    }

    pub(crate) fn check(&self) -> Result<(), SettingError> {
        check_range("batch", self.batch, 2..=1024)?;
        check_range("simple_share", self.simple_share, 0.0..=1.0)?;
        check_range("r1_every", self.r1_every, 1..=1000)?;
        check_range("image", self.losses.image, 1e-6..=f64::MAX)?;
        self.schedule.check()?;
        let Optimisers { generator, style_encoder, discriminator } = self.optimisers;
        [generator, style_encoder, discriminator].iter().try_for_each(OptimiserSettings::check)
    }
}

fn small_network() -> DgFontConfig {
    DgFontConfig {
        size: 64,
        colours: 1,
        channels: 16,
        outer_kernel: 3,
        up_kernel: 3,
        style_channels: 8,
        style_dims: 32,
        style_hidden: 64,
        offset_gain: 0.0,
        ..DgFontConfig::default()
    }
}
