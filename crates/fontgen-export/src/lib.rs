//! Traces glyph images into outlines and writes them as TrueType, WOFF2, UFO or pictures, or adds
//! them to an existing font or UFO.
//!
//! ```
//! use fontgen_data::{Face, Rendered};
//! use fontgen_export::{FamilyName, Font, trace};
//!
//! let source = Face::from_bytes(fontgen_assets_sources::KAI, 0)?;
//! let Rendered { glyph, placement } = source.render(&['永'], 128)?.remove(0).unwrap();
//!
//! let mut font = Font::new(FamilyName::new("Traced")?);
//! font.insert('永', &trace(&glyph), placement);
//! assert_eq!(Face::from_bytes(&font.to_ttf()?, 0)?.family(), "Traced");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod extend;
mod family_name;
mod font;
mod metrics;
mod own_font;
mod pictures;
mod proof;
mod trace;
mod ttf;
mod ufo;

pub use error::ExportError;
pub use extend::check_extensible;
pub use family_name::FamilyName;
pub use font::{Font, Mark, to_woff2};
pub use proof::{Origin, Proof};
pub use trace::{Manner, trace, trace_like};
pub use ufo::Ufo;
