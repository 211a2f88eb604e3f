//! One font that glyphs can take their strokes from.

use fontgen_data::{CharSet, Face, Region, get_or_make};
use fontgen_parts::StrokeFont;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// What a source font looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SourceKind {
    /// Even strokes with plain ends.
    Sans,
    /// Thin horizontal strokes and serifs: Song, Ming or Myeongjo.
    Serif,
    /// Regular script, written with a brush.
    Kai,
    /// A font that the user gave, to come before all others.
    Own,
    /// A font that the user gave, for what all others lack.
    Fallback,
}

/// One font of a [`Catalog`](crate::Catalog). Cloning is cheap. A bundled one is unpacked when it is first drawn from.
#[derive(Clone)]
pub struct Source(Arc<Entry>);

struct Entry {
    id: String,
    kind: SourceKind,
    region: Option<Region>,
    coverage: CharSet,
    licence: Option<String>,
    storage: Storage,
}

enum Storage {
    Packed(&'static [u8], OnceLock<Face>),
    Strokes(&'static StrokeFont),
    Open(Face),
}

impl Source {
    fn new(id: String, kind: SourceKind, region: Region, coverage: CharSet, storage: Storage) -> Self {
        Self(Arc::new(Entry {
            id,
            kind,
            region: Some(region),
            coverage,
            licence: Some("OFL-1.1".to_owned()),
            storage,
        }))
    }

    pub(crate) fn bundled(
        id: &str,
        kind: SourceKind,
        region: Region,
        packed: &'static [u8],
        coverage: &str,
    ) -> Self {
        Self::new(
            id.to_owned(),
            kind,
            region,
            coverage.chars().collect(),
            Storage::Packed(packed, OnceLock::new()),
        )
    }

    /// `None` for the font of Hangul, which has nothing that the other sources lack.
    pub(crate) fn rare(font: &'static StrokeFont) -> Option<Self> {
        let id = format!("rare-{}", font.name);
        Some(Self::new(
            id,
            SourceKind::Sans,
            font.region?,
            font.characters().collect(),
            Storage::Strokes(font),
        ))
    }

    pub(crate) fn own(face: Face, kind: SourceKind) -> Self {
        Self(Arc::new(Entry {
            id: face.name(),
            kind,
            region: None,
            coverage: face.mapped().collect(),
            licence: face.licence(),
            storage: Storage::Open(face),
        }))
    }

    /// Whether it is one of the large bundled fonts, which are unpacked only for a character that needs them.
    pub(crate) fn is_rare(&self) -> bool {
        matches!(self.0.storage, Storage::Strokes(_))
    }

    /// Such as `serif-jp`. A user's font has its family and style.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// What it looks like.
    pub fn kind(&self) -> SourceKind {
        self.0.kind
    }

    /// Whose forms of the Han characters it has. That is unknown for a user's font.
    pub fn region(&self) -> Option<Region> {
        self.0.region
    }

    /// The characters that it maps. This does not unpack it.
    pub fn coverage(&self) -> &CharSet {
        &self.0.coverage
    }

    /// The SPDX name of a bundled font's licence, or what a user's font says of its own.
    pub fn licence(&self) -> Option<&str> {
        self.0.licence.as_deref()
    }

    /// The font itself.
    pub fn face(&self) -> &Face {
        match &self.0.storage {
            Storage::Packed(bytes, face) => {
                get_or_make(face, || Face::from_bytes(bytes, 0)).expect("the bundled fonts are whole")
            }
            Storage::Strokes(font) => font.face(),
            Storage::Open(face) => face,
        }
    }

    /// Whether [`face`](Self::face) has nothing left to do.
    pub fn is_unpacked(&self) -> bool {
        match &self.0.storage {
            Storage::Packed(_, face) => face.get().is_some(),
            Storage::Strokes(font) => font.is_unpacked(),
            Storage::Open(_) => true,
        }
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Source").field(&self.id()).finish()
    }
}
