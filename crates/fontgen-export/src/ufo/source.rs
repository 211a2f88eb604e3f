//! A designer's UFO, to learn from and to add glyphs to.

use super::{Result, contours, glyph, info};
use crate::font::glyph_name;
use crate::metrics::Metrics;
use crate::{ExportError, FamilyName, Font};
use fontgen_data::{Face, Outline, OutputFolder, Placement, median};
use kurbo::{Affine, BezPath};
use norad::{Glyph, Layer, Name};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

/// The glyphs that one glyph may draw through components. Components that refer to each other would never end.
const MOST_COMPONENTS: usize = 256;

/// The glyphs of a UFO folder.
#[derive(Debug)]
pub struct Ufo {
    path: PathBuf,
    layer: Layer,
    units_per_em: f64,
    names: BTreeMap<char, Name>,
    face: Face,
}

impl Ufo {
    /// Reads a folder. Only its default layer gives glyphs.
    pub fn open(path: &Path) -> std::result::Result<Self, ExportError> {
        Self::read(path).map_err(|error| {
            let causes =
                std::iter::successors(Some(&*error), |error| error.source()).map(ToString::to_string);
            ExportError::UnreadableUfo { path: path.to_owned(), cause: Vec::from_iter(causes).join(": ") }
        })
    }

    fn read(path: &Path) -> Result<Self> {
        let font = load(path)?;
        let glyphs = font.default_layer().iter();
        let names =
            BTreeMap::from_iter(glyphs.flat_map(|glyph| {
                glyph.codepoints.iter().map(|character| (character, glyph.name().clone()))
            }));

        let info = &font.font_info;
        let em = info.units_per_em.map_or(1000.0, |units| units.as_f64().round().clamp(16.0, 16_384.0));
        let family = info.family_name.as_deref().and_then(|name| FamilyName::new(name).ok());
        let mut compiled = Font::new(family.map_or_else(|| FamilyName::new("Unnamed"), Ok)?);
        compiled.copyright = info.copyright.clone().unwrap_or_default();
        compiled.licence = info.open_type_name_license.clone().unwrap_or_default();
        let ascent =
            info.open_type_hhea_ascender.map(f64::from).or(info.ascender).unwrap_or(0.88 * em) as i16;
        let descent =
            info.open_type_hhea_descender.map(f64::from).or(info.descender).unwrap_or(-0.12 * em) as i16;
        compiled.metrics = Metrics { units_per_em: em as u16, em_top: (0.88 * em) as i16, ascent, descent };
        for (&character, name) in &names {
            let advance = font.get_glyph(name).map_or(0.0, |glyph| glyph.width / em) as f32;
            let canvas = Placement { left: 0.0, top: 1.0, size: 1.0, advance };
            compiled.insert(character, &outline(font.default_layer(), name, em, canvas)?, canvas);
        }
        let face = Face::from_bytes(&compiled.to_ttf()?, 0)?;
        Ok(Self { path: path.to_owned(), layer: font.default_layer().clone(), units_per_em: em, names, face })
    }

    /// Its encoded glyphs as a TrueType font, with their components drawn in.
    pub fn face(&self) -> &Face {
        &self.face
    }

    /// Like [`Face::outline`], with the designer's own curves.
    pub fn outline(&self, character: char, canvas: Placement) -> Option<Outline> {
        outline(&self.layer, self.names.get(&character)?, self.units_per_em, canvas).ok()
    }

    /// Fills a folder with this UFO and the glyphs of `font`, under that font's name and notices. That font must be
    /// [`supplementing`](Font::supplementing) this one's [`face`](Self::face).
    ///
    /// The old glyphs' files are kept byte for byte, except that a replaced one loses its code point.
    pub fn write_with(&self, font: &Font, folder: &OutputFolder) -> std::result::Result<(), ExportError> {
        self.write(font, &folder.draft()).map_err(|error| ExportError::Ufo(error.to_string()))
    }

    fn write(&self, font: &Font, folder: &Path) -> Result<()> {
        // The rest of it is read again, since it cannot be shared between threads.
        let mut ufo = load(&self.path)?;
        let mut unchanged = BTreeSet::from_iter(glyph_files(&ufo));
        let all = self.face.mapped().chain(font.glyphs.keys().copied()).collect();
        info::extend(&mut ufo.font_info, font, &all);
        let letters = || {
            self.layer
                .iter()
                .filter(|glyph| glyph.codepoints.iter().any(|c| fontgen_data::Script::of(c).is_some()))
        };
        let height = median(letters().map(|glyph| glyph.height as f32)).unwrap_or(0.0);
        let origin =
            median(letters().filter_map(|glyph| {
                Some(glyph.lib.get("public.verticalOrigin")?.as_signed_integer()? as f32)
            }));

        for (&character, shape) in &font.glyphs {
            let layer = ufo.default_layer_mut();
            if let Some(old) = self.names.get(&character).and_then(|name| layer.get_glyph_mut(name)) {
                old.codepoints =
                    norad::Codepoints::new(old.codepoints.iter().filter(|&own| own != character));
                let name = old.name().clone();
                unchanged.remove(&layer.path().join(layer.get_path(&name).unwrap_or(Path::new(""))));
            }
            let mut name = glyph_name(character);
            while layer.contains_glyph(&name) {
                name += ".fontgen";
            }
            let mut new = glyph(font, &name, Some(character), shape);
            new.height = height.into();
            new.lib.extend(origin.map(|origin| ("public.verticalOrigin".to_owned(), (origin as i64).into())));
            layer.insert_glyph(new);
            if let Some(order) = ufo.lib.get_mut("public.glyphOrder").and_then(|order| order.as_array_mut()) {
                order.push(name.into());
            }
        }
        ufo.save(folder)?;
        for file in unchanged {
            fs::write(folder.join(&file), fs::read(self.path.join(&file))?)?;
        }
        Ok(())
    }
}

fn load(path: &Path) -> Result<norad::Font> {
    let font = norad::Font::load(path)?;
    // Saving would write to such a place.
    if let Some(file) =
        glyph_files(&font).find(|file| !file.components().all(|part| matches!(part, Component::Normal(_))))
    {
        return Err(format!("{} is outside it", file.display()).into());
    }
    Ok(font)
}

/// Of every layer, from the UFO's folder.
fn glyph_files(font: &norad::Font) -> impl Iterator<Item = PathBuf> {
    font.layers.iter().flat_map(|layer| {
        layer.iter().filter_map(|glyph| Some(layer.path().join(layer.get_path(glyph.name())?)))
    })
}

fn outline(layer: &Layer, name: &Name, units_per_em: f64, canvas: Placement) -> Result<Outline> {
    let mut path = BezPath::new();
    let mut waiting: Vec<(&Glyph, Affine)> =
        Vec::from_iter(layer.get_glyph(name).map(|glyph| (glyph, Affine::IDENTITY)));
    let mut count = 0;
    while let Some((glyph, map)) = waiting.pop() {
        count += glyph.components.len();
        if count > MOST_COMPONENTS {
            return Err(format!(
                "the glyph {name} has over {MOST_COMPONENTS} components, or is its own component"
            )
            .into());
        }
        for own in glyph.contours.iter().map(|contour| map * contours::to_path(contour)) {
            // A mirrored component would otherwise erase what it overlaps.
            path.extend(if map.determinant() < 0.0 { own.reverse_subpaths() } else { own });
        }
        waiting.extend(glyph.components.iter().filter_map(|component| {
            let norad::AffineTransform { x_scale, xy_scale, yx_scale, y_scale, x_offset, y_offset } =
                component.transform;
            Some((
                layer.get_glyph(&component.base)?,
                map * Affine::new([x_scale, xy_scale, yx_scale, y_scale, x_offset, y_offset]),
            ))
        }));
    }
    if !path.is_finite() || path.control_box().size().max_side() > 65_535.0 {
        return Err(format!("the glyph {name} is larger than a font can hold").into());
    }
    Ok(Outline::from_path(&(canvas.to_canvas() * Affine::scale(units_per_em.recip()) * path)))
}
