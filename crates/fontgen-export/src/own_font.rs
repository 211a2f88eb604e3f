//! Knows the font files that fontgen wrote.

use crate::{Font, ttf};
use fontgen_data::{Face, FileKind};
use skrifa::MetadataProvider;
use skrifa::string::StringId;
use std::path::Path;
use write_fonts::read::TableProvider;

impl Font {
    /// What a new TTF or WOFF2 file may replace.
    pub const FILE_KIND: FileKind = FileKind { name: "font", is_own: |path| is_own(path) == Some(true) };
}

/// A font editor keeps the unique ID of a font that it saves, but changes its date.
fn is_own(path: &Path) -> Option<bool> {
    let face = Face::open(path).ok()?;
    let tables = face.tables();
    let id = tables.localized_strings(StringId::UNIQUE_ID).english_or_first()?.to_string();
    let is_generated =
        id.starts_with("1.000;fontgen;") && tables.head().ok()?.modified().as_secs() == ttf::DATE;
    // A completed font has the dates of the original.
    let is_completed = id.starts_with("fontgen;");
    let is_collection = FileKind::has_header(path, b"ttcf", "");
    Some((is_generated || is_completed) && !is_collection)
}
