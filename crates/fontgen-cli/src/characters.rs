//! The options that choose characters.

use fontgen_data::{CharSet, NamedSet, characters_in, characters_in_file};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Characters {
    /// Named sets, joined by commas: gb2312, gbk, big5, big5-full, hkscs, jis0208, jis0213, ext-a, ks2350,
    /// hangul, hanja, kana, ascii, punctuation
    #[arg(long = "chars", value_name = "SETS", value_delimiter = ',')]
    sets: Vec<NamedSet>,
    /// The characters of a text file, such as a list or a novel
    #[arg(long = "chars-file", value_name = "FILE")]
    pub(crate) file: Option<PathBuf>,
    /// The characters of this text
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,
}

impl Characters {
    /// All that were asked for, or `None` if no option was given. `expand` gives a named set's characters.
    pub(crate) fn resolve(&self, expand: fn(NamedSet) -> CharSet) -> crate::Result<Option<CharSet>> {
        if self.sets.is_empty() && self.file.is_none() && self.text.is_none() {
            return Ok(None);
        }
        let mut characters: CharSet = self.sets.iter().copied().flat_map(expand).collect();
        characters.extend(self.text.iter().flat_map(|text| characters_in(text)));
        if let Some(file) = &self.file {
            characters.extend(characters_in_file(file)?);
        }
        if characters.is_empty() {
            let input = self.file.as_ref().map_or("--text".into(), |file| file.display().to_string());
            return Err(format!("{input}: has no visible characters. Put in the ones that you want").into());
        }
        Ok(Some(characters))
    }
}
