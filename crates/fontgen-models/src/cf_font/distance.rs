//! The distance between fonts, as a content encoder sees them.

use super::Basis;
use crate::batch_size;
use crate::dg_font::ContentEncoder;
use crate::nn::to_floats;
use fontgen_data::Glyph;
use std::collections::BTreeMap;

/// The deepest content features of a few of one font's glyphs.
#[derive(Clone, Debug)]
pub struct Signature(BTreeMap<char, Vec<f32>>);

impl Signature {
    /// Encodes `glyphs` with `gauge`.
    pub fn new(gauge: &ContentEncoder, glyphs: &[(char, &Glyph)]) -> Self {
        let mut features = BTreeMap::new();
        let at_once = glyphs.first().map_or(1, |(_, glyph)| batch_size(glyph.side()));
        for batch in glyphs.chunks(at_once) {
            let deep = to_floats(gauge.of_glyphs(batch.iter().map(|(_, glyph)| *glyph)).deep);
            let each = deep.chunks(deep.len() / batch.len()).map(<[f32]>::to_vec);
            features.extend(batch.iter().map(|(character, _)| *character).zip(each));
        }
        Self(features)
    }

    /// The mean absolute difference over the characters that both have. Infinite if there are none.
    pub fn distance(&self, other: &Self) -> f32 {
        let mean = |(a, b): (&Vec<f32>, &Vec<f32>)| {
            // Separate sums let the loop vectorise.
            let mut sums = [0.0; 32];
            for (a, b) in a.chunks(sums.len()).zip(b.chunks(sums.len())) {
                sums.iter_mut().zip(a.iter().zip(b)).for_each(|(sum, (a, b))| *sum += (a - b).abs());
            }
            sums.iter().sum::<f32>() / a.len() as f32
        };
        let shared = self.0.iter().filter_map(|(character, own)| Some((own, other.0.get(character)?)));
        let means = Vec::from_iter(shared.map(mean));
        if means.is_empty() { f32::INFINITY } else { means.iter().sum::<f32>() / means.len() as f32 }
    }
}

impl Basis {
    /// How far each basis font is from the font of `glyphs`.
    ///
    /// Distances depend on the character, so only those that the most basis fonts have are compared.
    pub fn distances(&self, gauge: &ContentEncoder, glyphs: &[(char, &Glyph)]) -> Vec<f32> {
        let size = glyphs.first().map_or(1, |(_, glyph)| glyph.side());
        let fonts = self.glyphs(&Vec::from_iter(glyphs.iter().map(|(character, _)| *character)), size);
        let holders = |at: usize| fonts.iter().filter(|font| font[at].is_some()).count();
        let most = (0..glyphs.len()).map(holders).max();
        let compared = Vec::from_iter((0..glyphs.len()).filter(|&at| Some(holders(at)) == most));

        let own = Signature::new(gauge, &Vec::from_iter(compared.iter().map(|&at| glyphs[at])));
        let distance = |font: &Vec<Option<Glyph>>| {
            let found = compared.iter().filter_map(|&at| Some((glyphs[at].0, font[at].as_ref()?)));
            own.distance(&Signature::new(gauge, &Vec::from_iter(found)))
        };
        fonts.iter().map(distance).collect()
    }
}
