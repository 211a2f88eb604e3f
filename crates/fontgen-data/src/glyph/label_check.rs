//! Whether a glyph shows the character that it is said to.

use super::{Shape, Signature, shape, strike};
use crate::{CharSet, DataError, Glyph, NamedSet, Observer, Script, Sources, spread};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

const SIDE: usize = 64;
/// A label is compared with so many other letters of its script.
const RIVALS: usize = 400;
/// Fonts with fewer of them cannot tell.
const LEAST_RIVALS: usize = 50;
/// The share of the rivals that a glyph may be more like than its label. About as many wrong labels pass.
const MOST_RANK: f32 = 0.026;

/// How one character is printed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exemplar {
    /// The script that [`signature`](Self::signature) is for.
    pub script: Script,
    /// Of its mean shape in the fonts.
    pub signature: Signature,
    /// Its glyph in each font that has it.
    pub glyphs: Vec<Glyph>,
}

/// Checks glyphs against their labels, by comparing them with printed ones.
///
/// ```
/// use fontgen_data::{Face, LabelCheck, Observer, Sources, characters_in};
///
/// let sans = Sources(vec![Face::from_bytes(fontgen_assets_sources::SANS, 0)?]);
/// let written = Face::from_bytes(fontgen_assets_sources::KAI, 0)?.render(&['永'], 96)?.remove(0).unwrap();
/// let check = LabelCheck::new(&sans, &characters_in("永港"), &Observer::default())?;
/// assert!(check.fault(&written.glyph, '永').is_none() && check.fault(&written.glyph, '港').is_some());
/// # Ok::<(), fontgen_data::DataError>(())
/// ```
#[derive(Clone, Debug)]
pub struct LabelCheck {
    exemplars: BTreeMap<char, Exemplar>,
    rivals: BTreeMap<Script, Vec<char>>,
}

impl LabelCheck {
    /// For `labels`, as each of `fonts` prints them.
    pub fn new(fonts: &Sources, labels: &CharSet, observer: &Observer) -> Result<Self, DataError> {
        let scripts = BTreeSet::from_iter(labels.iter().map(|&label| script(label)));
        let mut rivals = BTreeMap::from_iter(scripts.into_iter().map(|script| (script, rivals(script))));
        let characters = Vec::from_iter(labels | &rivals.values().flatten().copied().collect());
        let mut printed = vec![Vec::new(); characters.len()];
        for face in &fonts.0 {
            observer.check()?;
            let rendered = printed.iter_mut().zip(face.render(&characters, SIDE)?);
            rendered.for_each(|(glyphs, found)| glyphs.extend(found.map(|found| found.glyph)));
        }
        let exemplar = |(character, glyphs): (char, Vec<Glyph>)| {
            let shapes = Vec::from_iter(glyphs.iter().filter_map(Shape::of_glyph));
            let (script, mean) = (script(character), Shape::mean(&shapes)?);
            Some((character, Exemplar { script, signature: mean.signature(script), glyphs }))
        };
        let exemplars: BTreeMap<_, _> =
            characters.into_par_iter().zip(printed).filter_map(exemplar).collect();
        rivals.values_mut().for_each(|rivals| rivals.retain(|rival| exemplars.contains_key(rival)));
        Ok(Self { exemplars, rivals })
    }

    /// `None` if no font has the label.
    pub fn exemplar(&self, label: char) -> Option<&Exemplar> {
        self.exemplars.get(&label)
    }

    /// The share of other letters that `shape` is more like than `label`. `None` if the fonts cannot tell.
    pub fn rank(&self, shape: &Shape, label: char) -> Option<f32> {
        let exemplar = self.exemplar(label)?;
        let rivals = self.rivals.get(&exemplar.script).filter(|rivals| rivals.len() >= LEAST_RIVALS)?;
        let signature = shape.signature(exemplar.script);
        let own = signature.likeness(&exemplar.signature);
        let better = rivals.iter().filter(|rival| signature.likeness(&self.exemplars[rival].signature) > own);
        Some(better.count() as f32 / rivals.len() as f32)
    }

    /// Why `glyph` cannot stand for `label`, if there is a reason.
    pub fn fault(&self, glyph: &Glyph, label: char) -> Option<&'static str> {
        if self.is_crossed_out(glyph, label) {
            return Some(Self::CROSSED_OUT);
        }
        let printed = self.exemplar(label)?.glyphs.iter().map(shape::outline_length).fold(0.0, f32::max);
        // Latin letters and punctuation have many shapes, so they need only be about as simple as in print.
        let is_excused = Script::of(label).is_none() && shape::outline_length(glyph) < 1.5 * printed + 3.0;
        (!is_excused && self.rank(&Shape::of_glyph(glyph)?, label)? > MOST_RANK).then_some(Self::UNLIKE)
    }

    /// Whether straight lines run through `glyph` that `label` does not have.
    pub fn is_crossed_out(&self, glyph: &Glyph, label: char) -> bool {
        let exemplar = self.exemplar(label).filter(|_| Script::of(label).is_some());
        exemplar.is_some_and(|exemplar| strike::is_struck(glyph, &exemplar.glyphs))
    }

    /// The fault of a glyph that is more like other letters.
    pub const UNLIKE: &'static str = "it does not look like that character";
    /// The fault of one that [`is_crossed_out`](Self::is_crossed_out).
    pub const CROSSED_OUT: &'static str = "it looks crossed out";
}

/// The script whose letters it is compared with.
fn script(label: char) -> Script {
    if Script::of(label) == Some(Script::Hangul) { Script::Hangul } else { Script::Han }
}

fn rivals(script: Script) -> Vec<char> {
    let sets: &[NamedSet] =
        if script == Script::Hangul { &[NamedSet::Ks2350] } else { &[NamedSet::Gb2312, NamedSet::Big5] };
    let each = sets.iter().map(|set| Vec::from_iter(set.characters()));
    each.flat_map(|letters| Vec::from_iter(spread(&letters, RIVALS / sets.len()).copied())).collect()
}
