//! From a grey image to an outline: contours, then corners, then lines and curves between them.
//!
//! Lengths in these modules are in pixels, with y down.

mod contours;
mod corners;
mod manner;
mod polygon;
mod segments;
mod spline;

pub use manner::Manner;

use fontgen_data::Glyph;
use fontgen_data::{Node, Outline};
use kurbo::Point;

/// The distance between the samples that a contour is fitted to.
const SPACING: f64 = 0.5;
/// The canvas that the constants below are meant for.
const NOMINAL_SIDE: f64 = 128.0;
/// How far the outline may stray from the contour.
const TOLERANCE: f64 = 0.2;
/// Smaller islands of ink, and smaller holes, are specks.
const LEAST_ISLAND: f64 = 4.0;
const LEAST_HOLE: f64 = 1.5;

/// Traces the line where a glyph's coverage is one half, to a fraction of a pixel.
///
/// Corners are kept sharp, straight edges become lines, curves join smoothly and have points on
/// their extrema, and specks are dropped. A stroke that nowhere covers half a pixel is lost.
pub fn trace(glyph: &Glyph) -> Outline {
    trace_like(glyph, Manner::default())
}

/// Like [`trace`], with straight lines and sharp corners where a font of this `manner` would have them.
pub fn trace_like(glyph: &Glyph, manner: Manner) -> Outline {
    let side = glyph.side() as f64;
    let scale = (side / NOMINAL_SIDE).max(1.0);
    let is_speck = |area: f64| (-LEAST_HOLE..LEAST_ISLAND).contains(&(area / (scale * scale)));

    let polygons = contours::find(glyph).into_iter().filter(|polygon| !is_speck(contours::area(polygon)));
    let fitted = polygons.map(|polygon| {
        let mut nodes = Vec::new();
        let ring = contours::resample(&polygon);
        if manner.is_polygonal {
            nodes
                .extend(manner.corners(&ring, scale).into_iter().map(|point| Node { point, on_curve: true }));
        } else {
            for span in corners::split(&manner.straightened(ring, scale)) {
                segments::fit(span.as_piece(), TOLERANCE * scale.sqrt(), &mut nodes);
            }
        }
        segments::square_up(&mut nodes);
        let on_canvas =
            |node: Node| Node { point: Point::new(node.point.x / side, node.point.y / side), ..node };
        Vec::from_iter(nodes.into_iter().map(on_canvas))
    });
    Outline::new(fitted)
}
