//! Times generation and a training step.

use crate::synthetic::SyntheticData;
use fontgen_data::DataError;
use fontgen_data::settings::check_range;
use fontgen_models::cf_font::{CfFont, Fusion};
use fontgen_models::{Adaptation, Device, Method, Model};
use fontgen_train::{DryRun, Preset, TrainError, TrainJob};
use serde::Serialize;
use std::time::Instant;

/// What to time. The default is every method's `paper` preset on the CPU.
#[derive(Clone, Debug)]
pub struct Bench {
    /// The methods.
    pub methods: Vec<Method>,
    /// Their sizes and batches.
    pub preset: Preset,
    /// Characters to generate, up to GB2312's 6,763. With none, generation is not timed.
    pub characters: usize,
    /// How often they are generated.
    pub rounds: usize,
    /// Training steps to time, after one that is not. With none, training is not timed.
    pub steps: usize,
    /// Where to compute.
    pub device: Device,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Default for Bench {
    fn default() -> Self {
        let methods = Method::ALL.to_vec();
        Self {
            methods,
            preset: Preset::Paper,
            characters: 500,
            rounds: 3,
            steps: 3,
            device: Device::flex(),
            _non_exhaustive: (),
        }
    }
}

/// A kind of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Work {
    /// Reading a style from 16 references and drawing the characters. CF-Font also refines the style,
    /// and blends ten equally weighted fonts.
    Generation,
    /// Likewise at CF-Font's own temperature, where basis fonts of negligible weight are skipped.
    SparseGeneration,
    /// Drawing a batch and training on it, in the first phase.
    Step,
}

/// One result.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Timing {
    /// Which method was timed.
    pub method: Method,
    /// At what.
    pub work: Work,
    /// The median.
    pub seconds: f64,
}

/// The median time of `count` runs of `work`, and of at least one.
pub fn median_seconds<E>(count: usize, mut work: impl FnMut() -> Result<(), E>) -> Result<f64, E> {
    let time = |_| {
        let start = Instant::now();
        work().map(|()| start.elapsed().as_secs_f64())
    };
    let mut times = (0..count.max(1)).map(time).collect::<Result<Vec<_>, _>>()?;
    times.sort_by(f64::total_cmp);
    Ok((times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2.0)
}

impl Bench {
    /// Runs it on untrained networks. `report` hears each result as it comes.
    pub fn run(&self, mut report: impl FnMut(Timing) + Send) -> Result<(), TrainError> {
        check_range("characters", self.characters, 0..=6763)?;
        // As the pipeline does.
        rayon::scope(|_| {
            let mut time = |&method: &Method| {
                self.time(method, &mut |work, seconds| report(Timing { method, work, seconds }))
            };
            self.methods.iter().try_for_each(&mut time)
        })
    }

    fn time(&self, method: Method, report: &mut dyn FnMut(Work, f64)) -> Result<(), TrainError> {
        let folder = tempfile::tempdir().map_err(DataError::writing(&std::env::temp_dir()))?;
        let job = TrainJob::new(method, folder.path().join("fonts.pack"), folder.path().join("run"));
        let job = TrainJob { preset: Some(self.preset), device: self.device.clone(), ..job };
        let data = SyntheticData::new(self.preset.size(method)?);
        data.write_pack(&job.data)?;
        let mut dry_run = DryRun::new(&job)?;

        if self.characters > 0 {
            for (work, model) in self.models(dry_run.model(), &data)? {
                report(work, self.generation(&model, &data)?);
            }
        }
        if self.steps > 0 {
            dry_run.step()?;
            report(Work::Step, median_seconds(self.steps, || dry_run.step().map(drop))?);
        }
        Ok(())
    }

    /// The untrained model as a finished run would leave it.
    fn models(&self, model: Model, data: &SyntheticData) -> Result<Vec<(Work, Model)>, TrainError> {
        let alone = |model| Ok(vec![(Work::Generation, model)]);
        let model = match model {
            Model::CfFont(model) => model,
            Model::LfFont(network) => return alone(Model::LfFont(network.with_new_factors(0))),
            Model::WarpFont(network) => return alone(Model::WarpFont(network.into_second_phase(0))),
            model => return alone(model),
        };
        let network = model.network();
        let basis = data.basis(self.characters)?;
        let blending = |fusion| {
            CfFont::new(network.clone(), network.generator.encoder.clone(), basis.clone(), fusion)
                .map(Model::CfFont)
        };
        let even = Fusion { temperature: 1e6, ..Fusion::default() };
        Ok(vec![(Work::Generation, blending(even)?), (Work::SparseGeneration, blending(Fusion::default())?)])
    }

    fn generation(&self, model: &Model, data: &SyntheticData) -> Result<f64, TrainError> {
        let references = data.references()?;
        let sources = data.sources(self.characters)?;
        let generate = || {
            let mut style = model.style(&references)?;
            if model.method() == Method::CfFont {
                style.adapt(&references, Adaptation::default(), |_| {})?;
            }
            style.draw(&sources).map(drop)
        };
        Ok(median_seconds(self.rounds, generate)?)
    }
}
