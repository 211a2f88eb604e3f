//! From references and source fonts to glyphs: what generation and evaluation both do.

use crate::imitation::unsourced;
use crate::lf_font::Blend;
use crate::{Adaptation, Imitation, Model, ModelError, Pair, Sample, Spectrum};
use fontgen_data::{CharSet, Framing, Glyph, Recogniser, Rendered, Script, Sources, spread};
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// References on which the source fonts compete.
const TRIAL_REFERENCES: usize = 16;

/// A model with the fonts that it takes strokes from.
///
/// ```
/// # #[cfg(feature = "pretrained")] {
/// use fontgen_models::{Device, Imitator, Model, bundled_sources, data::Sources};
///
/// let reference = bundled_sources().0[2].render(&['永'], 128)?.remove(0).unwrap().glyph;
/// let mut imitator = Imitator::new(Model::bundled(&Device::flex()), Sources::default(), bundled_sources());
/// imitator.adaptation.steps = 0;
/// let made = imitator.learn(&[('永', reference)].into(), |_| {})?.draw(&['字'])?;
/// assert!(made[0].as_ref().unwrap().glyph.bounds().is_some());
/// # }
/// # Ok::<(), fontgen_models::ModelError>(())
/// ```
pub struct Imitator {
    /// How a style is tuned to its references.
    pub adaptation: Adaptation,
    /// Whether LF-Font gives a CJK letter whose components it never learned those of the likest letter
    /// that it knows. Otherwise that letter is encoded without any.
    pub borrows_components: bool,
    model: Model,
    chosen: Sources,
    stock: Sources,
    /// Counterparts of the first fonts of the stock.
    regional: Sources,
    /// For a second-phase LF-Font, the characters that can lend their components.
    known: Option<CharSet>,
    lenders: OnceLock<Recogniser>,
}

impl Imitator {
    /// The `chosen` fonts come first, in order. Those of `stock` follow in the order that suits each style.
    pub fn new(model: Model, chosen: Sources, stock: Sources) -> Self {
        let known = match &model {
            Model::LfFont(network) if network.is_factorised() => Some(network.known_characters()),
            _ => None,
        };
        Self {
            adaptation: Adaptation::default(),
            borrows_components: true,
            model,
            chosen,
            stock,
            regional: Sources::default(),
            known,
            lenders: OnceLock::new(),
        }
    }

    /// With counterparts of the stock's first fonts, which go before the stock. A font without one never
    /// leads, and the stock gives only what they lack.
    pub fn with_regional(self, regional: Sources) -> Self {
        Self { regional, ..self }
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Whether it is a second-phase LF-Font, which alone can mix characters.
    pub fn has_factors(&self) -> bool {
        self.known.is_some()
    }

    /// [`LfFont::mix`](crate::lf_font::LfFont::mix) on pictures of any size and the default framing, with
    /// the source fonts' glyphs of their characters.
    pub fn font_mix(
        &self,
        pictures: &[Sample],
        styles: &[Blend],
        characters: &[Blend],
    ) -> Result<Vec<Glyph>, ModelError> {
        let Model::LfFont(network) = &self.model else { return Err(ModelError::NotFactorised) };
        let (sources, mut own, mut originals) = (self.ranked(&[])?, Vec::new(), Vec::new());
        let pairs = self.paired(
            &Vec::from_iter(pictures.iter().map(|picture| (picture.character, &picture.glyph))),
            &sources,
        )?;
        for (pair, picture) in pairs.into_iter().zip(pictures) {
            let Pair { character, source, target } = pair.ok_or_else(|| unsourced(picture.character))?;
            own.push(Sample { character, glyph: target });
            originals.push(Sample { character, glyph: source });
        }
        let made = network.mix(&own, styles, &originals, characters)?;
        self.normalised(
            made,
            &Vec::from_iter(characters.iter().map(|blend| pictures[blend.from].character)),
            &sources,
        )
    }

    /// Made glyphs of `characters`, which the sources have, under the default framing.
    pub(crate) fn normalised(
        &self,
        glyphs: Vec<Glyph>,
        characters: &[char],
        sources: &Sources,
    ) -> Result<Vec<Glyph>, ModelError> {
        let (size, framing) = (self.model.size(), self.model.framing());
        if framing == Framing::default() {
            return Ok(glyphs);
        }
        let placements = |sources: &Sources| {
            let found = sources.render(characters, size)?.into_iter().flatten();
            Ok::<_, ModelError>(found.map(|(_, rendered)| rendered.placement))
        };
        let frames = placements(&sources.framed(framing)?)?.zip(placements(sources)?);
        Ok(glyphs.iter().zip(frames).map(|(glyph, (own, usual))| glyph.reframed(own, usual, size)).collect())
    }

    /// Learns from the CJK letters among `references`, which have any size and the default framing.
    /// `progress` hears the steps of adaptation that are done.
    pub fn learn(
        &self,
        references: &BTreeMap<char, Glyph>,
        progress: impl FnMut(usize),
    ) -> Result<Imitation<'_>, ModelError> {
        self.learn_from(references, self.ranked(&[references])?, progress)
    }

    /// Like [`learn`](Self::learn), for two styles. They share the source fonts that suit both.
    pub fn learn_both(
        &self,
        references: [&BTreeMap<char, Glyph>; 2],
        mut progress: impl FnMut(usize),
    ) -> Result<Spectrum<'_>, ModelError> {
        let (sources, steps) = (self.ranked(&references)?, self.model.adaptation_steps(self.adaptation));
        let first = self.learn_from(references[0], sources.clone(), &mut progress)?;
        Ok(Spectrum([first, self.learn_from(references[1], sources, |done| progress(steps + done))?]))
    }

    fn learn_from(
        &self,
        references: &BTreeMap<char, Glyph>,
        sources: Sources,
        progress: impl FnMut(usize),
    ) -> Result<Imitation<'_>, ModelError> {
        let pairs = self.pairs(references, &sources, usize::MAX)?;
        let mut style = self.model.style(&pairs)?;
        style.adapt(&pairs, self.adaptation, progress)?;
        let framed = sources.framed(self.model.framing())?;
        Ok(Imitation { imitator: self, style, framed, sources, references: pairs })
    }

    /// The stock goes in the order of how well the model redraws the references from each font.
    fn ranked(&self, styles: &[&BTreeMap<char, Glyph>]) -> Result<Sources, ModelError> {
        let (regional, stock) = (&self.regional.0, &self.stock.0);
        let leaders = if regional.is_empty() { stock.len() } else { regional.len() };
        let in_order = |order: &[usize]| {
            let faces =
                [regional, stock].into_iter().flat_map(|faces| order.iter().filter_map(|&at| faces.get(at)));
            Vec::from_iter(faces.cloned())
        };
        let (mut order, mut errors) = (Vec::from_iter(0..stock.len()), vec![0.0; leaders]);
        for references in if self.model.method().has_fixed_source() { &[] } else { styles } {
            for (leader, error) in errors.iter_mut().enumerate() {
                // The others fill its gaps, so that all are scored on the same characters.
                let sources = Sources([in_order(&[leader]), in_order(&order)].concat());
                let pairs = self.pairs(references, &sources, TRIAL_REFERENCES)?;
                *error += if pairs.is_empty() { 0.0 } else { self.model.style(&pairs)?.error_on(&pairs)? };
            }
        }
        let error = |at: usize| errors.get(at).copied().unwrap_or(f32::INFINITY);
        order.sort_by(|&a, &b| error(a).total_cmp(&error(b)));
        Ok(Sources([self.chosen.0.clone(), in_order(&order)].concat()))
    }

    /// At most `count` of the CJK letters, as the model takes glyphs. Leaves out those that no source has.
    fn pairs(
        &self,
        references: &BTreeMap<char, Glyph>,
        sources: &Sources,
        count: usize,
    ) -> Result<Vec<Pair>, ModelError> {
        let letters =
            Vec::from_iter(references.iter().filter(|(character, _)| Script::of(**character).is_some()));
        let chosen = Vec::from_iter(spread(&letters, count).map(|&(&character, glyph)| (character, glyph)));
        Ok(self.paired(&chosen, sources)?.into_iter().flatten().collect())
    }

    fn paired(
        &self,
        pictures: &[(char, &Glyph)],
        sources: &Sources,
    ) -> Result<Vec<Option<Pair>>, ModelError> {
        let (size, framing) = (self.model.size(), self.model.framing());
        let characters = Vec::from_iter(pictures.iter().map(|(character, _)| *character));
        let found = sources.framed(framing)?.render(&characters, size)?;
        // A picture has no ascender line for a release's rule to go by, so it moves as its source glyph does.
        let usual =
            if framing == Framing::default() { Vec::new() } else { sources.render(&characters, size)? };
        let pair = |(at, found): (usize, Option<(usize, Rendered)>)| {
            let ((_, source), glyph) = (found?, pictures[at].1);
            let target = match usual.get(at) {
                Some(Some((_, usual))) => glyph.reframed(usual.placement, source.placement, size),
                _ => glyph.resized(size),
            };
            Some(self.sample(characters[at], source.glyph).map(|Sample { character, glyph }| Pair {
                character,
                source: glyph,
                target,
            }))
        };
        found.into_iter().enumerate().map(|found| pair(found).transpose()).collect()
    }

    /// A source glyph under its own character, or under the pseudo label that lends it components.
    pub(crate) fn sample(&self, character: char, glyph: Glyph) -> Result<Sample, ModelError> {
        let is_foreign = |known: &CharSet| Script::of(character).is_some() && !known.contains(&character);
        let Some(known) = self.known.as_ref().filter(|known| self.borrows_components && is_foreign(known))
        else {
            return Ok(Sample { character, glyph });
        };
        // Not `get_or_init`: a thread that waits in there for rayon could take a task that comes back here.
        if self.lenders.get().is_none() {
            let first = Sources(self.chosen.0.iter().chain(&self.stock.0).take(1).cloned().collect());
            self.lenders.set(Recogniser::new(&first, &Vec::from_iter(known.iter().copied()))?).ok();
        }
        Ok(Sample {
            character: self.lenders.get().and_then(|lenders| lenders.read(&glyph)).unwrap_or(character),
            glyph,
        })
    }
}
