//! The methods, and their names.

use crate::ModelError;
use serde::{Serialize, Serializer};
use std::fmt;
use std::str::FromStr;

/// A way to generate glyphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// See [`warp_font`](crate::warp_font).
    WarpFont,
    /// See [`lf_font`](crate::lf_font).
    LfFont,
    /// See [`dg_font`](crate::dg_font).
    DgFont,
    /// See [`cf_font`](crate::cf_font).
    CfFont,
    /// A method from another crate, under the name that its files have. See [`FontModel`](crate::FontModel).
    Custom(&'static str),
}

impl Method {
    /// The four methods of this crate.
    pub const ALL: &[Self] = &[Self::WarpFont, Self::LfFont, Self::DgFont, Self::CfFont];

    pub(crate) fn names() -> String {
        Vec::from_iter(Self::ALL.iter().map(Self::to_string)).join(", ")
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::WarpFont => "warp-font",
            Self::LfFont => "lf-font",
            Self::DgFont => "dg-font",
            Self::CfFont => "cf-font",
            Self::Custom(name) => name,
        })
    }
}

impl Serialize for Method {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for Method {
    type Err = ModelError;

    fn from_str(name: &str) -> Result<Self, ModelError> {
        let found = Self::ALL.iter().copied().find(|method| method.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| ModelError::UnknownMethod(name.to_owned()))
    }
}
