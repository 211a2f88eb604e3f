//! The weights of fontgen's bundled model. `docs/model-card.md` in the repository describes them.
//!
//! ```
//! assert_eq!(fontgen_assets::WARP_FONT[8], b'{', "a safetensors header follows its length");
//! ```

/// The Warp-Font model, as a model file.
pub static WARP_FONT: &[u8] = include_bytes!("../warp-font.safetensors");
