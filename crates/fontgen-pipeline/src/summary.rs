//! What a caller hears back.

use crate::inputs::Samples;
use fontgen_data::{LeftOut, NamedSet, Region};
use fontgen_engine::parts::Suggestion;
use fontgen_engine::{Draft, Fault, Omission, Provenance, Reason};
use fontgen_export::Origin;
use fontgen_models::Model;
use fontgen_models::cf_font::Basis;
use std::collections::BTreeMap;
use std::path::PathBuf;

pub(crate) const SUGGESTIONS: usize = 10;

/// How many of the wanted characters a font had before it was completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coverage {
    /// Those that it had.
    pub had: usize,
    /// All that were wanted.
    pub wanted: usize,
}

/// What went into the font, and what did not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The font's family name.
    pub family: String,
    /// How many characters it has, without the spaces. Of a completed font, only the new ones.
    pub characters: usize,
    /// How many of them are the references themselves. Of a completed font, how many of its own served.
    pub references: usize,
    /// The set that was chosen, if the job named no characters.
    pub set: Option<NamedSet>,
    /// Whose forms the Han characters have.
    pub region: Region,
    /// Only for a completed font.
    pub coverage: Option<Coverage>,
    /// Wanted characters that no source font has.
    pub missing: Vec<char>,
    /// Wanted characters that the model cannot draw from these references, by the reason.
    pub undrawable: BTreeMap<&'static str, Vec<char>>,
    /// Generated characters that still fail the check against their source glyphs, the worst first.
    pub doubtful: Vec<(char, Fault)>,
    /// How many glyphs failed that check at first, and were drawn again.
    pub redrawn: usize,
    /// Whose strokes each generated glyph holds.
    pub origins: BTreeMap<char, Origin>,
    /// The share of their ink that is the user's own parts.
    pub own_share: f32,
    /// The characters that are most worth drawing by hand.
    pub suggestions: Vec<Suggestion>,
    /// Files, pages and written characters that were not used.
    pub left_out: Vec<LeftOut>,
    /// The character that each unlabelled picture was taken for.
    pub guesses: BTreeMap<PathBuf, char>,
    /// The source fonts that gave strokes, the preferred one first.
    pub sources: Vec<String>,
    /// The fonts that a CF-Font model blends. The sources then give only what these lack.
    pub basis: Vec<String>,
    /// Each variable font among the inputs, with the instance that was used.
    pub instances: Vec<(String, String)>,
}

impl Summary {
    pub(crate) fn new(draft: &Draft, model: &Model, samples: &[&Samples], region: Region) -> Self {
        let mut missing = Vec::new();
        let mut undrawable = BTreeMap::<_, Vec<char>>::new();
        for Omission { character, reason, .. } in draft.omissions() {
            match reason {
                Reason::Model(obstacle) => undrawable.entry(obstacle).or_default().push(character),
                Reason::Blank => undrawable.entry("they came out with no ink").or_default().push(character),
                Reason::NoOwnParts => {
                    undrawable.entry("own parts alone do not make them").or_default().push(character)
                }
                _ => missing.push(character),
            }
        }
        let count = |is_counted: fn(&Provenance) -> bool| {
            draft.provenances().filter(|(_, own)| is_counted(own)).count()
        };
        let variable =
            draft.credited_fonts().into_iter().filter_map(|face| Some((face.family(), face.instance()?)));
        let guesses = samples.iter().flat_map(|samples| &samples.guesses);
        Self {
            family: draft.family().as_str().to_owned(),
            characters: draft.character_count(),
            references: count(|provenance| matches!(provenance, Provenance::Reference)),
            set: None,
            region,
            coverage: None,
            missing,
            undrawable,
            doubtful: draft
                .findings()
                .into_iter()
                .map(|(character, finding)| (character, finding.fault))
                .collect(),
            redrawn: count(|provenance| matches!(provenance, Provenance::Redrawn(_))),
            origins: origins(draft),
            own_share: draft.own_share(),
            suggestions: draft.suggestions(SUGGESTIONS),
            left_out: samples.iter().flat_map(|samples| samples.left_out.clone()).collect(),
            guesses: guesses.map(|(&character, path)| (path.clone(), character)).collect(),
            sources: draft.sources().iter().map(|source| source.face().family()).collect(),
            basis: model.basis().map(Basis::names).unwrap_or_default(),
            instances: variable.collect(),
        }
    }
}

pub(crate) fn origins(draft: &Draft) -> BTreeMap<char, Origin> {
    draft
        .provenances()
        .filter_map(|(character, provenance)| Some((character, provenance.origin()?)))
        .collect()
}
