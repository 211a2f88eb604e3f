//! A pack's fonts, grouped for sampling, with the source fonts to pair them with.

use crate::TrainError;
use crate::trainer::{Labels, Needs};
use fontgen_data::{CharSet, Glyph, Pack, Rasteriser, Script, Sources, Split, spread};
use fontgen_models::Pair;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Characters that decide which source is nearest to a font.
const PROBES: usize = 24;
/// What sample sheets draw for fonts whose own characters are unknown.
const STAND_INS: [char; 11] = ['永', '和', '天', '地', '春', '水', '花', '月', '夜', '字', '海'];

/// One font's glyphs of one script.
pub(crate) struct Hand {
    pub(crate) font: usize,
    /// Its position among the training hands: the discriminator's name for it.
    pub(crate) class: usize,
    /// Those that some source has too, the simplest first. Unlabelled pictures may come before them.
    pub(crate) characters: Vec<char>,
    pub(crate) nearest_source: usize,
}

impl Hand {
    pub(crate) fn has(&self, pack: &Pack, character: char) -> bool {
        pack.fonts()[self.font].has(character)
    }

    pub(crate) fn any_character(&self, random: &mut ChaCha8Rng) -> char {
        *self.characters.choose(random).expect("a hand has characters")
    }

    /// With a chance of `simple_share`, one of the simplest twelfth.
    pub(crate) fn often_simple_character(&self, simple_share: f64, random: &mut ChaCha8Rng) -> char {
        let count = self.characters.len().div_ceil(if random.random_bool(simple_share) { 12 } else { 1 });
        self.characters[random.random_range(0..count)]
    }
}

/// The training designs of one script. They are equally likely, however many faces they have.
pub(crate) struct Designs<'a>(Vec<&'a Design>);

impl<'a> Designs<'a> {
    pub(crate) fn any_hand(&self, random: &mut ChaCha8Rng) -> &'a Hand {
        self.0.choose(random).and_then(|design| design.hands.choose(random)).expect("there is a design")
    }

    /// Some hand must have `character`.
    pub(crate) fn any_hand_with(&self, pack: &Pack, character: char, random: &mut ChaCha8Rng) -> &'a Hand {
        let holders = |design: &&'a Design| {
            Vec::from_iter(design.hands.iter().filter(|hand| hand.has(pack, character)))
        };
        let designs = Vec::from_iter(self.0.iter().map(holders).filter(|hands| !hands.is_empty()));
        designs.choose(random).and_then(|hands| hands.choose(random)).expect("a hand has the character")
    }
}

/// The fonts of one design, in one script.
pub(crate) struct Design {
    pub(crate) name: String,
    pub(crate) split: Split,
    pub(crate) is_hangul: bool,
    pub(crate) hands: Vec<Hand>,
}

pub(crate) struct Corpus {
    pub(crate) pack: Pack,
    pub(crate) designs: Vec<Design>,
    sources: Vec<Rasteriser>,
    /// How much ink each character has in the first source that has it.
    complexity: BTreeMap<char, u32>,
}

impl Corpus {
    /// Leaves out `skip_designs`, and hands that do not meet `needs`.
    pub(crate) fn new(
        pack: Pack,
        sources: &Sources,
        skip_designs: &[String],
        needs: &Needs,
    ) -> Result<Self, TrainError> {
        let mut all = CharSet::from(STAND_INS);
        pack.fonts().iter().for_each(|font| all.extend(&font.characters));
        let all = Vec::from_iter(all.into_iter().filter(|&character| Script::of(character).is_some()));
        let sources = sources.0.iter().map(|face| face.rasteriser(&all, pack.size()));
        let sources: Vec<Rasteriser> = sources.collect::<Result<_, _>>()?;
        let ink = |&character: &char| {
            let source = sources.iter().find_map(|source| source.render(character))?;
            Some((character, source.glyph.ink().iter().copied().map(u32::from).sum()))
        };
        let complexity = all.par_iter().filter_map(ink).collect();
        let mut corpus = Self { pack, designs: Vec::new(), sources, complexity };

        let kept =
            corpus.pack.fonts().iter().enumerate().filter(|(_, font)| !skip_designs.contains(&font.design));
        let candidates = Vec::from_iter(kept.flat_map(|(font, _)| [(font, false), (font, true)]));
        let hands = candidates.par_iter().map(|&(font, is_hangul)| corpus.hand(font, is_hangul, needs));
        let mut grouped: BTreeMap<_, Design> = BTreeMap::new();
        for (hand, (font, is_hangul)) in hands.collect::<Result<Vec<_>, _>>()?.into_iter().zip(candidates) {
            let (Some(hand), font) = (hand, &corpus.pack.fonts()[font]) else { continue };
            let design =
                || Design { name: font.design.clone(), split: font.split, is_hangul, hands: Vec::new() };
            grouped.entry((is_hangul, &font.design)).or_insert_with(design).hands.push(hand);
        }
        corpus.designs = grouped.into_values().collect();
        let trained = corpus.designs.iter_mut().filter(|design| design.split == Split::Train);
        trained.flat_map(|design| &mut design.hands).enumerate().for_each(|(class, hand)| hand.class = class);
        Ok(corpus)
    }

    fn hand(&self, font: usize, is_hangul: bool, needs: &Needs) -> Result<Option<Hand>, TrainError> {
        let is_usable = |character: &char| {
            let is_known = self.complexity.contains_key(character);
            let has_label = match &needs.labels {
                Labels::Optional => is_known || Pack::UNLABELLED.contains(character),
                Labels::Required => is_known,
                Labels::Decomposed(table) => is_known && !table.components(*character).is_empty(),
            };
            has_label && (Script::of(*character) == Some(Script::Hangul)) == is_hangul
        };
        let mut characters: Vec<char> =
            self.pack.fonts()[font].characters.iter().copied().filter(is_usable).collect();
        if characters.len() < needs.characters {
            return Ok(None);
        }
        characters.sort_by_cached_key(|character| self.complexity.get(character));
        let mut likeness = vec![0.0; self.sources.len()];
        for &character in spread(&characters, PROBES) {
            let target = self.target(font, character)?.resized(32);
            for (likeness, source) in likeness.iter_mut().zip(&self.sources) {
                *likeness += source
                    .render(character)
                    .map_or(0.0, |found| found.glyph.resized(32).correlation(&target));
            }
        }
        let nearest_source =
            (0..likeness.len()).max_by(|&a, &b| likeness[a].total_cmp(&likeness[b])).unwrap_or(0);
        Ok(Some(Hand { font, class: 0, characters, nearest_source }))
    }

    pub(crate) fn source_count(&self) -> usize {
        self.sources.len()
    }

    pub(crate) fn split(&self, split: Split) -> impl Iterator<Item = &Design> {
        self.designs.iter().filter(move |design| design.split == split)
    }

    /// The positions in the pack of the fonts that are trained on.
    pub(crate) fn training_fonts(&self) -> BTreeSet<usize> {
        self.split(Split::Train).flat_map(|design| &design.hands).map(|hand| hand.font).collect()
    }

    /// How many training hands have each character.
    pub(crate) fn holders(&self) -> BTreeMap<char, usize> {
        let mut holders = BTreeMap::new();
        for hand in self.split(Split::Train).flat_map(|design| &design.hands) {
            hand.characters.iter().for_each(|&character| *holders.entry(character).or_default() += 1);
        }
        holders
    }

    /// How many hands are trained on.
    pub(crate) fn classes(&self) -> usize {
        self.split(Split::Train).map(|design| design.hands.len()).sum()
    }

    /// The designs of one script, which is as likely as its share of them. A batch that mixed scripts
    /// would ask for one script's characters in a font that the discriminator knows only in the other.
    pub(crate) fn one_script(&self, random: &mut ChaCha8Rng) -> Designs<'_> {
        let all = Vec::from_iter(self.split(Split::Train));
        let is_hangul = all.choose(random).expect("a run has training fonts").is_hangul;
        Designs(all.into_iter().filter(|design| design.is_hangul == is_hangul).collect())
    }

    pub(crate) fn target(&self, font: usize, character: char) -> Result<Glyph, TrainError> {
        Ok(self.pack.glyph(font, character)?.expect("a hand lists only its font's characters"))
    }

    /// The glyph of `source`, or else of any source that has the character.
    pub(crate) fn source(&self, source: usize, character: char) -> Option<Glyph> {
        self.sources[source..]
            .iter()
            .chain(&self.sources)
            .find_map(|source| Some(source.render(character)?.glyph))
    }

    /// One of a hand's characters, beside its [`source`](Self::source). An unlabelled picture gets any other.
    pub(crate) fn pair(&self, hand: &Hand, source: usize, character: char) -> Result<Pair, TrainError> {
        let target = self.target(hand.font, character)?;
        let is_unlabelled = Pack::UNLABELLED.contains(&character);
        let character =
            if is_unlabelled { STAND_INS[character as usize % STAND_INS.len()] } else { character };
        Ok(Pair {
            character,
            source: self.source(source, character).unwrap_or_else(|| target.clone()),
            target,
        })
    }
}
