//! The components that characters are made of.

use crate::{CharSet, DataError, read_text};
use miniz_oxide::{deflate, inflate};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock};

const HAN: &str = include_str!("../tables/han-components.txt");
/// Initial consonants, vowels and final consonants.
const JAMO: [u16; 3] = [19, 21, 27];
const MOST_COMPONENTS: usize = 64;
const STORED_LIMIT: usize = 64 << 20;

/// For each character, the ids of its components. One that it has twice is listed twice. Cloning is cheap.
///
/// ```
/// use fontgen_data::Decomposition;
///
/// let table = Decomposition::built_in();
/// assert_eq!(table.components('森'), table.components('木').repeat(3));
/// assert!(table.components('A').is_empty());
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Decomposition(Arc<BTreeMap<char, Vec<u16>>>);

/// A component as a table names it.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a component's number or character")]
enum Part {
    Id(u16),
    Name(String),
}

impl Decomposition {
    /// Hangul syllables by their 67 jamo, and 20,923 Han characters by 335 further components.
    ///
    /// The Han table derives from Gavin Grover's cjk-decomp.
    pub fn built_in() -> Self {
        static TABLE: LazyLock<Decomposition> = LazyLock::new(|| {
            let mut table = BTreeMap::from_iter(('가'..='힣').map(|syllable| (syllable, jamo(syllable))));
            let mut ids = BTreeMap::new();
            for line in HAN.lines() {
                let mut id = |name| {
                    let next = JAMO.iter().sum::<u16>() + ids.len() as u16;
                    *ids.entry(name).or_insert(next)
                };
                table.extend(line.chars().next().zip(Some(line.split(' ').skip(1).map(&mut id).collect())));
            }
            Decomposition(table.into())
        });
        TABLE.clone()
    }

    /// Reads a JSON table in a form of LF-Font's releases. Its keys are characters or hexadecimal code
    /// points. Its values list ids, or else characters whose ids are their positions in `primals`.
    pub fn read(path: &Path, primals: Option<&Path>) -> Result<Self, DataError> {
        let invalid = |cause: String| DataError::Decomposition { path: path.to_owned(), cause };
        let primals: Option<Vec<String>> = primals.map(read_json).transpose()?;
        // Reversed, so that the first of a repeated name counts.
        let ids = primals.map(|names| BTreeMap::from_iter(names.into_iter().zip(0..=u16::MAX).rev()));
        let id = |part: Part| match (part, &ids) {
            (Part::Id(id), _) => Ok(id),
            (Part::Name(name), Some(ids)) => ids.get(&name).copied().ok_or(format!("{name} is not a primal")),
            (Part::Name(_), None) => Err("it names components, so its primals.json is needed too".to_owned()),
        };
        let entry = |(key, parts): (String, Vec<Part>)| {
            let character = key.parse().ok().or_else(|| char::from_u32(u32::from_str_radix(&key, 16).ok()?));
            let character = character.ok_or(format!("`{key}` is neither a character nor a code point"))?;
            Ok((character, parts.into_iter().map(id).collect::<Result<_, _>>()?))
        };
        let entries: BTreeMap<String, Vec<Part>> = read_json(path)?;
        entries.into_iter().map(entry).collect::<Result<_, String>>().and_then(Self::checked).map_err(invalid)
    }

    fn checked(table: BTreeMap<char, Vec<u16>>) -> Result<Self, String> {
        if let Some((character, _)) = table.iter().find(|(_, parts)| parts.len() > MOST_COMPONENTS) {
            return Err(format!("{character} has over {MOST_COMPONENTS} components"));
        }
        let table = Self(table.into());
        if table.count() == 0 { Err("it lists no components".to_owned()) } else { Ok(table) }
    }

    /// Empty for a character that the table lacks.
    pub fn components(&self, character: char) -> &[u16] {
        self.0.get(&character).map_or(&[], Vec::as_slice)
    }

    /// The characters that it lists.
    pub fn characters(&self) -> impl Iterator<Item = char> {
        self.0.keys().copied()
    }

    /// All `candidates`, each next one being that whose components occur most in `wanted` and have
    /// been shown least.
    pub fn covering(&self, candidates: &CharSet, wanted: &CharSet) -> impl Iterator<Item = char> + use<> {
        /// What is left of a component's worth once it has been shown.
        const FADING: f64 = 0.2;
        let distinct = |&character: &char| {
            (character, BTreeSet::from_iter(self.components(character).iter().map(|&id| usize::from(id))))
        };
        let (mut left, mut worth) = (
            Vec::from_iter(candidates.iter().map(distinct).map(|(c, ids)| (c, Vec::from_iter(ids)))),
            vec![0.0; self.count()],
        );
        wanted.iter().flat_map(|character| distinct(character).1).for_each(|id| worth[id] += 1.0);
        std::iter::from_fn(move || {
            let gains = left.iter().map(|(_, ids)| ids.iter().map(|&id| worth[id]).sum::<f64>()).enumerate();
            let (best, _) = gains.rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
            let (character, ids) = left.remove(best);
            ids.into_iter().for_each(|id| worth[id] *= FADING);
            Some(character)
        })
    }

    /// One more than the largest id.
    pub fn count(&self) -> usize {
        self.0.values().flatten().max().map_or(0, |&id| usize::from(id) + 1)
    }

    /// A zlib stream of a JSON object from characters to ids.
    pub fn to_bytes(&self) -> Vec<u8> {
        deflate::compress_to_vec_zlib(&serde_json::to_vec(&*self.0).expect("the table is plain data"), 6)
    }

    /// The inverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let json = inflate::decompress_to_vec_zlib_with_limit(bytes, STORED_LIMIT).ok()?;
        Self::checked(serde_json::from_slice(&json).ok()?).ok()
    }
}

impl fmt::Debug for Decomposition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Decomposition({} characters, {} components)", self.0.len(), self.count())
    }
}

/// Unicode orders the syllables by initial, vowel and final, where the first final is none.
fn jamo(syllable: char) -> Vec<u16> {
    let (index, [initials, vowels, finals]) = (syllable as u16 - '가' as u16, JAMO);
    let (open, last) = (index / (finals + 1), index % (finals + 1));
    let last = last.checked_sub(1).map(|last| initials + vowels + last);
    [open / vowels, initials + open % vowels].into_iter().chain(last).collect()
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, DataError> {
    serde_json::from_str(&read_text(path)?)
        .map_err(|error| DataError::Decomposition { path: path.to_owned(), cause: error.to_string() })
}
