//! Tells the pen's marks from smudges, dust and writing that shows through.

use super::{Plane, X, Y};
use crate::{Bounds, islands, quantile, spread};

/// A picture with nothing darker is blank.
const LEAST_DARKNESS: f32 = 0.11;
/// The share of the pen's darkness, at either end, that counts as paper grain or uneven ink.
const GRAIN: f32 = 0.12;
/// Shares of the pen's darkness: a mark reaches as far as the first, and is as dark as the second somewhere.
const EDGE: f32 = 0.4;
const CORE: f32 = 0.55;
/// Rows and columns that are looked at.
const LINES: usize = 300;

/// How a line looks, written or printed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pen {
    /// The share of the light that its middle takes away.
    pub darkness: f32,
    /// In pixels.
    pub width: f32,
}

/// A connected mark.
#[derive(Clone, Debug)]
pub struct Blot {
    /// Positions in the picture's values, with a fringe of one pixel.
    pub pixels: Vec<usize>,
    /// Around those, in pixels.
    pub bounds: Bounds,
}

impl Blot {
    /// `pixels` are in rows of `width`.
    pub fn new(pixels: Vec<usize>, width: usize) -> Self {
        let each = pixels.iter().map(|at| {
            let (left, top) = ((at % width) as f32, (at / width) as f32);
            Bounds { left, top, right: left + 1.0, bottom: top + 1.0 }
        });
        let bounds = each.reduce(Bounds::union).unwrap_or(Bounds::TYPICAL);
        Self { pixels, bounds }
    }
}

impl Pen {
    /// That of the darker lines that rows and columns cross. `None` if the picture is blank.
    pub fn of(darkness: &Plane) -> Option<Self> {
        let [xs, ys] = [darkness.width, darkness.height()].map(|count| Vec::from_iter(0..count));
        let rows = spread(&ys, LINES).map(|&y| Vec::from_iter(xs.iter().map(|&x| darkness.at(x, y))));
        let columns = spread(&xs, LINES).map(|&x| Vec::from_iter(ys.iter().map(|&y| darkness.at(x, y))));
        let lines = Vec::from_iter(rows.chain(columns));
        let runs = |least: f32| {
            let runs = lines.iter().flat_map(move |line| line.split(move |&value| value < least));
            runs.filter(|run| !run.is_empty())
        };
        let peak = |run: &[f32]| run.iter().copied().fold(0.0, f32::max);
        let darkest = quantile(runs(LEAST_DARKNESS).map(peak), 0.99);
        let darkness = quantile(runs(LEAST_DARKNESS.max(darkest / 3.0)).map(peak), 0.8);
        (darkness > 0.0).then(|| Self {
            darkness,
            width: quantile(runs(darkness / 2.0).map(|run| run.len() as f32), 0.5),
        })
    }

    /// Its marks, without those that are too faint or too small for it.
    pub fn blots(self, darkness: &Plane) -> Vec<Blot> {
        // Dust that touches a stroke goes too, unless the pen is as fine.
        let marked = match self.width < 4.0 {
            true => darkness.map(|value| value > EDGE * self.darkness),
            false => darkness.smoothed().map(|value| value > 0.85 * EDGE * self.darkness),
        };
        let fringed = marked.most(X, 1).most(Y, 1);
        let is_written = |pixels: &Vec<usize>| {
            let count =
                |share: f32| pixels.iter().filter(|&&at| darkness.values[at] > share * self.darkness).count();
            count(CORE) > 0 && count(EDGE) as f32 >= 0.35 * self.width.powi(2)
        };
        let written = islands(darkness.width, fringed.values).filter(is_written);
        written.map(|pixels| Blot::new(pixels, darkness.width)).collect()
    }

    /// How much of each pixel `blots` cover, from 0 to 1.
    pub fn coverage<'a>(self, darkness: &Plane, blots: impl IntoIterator<Item = &'a Blot>) -> Plane {
        let mut coverage = Plane { width: darkness.width, values: vec![0.0; darkness.values.len()] };
        for &at in blots.into_iter().flat_map(|blot| &blot.pixels) {
            let depth = darkness.values[at] / self.darkness;
            coverage.values[at] = ((depth - GRAIN) / (1.0 - 2.0 * GRAIN)).clamp(0.0, 1.0);
        }
        coverage
    }
}
