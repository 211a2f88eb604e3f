//! Where a glyph sits on its canvas: our way, and those of the papers' releases.

use crate::glyph::frame::Frame;
use crate::{Bounds, Script};
use serde::{Deserialize, Serialize};

/// A rule for putting glyphs on the canvas. A model draws well only under the rule that it learned with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "rule", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Framing {
    /// One scale and shift for each font, from its median glyph.
    #[default]
    Fontgen,
    /// Each glyph's box, from the pen and the ascender line, is centred with a margin.
    LfFont,
    /// A box of one em that hangs from the ascender line is centred.
    DgFont {
        /// The share of the canvas that an em spans.
        em: f32,
    },
    /// Like [`DgFont`](Self::DgFont), then shifted so that the font's ink is centred on average.
    CfFont {
        /// The share of the canvas that an em spans.
        em: f32,
    },
}

/// LF-Font's releases add 40 px around text of 150 px.
const LF_MARGINS: f32 = 40.0 / 150.0;
/// CF-Font's release ignores margins that differ by under 2 px of 80.
const CF_TOLERANCE: f32 = 1.0 / 80.0;

impl Framing {
    /// Whether the values are ones that glyphs can be drawn with.
    pub fn is_valid(self) -> bool {
        match self {
            Self::Fontgen | Self::LfFont => true,
            Self::DgFont { em } | Self::CfFont { em } => (0.1..=1.0).contains(&em),
        }
    }

    /// A font's frame, from the boxes of a sample of its glyphs. There must be some.
    pub(super) fn font_frame(self, inks: &[Bounds], ascender: f32) -> Frame {
        let hanging = |em: f32| Frame { centre: [0.5, 0.5 - ascender], size: em.recip() };
        match self {
            Self::Fontgen | Self::LfFont => {
                let frames = Vec::from_iter(inks.iter().map(|&ink| Frame::fitting(ink, Bounds::TYPICAL)));
                Frame::median(&frames).expect("there are glyphs")
            }
            Self::DgFont { em } => hanging(em),
            Self::CfFont { em } => {
                let Frame { centre, size } = hanging(em);
                let shift = |axis: usize| {
                    let shifts = inks.iter().map(|ink| ink.centre()[axis] - centre[axis]);
                    shifts.filter(|shift| shift.abs() >= CF_TOLERANCE * size).sum::<f32>() / inks.len() as f32
                };
                Frame { centre: [0, 1].map(|axis| centre[axis] + shift(axis)), size }
            }
        }
    }

    /// One glyph's frame, in a font whose own is `font`.
    pub(super) fn glyph_frame(self, font: Frame, glyph: Extent, ascender: f32) -> Frame {
        match self {
            Self::LfFont => {
                let (width, height) =
                    (glyph.advance.max(glyph.ink.right), ascender + glyph.ink.bottom.max(0.0));
                Frame { centre: [width / 2.0, height / 2.0 - ascender], size: width.max(height) + LF_MARGINS }
            }
            Self::Fontgen if Script::of(glyph.character).is_none() => {
                Frame { centre: glyph.ink.centre(), ..font }
            }
            _ => font,
        }
    }
}

/// The room that a glyph takes, in ems.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) character: char,
    pub(super) ink: Bounds,
    pub(super) advance: f32,
}
