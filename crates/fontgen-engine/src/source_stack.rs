//! Source fonts in the order that one style draws from them.

use crate::Source;
use fontgen_data::{Face, FontError, Framing, Glyph, Rendered, get_or_make};
use std::sync::{Arc, OnceLock};

/// A source font's glyph.
pub(crate) struct SourceGlyph {
    /// The font's position in the stack.
    pub(crate) rank: usize,
    pub(crate) rendered: Rendered,
}

/// Each character comes from the first font that has it. Cloning is cheap.
#[derive(Clone, Debug)]
pub(crate) struct SourceStack {
    sources: Arc<[Source]>,
    /// The model's, with each font as it frames it.
    framing: Framing,
    framed: Arc<[OnceLock<Face>]>,
}

impl SourceStack {
    pub(crate) fn new(sources: Vec<Source>, framing: Framing) -> Self {
        let framed = sources.iter().map(|_| OnceLock::new()).collect();
        Self { sources: sources.into(), framing, framed }
    }

    pub(crate) fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// The first that maps `character`.
    pub(crate) fn source_of(&self, character: char) -> Option<&Source> {
        self.sources.iter().find(|source| source.coverage().contains(&character))
    }

    /// As the model takes glyphs.
    pub(crate) fn render(
        &self,
        characters: &[char],
        side: usize,
    ) -> Result<Vec<Option<SourceGlyph>>, FontError> {
        self.render_from(characters, side, |rank| {
            get_or_make(&self.framed[rank], || self.sources[rank].face().framed(self.framing))
        })
    }

    /// Under the default framing, which references have.
    pub(crate) fn render_unframed(
        &self,
        characters: &[char],
        side: usize,
    ) -> Result<Vec<Option<SourceGlyph>>, FontError> {
        self.render_from(characters, side, |rank| Ok(self.sources[rank].face()))
    }

    /// Moves pictures that were drawn from these characters' source glyphs to the default framing.
    pub(crate) fn normalised(
        &self,
        characters: &[char],
        mut rasters: Vec<Glyph>,
    ) -> Result<Vec<Glyph>, FontError> {
        if self.framing == Framing::default() {
            return Ok(rasters);
        }
        let side = rasters.first().map_or(1, Glyph::side);
        let placements =
            self.render(characters, side)?.into_iter().zip(self.render_unframed(characters, side)?);
        for (raster, (from, to)) in rasters.iter_mut().zip(placements) {
            if let Some((from, to)) = from.zip(to) {
                *raster = raster.reframed(from.rendered.placement, to.rendered.placement, side);
            }
        }
        Ok(rasters)
    }

    /// A font is unpacked only if it has a character that those before it lack.
    fn render_from<'a>(
        &self,
        characters: &[char],
        side: usize,
        face: impl Fn(usize) -> Result<&'a Face, FontError>,
    ) -> Result<Vec<Option<SourceGlyph>>, FontError> {
        let mut found = Vec::from_iter(characters.iter().map(|_| None));
        for (rank, source) in self.sources.iter().enumerate() {
            let open = found.iter_mut().zip(characters);
            let open =
                open.filter(|(slot, character)| slot.is_none() && source.coverage().contains(character));
            let (slots, wanted): (Vec<_>, Vec<char>) = open.unzip();
            if wanted.is_empty() {
                continue;
            }
            for (slot, rendered) in slots.into_iter().zip(face(rank)?.render(&wanted, side)?) {
                *slot = rendered.map(|rendered| SourceGlyph { rank, rendered });
            }
        }
        Ok(found)
    }
}
