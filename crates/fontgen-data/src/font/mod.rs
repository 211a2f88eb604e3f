//! Font files in, glyph images out.

mod face;
mod framing;
mod rasteriser;
mod sources;

pub use face::Face;
pub(crate) use face::split_face;
pub use framing::Framing;
pub use rasteriser::{Placement, Rasteriser, Rendered};
pub use sources::Sources;
