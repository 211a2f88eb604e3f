//! Whose forms of the Han characters.

use crate::{CharSet, NamedSet};

/// One code point, such as 海, 直 or 骨, is written differently in each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Region {
    /// Mainland China.
    #[default]
    Mainland,
    /// Taiwan.
    Taiwan,
    /// Japan.
    Japan,
}

impl Region {
    /// That of the national set that holds most of `characters`. The mainland wins a tie.
    pub fn usual_for(characters: &CharSet) -> Self {
        match NamedSet::usual_for(characters) {
            NamedSet::Big5 => Self::Taiwan,
            NamedSet::Jis0208 => Self::Japan,
            _ => Self::Mainland,
        }
    }
}
