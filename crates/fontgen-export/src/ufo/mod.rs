//! Reads and writes UFO, for font editors.

mod contours;
mod info;
mod source;

pub use source::Ufo;

use crate::Font;
use crate::font::{FontGlyph, glyph_name};
use crate::ttf::vertical::alternates;
use norad::{Codepoints, Glyph};
use std::path::Path;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub(crate) fn write(font: &Font, folder: &Path) -> Result<()> {
    let mut ufo = norad::Font::new();
    ufo.meta.creator = Some("fontgen".into());
    ufo.font_info = info::of(font)?;
    let alternates = alternates(font);
    let mapped = font
        .glyphs
        .iter()
        .map(|(&character, shape)| glyph(font, &glyph_name(character), Some(character), shape));
    let vertical = alternates
        .iter()
        .map(|(character, shape)| glyph(font, &(glyph_name(*character) + ".vert"), None, shape));
    for mut glyph in mapped.chain(vertical) {
        glyph.height = font.metrics.units_per_em.into();
        glyph.lib.insert("public.verticalOrigin".into(), i64::from(font.metrics.em_top).into());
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

fn glyph(font: &Font, name: &str, character: Option<char>, shape: &FontGlyph) -> Glyph {
    let mut glyph = Glyph::new(name);
    glyph.width = shape.advance.into();
    glyph.codepoints = Codepoints::new(character);
    glyph.contours = if font.is_supplement { contours::cubic(shape) } else { contours::quadratic(shape) };
    if let Some(mark) = &shape.mark {
        let [red, green, blue] = mark.colour;
        glyph.lib.insert("public.markColor".into(), format!("{red},{green},{blue},1").into());
        glyph.note = Some(mark.note.clone());
    }
    glyph
}
