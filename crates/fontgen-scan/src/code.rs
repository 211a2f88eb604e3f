//! What the code beside a marker says. `docs/formats.md` describes its bits.

use crate::layout::{BOXES, CODE_BITS};
use crate::{Language, ScanError};

const VERSION: u32 = 2;
/// By their numbers in a code.
const LANGUAGES: [Option<Language>; 5] = [
    None,
    Some(Language::Simplified),
    Some(Language::Traditional),
    Some(Language::Japanese),
    Some(Language::Korean),
];
/// Each marker has a quarter of the page's boxes.
pub(crate) const CHARACTERS: usize = BOXES / 4;
const CHARACTER_BITS: usize = 18;
const CHECKED_BITS: usize = CODE_BITS - 32;
/// The least certain bits, which are tried both ways.
const DOUBTED: usize = 6;

#[derive(Debug, PartialEq)]
pub(crate) struct Code {
    pub(crate) language: Option<Language>,
    /// `None` where there is no box.
    pub(crate) characters: Vec<Option<char>>,
}

pub(crate) fn fits(character: char) -> bool {
    (1..1 << CHARACTER_BITS).contains(&u32::from(character))
}

fn bits_of(value: u32, count: usize) -> impl Iterator<Item = bool> {
    (0..count).rev().map(move |bit| value >> bit & 1 == 1)
}

fn value_of(bits: &[bool]) -> u32 {
    bits.iter().fold(0, |value, &bit| value << 1 | u32::from(bit))
}

fn checksum(bits: &[bool]) -> u32 {
    crc32fast::hash(&Vec::from_iter(bits.chunks(8).map(|byte| value_of(byte) as u8)))
}

/// Whether each cell is black. Every other one is inverted, so that every code has both tones.
pub(crate) fn encode(marker: usize, language: Option<Language>, characters: &[char]) -> Vec<bool> {
    let codes = (0..CHARACTERS).map(|at| characters.get(at).map_or(0, |&character| u32::from(character)));
    let language = LANGUAGES.iter().position(|known| *known == language).unwrap_or_default();
    let header = bits_of(language as u32, 3).chain(bits_of(VERSION, 3)).chain(bits_of(marker as u32, 2));
    let mut bits = Vec::from_iter(header.chain(codes.flat_map(|code| bits_of(code, CHARACTER_BITS))));
    bits.extend(bits_of(checksum(&bits), 32));
    bits.into_iter().enumerate().map(|(at, bit)| bit ^ (at % 2 == 1)).collect()
}

/// From how far each cell is towards black (above 0) or white.
pub(crate) fn decode(marker: usize, tones: &[f32; CODE_BITS]) -> Result<Code, ScanError> {
    let mut doubted = Vec::from_iter(0..CODE_BITS);
    doubted.sort_by(|&a, &b| tones[a].abs().total_cmp(&tones[b].abs()));
    let read = Vec::from_iter(tones.iter().enumerate().map(|(at, &tone)| (tone > 0.0) ^ (at % 2 == 1)));
    let flipped = |choice: u32| {
        let mut bits = read.clone();
        doubted.iter().zip(bits_of(choice, DOUBTED)).for_each(|(&at, flips)| bits[at] ^= flips);
        bits
    };
    let is_whole = |bits: &Vec<bool>| checksum(&bits[..CHECKED_BITS]) == value_of(&bits[CHECKED_BITS..]);
    let bits =
        (0..1 << DOUBTED).map(flipped).find(is_whole).filter(|bits| value_of(&bits[6..8]) == marker as u32);
    let bits = bits.ok_or(ScanError::Unreadable)?;
    let language = LANGUAGES.get(value_of(&bits[..3]) as usize).filter(|_| value_of(&bits[3..6]) <= VERSION);
    let language = *language.ok_or(ScanError::Newer)?;
    let character = |bits: &[bool]| {
        char::from_u32(value_of(bits))
            .filter(|character| !character.is_control() && !character.is_whitespace())
    };
    Ok(Code { language, characters: bits[8..CHECKED_BITS].chunks(CHARACTER_BITS).map(character).collect() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

    #[test]
    fn a_smudged_code_is_read_rightly_or_not_at_all() {
        let (characters, mut random) = (['永', '한', 'a', '𠮷'], ChaCha8Rng::seed_from_u64(0));
        let clean: [f32; CODE_BITS] =
            std::array::from_fn(
                |at| if encode(2, Some(Language::Korean), &characters)[at] { 1.0 } else { -1.0 },
            );
        for _ in 0..200 {
            let (mut faint, mut blotted) = (clean, clean);
            for at in (0..random.random_range(1..=DOUBTED))
                .map(|_| random.random_range(0..CODE_BITS))
                .collect::<Vec<_>>()
            {
                (faint[at], blotted[at]) = (-0.2 * clean[at], -2.0 * clean[at]);
            }
            let code = decode(2, &faint).unwrap();
            assert_eq!(Vec::from_iter(code.characters.into_iter().flatten()), characters);
            assert_eq!(code.language, Some(Language::Korean));
            assert_eq!(decode(2, &blotted), Err(ScanError::Unreadable));
        }
        assert_eq!(decode(1, &clean), Err(ScanError::Unreadable));
    }
}
