//! Dataset packs: many fonts' glyphs in one file.

mod build;
mod flaws;
mod fonts;
mod format;
mod pictures;

pub use build::{FontReport, PackJob};
pub use flaws::Flaw;
pub use fonts::{DatasetFont, find_fonts};
pub use format::{Pack, PackFont, PackWriter, Split};
pub use pictures::Labelling;
