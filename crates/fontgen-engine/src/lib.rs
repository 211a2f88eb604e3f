//! Learns a style from sample glyphs in memory, and draws finished glyphs in it. It reads and writes no files.
//!
//! An [`Engine`] is a model with a [`Catalog`] of source fonts. It learns a [`Session`] from references. A session
//! stays in memory, and draws any character as a [`GeneratedGlyph`]. A [`Draft`] collects those into a font.
//!
//! ```
//! use fontgen_engine::data::{Observer, Reference};
//! use fontgen_engine::export::{FamilyName, Font};
//! use fontgen_engine::{Adaptation, Catalog, Device, Draft, DrawOptions, Engine, LearnOptions};
//!
//! # let kai = &fontgen_models::bundled_sources().0[2];
//! let references = Reference::from_face(kai, &['永', '和'], 256)?;
//! let engine = Engine::bundled(Catalog::bundled(), &Device::flex());
//! let observer = Observer::default();
//!
//! let options = LearnOptions { adaptation: Adaptation::with_steps(5), ..LearnOptions::default() };
//! let session = engine.learn(&references, &options, &observer)?;
//!
//! let mut draft = Draft::new(Font::new(FamilyName::new("Mine")?), engine.model());
//! draft.insert(session.draw(&['你', '好'], &DrawOptions::default(), &observer)?);
//! assert_eq!(draft.character_count(), 2);
//! let ttf = draft.to_font().to_ttf()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod catalog;
mod checker;
mod draft;
mod engine;
mod error;
mod generated_glyph;
mod interpolation;
pub mod lf_font;
mod own_parts;
mod pairing;
mod ranking;
mod session;
mod source;
mod source_stack;
mod stages;

pub use catalog::Catalog;
pub use checker::{Checker, Fault, Finding};
pub use draft::Draft;
pub use engine::{Engine, LearnOptions};
pub use error::EngineError;
pub use fontgen_data as data;
pub use fontgen_export as export;
pub use fontgen_models::{Adaptation, Device, Model};
pub use fontgen_parts as parts;
pub use generated_glyph::{Composed, Drawn, GeneratedGlyph, Omission, Provenance, Reason};
pub use interpolation::Interpolation;
pub use own_parts::Donors;
pub use session::{DrawOptions, Session};
pub use source::{Source, SourceKind};
pub use stages::place::Host;
