//! Whose forms of the Han characters.

use crate::{CharSet, NamedSet};

/// One code point, such as 海, 直 or 骨, is written differently in each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Region {
    /// Mainland China.
    #[default]
    Mainland,
    /// Taiwan.
    Taiwan,
    /// Japan.
    Japan,
    /// Hong Kong.
    HongKong,
    /// Korea.
    Korea,
}

impl Region {
    /// Every region.
    pub const ALL: [Self; 5] = [Self::Mainland, Self::Taiwan, Self::Japan, Self::HongKong, Self::Korea];

    /// That of a large set that `characters` nearly fill, or else of the national set that holds most of them.
    /// The mainland wins a tie.
    pub fn usual_for(characters: &CharSet) -> Self {
        // GBK has nearly all of Big5 and of the hanja, so the order matters.
        let large = [
            (NamedSet::Gbk, Self::Mainland),
            (NamedSet::Hkscs, Self::HongKong),
            (NamedSet::Jis0213, Self::Japan),
            (NamedSet::Big5Full, Self::Taiwan),
        ];
        if let Some((_, region)) = large.into_iter().find(|(set, _)| set.is_nearly_in(characters)) {
            return region;
        }
        match NamedSet::usual_for(characters) {
            NamedSet::Ks2350 => Self::Korea,
            // JIS X 0208 has most of the hanja, but not the compatibility ideographs among them.
            _ if NamedSet::Hanja.characters().is_subset(characters) => Self::Korea,
            NamedSet::Big5 => Self::Taiwan,
            NamedSet::Jis0208 => Self::Japan,
            _ => Self::Mainland,
        }
    }

    /// This region, and then those whose forms it shares where it has none of its own.
    pub fn with_fallbacks(self) -> &'static [Self] {
        match self {
            Self::Mainland => &[Self::Mainland],
            Self::Taiwan => &[Self::Taiwan, Self::Mainland],
            Self::Japan => &[Self::Japan, Self::Mainland],
            Self::HongKong => &[Self::HongKong, Self::Taiwan, Self::Mainland],
            Self::Korea => &[Self::Korea, Self::Japan, Self::Mainland],
        }
    }
}
