//! Source fonts with the character forms of Japan, Taiwan, Hong Kong and Korea, as WOFF2 files.
//!
//! They are renamed subsets of fonts under the SIL Open Font License 1.1; see [`LICENCE`]. Japan's and
//! Taiwan's have their national set, kana, ASCII and punctuation.
//!
//! ```
//! assert!(fontgen_assets_regions::JAPAN.iter().all(|font| font.starts_with(b"wOF2")));
//! ```

/// JIS X 0208, from Noto Sans CJK JP Regular, Noto Serif CJK JP Medium and Klee One Regular.
pub static JAPAN: [&[u8]; 3] = [
    include_bytes!("../fonts/sans-jp.woff2"),
    include_bytes!("../fonts/serif-jp.woff2"),
    include_bytes!("../fonts/kai-jp.woff2"),
];
/// Common Big5, from Noto Sans CJK TC Regular and Noto Serif CJK TC Medium.
pub static TAIWAN: [&[u8]; 2] =
    [include_bytes!("../fonts/sans-tw.woff2"), include_bytes!("../fonts/serif-tw.woff2")];
/// The characters that each font of [`JAPAN`] maps, in code point order.
pub static JAPAN_COVERAGE: [&str; 3] = [
    include_str!("../fonts/sans-jp.txt"),
    include_str!("../fonts/serif-jp.txt"),
    include_str!("../fonts/kai-jp.txt"),
];
/// Likewise for [`TAIWAN`].
pub static TAIWAN_COVERAGE: [&str; 2] =
    [include_str!("../fonts/sans-tw.txt"), include_str!("../fonts/serif-tw.txt")];
/// Those of common Big5 that Hong Kong writes differently from Taiwan, from Noto Serif CJK HK Medium.
pub static HONG_KONG: &[u8] = include_bytes!("../fonts/serif-hk.woff2");
/// The characters that it maps.
pub static HONG_KONG_COVERAGE: &str = include_str!("../fonts/serif-hk.txt");
/// The hanja that Korea writes differently from Japan, from Noto Serif CJK KR Medium.
pub static KOREA: &[u8] = include_bytes!("../fonts/serif-kr.woff2");
/// The characters that it maps.
pub static KOREA_COVERAGE: &str = include_str!("../fonts/serif-kr.txt");
/// The fonts' copyright notices and licence.
pub static LICENCE: &str = include_str!("../OFL.txt");
