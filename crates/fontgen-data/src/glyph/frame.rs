//! Boxes around ink, and the square that a canvas shows.

/// The share of the canvas that a font's median glyph spans.
pub const FILL: f32 = 0.8;

/// A rectangle with y running down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Bounds {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Bounds {
    /// Where a font's median glyph lies on the canvas.
    pub(crate) const TYPICAL: Self = {
        let margin = (1.0 - FILL) / 2.0;
        Self { left: margin, top: margin, right: 1.0 - margin, bottom: 1.0 - margin }
    };

    /// From left to right.
    pub fn width(self) -> f32 {
        self.right - self.left
    }

    /// From top to bottom.
    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    /// The longer side.
    pub fn span(self) -> f32 {
        self.width().max(self.height())
    }

    /// The left and right edges for axis 0, and the top and bottom ones for axis 1.
    pub fn along(self, axis: usize) -> [f32; 2] {
        [[self.left, self.right], [self.top, self.bottom]][axis]
    }

    /// Around both.
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The middle, as `[x, y]`.
    pub fn centre(self) -> [f32; 2] {
        [(self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0]
    }
}

/// The square of a font's em space or of a picture that a glyph's canvas shows. y runs down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub(crate) centre: [f32; 2],
    pub(crate) size: f32,
}

impl Frame {
    /// The frame that shows `ink` with the size and at the place of `guide`, a box on the canvas.
    pub(crate) fn fitting(ink: Bounds, guide: Bounds) -> Self {
        let size = ink.span() / guide.span();
        Self { size, centre: [0, 1].map(|axis| ink.centre()[axis] - (guide.centre()[axis] - 0.5) * size) }
    }

    /// The median of each measure. `None` if there are no frames.
    pub(crate) fn median(frames: &[Self]) -> Option<Self> {
        let of = |measure: fn(&Self) -> f32| crate::sampling::median(frames.iter().map(measure));
        Some(Self {
            centre: [of(|frame| frame.centre[0])?, of(|frame| frame.centre[1])?],
            size: of(|frame| frame.size)?,
        })
    }

    /// This frame, grown and moved as little as it takes to show all of `ink` with a margin.
    pub(crate) fn containing(self, ink: Bounds) -> Self {
        const USABLE: f32 = 0.97;
        let size = self.size.max(ink.span() / USABLE);
        let slack = [ink.width(), ink.height()].map(|extent| (size * USABLE - extent).max(0.0) / 2.0);
        let shift = |axis: usize| (self.centre[axis] - ink.centre()[axis]).min(slack[axis]).max(-slack[axis]);
        Self { size, centre: [0, 1].map(|axis| ink.centre()[axis] + shift(axis)) }
    }

    /// The top left corner.
    pub(crate) fn corner(self) -> [f32; 2] {
        self.centre.map(|centre| centre - self.size / 2.0)
    }
}
