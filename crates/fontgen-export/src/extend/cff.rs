//! Turns CFF's cubic outlines into TrueType's.

use fontgen_data::Node;
use kurbo::{BezPath, PathEl};
use write_fonts::read::tables::glyf::CurvePoint;
use write_fonts::tables::glyf::{Contour, SimpleGlyph};

/// In units. Rounding to whole ones can add 0.71.
const TOLERANCE: f64 = 0.25;

/// A CFF glyph in quadratic curves and TrueType's direction, and the top of its ink.
pub(super) fn quadratic(table: &ttf_parser::cff::Table, id: u16) -> Result<(SimpleGlyph, i16), String> {
    let mut pen = Pen(BezPath::new());
    match table.outline(ttf_parser::GlyphId(id), &mut pen) {
        Ok(_) | Err(ttf_parser::CFFError::ZeroBBox) => {}
        Err(error) => return Err(format!("its glyph {id} is damaged ({error:?})")),
    }
    let rounded =
        |Node { point, on_curve }| CurvePoint::new(point.x.round() as i16, point.y.round() as i16, on_curve);
    let points = |segment| Node::of_segment(segment, TOLERANCE).into_iter().map(rounded);
    let reversed = pen.0.reverse_subpaths();
    let contours = reversed.elements().split_inclusive(|element| *element == PathEl::ClosePath);
    let contours =
        contours.map(|elements| Vec::from_iter(kurbo::segments(elements.iter().copied()).flat_map(points)));
    let mut shape = SimpleGlyph {
        contours: contours.filter(|points| points.len() > 1).map(Contour::from).collect(),
        ..SimpleGlyph::default()
    };
    shape.recompute_bounding_box();
    Ok((shape, kurbo::Shape::bounding_box(&pen.0).y1.round() as i16))
}

struct Pen(BezPath);

impl ttf_parser::OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to((x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to((x1, y1), (x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.curve_to((x1, y1), (x2, y2), (x, y));
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}
