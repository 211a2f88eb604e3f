//! The bundled model and its source fonts.

use crate::{Device, Model};
use fontgen_data::{Face, Sources};
use rayon::prelude::*;

impl Model {
    /// The bundled Warp-Font model. It was trained to draw from [`bundled_sources`].
    pub fn bundled(device: &Device) -> Self {
        Self::from_bytes(fontgen_assets::WARP_FONT, device).expect("the bundled model is whole")
    }
}

/// The bundled source fonts: a sans, a serif and a brush-written kai.
pub fn bundled_sources() -> Sources {
    let open = |bytes: &&[u8]| Face::from_bytes(bytes, 0).expect("the bundled fonts are whole");
    Sources(fontgen_assets_sources::ALL.par_iter().map(open).collect())
}
