//! The pack file. `docs/formats.md` describes its layout.

use crate::{CharSet, DataError, FileKind, Glyph, NamedSet, OutputFile};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

const VERSION: u32 = 1;
const HEADER: u64 = 12;
const FOOTER: u64 = 16;

/// Whether a design may be trained on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    /// For training.
    Train,
    /// Held out, to measure with.
    Test,
}

/// One face in a pack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackFont {
    /// Family and style.
    pub name: String,
    /// Shared by the weights and variants of one typeface. Sample and split by this.
    pub design: String,
    /// The design's split.
    pub split: Split,
    /// The characters that it has glyphs for, in order.
    pub characters: Vec<char>,
}

impl PackFont {
    /// Whether it has a glyph for `character`.
    pub fn has(&self, character: char) -> bool {
        self.characters.binary_search(&character).is_ok()
    }
}

#[derive(Serialize, Deserialize)]
struct Index {
    size: usize,
    fonts: Vec<IndexEntry>,
}

#[derive(Serialize, Deserialize)]
struct IndexEntry {
    name: String,
    design: String,
    split: Split,
    characters: String,
}

/// Writes a pack font by font, so that only one font is ever in memory.
pub struct PackWriter {
    file: OutputFile,
    index: Index,
    lengths: Vec<u32>,
}

impl PackWriter {
    /// Starts a pack of glyphs that are `size` pixels wide.
    pub fn create(path: &Path, size: usize) -> Result<Self, DataError> {
        if !Pack::SIZES.contains(&size) {
            return Err(DataError::GlyphSize { size });
        }
        let mut file = OutputFile::create(path)?;
        file.append(&[Pack::MAGIC, &VERSION.to_le_bytes()].concat())?;
        Ok(Self { file, index: Index { size, fonts: Vec::new() }, lengths: Vec::new() })
    }

    /// Adds a font with one glyph for each of its characters.
    ///
    /// # Panics
    ///
    /// If the characters are out of order, or the glyphs' number or size is wrong.
    pub fn add(&mut self, font: PackFont, glyphs: &[Glyph]) -> Result<(), DataError> {
        assert!(font.characters.is_sorted_by(|a, b| a < b) && font.characters.len() == glyphs.len());
        assert!(glyphs.iter().all(|glyph| glyph.side() == self.index.size));
        let blobs: Vec<_> = glyphs.par_iter().map(Glyph::compressed).collect();
        self.file.append(&blobs.concat())?;
        self.lengths.extend(blobs.iter().map(|blob| blob.len() as u32));
        let PackFont { name, design, split, characters } = font;
        self.index.fonts.push(IndexEntry {
            name,
            design,
            split,
            characters: characters.into_iter().collect(),
        });
        Ok(())
    }

    /// Puts the pack in place.
    pub fn finish(mut self) -> Result<(), DataError> {
        let lengths: Vec<u8> = self.lengths.iter().flat_map(|length| length.to_le_bytes()).collect();
        let index = serde_json::to_vec(&self.index).expect("the index is plain data");
        let footer = [lengths.len(), index.len()].map(|length| (length as u64).to_le_bytes()).concat();
        self.file.append(&[lengths, index, footer].concat())?;
        self.file.commit()
    }
}

/// An open pack. Glyphs stay on disk until they are asked for.
#[derive(Debug)]
pub struct Pack {
    path: PathBuf,
    file: Mutex<File>,
    size: usize,
    fonts: Vec<PackFont>,
    /// For each font, where its glyphs start in the file, and where the last one ends.
    offsets: Vec<Vec<u64>>,
    fingerprint: u32,
}

impl Pack {
    /// The first bytes of every pack.
    pub const MAGIC: &[u8] = b"FONTGENP";
    /// What a new pack may replace.
    pub const FILE_KIND: FileKind =
        FileKind { name: "dataset pack", is_own: |path| FileKind::has_header(path, Self::MAGIC, "") };
    /// The glyph sizes that a pack can have, in pixels.
    pub const SIZES: RangeInclusive<usize> = 16..=512;

    /// The private-use characters that number pictures of unknown characters.
    pub const UNLABELLED: RangeInclusive<char> = '\u{F0000}'..='\u{FFFFD}';

    /// What a pack or a basis holds unless characters are chosen, and so what models usually know.
    pub fn default_characters() -> CharSet {
        &NamedSet::Gb2312.characters() | &NamedSet::Ks2350.characters()
    }

    /// Reads a pack's index.
    pub fn open(path: &Path) -> Result<Self, DataError> {
        let mut file = File::open(path).map_err(DataError::reading(path))?;
        let broken = |cause: io::Error| DataError::Pack { path: path.to_owned(), cause: cause.to_string() };
        let version = read_version(&mut file).map_err(broken)?;
        if version > VERSION {
            return Err(DataError::NewerPack { path: path.to_owned(), version });
        }
        Self::read_index(path, file).map_err(broken)
    }

    fn read_index(path: &Path, mut file: File) -> io::Result<Self> {
        let cut_off = || io::Error::other("it is cut off or damaged");
        let footer_start = file.metadata()?.len().checked_sub(FOOTER).ok_or_else(cut_off)?;
        let footer = read_range(&mut file, footer_start..footer_start + FOOTER)?;
        let [lengths_size, index_size] = [0, 1].map(|at| u64::from_le_bytes(footer.as_chunks().0[at]));
        let index_start = footer_start.checked_sub(index_size).ok_or_else(cut_off)?;
        let lengths_start = index_start.checked_sub(lengths_size).ok_or_else(cut_off)?;
        let tail = read_range(&mut file, lengths_start..footer_start)?;
        let (lengths, index) = tail.split_at(lengths_size as usize);
        let index: Index = serde_json::from_slice(index)?;

        let mut lengths = lengths.as_chunks().0.iter().map(|&bytes| u64::from(u32::from_le_bytes(bytes)));
        let (mut fonts, mut offsets, mut end) = (Vec::new(), Vec::new(), HEADER);
        for IndexEntry { name, design, split, characters } in index.fonts {
            let characters: Vec<char> = characters.chars().collect();
            let mut starts = vec![end];
            for _ in &characters {
                end += lengths.next().ok_or_else(cut_off)?;
                starts.push(end);
            }
            offsets.push(starts);
            fonts.push(PackFont { name, design, split, characters });
        }
        let is_ordered = fonts.iter().all(|font| font.characters.is_sorted_by(|a, b| a < b));
        if end != lengths_start || !is_ordered || !Self::SIZES.contains(&index.size) {
            return Err(cut_off());
        }
        let fingerprint = miniz_oxide::mz_adler32_oxide(1, &tail);
        Ok(Self {
            path: path.to_owned(),
            file: Mutex::new(file),
            size: index.size,
            fonts,
            offsets,
            fingerprint,
        })
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The glyphs' width and height in pixels.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The faces.
    pub fn fonts(&self) -> &[PackFont] {
        &self.fonts
    }

    /// Tells packs with different contents apart.
    pub fn fingerprint(&self) -> u32 {
        self.fingerprint
    }

    /// A glyph of the font at position `font`, or `None` if it has none for `character`.
    pub fn glyph(&self, font: usize, character: char) -> Result<Option<Glyph>, DataError> {
        let Some(at) = self.fonts.get(font).and_then(|font| font.characters.binary_search(&character).ok())
        else {
            return Ok(None);
        };
        let range = self.offsets[font][at]..self.offsets[font][at + 1];
        let blob = read_range(&mut self.file.lock().unwrap_or_else(PoisonError::into_inner), range);
        let glyph = Glyph::decompressed(self.size, &blob.map_err(DataError::reading(&self.path))?);
        glyph.map(Some).ok_or_else(|| {
            let cause = format!("{character} of {} is damaged", self.fonts[font].name);
            DataError::Pack { path: self.path.clone(), cause }
        })
    }
}

fn read_version(file: &mut File) -> io::Result<u32> {
    let mut header = Vec::new();
    file.take(HEADER).read_to_end(&mut header)?;
    let version = header.strip_prefix(Pack::MAGIC).and_then(|rest| rest.try_into().ok());
    version.map(u32::from_le_bytes).ok_or_else(|| io::Error::other("it does not start like one"))
}

fn read_range(file: &mut File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.seek(SeekFrom::Start(range.start))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
