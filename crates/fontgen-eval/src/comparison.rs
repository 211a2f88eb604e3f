//! Scores finished work, such as another tool's, against the real thing.

use crate::metrics::{Meter, Score, Values, mean_over};
use crate::{EvalError, Networks, Progress, Report, Row, Table};
use fontgen_data::{CharSet, DataError, Face, Glyph, Observer, PictureSet, Script, Stage, list_pictures};
use fontgen_models::Device;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// Two folders of pictures, or two fonts. Start from [`Comparison::new`].
///
/// Pictures are paired by name and scored as they are. Each subfolder is a font. Font files are drawn
/// as in a dataset pack.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The generated side.
    pub generated: PathBuf,
    /// The real side.
    pub real: PathBuf,
    /// The characters to score, which both must have. `None` is all pictures, or the CJK letters that two fonts share.
    pub characters: Option<CharSet>,
    /// The width and height to score at. `None` is the pictures' own, which must agree, or 128 for fonts.
    pub size: Option<usize>,
    /// The networks of LPIPS and FID.
    pub networks: Networks,
    /// Where to compute.
    pub device: Device,
    /// Set it from any thread to cancel the job. Clones share it.
    pub cancel: Arc<AtomicBool>,
}

/// One font's glyphs on both sides, the generated one first.
enum Pairs {
    Pictures(Vec<[PathBuf; 2]>),
    Characters([Face; 2], Vec<char>),
}

impl Pairs {
    fn len(&self) -> usize {
        match self {
            Self::Pictures(paths) => paths.len(),
            Self::Characters(_, characters) => characters.len(),
        }
    }
}

impl Comparison {
    /// With pixel metrics only, on the CPU.
    pub fn new(generated: impl Into<PathBuf>, real: impl Into<PathBuf>) -> Self {
        Self {
            generated: generated.into(),
            real: real.into(),
            characters: None,
            size: None,
            networks: Networks::default(),
            device: Device::flex(),
            cancel: Arc::default(),
        }
    }

    /// Scores every pair. Memory does not grow with their number, beyond their names.
    pub fn run(&self, progress: impl FnMut(Progress) + Send) -> Result<Report, EvalError> {
        let observer = Observer::new(progress).with_flag(&self.cancel);
        observer.run(|| self.score(&observer))
    }

    fn score(&self, observer: &Observer) -> Result<Report, EvalError> {
        let fonts = self.fonts()?;
        let size = match (self.size, &fonts[0].1) {
            (Some(size), _) => size,
            (None, Pairs::Pictures(paths)) => Glyph::open(&paths[0][1])?.side(),
            (None, Pairs::Characters(..)) => 128,
        };
        let counts = || fonts.iter().map(|(_, pairs)| pairs.len());
        let meter = Meter::new(&self.networks, size, counts().min().unwrap_or(0), &self.device, observer)?;

        let mut values = Vec::<Values>::new();
        let mut strips = [Vec::new(), Vec::new()];
        let mut done = 0;
        let total = counts().sum();
        for (_, pairs) in &fonts {
            let mut tally = meter.tally(1);
            for start in (0..pairs.len()).step_by(meter.chunk()) {
                let [generated, real] =
                    self.glyphs(pairs, start..pairs.len().min(start + meter.chunk()), size)?;
                if start == 0 {
                    let shown = Row::share_of_strip(fonts.len()).min(Row::STRIP - strips[0].len());
                    strips
                        .iter_mut()
                        .zip([&generated, &real])
                        .for_each(|(strip, glyphs)| strip.extend(glyphs.iter().take(shown).cloned()));
                }
                done += real.len();
                tally.add(&real, &[generated]);
                observer.report(Stage::Scoring, done, total)?;
            }
            values.extend(tally.finish()?);
        }
        let [generated, real] = strips;
        let rows = vec![
            Row {
                name: self.generated.display().to_string(),
                scores: Score::of_each(&[mean_over(&values)]),
                strip: generated,
            },
            Row { name: self.real.display().to_string(), scores: Default::default(), strip: real },
        ];
        let table = Table {
            case: None,
            fonts: fonts.into_iter().map(|(name, _)| name).collect(),
            glyphs: total,
            rows,
        };
        Ok(Report { size, tables: vec![table], recognition: None, notes: meter.missing })
    }

    fn mismatch(&self, cause: impl ToString) -> EvalError {
        EvalError::Mismatch {
            generated: self.generated.clone(),
            real: self.real.clone(),
            cause: cause.to_string(),
        }
    }

    fn fonts(&self) -> Result<Vec<(String, Pairs)>, EvalError> {
        match [&self.generated, &self.real].map(|path| (path.is_dir(), path)) {
            [(true, generated), (true, real)] => {
                self.folders([list_pictures(generated)?, list_pictures(real)?])
            }
            [(false, generated), (false, real)] => self.faces([Face::open(generated)?, Face::open(real)?]),
            [(false, file), _] | [_, (false, file)] => {
                file.metadata().map_err(DataError::reading(file))?;
                Err(self.mismatch("one is a folder and the other is not. Give two folders or two fonts"))
            }
        }
    }

    fn folders(&self, mut sets: [PictureSet; 2]) -> Result<Vec<(String, Pairs)>, EvalError> {
        if let Some(characters) = &self.characters {
            for (set, folder) in sets.iter_mut().zip([&self.generated, &self.real]) {
                for (font, pictures) in set {
                    pictures
                        .retain(|key, _| key.parse().is_ok_and(|character| characters.contains(&character)));
                    self.check_has(&folder.join(font), characters, |character| {
                        pictures.contains_key(&character.to_string())
                    })?;
                }
            }
        }
        for [own, other] in [[&sets[0], &sets[1]], [&sets[1], &sets[0]]] {
            let all = own
                .iter()
                .flat_map(|(font, pictures)| pictures.iter().map(move |(key, path)| (font, key, path)));
            let mut alone = all.filter(|(font, key, _)| {
                !other.get(*font).is_some_and(|pictures| pictures.contains_key(*key))
            });
            if let Some((.., path)) = alone.next() {
                let count = 1 + alone.count();
                return Err(self.mismatch(format_args!(
                    "{count} of the pictures, such as {}, have no namesake on the other side",
                    path.display()
                )));
            }
        }
        let [generated, real] = sets;
        let font = |((name, generated), real): (
            (String, std::collections::BTreeMap<_, _>),
            std::collections::BTreeMap<_, _>,
        )| {
            (name, Pairs::Pictures(generated.into_values().zip(real.into_values()).map(Into::into).collect()))
        };
        Ok(generated.into_iter().zip(real.into_values()).map(font).collect())
    }

    fn faces(&self, faces: [Face; 2]) -> Result<Vec<(String, Pairs)>, EvalError> {
        let [generated, real] = [faces[0].characters()?, faces[1].characters()?];
        let shared = || {
            generated
                .intersection(&real)
                .copied()
                .filter(|&character| Script::of(character).is_some())
                .collect()
        };
        let characters = self.characters.clone().unwrap_or_else(shared);
        self.check_has(&self.generated, &characters, |character| generated.contains(&character))?;
        self.check_has(&self.real, &characters, |character| real.contains(&character))?;
        Ok(vec![(faces[1].name(), Pairs::Characters(faces, characters.into_iter().collect()))])
    }

    fn check_has(
        &self,
        side: &Path,
        characters: &CharSet,
        has: impl Fn(char) -> bool,
    ) -> Result<(), EvalError> {
        let lacking = Vec::from_iter(characters.iter().copied().filter(|&character| !has(character)));
        match &lacking[..] {
            [] if characters.is_empty() => {
                Err(self.mismatch("they share no Chinese, Japanese or Korean letter"))
            }
            [] => Ok(()),
            [first, ..] => Err(self.mismatch(format_args!(
                "{} lacks {} of the characters, such as {first}",
                side.display(),
                lacking.len()
            ))),
        }
    }

    fn glyphs(
        &self,
        pairs: &Pairs,
        range: std::ops::Range<usize>,
        size: usize,
    ) -> Result<[Vec<Glyph>; 2], EvalError> {
        let picture = |path: &PathBuf| match Glyph::open(path)? {
            glyph if glyph.side() == size || self.size.is_some() => Ok(glyph.resized(size)),
            glyph => Err(EvalError::OtherSize { path: path.clone(), found: glyph.side(), size }),
        };
        let side = |side: usize| match pairs {
            Pairs::Pictures(paths) => {
                paths[range.clone()].par_iter().map(|pair| picture(&pair[side])).collect()
            }
            Pairs::Characters(faces, characters) => Ok(faces[side]
                .render(&characters[range.clone()], size)?
                .into_iter()
                .flatten()
                .map(|found| found.glyph)
                .collect()),
        };
        Ok([side(0)?, side(1)?])
    }
}
