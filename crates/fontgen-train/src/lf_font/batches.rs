//! Draws LF-Font's batches: references, and targets that are made of their components.

use crate::corpus::{Corpus, ScriptDesigns, TrainingFont};
use fontgen_data::Decomposition;
use fontgen_data::settings::{SettingError, check_range};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

/// Draws of the references before the best so far is taken, however few targets it has.
const ATTEMPTS: usize = 50;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sampling {
    /// Reference characters of one item.
    pub(super) references: usize,
    /// Items of a batch in the first phase, each of one font. The second has one item.
    pub(super) items: usize,
    /// The least and the most targets of an item in the first phase.
    pub(super) targets: [usize; 2],
    /// The fonts that each reference character is taken from in the second phase.
    pub(super) factorised_fonts: usize,
    /// Targets in the second phase.
    pub(super) factorised_targets: usize,
    /// Whether all reference characters come from the same fonts, so that a style is read from several.
    pub(super) same_fonts: bool,
    /// Whether the second phase also draws its references. A short run then learns to copy them.
    pub(super) redraws_references: bool,
}

impl Sampling {
    pub(super) fn check(&self) -> Result<(), SettingError> {
        check_range("references", self.references, 1..=32)?;
        check_range("items", self.items, 1..=256)?;
        check_range("targets", self.targets[1], 1..=64)?;
        check_range("targets", self.targets[0], 1..=self.targets[1])?;
        check_range("factorised_fonts", self.factorised_fonts, 1..=32)?;
        check_range("factorised_targets", self.factorised_targets, 1..=256)
    }
}

/// One real glyph.
#[derive(Clone)]
pub(super) struct Entry<'a> {
    pub(super) font: &'a TrainingFont,
    pub(super) character: char,
    pub(super) components: Vec<u16>,
}

#[derive(Default)]
pub(super) struct Batch<'a> {
    pub(super) references: Vec<Entry<'a>>,
    pub(super) targets: Vec<Entry<'a>>,
}

pub(super) struct Sampler {
    sampling: Sampling,
    decomposition: Decomposition,
    /// The training characters in order, each with its components and the number of fonts that have it.
    catalogue: Vec<(char, Vec<u16>, usize)>,
}

impl Sampler {
    pub(super) fn new(sampling: Sampling, decomposition: Decomposition, corpus: &Corpus) -> Self {
        let catalogue = corpus
            .holders()
            .into_iter()
            .map(|(c, fonts)| (c, decomposition.components(c).to_vec(), fonts))
            .collect();
        Self { sampling, decomposition, catalogue }
    }

    /// How many characters the discriminator knows.
    pub(super) fn classes(&self) -> usize {
        self.catalogue.len()
    }

    pub(super) fn class(&self, character: char) -> usize {
        self.catalogue.partition_point(|(other, ..)| *other < character)
    }

    fn entry<'a>(&self, font: &'a TrainingFont, character: char) -> Entry<'a> {
        Entry { font, character, components: self.decomposition.components(character).to_vec() }
    }

    /// The other characters that are made of the references' components, each with its number of fonts.
    fn candidates(&self, references: &[Entry]) -> impl Iterator<Item = (char, usize)> {
        let mut known = Vec::from_iter(references.iter().flat_map(|entry| entry.components.iter().copied()));
        known.sort_unstable();
        let covered = self
            .catalogue
            .iter()
            .filter(move |(_, parts, _)| parts.iter().all(|id| known.binary_search(id).is_ok()));
        covered
            .map(|&(character, _, fonts)| (character, fonts))
            .filter(|(c, _)| references.iter().all(|own| own.character != *c))
    }

    pub(super) fn first_phase<'a>(&self, corpus: &'a Corpus, random: &mut ChaCha8Rng) -> Batch<'a> {
        let Sampling { references, items, targets: [least, most], .. } = self.sampling;
        let mut batch = Batch::default();
        for _ in 0..items {
            let font = corpus.one_script(random).any_font(random);
            let item = with_enough_targets(least, || {
                let references =
                    Vec::from_iter(font.characters.sample(random, references).map(|&c| self.entry(font, c)));
                let shared =
                    self.candidates(&references).filter(|&(c, fonts)| fonts > 1 && font.has(&corpus.pack, c));
                let targets =
                    Vec::from_iter(shared).sample(random, most).map(|&(c, _)| self.entry(font, c)).collect();
                Batch { references, targets }
            });
            batch.targets.extend(if item.targets.is_empty() {
                item.references.clone()
            } else {
                item.targets
            });
            batch.references.extend(item.references);
        }
        batch
    }

    pub(super) fn second_phase<'a>(&self, corpus: &'a Corpus, random: &mut ChaCha8Rng) -> Batch<'a> {
        let designs = corpus.one_script(random);
        let mut batch = with_enough_targets(self.sampling.factorised_targets, || {
            self.across_fonts(corpus, &designs, random)
        });
        if !batch.targets.is_empty() {
            let used = Vec::from_iter(
                self.candidates(&batch.references)
                    .flat_map(|(c, _)| self.decomposition.components(c))
                    .copied(),
            );
            batch.references.iter_mut().for_each(|entry| entry.components.retain(|id| used.contains(id)));
            batch.references.retain(|entry| !entry.components.is_empty());
            batch
                .targets
                .retain(|target| batch.references.iter().any(|entry| entry.font.class == target.font.class));
        }
        if self.sampling.redraws_references || batch.targets.is_empty() {
            batch.targets.extend(batch.references.clone());
        }
        batch
    }

    fn across_fonts<'a>(
        &self,
        corpus: &Corpus,
        designs: &ScriptDesigns<'a>,
        random: &mut ChaCha8Rng,
    ) -> Batch<'a> {
        let Sampling { references: characters, factorised_fonts: count, same_fonts, .. } = self.sampling;
        let mut references = Vec::new();
        if same_fonts {
            let fonts = Vec::from_iter((0..count).map(|_| designs.any_font(random)));
            for &character in fonts[0].characters.sample(random, characters) {
                let holders = fonts.iter().filter(|font| font.has(&corpus.pack, character));
                references.extend(holders.map(|font| self.entry(font, character)));
            }
        } else {
            for _ in 0..characters {
                let character = designs.any_font(random).any_character(random);
                let fonts = (0..count).map(|_| designs.any_font_with(&corpus.pack, character, random));
                references.extend(fonts.map(|font| self.entry(font, character)));
            }
        }
        let in_a_font = |(character, _)| {
            let holders =
                Vec::from_iter(references.iter().filter(|entry| entry.font.has(&corpus.pack, character)));
            Some(self.entry(holders.choose(random)?.font, character))
        };
        let candidates = Vec::from_iter(self.candidates(&references).filter_map(in_a_font));
        Batch {
            targets: candidates.sample(random, self.sampling.factorised_targets).cloned().collect(),
            references,
        }
    }
}

/// The first draw with `least` targets. The releases would redraw for ever where there is none.
fn with_enough_targets<'a>(least: usize, mut draw: impl FnMut() -> Batch<'a>) -> Batch<'a> {
    let mut best = draw();
    for _ in 1..ATTEMPTS {
        if best.targets.len() >= least {
            break;
        }
        best = std::cmp::max_by_key(draw(), best, |batch| batch.targets.len());
    }
    best
}
