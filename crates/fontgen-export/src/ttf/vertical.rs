//! What vertical text needs: metrics, and other forms of some punctuation.

use crate::Font;
use crate::font::FontGlyph;
use write_fonts::read::tables::glyf::CurvePoint;
use write_fonts::tables::glyf::Contour;
use write_fonts::tables::gsub::{Gsub, SingleSubst, SubstitutionLookup};
use write_fonts::tables::layout::{
    Feature, FeatureList, FeatureRecord, LangSys, Lookup, LookupFlag, LookupList, Script, ScriptList,
    ScriptRecord,
};
use write_fonts::tables::vhea::Vhea;
use write_fonts::tables::vmtx::{LongMetric, Vmtx};
use write_fonts::types::{GlyphId16, Tag, Version16Dot16};

/// These turn with the line.
const TURNED: &str = "—―‥…〈〉《》「」『』【】〔〕〖〗〜ー（）－＜＝＞［］＿｛｜｝～";
/// These move from the bottom left to the top right.
const RAISED: &str = "、。，．";

/// The characters that have a vertical form, in order, each with that form.
pub(crate) fn alternates(font: &Font) -> Vec<(char, FontGlyph)> {
    let (em, top) = (font.metrics.units_per_em as i16, font.metrics.em_top);
    let alternate = |(&character, glyph): (&char, &FontGlyph)| {
        let (bounds, is_turned) = (glyph.shape.bbox, TURNED.contains(character));
        let moved = |point: &CurvePoint| match is_turned {
            true => CurvePoint::new(
                point.y + em - top,
                top - point.x - (em - glyph.advance as i16) / 2,
                point.on_curve,
            ),
            false => CurvePoint::new(
                point.x - bounds.x_min + (em - bounds.x_max),
                point.y - bounds.y_max + top - (bounds.y_min - (top - em)),
                point.on_curve,
            ),
        };
        let contours = glyph
            .shape
            .contours
            .iter()
            .map(|contour| Contour::from(Vec::from_iter(contour.iter().map(moved))));
        (is_turned || RAISED.contains(character))
            .then(|| (character, FontGlyph::new(contours.collect(), em as u16)))
    };
    font.glyphs.iter().filter_map(alternate).take(usize::from(u16::MAX) - 1 - font.glyphs.len()).collect()
}

pub(super) fn metrics(font: &Font, glyphs: &[&FontGlyph]) -> (Vhea, Vmtx) {
    let (em, top) = (font.metrics.units_per_em, font.metrics.em_top);
    let boxes =
        || glyphs.iter().filter(|glyph| !glyph.shape.contours.is_empty()).map(|glyph| glyph.shape.bbox);
    let (highest, lowest) =
        (boxes().map(|b| b.y_max).max().unwrap_or(0), boxes().map(|b| b.y_min).min().unwrap_or(0));
    let header = Vhea {
        version: Version16Dot16::VERSION_1_1,
        ascender: (em as i16 / 2).into(),
        descender: (-(em as i16) / 2).into(),
        advance_height_max: em.into(),
        min_top_side_bearing: top.saturating_sub(highest).into(),
        min_bottom_side_bearing: lowest.saturating_sub(top - em as i16).into(),
        y_max_extent: top.saturating_sub(lowest).into(),
        caret_slope_run: 1,
        number_of_long_ver_metrics: 1,
        ..Vhea::default()
    };
    let bearings = Vec::from_iter(glyphs.iter().map(|glyph| top.saturating_sub(glyph.shape.bbox.y_max)));
    (header, Vmtx::new(vec![LongMetric::new(em, bearings[0])], bearings[1..].to_vec()))
}

/// The feature `vert`, from glyphs in order to their vertical forms.
pub(super) fn substitutions(pairs: impl Iterator<Item = [u16; 2]>) -> Gsub {
    let (from, to): (Vec<_>, Vec<_>) = pairs.map(|pair| pair.map(GlyphId16::new).into()).unzip();
    let lookup =
        Lookup::new(LookupFlag::empty(), vec![SingleSubst::format_2(from.into_iter().collect(), to)]);
    let script = |tag| ScriptRecord::new(Tag::new(tag), Script::new(Some(LangSys::new(vec![0])), Vec::new()));
    Gsub::new(
        ScriptList::new([b"DFLT", b"hang", b"hani", b"kana", b"latn"].map(script).into()),
        FeatureList::new(vec![FeatureRecord::new(Tag::new(b"vert"), Feature::new(None, vec![0]))]),
        LookupList::new(vec![SubstitutionLookup::Single(lookup)]),
    )
}
