//! Chooses the fonts and the characters that one script is scored on.

use super::Benchmark;
use crate::designs::{Design, designs};
use fontgen_data::{CharSet, Pack, PackFont, Script, Split};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{SeedableRng, rngs::ChaCha8Rng};
use std::cmp::Reverse;

pub(super) struct Plan {
    pub(super) script: Script,
    /// All that have the script.
    pub(super) designs: Vec<Design>,
    /// Unseen fonts first, and seen characters first. There is one at least.
    pub(super) cells: Vec<Cell>,
    /// What references are drawn from: seen characters that no cell scores.
    references: Vec<char>,
}

/// The fonts and the characters of one table. Each of the fonts has all of the characters.
pub(super) struct Cell {
    pub(super) has_seen_fonts: bool,
    pub(super) has_seen_characters: bool,
    /// Positions in [`Plan::designs`].
    pub(super) designs: Vec<usize>,
    pub(super) characters: Vec<char>,
}

impl Plan {
    /// `None` if nothing can be scored. `drawable` are the characters of the source fonts.
    pub(super) fn new(
        benchmark: &Benchmark,
        pack: &Pack,
        script: Script,
        drawable: &CharSet,
        notes: &mut Vec<String>,
    ) -> Option<Self> {
        let designs = designs(pack, |character| Script::of(character) == Some(script));
        let letters =
            |script| CharSet::from_iter(drawable.iter().copied().filter(|&c| Script::of(c) == Some(script)));
        let owned = Vec::from_iter(designs.iter().map(|design| {
            CharSet::from_iter(pack.fonts()[design.typical_font()].characters.iter().copied())
        }));
        let mut references =
            &letters(benchmark.reference_script.unwrap_or(script)) & &benchmark.seen_characters;
        let mut random = ChaCha8Rng::seed_from_u64(benchmark.seed);

        let spare = if benchmark.reference_script.is_none_or(|other| other == script) {
            benchmark.characters
        } else {
            0
        };
        let has_references = |&design: &usize| {
            owned[design].intersection(&references).count() >= benchmark.most_references() + spare
        };
        let (held_out, mut trained): (Vec<_>, Vec<_>) =
            (0..designs.len()).partition(|&design| designs[design].split == Split::Test);
        trained.shuffle(&mut random);
        trained.retain(|design| {
            has_references(design) && !benchmark.skipped_designs.contains(&designs[*design].name)
        });
        trained.truncate(benchmark.seen_fonts);
        let (held_out, lacking): (Vec<_>, Vec<_>) = held_out.into_iter().partition(has_references);
        if !lacking.is_empty() {
            let names = Vec::from_iter(lacking.iter().map(|&design| &designs[design].name[..])).join(", ");
            notes.push(format!("{script:?} is not scored in designs with too few references: {names}"));
        }

        let mut cells = Vec::new();
        for has_seen_characters in [true, false] {
            let mut shared = letters(script);
            shared.retain(|character| benchmark.seen_characters.contains(character) == has_seen_characters);
            let fonts =
                [&held_out, &trained].map(|fonts| sharing(fonts, &owned, &mut shared, benchmark.characters));
            let characters =
                Vec::from_iter(Vec::from_iter(shared).sample(&mut random, benchmark.characters).copied());
            for (has_seen_fonts, designs) in
                [false, true].into_iter().zip(fonts).filter(|(_, fonts)| !fonts.is_empty())
            {
                cells.push(Cell {
                    has_seen_fonts,
                    has_seen_characters,
                    designs,
                    characters: characters.clone(),
                });
            }
        }
        cells.sort_by_key(|cell| cell.has_seen_fonts);
        references = &references - &cells.iter().flat_map(|cell| cell.characters.iter().copied()).collect();
        (!cells.is_empty()).then(|| Self {
            script,
            designs,
            cells,
            references: references.into_iter().collect(),
        })
    }

    /// A font's references in one draw. Fewer are among more, and fonts that have the same characters get the same.
    pub(super) fn references(&self, font: &PackFont, count: usize, seed: u64, draw: usize) -> Vec<char> {
        let (mut order, mut random) = (self.references.clone(), ChaCha8Rng::seed_from_u64(seed));
        random.set_stream(1 + draw as u64);
        order.shuffle(&mut random);
        order.into_iter().filter(|&character| font.has(character)).take(count).collect()
    }
}

/// As many of `fonts` as share `least` of the `shared` characters, which shrink to those that they have.
fn sharing(fonts: &[usize], owned: &[CharSet], shared: &mut CharSet, least: usize) -> Vec<usize> {
    let mut fonts = fonts.to_vec();
    fonts.sort_by_cached_key(|&font| Reverse(owned[font].intersection(shared).count()));
    fonts.retain(|&font| {
        let left = &*shared & &owned[font];
        (left.len() >= least).then(|| *shared = left).is_some()
    });
    fonts.sort_unstable();
    fonts
}
