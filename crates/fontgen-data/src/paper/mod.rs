//! From paper to ink: evens the light, and takes away what is printed.
//!
//! A picture of one character, a box of a template and a page of text all go this way.

mod light;
mod pen;
mod plane;
mod rule;
mod rule_search;

pub use light::{Border, darkness};
pub use pen::{Blot, Pen};
pub use plane::{Plane, X, Y};
pub use rule::{Rule, best_path};
pub use rule_search::find_rules;

use crate::quantile;
use image::DynamicImage;

/// How large things are in a picture, in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// Half the width of the widest stroke. Anything wider is a shadow.
    pub stroke: usize,
    /// Half the width of the widest printed line.
    pub rule: usize,
    /// How far a printed line runs at least: a horizontal one, and a vertical one.
    pub shortest_rule: [usize; 2],
}

/// A picture's red, green and blue, or only its grey.
pub fn channels(picture: &DynamicImage) -> Vec<Plane> {
    let Some(colour) = picture.as_rgb8() else { return vec![Plane::from(&picture.to_luma8())] };
    let (width, pixels) = (colour.width() as usize, colour.as_raw());
    let channel = |channel: usize| {
        Plane::from_fn(width, colour.height() as usize, |x, y| pixels[3 * (y * width + x) + channel].into())
    };
    (0..3).map(channel).collect()
}

/// How much of the paper's light the pen takes away at each pixel, from the picture's [`channels`].
pub fn pen_darkness(channels: Vec<Plane>, scale: Scale, border: Border) -> Plane {
    let channels = darkness(channels, scale.stroke, border);
    let mut grey = mixed(&channels, |values| values.iter().sum::<f32>() / values.len() as f32);
    let rules = match border {
        Border::Open => find_rules(&grey, scale),
        Border::Cropped => Vec::new(),
    };
    let without_rules = |darkness: &mut Plane| rules.iter().for_each(|rule| rule.erase(darkness));
    without_rules(&mut grey);
    let Some(colour) = pen_colour(&channels, &grey) else { return grey };

    // Pigments only take light away, so a pixel holds no more of the pen than its brightest channel allows.
    let mut unmixed = mixed(&channels, |values| {
        let absorbed = values.iter().zip(&colour).filter(|(_, share)| **share > 0.7);
        absorbed.map(|(value, share)| value / share).fold(1.0, f32::min)
    });
    without_rules(&mut unmixed);
    unmixed
}

fn mixed(channels: &[Plane], mix: impl Fn(&[f32]) -> f32 + Sync) -> Plane {
    Plane::from_fn(channels[0].width, channels[0].height(), |x, y| match channels {
        [red, green, blue] => mix(&[red.at(x, y), green.at(x, y), blue.at(x, y)]),
        _ => channels[0].at(x, y),
    })
}

/// How dark the ink is in each channel, relative to `grey`. `None` for a grey or blank picture.
fn pen_colour(channels: &[Plane], grey: &Plane) -> Option<[f32; 3]> {
    let channels: &[Plane; 3] = channels.try_into().ok()?;
    let least = 0.7 * Pen::of(grey)?.darkness;
    let inked = Vec::from_iter((0..grey.values.len()).filter(|&at| grey.values[at] > least));
    let share = |channel: &Plane| quantile(inked.iter().map(|&at| channel.values[at] / grey.values[at]), 0.5);
    Some(channels.each_ref().map(share))
}
