//! The font that is being completed.

use crate::PipelineError;
use fontgen_data::{CharSet, Face, Region, has_extension};
use fontgen_engine::parts::Library;
use fontgen_export::Ufo;
use std::path::Path;
use std::sync::Arc;

/// Cloning is cheap.
#[derive(Clone)]
pub(crate) enum Original {
    File(Face),
    Ufo(Arc<Ufo>),
}

impl Original {
    pub(crate) fn open(path: &Path) -> Result<Self, PipelineError> {
        let is_ufo = has_extension(path, &["ufo"]) || path.join("metainfo.plist").is_file();
        Ok(if is_ufo { Self::Ufo(Arc::new(Ufo::open(path)?)) } else { Self::File(Face::open(path)?) })
    }

    pub(crate) fn face(&self) -> &Face {
        match self {
            Self::File(face) => face,
            Self::Ufo(ufo) => ufo.face(),
        }
    }

    /// These of its characters, as donors of parts.
    pub(crate) fn library(&self, characters: &CharSet) -> Library {
        let (original, canvas) = (self.clone(), self.face().placement());
        let outline = move |character: char| match &original {
            Self::File(face) => face.outline(character, canvas).ok()?,
            Self::Ufo(ufo) => ufo.outline(character, canvas),
        };
        Library::new(&Vec::from_iter(characters.iter().copied()), Region::usual_for(characters), outline)
            .in_own_region()
    }
}
