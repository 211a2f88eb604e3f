//! A pack's fonts by design.

use fontgen_data::{Pack, Split};
use std::collections::BTreeMap;

pub(crate) struct Design {
    pub(crate) name: String,
    pub(crate) split: Split,
    /// Positions in the pack. There is one at least.
    pub(crate) fonts: Vec<usize>,
}

impl Design {
    /// The one that stands for the design. Faces are usually in the order of their weight.
    pub(crate) fn typical_font(&self) -> usize {
        self.fonts[(self.fonts.len() - 1) / 2]
    }
}

/// In the order of their names, each with those of its fonts that have a `wanted` character.
pub(crate) fn designs(pack: &Pack, wanted: impl Fn(char) -> bool) -> Vec<Design> {
    let mut designs = BTreeMap::new();
    for (index, font) in
        pack.fonts().iter().enumerate().filter(|(_, font)| font.characters.iter().any(|&c| wanted(c)))
    {
        let design = || Design { name: font.design.clone(), split: font.split, fonts: Vec::new() };
        designs.entry(&font.design).or_insert_with(design).fonts.push(index);
    }
    designs.into_values().collect()
}
