//! How a character divides into parts.

use kurbo::Vec2;
use std::collections::HashMap;
use std::sync::LazyLock;

const HAN: &str = include_str!("../tables/han-trees.txt");
const INITIALS: &str = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ";
const FINALS: &str = "ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ";
/// Each vowel that has two parts, and each double consonant, before its parts.
const COMPOUND_VOWELS: &str = "ㅘㅗㅏ ㅙㅗㅐ ㅚㅗㅣ ㅝㅜㅓ ㅞㅜㅔ ㅟㅜㅣ ㅢㅡㅣ";
const DOUBLE_CONSONANTS: &str = "ㄲㄱㄱ ㄸㄷㄷ ㅃㅂㅂ ㅆㅅㅅ ㅉㅈㅈ ㄳㄱㅅ ㄵㄴㅈ ㄶㄴㅎ ㄺㄹㄱ ㄻㄹㅁ ㄼㄹㅂ ㄽㄹㅅ ㄾㄹㅌ ㄿㄹㅍ ㅀㄹㅎ ㅄㅂㅅ";

/// Where the second of two parts lies, as the sides of their box that the first part leaves open to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the sides need no explanation")]
pub struct Layout {
    pub left: bool,
    pub top: bool,
    pub right: bool,
    pub bottom: bool,
}

impl Layout {
    /// ⿰: the second part is on the right.
    pub const ACROSS: Self = Self { left: false, top: true, right: true, bottom: true };
    /// ⿱: the second part is below.
    pub const DOWN: Self = Self { left: true, top: false, right: true, bottom: true };

    /// From the first part to the second, with y down. It is zero for a full surround.
    pub(crate) fn direction(self) -> Vec2 {
        let along = |after: bool, before: bool| f64::from(after) - f64::from(before);
        Vec2::new(along(self.right, self.left), along(self.bottom, self.top))
    }

    /// From an ideographic description character.
    fn of(symbol: char) -> Self {
        Self {
            left: "⿱⿹⿽".contains(symbol),
            top: "⿰⿶⿺⿽".contains(symbol),
            right: "⿰⿱⿷⿸⿺".contains(symbol),
            bottom: "⿰⿱⿵⿸⿹".contains(symbol),
        }
    }
}

/// One node of a component tree.
///
/// A part is named by its character. One that Unicode lacks has a private-use character, and a jamo has the same
/// name in every position.
///
/// ```
/// use fontgen_parts::{Layout, Split};
///
/// assert_eq!(Split::of('池'), Some(Split { layout: Layout::ACROSS, parts: ['氵', '也'] }));
/// assert_eq!(Split::of('값'), Some(Split { layout: Layout::DOWN, parts: ['가', 'ㅄ'] }));
/// assert_eq!(Split::of('一'), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Split {
    /// How the parts lie.
    pub layout: Layout,
    /// The left, upper or outer part, and then the other.
    pub parts: [char; 2],
}

impl Split {
    /// `None` for a part that does not divide, or only into parts that share or cross strokes.
    pub fn of(part: char) -> Option<Self> {
        static TABLE: LazyLock<HashMap<char, Split>> = LazyLock::new(|| {
            let han = HAN.lines().map(|line| {
                let [name, layout, first, second] = characters(line);
                (name, Split { layout: Layout::of(layout), parts: [first, second] })
            });
            let jamo = DOUBLE_CONSONANTS.split(' ').map(|entry| {
                let [name, first, second] = characters(entry);
                (name, Split { layout: Layout::ACROSS, parts: [first, second] })
            });
            han.chain(jamo).collect()
        });
        if ('가'..='힣').contains(&part) { Self::of_syllable(part) } else { TABLE.get(&part).copied() }
    }

    /// Unicode orders the syllables by initial, vowel and final, where the first final is none.
    fn of_syllable(syllable: char) -> Option<Self> {
        let index = u32::from(syllable) - u32::from('가');
        let (initial, vowel, last) = (index / 28 / 21, index / 28 % 21, index % 28);
        let open = |vowel: u32| char::from_u32(u32::from('가') + (initial * 21 + vowel) * 28);
        if last > 0 {
            return Some(Self {
                layout: Layout::DOWN,
                parts: [open(vowel)?, FINALS.chars().nth(last as usize - 1)?],
            });
        }
        let vowel = char::from_u32(u32::from('ㅏ') + vowel)?;
        if let Some(entry) = COMPOUND_VOWELS.split(' ').find(|entry| entry.starts_with(vowel)) {
            let [_, below, beside] = characters(entry);
            return Some(Self {
                layout: Layout::ACROSS,
                parts: [open(u32::from(below) - u32::from('ㅏ'))?, beside],
            });
        }
        let layout = if "ㅗㅛㅜㅠㅡ".contains(vowel) { Layout::DOWN } else { Layout::ACROSS };
        Some(Self { layout, parts: [INITIALS.chars().nth(initial as usize)?, vowel] })
    }
}

fn characters<const N: usize>(entry: &str) -> [char; N] {
    let mut characters = entry.chars();
    std::array::from_fn(|_| characters.next().expect("the tables are whole"))
}
