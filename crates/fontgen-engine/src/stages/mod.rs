//! What happens to a [`GeneratedGlyph`](crate::GeneratedGlyph), one stage to a file.
//!
//! The order is: source, network, marks, check, redraw, outline, place.

pub(crate) mod check;
pub(crate) mod marks;
pub(crate) mod network;
pub(crate) mod outline;
pub(crate) mod place;
pub(crate) mod redraw;
pub(crate) mod source;
