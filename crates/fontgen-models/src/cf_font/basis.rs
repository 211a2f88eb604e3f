//! The fonts that CF-Font blends.

use crate::ModelError;
use fontgen_data::{Face, Glyph, Sources, StoredFont};
use std::sync::Arc;

const MOST_NAMED: usize = 16;

/// The fonts that CF-Font blends. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Basis(Arc<Fonts>);

#[derive(Debug)]
enum Fonts {
    Carried(Vec<StoredFont>),
    Bundled(Sources),
}

impl Basis {
    /// Fonts whose glyphs go into the model file.
    pub fn carried(fonts: Vec<StoredFont>) -> Self {
        Self(Fonts::Carried(fonts).into())
    }

    /// The [bundled source fonts](crate::bundled_sources), which the model file only names.
    #[cfg(feature = "pretrained")]
    pub fn bundled() -> Self {
        Self(Fonts::Bundled(crate::bundled_sources()).into())
    }

    /// The bundled fonts with these names, if this build has them all.
    pub(crate) fn named(names: &[String]) -> Option<Self> {
        #[cfg(feature = "pretrained")]
        let bundled = crate::bundled_sources().0;
        #[cfg(not(feature = "pretrained"))]
        let bundled = Sources::default().0;
        // Each name costs memory for every glyph, and a header may not repeat them at will.
        if names.len() > MOST_NAMED {
            return None;
        }
        let faces = names.iter().map(|name| bundled.iter().find(|face| face.name() == *name).cloned());
        Some(Self(Fonts::Bundled(Sources(faces.collect::<Option<_>>()?)).into()))
    }

    /// Each font's family and style.
    pub fn names(&self) -> Vec<String> {
        match &*self.0 {
            Fonts::Carried(fonts) => fonts.iter().map(|font| font.name().to_owned()).collect(),
            Fonts::Bundled(sources) => sources.0.iter().map(Face::name).collect(),
        }
    }

    /// The fonts whose glyphs the model file holds: all or none.
    pub fn carried_fonts(&self) -> &[StoredFont] {
        if let Fonts::Carried(fonts) = &*self.0 { fonts } else { &[] }
    }

    /// The bundled fonts that the model file only names: all or none.
    pub fn named_fonts(&self) -> &[Face] {
        if let Fonts::Bundled(sources) = &*self.0 { &sources.0 } else { &[] }
    }

    /// For each font, its glyph of each of `characters`.
    pub(super) fn glyphs(&self, characters: &[char], size: usize) -> Vec<Vec<Option<Glyph>>> {
        match &*self.0 {
            Fonts::Carried(fonts) => {
                fonts.iter().map(|font| characters.iter().map(|&c| font.glyph(c)).collect()).collect()
            }
            Fonts::Bundled(sources) => {
                let rendered = sources.0.iter().map(|face| face.render(characters, size));
                let rendered = rendered.map(|glyphs| glyphs.expect("the bundled fonts are whole"));
                rendered.map(|glyphs| glyphs.into_iter().map(|found| Some(found?.glyph)).collect()).collect()
            }
        }
    }

    pub(super) fn check_size(&self, model: usize) -> Result<(), ModelError> {
        let other = self.carried_fonts().iter().map(StoredFont::size).find(|&size| size != model);
        other.map_or(Ok(()), |glyph| Err(ModelError::GlyphSize { model, glyph }))
    }
}
