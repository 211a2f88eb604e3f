//! Which existing files an output may replace.

use crate::DataError;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

/// A kind of output file, with the way to know one that some version of fontgen wrote.
#[derive(Clone, Copy, Debug)]
pub struct FileKind {
    /// Such as "font".
    pub name: &'static str,
    /// Whether the file at a path is one.
    pub is_own: fn(&Path) -> bool,
}

impl FileKind {
    /// Refuses `path` if it holds anything but a file of this kind that fontgen wrote. Any other file may be
    /// someone's only copy.
    pub fn check_replaceable(self, path: &Path) -> Result<(), DataError> {
        let has_content = fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0);
        if has_content && !(self.is_own)(path) {
            return Err(DataError::NotOwn { path: path.to_owned(), kind: self.name });
        }
        Ok(())
    }

    /// Whether `marker` is among the first kilobyte of a file that starts with `start`.
    pub fn has_header(path: &Path, start: &[u8], marker: &str) -> bool {
        let mut header = Vec::new();
        let is_read = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut header)).is_ok();
        is_read && header.starts_with(start) && String::from_utf8_lossy(&header).contains(marker)
    }
}
