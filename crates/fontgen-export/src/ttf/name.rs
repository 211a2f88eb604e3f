//! The naming table.

use crate::Font;
use write_fonts::tables::name::{Name, NameRecord};
use write_fonts::types::NameId;

/// In characters. The table's strings together must fit in 64 KB.
const LONGEST_NOTICE: usize = 6000;

pub(super) fn build(font: &Font) -> Name {
    let (family, postscript) = (font.family.as_str(), font.family.postscript());
    let names = [
        (NameId::COPYRIGHT_NOTICE, font.copyright.as_str()),
        (NameId::FAMILY_NAME, family),
        (NameId::SUBFAMILY_NAME, "Regular"),
        (NameId::UNIQUE_ID, &format!("1.000;fontgen;{postscript}")),
        (NameId::FULL_NAME, family),
        (NameId::VERSION_STRING, "Version 1.000"),
        (NameId::POSTSCRIPT_NAME, &postscript),
        (NameId::LICENSE_DESCRIPTION, &font.licence),
    ];
    Name::new(names.into_iter().filter_map(record).collect())
}

/// For Windows and English. `None` for no text.
pub(crate) fn record((id, text): (NameId, &str)) -> Option<NameRecord> {
    (!text.is_empty()).then(|| {
        NameRecord::new(3, 1, 0x409, id, String::from_iter(text.chars().take(LONGEST_NOTICE)).into())
    })
}
