//! `fontinfo.plist`, with the keys that make a compiler write the tables of our own TrueType file.

use super::Result;
use crate::Font;
use crate::ttf::os2;
use fontgen_data::CharSet;
use norad::FontInfo;
use norad::fontinfo::{GaspBehavior, GaspRangeRecord, Os2WidthClass};
use std::collections::BTreeSet;
use write_fonts::read::{FontRef, TableProvider};

pub(super) fn of(font: &Font) -> Result<FontInfo> {
    let ttf = font.to_ttf()?;
    let tables = FontRef::new(&ttf)?;
    let (head, hhea, os2, post) = (tables.head()?, tables.hhea()?, tables.os2()?, tables.post()?);
    let (em, characters) = (i32::from(head.units_per_em()), font.glyphs.keys().copied().collect());
    let smoothing = vec![GaspBehavior::DoGray, GaspBehavior::SymmetricSmoothing];
    Ok(FontInfo {
        family_name: Some(font.family.as_str().into()),
        style_name: Some("Regular".into()),
        postscript_font_name: Some(font.family.postscript()),
        copyright: Some(font.copyright.clone()),
        open_type_name_license: Some(font.licence.clone()),
        version_major: Some(1),
        version_minor: Some(0),
        units_per_em: Some(u32::from(head.units_per_em()).into()),
        ascender: Some(os2.s_typo_ascender().into()),
        descender: Some(os2.s_typo_descender().into()),
        x_height: os2.sx_height().map(f64::from),
        cap_height: os2.s_cap_height().map(f64::from),
        open_type_gasp_range_records: Some(vec![GaspRangeRecord {
            range_max_ppem: u16::MAX.into(),
            range_gasp_behavior: smoothing,
        }]),
        open_type_head_lowest_rec_ppem: Some(head.lowest_rec_ppem().into()),
        open_type_hhea_ascender: Some(hhea.ascender().to_i16().into()),
        open_type_hhea_descender: Some(hhea.descender().to_i16().into()),
        open_type_hhea_line_gap: Some(hhea.line_gap().to_i16().into()),
        open_type_os2_code_page_ranges: Some(bits(os2::code_pages(&characters).into()).collect()),
        open_type_os2_unicode_ranges: Some(bits(os2::unicode_ranges(&characters)).collect()),
        open_type_os2_type: Some(bits(os2.fs_type().into()).collect()),
        open_type_os2_vendor_id: Some(os2.ach_vend_id().to_string()),
        open_type_os2_weight_class: Some(os2.us_weight_class().into()),
        open_type_os2_width_class: Some(Os2WidthClass::Normal),
        open_type_os2_typo_ascender: Some(os2.s_typo_ascender().into()),
        open_type_os2_typo_descender: Some(os2.s_typo_descender().into()),
        open_type_os2_typo_line_gap: Some(os2.s_typo_line_gap().into()),
        open_type_os2_win_ascent: Some(os2.us_win_ascent().into()),
        open_type_os2_win_descent: Some(os2.us_win_descent().into()),
        open_type_os2_subscript_x_size: Some(os2.y_subscript_x_size().into()),
        open_type_os2_subscript_y_size: Some(os2.y_subscript_y_size().into()),
        open_type_os2_subscript_y_offset: Some(os2.y_subscript_y_offset().into()),
        open_type_os2_superscript_x_size: Some(os2.y_superscript_x_size().into()),
        open_type_os2_superscript_y_size: Some(os2.y_superscript_y_size().into()),
        open_type_os2_superscript_y_offset: Some(os2.y_superscript_y_offset().into()),
        open_type_os2_strikeout_size: Some(os2.y_strikeout_size().into()),
        open_type_os2_strikeout_position: Some(os2.y_strikeout_position().into()),
        postscript_underline_position: Some(post.underline_position().to_i16().into()),
        postscript_underline_thickness: Some(post.underline_thickness().to_i16().into()),
        open_type_vhea_vert_typo_ascender: Some(em / 2),
        open_type_vhea_vert_typo_descender: Some(-em / 2),
        open_type_vhea_vert_typo_line_gap: Some(0),
        ..FontInfo::default()
    })
}

/// Gives a designer's own keys `font`'s family name and notices, and the bits for `all` of its characters.
pub(super) fn extend(info: &mut FontInfo, font: &Font, all: &CharSet) {
    let family = font.family.as_str();
    let old_family = info.family_name.replace(family.into());
    let renamed =
        |name: &str| Some(name.replace(old_family.as_deref().filter(|old| name.contains(old))?, family));
    for name in [
        &mut info.style_map_family_name,
        &mut info.open_type_name_preferred_family_name,
        &mut info.postscript_full_name,
    ] {
        *name = name.as_deref().and_then(renamed);
    }
    info.postscript_font_name =
        Some(font.family.postscript_with(info.style_name.as_deref().unwrap_or("Regular")));
    info.open_type_name_unique_id = None;
    info.open_type_name_compatible_full_name = None;
    info.open_type_name_wws_family_name = None;
    if let Some(records) = &mut info.open_type_name_records {
        records.retain(|record| {
            !crate::extend::REPLACED_NAMES.iter().any(|&id| u32::from(id) == record.name_id)
        });
    }
    info.copyright = Some(font.copyright.clone());
    info.open_type_name_license = Some(font.licence.clone());

    let ranges = (&mut info.open_type_os2_unicode_ranges, os2::unicode_ranges(all));
    for (list, added) in [ranges, (&mut info.open_type_os2_code_page_ranges, os2::code_pages(all).into())] {
        *list = Some(Vec::from_iter(BTreeSet::from_iter(list.iter().flatten().copied().chain(bits(added)))));
    }
}

fn bits(value: u128) -> impl Iterator<Item = u8> {
    (0..128).filter(move |bit| value >> bit & 1 == 1)
}
