//! Starts each glyph as a copy of its source font's.

use crate::source_stack::SourceGlyph;
use crate::{Drawn, EngineError, GeneratedGlyph, Omission, Provenance, Reason, Session};
use fontgen_data::{Reference, References, Rendered};

pub(crate) fn run(session: &Session, characters: &[char]) -> Result<Vec<Drawn>, EngineError> {
    let found = session.sources.render(characters, session.engine.model().size())?;
    let start = |(&character, found): (&char, Option<SourceGlyph>)| {
        if let Some(obstacle) = session.style.obstacle(character) {
            return Err(Omission::new(character, Reason::Model(obstacle)));
        }
        let SourceGlyph { rank, rendered } = found.ok_or(Omission::new(character, Reason::NoSource))?;
        let provenance = Provenance::Generated(session.sources()[rank].clone());
        Ok(GeneratedGlyph::new(character, rendered, rank, provenance))
    };
    Ok(characters.iter().zip(found).map(start).collect())
}

/// A reference keeps its own picture. Its source glyph only shows where it goes.
pub(crate) fn of_references(
    session: &Session,
    references: &[&Reference],
) -> Result<Vec<GeneratedGlyph>, EngineError> {
    let characters = Vec::from_iter(references.iter().map(|reference| reference.character));
    let guides = session.sources.render_unframed(&characters, References::SIDE)?;
    let start = |(reference, guide): (&&Reference, Option<SourceGlyph>)| {
        let guide = match guide {
            Some(guide) => guide.rendered,
            None => Rendered {
                glyph: reference.raster.clone(),
                placement: session.sources()[0].face().placement(),
            },
        };
        GeneratedGlyph {
            raster: reference.raster.clone(),
            outline: reference.outline.clone().unwrap_or_default(),
            ..GeneratedGlyph::new(reference.character, guide, 0, Provenance::Reference)
        }
    };
    Ok(references.iter().zip(guides).map(start).collect())
}
