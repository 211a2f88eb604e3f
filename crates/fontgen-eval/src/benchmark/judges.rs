//! LF-Font's protocol: a classifier of designs and one of characters judge the made glyphs.

use super::Benchmark;
use super::plan::{Cell, Plan};
use crate::classifying::{Augmentation, Lesson};
use crate::metrics::{Metric, Moments, Values};
use crate::{EvalError, Progress};
use fontgen_data::{CharSet, Glyph, OutputFile, Pack, Script, Split};
use fontgen_models::vision::{Classifier, Labels};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Neither has seen a glyph that is scored.
pub(super) struct Judges {
    /// Of style, and of content.
    classifiers: [Classifier; 2],
    characters: Vec<char>,
    /// For each design, whether it is held out.
    is_unseen: Vec<bool>,
}

/// Judges that can no longer be refused, but may still need training.
pub(super) struct Course<'a> {
    classifiers: Vec<(Lesson<'a>, Option<PathBuf>, Option<Classifier>)>,
    characters: Vec<char>,
    is_unseen: Vec<bool>,
}

/// What the judges have said of one rival's glyphs.
#[derive(Clone)]
pub(super) struct Verdicts {
    count: usize,
    /// By the style classifier, and by the content one.
    right: [usize; 2],
    features: [Moments; 2],
    taken_for_unseen: usize,
}

impl Judges {
    pub(super) fn course<'a>(
        benchmark: &Benchmark,
        pack: &'a Pack,
        plan: &Plan,
    ) -> Result<Course<'a>, EvalError> {
        let network = &benchmark.classifier_recipe.network;
        let least =
            plan.cells.iter().map(|cell| cell.designs.len() * cell.characters.len()).min().unwrap_or(0);
        Moments::check_count("A classifier's FID", network.features(), least)?;
        let characters =
            CharSet::from_iter(plan.cells.iter().flat_map(|cell| cell.characters.iter().copied()));

        let mut classifiers = Vec::new();
        for (kind, lesson) in [
            ("style", style_lesson(pack, plan, &characters)),
            ("content", content_lesson(pack, plan, &characters)),
        ] {
            if let Some(class) = lesson.examples.iter().position(Vec::is_empty) {
                let class = &lesson.labels.classes[class];
                let lack = format!(
                    "every glyph of {class} is scored, and none is left for the {kind} classifier. Lower `--characters` or `--seen-fonts`"
                );
                return Err(EvalError::SmallPack { path: pack.path().to_owned(), lack });
            }
            let name = format!("{:?}-{kind}.safetensors", plan.script).to_lowercase();
            let path = benchmark.classifier_folder.as_ref().map(|folder| folder.join(name));
            let kept = match &path {
                Some(path) if path.exists() => {
                    let (kept, other) = (Classifier::load(path, &benchmark.device)?, |what| {
                        EvalError::OtherClassifier { path: path.clone(), what }
                    });
                    match (kept.labels == lesson.labels, kept.config == *network) {
                        (false, _) => return Err(other("labels")),
                        (_, false) => return Err(other("network sizes")),
                        _ => Some(kept),
                    }
                }
                Some(path) => OutputFile::check(path, []).map(|()| None)?,
                None => None,
            };
            classifiers.push((lesson, path, kept));
        }
        let is_unseen = plan.designs.iter().map(|design| design.split == Split::Test).collect();
        Ok(Course { classifiers, characters: characters.into_iter().collect(), is_unseen })
    }

    pub(super) fn no_verdicts(&self) -> Verdicts {
        let features =
            self.classifiers.each_ref().map(|classifier| Moments::new(classifier.config.features()));
        Verdicts { count: 0, right: [0; 2], features, taken_for_unseen: 0 }
    }

    /// `glyphs` should show `characters` in the design at position `design` of the plan.
    pub(super) fn judge(
        &self,
        verdicts: &mut Verdicts,
        glyphs: &[Glyph],
        design: usize,
        characters: &[char],
    ) {
        let [(designs, style), (read, content)] =
            self.classifiers.each_ref().map(|classifier| classifier.read(glyphs));
        verdicts.count += glyphs.len();
        verdicts.right[0] += designs.iter().filter(|&&found| found == design).count();
        verdicts.right[1] +=
            read.iter().zip(characters).filter(|&(&class, &wanted)| self.characters[class] == wanted).count();
        verdicts.taken_for_unseen += designs.iter().filter(|&&found| self.is_unseen[found]).count();
        verdicts
            .features
            .iter_mut()
            .zip([style, content])
            .for_each(|(moments, features)| moments.add(&features));
    }
}

/// All designs, by the characters that are not scored.
fn style_lesson<'a>(pack: &'a Pack, plan: &Plan, scored: &CharSet) -> Lesson<'a> {
    let is_lesson =
        |character: &char| Script::of(*character) == Some(plan.script) && !scored.contains(character);
    let glyphs = |&font: &usize| {
        pack.fonts()[font].characters.iter().copied().filter(is_lesson).map(move |c| (font, c))
    };
    Lesson {
        pack,
        labels: Labels {
            classes: plan.designs.iter().map(|design| design.name.clone()).collect(),
            held_out: scored.iter().map(char::to_string).collect(),
        },
        examples: plan.designs.iter().map(|design| design.fonts.iter().flat_map(glyphs).collect()).collect(),
        epochs: 20,
        stage: "Training the style classifier",
    }
}

/// The scored characters, in the designs that are not scored.
fn content_lesson<'a>(pack: &'a Pack, plan: &Plan, scored: &CharSet) -> Lesson<'a> {
    let held_out = BTreeSet::from_iter(plan.cells.iter().flat_map(|cell| cell.designs.iter().copied()));
    let others = (0..plan.designs.len()).filter(|design| !held_out.contains(design));
    let fonts = Vec::from_iter(others.flat_map(|design| plan.designs[design].fonts.iter().copied()));
    let glyphs =
        |&c: &char| fonts.iter().filter(|&&font| pack.fonts()[font].has(c)).map(|&font| (font, c)).collect();
    Lesson {
        pack,
        labels: Labels {
            classes: scored.iter().map(char::to_string).collect(),
            held_out: held_out.iter().map(|&design| plan.designs[design].name.clone()).collect(),
        },
        examples: scored.iter().map(glyphs).collect(),
        epochs: 20,
        stage: "Training the content classifier",
    }
}

impl Course<'_> {
    pub(super) fn finish(
        self,
        benchmark: &Benchmark,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Judges, EvalError> {
        let (Benchmark { classifier_recipe, seed, device, .. }, mut classifiers) = (benchmark, Vec::new());
        for (lesson, path, kept) in self.classifiers {
            classifiers.push(match kept {
                Some(kept) => kept,
                None => {
                    let trained =
                        classifier_recipe.train(&lesson, Augmentation::CutMix, *seed, device, progress)?;
                    path.iter().try_for_each(|path| trained.save(path))?;
                    trained
                }
            });
        }
        let classifiers = classifiers.try_into().expect("a course has two lessons");
        Ok(Judges { classifiers, characters: self.characters, is_unseen: self.is_unseen })
    }
}

impl Verdicts {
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
        values.extend(
            (!cell.has_seen_fonts)
                .then_some((Metric::PUnseen, self.taken_for_unseen as f64 / self.count as f64)),
        );
        Ok(values)
    }
}
