//! The methods, and their names.

use crate::ModelError;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// A way to generate glyphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = &[Self::WarpFont, Self::LfFont, Self::DgFont, Self::CfFont];

    /// Whether it learns from the first source font only, and so should be given that one.
    pub fn has_fixed_source(self) -> bool {
        matches!(self, Self::LfFont | Self::CfFont)
    }

    pub(crate) fn names() -> String {
        Vec::from_iter(Self::ALL.iter().map(Self::to_string)).join(", ")
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl FromStr for Method {
    type Err = ModelError;

    fn from_str(name: &str) -> Result<Self, ModelError> {
        let found = Self::ALL.iter().copied().find(|method| method.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| ModelError::UnknownMethod(name.to_owned()))
    }
}
