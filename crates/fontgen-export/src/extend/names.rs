//! The names of an extended font, and of its new glyphs.

use crate::Font;
use crate::font::glyph_name;
use crate::ttf::name::record;
use fontgen_data::Face;
use skrifa::MetadataProvider;
use std::collections::BTreeSet;
use write_fonts::read::{FontRef, TableProvider};
use write_fonts::tables::name::{Name, NameRecord};
use write_fonts::types::{NameId, Tag};

/// What names the old family, in any language, and the two notices.
pub(crate) const REPLACED_NAMES: [u16; 12] = [0, 1, 2, 3, 4, 6, 13, 16, 18, 20, 21, 25];
/// The names that `post` has without spelling them out.
const STANDARD_NAMES: usize = 258;

/// Under `font`'s family name and notices, with the old style.
pub(super) fn renamed(base: &Face, font: &Font) -> Name {
    let old = base.tables();
    let english = |id| old.localized_strings(id).english_or_first().map(|name| name.to_string());
    let (family, linked) =
        (font.family.as_str(), english(NameId::SUBFAMILY_NAME).unwrap_or("Regular".into()));
    let style = english(NameId::TYPOGRAPHIC_SUBFAMILY_NAME).unwrap_or(linked.clone());
    // Menus that know only four styles list any other weight as a family of its own.
    let weight =
        Vec::from_iter(style.split(' ').filter(|word| !linked.split(' ').any(|other| other == *word)));
    let menu = [&[family][..], &weight].concat().join(" ");
    let postscript = font.family.postscript_with(&style);
    let names = [
        (NameId::COPYRIGHT_NOTICE, &font.copyright[..]),
        (NameId::FAMILY_NAME, &menu),
        (NameId::SUBFAMILY_NAME, &linked),
        (NameId::UNIQUE_ID, &format!("fontgen;{postscript}")),
        (
            NameId::FULL_NAME,
            &if style == "Regular" { family.to_owned() } else { format!("{family} {style}") },
        ),
        (NameId::POSTSCRIPT_NAME, &postscript),
        (NameId::LICENSE_DESCRIPTION, &font.licence),
        (NameId::TYPOGRAPHIC_FAMILY_NAME, if menu == family { "" } else { family }),
    ];
    let mut records = Vec::from_iter(names.into_iter().filter_map(record));
    if let Ok(table) = old.name() {
        let kept = table
            .name_record()
            .iter()
            .filter(|old| old.is_unicode() && !REPLACED_NAMES.contains(&old.name_id().to_u16()));
        records.extend(kept.filter(|old| old.language_id() < 0x8000).filter_map(|old| {
            let text = old.string(table.string_data()).ok()?.to_string();
            Some(NameRecord::new(
                old.platform_id(),
                old.encoding_id(),
                old.language_id(),
                old.name_id(),
                text.into(),
            ))
        }));
    }
    records.sort();
    records
        .dedup_by_key(|record| (record.platform_id, record.encoding_id, record.language_id, record.name_id));
    Name::new(records)
}

/// The `post` table, with names for the new glyphs if it has them for the old ones.
pub(super) fn glyph_names(old: &FontRef, font: &Font) -> Option<Vec<u8>> {
    let (header, rest) = old.table_data(Tag::new(b"post"))?.as_bytes().split_at_checked(32)?;
    let extended = || {
        let count = old.maxp().ok()?.num_glyphs();
        let (indices, mut unread) =
            rest.strip_prefix(&count.to_be_bytes())?.split_at_checked(2 * usize::from(count))?;
        let mut names = Vec::new();
        while let Some((name, later)) =
            unread.split_first().and_then(|(&length, rest)| rest.split_at_checked(length.into()))
        {
            names.push(name.to_vec());
            unread = later;
        }
        let (taken, mut indices) = (BTreeSet::from_iter(names.clone()), indices.to_vec());
        for name in font.glyphs.keys().map(|&character| glyph_name(character)) {
            indices.extend(u16::try_from(STANDARD_NAMES + names.len()).ok()?.to_be_bytes());
            names.push(if taken.contains(name.as_bytes()) { name + ".fontgen" } else { name }.into_bytes());
        }
        let strings =
            Vec::from_iter(names.into_iter().flat_map(|name| [name.len() as u8].into_iter().chain(name)));
        Some([header, &(count + font.glyphs.len() as u16).to_be_bytes(), &indices, &strings].concat())
    };
    let named = header.starts_with(&[0, 2, 0, 0]).then(extended).flatten();
    Some(named.unwrap_or_else(|| [&[0, 3, 0, 0], &header[4..]].concat()))
}
