//! Between the two stages of training: chooses the basis, and measures each font against it.

use super::clustering::representatives;
use crate::TrainError;
use crate::corpus::Corpus;
use fontgen_data::settings::{SettingError, check_range};
use fontgen_data::{Glyph, Script, StoredFont, spread};
use fontgen_models::cf_font::{Basis, Signature};
use fontgen_models::dg_font::ContentEncoder;
use rand::{SeedableRng, rngs::ChaCha8Rng};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BasisSettings {
    /// How many fonts clustering picks.
    pub(super) count: usize,
    /// Training fonts to take instead, by name.
    pub(super) fonts: Vec<String>,
    /// Characters of each script that fonts are compared on.
    pub(super) references: usize,
    /// Whether the model file carries the basis. If not, it names the bundled source fonts as its own.
    pub(super) carry: bool,
}

pub(super) struct Selection {
    pub(super) basis: Basis,
    /// From each training font, by its position in the pack, to each basis font.
    pub(super) distances: BTreeMap<usize, Vec<f32>>,
}

impl BasisSettings {
    pub(super) fn check(&self) -> Result<(), SettingError> {
        check_range("count", self.count, 1..=100)?;
        check_range("references", self.references, 1..=256)
    }

    /// The positions in the pack of the fonts that are picked by name.
    pub(super) fn named(&self, corpus: &Corpus) -> Result<Vec<usize>, SettingError> {
        let position = |name: &String| {
            let found =
                corpus.training_fonts().into_iter().find(|&font| corpus.pack.fonts()[font].name == *name);
            let rule = || format!("training fonts as the pack names them, not `{name}`");
            found.ok_or_else(|| SettingError { setting: "fonts", rule: rule() })
        };
        self.fonts.iter().map(position).collect()
    }

    pub(super) fn select(&self, gauge: &ContentEncoder, corpus: &Corpus) -> Result<Selection, TrainError> {
        let fonts = Vec::from_iter(corpus.training_fonts());
        let references = self.references(corpus);
        let signature = |&font: &usize| {
            let glyphs = glyphs_of(corpus, font, &references)?;
            Ok(Signature::new(gauge, &Vec::from_iter(glyphs.iter().map(|(c, glyph)| (*c, glyph)))))
        };
        let signatures: Vec<Signature> = fonts.iter().map(signature).collect::<Result<_, TrainError>>()?;
        let row = |own: &Signature| Vec::from_iter(signatures.iter().map(|other| own.distance(other)));
        let rows: Vec<Vec<f32>> = signatures.par_iter().map(row).collect();

        let named = self.named(corpus)?;
        let chosen = if named.is_empty() {
            representatives(&finite(&rows), self.count, &mut ChaCha8Rng::seed_from_u64(0))
        } else {
            (0..fonts.len()).filter(|&at| named.contains(&fonts[at])).collect()
        };
        let stored = |&at: &usize| {
            let font = &corpus.pack.fonts()[fonts[at]];
            Ok(StoredFont::new(
                font.name.clone(),
                corpus.pack.size(),
                &glyphs_of(corpus, fonts[at], &font.characters)?,
            ))
        };
        let basis = Basis::carried(chosen.iter().map(stored).collect::<Result<_, TrainError>>()?);
        let to_basis = |row: &Vec<f32>| chosen.iter().map(|&at| row[at]).collect();
        Ok(Selection { basis, distances: fonts.iter().copied().zip(rows.iter().map(to_basis)).collect() })
    }

    /// For each script, characters from among those that the most fonts have.
    fn references(&self, corpus: &Corpus) -> Vec<char> {
        let of_script = |is_hangul: bool| {
            let mut holders = corpus.holders();
            holders.retain(|&character, _| (Script::of(character) == Some(Script::Hangul)) == is_hangul);
            let counts = BTreeSet::from_iter(holders.values().copied());
            let held_by =
                |least: &usize| Vec::from_iter(holders.keys().copied().filter(|c| holders[c] >= *least));
            let enough = counts.iter().rev().map(held_by).find(|found| found.len() >= self.references);
            Vec::from_iter(spread(&enough.unwrap_or_else(|| held_by(&0)), self.references).copied())
        };
        [false, true].into_iter().flat_map(of_script).collect()
    }
}

/// Those of `characters` that the font has.
fn glyphs_of(corpus: &Corpus, font: usize, characters: &[char]) -> Result<Vec<(char, Glyph)>, TrainError> {
    let glyph = |&character: &char| {
        Some(corpus.pack.glyph(font, character).transpose()?.map(|glyph| (character, glyph)))
    };
    Ok(characters.par_iter().filter_map(glyph).collect::<Result<_, _>>()?)
}

/// Fonts of different scripts have no distance. For clustering they are twice as far as any others.
fn finite(rows: &[Vec<f32>]) -> Vec<Vec<f32>> {
    let far =
        2.0 * rows.iter().flatten().copied().filter(|distance| distance.is_finite()).fold(0.0, f32::max);
    rows.iter().map(|row| row.iter().map(|distance| distance.min(far)).collect()).collect()
}
