//! Checks a glyph against its source, which Warp-Font's teacher first lays over it.

use burn::module::Module;
use burn::tensor::{Tensor, TensorData};
use fontgen_data::{Cancelled, Glyph, Observer, Script, is_mark, islands, spread};
use fontgen_models::nn::resample::blur;
use fontgen_models::nn::{pair_tensors, to_floats};
use fontgen_models::warp_font::{WarpFont, centre_lines};
use fontgen_models::{Pair, batch_size};
use rayon::prelude::*;

/// References that the allowances are read from.
const MEASURED: usize = 64;
/// The share of the references that depart further than is taken for usual.
const UNUSUAL_SHARE: f32 = 0.125;
/// How much further than usual a glyph may depart.
const SLACK: Departure = Departure { lost: 0.45, filled: 0.78 };
/// Lengths below are in pixels of a canvas this wide.
const NOMINAL_SIDE: f32 = 128.0;
/// No stroke of a CJK letter fits in a smaller square.
const SMALLEST_STROKE: f32 = 7.5;

/// What seems wrong with a glyph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Fault {
    /// It has no ink.
    Blank,
    /// The source has a stroke where it has none.
    LostStroke,
    /// Strokes have merged, or a counter is filled.
    Clogged,
    /// A piece of ink is too small for a stroke.
    Speck,
}

impl Fault {
    /// What a glyph has, in a few words for a proofreader.
    pub fn label(self) -> &'static str {
        match self {
            Self::Blank => "no ink of their own",
            Self::LostStroke => "a lost stroke",
            Self::Clogged => "a clogged gap",
            Self::Speck => "a speck",
        }
    }
}

/// A glyph's worst fault.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finding {
    /// Which.
    pub fault: Fault,
    /// Above 1, which is the most that passes.
    pub severity: f32,
}

#[derive(Clone, Copy, Debug)]
struct Departure {
    lost: f32,
    filled: f32,
}

/// Finds faults in the glyphs of one style, whichever model drew them.
#[derive(Clone, Debug)]
pub struct Checker {
    network: WarpFont,
    allowed: Departure,
}

impl Checker {
    /// A style may depart from its sources as far as its `references` do, so a running hand may join strokes.
    /// Glyphs may have any size. `network` only aligns them.
    pub fn new(network: &WarpFont, references: &[Pair], observer: &Observer) -> Result<Self, Cancelled> {
        let mut checker = Self { network: network.clone(), allowed: SLACK };
        let found = checker.departures(&Vec::from_iter(spread(references, MEASURED).cloned()), observer)?;
        let usual = |measure: fn(&Departure) -> f32| {
            let mut values = Vec::from_iter(found.iter().map(measure));
            values.sort_by(|a, b| b.total_cmp(a));
            values.get((UNUSUAL_SHARE * values.len() as f32) as usize).copied().unwrap_or(0.0)
        };
        checker.allowed.lost += usual(|found| found.lost);
        checker.allowed.filled += usual(|found| found.filled);
        Ok(checker)
    }

    /// For each `target`, `None` if it passes.
    pub fn check(&self, glyphs: &[Pair], observer: &Observer) -> Result<Vec<Option<Finding>>, Cancelled> {
        let worst = self.worst(glyphs, observer)?;
        Ok(worst.into_iter().map(|finding| (finding.severity > 1.0).then_some(finding)).collect())
    }

    /// The fault that each `target` comes nearest to, also if it passes.
    pub(crate) fn worst(&self, glyphs: &[Pair], observer: &Observer) -> Result<Vec<Finding>, Cancelled> {
        let judge = |(pair, found): (&Pair, Departure)| {
            let is_letter = Script::of(pair.character).is_some();
            // Punctuation has no strokes to lose, and changes only in weight.
            let found = if is_mark(pair.character) { Departure { lost: 0.0, filled: 0.0 } } else { found };
            let severities = [
                (Fault::Blank, if pair.target.bounds().is_none() { f32::INFINITY } else { 0.0 }),
                (Fault::LostStroke, found.lost / self.allowed.lost),
                (Fault::Clogged, found.filled / self.allowed.filled),
                (
                    Fault::Speck,
                    if is_letter && specks(&pair.target) > specks(&pair.source) { 1.1 } else { 0.0 },
                ),
            ];
            let (fault, severity) =
                severities.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are four");
            Finding { fault, severity }
        };
        Ok(glyphs.par_iter().zip(self.departures(glyphs, observer)?).map(judge).collect())
    }

    fn departures(&self, glyphs: &[Pair], observer: &Observer) -> Result<Vec<Departure>, Cancelled> {
        let batches = glyphs.par_chunks(batch_size(self.network.config().size));
        let measured = batches.map(|batch| observer.check().map(|()| self.measure(batch)));
        Ok(measured.collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn measure(&self, batch: &[Pair]) -> Vec<Departure> {
        let size = self.network.config().size;
        let device = self.network.devices().remove(0);
        let resized = |pair: &Pair| Pair {
            source: pair.source.resized(size),
            target: pair.target.resized(size),
            ..*pair
        };
        let (sources, targets) = pair_tensors(&Vec::from_iter(batch.iter().map(resized)), &device);
        let aligned = self.network.align(sources, targets.clone());
        let [lines, aligned, targets] = [centre_lines(aligned.clone()), aligned, targets].map(to_floats);

        let area = size * size;
        let unit = NOMINAL_SIDE / size as f32;
        let mut evidence = Vec::with_capacity(2 * lines.len());
        for ((lines, aligned), ink) in lines.chunks(area).zip(aligned.chunks(area)).zip(targets.chunks(area))
        {
            let to_ink = distances(ink, size, |ink| ink > 0.4);
            let to_paper = distances(ink, size, |ink| ink < 0.6);
            let beyond = |distance: f32, free: f32| (distance * unit - free).clamp(0.0, 5.0);
            evidence.extend(
                lines.iter().zip(to_ink).map(|(&line, far)| f32::from(line > 0.5) * beyond(far, 1.5)),
            );
            let radius = 0.6 * stroke_width(ink, size) * unit;
            evidence.extend(
                aligned.iter().zip(to_paper).map(|(&ink, deep)| f32::from(ink < 0.5) * beyond(deep, radius)),
            );
        }
        let evidence = Tensor::from_data(TensorData::new(evidence, [2 * batch.len(), size, size]), &device);
        let peaks = to_floats(blur(evidence, 32, 4.0 / NOMINAL_SIDE).flatten::<2>(1, 2).max_dim(1));
        peaks.chunks(2).map(|peaks| Departure { lost: peaks[0], filled: peaks[1] }).collect()
    }
}

/// Twice the area over the length of the edges.
fn stroke_width(ink: &[f32], side: usize) -> f32 {
    let edges = |step: usize| ink.iter().zip(&ink[step..]).map(|(a, b)| (a - b).abs()).sum::<f32>();
    2.0 * ink.iter().sum::<f32>() / (edges(1) + edges(side)).max(1.0)
}

/// From each pixel to the nearest one that `is_goal`, by straight and diagonal steps.
fn distances(values: &[f32], side: usize, is_goal: impl Fn(f32) -> bool) -> Vec<f32> {
    let mut distances =
        Vec::from_iter(values.iter().map(|&value| if is_goal(value) { 0.0 } else { side as f32 }));
    // Turning the picture half round makes the second sweep the same as the first.
    for _ in 0..2 {
        for start in (side..side * side).step_by(side) {
            let (above, row) = distances[start - side..start + side].split_at_mut(side);
            for (distance, above) in row[1..].iter_mut().zip(above.windows(3)) {
                *distance = distance.min(above[1] + 1.0).min(above[0].min(above[2]) + 1.4);
            }
            (1..side).for_each(|x| row[x] = row[x].min(row[x - 1] + 1.0));
        }
        distances.reverse();
    }
    distances
}

fn specks(glyph: &Glyph) -> usize {
    let side = glyph.side();
    let unit = NOMINAL_SIDE / side as f32;
    let is_speck = |pixels: &Vec<usize>| {
        let extent = |along: fn(usize, usize) -> usize| {
            let places = || pixels.iter().map(|&at| along(at, side));
            places().max().zip(places().min()).map_or(0, |(last, first)| last - first + 1)
        };
        let longer = extent(|at, side| at % side).max(extent(|at, side| at / side));
        // The tracer drops anything smaller.
        pixels.len() as f32 * unit * unit >= 4.0 && longer as f32 * unit < SMALLEST_STROKE
    };
    islands(side, glyph.ink().iter().map(|&ink| ink >= 110).collect()).filter(is_speck).count()
}
