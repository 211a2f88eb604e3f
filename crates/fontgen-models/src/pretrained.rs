//! The bundled model and its source fonts.

use crate::warp_font::WarpFont;
use crate::{Device, Model};
use fontgen_data::{Face, Sources, get_or_make};
use rayon::prelude::*;
use std::sync::OnceLock;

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
///
/// The first call unpacks them, and later ones are cheap.
pub fn bundled_sources() -> Sources {
    static SOURCES: OnceLock<Sources> = OnceLock::new();
    let unpack = || {
        let faces = fontgen_assets_sources::ALL.par_iter().map(|bytes| Face::from_bytes(bytes, 0));
        faces.collect::<Result<_, _>>().map(Sources)
    };
    get_or_make(&SOURCES, unpack).expect("the bundled fonts are whole").clone()
}
