//! Renders fonts into a pack.

use super::{DatasetFont, Flaw, PackFont, PackWriter, Split, flaws};
use crate::{CharSet, DataError, Face, Glyph, OutputFile, Script};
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

/// A pack to build.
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
}

impl PackJob {
    /// Renders the pack, without empty and junk glyphs. `report` hears of each font in turn, and
    /// setting `stop` gives up and leaves no file.
    pub fn build(
        &self,
        path: &Path,
        stop: &AtomicBool,
        mut report: impl FnMut(FontReport),
    ) -> Result<(), DataError> {
        OutputFile::check(path, self.fonts.iter().map(|font| font.path.as_path()))?;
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
            match Face::open(&font.path) {
                Ok(face) => readable.push((font, font.design.clone().unwrap_or_else(|| face.family()))),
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
            let face = Face::open(&font.path)?;
            let Sifted { characters, glyphs, flawed } = self.render(font, &face)?;
            let name = font.name.clone().unwrap_or_else(|| face.name());
            if !glyphs.is_empty() {
                let split = if held_out.contains(design) { Split::Test } else { Split::Train };
                writer.add(
                    PackFont { name: name.clone(), design: design.clone(), split, characters },
                    &glyphs,
                )?;
            }
            total += glyphs.len();
            report(FontReport::Packed { name, instance: face.instance(), glyphs: glyphs.len(), flawed });
        }
        if total == 0 { Err(DataError::EmptyPack { path: path.to_owned() }) } else { writer.finish() }
    }

    fn render(&self, font: &DatasetFont, face: &Face) -> Result<Sifted, DataError> {
        let is_used = |c: &char| Script::of(*c).is_none_or(|script| !font.skipped_scripts.contains(&script));
        let wanted: Vec<char> = face.mapped().filter(|c| self.characters.contains(c) && is_used(c)).collect();
        let rendered = face.render(&wanted, self.size);
        let rendered = rendered.map_err(|source| DataError::Font { path: font.path.clone(), source })?;

        let flaws = flaws::find(face, &wanted, &rendered);
        let mut sifted = Sifted::default();
        for ((character, rendered), flaw) in wanted.into_iter().zip(rendered).zip(flaws) {
            if let Some(flaw) = flaw {
                sifted.flawed.entry(flaw).or_default().push(character);
            } else {
                sifted.characters.push(character);
                sifted.glyphs.extend(rendered.map(|rendered| rendered.glyph));
            }
        }
        Ok(sifted)
    }
}

/// A face's good glyphs, and the characters of the others.
#[derive(Default)]
struct Sifted {
    characters: Vec<char>,
    glyphs: Vec<Glyph>,
    flawed: BTreeMap<Flaw, Vec<char>>,
}
