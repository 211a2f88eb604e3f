//! Sets of characters: by name, from text and from files.

mod region;
mod script;

pub use region::Region;
pub use script::{Script, is_mark};

use crate::{DataError, read_text};
use encoding_rs::Encoding;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;
use unicode_normalization::UnicodeNormalization;

/// Characters, each once, in code point order.
pub type CharSet = BTreeSet<char>;

/// A standard set of characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NamedSet {
    /// Simplified Chinese: 6,763 characters.
    Gb2312,
    /// Traditional Chinese: Big5's 5,401 common characters.
    Big5,
    /// Japanese: 6,355 kanji.
    Jis0208,
    /// Korean: KS X 1001's 2,350 common syllables.
    Ks2350,
    /// All 11,172 Hangul syllables.
    Hangul,
    /// 169 hiragana and katakana.
    Kana,
    /// The 94 visible ASCII characters.
    Ascii,
    /// CJK punctuation, and the full-width forms of ASCII.
    Punctuation,
    /// Simplified and traditional Chinese: GBK's 20,923 Han characters.
    Gbk,
    /// Traditional Chinese: both levels of Big5, 13,053 characters.
    Big5Full,
    /// What Hong Kong adds to Big5.
    Hkscs,
    /// Japanese: JIS X 0213's 10,051 kanji.
    Jis0213,
    /// Korean: KS X 1001's 4,888 Han characters.
    Hanja,
    /// The 6,582 rare Han characters that Unicode 3 added.
    ExtensionA,
}

const JIS_X_0213: &str = include_str!("../../tables/jis-x-0213.txt");
const PUNCTUATION: &str = "、。〃々〇〈〉《》「」『』【】〔〕〖〗〜・ー·–—―‘’“”‥…※￥°×÷℃";

impl NamedSet {
    /// Every set, with its name.
    pub const ALL: [(&str, Self); 14] = [
        ("gb2312", Self::Gb2312),
        ("big5", Self::Big5),
        ("jis0208", Self::Jis0208),
        ("ks2350", Self::Ks2350),
        ("hangul", Self::Hangul),
        ("kana", Self::Kana),
        ("ascii", Self::Ascii),
        ("punctuation", Self::Punctuation),
        ("gbk", Self::Gbk),
        ("big5-full", Self::Big5Full),
        ("hkscs", Self::Hkscs),
        ("jis0213", Self::Jis0213),
        ("hanja", Self::Hanja),
        ("ext-a", Self::ExtensionA),
    ];

    /// Its name, such as `gb2312`.
    pub fn name(self) -> &'static str {
        Self::ALL.iter().find(|(_, set)| *set == self).map_or("", |(name, _)| name)
    }

    pub(crate) fn names() -> String {
        Self::ALL.map(|(name, _)| name).join(", ")
    }

    /// The set's own characters.
    pub fn characters(self) -> CharSet {
        match self {
            Self::Gb2312 => letters(encoding_rs::GBK, 0xB0A1..=0xF7FE, 0xA1),
            Self::Big5 => letters(encoding_rs::BIG5, 0xA440..=0xC67E, 0x40),
            Self::Jis0208 => letters(encoding_rs::EUC_JP, 0xB0A1..=0xF4A6, 0xA1),
            Self::Ks2350 => letters(encoding_rs::EUC_KR, 0xB0A1..=0xC8FE, 0xA1),
            Self::Hangul => ('가'..='힣').collect(),
            Self::Kana => ('ぁ'..='ん').chain('ァ'..='ヶ').collect(),
            Self::Ascii => ('!'..='~').collect(),
            Self::Punctuation => PUNCTUATION.chars().chain('！'..='～').collect(),
            // GB 18030 later gave the last row to other characters.
            Self::Gbk => &letters(encoding_rs::GBK, 0x8140..=0xFE4F, 0x40) - &Self::Kana.characters(),
            Self::Big5Full => &Self::Big5.characters() | &letters(encoding_rs::BIG5, 0xC940..=0xF9D5, 0x40),
            Self::Hkscs => {
                let rows = [0x8740..=0xA0FE, 0xC6A1..=0xC8FE, 0xF9D6..=0xFEFE];
                let all = CharSet::from_iter(
                    rows.into_iter().flat_map(|codes| letters(encoding_rs::BIG5, codes, 0x40)),
                );
                let han = all.into_iter().filter(|&character| Script::of(character) == Some(Script::Han));
                &han.collect() - &Self::Big5Full.characters()
            }
            Self::Jis0213 => Self::Jis0208.characters().into_iter().chain(JIS_X_0213.chars()).collect(),
            Self::Hanja => letters(encoding_rs::EUC_KR, 0xCAA1..=0xFDFE, 0xA1),
            Self::ExtensionA => ('\u{3400}'..='\u{4DB5}').collect(),
        }
    }

    /// The characters, and for a national set also what it takes to set a sentence: ASCII,
    /// punctuation, kana for Japanese, and Big5 for Hong Kong.
    pub fn for_sentences(self) -> CharSet {
        let companions: &[Self] = match self {
            Self::Gb2312 | Self::Gbk | Self::Big5 | Self::Big5Full | Self::Ks2350 | Self::Hangul => {
                &[Self::Ascii, Self::Punctuation]
            }
            Self::Hkscs => &[Self::Ascii, Self::Punctuation, Self::Big5Full],
            Self::Jis0208 | Self::Jis0213 => &[Self::Ascii, Self::Punctuation, Self::Kana],
            Self::Kana | Self::Ascii | Self::Punctuation | Self::Hanja | Self::ExtensionA => &[],
        };
        companions.iter().chain([&self]).flat_map(|set| set.characters()).collect()
    }

    /// The Han characters that are in the first, commoner level of GB2312 and of JIS X 0208, and in Big5.
    pub fn everyday_han() -> CharSet {
        let both = &letters(encoding_rs::GBK, 0xB0A1..=0xD7F9, 0xA1)
            & &letters(encoding_rs::EUC_JP, 0xB0A1..=0xCFD3, 0xA1);
        &both & &Self::Big5.characters()
    }

    /// Whether `characters` have nine tenths of it.
    pub fn is_nearly_in(self, characters: &CharSet) -> bool {
        let own = self.characters();
        10 * own.intersection(characters).count() >= 9 * own.len()
    }

    /// The national set that holds most of `samples`. One stray character among several does not decide, and
    /// simplified Chinese wins a tie.
    pub fn usual_for(samples: &CharSet) -> Self {
        let letters =
            CharSet::from_iter(samples.iter().copied().filter(|&sample| Script::of(sample).is_some()));
        let held = |set: Self| (set, set.for_sentences().intersection(&letters).count());
        let others = [Self::Big5, Self::Jis0208, Self::Ks2350].map(held);
        let is_better = |count: usize, best: usize| count > best + 1 || count >= (2 * best).max(1);
        others
            .into_iter()
            .fold(held(Self::Gb2312), |best, other| if is_better(other.1, best.1) { other } else { best })
            .0
    }
}

/// The CJK letters among a legacy encoding's two-byte codes.
fn letters(encoding: &'static Encoding, codes: RangeInclusive<u16>, lowest_trail: u8) -> CharSet {
    let pairs = codes.map(u16::to_be_bytes).filter(|[_, trail]| *trail >= lowest_trail);
    let decoded = pairs.filter_map(|pair| encoding.decode_without_bom_handling(&pair).0.chars().next());
    decoded.filter(|&character| Script::of(character).is_some()).collect()
}

impl FromStr for NamedSet {
    type Err = DataError;

    /// Ignores case, spaces, hyphens and underscores.
    fn from_str(name: &str) -> Result<Self, DataError> {
        let key = |name: &str| name.replace(['-', '_', ' '], "").to_lowercase().replace("jisx", "jis");
        let found = Self::ALL.iter().find(|(known, _)| key(known) == key(name));
        found.map(|(_, set)| *set).ok_or_else(|| DataError::UnknownSet { name: name.to_owned() })
    }
}

/// The visible characters of a text. Decomposed Hangul and accents are joined.
pub fn characters_in(text: &str) -> CharSet {
    let mut characters = CharSet::new();
    // Unlike `collect`, this never holds a novel's repeats.
    characters.extend(visible_characters(text));
    characters
}

/// Like [`characters_in`], in the text's order and with its repeats.
pub fn visible_characters(text: &str) -> impl Iterator<Item = char> {
    // NFC would also swap compatibility ideographs for others, but a font needs the one that was typed.
    let is_swapped = |character: char| character.nfc().ne([character]);
    let runs = text.split_inclusive(is_swapped).flat_map(move |run| {
        run.trim_end_matches(is_swapped).nfc().chain(run.chars().next_back().filter(|&last| is_swapped(last)))
    });
    runs.filter(|&character| is_visible(character))
}

/// The visible characters of a text file, such as a list or a whole novel.
pub fn characters_in_file(path: &Path) -> Result<CharSet, DataError> {
    Ok(characters_in(&read_text(path)?))
}

pub(crate) fn is_visible(character: char) -> bool {
    let is_format = matches!(
        u32::from(character),
        0xAD | 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x206F | 0xFE00..=0xFE0F | 0xFEFF | 0xFFFE | 0xFFFF | 0xE_0000..=0xE_0FFF
    );
    !(is_format || character.is_whitespace() || character.is_control())
}
