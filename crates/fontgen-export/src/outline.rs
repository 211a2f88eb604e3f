//! Closed quadratic contours.

use kurbo::{BezPath, Point};

/// A point of a contour, as in TrueType: two control points in a row imply a curve point halfway.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    /// Where it is.
    pub point: Point,
    /// `false` for a control point.
    pub on_curve: bool,
}

/// A glyph's shape on its canvas, which runs from 0 to 1 with y down.
///
/// Each contour starts on the curve and has the ink on its right, as TrueType wants.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    pub(crate) contours: Vec<Vec<Node>>,
}

impl Outline {
    /// The contours. A blank glyph has none.
    pub fn contours(&self) -> &[Vec<Node>] {
        &self.contours
    }

    /// The same shape as a path.
    pub fn to_path(&self) -> BezPath {
        let mut path = BezPath::new();
        for contour in &self.contours {
            path.move_to(contour[0].point);
            for (index, node) in contour.iter().enumerate().skip(1) {
                let next = contour[(index + 1) % contour.len()];
                if !node.on_curve {
                    path.quad_to(
                        node.point,
                        if next.on_curve { next.point } else { node.point.midpoint(next.point) },
                    );
                } else if contour[index - 1].on_curve {
                    path.line_to(node.point);
                }
            }
            path.close_path();
        }
        path
    }
}
