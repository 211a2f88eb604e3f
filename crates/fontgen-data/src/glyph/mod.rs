//! Glyphs as pictures and as outlines.

pub(crate) mod frame;
mod islands;
mod label_check;
mod outline;
mod raster;
mod recogniser;
mod shape;
mod sheet;
mod strike;

pub use frame::{Bounds, FILL};
pub use islands::islands;
pub use label_check::{Exemplar, LabelCheck};
pub use outline::{Node, Outline};
pub use raster::Glyph;
pub use recogniser::Recogniser;
pub use shape::{Shape, Signature};
pub use sheet::Sheet;
