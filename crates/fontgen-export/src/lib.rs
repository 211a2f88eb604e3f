//! Traces glyph images into outlines and writes TrueType fonts.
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
mod family_name;
mod font;
mod outline;
mod trace;
mod ttf;

pub use error::ExportError;
pub use family_name::FamilyName;
pub use font::Font;
pub use outline::{Node, Outline};
pub use trace::trace;
