//! LF-FontMix as a folder of labelled pictures, for other trainers.

use super::augmentation::font_mix;
use super::samples;
use crate::{EvalError, Progress};
use fontgen_data::settings::check_range;
use fontgen_data::{CharSet, DataError, Observer, OutputFolder, Pack, Script, Sheet, Split, Stage};
use fontgen_engine::{Catalog, Engine, lf_font};
use fontgen_models::{Device, Model};
use rand::{SeedableRng, rngs::ChaCha8Rng, seq::IndexedRandom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

const BATCH: usize = 16;

/// Blends of a pack's training glyphs, to be written as numbered pictures with a `labels.csv`. Start from
/// [`FontMixFolder::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FontMixFolder {
    /// A second-phase LF-Font.
    pub model: PathBuf,
    /// The dataset pack.
    pub data: PathBuf,
    /// The folder to write, which must be new or empty.
    pub output: PathBuf,
    /// How many pictures.
    pub count: usize,
    /// `None` is all of the pack's.
    pub characters: Option<CharSet>,
    /// The seed of the blends.
    pub seed: u64,
    /// Where to compute.
    pub device: Device,
    /// Set it from any thread to cancel the job. Clones share it.
    pub cancel: Arc<AtomicBool>,
}

/// An LF-Font that draws from the bundled sans, and the CJK letters that it knows and that font has.
pub(super) fn open_mixer(model: &Path, device: &Device) -> Result<(Engine, CharSet), EvalError> {
    let engine = Engine::new(Model::load(model, device)?, Catalog::bundled());
    let known = lf_font::factorised(engine.model())?.known_characters();
    let sourced = engine.catalog().sources()[0].coverage().intersection(&known);
    let letters = sourced.copied().filter(|&character| Script::of(character).is_some()).collect();
    Ok((engine, letters))
}

impl FontMixFolder {
    /// 1,000 pictures, on the CPU.
    pub fn new(model: impl Into<PathBuf>, data: impl Into<PathBuf>, output: impl Into<PathBuf>) -> Self {
        Self {
            model: model.into(),
            data: data.into(),
            output: output.into(),
            count: 1000,
            characters: None,
            seed: 0,
            device: Device::flex(),
            cancel: Arc::default(),
        }
    }

    /// Writes the folder, all or nothing.
    pub fn write(&self, progress: impl FnMut(Progress) + Send) -> Result<(), EvalError> {
        let observer = Observer::new(progress).with_flag(&self.cancel);
        check_range("count", self.count, 1..=10_000_000)?;
        let folder = OutputFolder::create(&self.output)?;
        let pack = Pack::open(&self.data)?;
        let (engine, letters) = open_mixer(&self.model, &self.device)?;
        let is_wanted = |c: &char| {
            letters.contains(c) && self.characters.as_ref().is_none_or(|wanted| wanted.contains(c))
        };
        let fonts = pack.fonts().iter().enumerate().filter(|(_, font)| font.split == Split::Train);
        let all = Vec::from_iter(fonts.flat_map(|(index, font)| {
            font.characters.iter().copied().filter(is_wanted).map(move |c| (index, c))
        }));
        if all.is_empty() {
            let lack =
                "no training font has a wanted character that the model knows. Give other characters".into();
            return Err(EvalError::SmallPack { path: self.data.clone(), lack });
        }

        let failed = |source| DataError::writing(&self.output)(source);
        let mut labels = csv::Writer::from_writer(Vec::new());
        let mut label = |row: [String; 4]| labels.write_record(row).map_err(|error| failed(error.into()));
        label(["file", "character", "other_character", "other_share"].map(String::from))?;

        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        for start in (0..self.count).step_by(BATCH) {
            let batch =
                samples(&pack, &Vec::from_iter((0..BATCH).filter_map(|_| all.choose(&mut random).copied())))?;
            for (number, (glyph, blend)) in (start..self.count).zip(font_mix(&engine, &batch, &mut random)?) {
                let name = format!("mix-{number:07}.png");
                folder.write(&name, Sheet::of(&glyph).to_png())?;
                let [own, other] = [blend.from, blend.to].map(|item| batch[item].character.into());
                label([name, own, other, format!("{:.4}", blend.share)])?;
                observer.report(Stage::Mixing, number + 1, self.count)?;
            }
        }
        folder.write("labels.csv", labels.into_inner().map_err(|error| error.into_error()))?;
        Ok(folder.commit()?)
    }
}
