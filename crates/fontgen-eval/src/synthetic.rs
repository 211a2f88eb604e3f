//! Data to time with, made from the bundled fonts. Speed does not depend on what a glyph looks like.

use fontgen_data::{
    DataError, Face, FontError, Framing, Glyph, NamedSet, PackFont, PackWriter, Split, StoredFont, spread,
};
use fontgen_models::cf_font::Basis;
use fontgen_models::{Pair, Sample, bundled_sources};
use std::path::Path;

const REFERENCES: usize = 16;
const BASIS_FONTS: usize = 10;

pub(crate) struct SyntheticData {
    faces: Vec<Face>,
    all: Vec<char>,
    size: usize,
}

impl SyntheticData {
    pub(crate) fn new(size: usize) -> Self {
        Self { faces: bundled_sources().0, all: Vec::from_iter(NamedSet::Gb2312.characters()), size }
    }

    fn glyphs(&self, face: &Face, characters: &[char]) -> Result<Vec<Glyph>, FontError> {
        Ok(face.render(characters, self.size)?.into_iter().flatten().map(|found| found.glyph).collect())
    }

    fn spread(&self, count: usize) -> Vec<char> {
        spread(&self.all, count).copied().collect()
    }

    /// All of GB2312 in each font, so that LF-Font finds as many targets as in a real run.
    pub(crate) fn write_pack(&self, path: &Path) -> Result<(), DataError> {
        let mut writer = PackWriter::create(path, self.size)?;
        for face in &self.faces {
            let font = PackFont {
                name: face.name(),
                design: face.family(),
                split: Split::Train,
                characters: self.all.clone(),
            };
            writer.add(font, &self.glyphs(face, &self.all)?)?;
        }
        writer.finish()
    }

    pub(crate) fn references(&self) -> Result<Vec<Pair>, FontError> {
        let targets = self.glyphs(&self.faces[2], &self.spread(REFERENCES))?;
        let pair = |(Sample { character, glyph }, target)| Pair { character, source: glyph, target };
        Ok(self.sources(REFERENCES)?.into_iter().zip(targets).map(pair).collect())
    }

    pub(crate) fn sources(&self, count: usize) -> Result<Vec<Sample>, FontError> {
        let characters = self.spread(count);
        let glyphs = self.glyphs(&self.faces[0], &characters)?;
        Ok(characters.into_iter().zip(glyphs).map(|(character, glyph)| Sample { character, glyph }).collect())
    }

    /// Ten different fonts, as the three at several scales, with the references and `count` sources.
    pub(crate) fn basis(&self, count: usize) -> Result<Basis, FontError> {
        let characters = [self.spread(REFERENCES), self.spread(count)].concat();
        let font = |index: usize| {
            let face = self.faces[index % self.faces.len()]
                .framed(Framing::CfFont { em: 0.9 - 0.015 * index as f32 })?;
            StoredFont::render(&face, &characters, self.size)
        };
        Ok(Basis::carried((0..BASIS_FONTS).map(font).collect::<Result<_, _>>()?))
    }
}
