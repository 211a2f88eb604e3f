//! Font files in, glyph images out.

mod face;
mod rasteriser;
mod sources;

pub use face::Face;
pub(crate) use face::split_face;
pub use rasteriser::{Placement, Rasteriser, Rendered};
pub use sources::Sources;
