//! Renders fonts into a pack.

use super::flaws::{Rendering, Sifted};
use super::pictures::{self, Pictures};
use super::{DatasetFont, Flaw, Labelling, Pack, PackFont, PackWriter, Split};
use crate::{CharSet, DataError, Face, OutputFile, Script};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

/// What became of one font.
#[derive(Debug)]
pub enum FontReport {
    /// It was read. With no glyphs, it is not in the pack.
    Packed {
        /// Family and style.
        name: String,
        /// For a variable font, the instance that was drawn.
        instance: Option<String>,
        /// How many glyphs went into the pack.
        glyphs: usize,
        /// The mapped characters that were left out.
        flawed: BTreeMap<Flaw, Vec<char>>,
    },
    /// It could not be read.
    Skipped(DataError),
}

/// A pack to build. Start from [`PackJob::new`].
#[derive(Clone, Debug)]
pub struct PackJob {
    /// The faces, as from [`find_fonts`](crate::find_fonts).
    pub fonts: Vec<DatasetFont>,
    /// What to render, where a face has it.
    pub characters: CharSet,
    /// The glyphs' width and height in pixels.
    pub size: usize,
    /// Designs to hold out, beside those that `fonts` say.
    pub test_designs: Vec<String>,
    /// Whether an output replaces any file, and not only one of its kind that fontgen wrote. An input is never replaced.
    pub force: bool,
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl PackJob {
    /// A pack of 128 px, in which only `fonts` say what is held out.
    pub fn new(fonts: Vec<DatasetFont>, characters: CharSet) -> Self {
        Self { fonts, characters, size: 128, test_designs: Vec::new(), force: false, _non_exhaustive: () }
    }

    /// Renders the pack, without empty and junk glyphs. `report` hears of each font in turn, and
    /// setting `stop` gives up and leaves no file.
    pub fn build(
        &self,
        path: &Path,
        stop: &AtomicBool,
        report: impl FnMut(FontReport),
    ) -> Result<(), DataError> {
        self.build_labelled(&Labelling::Named, path, stop, report)
    }

    /// Like [`build`](Self::build), where pictures in folders are not named by their characters.
    pub fn build_labelled(
        &self,
        labelling: &Labelling,
        path: &Path,
        stop: &AtomicBool,
        mut report: impl FnMut(FontReport),
    ) -> Result<(), DataError> {
        let paths = || self.fonts.iter().map(|font| font.path.as_path());
        let folders = Vec::from_iter(paths().filter(|path| path.is_dir()));
        let pictures = BTreeMap::from_iter(folders.iter().copied().zip(labelling.list(&folders)?));
        OutputFile::check(
            path,
            paths().chain(pictures.values().flat_map(Pictures::values).map(AsRef::as_ref)),
        )?;
        if !self.force {
            Pack::FILE_KIND.check_replaceable(path)?;
        }
        let mut writer = PackWriter::create(path, self.size)?;
        let go_on = || {
            if stop.load(Ordering::Relaxed) {
                Err(DataError::Stopped { path: path.to_owned() })
            } else {
                Ok(())
            }
        };

        // A first look at every font refuses a bad one before the long work, and settles the split.
        let mut readable = Vec::new();
        for font in &self.fonts {
            go_on()?;
            let family = if font.path.is_dir() {
                Ok(font.folder_name())
            } else {
                Face::open(&font.path).map(|face| face.family())
            };
            match family {
                Ok(family) => readable.push((font, font.design.clone().unwrap_or(family))),
                Err(error) if font.optional => report(FontReport::Skipped(error)),
                Err(error) => return Err(error),
            }
        }
        DataError::check_designs(
            &self.test_designs,
            &readable.iter().map(|(_, design)| design.as_str()).collect(),
        )?;
        let marked = readable.iter().filter(|(font, _)| font.split == Split::Test).map(|(_, design)| design);
        let held_out: BTreeSet<&String> = marked.chain(&self.test_designs).collect();

        let mut total = 0;
        for (font, design) in &readable {
            go_on()?;
            let (own_name, instance, rendering) = self.render(font, pictures.get(font.path.as_path()))?;
            let (name, Sifted { characters, glyphs, flawed }) =
                (font.name.clone().unwrap_or(own_name), rendering.sift());
            if !glyphs.is_empty() {
                let split = if held_out.contains(design) { Split::Test } else { Split::Train };
                writer.add(
                    PackFont { name: name.clone(), design: design.clone(), split, characters },
                    &glyphs,
                )?;
            }
            total += glyphs.len();
            report(FontReport::Packed { name, instance, glyphs: glyphs.len(), flawed });
        }
        if total == 0 { Err(DataError::EmptyPack { path: path.to_owned() }) } else { writer.finish() }
    }

    /// The font's own name, its instance if it is variable, and its glyphs.
    fn render(
        &self,
        font: &DatasetFont,
        pictures: Option<&Pictures>,
    ) -> Result<(String, Option<String>, Rendering), DataError> {
        let is_used =
            |c: &&char| Script::of(**c).is_none_or(|script| !font.skipped_scripts.contains(&script));
        let wanted: CharSet = self.characters.iter().filter(is_used).copied().collect();
        if let Some(pictures) = pictures {
            return Ok((font.folder_name(), None, pictures::render(pictures, &wanted, self.size)?));
        }
        let face = Face::open(&font.path)?;
        let characters = Vec::from_iter(face.mapped().filter(|character| wanted.contains(character)));
        let glyphs = face
            .render(&characters, self.size)
            .map_err(|source| DataError::Font { path: font.path.clone(), source })?;
        Ok((face.name(), face.instance(), Rendering { characters, glyphs, canvas: face.placement().size }))
    }
}
