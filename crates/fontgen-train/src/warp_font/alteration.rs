//! Makes new styles out of real ones, since there are few designs to learn from.

use fontgen_data::Glyph;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

/// A change to every glyph of a style. Pairs are `[x, y]`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Alteration {
    /// How far verticals lean, and how far horizontals rise.
    shear: [f32; 2],
    scale: [f32; 2],
    /// Ink added to each side of a stroke, as a share of the canvas.
    spread: [f32; 2],
}

impl Alteration {
    pub(super) fn random(random: &mut ChaCha8Rng) -> Self {
        let mut sometimes =
            |low: f32, high: f32| if random.random_bool(0.5) { random.random_range(low..high) } else { 0.0 };
        let shear = [sometimes(-0.06, 0.18), sometimes(-0.03, 0.14)];
        let squeeze = sometimes(-0.22, 0.16);
        let size = 1.0 - 0.4 * (shear[0].abs() + shear[1].abs()) + sometimes(-0.03, 0.03);
        let (bolder, contrast) = (sometimes(0.0, 0.012), sometimes(-0.006, 0.012));
        Self {
            shear,
            scale: [size * (1.0 + squeeze.min(0.0)), size * (1.0 - squeeze.max(0.0))],
            spread: [bolder + contrast.max(0.0), bolder - contrast.min(0.0)],
        }
    }

    pub(super) fn apply(&self, glyph: &Glyph) -> Glyph {
        let side = glyph.side();
        let mut ink = self.transformed(&Vec::from_iter(glyph.coverage()), side);
        for (spread, step) in self.spread.into_iter().zip([1, side]) {
            let mut pixels = spread * side as f32;
            while pixels > 0.0 {
                ink = thickened(&ink, step, pixels.min(1.0));
                pixels -= 1.0;
            }
        }
        Glyph::from_coverage(side, &ink)
    }

    fn transformed(&self, ink: &[f32], side: usize) -> Vec<f32> {
        // Interpolation softens edges, and a style must not be told apart by that.
        const SHARPENING: f32 = 1.3;
        let middle = (side - 1) as f32 / 2.0;
        let sample = |pixel: usize| {
            let [x, y] = [pixel % side, pixel / side].map(|at| at as f32 - middle);
            let from = [
                (x + self.shear[0] * y) / self.scale[0] + middle,
                (y + self.shear[1] * x) / self.scale[1] + middle,
            ];
            if !from.iter().all(|at| (0.0..2.0 * middle).contains(at)) {
                return 0.0;
            }
            let [column, row] = from.map(|at| at as usize);
            let along = |at: usize| ink[at] + (ink[at + 1] - ink[at]) * (from[0] - column as f32);
            let (upper, lower) = (along(row * side + column), along((row + 1) * side + column));
            ((upper + (lower - upper) * (from[1] - row as f32) - 0.5) * SHARPENING + 0.5).clamp(0.0, 1.0)
        };
        (0..ink.len()).map(sample).collect()
    }
}

/// Moves edges outwards by up to one pixel, along the axis on which neighbours are `step` apart.
fn thickened(ink: &[f32], step: usize, pixels: f32) -> Vec<f32> {
    let mut thick = ink.to_vec();
    let neighbours = ink.iter().zip(&ink[2 * step..]);
    for (value, (before, after)) in thick[step..].iter_mut().zip(neighbours) {
        *value = (*value + (before.max(*after) + pixels - 1.0).max(0.0)).min(1.0);
    }
    thick
}
