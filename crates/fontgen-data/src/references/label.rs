//! Reads which character a picture shows from its file name.

use crate::charset::is_visible;
use crate::{DataError, Script, characters_in};
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

pub(crate) fn character(path: &Path) -> Result<char, DataError> {
    let stem = path.file_stem().and_then(|stem| stem.to_str());
    stem.and_then(|stem| parse(stem.trim())).ok_or_else(|| DataError::Unlabelled { path: path.to_owned() })
}

fn parse(stem: &str) -> Option<char> {
    let label = without_copy_mark(stem);
    if label.nfc().count() == 1 {
        return characters_in(label).pop_first().map(unified);
    }
    if let Some(character) = after_counter(label) {
        return Some(character);
    }
    let lower = label.to_ascii_lowercase();
    if let Some(digits) = ["u+", "uni", "0x", "u"].iter().find_map(|prefix| lower.strip_prefix(prefix)) {
        return code_point(digits);
    }
    // A bare number may be a counter or a decimal code, so it must be unmistakably a CJK letter.
    let may_be_decimal = label.len() > 4 && label.bytes().all(|byte| byte.is_ascii_digit());
    code_point(label).filter(|&character| Script::of(character).is_some() && !may_be_decimal)
}

/// As in `001_永`.
fn after_counter(label: &str) -> Option<char> {
    let rest =
        label.strip_prefix(|c: char| c.is_ascii_digit())?.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = rest.trim_start_matches([' ', '_', '-', '.']);
    let character = characters_in(rest).pop_first().filter(|_| rest.nfc().count() == 1).map(unified);
    character.filter(|&character| Script::of(character).is_some())
}

/// Text that is copied from a PDF often has Kangxi radicals, such as U+2F54, in place of the same characters.
fn unified(character: char) -> char {
    if ('\u{2F00}'..='\u{2FD5}').contains(&character) {
        character.nfkc().next().unwrap_or(character)
    } else {
        character
    }
}

/// Drops what file managers and browsers add to a copy's name.
fn without_copy_mark(stem: &str) -> &str {
    const WORDS: [&str; 5] = ["copy", "副本", "のコピー", "コピー", "복사본"];
    let is_filler = |character: char| character.is_ascii_digit() || " -_()（）".contains(character);
    let is_mark = |tail: &str| {
        let word: String = tail.to_lowercase().nfc().filter(|&character| !is_filler(character)).collect();
        word.is_empty() || WORDS.contains(&word.as_str())
    };
    let mut starts = stem.match_indices([' ', '_', '-', '(', '（', 'の']).map(|(at, _)| at);
    starts.find(|&at| at > 0 && is_mark(&stem[at..])).map_or(stem, |at| &stem[..at])
}

fn code_point(digits: &str) -> Option<char> {
    let is_hex = (4..=6).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    char::from_u32(u32::from_str_radix(digits, 16).ok()?).filter(|&character| is_hex && is_visible(character))
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn names_as_people_and_programs_write_them() {
        for stem in
            ["永", "6C38", "6c38", "u+6c38", "U+6C38", "uni6C38", "u6C38", "0x6c38", "永 (1)", "永(2)"]
        {
            assert_eq!(parse(stem), Some('永'), "{stem}");
        }
        for stem in [
            "永 2",
            "永 copy",
            "永 - Copy (3)",
            "永 - 副本",
            "永のコピー",
            "永_1",
            "6C38 (1)",
            "001_永",
            "12 永 (1)",
            "3.永",
        ] {
            assert_eq!(parse(stem), Some('永'), "{stem}");
        }
        let others = [
            ("\u{1112}\u{1161}\u{11AB}", '한'),
            ("5929", '天'),
            ("\u{2F54}", '水'),
            ("U+2F54", '\u{2F54}'),
            ("U+20BB7", '𠮷'),
            ("\u{F900}", '\u{F900}'),
        ];
        for (stem, character) in others.into_iter().chain([("A", 'A'), ("u", 'u'), ("(", '('), ("の", 'の')])
        {
            assert_eq!(parse(stem), Some(character), "{stem}");
        }
    }

    #[test]
    fn counters_and_words_are_not_characters() {
        for stem in [
            "IMG_0001",
            "0001",
            "0041",
            "10",
            "27704",
            "2024-01-01",
            "1a",
            "2 扫描",
            "scan",
            "扫描",
            "永 远",
            "U+D800",
            "U+0007",
            "",
        ] {
            assert_eq!(parse(stem), None, "{stem}");
        }
    }
}
