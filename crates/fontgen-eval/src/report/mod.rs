//! What an evaluation found.

mod html;
mod plots;
mod text;

use crate::{Metric, RecognitionScores, Score};
use fontgen_data::{Glyph, Script};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// Displays as Markdown tables, serialises without its pictures, and has [`to_html`](Self::to_html).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The width and height that glyphs were scored at.
    pub size: usize,
    /// The scores.
    pub tables: Vec<Table>,
    /// LF-FontMix's experiment, if it was asked for.
    pub recognition: Option<RecognitionScores>,
    /// What was left out and why, and the like.
    pub notes: Vec<String>,
}

/// Several candidates on the same glyphs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Table {
    /// `None` for a [`Comparison`](crate::Comparison).
    #[serde(flatten)]
    pub case: Option<Case>,
    /// The designs, or a comparison's subfolders.
    pub fonts: Vec<String>,
    /// How many of each row's glyphs were scored in a draw.
    pub glyphs: usize,
    /// The last is the real glyphs', with the classifiers' own accuracy.
    pub rows: Vec<Row>,
}

/// What a [`Benchmark`](crate::Benchmark)'s table was measured on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Case {
    /// That of the drawn characters.
    pub script: Script,
    /// Whether the fonts are of training designs.
    pub seen_fonts: bool,
    /// Whether the models were trained on the characters.
    pub seen_characters: bool,
    /// References of each font.
    pub references: usize,
    /// How often they were drawn.
    pub draws: usize,
    /// The drawn characters.
    pub characters: String,
}

/// One candidate's scores.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The model or baseline.
    pub name: String,
    /// Over the draws of the references.
    pub scores: BTreeMap<Metric, Score>,
    /// A few of its glyphs, font by font.
    #[serde(skip)]
    pub strip: Vec<Glyph>,
}

impl Row {
    /// The most glyphs of a strip.
    pub(crate) const STRIP: usize = 16;

    pub(crate) fn share_of_strip(fonts: usize) -> usize {
        (Self::STRIP / fonts).max(1)
    }
}

impl Case {
    fn subject(&self) -> String {
        let [fonts, characters] =
            [self.seen_fonts, self.seen_characters].map(|is_seen| if is_seen { "seen" } else { "unseen" });
        format!("{:?}: {fonts} fonts, {characters} characters", self.script)
    }
}

impl Table {
    fn title(&self) -> String {
        let counted =
            |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let (glyphs, fonts) = (counted(self.glyphs, "glyph"), counted(self.fonts.len(), "font"));
        match &self.case {
            None => format!("{glyphs} of {fonts}"),
            Some(case) => {
                let (references, draws) =
                    (counted(case.references, "reference"), counted(case.draws, "draw"));
                format!("{}, {references} ({glyphs} of {fonts}, {draws})", case.subject())
            }
        }
    }

    fn metrics(&self) -> BTreeSet<Metric> {
        self.rows.iter().flat_map(|row| row.scores.keys().copied()).collect()
    }

    /// The headings, and then each row that has a score.
    fn cells(&self) -> Vec<Vec<String>> {
        let metrics = self.metrics();
        let cell = |metric: &Metric, score: &Score| {
            let decimals = metric.decimals();
            let spread = score
                .deviation
                .filter(|&deviation| deviation > 1e-9)
                .map(|deviation| format!(" ±{deviation:.decimals$}"));
            format!("{:.decimals$}{}", score.mean, spread.unwrap_or_default())
        };
        let line = |row: &Row| {
            let scores = metrics
                .iter()
                .map(|metric| row.scores.get(metric).map(|score| cell(metric, score)).unwrap_or_default());
            [row.name.clone()].into_iter().chain(scores).collect()
        };
        let headings =
            [""].into_iter().chain(metrics.iter().map(|metric| metric.label())).map(String::from).collect();
        [headings]
            .into_iter()
            .chain(self.rows.iter().filter(|row| !row.scores.is_empty()).map(line))
            .collect()
    }
}

impl RecognitionScores {
    fn title(&self) -> String {
        let Self { characters, images, steps, tested, .. } = self;
        format!(
            "Recognition of {characters} characters from {images} images each ({steps} steps, {tested} glyphs of unseen fonts)"
        )
    }

    fn cells(&self) -> Vec<Vec<String>> {
        let lines =
            self.accuracies.iter().map(|(name, accuracy)| vec![(*name).to_owned(), format!("{accuracy:.1}")]);
        [vec!["Augmentation".to_owned(), "Accuracy".to_owned()]].into_iter().chain(lines).collect()
    }
}
