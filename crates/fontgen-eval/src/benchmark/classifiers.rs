//! LF-Font's protocol: a classifier of designs and one of characters judge the generated glyphs.

use super::Benchmark;
use super::plan::{Cell, Plan};
use crate::EvalError;
use crate::classifying::{Augmentation, TrainingSet};
use crate::metrics::{Metric, Moments, Values};
use crate::vision::{Classifier, Labels};
use fontgen_data::{CharSet, Glyph, Observer, OutputFile, Pack, Script, Split, Stage};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Neither has seen a glyph that is scored.
pub(super) struct Classifiers {
    /// Of style, and of content.
    classifiers: [Classifier; 2],
    characters: Vec<char>,
    /// For each design, whether it is held out.
    is_unseen: Vec<bool>,
}

/// Classifiers that can no longer be refused, but may still need training.
pub(super) struct PlannedClassifiers<'a> {
    classifiers: Vec<(TrainingSet<'a>, Option<PathBuf>, Option<Classifier>)>,
    characters: Vec<char>,
    is_unseen: Vec<bool>,
}

/// What the classifiers have said of one candidate's glyphs.
#[derive(Clone)]
pub(super) struct Predictions {
    count: usize,
    /// By the style classifier, and by the content one.
    right: [usize; 2],
    features: [Moments; 2],
    taken_for_unseen: usize,
}

impl Classifiers {
    pub(super) fn plan<'a>(
        benchmark: &Benchmark,
        pack: &'a Pack,
        plan: &Plan,
    ) -> Result<PlannedClassifiers<'a>, EvalError> {
        let network = &benchmark.classifier_recipe.network;
        let least =
            plan.cells.iter().map(|cell| cell.designs.len() * cell.characters.len()).min().unwrap_or(0);
        Moments::check_count("A classifier's FID", network.features(), least)?;
        let characters =
            CharSet::from_iter(plan.cells.iter().flat_map(|cell| cell.characters.iter().copied()));

        let mut classifiers = Vec::new();
        for (kind, set) in
            [("style", style_set(pack, plan, &characters)), ("content", content_set(pack, plan, &characters))]
        {
            if let Some(class) = set.examples.iter().position(Vec::is_empty) {
                let class = set.labels.classes[class].clone();
                return Err(EvalError::NothingToTrainOn { path: pack.path().to_owned(), class, kind });
            }
            let name = format!("{:?}-{kind}.safetensors", plan.script).to_lowercase();
            let path = benchmark.classifier_folder.as_ref().map(|folder| folder.join(name));
            let kept = match &path {
                Some(path) if path.exists() => {
                    let kept = Classifier::load(path, &benchmark.device)?;
                    let other = |what| EvalError::OtherClassifier { path: path.clone(), what };
                    match (kept.labels == set.labels, kept.config == *network) {
                        (false, _) => return Err(other("labels")),
                        (_, false) => return Err(other("network sizes")),
                        _ => Some(kept),
                    }
                }
                Some(path) => OutputFile::check(path, []).map(|()| None)?,
                None => None,
            };
            classifiers.push((set, path, kept));
        }
        let is_unseen = plan.designs.iter().map(|design| design.split == Split::Test).collect();
        Ok(PlannedClassifiers { classifiers, characters: characters.into_iter().collect(), is_unseen })
    }

    pub(super) fn no_predictions(&self) -> Predictions {
        let features =
            self.classifiers.each_ref().map(|classifier| Moments::new(classifier.config.features()));
        Predictions { count: 0, right: [0; 2], features, taken_for_unseen: 0 }
    }

    /// `glyphs` should show `characters` in the design at position `design` of the plan.
    pub(super) fn classify(
        &self,
        predictions: &mut Predictions,
        glyphs: &[Glyph],
        design: usize,
        characters: &[char],
    ) {
        let [(designs, style), (read, content)] =
            self.classifiers.each_ref().map(|classifier| classifier.read(glyphs));
        predictions.count += glyphs.len();
        predictions.right[0] += designs.iter().filter(|&&found| found == design).count();
        predictions.right[1] +=
            read.iter().zip(characters).filter(|&(&class, &wanted)| self.characters[class] == wanted).count();
        predictions.taken_for_unseen += designs.iter().filter(|&&found| self.is_unseen[found]).count();
        predictions
            .features
            .iter_mut()
            .zip([style, content])
            .for_each(|(moments, features)| moments.add(&features));
    }
}

/// All designs, by the characters that are not scored.
fn style_set<'a>(pack: &'a Pack, plan: &Plan, scored: &CharSet) -> TrainingSet<'a> {
    let is_trained_on =
        |character: &char| Script::of(*character) == Some(plan.script) && !scored.contains(character);
    let glyphs = |&font: &usize| {
        pack.fonts()[font].characters.iter().copied().filter(is_trained_on).map(move |c| (font, c))
    };
    TrainingSet {
        pack,
        labels: Labels {
            classes: plan.designs.iter().map(|design| design.name.clone()).collect(),
            held_out: scored.iter().map(char::to_string).collect(),
        },
        examples: plan.designs.iter().map(|design| design.fonts.iter().flat_map(glyphs).collect()).collect(),
        epochs: 20,
        stage: Stage::TrainingStyleClassifier,
    }
}

/// The scored characters, in the designs that are not scored.
fn content_set<'a>(pack: &'a Pack, plan: &Plan, scored: &CharSet) -> TrainingSet<'a> {
    let held_out = BTreeSet::from_iter(plan.cells.iter().flat_map(|cell| cell.designs.iter().copied()));
    let others = (0..plan.designs.len()).filter(|design| !held_out.contains(design));
    let fonts = Vec::from_iter(others.flat_map(|design| plan.designs[design].fonts.iter().copied()));
    let glyphs =
        |&c: &char| fonts.iter().filter(|&&font| pack.fonts()[font].has(c)).map(|&font| (font, c)).collect();
    TrainingSet {
        pack,
        labels: Labels {
            classes: scored.iter().map(char::to_string).collect(),
            held_out: held_out.iter().map(|&design| plan.designs[design].name.clone()).collect(),
        },
        examples: scored.iter().map(glyphs).collect(),
        epochs: 20,
        stage: Stage::TrainingContentClassifier,
    }
}

impl PlannedClassifiers<'_> {
    pub(super) fn finish(self, benchmark: &Benchmark, observer: &Observer) -> Result<Classifiers, EvalError> {
        let Benchmark { classifier_recipe, seed, device, .. } = benchmark;
        let mut classifiers = Vec::new();
        for (set, path, kept) in self.classifiers {
            classifiers.push(match kept {
                Some(kept) => kept,
                None => {
                    let trained =
                        classifier_recipe.train(&set, Augmentation::CutMix, *seed, device, observer)?;
                    if let Some(path) = &path {
                        trained.save(path)?;
                    }
                    trained
                }
            });
        }
        let classifiers = classifiers.try_into().expect("two are planned");
        Ok(Classifiers { classifiers, characters: self.characters, is_unseen: self.is_unseen })
    }
}

impl Predictions {
    /// `real` are those on the real glyphs, unless these are.
    pub(super) fn values(&self, real: Option<&Self>, cell: &Cell) -> Result<Values, EvalError> {
        let with_harmonic_mean =
            |[s, c]: [f64; 2]| [s, c, if s + c > 0.0 { 2.0 * s * c / (s + c) } else { 0.0 }];
        let accuracies = with_harmonic_mean(self.right.map(|right| 100.0 * right as f64 / self.count as f64));
        let mut values = Values::from_iter(
            [Metric::AccuracyS, Metric::AccuracyC, Metric::AccuracyH].into_iter().zip(accuracies),
        );
        if let Some(real) = real {
            let [style, content] = [0, 1].map(|kind| self.features[kind].distance(&real.features[kind]));
            values.extend(
                [Metric::FidS, Metric::FidC, Metric::FidH]
                    .into_iter()
                    .zip(with_harmonic_mean([style?, content?])),
            );
        }
        if !cell.has_seen_fonts {
            values.insert(Metric::PUnseen, self.taken_for_unseen as f64 / self.count as f64);
        }
        Ok(values)
    }
}
