//! Finds the fonts that go into a pack: files, folders of files or of pictures, and font tables.

use super::Split;
use crate::files::visible_entries;
use crate::picture::is_raster;
use crate::{DataError, Script, has_extension, read_text};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 6] = ["ttf", "otf", "ttc", "otc", "woff", "woff2"];

/// A face to put into a pack.
#[derive(Clone, Debug)]
pub struct DatasetFont {
    /// As [`Face::open`](crate::Face::open) takes it, or a folder with a picture of each glyph.
    pub path: PathBuf,
    /// `None` takes the name in the font.
    pub name: Option<String>,
    /// `None` takes the font's family name.
    pub design: Option<String>,
    /// A design is held out as a whole if any of its faces is.
    pub split: Split,
    /// CJK scripts that the face has only borrowed or in part.
    pub skipped_scripts: Vec<Script>,
    /// Whether an unreadable file is skipped and not refused, as it is in a folder of many.
    pub optional: bool,
}

impl DatasetFont {
    /// A font to train on, described by its own names.
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            name: None,
            design: None,
            split: Split::Train,
            skipped_scripts: Vec::new(),
            optional: false,
        }
    }

    pub(super) fn folder_name(&self) -> String {
        let path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
    }
}

/// Expands font files, folders (with their subfolders) and `.tsv` font tables.
///
/// A folder with a `fonts.tsv` in it is read by that table, so that its split holds. Where a folder has
/// no font files at any depth, each folder of pictures in it is a font.
pub fn find_fonts(paths: &[PathBuf]) -> Result<Vec<DatasetFont>, DataError> {
    let mut fonts = Vec::new();
    for path in paths {
        if path.is_dir() {
            let mut found = Found::default();
            search(path, &mut found)?;
            fonts.extend(if found.fonts.is_empty() { found.picture_folders } else { found.fonts });
        } else if has_extension(path, &["tsv"]) {
            fonts.extend(read_table(path)?);
        } else {
            fonts.push(DatasetFont::new(path.clone()));
        }
    }
    tell_folders_apart(&mut fonts);
    Ok(fonts)
}

/// The releases call the first font of every set `id_0`, so namesakes go by their whole paths.
fn tell_folders_apart(fonts: &mut [DatasetFont]) {
    let mut namesakes = BTreeMap::<_, Vec<_>>::new();
    for font in fonts.iter_mut().filter(|font| font.design.is_none() && font.path.is_dir()) {
        namesakes.entry(font.folder_name()).or_default().push(font);
    }
    for font in namesakes.into_values().filter(|fonts| fonts.len() > 1).flatten() {
        font.design = Some(font.path.display().to_string());
        font.name = font.design.clone();
    }
}

#[derive(Default)]
struct Found {
    seen: BTreeSet<PathBuf>,
    fonts: Vec<DatasetFont>,
    picture_folders: Vec<DatasetFont>,
}

fn search(folder: &Path, found: &mut Found) -> Result<(), DataError> {
    // Links can lead back to a folder above.
    if !found.seen.insert(folder.canonicalize().map_err(DataError::reading(folder))?) {
        return Ok(());
    }
    let table = folder.join("fonts.tsv");
    if table.is_file() {
        found.fonts.extend(read_table(&table)?);
        return Ok(());
    }
    let entries = visible_entries(folder)?;
    if entries.iter().any(|path| is_raster(path) && !path.is_dir()) {
        found.picture_folders.push(DatasetFont::new(folder.to_owned()));
    }
    for path in entries {
        if path.is_dir() {
            search(&path, found)?;
        } else if has_extension(&path, &EXTENSIONS) {
            found.fonts.push(DatasetFont { optional: true, ..DatasetFont::new(path) });
        }
    }
    Ok(())
}

#[derive(Deserialize)]
struct Row {
    package: Option<String>,
    path: String,
    face_index: Option<u32>,
    family: Option<String>,
    style: Option<String>,
    design: Option<String>,
    #[serde(rename = "use")]
    scripts: Option<String>,
    split: Option<String>,
}

fn read_table(table: &Path) -> Result<Vec<DatasetFont>, DataError> {
    let invalid = |cause: String| DataError::Table { path: table.to_owned(), cause };
    // Spreadsheets pad a table with empty rows, editors drop trailing tabs, and people write "Face Index".
    let text = read_text(table)?;
    let text = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty())).join("\n");
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .trim(csv::Trim::All)
        .flexible(true)
        .from_reader(text.as_bytes());
    let headings = reader.headers().map_err(|error| invalid(error.to_string()))?;
    let headings: csv::StringRecord =
        headings.iter().map(|heading| heading.to_lowercase().replace([' ', '-'], "_")).collect();
    if !headings.iter().any(|heading| heading == "path") {
        return Err(invalid("its first row must have tab-separated headings, `path` among them".into()));
    }
    reader.set_headers(headings);

    let font = |row: Result<Row, csv::Error>| {
        let row = row.map_err(|error| invalid(error.to_string()))?;
        let mut path = table.with_file_name("").join(row.package.unwrap_or_default()).join(row.path);
        if let Some(index @ 1..) = row.face_index {
            path.as_mut_os_string().push(format!("#{index}"));
        }
        let mut skipped_scripts = Vec::new();
        if let Some(scripts) = row.scripts {
            skipped_scripts = vec![Script::Han, Script::Hangul];
            for name in scripts.split(',') {
                let used = match name.trim().to_lowercase().as_str() {
                    "han" => Script::Han,
                    "hangul" => Script::Hangul,
                    _ => return Err(invalid(format!("`use` is `{scripts}`, not han, hangul or han,hangul"))),
                };
                skipped_scripts.retain(|&script| script != used);
            }
        }
        let name =
            row.family.map(|family| row.style.map_or(family.clone(), |style| format!("{family} {style}")));
        let split = match row.split.map(|split| split.to_lowercase()).as_deref() {
            None | Some("train") => Split::Train,
            Some("test") => Split::Test,
            Some(other) => return Err(invalid(format!("`split` is `{other}`, not train or test"))),
        };
        Ok(DatasetFont { path, name, design: row.design, split, skipped_scripts, optional: false })
    };
    reader.deserialize().map(font).collect()
}
