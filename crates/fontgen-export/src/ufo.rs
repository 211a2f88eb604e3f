//! Writes UFO 3, for font editors. Curves stay quadratic, point for point as in the TrueType file.

use crate::Font;
use crate::font::{FontGlyph, glyph_name};
use crate::ttf::vertical::alternates;
use norad::{Codepoints, Contour, ContourPoint, FontInfo, Glyph, PointType};
use std::path::Path;
use write_fonts::read::tables::glyf::CurvePoint;

pub(crate) fn write(font: &Font, folder: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let (mut ufo, metrics) = (norad::Font::new(), font.metrics);
    let em = i32::from(metrics.units_per_em);
    ufo.meta.creator = Some("fontgen".into());
    ufo.font_info = FontInfo {
        family_name: Some(font.family.as_str().into()),
        style_name: Some("Regular".into()),
        postscript_font_name: Some(font.family.postscript()),
        copyright: Some(font.copyright.clone()),
        open_type_name_license: Some(font.licence.clone()),
        units_per_em: Some(u32::from(metrics.units_per_em).into()),
        ascender: Some(metrics.em_top.into()),
        descender: Some(f64::from(i32::from(metrics.em_top) - em)),
        open_type_hhea_ascender: Some(metrics.ascent.into()),
        open_type_hhea_descender: Some(metrics.descent.into()),
        open_type_vhea_vert_typo_ascender: Some(em / 2),
        open_type_vhea_vert_typo_descender: Some(-em / 2),
        open_type_vhea_vert_typo_line_gap: Some(0),
        ..FontInfo::default()
    };
    let alternates = alternates(font);
    let mapped =
        font.glyphs.iter().map(|(&character, glyph)| (glyph_name(character), Some(character), glyph));
    let vertical =
        alternates.iter().map(|(character, glyph)| (glyph_name(*character) + ".vert", None, glyph));
    for (name, character, FontGlyph { shape, advance }) in mapped.chain(vertical) {
        let mut glyph = Glyph::new(&name);
        (glyph.width, glyph.height, glyph.codepoints) =
            ((*advance).into(), em.into(), Codepoints::new(character));
        glyph.contours =
            shape.contours.iter().map(|points| contour(points.iter().copied().collect())).collect();
        glyph.lib.insert("public.verticalOrigin".into(), i64::from(metrics.em_top).into());
        ufo.default_layer_mut().insert_glyph(glyph);
    }
    if !alternates.is_empty() {
        let rules = alternates
            .iter()
            .map(|(character, _)| format!("    sub {0} by {0}.vert;\n", glyph_name(*character)));
        ufo.features = format!("feature vert {{\n{}}} vert;\n", String::from_iter(rules));
    }
    Ok(ufo.save(folder)?)
}

/// UFO's contours run the other way round, and a point's type is that of the segment before it.
fn contour(mut points: Vec<CurvePoint>) -> Contour {
    points[1..].reverse();
    let point = |at: usize| {
        let kind = match (points[at].on_curve, points[(at + points.len() - 1) % points.len()].on_curve) {
            (false, _) => PointType::OffCurve,
            (true, false) => PointType::QCurve,
            (true, true) => PointType::Line,
        };
        ContourPoint::new(points[at].x.into(), points[at].y.into(), kind, false, None, None)
    };
    Contour::new((0..points.len()).map(point).collect(), None)
}
