//! The parts of the network that the paper's ablations take away.

use serde::{Deserialize, Serialize};

/// What an [`LfFont`](super::LfFont) does without. The default is the whole method.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ablation {
    /// The decoder gets zeros in place of the content encoder's map.
    pub no_content_encoder: bool,
    /// How a font's style is represented.
    pub style: StyleScope,
    #[serde(skip)]
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

/// What a style feature belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StyleScope {
    /// A font and a component.
    #[default]
    Localised,
    /// A font: the mean over the components of its references.
    Averaged,
    /// A font, by an encoder that is told no component.
    Universal,
}
