//! The name that font menus show.

use crate::ExportError;

/// A family name: any text on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FamilyName(String);

impl FamilyName {
    /// In characters.
    pub const MAX_LENGTH: usize = 100;

    /// Spaces around `name` are dropped.
    pub fn new(name: &str) -> Result<Self, ExportError> {
        let trimmed = name.trim();
        let is_valid = (1..=Self::MAX_LENGTH).contains(&trimmed.chars().count())
            && !trimmed.contains(|c: char| c.is_control() || ('\u{FFFE}'..='\u{FFFF}').contains(&c));
        if is_valid { Ok(Self(trimmed.to_owned())) } else { Err(ExportError::FamilyName(name.to_owned())) }
    }

    /// The name as it was given.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// A PostScript name: ASCII letters and digits, at most 63 characters with its style.
    ///
    /// Systems tell fonts apart by it, so a name that loses more than spaces gains a hash of the whole.
    pub fn postscript(&self) -> String {
        let mut name: String = self.0.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
        if name != self.0.replace(' ', "") {
            let fnv = self
                .0
                .bytes()
                .fold(0x811C_9DC5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
            name = format!("{}{fnv:08X}", if name.is_empty() { "Font" } else { &name });
        }
        name + "-Regular"
    }

    /// Likewise, for another style than Regular.
    pub(crate) fn postscript_with(&self, style: &str) -> String {
        let letters = String::from_iter(style.chars().filter(char::is_ascii_alphanumeric).take(14));
        self.postscript().replace("-Regular", &format!("-{letters}")).trim_end_matches('-').to_owned()
    }
}
