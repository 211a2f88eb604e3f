//! Writing a folder, all or nothing.

use crate::{DataError, OutputFile};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A folder that appears under its name only when it is whole. Dropping it leaves nothing behind.
///
/// It never replaces one that holds anything: that may be someone's edits.
#[derive(Debug)]
pub struct OutputFolder {
    path: PathBuf,
    temporary: TempDir,
}

impl OutputFolder {
    /// Starts writing. `path` must be new or an empty folder.
    pub fn create(path: &Path) -> Result<Self, DataError> {
        if path.exists() && !is_empty(path) {
            return Err(DataError::Occupied { path: path.to_owned() });
        }
        let start = || {
            let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            // A folder that exists may be a mount point, or a shell's own, so it is filled and never replaced.
            let parent = path.parent().filter(|_| !path.exists()).unwrap_or(&path);
            fs::create_dir_all(parent)?;
            let folder = Self {
                temporary: tempfile::Builder::new()
                    .prefix(OutputFile::TEMPORARY_PREFIX)
                    .tempdir_in(parent)?,
                path,
            };
            // Unlike the temporary folder itself, this one has the usual permissions.
            fs::create_dir(folder.draft()).map(|()| folder)
        };
        start().map_err(DataError::writing(path))
    }

    /// Where its contents go until it is whole.
    pub fn draft(&self) -> PathBuf {
        self.temporary.path().join("draft")
    }

    /// Adds a file.
    pub fn write(&self, name: &str, contents: io::Result<Vec<u8>>) -> Result<(), DataError> {
        contents
            .and_then(|contents| fs::write(self.draft().join(name), contents))
            .map_err(DataError::writing(&self.path))
    }

    /// Puts the folder in place.
    pub fn commit(self) -> Result<(), DataError> {
        if !self.path.exists() {
            return fs::rename(self.draft(), &self.path).map_err(DataError::writing(&self.path));
        }
        if !is_empty(&self.path) {
            return Err(DataError::Occupied { path: self.path });
        }
        let fill = || {
            for entry in fs::read_dir(self.draft())?.collect::<io::Result<Vec<_>>>()? {
                fs::rename(entry.path(), self.path.join(entry.file_name()))?;
            }
            Ok(())
        };
        fill().map_err(DataError::writing(&self.path))
    }
}

/// What file managers and fontgen itself leave behind does not count.
fn is_empty(folder: &Path) -> bool {
    let is_litter = |entry: io::Result<fs::DirEntry>| {
        let Ok(name) = entry.map(|entry| entry.file_name().to_string_lossy().into_owned()) else {
            return false;
        };
        [".DS_Store", "Thumbs.db", "desktop.ini"].contains(&&name[..])
            || name.starts_with(OutputFile::TEMPORARY_PREFIX)
    };
    fs::read_dir(folder).is_ok_and(|mut entries| entries.all(is_litter))
}
