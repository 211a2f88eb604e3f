//! The writing systems that fontgen draws.

/// A writing system whose letters fill a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub enum Script {
    /// Chinese characters.
    Han,
    /// Korean syllables.
    Hangul,
    /// Japanese hiragana and katakana.
    Kana,
}

impl Script {
    /// `None` for Latin letters, digits, punctuation and everything else.
    pub fn of(character: char) -> Option<Self> {
        match u32::from(character) {
            0x3400..=0x4DBF | 0x4E00..=0x9FFF | 0xF900..=0xFAFF | 0x2_0000..=0x3_FFFD => Some(Self::Han),
            0xAC00..=0xD7A3 => Some(Self::Hangul),
            0x3041..=0x3096 | 0x30A1..=0x30FA => Some(Self::Kana),
            _ => None,
        }
    }
}

/// Whether `character` is punctuation or a symbol. The networks know strokes, and would damage its dots and
/// filled shapes, so it never goes through one. Radicals and private-use characters, which in a CJK font are
/// mostly rare letters, have strokes and are not marks.
pub fn is_mark(character: char) -> bool {
    let is_radical_or_stroke = matches!(u32::from(character), 0x2E80..=0x2FDF | 0x31C0..=0x31E5);
    let is_private_use = matches!(u32::from(character), 0xE000..=0xF8FF | 0xF_0000..);
    !(character.is_alphanumeric() || is_radical_or_stroke || is_private_use)
}
