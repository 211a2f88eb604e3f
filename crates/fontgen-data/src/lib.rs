//! Glyph images for font generation: rendering, character sets, references and dataset packs.
//!
//! One image type, [`Glyph`], and one normalisation serve training and generation alike: each font
//! is scaled and shifted as a whole, so that its median glyph is centred and spans [`FILL`] of the
//! canvas, and 口 stays smaller than 國.
//!
//! ```
//! use fontgen_data::Face;
//!
//! let face = Face::from_bytes(fontgen_assets_sources::SANS, 0)?;
//! let glyphs = face.render(&['口', '國'], 128)?;
//! let span = |index: usize| glyphs[index].as_ref().unwrap().glyph.bounds().unwrap().span();
//! assert!(span(0) < span(1));
//! # Ok::<(), fontgen_data::FontError>(())
//! ```

pub mod charset;
pub mod components;
mod error;
pub mod files;
pub mod font;
pub mod glyph;
pub mod pack;
pub mod paper;
pub mod parallel;
pub mod picture;
pub mod progress;
pub mod references;
pub mod sampling;
pub mod settings;

pub use charset::{
    CharSet, NamedSet, Region, Script, characters_in, characters_in_file, is_mark, visible_characters,
};
pub use components::Decomposition;
pub use error::{DataError, FontError};
pub use files::{FileKind, OutputFile, OutputFolder, has_extension, read_limited, read_text};
pub use font::{Face, Framing, Placement, Rasteriser, Rendered, Sources, StoredFont};
pub use glyph::{Bounds, FILL, Glyph, LabelCheck, Node, Outline, Recogniser, Sheet, islands};
pub use kurbo;
pub use pack::{
    DatasetFont, Flaw, FontReport, Labelling, Pack, PackFont, PackJob, PackWriter, Split, find_fonts,
};
pub use parallel::{get_or_make, map_ahead};
pub use picture::{Picture, picture_name};
pub use progress::{Cancelled, Observer, Progress, Stage};
pub use references::{CutOut, LeftOut, PictureSet, Reference, References, Trust, list_pictures};
pub use sampling::{median, quantile, spread};
