//! Which files of a folder are references.

use super::{LeftOut, References};
use crate::files::visible_entries;
use crate::picture::is_raster;
use crate::{DataError, Picture, has_extension};
use std::path::{Path, PathBuf};

const LIMIT: usize = 4000;
/// Nobody puts these in a folder as references.
const CLUTTER: [&str; 8] = ["txt", "md", "ini", "db", "json", "xmp", "aae", "html"];

impl References {
    /// `paths`, with each folder replaced by its pictures.
    pub fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, DataError> {
        let each = paths.iter().map(|path| match path.is_dir() {
            true => nonempty(path, files_in(path, |path| Picture::at(path).is_some())?),
            false => Ok(vec![path.clone()]),
        });
        let files = each.collect::<Result<Vec<_>, _>>()?.concat();
        match files.iter().filter_map(|path| Picture::at(path)).count() {
            count if count > LIMIT => Err(DataError::TooManyReferences { count, limit: LIMIT }),
            _ => Ok(files),
        }
    }

    /// What [`files`](Self::files) passes over, although it may be meant as a reference.
    pub fn unread(paths: &[PathBuf]) -> Result<Vec<LeftOut>, DataError> {
        let mut unread = Vec::new();
        for folder in paths.iter().filter(|path| path.is_dir()) {
            for path in visible_entries(folder)?.into_iter().filter(|path| !paths.contains(path)) {
                if path.is_dir() {
                    unread.push(LeftOut::new(path, "a folder is read only if it is given itself"));
                } else if Picture::at(&path).is_none()
                    && path.extension().is_some()
                    && !has_extension(&path, &CLUTTER)
                {
                    unread.push(LeftOut::new(path, "it is no picture in a format that fontgen reads"));
                }
            }
        }
        Ok(unread)
    }
}

pub(crate) fn any_rasters_in(folder: &Path) -> Result<Vec<PathBuf>, DataError> {
    files_in(folder, is_raster)
}

/// Refuses a folder without any.
pub(crate) fn rasters_in(folder: &Path) -> Result<Vec<PathBuf>, DataError> {
    nonempty(folder, any_rasters_in(folder)?)
}

fn files_in(folder: &Path, is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>, DataError> {
    Ok(visible_entries(folder)?.into_iter().filter(|path| is_wanted(path) && !path.is_dir()).collect())
}

fn nonempty(folder: &Path, files: Vec<PathBuf>) -> Result<Vec<PathBuf>, DataError> {
    if files.is_empty() { Err(DataError::NoPictures { path: folder.to_owned() }) } else { Ok(files) }
}
