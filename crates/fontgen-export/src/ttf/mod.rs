//! Writes a TrueType file. Glyph 0 is `.notdef`, the characters follow in code point order, and then their vertical forms.

pub(crate) mod cmap;
pub(crate) mod name;
pub(crate) mod os2;
pub(crate) mod vertical;

use crate::Font;
use crate::font::FontGlyph;
use crate::metrics::Metrics;
use std::collections::BTreeMap;
use write_fonts::FontBuilder;
use write_fonts::read::tables::glyf::CurvePoint;
use write_fonts::tables::gasp::{Gasp, GaspRange, GaspRangeBehavior};
use write_fonts::tables::glyf::{Bbox, Contour, GlyfLocaBuilder};
use write_fonts::tables::head::{Flags, Head};
use write_fonts::tables::hhea::Hhea;
use write_fonts::tables::hmtx::{Hmtx, LongMetric};
use write_fonts::tables::maxp::Maxp;
use write_fonts::tables::post::Post;
use write_fonts::types::{Fixed, LongDateTime, Version16Dot16};

/// 2027-01-01 in seconds since 1904. A fixed date keeps the output the same on every run.
pub(crate) const DATE: i64 = 3_881_606_400;

pub(crate) fn write(font: &Font) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let (metrics, notdef, alternates) = (font.metrics, notdef(font.metrics), vertical::alternates(font));
    let glyphs = Vec::from_iter(
        [&notdef].into_iter().chain(font.glyphs.values()).chain(alternates.iter().map(|(_, glyph)| glyph)),
    );
    let ids = BTreeMap::from_iter(font.glyphs.keys().copied().zip(1..=u16::MAX));
    let inked = || glyphs.iter().filter(|glyph| !glyph.shape.contours.is_empty());
    let bounds = inked().map(|glyph| glyph.shape.bbox).fold(notdef.shape.bbox, Bbox::union);

    let mut outlines = GlyfLocaBuilder::new();
    for glyph in &glyphs {
        outlines.add_glyph(&glyph.shape)?;
    }
    let (glyf, loca, loca_format) = outlines.build();
    let head = Head {
        font_revision: Fixed::ONE,
        flags: Flags::BASELINE_AT_Y_0 | Flags::LSB_AT_X_0,
        units_per_em: metrics.units_per_em,
        created: LongDateTime::new(DATE),
        modified: LongDateTime::new(DATE),
        x_min: bounds.x_min,
        y_min: bounds.y_min,
        x_max: bounds.x_max,
        y_max: bounds.y_max,
        lowest_rec_ppem: 8,
        index_to_loc_format: loca_format as i16,
        ..Head::default()
    };
    let hhea = Hhea {
        ascender: metrics.ascent.max(bounds.y_max).into(),
        descender: metrics.descent.min(bounds.y_min).into(),
        advance_width_max: glyphs.iter().map(|glyph| glyph.advance).fold(0, u16::max).into(),
        min_left_side_bearing: bounds.x_min.into(),
        min_right_side_bearing: inked()
            .map(|g| g.advance as i16 - g.shape.bbox.x_max)
            .fold(i16::MAX, i16::min)
            .into(),
        x_max_extent: bounds.x_max.into(),
        caret_slope_rise: 1,
        number_of_h_metrics: glyphs.len() as u16,
        ..Hhea::default()
    };
    let widths = glyphs.iter().map(|glyph| LongMetric::new(glyph.advance, glyph.shape.bbox.x_min));
    let post = Post {
        version: Version16Dot16::VERSION_3_0,
        underline_position: metrics.scaled(-125).into(),
        underline_thickness: metrics.scaled(50).into(),
        ..Post::default()
    };
    // Unhinted outlines need smoothing at every size.
    let smoothing = GaspRangeBehavior::GASP_DOGRAY | GaspRangeBehavior::GASP_SYMMETRIC_SMOOTHING;

    let mut file = FontBuilder::new();
    file.add_table(&head)?.add_table(&hhea)?.add_table(&maxp(&glyphs))?.add_table(&post)?;
    file.add_table(&Hmtx::new(widths.collect(), Vec::new()))?.add_table(&glyf)?.add_table(&loca)?;
    file.add_table(&Gasp::new(1, 1, vec![GaspRange::new(u16::MAX, smoothing)]))?;
    let (vhea, vmtx) = vertical::metrics(font, &glyphs);
    file.add_table(&vhea)?.add_table(&vmtx)?;
    if !alternates.is_empty() {
        let pairs = alternates
            .iter()
            .zip(1 + ids.len()..)
            .map(|((character, _), form)| [ids[character], form as u16]);
        file.add_table(&vertical::substitutions(pairs))?;
    }
    file.add_table(&cmap::build(&ids))?.add_table(&name::build(font))?;
    Ok(file.add_table(&os2::build(font, &hhea))?.build())
}

/// The box that stands for a missing character.
fn notdef(metrics: Metrics) -> FontGlyph {
    let contour = |corners: [(i16, i16); 4]| {
        Contour::from(
            corners.map(|(x, y)| CurvePoint::on_curve(metrics.scaled(x), metrics.scaled(y))).to_vec(),
        )
    };
    let outer = contour([(100, -40), (100, 800), (900, 800), (900, -40)]);
    FontGlyph::new(vec![outer, contour([(150, 10), (850, 10), (850, 750), (150, 750)])], metrics.units_per_em)
}

pub(crate) fn maxp(glyphs: &[&FontGlyph]) -> Maxp {
    let most = |count: fn(&[Contour]) -> usize| {
        glyphs.iter().map(|glyph| count(&glyph.shape.contours) as u16).max().or(Some(0))
    };
    Maxp {
        num_glyphs: glyphs.len() as u16,
        max_points: most(|contours| contours.iter().map(Contour::len).sum()),
        max_contours: most(<[Contour]>::len),
        max_composite_points: Some(0),
        max_composite_contours: Some(0),
        max_zones: Some(1),
        max_twilight_points: Some(0),
        max_storage: Some(0),
        max_function_defs: Some(0),
        max_instruction_defs: Some(0),
        max_stack_elements: Some(0),
        max_size_of_instructions: Some(0),
        max_component_elements: Some(0),
        max_component_depth: Some(0),
    }
}
