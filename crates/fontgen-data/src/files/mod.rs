//! Reading within limits, and writing all or nothing.

mod file_kind;
mod output_file;
mod output_folder;

pub use file_kind::FileKind;
pub use output_file::OutputFile;
pub use output_folder::OutputFolder;

use crate::DataError;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const TEXT_LIMIT_MB: u64 = 256;

/// A whole file of at most `limit` MB.
pub fn read_limited(path: &Path, limit: u64) -> Result<Vec<u8>, DataError> {
    let file = File::open(path).map_err(DataError::reading(path))?;
    let mut bytes = Vec::new();
    let mut length = file.metadata().map_err(DataError::reading(path))?.len();
    if length <= limit << 20 {
        // A pipe reports no length.
        length =
            file.take((limit << 20) + 1).read_to_end(&mut bytes).map_err(DataError::reading(path))? as u64;
    }
    if length > limit << 20 { Err(DataError::TooLarge { path: path.to_owned(), limit }) } else { Ok(bytes) }
}

/// A text file in UTF-8, or in the encoding that its byte order mark names.
pub fn read_text(path: &Path) -> Result<String, DataError> {
    let bytes = read_limited(path, TEXT_LIMIT_MB)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err(DataError::Encoding { path: path.to_owned() }),
    }
}

/// A folder's entries in name order, without hidden ones such as `.DS_Store` and `._永.png`.
pub(crate) fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>, DataError> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let entries = entries.map_err(DataError::reading(folder))?;
    let visible = entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = visible.map(fs::DirEntry::path).collect();
    paths.sort();
    Ok(paths)
}

/// Whether the file name ends in one of `extensions`, in any case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}
