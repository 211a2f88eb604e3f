//! A pack's fonts, grouped for sampling, with the source fonts to pair them with.

use crate::TrainError;
use crate::trainer::{Labelled, Requirements};
use fontgen_data::{CharSet, Glyph, Pack, PackFont, Rasteriser, Script, Sources, Split, spread};
use fontgen_models::Pair;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Characters that decide which source is nearest to a font.
const PROBES: usize = 24;
/// What sample sheets draw for fonts whose own characters are unknown.
const SAMPLE_CHARACTERS: [char; 11] = ['永', '和', '天', '地', '春', '水', '花', '月', '夜', '字', '海'];

/// One font's glyphs of one script.
#[derive(Debug)]
pub struct TrainingFont {
    /// Its position in the pack.
    pub(crate) index: usize,
    /// Its position among the training fonts: the discriminator's name for it.
    pub(crate) class: usize,
    /// Those that some source has too, the simplest first. Unlabelled pictures may come before them.
    pub(crate) characters: Vec<char>,
    pub(crate) nearest_source: usize,
}

impl TrainingFont {
    /// Its number among the training fonts, below [`Corpus::classes`].
    pub fn class(&self) -> usize {
        self.class
    }

    /// Its usable characters, the simplest first.
    pub fn characters(&self) -> &[char] {
        &self.characters
    }

    /// The number of the source font that is most similar to it.
    pub fn nearest_source(&self) -> usize {
        self.nearest_source
    }

    pub(crate) fn has(&self, pack: &Pack, character: char) -> bool {
        pack.fonts()[self.index].has(character)
    }

    /// One of its characters, all equally likely.
    pub fn any_character(&self, random: &mut ChaCha8Rng) -> char {
        *self.characters.choose(random).expect("a font has characters")
    }

    /// With a chance of `simple_share`, one of the simplest twelfth.
    pub(crate) fn often_simple_character(&self, simple_share: f64, random: &mut ChaCha8Rng) -> char {
        let count = self.characters.len().div_ceil(if random.random_bool(simple_share) { 12 } else { 1 });
        self.characters[random.random_range(0..count)]
    }
}

/// The training designs of one script. They are equally likely, however many faces they have.
#[derive(Debug)]
pub struct ScriptDesigns<'a>(Vec<&'a Design>);

impl<'a> ScriptDesigns<'a> {
    /// A font of any of them.
    pub fn any_font(&self, random: &mut ChaCha8Rng) -> &'a TrainingFont {
        self.0.choose(random).and_then(|design| design.fonts.choose(random)).expect("there is a design")
    }

    /// Some font must have `character`.
    pub(crate) fn any_font_with(
        &self,
        pack: &Pack,
        character: char,
        random: &mut ChaCha8Rng,
    ) -> &'a TrainingFont {
        let holders = |design: &&'a Design| {
            Vec::from_iter(design.fonts.iter().filter(|font| font.has(pack, character)))
        };
        let designs = Vec::from_iter(self.0.iter().map(holders).filter(|fonts| !fonts.is_empty()));
        designs.choose(random).and_then(|fonts| fonts.choose(random)).expect("a font has the character")
    }
}

/// The fonts of one design, in one script.
#[derive(Debug)]
pub(crate) struct Design {
    pub(crate) name: String,
    pub(crate) split: Split,
    pub(crate) is_hangul: bool,
    pub(crate) fonts: Vec<TrainingFont>,
}

/// What a [`Trainer`](crate::Trainer) draws its batches from. It gives only training fonts, never held-out ones.
#[derive(Debug)]
pub struct Corpus {
    pub(crate) pack: Pack,
    pub(crate) designs: Vec<Design>,
    sources: Vec<Rasteriser>,
    /// How much ink each character has in the first source that has it.
    complexity: BTreeMap<char, u32>,
}

impl Corpus {
    /// Leaves out `skip_designs`, and fonts that do not meet `needs`.
    pub(crate) fn new(
        pack: Pack,
        sources: &Sources,
        skip_designs: &[String],
        requirements: &Requirements,
    ) -> Result<Self, TrainError> {
        let mut all = CharSet::from(SAMPLE_CHARACTERS);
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
        let fonts = candidates
            .par_iter()
            .map(|&(index, is_hangul)| corpus.training_font(index, is_hangul, requirements));
        let mut grouped: BTreeMap<_, Design> = BTreeMap::new();
        for (font, (index, is_hangul)) in fonts.collect::<Result<Vec<_>, _>>()?.into_iter().zip(candidates) {
            let Some(font) = font else { continue };
            let PackFont { design: name, split, .. } = &corpus.pack.fonts()[index];
            let design = || Design { name: name.clone(), split: *split, is_hangul, fonts: Vec::new() };
            grouped.entry((is_hangul, name)).or_insert_with(design).fonts.push(font);
        }
        corpus.designs = grouped.into_values().collect();
        let trained = corpus.designs.iter_mut().filter(|design| design.split == Split::Train);
        for (class, font) in trained.flat_map(|design| &mut design.fonts).enumerate() {
            font.class = class;
        }
        Ok(corpus)
    }

    fn training_font(
        &self,
        index: usize,
        is_hangul: bool,
        requirements: &Requirements,
    ) -> Result<Option<TrainingFont>, TrainError> {
        let is_usable = |character: &char| {
            let is_known = self.complexity.contains_key(character);
            let has_label = match &requirements.labels {
                Labelled::Optional => is_known || Pack::UNLABELLED.contains(character),
                Labelled::Required => is_known,
                Labelled::Decomposed(table) => is_known && !table.components(*character).is_empty(),
            };
            has_label && (Script::of(*character) == Some(Script::Hangul)) == is_hangul
        };
        let mut characters: Vec<char> =
            self.pack.fonts()[index].characters.iter().copied().filter(is_usable).collect();
        if characters.len() < requirements.characters {
            return Ok(None);
        }
        characters.sort_by_cached_key(|character| self.complexity.get(character));
        let mut similarity = vec![0.0; self.sources.len()];
        for &character in spread(&characters, PROBES) {
            let target = self.target(index, character)?.resized(32);
            for (similarity, source) in similarity.iter_mut().zip(&self.sources) {
                *similarity += source
                    .render(character)
                    .map_or(0.0, |found| found.glyph.resized(32).correlation(&target));
            }
        }
        let nearest_source =
            (0..similarity.len()).max_by(|&a, &b| similarity[a].total_cmp(&similarity[b])).unwrap_or(0);
        Ok(Some(TrainingFont { index, class: 0, characters, nearest_source }))
    }

    /// How many source fonts there are.
    pub fn source_count(&self) -> usize {
        self.sources.len()
    }

    pub(crate) fn split(&self, split: Split) -> impl Iterator<Item = &Design> {
        self.designs.iter().filter(move |design| design.split == split)
    }

    /// The positions in the pack of the fonts that are trained on.
    pub(crate) fn training_fonts(&self) -> BTreeSet<usize> {
        self.split(Split::Train).flat_map(|design| &design.fonts).map(|font| font.index).collect()
    }

    /// How many training fonts have each character.
    pub(crate) fn holders(&self) -> BTreeMap<char, usize> {
        let mut holders = BTreeMap::new();
        for font in self.split(Split::Train).flat_map(|design| &design.fonts) {
            font.characters.iter().for_each(|&character| *holders.entry(character).or_default() += 1);
        }
        holders
    }

    /// How many fonts are trained on.
    pub fn classes(&self) -> usize {
        self.split(Split::Train).map(|design| design.fonts.len()).sum()
    }

    /// The designs of one script, which is as likely as its share of them. A batch that mixed scripts
    /// would ask for one script's characters in a font that the discriminator knows only in the other.
    pub fn one_script(&self, random: &mut ChaCha8Rng) -> ScriptDesigns<'_> {
        let all = Vec::from_iter(self.split(Split::Train));
        let is_hangul = all.choose(random).expect("a run has training fonts").is_hangul;
        ScriptDesigns(all.into_iter().filter(|design| design.is_hangul == is_hangul).collect())
    }

    pub(crate) fn target(&self, font: usize, character: char) -> Result<Glyph, TrainError> {
        Ok(self.pack.glyph(font, character)?.expect("a font lists only its font's characters"))
    }

    /// The glyph of `source`, or else of any source that has the character.
    pub(crate) fn source(&self, source: usize, character: char) -> Option<Glyph> {
        self.sources[source..]
            .iter()
            .chain(&self.sources)
            .find_map(|source| Some(source.render(character)?.glyph))
    }

    /// One of a font's characters, beside its glyph in source font number `source`, or else in any that has it.
    /// An unlabelled picture gets another character's.
    ///
    /// # Panics
    ///
    /// If `font` lacks the character, or there is no such source.
    pub fn pair(&self, font: &TrainingFont, source: usize, character: char) -> Result<Pair, TrainError> {
        let target = self.target(font.index, character)?;
        let is_unlabelled = Pack::UNLABELLED.contains(&character);
        let character = if is_unlabelled {
            SAMPLE_CHARACTERS[character as usize % SAMPLE_CHARACTERS.len()]
        } else {
            character
        };
        Ok(Pair {
            character,
            source: self.source(source, character).unwrap_or_else(|| target.clone()),
            target,
        })
    }
}
