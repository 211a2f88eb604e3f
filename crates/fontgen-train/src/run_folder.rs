//! The files of a run: checkpoint, model, settings, loss log and sample sheets.

use crate::TrainError;
use crate::trainer::Losses;
use fontgen_data::{DataError, OutputFile};
use fontgen_models::nn::Weights;
use fontgen_models::{Device, Model, ModelError, TensorFile};
use serde::{Deserialize, Serialize};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const CHECKPOINT_FILE: TensorFile = TensorFile { kind: "checkpoint", version: 1 };
const CHECKPOINT: &str = "checkpoint.safetensors";
const MODEL: &str = "model.safetensors";
const SETTINGS: &str = "settings.toml";
const LOG: &str = "losses.csv";
const LOCK: &str = ".lock";

/// What a checkpoint says about its run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The name of what is being trained, such as `warp-font`.
    pub method: String,
    /// Steps done.
    pub step: u64,
    /// The dataset pack's fingerprint.
    pub pack: u32,
    /// The fingerprint of the model that it started from, if any.
    pub init: Option<u32>,
    /// All of the run's settings.
    pub config: serde_json::Value,
}

impl Checkpoint {
    /// Reads a checkpoint file, with the weights and the optimiser's state.
    pub fn load(path: &Path, device: &Device) -> Result<(Self, Weights), ModelError> {
        CHECKPOINT_FILE.load(path, device, |checkpoint, state| Ok((checkpoint, state)))
    }
}

/// A run folder that this process alone writes to.
pub(crate) struct RunFolder {
    path: PathBuf,
    log: File,
    /// A file of its own, because on Windows a lock also keeps readers out.
    _lock: File,
}

impl RunFolder {
    /// The folder's checkpoint, or `None` if a new run can start there.
    pub(crate) fn resumable(
        path: &Path,
        device: &Device,
    ) -> Result<Option<(Checkpoint, Weights)>, TrainError> {
        if path.join(CHECKPOINT).exists() {
            return Ok(Some(Checkpoint::load(&path.join(CHECKPOINT), device)?));
        }
        let has_content = |file: &&str| fs::metadata(path.join(file)).is_ok_and(|found| found.len() > 0);
        match [MODEL, SETTINGS, LOG].into_iter().find(has_content) {
            Some(file) => Err(TrainError::Occupied { path: path.to_owned(), file }),
            None => Ok(None),
        }
    }

    /// Takes the folder over, and drops what a killed process wrote after the checkpoint of `step`.
    pub(crate) fn open(path: &Path, step: u64) -> Result<Self, TrainError> {
        // Not to append: Windows cannot shorten a file that is open for that.
        let open = |name| {
            let file =
                File::options().read(true).write(true).create(true).truncate(false).open(path.join(name));
            file.map_err(DataError::writing(path))
        };
        fs::create_dir_all(path).map_err(DataError::writing(path))?;
        let lock = open(LOCK)?;
        // Some network file systems have no locks, which is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(TrainError::Busy { path: path.to_owned() });
        }
        let mut folder = Self { path: path.to_owned(), log: open(LOG)?, _lock: lock };
        folder.tidy(step).map_err(DataError::writing(path))?;
        Ok(folder)
    }

    fn tidy(&mut self, step: u64) -> io::Result<()> {
        for entry in fs::read_dir(&self.path)? {
            let entry = entry?;
            if entry.file_name().to_string_lossy().starts_with(OutputFile::TEMPORARY_PREFIX) {
                fs::remove_file(entry.path())?;
            }
        }
        let lines = if step == 0 { 0 } else { step as usize + 1 };
        let kept = BufReader::new(&self.log).split(b'\n').take(lines).map(|line| Ok(line?.len() as u64 + 1));
        let length = kept.sum::<io::Result<u64>>()?.min(self.log.metadata()?.len());
        self.log.set_len(length)?;
        self.log.seek(SeekFrom::Start(length)).map(drop)
    }

    pub(crate) fn checkpoint_path(path: &Path) -> PathBuf {
        path.join(CHECKPOINT)
    }

    pub(crate) fn model_path(&self) -> PathBuf {
        self.path.join(MODEL)
    }

    pub(crate) fn sheet_path(&self, step: u64) -> PathBuf {
        self.path.join("samples").join(format!("step-{step:07}.png"))
    }

    pub(crate) fn log(&mut self, step: u64, losses: &Losses) -> Result<(), DataError> {
        let (names, values): (Vec<_>, Vec<_>) =
            losses.iter().map(|(name, value)| (*name, value.to_string())).unzip();
        let heading = if step == 1 { format!("step,{}\n", names.join(",")) } else { String::new() };
        let line = format!("{heading}{step},{}\n", values.join(","));
        self.log.write_all(line.as_bytes()).map_err(DataError::writing(&self.path.join(LOG)))
    }

    /// The checkpoint goes first: it alone is needed to resume.
    pub(crate) fn save(
        &self,
        checkpoint: &Checkpoint,
        state: &Weights,
        model: &Model,
    ) -> Result<(), TrainError> {
        CHECKPOINT_FILE.save(&self.path.join(CHECKPOINT), checkpoint, state)?;
        model.save(&self.model_path())?;
        let path = self.path.join(SETTINGS);
        let settings = toml::to_string(&checkpoint.config)
            .map_err(io::Error::other)
            .map_err(DataError::writing(&path))?;
        Ok(OutputFile::save(&path, settings.as_bytes())?)
    }
}
