//! Writing a file, all or nothing.

use crate::DataError;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::{NamedTempFile, PersistError};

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
            } else if path.exists() && !path.is_file() {
                return Err(io::Error::other("it is a device or a pipe, which a file would replace"));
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

    /// Writes a whole file, in place of any other.
    pub fn save(path: &Path, bytes: &[u8]) -> Result<(), DataError> {
        Self::with_contents(path, bytes)?.commit()
    }

    /// A whole file that only waits for its [`commit`](Self::commit).
    pub fn with_contents(path: &Path, bytes: &[u8]) -> Result<Self, DataError> {
        let mut file = Self::create(path)?;
        file.append(bytes)?;
        Ok(file)
    }

    /// Adds to the end of the file.
    pub fn append(&mut self, bytes: &[u8]) -> Result<(), DataError> {
        self.temporary.as_file_mut().write_all(bytes).map_err(DataError::writing(&self.path))
    }

    /// Flushes to disk and puts the file in place.
    ///
    /// Windows cannot replace a file that is open, as in a font viewer. The work is then not lost: it is kept
    /// beside that file, under a name that the error gives.
    pub fn commit(self) -> Result<(), DataError> {
        let Self { path, temporary } = self;
        temporary.as_file().sync_all().map_err(DataError::writing(&path))?;
        let Err(PersistError { error: source, file }) = temporary.persist(&path) else { return Ok(()) };
        let kept = unused_name(&path);
        match file.persist_noclobber(&kept) {
            Ok(_) => Err(DataError::KeptAside { path, kept, source }),
            Err(_) => Err(DataError::Write { path, source }),
        }
    }
}

/// `hand (2).ttf` for `hand.ttf`, or the next number that is free.
fn unused_name(path: &Path) -> PathBuf {
    let numbered = |number: u32| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!(" ({number})"));
        path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
    };
    (2..).map(numbered).find(|path| !path.exists()).expect("some number is free")
}
