//! The OS/2 table: metrics, and the ranges and code pages by which Windows and Word choose a font.

use crate::Font;
use fontgen_data::{CharSet, NamedSet, Script};
use write_fonts::tables::hhea::Hhea;
use write_fonts::tables::os2::{Os2, SelectionFlags};
use write_fonts::types::Tag;

/// The Unicode range bits that CJK fonts use, as (bit, first, last).
const RANGES: [(u32, char, char); 34] = [
    (0, '\u{0}', '\u{7F}'),
    (1, '\u{A1}', '\u{FF}'),
    (2, '\u{100}', '\u{17F}'),
    (3, '\u{180}', '\u{24F}'),
    (5, '\u{2B0}', '\u{2FF}'),
    (7, '\u{370}', '\u{3FF}'),
    (9, '\u{400}', '\u{52F}'),
    (28, '\u{1100}', '\u{11FF}'),
    (29, '\u{1E00}', '\u{1EFF}'),
    (31, '\u{2000}', '\u{206F}'),
    (33, '\u{20A0}', '\u{20CF}'),
    (35, '\u{2100}', '\u{214F}'),
    (36, '\u{2150}', '\u{218F}'),
    (37, '\u{2190}', '\u{21FF}'),
    (38, '\u{2200}', '\u{22FF}'),
    (42, '\u{2460}', '\u{24FF}'),
    (45, '\u{25A0}', '\u{25FF}'),
    (46, '\u{2600}', '\u{26FF}'),
    (48, '\u{3000}', '\u{303F}'),
    (49, '\u{3040}', '\u{309F}'),
    (50, '\u{30A0}', '\u{30FF}'),
    (51, '\u{3100}', '\u{312F}'),
    (52, '\u{3130}', '\u{318F}'),
    (54, '\u{3200}', '\u{32FF}'),
    (55, '\u{3300}', '\u{33FF}'),
    (56, '\u{AC00}', '\u{D7AF}'),
    (57, '\u{10000}', char::MAX),
    (59, '\u{2E80}', '\u{2FDF}'),
    (59, '\u{3400}', '\u{4DBF}'),
    (59, '\u{4E00}', '\u{9FFF}'),
    (59, '\u{20000}', '\u{2A6DF}'),
    (61, '\u{F900}', '\u{FAFF}'),
    (65, '\u{FE30}', '\u{FE4F}'),
    (68, '\u{FF00}', '\u{FFEF}'),
];

const CODE_PAGES: [(u32, NamedSet); 4] =
    [(17, NamedSet::Jis0208), (18, NamedSet::Gb2312), (19, NamedSet::Ks2350), (20, NamedSet::Big5)];
const LATIN_1: u32 = 1;

pub(crate) fn unicode_ranges(characters: &CharSet) -> u128 {
    let used = RANGES.iter().filter(|(_, first, last)| characters.range(first..=last).next().is_some());
    used.fold(0, |bits, (bit, ..)| bits | 1 << bit)
}

/// The first and the last code point, as far as 16 bits go.
pub(crate) fn character_span(characters: &CharSet) -> [u16; 2] {
    [characters.first(), characters.last()]
        .map(|character| character.and_then(|&c| u16::try_from(c).ok()).unwrap_or(u16::MAX))
}

pub(super) fn build(font: &Font, hhea: &Hhea) -> Os2 {
    let (characters, metrics) = (&font.glyphs.keys().copied().collect(), font.metrics);
    let (ranges, [first, last]) = (unicode_ranges(characters), character_span(characters));
    let advances = font.glyphs.values().map(|glyph| usize::from(glyph.advance));
    let height = |character, usual| {
        Some(font.glyphs.get(&character).map_or(metrics.scaled(usual), |glyph| glyph.shape.bbox.y_max))
    };
    Os2 {
        x_avg_char_width: (advances.sum::<usize>() / font.glyphs.len().max(1)) as i16,
        us_weight_class: 400,
        us_width_class: 5,
        fs_type: 0,
        y_subscript_x_size: metrics.scaled(650),
        y_subscript_y_size: metrics.scaled(600),
        y_subscript_y_offset: metrics.scaled(75),
        y_superscript_x_size: metrics.scaled(650),
        y_superscript_y_size: metrics.scaled(600),
        y_superscript_y_offset: metrics.scaled(350),
        y_strikeout_size: metrics.scaled(50),
        y_strikeout_position: metrics.scaled(350),
        ul_unicode_range_1: ranges as u32,
        ul_unicode_range_2: (ranges >> 32) as u32,
        ul_unicode_range_3: (ranges >> 64) as u32,
        ach_vend_id: Tag::new(b"NONE"),
        fs_selection: SelectionFlags::REGULAR,
        us_first_char_index: first,
        us_last_char_index: last,
        // The ideographic em box.
        s_typo_ascender: metrics.em_top,
        s_typo_descender: metrics.em_top - metrics.units_per_em as i16,
        us_win_ascent: hhea.ascender.to_i16().unsigned_abs(),
        us_win_descent: hhea.descender.to_i16().unsigned_abs(),
        ul_code_page_range_1: Some(code_pages(characters)),
        ul_code_page_range_2: Some(0),
        sx_height: height('x', 540),
        s_cap_height: height('H', 730),
        us_default_char: Some(0),
        us_break_char: Some(0x20),
        us_max_context: Some(1),
        ..Os2::default()
    }
}

/// Each national set that is nearly whole. Word sets no CJK text in a font that claims none, so
/// the best-matching set always counts.
pub(crate) fn code_pages(characters: &CharSet) -> u32 {
    let has_letters = characters.iter().any(|&character| Script::of(character).is_some());
    let usual = has_letters.then(|| NamedSet::usual_for(characters));
    let is_covered = |set: NamedSet| Some(set) == usual || set.is_nearly_in(characters);
    CODE_PAGES.into_iter().filter(|&(_, set)| is_covered(set)).fold(LATIN_1, |bits, (bit, _)| bits | 1 << bit)
}
