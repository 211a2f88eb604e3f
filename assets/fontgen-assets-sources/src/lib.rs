//! The source fonts that fontgen's bundled model draws from, as WOFF2 files.
//!
//! They are renamed subsets of fonts under the SIL Open Font License 1.1; see [`LICENCE`]. Each has
//! GB2312, common Big5, JIS X 0208's kanji, KS X 1001's Hangul, kana, ASCII and punctuation.
//!
//! ```
//! assert!(fontgen_assets_sources::ALL.iter().all(|font| font.starts_with(b"wOF2")));
//! ```

/// From Noto Sans CJK SC Regular. It also has all 11,172 Hangul syllables.
pub static SANS: &[u8] = include_bytes!("../fonts/sans.woff2");
/// From Noto Serif CJK SC Medium, likewise.
pub static SERIF: &[u8] = include_bytes!("../fonts/serif.woff2");
/// From LXGW WenKai Regular.
pub static KAI: &[u8] = include_bytes!("../fonts/kai.woff2");
/// Every source font.
pub static ALL: [&[u8]; 3] = [SANS, SERIF, KAI];
/// The characters that each of those maps, in code point order.
pub static COVERAGE: [&str; 3] =
    [include_str!("../fonts/sans.txt"), include_str!("../fonts/serif.txt"), include_str!("../fonts/kai.txt")];
/// The fonts' copyright notices and licence.
pub static LICENCE: &str = include_str!("../OFL.txt");
