//! The fonts that glyphs can take their strokes from.

use crate::{Source, SourceKind};
use fontgen_data::{CharSet, Face, Region, Sources};
use fontgen_parts::StrokeFont;
use rayon::prelude::*;
use std::sync::LazyLock;

/// Source fonts: a user's own, the bundled ones, and a user's fallbacks. The default is empty.
#[derive(Clone, Debug, Default)]
pub struct Catalog(Vec<Source>);

impl Catalog {
    /// A sans, a serif and a kai with the mainland's forms, and their counterparts for Japan and Taiwan. Those
    /// have only their region's national set, and Taiwan has no kai. Hong Kong and Korea have a serif for
    /// their own forms. Rare characters come from a large sans for each region.
    ///
    /// Each is unpacked at most once in a process.
    pub fn bundled() -> Self {
        static BUNDLED: LazyLock<Catalog> = LazyLock::new(|| {
            use Region::{HongKong, Japan, Korea, Mainland, Taiwan};
            use SourceKind::{Kai, Sans, Serif};
            use fontgen_assets_regions::{HONG_KONG, HONG_KONG_COVERAGE, KOREA, KOREA_COVERAGE};
            use fontgen_assets_regions::{JAPAN, JAPAN_COVERAGE, TAIWAN, TAIWAN_COVERAGE};
            use fontgen_assets_sources::{ALL, COVERAGE};
            let everyday = [
                Source::bundled("sans", Sans, Mainland, ALL[0], COVERAGE[0]),
                Source::bundled("serif", Serif, Mainland, ALL[1], COVERAGE[1]),
                Source::bundled("kai", Kai, Mainland, ALL[2], COVERAGE[2]),
                Source::bundled("sans-jp", Sans, Japan, JAPAN[0], JAPAN_COVERAGE[0]),
                Source::bundled("serif-jp", Serif, Japan, JAPAN[1], JAPAN_COVERAGE[1]),
                Source::bundled("kai-jp", Kai, Japan, JAPAN[2], JAPAN_COVERAGE[2]),
                Source::bundled("sans-tw", Sans, Taiwan, TAIWAN[0], TAIWAN_COVERAGE[0]),
                Source::bundled("serif-tw", Serif, Taiwan, TAIWAN[1], TAIWAN_COVERAGE[1]),
                Source::bundled("serif-hk", Serif, HongKong, HONG_KONG, HONG_KONG_COVERAGE),
                Source::bundled("serif-kr", Serif, Korea, KOREA, KOREA_COVERAGE),
            ];
            Catalog(everyday.into_iter().chain(StrokeFont::all().iter().filter_map(Source::rare)).collect())
        });
        BUNDLED.clone()
    }

    /// With a user's fonts before all others, in their order.
    pub fn with_own(self, faces: impl IntoIterator<Item = Face>) -> Self {
        Self(faces.into_iter().map(|face| Source::own(face, SourceKind::Own)).chain(self.0).collect())
    }

    /// With a user's fonts after all others, in their order.
    pub fn with_fallbacks(mut self, faces: impl IntoIterator<Item = Face>) -> Self {
        self.0.extend(faces.into_iter().map(|face| Source::own(face, SourceKind::Fallback)));
        self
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
        let rare = self.0.iter().filter(|source| source.is_rare());
        self.general().chain(rare).flat_map(Source::coverage).copied().collect()
    }

    /// Those of them that need none of the large fonts.
    pub fn everyday_coverage(&self) -> CharSet {
        self.general().flat_map(Source::coverage).copied().collect()
    }

    /// The user's fonts and the mainland's three, unpacked.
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
        self.0
            .iter()
            .filter(|source| matches!(source.region(), None | Some(Region::Mainland)) && !source.is_rare())
    }

    /// The bundled fonts with `region`'s everyday characters.
    pub(crate) fn everyday(&self, region: Region) -> Vec<&Source> {
        self.0.iter().filter(|source| source.region() == Some(region) && !source.is_rare()).collect()
    }

    /// The bundled fonts of `kinds`, in that order: first those of `region`, and then those that it falls back on.
    pub(crate) fn of_kinds(&self, kinds: &[SourceKind], region: Region) -> Vec<Source> {
        let mut sources = Vec::new();
        for &region in region.with_fallbacks() {
            for &kind in kinds {
                let fits = |source: &&Source| source.kind() == kind && source.region() == Some(region);
                sources.extend(self.0.iter().filter(fits).cloned());
            }
        }
        sources
    }

    /// Every font that a style of `region` draws from, in order.
    pub(crate) fn ranked(&self, kinds: &[SourceKind], region: Region) -> Vec<Source> {
        let mut sources =
            Vec::from_iter(self.0.iter().filter(|source| source.kind() == SourceKind::Own).cloned());
        sources.extend(self.of_kinds(kinds, region));
        for source in &self.0 {
            if (source.is_rare() || source.kind() == SourceKind::Fallback) && !sources.contains(source) {
                sources.push(source.clone());
            }
        }
        sources
    }
}

pub(crate) fn unpack(sources: Vec<&Source>) -> Sources {
    Sources(sources.into_par_iter().map(|source| source.face().clone()).collect())
}
