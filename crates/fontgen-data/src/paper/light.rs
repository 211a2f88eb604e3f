//! Finds the paper, and how bright it would be with nothing on it.

use super::{Plane, X, Y};
use crate::{quantile, spread};
use kurbo::{Point, Vec2};
use rayon::prelude::*;

/// The light is estimated at no more than this size.
const WORKING_SIDE: usize = 700;
/// Grey levels from one border to the opposite one.
const LEAST_SHADOW: f64 = 8.0;

/// What lies beyond a picture's border.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Border {
    /// More of the same, so a dark band along it is the desk, and a line across it is printed.
    Open,
    /// Bare paper, so all that touches it is ink.
    Cropped,
}

/// The share of the paper's light that each pixel lacks, in each channel. A mark is at most twice `reach` wide.
pub fn darkness(channels: Vec<Plane>, reach: usize, border: Border) -> Vec<Plane> {
    let (width, height) = (channels[0].width, channels[0].height());
    let factor = width.max(height).div_ceil(WORKING_SIDE);
    let estimate = |channel: &Plane| {
        match factor {
            1 => paper(channel, reach, border),
            // Enlarging must not carry the light across the edge of a shadow.
            _ => paper(&channel.reduced(factor), reach.div_ceil(factor), border).least(X, 1).least(Y, 1),
        }
    };
    let mut papers = Vec::from_par_iter(channels.par_iter().map(estimate));
    clear_desk(&mut papers);

    let relative = |(mut channel, paper): (Plane, Plane)| {
        // Deep in a shadow there is only noise.
        let least = (0.25 * quantile(paper.values.iter().copied(), 0.95)).max(16.0);
        let place = |at: usize| (at as f64 + 0.5) / factor as f64;
        let widened = Plane::from_fn(width, paper.height(), |x, y| {
            paper.interpolated(Point::new(place(x), y as f64 + 0.5))
        });
        let lights = Vec::from_iter(widened.values.chunks(width));
        let rows = channel.values.par_chunks_mut(width).with_min_len(64).enumerate();
        rows.for_each(|(y, row)| {
            let at = (place(y) - 0.5).max(0.0);
            let [above, below] = [0, 1].map(|next| lights[(at as usize + next).min(lights.len() - 1)]);
            let down = at.fract() as f32;
            for ((grey, above), below) in row.iter_mut().zip(above).zip(below) {
                let paper = above + (below - above) * down;
                *grey = (paper - *grey) / paper.max(least);
            }
        });
        // The paper was taken from the brightest of the noise.
        let bare = quantile(spread(&channel.values, 10_007).copied(), 0.3).clamp(0.0, 0.2);
        channel.values.iter_mut().for_each(|value| *value = ((*value - bare) / (1.0 - bare)).max(0.0));
        channel
    };
    channels.into_par_iter().zip(papers).map(relative).collect()
}

fn paper(grey: &Plane, reach: usize, border: Border) -> Plane {
    let grey = grey.smoothed();
    let beyond = (border == Border::Cropped).then(|| quantile(grey.values.iter().copied(), 0.99));
    let mut paper = with_margin(&grey, reach, beyond, |grey| grey.closed(reach));
    let rise = rise(&paper);
    if rise.hypot() > LEAST_SHADOW * grey.width.max(grey.height()) as f64 {
        // A stroke at a shadow's edge passes for more shadow, but the light along that edge shows it up.
        let (edge, reach) = (rise.turn_90().normalize(), reach * 7 / 4);
        let along = with_margin(&grey, reach, Some(0.0), |grey| grey.most(edge, reach).least(edge, reach));
        paper = paper.zip(&along, f32::max);
    }
    // Smoothing brightens the dark side of a sharp edge.
    paper.least(X, 1).least(Y, 1)
}

/// Filters `plane` as if a `margin` of `beyond` lay around it, or else of its own border.
fn with_margin(plane: &Plane, margin: usize, beyond: Option<f32>, filter: impl Fn(Plane) -> Plane) -> Plane {
    let (width, height) = (plane.width, plane.height());
    let filtered = filter(Plane::from_fn(width + 2 * margin, height + 2 * margin, |x, y| {
        let inside = [x.clamp(margin, margin + width - 1), y.clamp(margin, margin + height - 1)];
        beyond
            .filter(|_| inside != [x, y])
            .unwrap_or_else(|| plane.at(inside[0] - margin, inside[1] - margin))
    }));
    Plane::from_fn(width, height, |x, y| filtered.at(x + margin, y + margin))
}

/// The sum of the steps from each border to the opposite one.
fn rise(plane: &Plane) -> Vec2 {
    let (width, height) = (plane.width, plane.height());
    let across: f32 = (0..height).map(|y| plane.at(width - 1, y) - plane.at(0, y)).sum();
    let down: f32 = (0..width).map(|x| plane.at(x, height - 1) - plane.at(x, 0)).sum();
    Vec2::new(across.into(), down.into())
}

/// What is both darker than the paper and of another colour gets no light, so that its grain is no ink.
fn clear_desk(papers: &mut [Plane]) {
    let [red, green, blue] = papers else { return };
    let pixels =
        Vec::from_iter((0..red.values.len()).map(|at| [red.values[at], green.values[at], blue.values[at]]));
    let light = |pixel: &[f32; 3]| pixel.iter().sum::<f32>() + 1.0;
    let lit = 0.6 * quantile(pixels.iter().map(light), 0.9);
    let tint = [0, 1, 2].map(|channel| {
        let lit = pixels.iter().filter(|pixel| light(pixel) >= lit);
        quantile(lit.map(|pixel| pixel[channel] / light(pixel)), 0.5)
    });
    for (at, pixel) in pixels.iter().enumerate() {
        if light(pixel) < lit
            && (0..3).any(|channel| (pixel[channel] / light(pixel) - tint[channel]).abs() > 0.1)
        {
            (red.values[at], green.values[at], blue.values[at]) = (0.0, 0.0, 0.0);
        }
    }
}
