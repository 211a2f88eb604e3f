//! The fonts that glyphs can take their strokes from.

use fontgen_data::{CharSet, Face, Region, Sources, get_or_make};
use rayon::prelude::*;
use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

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
    /// A font that the user gave.
    Own,
}

/// One font of a [`Catalog`]. Cloning is cheap. A bundled one is unpacked when it is first drawn from.
#[derive(Clone)]
pub struct Source(Arc<Entry>);

struct Entry {
    id: String,
    kind: SourceKind,
    region: Option<Region>,
    coverage: CharSet,
    licence: Option<String>,
    packed: &'static [u8],
    face: OnceLock<Face>,
}

impl Source {
    fn bundled(id: &str, kind: SourceKind, region: Region, packed: &'static [u8], coverage: &str) -> Self {
        Self(Arc::new(Entry {
            id: id.to_owned(),
            kind,
            region: Some(region),
            coverage: coverage.chars().collect(),
            licence: Some("OFL-1.1".to_owned()),
            packed,
            face: OnceLock::new(),
        }))
    }

    fn own(face: Face) -> Self {
        Self(Arc::new(Entry {
            id: face.name(),
            kind: SourceKind::Own,
            region: None,
            coverage: face.mapped().collect(),
            licence: face.licence(),
            packed: &[],
            face: face.into(),
        }))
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
        get_or_make(&self.0.face, || Face::from_bytes(self.0.packed, 0)).expect("the bundled fonts are whole")
    }

    /// Whether [`face`](Self::face) has nothing left to do.
    pub fn is_unpacked(&self) -> bool {
        self.0.face.get().is_some()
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

/// Source fonts: a user's own, which always come first, and the bundled ones. The default is empty.
#[derive(Clone, Debug, Default)]
pub struct Catalog(Vec<Source>);

impl Catalog {
    /// A sans, a serif and a kai with the mainland's forms, and their counterparts for Japan and Taiwan. Those
    /// have only their region's national set, and Taiwan has no kai.
    ///
    /// Each is unpacked at most once in a process.
    pub fn bundled() -> Self {
        static BUNDLED: LazyLock<Catalog> = LazyLock::new(|| {
            use Region::{Japan, Mainland, Taiwan};
            use SourceKind::{Kai, Sans, Serif};
            use fontgen_assets_regions::{JAPAN, JAPAN_COVERAGE, TAIWAN, TAIWAN_COVERAGE};
            use fontgen_assets_sources::{ALL, COVERAGE};
            Catalog(vec![
                Source::bundled("sans", Sans, Mainland, ALL[0], COVERAGE[0]),
                Source::bundled("serif", Serif, Mainland, ALL[1], COVERAGE[1]),
                Source::bundled("kai", Kai, Mainland, ALL[2], COVERAGE[2]),
                Source::bundled("sans-jp", Sans, Japan, JAPAN[0], JAPAN_COVERAGE[0]),
                Source::bundled("serif-jp", Serif, Japan, JAPAN[1], JAPAN_COVERAGE[1]),
                Source::bundled("kai-jp", Kai, Japan, JAPAN[2], JAPAN_COVERAGE[2]),
                Source::bundled("sans-tw", Sans, Taiwan, TAIWAN[0], TAIWAN_COVERAGE[0]),
                Source::bundled("serif-tw", Serif, Taiwan, TAIWAN[1], TAIWAN_COVERAGE[1]),
            ])
        });
        BUNDLED.clone()
    }

    /// With a user's fonts before all others, in their order.
    pub fn with_own(self, faces: impl IntoIterator<Item = Face>) -> Self {
        Self(faces.into_iter().map(Source::own).chain(self.0).collect())
    }

    /// Every font.
    pub fn sources(&self) -> &[Source] {
        &self.0
    }

    /// The font with this [`id`](Source::id).
    pub fn get(&self, id: &str) -> Option<&Source> {
        self.0.iter().find(|source| source.id() == id)
    }

    /// The characters that a style of any region can draw.
    pub fn coverage(&self) -> CharSet {
        self.general().flat_map(Source::coverage).copied().collect()
    }

    /// The user's fonts and the mainland's, unpacked.
    pub fn faces(&self) -> Sources {
        unpack(Vec::from_iter(self.general()))
    }

    /// Like [`faces`](Self::faces), without those that add no character to the ones before them.
    pub fn guides(&self) -> Sources {
        let mut guides = Vec::<&Source>::new();
        for source in self.general() {
            if !guides.iter().any(|earlier| source.coverage().is_subset(earlier.coverage())) {
                guides.push(source);
            }
        }
        unpack(guides)
    }

    /// The fonts that serve every region: the mainland's fill what a region's own lack.
    pub(crate) fn general(&self) -> impl Iterator<Item = &Source> {
        self.0.iter().filter(|source| matches!(source.region(), None | Some(Region::Mainland)))
    }

    /// The kinds of the bundled fonts of `region`.
    pub(crate) fn kinds(&self, region: Region) -> Vec<SourceKind> {
        self.0.iter().filter(|source| source.region() == Some(region)).map(Source::kind).collect()
    }

    /// The bundled fonts of `kinds`, in that order: first those of `region`, and then the mainland's.
    pub(crate) fn of_kinds(&self, kinds: &[SourceKind], region: Region) -> Vec<Source> {
        let mut regions = vec![region, Region::Mainland];
        regions.dedup();
        let mut sources = Vec::new();
        for region in regions {
            for &kind in kinds {
                let fits = |source: &&Source| source.kind() == kind && source.region() == Some(region);
                sources.extend(self.0.iter().filter(fits).cloned());
            }
        }
        sources
    }

    pub(crate) fn own(&self) -> impl Iterator<Item = &Source> {
        self.0.iter().filter(|source| source.kind() == SourceKind::Own)
    }
}

pub(crate) fn unpack(sources: Vec<&Source>) -> Sources {
    Sources(sources.into_par_iter().map(|source| source.face().clone()).collect())
}
