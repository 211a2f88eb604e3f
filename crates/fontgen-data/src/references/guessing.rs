//! Pseudo labels: which character a picture shows, where its name does not say.

use super::vetting;
use crate::{CharSet, DataError, NamedSet, Observer, Recogniser, Sources, map_ahead};
use std::path::PathBuf;

/// Stands for any CJK letter, while a picture's own is unknown.
const ANY_LETTER: char = '字';

impl Recogniser {
    /// One for the letters of the four national sets, and kana.
    pub fn of_common_letters(fonts: &Sources, observer: &Observer) -> Result<Self, DataError> {
        let sets = [NamedSet::Gb2312, NamedSet::Big5, NamedSet::Jis0208, NamedSet::Ks2350, NamedSet::Kana];
        let letters = CharSet::from_iter(sets.into_iter().flat_map(NamedSet::characters));
        Self::new(fonts, &Vec::from_iter(letters), observer)
    }
}

/// A picture with no drawing gets any label, and is left out later.
pub(super) fn characters(
    paths: &[PathBuf],
    guides: &Sources,
    observer: &Observer,
) -> Result<Vec<char>, DataError> {
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let recogniser = Recogniser::of_common_letters(guides, observer)?;
    let guess = |path: &PathBuf| {
        observer.check()?;
        let drawing = vetting::read(path, ANY_LETTER, None)?.ok();
        Ok(drawing
            .and_then(|drawing| recogniser.read(&drawing.glyph(drawing.own_frame(), 128)))
            .unwrap_or(ANY_LETTER))
    };
    map_ahead(paths, guess).collect()
}
