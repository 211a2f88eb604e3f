//! Adds a font's glyphs to the end of an existing one. Tables that go by glyph id are copied as they are.

mod cff;
mod names;
mod outlines;

pub(crate) use names::REPLACED_NAMES;

use crate::font::FontGlyph;
use crate::ttf::{cmap, os2};
use crate::{ExportError, Font};
use fontgen_data::{CharSet, Face};
use outlines::Outlines;
use skrifa::MetadataProvider;
use std::collections::BTreeMap;
use write_fonts::FontBuilder;
use write_fonts::from_obj::ToOwnedTable;
use write_fonts::read::{FontRef, TableProvider, tables::cmap::CmapSubtable};
use write_fonts::tables::cmap::{Cmap, EncodingRecord, PlatformId};
use write_fonts::tables::os2::Os2;
use write_fonts::types::Tag;

pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A signature of the old bytes, caches with an entry for each glyph, and what only CFF has.
const DROPPED: [&[u8; 4]; 6] = [b"DSIG", b"hdmx", b"LTSH", b"CFF ", b"VORG", b"PCLT"];

/// Refuses a font that would lose something if it took `added` more glyphs.
pub fn check_extensible(face: &Face, added: usize) -> std::result::Result<(), ExportError> {
    let font = face.tables();
    let has = |tags: &[&[u8; 4]]| tags.iter().any(|tag| font.table_data(Tag::new(tag)).is_some());
    let count = font.maxp().map_or(0, |maxp| usize::from(maxp.num_glyphs()));
    Err(ExportError::Inextensible(if has(&[b"fvar", b"CFF2"]) {
        "it is a variable font, and new glyphs would not vary".into()
    } else if has(&[b"COLR", b"CBDT", b"sbix", b"SVG "]) {
        "it is a colour font, and new glyphs would have no colour".into()
    } else if count + added > usize::from(u16::MAX) {
        format!("its {count} glyphs and {added} new ones are over the 65,535 that a font holds")
    } else {
        return Ok(());
    }))
}

pub(crate) fn write(base: &Face, font: &Font) -> Result<Vec<u8>> {
    let (old, mut file) = (base.tables(), FontBuilder::new());
    let mut outlines = Outlines::read(base)?;
    let mut ids =
        BTreeMap::from_iter(base.mapped().filter_map(|c| Some((c, old.charmap().map(c)?.to_u32() as u16))));
    let vertical = outlines.usual_vertical(&ids).unwrap_or((font.metrics.em_top, font.metrics.units_per_em));
    for (&character, FontGlyph { shape, advance, .. }) in &font.glyphs {
        ids.insert(character, outlines.push(shape, *advance, vertical)?);
    }
    outlines.write(&old, &mut file)?;
    file.add_table(&character_map(&old, &ids))?.add_table(&names::renamed(base, font))?;
    if let Some(post) = names::glyph_names(&old, font) {
        file.add_raw(Tag::new(b"post"), post);
    }
    if let Ok(table) = old.os2() {
        file.add_table(&coverage(table.to_owned_table(), font, &ids.into_keys().collect()))?;
    }
    for tag in old.table_directory().table_records().iter().map(|record| record.tag()) {
        if let Some(table) =
            old.table_data(tag).filter(|_| !file.contains(tag) && !DROPPED.contains(&&tag.to_be_bytes()))
        {
            file.add_raw(tag, table.as_bytes());
        }
    }
    Ok(file.build())
}

/// Variation sequences stay. Maps for encodings before Unicode would lack the new glyphs, and go.
fn character_map(old: &FontRef, ids: &BTreeMap<char, u16>) -> Cmap {
    let mut map = cmap::build(ids);
    let subtables = old.cmap().into_iter().flat_map(|cmap| {
        cmap.encoding_records().iter().map(move |record| record.subtable(cmap.offset_data()))
    });
    if let Some(sequences) =
        subtables.flatten().find(|subtable| matches!(subtable, CmapSubtable::Format14(_)))
    {
        map.encoding_records
            .insert(2, EncodingRecord::new(PlatformId::Unicode, 5, sequences.to_owned_table()));
    }
    map
}

/// Windows and Word choose a font by these bits.
fn coverage(mut table: Os2, font: &Font, all: &CharSet) -> Os2 {
    let ranges = os2::unicode_ranges(&font.glyphs.keys().copied().collect());
    table.ul_unicode_range_1 |= ranges as u32;
    table.ul_unicode_range_2 |= (ranges >> 32) as u32;
    table.ul_unicode_range_3 |= (ranges >> 64) as u32;
    table.ul_code_page_range_1 = table.ul_code_page_range_1.map(|pages| pages | os2::code_pages(all));
    [table.us_first_char_index, table.us_last_char_index] = os2::character_span(all);
    table
}
