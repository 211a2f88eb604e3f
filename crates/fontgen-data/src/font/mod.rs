//! Font files in, glyph images and outlines out.

mod face;
mod framing;
mod outlines;
mod rasteriser;
mod sources;
mod stored_font;

pub use face::Face;
pub(crate) use face::split_face;
pub use framing::Framing;
pub use rasteriser::{Placement, Rasteriser, Rendered};
pub use sources::Sources;
pub use stored_font::StoredFont;
