//! What was given, but not used.

use std::fmt;
use std::path::PathBuf;

/// A file, or a part of one, that was not used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// The file.
    pub path: PathBuf,
    /// The page, counted from 1, if the file's other pages were used.
    pub page: Option<usize>,
    /// The character, if the file shows several.
    pub character: Option<char>,
    /// Why, such as "it is blank".
    pub reason: &'static str,
}

impl LeftOut {
    /// A whole file.
    pub fn new(path: impl Into<PathBuf>, reason: &'static str) -> Self {
        Self { path: path.into(), page: None, character: None, reason }
    }

    /// Only this page of it.
    pub fn on_page(self, page: usize) -> Self {
        Self { page: Some(page), ..self }
    }

    /// Only this character in it.
    pub fn of(self, character: char) -> Self {
        Self { character: Some(character), ..self }
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.character.map_or(Ok(()), |character| write!(out, "{character} in "))?;
        self.page.map_or(Ok(()), |page| write!(out, "page {page} of "))?;
        write!(out, "{}: {}", self.path.display(), self.reason)
    }
}
