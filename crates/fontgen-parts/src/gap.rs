//! A part that the user's glyphs lack.

use crate::part_map::PartMap;
use crate::{Guide, Layout, Part, StrokeFont, fit, placing};
use fontgen_data::{CharSet, NamedSet, Region, spread};
use std::collections::HashMap;
use std::sync::LazyLock;

/// A part that this many everyday characters have is drawn once for all of them.
const COMMON: usize = 8;
/// It is drawn in this many, which are chosen from that many.
const EXAMPLES: usize = 4;
const CONSIDERED: usize = 24;

static NATIONAL: LazyLock<HashMap<Region, CharSet>> = LazyLock::new(|| {
    let set = |region: Region| match region {
        Region::Taiwan | Region::HongKong => NamedSet::Big5,
        Region::Japan => NamedSet::Jis0208,
        Region::Korea => NamedSet::Ks2350,
        _ => NamedSet::Gb2312,
    };
    Region::ALL.map(|region| (region, set(region).characters())).into()
});

/// The everyday characters that have each part.
static HOLDERS: LazyLock<HashMap<Gap, Vec<char>>> = LazyLock::new(|| {
    let mut holders = HashMap::<_, Vec<_>>::new();
    for character in CharSet::from_iter(NATIONAL.values().flatten().copied()) {
        let Some(font) = StrokeFont::with(character, Region::Mainland) else { continue };
        for part in PartMap::new(font, character).parts {
            holders.entry(Gap::of(&part)).or_default().push(character);
        }
    }
    holders.retain(|_, characters| characters.len() >= COMMON);
    holders
});

/// A part that no donor supplies, in its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Gap {
    /// As [`Split`](crate::Split) names it.
    pub name: char,
    role: Option<(Layout, bool)>,
}

impl Gap {
    pub(crate) fn of(part: &Part) -> Self {
        Self { name: part.name, role: part.role }
    }

    pub(crate) fn is_common(self) -> bool {
        HOLDERS.contains_key(&self)
    }

    /// A few everyday characters that have this part at its usual size. A rare part has none.
    pub fn examples(self, region: Region) -> Vec<char> {
        let bounds = |&character: &char| {
            let parts = Guide::new(character, region)?.parts;
            Some((character, parts.iter().find(|part| Self::of(part) == self)?.bounds))
        };
        let all = HOLDERS.get(&self).map_or(&[][..], Vec::as_slice);
        // Other characters may come from another source font.
        let national =
            Vec::from_iter(all.iter().copied().filter(|character| NATIONAL[&region].contains(character)));
        let holders = if national.len() >= EXAMPLES { &national } else { all };
        let mut found = Vec::from_iter(spread(holders, CONSIDERED).filter_map(bounds));
        let usual = placing::consensus(&Vec::from_iter(found.iter().map(|&(_, bounds)| (bounds, 1.0))));
        found.sort_by(|a, b| fit::stretch(a.1, usual).total_cmp(&fit::stretch(b.1, usual)));
        found.into_iter().take(EXAMPLES).map(|(character, _)| character).collect()
    }
}
