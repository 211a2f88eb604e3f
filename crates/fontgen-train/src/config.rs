//! A run's settings: a preset or the checkpoint's own, overridden by a TOML file and by the job.

use crate::trainer::Trainer;
use crate::{TrainError, TrainJob};
use fontgen_data::read_text;
use fontgen_data::settings::check_range;
use rand::{SeedableRng, rngs::ChaCha8Rng};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::PathBuf;

/// Settings that may change when a run resumes.
const ADJUSTABLE: [&str; 2] = ["steps", "save_every"];

/// All of a run's settings, as in its `settings.toml`. Start from [`Config::new`].
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound = "")]
#[non_exhaustive]
pub struct Config<T: Trainer> {
    /// The seed of the weights and the batches.
    pub seed: u64,
    /// The length of the schedule.
    pub steps: u64,
    /// Steps between checkpoints, each with a model file and a sample sheet.
    pub save_every: u64,
    /// Source font files. With none, the bundled ones.
    pub sources: Vec<PathBuf>,
    /// Designs of the pack that are not trained on.
    pub skip_designs: Vec<String>,
    /// The network's sizes.
    pub model: T::Network,
    /// How it is trained.
    pub recipe: T::Recipe,
}

impl<T: Trainer> Config<T> {
    /// With seed 0, the bundled sources, and a checkpoint every 500 steps.
    pub fn new(steps: u64, model: T::Network, recipe: T::Recipe) -> Self {
        Self { seed: 0, steps, save_every: 500, sources: Vec::new(), skip_designs: Vec::new(), model, recipe }
    }

    /// Each step has its own stream, so a resumed run needs no generator state.
    pub(crate) fn random(&self, step: u64) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(step + 1);
        random
    }

    /// `given` are the settings that follow from the pack or from a starting model.
    pub(crate) fn resolve(job: &TrainJob, resumed: Option<&Value>, given: Value) -> Result<Self, TrainError> {
        let mut settings = match resumed.filter(|_| job.preset.is_none()) {
            Some(resumed) => resumed.clone(),
            None => json!(T::preset(job.preset.unwrap_or_default())),
        };
        merge(&mut settings, given);

        let path = job.config.as_ref().unwrap_or(&job.folder);
        let invalid = |cause: String| TrainError::Config { path: path.clone(), cause };
        if job.config.is_some() {
            let text = read_text(path)?;
            let line = |error: &toml::de::Error| {
                text[..error.span().map_or(0, |span| span.start)].split('\n').count()
            };
            let file = toml::from_str(&text)
                .map_err(|error| invalid(format!("line {}: {}", line(&error), error.message())));
            merge(&mut settings, file?);
        }
        let mut config: Self =
            serde_path_to_error::deserialize(settings).map_err(|error| invalid(error.to_string()))?;
        config.steps = job.steps.unwrap_or(config.steps);
        config.seed = job.seed.unwrap_or(config.seed);
        check_range("steps", config.steps, 1..=1 << 40)?;
        check_range("save_every", config.save_every, 1..=1 << 40)?;
        Ok(config)
    }
}

fn merge(settings: &mut Value, changes: Value) {
    match (settings, changes) {
        (Value::Object(settings), Value::Object(changes)) => {
            changes
                .into_iter()
                .for_each(|(key, change)| merge(settings.entry(key).or_insert(Value::Null), change));
        }
        (setting, change) => *setting = change,
    }
}

/// The settings in which `new` departs from `old`, as "`key` = old, not new".
pub(crate) fn differences(old: &Value, new: &Value) -> Option<String> {
    fn collect(key: &str, old: &Value, new: &Value, found: &mut Vec<String>) {
        match old.as_object() {
            Some(old) => old.iter().for_each(|(key, old)| collect(key, old, &new[key], found)),
            None if old != new && !ADJUSTABLE.contains(&key) => {
                found.push(format!("`{key}` = {old}, not {new}"))
            }
            None => {}
        }
    }
    let mut found = Vec::new();
    collect("", old, new, &mut found);
    (!found.is_empty()).then(|| found.join("; "))
}
