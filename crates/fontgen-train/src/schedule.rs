//! How the learning rate and the moving average change over a run.

use fontgen_data::settings::{SettingError, check_range};
use serde::{Deserialize, Serialize};

/// A warm-up, a constant rate and a linear decay. Start from [`Schedule::CONSTANT`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Schedule {
    /// The rate rises from zero over so many steps.
    pub warm_up_steps: u64,
    /// The share of the schedule, at its end, over which the rate falls to zero.
    pub decay_share: f64,
    /// How much of the averaged weights each step keeps.
    pub ema: f64,
    #[serde(skip)]
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

/// What a [`Schedule`] says about one step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rates {
    /// Steps that the optimiser has taken before.
    pub step: u64,
    /// The share of the full learning rate.
    pub learning: f64,
    /// How far the averaged weights move towards the live ones.
    pub averaging: f32,
}

impl Schedule {
    /// That of all three papers.
    pub const CONSTANT: Self = Self { warm_up_steps: 0, decay_share: 0.0, ema: 0.999, _non_exhaustive: () };

    /// `Ok` if every setting is within its range.
    pub fn check(&self) -> Result<(), SettingError> {
        check_range("decay_share", self.decay_share, 0.0..=1.0)?;
        check_range("ema", self.ema, 0.0..=0.99999)
    }

    /// For step number `step` of `steps`, counted from 0.
    pub fn at(&self, step: u64, steps: u64) -> Rates {
        let warm_up = (step + 1) as f64 / self.warm_up_steps.max(1) as f64;
        let decay = steps.saturating_sub(step) as f64 / (steps as f64 * self.decay_share);
        // Early on the average is short, so that it forgets the random start.
        let keep = self.ema.min((step + 1) as f64 / (step + 10) as f64);
        Rates { step, learning: warm_up.min(decay).min(1.0), averaging: 1.0 - keep as f32 }
    }
}

/// The step at which a second phase starts, if it takes `share` of `steps`. Any share above 0 gets a step.
pub(crate) fn second_phase_start(share: f64, steps: u64) -> u64 {
    steps - ((steps as f64 * share).round() as u64).max(u64::from(share > 0.0)).min(steps)
}
