//! Takes CF-Font's metrics font by font, a few glyphs at a time.

use super::{Metric, Moments, Values, l1, rmse, ssim};
use crate::vision::{Backbone, Inception, Lpips};
use crate::{EvalError, Pretrained};
use fontgen_data::settings::check_range;
use fontgen_data::{Glyph, Observer};
use fontgen_models::Device;
use fontgen_models::import::WeightFile;
use rayon::prelude::*;

/// The pretrained networks behind LPIPS and FID. A metric without its network is left out and named.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Networks {
    /// VGG-16, such as [`Networks::VGG`].
    pub vgg: Option<Pretrained>,
    /// torchvision's AlexNet.
    pub alexnet: Option<Pretrained>,
    /// `pytorch-fid`'s Inception.
    pub inception: Option<Pretrained>,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Networks {
    /// The name of torchvision's VGG-16 on huggingface.co.
    pub const VGG: &str = "timm/vgg16.tv_in1k";
}

pub(crate) struct Meter {
    /// The width and height that glyphs are scored at.
    pub(crate) size: usize,
    /// Each metric that cannot be taken, and why.
    pub(crate) missing: Vec<String>,
    lpips: Vec<(Metric, Lpips)>,
    inception: Option<Inception>,
}

impl Meter {
    /// `least` is the number of glyphs of the smallest font.
    pub(crate) fn new(
        networks: &Networks,
        size: usize,
        least: usize,
        device: &Device,
        observer: &Observer,
    ) -> Result<Self, EvalError> {
        check_range("size", size, Lpips::LEAST_SIDE..=512)?;
        if networks.inception.is_some() {
            Moments::check_count("FID, which is taken for each font,", Inception::FEATURES, least)?;
        }
        let mut missing = Vec::new();
        let mut open = |metric: Metric, weights: &Option<Pretrained>| {
            let cause = match weights.as_ref().map(|weights| weights.fetch(observer)) {
                Some(Ok(path)) => return WeightFile::read(&path).map(Some),
                Some(Err(error)) => error.to_string(),
                None => "its network was not given".to_owned(),
            };
            missing.push(format!("{} is left out: {cause}", metric.label()));
            Ok(None)
        };
        let mut lpips = Vec::new();
        for (metric, backbone, weights) in [
            (Metric::LpipsVgg, Backbone::Vgg16, &networks.vgg),
            (Metric::LpipsAlex, Backbone::AlexNet, &networks.alexnet),
        ] {
            if let Some(file) = open(metric, weights)? {
                lpips.push((metric, Lpips::new(backbone, &file, device)?));
            }
        }
        let inception = open(Metric::Fid, &networks.inception)?;
        let inception = inception.map(|file| Inception::new(&file, device)).transpose()?;
        Ok(Self { size, missing, lpips, inception })
    }

    /// How many glyphs to give [`Tally::add`] at once. VGG's maps take 500 bytes for each pixel.
    pub(crate) fn chunk(&self) -> usize {
        ((1 << 17) / (self.size * self.size)).clamp(1, 32)
    }

    /// Starts on one font, for several candidates.
    pub(crate) fn tally(&self, candidates: usize) -> Tally<'_> {
        let moments = self.inception.as_ref().map(|_| Moments::new(Inception::FEATURES));
        Tally {
            meter: self,
            count: 0,
            generated: vec![(Values::new(), moments.clone()); candidates],
            real: moments,
        }
    }

    fn observe(&self, moments: &mut Option<Moments>, glyphs: &[Glyph]) {
        if let Some((moments, inception)) = moments.as_mut().zip(self.inception.as_ref()) {
            moments.add(&inception.features(glyphs));
        }
    }
}

/// The sums over one font's glyphs.
pub(crate) struct Tally<'a> {
    meter: &'a Meter,
    count: usize,
    real: Option<Moments>,
    generated: Vec<(Values, Option<Moments>)>,
}

impl Tally<'_> {
    /// Some real glyphs of the meter's size, and each candidate's of the same characters.
    pub(crate) fn add(&mut self, real: &[Glyph], generated: &[Vec<Glyph>]) {
        let meter = self.meter;
        let features = Vec::from_iter(meter.lpips.iter().map(|(_, lpips)| lpips.features(real)));
        meter.observe(&mut self.real, real);
        self.count += real.len();
        self.generated.par_iter_mut().zip(generated).for_each(|((sums, moments), generated)| {
            let mut add =
                |metric, values: Vec<f64>| *sums.entry(metric).or_default() += values.iter().sum::<f64>();
            for (metric, measure) in
                [(Metric::L1, l1 as fn(&Glyph, &Glyph) -> f64), (Metric::Rmse, rmse), (Metric::Ssim, ssim)]
            {
                add(
                    metric,
                    generated
                        .par_iter()
                        .zip(real)
                        .map(|(generated, real)| measure(generated, real))
                        .collect(),
                );
            }
            for ((metric, lpips), real) in meter.lpips.iter().zip(&features) {
                add(*metric, lpips.distances(&lpips.features(generated), real));
            }
            meter.observe(moments, generated);
        });
    }

    /// Each candidate's values.
    pub(crate) fn finish(self) -> Result<Vec<Values>, EvalError> {
        let values = |(mut sums, moments): (Values, Option<Moments>)| {
            sums.values_mut().for_each(|sum| *sum /= self.count as f64);
            if let Some((generated, real)) = moments.zip(self.real.as_ref()) {
                sums.insert(Metric::Fid, generated.distance(real)?);
            }
            Ok(sums)
        };
        self.generated.into_iter().map(values).collect()
    }
}
