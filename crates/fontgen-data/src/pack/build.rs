//! Renders fonts into a pack.

use super::{DatasetFont, Flaw, PackFont, PackWriter, Split, flaws};
use crate::{CharSet, DataError, Face, OutputFile, Script};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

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

/// Renders `characters` of `fonts` at `size` pixels into a pack at `path`, without empty and junk glyphs.
///
/// `test_designs` are held out, beside those that `fonts` say. `report` hears of each font in turn.
pub fn build_pack(
    path: &Path,
    fonts: &[DatasetFont],
    characters: &CharSet,
    size: usize,
    test_designs: &[String],
    mut report: impl FnMut(FontReport),
) -> Result<(), DataError> {
    OutputFile::check(path, fonts.iter().map(|font| font.path.as_path()))?;
    let mut writer = PackWriter::create(path, size)?;

    // A first look at every font refuses a bad one before the long work, and settles the split.
    let mut readable = Vec::new();
    for font in fonts {
        match Face::open(&font.path) {
            Ok(face) => readable.push((font, font.design.clone().unwrap_or_else(|| face.family()))),
            Err(error) if font.optional => report(FontReport::Skipped(error)),
            Err(error) => return Err(error),
        }
    }
    let designs: BTreeSet<&str> = readable.iter().map(|(_, design)| design.as_str()).collect();
    DataError::check_designs(test_designs, &designs)?;
    let marked = readable.iter().filter(|(font, _)| font.split == Split::Test).map(|(_, design)| design);
    let held_out: BTreeSet<&String> = marked.chain(test_designs).collect();

    let mut total = 0;
    for (font, design) in &readable {
        let face = Face::open(&font.path)?;
        let is_used = |c: &char| Script::of(*c).is_none_or(|script| !font.skipped_scripts.contains(&script));
        let wanted: Vec<char> = face.mapped().filter(|c| characters.contains(c) && is_used(c)).collect();
        let rendered = face.render(&wanted, size);
        let rendered = rendered.map_err(|source| DataError::Font { path: font.path.clone(), source })?;

        let flaws = flaws::find(&face, &wanted, &rendered);
        let (mut characters, mut glyphs, mut flawed) = (Vec::new(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for ((character, rendered), flaw) in wanted.into_iter().zip(rendered).zip(flaws) {
            if let Some(flaw) = flaw {
                flawed.entry(flaw).or_default().push(character);
            } else {
                characters.push(character);
                glyphs.extend(rendered.map(|rendered| rendered.glyph));
            }
        }

        let name = font.name.clone().unwrap_or_else(|| face.name());
        if !glyphs.is_empty() {
            let split = if held_out.contains(design) { Split::Test } else { Split::Train };
            writer
                .add(PackFont { name: name.clone(), design: design.clone(), split, characters }, &glyphs)?;
        }
        total += glyphs.len();
        report(FontReport::Packed { name, instance: face.instance(), glyphs: glyphs.len(), flawed });
    }
    if total == 0 { Err(DataError::EmptyPack { path: path.to_owned() }) } else { writer.finish() }
}
