//! The papers' metrics. `docs/evaluating.md` defines them.

mod frechet;
mod meter;
mod pixels;

pub use frechet::Moments;
pub(crate) use meter::Meter;
pub use meter::Networks;
pub use pixels::{l1, rmse, ssim};

use serde::Serialize;
use std::collections::BTreeMap;

/// A measure of generated glyphs against real ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the papers' own names")]
pub enum Metric {
    L1,
    Rmse,
    Ssim,
    LpipsVgg,
    LpipsAlex,
    Fid,
    AccuracyS,
    AccuracyC,
    AccuracyH,
    FidS,
    FidC,
    FidH,
    PUnseen,
}

impl Metric {
    /// Its heading in a table.
    pub fn label(self) -> &'static str {
        match self {
            Self::L1 => "L1",
            Self::Rmse => "RMSE",
            Self::Ssim => "SSIM",
            Self::LpipsVgg => "LPIPS VGG",
            Self::LpipsAlex => "LPIPS Alex",
            Self::Fid => "FID",
            Self::AccuracyS => "Acc S",
            Self::AccuracyC => "Acc C",
            Self::AccuracyH => "Acc H",
            Self::FidS => "FID S",
            Self::FidC => "FID C",
            Self::FidH => "FID H",
            Self::PUnseen => "p_unseen",
        }
    }

    pub(crate) fn decimals(self) -> usize {
        match self {
            Self::L1 | Self::Rmse | Self::Ssim | Self::LpipsVgg | Self::LpipsAlex => 3,
            Self::PUnseen => 2,
            _ => 1,
        }
    }
}

/// One measurement's values.
pub(crate) type Values = BTreeMap<Metric, f64>;

/// A metric over several measurements.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Score {
    /// Their mean.
    pub mean: f64,
    /// Their sample standard deviation, if there are several.
    pub deviation: Option<f64>,
}

impl Score {
    /// Each metric over `measurements`, which all have the same ones.
    pub(crate) fn of_each(measurements: &[Values]) -> BTreeMap<Metric, Self> {
        let (count, metrics) =
            (measurements.len() as f64, measurements.first().into_iter().flat_map(Values::keys));
        let score = |metric: &Metric| {
            let values = measurements.iter().map(|values| values[metric]);
            let mean = values.clone().sum::<f64>() / count;
            let squares: f64 = values.map(|value| (value - mean).powi(2)).sum();
            (*metric, Self { mean, deviation: (count > 1.0).then(|| (squares / (count - 1.0)).sqrt()) })
        };
        metrics.map(score).collect()
    }
}

/// Each metric's mean over fonts, which count equally.
pub(crate) fn mean_over(fonts: &[Values]) -> Values {
    Score::of_each(fonts).into_iter().map(|(metric, score)| (metric, score.mean)).collect()
}
