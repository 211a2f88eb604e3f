//! Writing a file, all or nothing.

use crate::DataError;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// A file that appears under its name only when it is whole. Dropping it leaves nothing behind.
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    temporary: NamedTempFile,
}

impl OutputFile {
    /// Starts the names of temporary files, which a killed process can leave behind.
    pub const TEMPORARY_PREFIX: &str = ".fontgen-";

    /// Starts writing, and creates the folder if need be.
    pub fn create(path: &Path) -> Result<Self, DataError> {
        let start = || {
            if path.is_dir() {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            let folder = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
            fs::create_dir_all(folder)?;
            // Unlike a temporary file's own default, this gives the usual permissions.
            tempfile::Builder::new()
                .prefix(Self::TEMPORARY_PREFIX)
                .make_in(folder, |path| File::create_new(path))
        };
        Ok(Self { path: path.to_owned(), temporary: start().map_err(DataError::writing(path))? })
    }

    /// Refuses, before any work is spent, a path that is one of `inputs` or cannot be written.
    pub fn check<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<(), DataError> {
        // First, because a path through a folder that does not exist yet has no canonical form.
        let writable = Self::create(path).map(drop);
        if let Ok(output) = path.canonicalize() {
            let mut files = inputs.into_iter().map(|input| crate::font::split_face(input).0);
            if files.any(|input| input.canonicalize().is_ok_and(|input| input == output)) {
                return Err(DataError::OutputIsInput { path: path.to_owned() });
            }
        }
        writable
    }

    /// Writes a whole file.
    pub fn save(path: &Path, bytes: &[u8]) -> Result<(), DataError> {
        let mut file = Self::create(path)?;
        file.append(bytes)?;
        file.commit()
    }

    /// Adds to the end of the file.
    pub fn append(&mut self, bytes: &[u8]) -> Result<(), DataError> {
        self.temporary.as_file_mut().write_all(bytes).map_err(DataError::writing(&self.path))
    }

    /// Flushes to disk and puts the file in place.
    pub fn commit(self) -> Result<(), DataError> {
        self.temporary.as_file().sync_all().map_err(DataError::writing(&self.path))?;
        self.temporary
            .persist(&self.path)
            .map(drop)
            .map_err(|error| DataError::writing(&self.path)(error.error))
    }
}
