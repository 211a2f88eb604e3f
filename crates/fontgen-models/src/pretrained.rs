//! The bundled model and its source fonts.

use crate::warp_font::WarpFont;
use crate::{Device, Model};
use fontgen_data::{Face, Region, Sources};
use rayon::prelude::*;

impl Model {
    /// The bundled Warp-Font model. It was trained to draw from [`bundled_sources`].
    pub fn bundled(device: &Device) -> Self {
        Self::from_bytes(fontgen_assets::WARP_FONT, device).expect("the bundled model is whole")
    }
}

impl WarpFont {
    /// The network of [`Model::bundled`].
    pub fn bundled(device: &Device) -> Self {
        let Model::WarpFont(network) = Model::bundled(device) else { unreachable!("it is a Warp-Font") };
        network
    }
}

/// The bundled source fonts: a sans, a serif and a brush-written kai, with the mainland's forms.
pub fn bundled_sources() -> Sources {
    open(&fontgen_assets_sources::ALL)
}

/// Their counterparts with another region's forms, in the same order. They have only that region's
/// national set. Taiwan has no kai, and the mainland needs none.
pub fn regional_sources(region: Region) -> Sources {
    match region {
        Region::Japan => open(&fontgen_assets_regions::JAPAN),
        Region::Taiwan => open(&fontgen_assets_regions::TAIWAN),
        _ => Sources::default(),
    }
}

fn open(files: &[&[u8]]) -> Sources {
    Sources(
        files
            .par_iter()
            .map(|bytes| Face::from_bytes(bytes, 0).expect("the bundled fonts are whole"))
            .collect(),
    )
}
