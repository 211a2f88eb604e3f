//! Where everything is on a page, in millimetres from the form's top left corner, with y down.
//!
//! Printed pages must stay readable, so none of this may change without a new [`code`](crate::code) version.

use fontgen_data::{Placement, Script};
use kurbo::{Point, Rect, Size};

/// It fits both A4 and Letter.
pub(crate) const FORM: Size = Size::new(190.0, 259.0);

/// Clockwise from the top left.
pub(crate) const MARKERS: [Point; 4] =
    [Point::new(6.0, 6.0), Point::new(184.0, 6.0), Point::new(184.0, 253.0), Point::new(6.0, 253.0)];
/// Of a marker's ring, of the gap in it and of its core.
pub(crate) const RADII: [f64; 3] = [6.0, 4.2, 2.4];

pub(crate) const CODE_COLUMNS: usize = 32;
pub(crate) const CODE_BITS: usize = 8 * CODE_COLUMNS;
const CELL: f64 = 1.5;

/// One bit of the code beside a marker.
pub(crate) fn cell(marker: usize, bit: usize) -> Rect {
    let left = if MARKERS[marker].x < FORM.width / 2.0 { 15.0 } else { 127.0 };
    let [column, row] = [bit % CODE_COLUMNS, bit / CODE_COLUMNS].map(|count| count as f64 * CELL);
    Rect::from_origin_size((left + column, MARKERS[marker].y - RADII[0] + row), (CELL, CELL))
}

pub(crate) const BOXES: usize = 48;
pub(crate) const BOX_SIDE: f64 = 22.0;
pub(crate) const LINE_WIDTH: f64 = 0.25;
const BASELINE: f64 = 0.75;
/// The darkness that boxes are printed with. Guides have half of it.
pub(crate) const LINE_DARKNESS: f32 = 0.26;

/// A box to write in. They run in six columns.
pub(crate) fn writing_box(index: usize) -> Rect {
    Rect::from_origin_size(
        (8.0 + 31.6 * (index % 6) as f64, 19.0 + 28.4 * (index / 6) as f64),
        (BOX_SIDE, BOX_SIDE),
    )
}

/// Where the canvas of a box's label lies. It stands on the baseline, which tells `_` from `-`.
pub(crate) fn label(index: usize, placement: Placement) -> Rect {
    const EM: f64 = 4.8;
    let (frame, [left, top, size, advance]) = (
        writing_box(index),
        [placement.left, placement.top, placement.size, placement.advance].map(f64::from),
    );
    let pen = Point::new(frame.x0 - 5.0 - EM * advance / 2.0, frame.y0 + BASELINE * BOX_SIDE);
    Rect::from_origin_size(pen + (EM * left, -EM * top), (EM * size, EM * size))
}

/// The vertical and the horizontal guides of a box, as shares of its side: a cross, or an x-height and a baseline.
pub(crate) fn guides(character: char) -> [&'static [f64]; 2] {
    if Script::of(character).is_some() { [&[0.5], &[0.5]] } else { [&[], &[0.35, BASELINE]] }
}
