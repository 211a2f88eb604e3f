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

mod charset;
mod decomposition;
mod error;
mod files;
mod font;
mod frame;
mod glyph;
mod islands;
mod output_folder;
mod pack;
mod parallel;
mod picture_set;
mod recogniser;
mod references;
mod region;
mod sampling;
mod script;
mod sheet;
mod stored_font;

pub use charset::{CharSet, NamedSet, characters_in, characters_in_file, visible_characters};
pub use decomposition::Decomposition;
pub use error::{DataError, FontError};
pub use files::{OutputFile, has_extension, read_limited, read_text};
pub use font::{Face, Framing, Placement, Rasteriser, Rendered, Sources};
pub use frame::{Bounds, FILL};
pub use glyph::Glyph;
pub use islands::islands;
pub use output_folder::OutputFolder;
pub use pack::{
    DatasetFont, Flaw, FontReport, Labelling, Pack, PackFont, PackJob, PackWriter, Split, find_fonts,
};
pub use parallel::map_ahead;
pub use picture_set::{PictureSet, list_pictures};
pub use recogniser::Recogniser;
pub use references::{CutOut, LeftOut, Picture, References, picture_name};
pub use region::Region;
pub use sampling::{median, spread};
pub use script::Script;
pub use sheet::Sheet;
pub use stored_font::StoredFont;
