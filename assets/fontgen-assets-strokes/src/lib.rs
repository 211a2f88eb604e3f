//! Sans fonts in which each stroke is a contour of its own, and their part maps.
//!
//! They are renamed subsets of Noto Sans, under the SIL Open Font License 1.1; see [`LICENCE`].
//!
//! ```
//! assert!(fontgen_assets_strokes::MAINLAND.coverage.contains('喆'));
//! ```

/// One font.
#[derive(Debug)]
pub struct StrokeFont {
    /// A WOFF2 file.
    pub font: &'static [u8],
    /// The characters that it maps, in code point order.
    pub coverage: &'static str,
    /// Which strokes form which part. `docs/own-parts.md` in the repository describes the format.
    pub map: &'static str,
}

macro_rules! stroke_font {
    ($name:literal) => {
        StrokeFont {
            font: include_bytes!(concat!("../fonts/", $name, ".woff2")),
            coverage: include_str!(concat!("../fonts/", $name, ".txt")),
            map: include_str!(concat!("../maps/", $name, ".txt")),
        }
    };
}

/// 27,900 Han characters in the mainland's forms, with all of GBK and Extension A.
pub static MAINLAND: StrokeFont = stroke_font!("cn");
/// Taiwan's forms, where they differ from [`MAINLAND`].
pub static TAIWAN: StrokeFont = stroke_font!("tw");
/// Hong Kong's forms, where they differ from Taiwan's.
pub static HONG_KONG: StrokeFont = stroke_font!("hk");
/// Japan's forms, where they differ from [`MAINLAND`].
pub static JAPAN: StrokeFont = stroke_font!("jp");
/// Korea's forms, where they differ from Japan's.
pub static KOREA: StrokeFont = stroke_font!("kr");
/// All 11,172 Hangul syllables, and their jamo.
pub static HANGUL: StrokeFont = stroke_font!("hangul");
/// The fonts' copyright notice and licence.
pub static LICENCE: &str = include_str!("../OFL.txt");
