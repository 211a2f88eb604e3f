//! A pack's fonts, grouped for sampling, with the source fonts to pair them with.

use crate::TrainError;
use fontgen_data::{CharSet, Glyph, Pack, Rasteriser, Script, Sources, Split, spread};
use fontgen_models::Pair;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// Characters that decide which source is nearest to a font.
const PROBES: usize = 24;

/// One font's glyphs of one script.
pub(crate) struct Hand {
    pub(crate) font: usize,
    /// Those that some source has too, the simplest first.
    pub(crate) characters: Vec<char>,
    pub(crate) nearest_source: usize,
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
    /// Leaves out `skip_designs`, and hands with fewer than `least` characters.
    pub(crate) fn new(
        pack: Pack,
        sources: &Sources,
        skip_designs: &[String],
        least: usize,
    ) -> Result<Self, TrainError> {
        let mut all = CharSet::new();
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
        let hands = candidates.par_iter().map(|&(font, is_hangul)| corpus.hand(font, is_hangul, least));
        let mut grouped: BTreeMap<_, Design> = BTreeMap::new();
        for (hand, (font, is_hangul)) in hands.collect::<Result<Vec<_>, _>>()?.into_iter().zip(candidates) {
            let (Some(hand), font) = (hand, &corpus.pack.fonts()[font]) else { continue };
            let design =
                || Design { name: font.design.clone(), split: font.split, is_hangul, hands: Vec::new() };
            grouped.entry((is_hangul, &font.design)).or_insert_with(design).hands.push(hand);
        }
        corpus.designs = grouped.into_values().collect();
        Ok(corpus)
    }

    fn hand(&self, font: usize, is_hangul: bool, least: usize) -> Result<Option<Hand>, TrainError> {
        let is_usable = |character: &char| {
            (Script::of(*character) == Some(Script::Hangul)) == is_hangul
                && self.complexity.contains_key(character)
        };
        let mut characters: Vec<char> =
            self.pack.fonts()[font].characters.iter().copied().filter(is_usable).collect();
        if characters.len() < least {
            return Ok(None);
        }
        characters.sort_by_cached_key(|character| self.complexity[character]);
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
        Ok(Some(Hand { font, characters, nearest_source }))
    }

    pub(crate) fn source_count(&self) -> usize {
        self.sources.len()
    }

    pub(crate) fn split(&self, split: Split) -> impl Iterator<Item = &Design> {
        self.designs.iter().filter(move |design| design.split == split)
    }

    fn target(&self, font: usize, character: char) -> Result<Glyph, TrainError> {
        Ok(self.pack.glyph(font, character)?.expect("a hand lists only its font's characters"))
    }

    /// One of a hand's characters, beside that of `source` or else of any source that has it.
    pub(crate) fn pair(&self, hand: &Hand, source: usize, character: char) -> Result<Pair, TrainError> {
        let mut sources = self.sources[source..].iter().chain(&self.sources);
        let source =
            sources.find_map(|source| source.render(character)).expect("a hand's characters have a source");
        Ok(Pair { character, source: source.glyph, target: self.target(hand.font, character)? })
    }
}
