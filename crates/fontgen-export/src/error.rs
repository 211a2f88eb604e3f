//! Why a font cannot be written.

/// Why a font cannot be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum ExportError {
    #[error("{0:?} cannot be a family name: use 1 to {max} characters on one line", max = crate::FamilyName::MAX_LENGTH)]
    FamilyName(String),
    #[error("{0} characters are more than the {max} that a font holds. Choose fewer", max = crate::Font::MAX_CHARACTERS)]
    TooManyCharacters(usize),
    #[error("a font table cannot be built: {0}")]
    Table(String),
    #[error("{0}")]
    Inextensible(String),
    #[error("the UFO cannot be written: {0}")]
    Ufo(String),
    #[error("{path}: cannot be read as a UFO: {cause}")]
    UnreadableUfo { path: std::path::PathBuf, cause: String },
    #[error(transparent)]
    Data(#[from] fontgen_data::DataError),
}
