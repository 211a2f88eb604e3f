//! The two baselines and the models, behind one interface.

use super::Benchmark;
use crate::{EvalError, l1};
use fontgen_data::{CharSet, Face, Glyph, Sources};
use fontgen_models::{Adaptation, Imitation, Imitator};
use std::collections::BTreeMap;

pub(super) struct Rivals {
    /// The chosen source fonts, then the bundled ones.
    pub(super) sources: Sources,
    pub(super) names: Vec<String>,
    imitators: Vec<Imitator>,
}

/// A rival that has seen the references.
pub(super) enum Contender<'a> {
    Unchanged(Sources),
    Imitating(Box<Imitation<'a>>),
}

impl Rivals {
    pub(super) fn new(benchmark: &Benchmark, chosen: Sources, stock: Sources) -> Self {
        let (mut names, mut imitators) = (vec!["Source".to_owned(), "Nearest source".to_owned()], Vec::new());
        for (name, model) in &benchmark.models {
            let mut imitator = Imitator::new(model.clone(), chosen.clone(), stock.clone());
            imitator.adaptation = Adaptation { steps: benchmark.adaptation_steps, seed: benchmark.seed };
            imitator.borrows_components = benchmark.borrows_components;
            names.push(name.clone());
            imitators.push(imitator);
        }
        Self { sources: Sources([chosen.0, stock.0].concat()), names, imitators }
    }

    /// Those that the first source font has.
    pub(super) fn characters(&self) -> Result<CharSet, EvalError> {
        Ok(self.sources.0[0].characters()?)
    }

    /// In the order of the names.
    pub(super) fn learn(&self, references: &BTreeMap<char, Glyph>) -> Result<Vec<Contender<'_>>, EvalError> {
        let mut contenders = vec![Contender::Unchanged(self.sources.clone()), self.nearest(references)?];
        for imitator in &self.imitators {
            contenders.push(Contender::Imitating(imitator.learn(references, |_| {})?.into()));
        }
        Ok(contenders)
    }

    /// The source font with the least L1 on the references.
    fn nearest(&self, references: &BTreeMap<char, Glyph>) -> Result<Contender<'_>, EvalError> {
        let (characters, size) =
            (Vec::from_iter(references.keys().copied()), references.values().next().map_or(1, Glyph::side));
        let scored = |face: &Face| {
            let contender =
                Contender::Unchanged(Sources([std::slice::from_ref(face), &self.sources.0].concat()));
            let glyphs = contender.draw(&characters, size)?;
            Ok((
                glyphs.iter().zip(references.values()).map(|(glyph, reference)| l1(glyph, reference)).sum(),
                contender,
            ))
        };
        let scored: Vec<(f64, _)> = self.sources.0.iter().map(scored).collect::<Result<_, EvalError>>()?;
        Ok(scored.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are bundled fonts").1)
    }
}

impl Contender<'_> {
    /// Some source font must have each character.
    pub(super) fn draw(&self, characters: &[char], size: usize) -> Result<Vec<Glyph>, EvalError> {
        Ok(match self {
            Self::Unchanged(sources) => sources
                .render(characters, size)?
                .into_iter()
                .flatten()
                .map(|(_, found)| found.glyph)
                .collect(),
            Self::Imitating(imitation) => {
                imitation.draw_normalised(characters)?.iter().map(|glyph| glyph.resized(size)).collect()
            }
        })
    }
}
