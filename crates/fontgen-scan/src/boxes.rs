//! Takes the ink out of a page's boxes, without the light and the form.

use crate::Entry;
use crate::layout::{self, BOX_SIDE, LINE_DARKNESS};
use crate::perspective::View;
use crate::plane::{Plane, X, Y, quantile};
use fontgen_data::{Glyph, islands};
use kurbo::Vec2;
use rayon::prelude::*;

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
/// Anything fainter is a smudge, or writing that shows through.
const LEAST_DARKNESS: f32 = 0.2;
const LEAST_DOT: usize = 12;

/// One box, evenly lit.
struct Patch {
    character: char,
    darkness: Plane,
    /// The part of the darkness that runs vertical for some length, and the part that runs horizontal.
    runs: [Plane; 2],
}

/// `characters` are the boxes' in order, with `None` where there is no box.
pub(crate) fn read(view: &View, characters: &[Option<char>]) -> Vec<Entry> {
    let boxes = characters
        .par_iter()
        .enumerate()
        .filter_map(|(index, &character)| Some(Patch::new(view, index, character?)));
    let patches: Vec<Patch> = boxes.collect();
    // Printers and cameras differ, so the page shows how dark its own lines are.
    let line = quantile(patches.iter().flat_map(Patch::edge_darkness), 0.6).min(1.5 * LINE_DARKNESS);
    let entry = |patch: Patch| Entry {
        character: patch.character,
        glyph: ink(&patch.without_form(line), patch.character),
    };
    patches.into_par_iter().map(entry).collect()
}

impl Patch {
    fn new(view: &View, index: usize, character: char) -> Self {
        let margin = (MARGIN / MM) as f64;
        let grey = view.patch(layout::writing_box(index).inflate(margin, margin), SIDE);
        let mut darkness = grey.clone().darkness(&paper(grey.smoothed()));
        // The paper was taken from the brightest of the noise.
        let bare = quantile(darkness.values.iter().copied().step_by(7), 0.3);
        darkness.values.iter_mut().for_each(|value| *value = (*value - bare) / (1.0 - bare));
        let run = |axis| {
            darkness
                .smoothed_along(axis)
                .smoothed_along(axis * 3.0)
                .least(axis, 2 * MM)
                .most(axis, 2 * MM + 2)
        };
        Self { character, runs: [Y, X].map(run), darkness }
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

/// How a box would look with nothing in it.
fn paper(grey: Plane) -> Plane {
    const LEAST_SHADOW: f64 = 8.0;
    let paper = grey.clone().closed(4 * MM);
    let rise = paper.rise();
    if rise.hypot() < LEAST_SHADOW {
        return paper;
    }
    // A stroke at a shadow's edge passes for more shadow, but the light along that edge shows it up.
    let edge = rise.turn_90().normalize();
    paper.zip(&grey.most(edge, 7 * MM).least(edge, 7 * MM), f32::max)
}

/// `None` for an empty box.
fn ink(darkness: &Plane, character: char) -> Option<Glyph> {
    let within = |at: usize, inset: usize| {
        [at % SIDE, at / SIDE].iter().all(|along| (inset..SIDE - inset).contains(along))
    };
    let smooth = darkness.smoothed();
    let inner =
        || smooth.values.iter().enumerate().filter(|(at, _)| within(*at, MARGIN)).map(|(_, &value)| value);
    let darkest = quantile(inner(), 1.0 - LEAST_DOT as f32 / (BOX * BOX) as f32);
    let full = quantile(inner().filter(|&value| value > darkest / 2.0), 0.85);
    if darkest < LEAST_DARKNESS {
        return None;
    }

    // What does not reach into the box is a label or a neighbour's.
    let strokes = islands(SIDE, smooth.values.iter().map(|&value| value > 0.4 * full).collect());
    let is_written =
        |pixels: &Vec<usize>| pixels.len() >= LEAST_DOT && pixels.iter().any(|&at| within(at, MARGIN + 3));
    let mut kept = Plane::from_fn(SIDE, SIDE, |_, _| 0.0);
    strokes.filter(is_written).flatten().for_each(|at| kept.values[at] = 1.0);
    let kept =
        kept.most(X, 1).most(Y, 1).zip(&smooth, |kept, value| kept * (2.5 * (value / full - 0.5) + 0.5));

    let whole = Glyph::from_coverage(SIDE, &kept.values);
    // A full stop may be a dot, but a dot in a letter's box is a slip of the pen.
    let least = if character.is_alphanumeric() { 0.1 } else { 0.0 };
    let centre = whole.bounds().filter(|bounds| bounds.span() > least)?.centre();

    // Where in its box it was written is chance, and would make a line of text jump.
    let corner = centre.map(|share| f64::from(share) * SIDE as f64 - CUT as f64 / 2.0);
    let centred =
        Plane::from_fn(CUT, CUT, |_, _| 0.0).zip_at(&kept, Vec2::new(corner[0], corner[1]), |_, ink| ink);
    Some(Glyph::from_coverage(CUT, &centred.values))
}
