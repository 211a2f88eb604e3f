//! Glyph pictures exactly as another program wrote them, for scoring.

use crate::files::visible_entries;
use crate::references::{any_rasters_in, label};
use crate::{DataError, Glyph, picture};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A folder's own pictures under the empty name, and each subfolder's under its name.
///
/// A picture's key is its character if its name gives one, and else its name without the ending.
pub type PictureSet = BTreeMap<String, BTreeMap<String, PathBuf>>;

/// Lists the pictures of a folder and of its subfolders. Two with one key are refused.
pub fn list_pictures(folder: &Path) -> Result<PictureSet, DataError> {
    let mut set = PictureSet::new();
    let subfolders = visible_entries(folder)?.into_iter().filter(|path| path.is_dir());
    let named =
        subfolders.map(|path| (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), path));
    for (name, folder) in named.chain([(String::new(), folder.to_owned())]) {
        for path in any_rasters_in(&folder)? {
            let stem = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let key = label::character(&path).map_or_else(|_| stem(), String::from);
            if let Some(other) = set.entry(name.clone()).or_default().insert(key, path.clone()) {
                return Err(DataError::TwinPictures { path, other });
            }
        }
    }
    if set.is_empty() { Err(DataError::NoPictures { path: folder.to_owned() }) } else { Ok(set) }
}

impl Glyph {
    /// A square picture, dark on light, pixel for pixel.
    pub fn open(path: &Path) -> Result<Self, DataError> {
        let grey = picture::read(path)?;
        match grey.dimensions() {
            (width, height) if width == height && width > 0 => {
                Ok(Self::new(width as usize, grey.iter().map(|grey| !grey).collect()))
            }
            (width, height) => Err(DataError::NotSquare { path: path.to_owned(), width, height }),
        }
    }
}
