//! Takes the ink out of a page's boxes, without the light and the form.

use crate::layout::{self, BOX_SIDE, LINE_DARKNESS};
use crate::perspective::View;
use crate::{Entry, Language};
use fontgen_data::paper::{self, Blot, Border, Pen, Plane, Rule, Scale, X, Y, find_rules};
use fontgen_data::{Bounds, Glyph, quantile};
use kurbo::{Line, Vec2};
use rayon::prelude::*;
use std::ops::Range;

/// Pixels to the millimetre.
const MM: usize = 10;
/// What is looked at around a box.
const MARGIN: usize = 4 * MM;
/// The side of what is cut out.
const CUT: usize = 26 * MM;
const BOX: usize = BOX_SIDE as usize * MM;
const SIDE: usize = BOX + 2 * MARGIN;
/// How far a line may be from its place, on paper that is not quite flat.
const DRIFT: usize = 15;
/// Anything fainter is a smudge. So is anything below the second share of the page's pen: it shows through.
const LEAST_DARKNESS: f32 = 0.2;
const LEAST_SHARE: f32 = 0.4;
const LEAST_DOT: f32 = 12.0;
/// A mark belongs to a box if it comes so near. It is cut off if it goes so far.
const NEAR: f32 = 1.0 * MM as f32;
const FAR: f32 = 3.3 * MM as f32;
/// The rows in which the labels stand.
const LABEL: Range<f32> = (MARGIN + 10 * MM) as f32..(MARGIN + 20 * MM) as f32;
/// A fold crosses all that is looked at.
const SCALE: Scale = Scale { stroke: 4 * MM, rule: 8, shortest_rule: [SIDE - 2 * MM; 2] };

/// One box, evenly lit.
struct Patch {
    character: char,
    darkness: Plane,
    /// The part of the darkness that runs vertical for some length, and the part that runs horizontal.
    runs: [Plane; 2],
}

/// `characters` are the boxes' in order, with `None` where there is no box.
pub(crate) fn read(view: &View, characters: &[Option<char>], language: Option<Language>) -> Vec<Entry> {
    let boxes = characters
        .par_iter()
        .enumerate()
        .filter_map(|(index, &character)| Some(Patch::new(view, index, character?)));
    let patches: Vec<Patch> = boxes.collect();
    // Printers and cameras differ, so the page shows how dark its own lines are.
    let line = quantile(patches.iter().flat_map(Patch::edge_darkness), 0.6);
    let cleared = match line > 2.0 * LINE_DARKNESS {
        true => without_dark_form(&patches),
        false => patches.par_iter().map(|patch| patch.without_form(line.min(1.5 * LINE_DARKNESS))).collect(),
    };
    let cleared =
        Vec::from_par_iter(cleared.into_par_iter().map(|darkness| without_folds(darkness).smoothed()));
    let pens =
        Vec::from_par_iter(cleared.par_iter().map(|darkness| Pen::of(&inside(darkness)).unwrap_or_default()));
    let least = LEAST_DARKNESS.max(LEAST_SHARE * quantile(pens.iter().map(|pen| pen.darkness), 0.9));

    let entry = |((&Patch { character, .. }, darkness), pen): ((&Patch, Plane), Pen)| {
        let (blots, is_spilled) =
            if pen.darkness < least { Default::default() } else { written(&darkness, pen) };
        let glyph = centred(&pen.coverage(&darkness, &blots), character).filter(|_| !is_spilled);
        Entry { character, glyph, is_spilled, language }
    };
    patches.par_iter().zip(cleared).zip(pens).map(entry).collect()
}

impl Patch {
    fn new(view: &View, index: usize, character: char) -> Self {
        let margin = (MARGIN / MM) as f64;
        let grey = view.patch(layout::writing_box(index).inflate(margin, margin), SIDE);
        let darkness = paper::darkness(vec![grey], SCALE.stroke, Border::Open).remove(0);
        let run = |axis| {
            darkness
                .smoothed_along(axis)
                .smoothed_along(axis * 3.0)
                .least(axis, 2 * MM)
                .most(axis, 2 * MM + 2)
        };
        Self { character, runs: [Y, X].map(run), darkness }
    }

    /// The box's sides, and its guides.
    fn rules(&self) -> [Vec<Rule>; 2] {
        let rule = |is_vertical: bool, share: f64| {
            let (across, ends) = (MARGIN as f64 + share * BOX as f64, [MARGIN - 8, MARGIN + BOX + 8]);
            let [from, to] =
                ends.map(|end| if is_vertical { (across, end as f64) } else { (end as f64, across) });
            Rule::near(&self.darkness, Line::new(from, to), 6, BOX / 3, 5)
        };
        [[&[0.0, 1.0][..]; 2], layout::guides(self.character)].map(|[vertical, horizontal]| {
            let vertical = vertical.iter().map(|&share| rule(true, share));
            vertical.chain(horizontal.iter().map(|&share| rule(false, share))).collect()
        })
    }

    /// The darkest run at the middle of each side of the box.
    fn edge_darkness(&self) -> Vec<f32> {
        let across = |edge: usize| edge - DRIFT..edge + DRIFT;
        let vertical =
            |edge| across(edge).map(|x| self.runs[0].values[SIDE * (SIDE / 3) + x]).fold(0.0, f32::max);
        let horizontal =
            |edge| across(edge).map(|y| self.runs[1].values[SIDE * y + SIDE / 3]).fold(0.0, f32::max);
        [MARGIN, MARGIN + BOX].into_iter().flat_map(|edge| [vertical(edge), horizontal(edge)]).collect()
    }

    /// Takes away the runs that are where the form has a line, and are as faint as it. A stroke that
    /// crosses a line or lies along it stays.
    fn without_form(&self, line: f32) -> Plane {
        let guides = layout::guides(self.character);
        let [vertical, horizontal] = [(0, X), (1, Y)].map(|(direction, across)| {
            let lines = [(0.0, line), (1.0, line)]
                .into_iter()
                .chain(guides[direction].iter().map(|&share| (share, line / 2.0)));
            let mut limits = [0.0; SIDE];
            for (share, darkness) in lines {
                let centre = MARGIN + (share * BOX as f64) as usize;
                limits[centre - DRIFT..centre + DRIFT].fill(1.5 * darkness + 0.03);
            }
            let (runs, peaks) = (&self.runs[direction], self.runs[direction].clone().most(across, 2));
            Plane::from_fn(SIDE, SIDE, |x, y| {
                if peaks.values[y * SIDE + x] < limits[[x, y][direction]] {
                    runs.values[y * SIDE + x].max(0.0)
                } else {
                    0.0
                }
            })
        });
        self.darkness
            .clone()
            .zip(&vertical.zip(&horizontal, f32::max), |darkness, form| (darkness - form) / (1.0 - form))
    }
}

/// In a black and white scan, the form is as dark as the pen. It is thinner, and a guide may be missing.
fn without_dark_form(patches: &[Patch]) -> Vec<Plane> {
    let rules = Vec::from_par_iter(patches.par_iter().map(Patch::rules));
    let looks = [0, 1].map(|kind| {
        let each = patches
            .iter()
            .zip(&rules)
            .flat_map(|(patch, rules)| rules[kind].iter().map(|rule| (rule, &patch.darkness)));
        let (whole, broken): (Vec<_>, Vec<_>) = each.partition(|(rule, darkness)| rule.is_unbroken(darkness));
        let pens = Vec::from_iter(whole.iter().map(|(rule, darkness)| rule.pen(darkness)));
        let usual = |of: fn(&Pen) -> f32| quantile(pens.iter().map(of), 0.4);
        (whole.len() > broken.len())
            .then(|| Pen { darkness: usual(|pen| pen.darkness), width: usual(|pen| pen.width) })
    });
    let cleared = patches.par_iter().zip(rules).map(|(patch, rules)| {
        let mut darkness = patch.darkness.clone();
        for (rules, look) in rules.iter().zip(looks).filter_map(|(rules, look)| Some((rules, look?))) {
            // Where two lines cross, each passes for a stroke until the other is gone.
            rules.iter().chain(rules).for_each(|rule| rule.erase_as(&mut darkness, look));
        }
        darkness
    });
    cleared.collect()
}

fn without_folds(mut darkness: Plane) -> Plane {
    for fold in find_rules(&darkness, SCALE) {
        fold.erase(&mut darkness);
    }
    darkness
}

fn inside(darkness: &Plane) -> Plane {
    Plane::from_fn(BOX, BOX, |x, y| darkness.at(x + MARGIN, y + MARGIN))
}

/// For each side of the box, how far beyond it `bounds` start and end.
fn overshoots(bounds: Bounds) -> [[f32; 2]; 4] {
    let (first, last) = (MARGIN as f32, (MARGIN + BOX) as f32);
    let Bounds { left, top, right, bottom } = bounds;
    [
        [first - right, first - left],
        [first - bottom, first - top],
        [left - last, right - last],
        [top - last, bottom - last],
    ]
}

/// The marks of a box, and whether some of its writing is too far outside.
fn written(darkness: &Plane, pen: Pen) -> (Vec<Blot>, bool) {
    let is_large = |blot: &Blot| {
        blot.pixels.iter().map(|&at| darkness.values[at] / pen.darkness).sum::<f32>() >= 0.7 * LEAST_DOT
    };
    // What is left of a fold must not join a stroke to the margin.
    let near = darkness.map(|value| f32::from(value > 0.47 * pen.darkness)).most(X, 1).most(Y, 1);
    let strong = near.zip(darkness, |near, value| near * value);
    // What lies along a side is left of the form.
    let is_own = |blot: &Blot| {
        overshoots(blot.bounds).iter().all(|&[inner, outer]| inner < -5.0 || (inner < NEAR && outer > NEAR))
    };
    let (own, others): (Vec<_>, Vec<_>) = pen.blots(&strong).into_iter().filter(is_large).partition(is_own);
    // Beside a box there is only a label. Above and below, a neighbour may come near.
    let is_astray = |blot: &Blot| {
        let [left, top, right, bottom] = overshoots(blot.bounds).map(|[inner, _]| inner);
        let is_label = LABEL.contains(&blot.bounds.top) && LABEL.contains(&blot.bounds.bottom);
        (NEAR..FAR).contains(&left.max(right))
            && top.max(bottom) < 0.0
            && !is_label
            && blot.bounds.span() > 2.0 * NEAR
    };
    let is_cut_off = |blot: &Blot| overshoots(blot.bounds).iter().any(|&[_, outer]| outer > FAR);
    let is_spilled = own.iter().any(is_cut_off) || (!own.is_empty() && others.iter().any(is_astray));
    (own, is_spilled)
}

/// `None` for an empty box.
fn centred(coverage: &Plane, character: char) -> Option<Glyph> {
    // A photo's edges are soft.
    let sharp = coverage.map(|value| 1.9 * (value - 0.5) + 0.5);
    // A full stop may be a dot, but a dot in a letter's box is a slip of the pen.
    let least = if character.is_alphanumeric() { 0.1 } else { 0.0 };
    let centre =
        Glyph::from_coverage(SIDE, &sharp.values).bounds().filter(|bounds| bounds.span() > least)?.centre();

    // Where in its box it was written is chance, and would make a line of text jump.
    let corner = centre.map(|share| f64::from(share) * SIDE as f64 - CUT as f64 / 2.0);
    let centred =
        Plane::from_fn(CUT, CUT, |_, _| 0.0).zip_at(&sharp, Vec2::new(corner[0], corner[1]), |_, ink| ink);
    Some(Glyph::from_coverage(CUT, &centred.values))
}
