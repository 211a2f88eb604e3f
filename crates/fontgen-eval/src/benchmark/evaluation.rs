//! Takes every candidate through one script's plan.

use super::Benchmark;
use super::candidates::{Candidate, Candidates};
use super::classifiers::{Classifiers, Predictions};
use super::plan::{Cell, Plan};
use crate::classifying::samples;
use crate::metrics::{Meter, Score, Values, mean_over};
use crate::{Case, EvalError, Row, Table};
use fontgen_data::{Cancelled, Glyph, Observer, Pack, Recogniser, Stage};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

pub(super) struct Evaluation<'a, 'b> {
    pub(super) benchmark: &'a Benchmark,
    pub(super) pack: &'a Pack,
    pub(super) plan: &'a Plan,
    pub(super) candidates: &'a Candidates,
    pub(super) meter: &'a Meter,
    pub(super) classifiers: Option<&'a Classifiers>,
    /// What guesses the references' characters, if they are not given.
    pub(super) recogniser: Option<&'a Recogniser>,
    pub(super) observer: &'a Observer<'b>,
}

/// One row of one table, during one draw.
#[derive(Clone)]
struct Entry {
    fonts: Vec<Values>,
    predictions: Option<Predictions>,
    strip: Vec<Glyph>,
}

#[derive(Default)]
struct Counts {
    glyphs: usize,
    references: usize,
    rightly_guessed: usize,
}

impl Evaluation<'_, '_> {
    pub(super) fn tables(&self, notes: &mut Vec<String>) -> Result<Vec<Table>, EvalError> {
        let Benchmark { references, draws, .. } = self.benchmark;
        let cells = &self.plan.cells;
        let swept = BTreeSet::from_iter(references.iter().copied().filter(|&count| count != references[0]));
        let rounds = Vec::from_iter(
            [(references[0], &cells[..])]
                .into_iter()
                .chain(swept.into_iter().map(|count| (count, &cells[..1]))),
        );
        let total = draws
            * rounds
                .iter()
                .flat_map(|(_, cells)| *cells)
                .map(|cell| cell.designs.len() * cell.characters.len())
                .sum::<usize>();
        let mut tables = Vec::new();
        let mut counts = Counts::default();
        let mut advance = |done| self.observer.report(Stage::Scoring, done, total);
        for (count, cells) in rounds {
            let outcomes = (0..*draws).map(|draw| self.draw(cells, count, draw, &mut counts, &mut advance));
            let outcomes = outcomes.collect::<Result<Vec<_>, _>>()?;
            tables.extend(cells.iter().enumerate().map(|(index, cell)| {
                self.table(cell, count, &Vec::from_iter(outcomes.iter().map(|outcome| &outcome[index])))
            }));
        }
        if self.recogniser.is_some() {
            let Counts { references, rightly_guessed, .. } = counts;
            notes.push(format!(
                "{:?}: {rightly_guessed} of {references} references were guessed correctly",
                self.plan.script
            ));
        }
        Ok(tables)
    }

    /// For each cell, each candidate's values and strip, and then the real glyphs'.
    fn draw(
        &self,
        cells: &[Cell],
        count: usize,
        draw: usize,
        counts: &mut Counts,
        advance: &mut dyn FnMut(usize) -> Result<(), Cancelled>,
    ) -> Result<Vec<Outcome>, EvalError> {
        let blank = Entry {
            fonts: Vec::new(),
            predictions: self.classifiers.map(Classifiers::no_predictions),
            strip: Vec::new(),
        };
        let mut entries = vec![vec![blank; self.candidates.names.len() + 1]; cells.len()];
        for design in BTreeSet::from_iter(cells.iter().flat_map(|cell| cell.designs.iter().copied())) {
            let candidates =
                self.candidates.learn(&self.references(design, count, draw, counts)?, self.observer)?;
            for (cell, entries) in
                cells.iter().zip(&mut entries).filter(|(cell, _)| cell.designs.contains(&design))
            {
                self.score_font(cell, design, &candidates, entries, &mut |glyphs| {
                    counts.glyphs += glyphs;
                    advance(counts.glyphs)
                })?;
            }
        }
        cells.iter().zip(entries).map(|(cell, entries)| outcome(cell, entries)).collect()
    }

    fn real(&self, design: usize, characters: &[char]) -> Result<Vec<Glyph>, EvalError> {
        let font = self.plan.designs[design].typical_font();
        let found =
            samples(self.pack, &Vec::from_iter(characters.iter().map(|&character| (font, character))))?;
        Ok(found.into_iter().map(|sample| sample.glyph).collect())
    }

    fn references(
        &self,
        design: usize,
        count: usize,
        draw: usize,
        counts: &mut Counts,
    ) -> Result<BTreeMap<char, Glyph>, EvalError> {
        let font = &self.pack.fonts()[self.plan.designs[design].typical_font()];
        let characters = self.plan.references(font, count, self.benchmark.seed, draw);
        let labelled = |(&character, glyph): (&char, Glyph)| {
            let label = self.recogniser.and_then(|recogniser| recogniser.read(&glyph)).unwrap_or(character);
            counts.references += 1;
            counts.rightly_guessed += usize::from(label == character);
            (label, glyph)
        };
        Ok(characters.iter().zip(self.real(design, &characters)?).map(labelled).collect())
    }

    fn score_font(
        &self,
        cell: &Cell,
        design: usize,
        candidates: &[Candidate],
        entries: &mut [Entry],
        advance: &mut dyn FnMut(usize) -> Result<(), Cancelled>,
    ) -> Result<(), EvalError> {
        let size = self.meter.size;
        let mut tally = self.meter.tally(candidates.len());
        for (index, characters) in cell.characters.chunks(self.meter.chunk()).enumerate() {
            let mut glyphs: Vec<_> = candidates
                .par_iter()
                .map(|candidate| candidate.draw(characters, size, self.observer))
                .collect::<Result<_, _>>()?;
            let real = Vec::from_iter(self.real(design, characters)?.iter().map(|glyph| glyph.resized(size)));
            tally.add(&real, &glyphs);
            glyphs.push(real);
            entries.par_iter_mut().zip(&glyphs).for_each(|(entry, glyphs)| {
                if let Some((classifiers, predictions)) = self.classifiers.zip(entry.predictions.as_mut()) {
                    classifiers.classify(predictions, glyphs, design, characters);
                }
                if index == 0 {
                    // Each font shows other characters.
                    let shown = Row::share_of_strip(cell.designs.len()).min(Row::STRIP - entry.strip.len());
                    entry.strip.extend(
                        glyphs.iter().cycle().skip(entry.strip.len()).take(shown.min(glyphs.len())).cloned(),
                    );
                }
            });
            advance(characters.len())?;
        }
        entries.iter_mut().zip(tally.finish()?).for_each(|(entry, values)| entry.fonts.push(values));
        Ok(())
    }

    fn table(&self, cell: &Cell, references: usize, draws: &[&Outcome]) -> Table {
        let row = |(index, name): (usize, &str)| Row {
            name: name.to_owned(),
            scores: Score::of_each(&Vec::from_iter(draws.iter().map(|outcome| outcome[index].0.clone()))),
            strip: draws[0][index].1.clone(),
        };
        let case = Case {
            script: self.plan.script,
            seen_fonts: cell.has_seen_fonts,
            seen_characters: cell.has_seen_characters,
            references,
            draws: draws.len(),
            characters: cell.characters.iter().collect(),
        };
        Table {
            case: Some(case),
            fonts: cell.designs.iter().map(|&design| self.plan.designs[design].name.clone()).collect(),
            glyphs: cell.designs.len() * cell.characters.len(),
            rows: self
                .candidates
                .names
                .iter()
                .map(String::as_str)
                .chain(["Real glyphs"])
                .enumerate()
                .map(row)
                .collect(),
        }
    }
}

/// Each row's values and strip, in one draw.
type Outcome = Vec<(Values, Vec<Glyph>)>;

fn outcome(cell: &Cell, entries: Vec<Entry>) -> Result<Outcome, EvalError> {
    let last = entries.len() - 1;
    let row = |(index, entry): (usize, &Entry)| {
        let mut values = mean_over(&entry.fonts);
        let real = entries[last].predictions.as_ref().filter(|_| index != last);
        if let Some(predictions) = &entry.predictions {
            values.extend(predictions.values(real, cell)?);
        }
        Ok((values, entry.strip.clone()))
    };
    entries.iter().enumerate().map(row).collect()
}
