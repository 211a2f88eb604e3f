//! Glyphs as pictures and as outlines.

pub(crate) mod frame;
mod islands;
mod outline;
mod raster;
mod recogniser;
mod sheet;

pub use frame::{Bounds, FILL};
pub use islands::islands;
pub use outline::{Node, Outline};
pub use raster::Glyph;
pub use recogniser::Recogniser;
pub use sheet::Sheet;
