//! One face of a font file.

use super::rasteriser::{self, Placement, Rasteriser, Rendered};
use crate::glyph::frame::Frame;
use crate::{CharSet, DataError, FontError, Framing, Observer, read_limited};
use rayon::prelude::*;
use skrifa::raw::{FileRef, TableProvider};
use skrifa::string::StringId;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const LIMIT_MB: u64 = 512;
/// Characters whose flattened outlines are in memory at once.
const CHUNK: usize = 2048;

/// A font face, read from TTF, OTF, TTC, WOFF or WOFF2. Cloning is cheap.
///
/// A variable font is drawn at its default instance.
#[derive(Clone)]
pub struct Face {
    pub(super) file: Arc<FontFile>,
    pub(super) frame: Frame,
    pub(super) framing: Framing,
}

/// A checked font file and its Unicode mapping.
pub(super) struct FontFile {
    sfnt: Vec<u8>,
    index: u32,
    pub(super) glyph_ids: BTreeMap<char, GlyphId>,
}

impl FontFile {
    pub(super) fn font(&self) -> FontRef<'_> {
        FontRef::from_index(&self.sfnt, self.index).expect("`Face::from_bytes` read it before")
    }

    pub(super) fn units_per_em(&self) -> f32 {
        f32::from(self.font().head().map_or(1000, |head| head.units_per_em().max(1)))
    }

    /// In ems.
    pub(super) fn ascender(&self) -> f32 {
        self.font().hhea().map_or(0.0, |hhea| f32::from(hhea.ascender().to_i16()) / self.units_per_em())
    }
}

/// Splits `font.ttc#2` into the file and the face. A file that really has such a name wins.
pub(crate) fn split_face(path: &Path) -> (PathBuf, u32) {
    let split = path.to_str().filter(|_| !path.exists()).and_then(|text| text.rsplit_once('#'));
    split.and_then(|(file, index)| Some((file.into(), index.parse().ok()?))).unwrap_or((path.to_owned(), 0))
}

pub(super) fn damaged(cause: impl fmt::Display) -> FontError {
    FontError::Damaged(cause.to_string())
}

/// Its tables are stored one by one, and a small file could claim gigabytes of them.
fn unpack_woff(bytes: &[u8]) -> Result<Vec<u8>, wuff::WuffErr> {
    let mut room = (LIMIT_MB as usize) << 20;
    wuff::decompress_woff1_with_custom_z(bytes, &mut |table, size| {
        room = room.checked_sub(size).ok_or("too large")?;
        let unpacked = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(table, size);
        Ok(unpacked.map_err(|error| error.to_string())?)
    })
}

impl Face {
    /// Reads a font file. `font.ttc#2` chooses a collection's face; the default is face 0.
    pub fn open(path: &Path) -> Result<Self, DataError> {
        let (path, index) = split_face(path);
        Self::from_bytes(&read_limited(&path, LIMIT_MB)?, index)
            .map_err(|source| DataError::Font { path, source })
    }

    /// Reads face `index` of a font file's contents.
    pub fn from_bytes(bytes: &[u8], index: u32) -> Result<Self, FontError> {
        let sfnt = match bytes.first_chunk() {
            Some(b"wOFF") => unpack_woff(bytes).map_err(|_| damaged("it does not unpack"))?,
            Some(b"wOF2") => wuff::decompress_woff2(bytes).map_err(|_| damaged("it does not unpack"))?,
            Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf") => bytes.to_vec(),
            _ => return Err(FontError::NotAFont),
        };
        let count = match FileRef::new(&sfnt).map_err(damaged)? {
            FileRef::Collection(collection) => collection.len(),
            FileRef::Font(_) => 1,
        };
        if index >= count {
            return Err(FontError::NoSuchFace { index, count });
        }
        let font = FontRef::from_index(&sfnt, index).map_err(damaged)?;
        let mut records = font.table_directory().table_records().iter();
        if let Some(cut) =
            records.find(|record| record.offset() as usize + record.length() as usize > sfnt.len())
        {
            return Err(damaged(format_args!("its {} table is cut off", cut.tag())));
        }

        let glyph_count = u32::from(font.maxp().map_err(damaged)?.num_glyphs());
        let mappings = font.charmap().mappings().filter(|(_, id)| (1..glyph_count).contains(&id.to_u32()));
        let glyph_ids = mappings.filter_map(|(code, id)| Some((char::from_u32(code)?, id))).collect();
        let file = FontFile { sfnt, index, glyph_ids };
        let framing = Framing::default();
        Ok(Self { frame: rasteriser::measure(&file, framing)?, file: Arc::new(file), framing })
    }

    /// The same face, drawn under another rule.
    pub fn framed(&self, framing: Framing) -> Result<Self, FontError> {
        let frame =
            if framing == self.framing { self.frame } else { rasteriser::measure(&self.file, framing)? };
        Ok(Self { file: self.file.clone(), frame, framing })
    }

    /// The face's tables, for what this type does not read.
    pub fn tables(&self) -> FontRef<'_> {
        self.file.font()
    }

    fn string(&self, ids: &[StringId]) -> Option<String> {
        let font = self.file.font();
        ids.iter().find_map(|&id| font.localized_strings(id).english_or_first()).map(|name| name.to_string())
    }

    /// The family name, such as "Noto Sans CJK SC".
    pub fn family(&self) -> String {
        self.string(&[StringId::TYPOGRAPHIC_FAMILY_NAME, StringId::FAMILY_NAME]).unwrap_or("Unnamed".into())
    }

    /// The family and style, such as "Noto Sans CJK SC Bold".
    pub fn name(&self) -> String {
        let style = self.string(&[StringId::TYPOGRAPHIC_SUBFAMILY_NAME, StringId::SUBFAMILY_NAME]);
        style.map_or(self.family(), |style| format!("{} {style}", self.family()))
    }

    /// The font's copyright notice.
    pub fn copyright(&self) -> Option<String> {
        self.string(&[StringId::COPYRIGHT_NOTICE])
    }

    /// The font's own description of its licence.
    pub fn licence(&self) -> Option<String> {
        self.string(&[StringId::LICENSE_DESCRIPTION, StringId::LICENSE_URL])
    }

    /// For a variable font, the axis values that are drawn, such as "wght 400".
    pub fn instance(&self) -> Option<String> {
        let axes = self.file.font().axes();
        let values: Vec<_> =
            axes.iter().map(|axis| format!("{} {}", axis.tag(), axis.default_value())).collect();
        (!values.is_empty()).then(|| values.join(", "))
    }

    /// The characters that the font maps, in order. Some may have empty outlines.
    pub fn mapped(&self) -> impl Iterator<Item = char> {
        self.file.glyph_ids.keys().copied()
    }

    /// The characters that really have an outline.
    pub fn characters(&self) -> Result<CharSet, FontError> {
        self.characters_among(&Vec::from_iter(self.mapped()))
    }

    /// Those of `candidates` that have an outline.
    fn characters_among(&self, candidates: &[char]) -> Result<CharSet, FontError> {
        let mut found = CharSet::new();
        for chunk in candidates.chunks(CHUNK) {
            let rasteriser = self.rasteriser(chunk, 16)?;
            found.extend(chunk.iter().filter(|&&character| rasteriser.has(character)));
        }
        Ok(found)
    }

    /// Like [`characters`](Self::characters), which takes seconds for a large font, and can be cancelled.
    pub fn characters_observed(&self, observer: &Observer) -> Result<CharSet, DataError> {
        let mut found = CharSet::new();
        for chunk in Vec::from_iter(self.mapped()).chunks(CHUNK) {
            observer.check()?;
            found.extend(self.characters_among(chunk)?);
        }
        Ok(found)
    }

    /// Where the canvas of a CJK letter lies in this font's em.
    pub fn placement(&self) -> Placement {
        let [left, top] = self.frame.corner();
        Placement { left, top: -top, size: self.frame.size, advance: 1.0 }
    }

    /// Prepares to draw `characters` at `side` pixels, one at a time and in any order.
    pub fn rasteriser(&self, characters: &[char], side: usize) -> Result<Rasteriser, FontError> {
        Rasteriser::new(self, characters, side)
    }

    /// Draws `characters` at `side` pixels, in parallel. One that is unmapped or has no outline is `None`.
    pub fn render(&self, characters: &[char], side: usize) -> Result<Vec<Option<Rendered>>, FontError> {
        let mut glyphs = Vec::with_capacity(characters.len());
        for chunk in characters.chunks(CHUNK) {
            let rasteriser = self.rasteriser(chunk, side)?;
            glyphs.par_extend(chunk.par_iter().map(|&character| rasteriser.render(character)));
        }
        Ok(glyphs)
    }
}

impl fmt::Debug for Face {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Face").field(&self.name()).finish()
    }
}
