//! Pages of handwriting: a printable template, and ordinary paper.
//!
//! A template's corner markers carry its characters, so a photo needs nothing else to be read. Any other page is cut
//! into characters by its [`Transcript`].
//!
//! ```
//! use fontgen_data::{Face, Script};
//! use fontgen_scan::{Paper, Template, ScanError, scan};
//!
//! let labels = Face::from_bytes(fontgen_assets_sources::KAI, 0)?;
//! let pdf = Template::covering(Script::Han, 48)?.to_pdf(Paper::A4, &labels)?;
//! assert!(pdf.starts_with(b"%PDF"));
//!
//! let blank = fontgen_scan::GrayImage::new(1200, 1600);
//! assert_eq!(scan(&blank), Err(ScanError::NoTemplate));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boxes;
mod code;
mod error;
mod layout;
mod manuscript;
mod markers;
mod page;
mod pdf;
mod perspective;
mod selection;
mod template;

pub use error::{ScanError, TemplateError};
pub use fontgen_parts::{Language, Share};
pub use image::{DynamicImage, GrayImage};
pub use manuscript::{Cut, Transcript};
pub use page::{Entry, WORKING_SIDE, scan};
pub use selection::Selection;
pub use template::{Paper, Template};
