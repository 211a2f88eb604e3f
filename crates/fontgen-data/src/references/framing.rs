//! Brings drawings onto the normalised canvas.

use super::References;
use super::drawing::Drawing;
use crate::glyph::frame::Frame;
use crate::sampling::median;
use crate::{Glyph, Script, is_mark};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// A drawing whose own frame differs from the common one by more than this factor does not share it.
const SIZE_TOLERANCE: f32 = 1.35;
/// Likewise for its place, as a share of the canvas.
const SHIFT_TOLERANCE: f32 = 0.12;
/// A small comma that is enlarged more, to the size of its guide, has a far thicker pen than the letters.
const MOST_MARK_ENLARGEMENT: f32 = 1.5;

pub(super) fn normalise(drawings: &[(char, Drawing)]) -> Vec<(char, Glyph)> {
    let mut same_size: BTreeMap<_, Vec<&Drawing>> = BTreeMap::new();
    for (_, drawing) in drawings.iter().filter(|(character, _)| Script::of(*character).is_some()) {
        same_size.entry(drawing.picture_size).or_default().push(drawing);
    }
    let shared =
        |group: &[&Drawing]| common_frame(group).zip(median(group.iter().map(|drawing| drawing.pen)));
    let common: BTreeMap<_, _> = same_size.iter().map(|(size, group)| (size, shared(group))).collect();

    let place = |&(character, ref drawing): &(char, Drawing)| {
        let frame = match common.get(&drawing.picture_size) {
            Some(&Some((shared, pen))) => frame(character, drawing, shared, pen),
            _ => drawing.own_frame(),
        };
        (character, drawing.glyph(frame.containing(drawing.bounds), References::SIDE))
    };
    drawings.par_iter().map(place).collect()
}

/// For a drawing among others that have a `shared` frame, and a `pen` of this width.
fn frame(character: char, drawing: &Drawing, shared: Frame, pen: f32) -> Frame {
    let own = drawing.own_frame();
    let pen_error = |size: f32| (drawing.pen / size * shared.size / pen).ln().abs();
    match Script::of(character) {
        Some(_) if agree(own, shared) => shared,
        // A small 一 is not enlarged, pen and all. A picture from further away is.
        Some(_) if pen_error(shared.size) < pen_error(own.size) => Frame { size: shared.size, ..own },
        None if is_mark(character) => {
            Frame { size: own.size.max(shared.size / MOST_MARK_ENLARGEMENT), ..own }
        }
        _ => own,
    }
}

/// The frame that pictures of one size share, if they do.
fn common_frame(group: &[&Drawing]) -> Option<Frame> {
    let frames: Vec<Frame> = group.iter().map(|drawing| drawing.own_frame()).collect();
    let frame = Frame::median(&frames)?;
    // Crops that were each scaled to fill one size have equal spans, as real glyphs never do.
    let span = median(group.iter().map(|drawing| drawing.bounds.span()))?;
    let were_scaled = group.iter().all(|drawing| (drawing.bounds.span() - span).abs() <= 1.0 + 0.005 * span);
    let agreeing = frames.iter().filter(|&&own| agree(own, frame)).count();
    (!were_scaled && group.len() >= 3 && 4 * agreeing >= 3 * group.len()).then_some(frame)
}

fn agree(own: Frame, common: Frame) -> bool {
    let is_near =
        |axis: usize| (own.centre[axis] - common.centre[axis]).abs() <= SHIFT_TOLERANCE * common.size;
    (own.size / common.size).ln().abs() <= SIZE_TOLERANCE.ln() && is_near(0) && is_near(1)
}
