//! What can be wrong with users' files.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

/// Why bytes cannot be used as a font.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum FontError {
    #[error("this is not a font: give a TTF, OTF, TTC, WOFF or WOFF2 file")]
    NotAFont,
    #[error("the font is truncated or damaged ({0}): get a fresh copy")]
    Damaged(String),
    #[error("there is no face {index}: the file has {count}, numbered from 0")]
    NoSuchFace { index: u32, count: u32 },
    #[error("the font has no outlines for any Unicode character: bitmap and symbol fonts cannot be used")]
    NoOutlines,
}

/// Why an input was refused or an output could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum DataError {
    #[error(transparent)]
    Cancelled(#[from] crate::Cancelled),
    #[error("{path}: cannot be read: {source}")]
    Read { path: PathBuf, source: io::Error },
    #[error("{path}: cannot be written: {source}. Choose another place")]
    Write { path: PathBuf, source: io::Error },
    #[error("{path}: is not an empty folder, and nothing in one is ever replaced. Choose a new name")]
    Occupied { path: PathBuf },
    #[error("{path}: exists, and is not a {kind} that fontgen wrote. Choose a new name")]
    NotOwn { path: PathBuf, kind: &'static str },
    #[error(
        "{path}: cannot be replaced ({source}), so the result is in {kept}. Is it open in another program?"
    )]
    KeptAside { path: PathBuf, kept: PathBuf, source: io::Error },
    #[error("{path}: is both an input and the output. Choose another output path")]
    OutputIsInput { path: PathBuf },
    #[error(
        "{path}: is larger than the limit of {limit} MB for this kind of file. Check that it is the right one"
    )]
    TooLarge { path: PathBuf, limit: u64 },
    #[error("{path}: its encoding is not UTF-8. Save it as UTF-8")]
    Encoding { path: PathBuf },
    #[error("no character set is called `{name}`: choose from {}", crate::NamedSet::names())]
    UnknownSet { name: String },
    #[error("{path}: {source}")]
    Font { path: PathBuf, source: FontError },
    #[error("a source font cannot be drawn: {0}")]
    Source(#[from] FontError),
    #[error("{path}: cannot be read as a picture ({source}). Save it again as PNG or JPEG")]
    Picture { path: PathBuf, source: crate::picture::Fault },
    #[error("{path}: this kind of HEIC or AVIF picture cannot be read. Export it as JPEG or PNG")]
    UnsupportedPicture { path: PathBuf },
    #[error("{path}: {width} × {height} pixels is over the limit of {limit} megapixels. Scale it down")]
    PictureTooLarge { path: PathBuf, width: u32, height: u32, limit: u64 },
    #[error("{path}: has more than the limit of {limit} pages. Split it")]
    TooManyPages { path: PathBuf, limit: usize },
    #[error(
        "{path}: looks like a page of writing. Type its text into {}, beside it",
        path.with_extension("txt").file_name().unwrap_or_default().display()
    )]
    PageWithoutText { path: PathBuf },
    #[error(
        "{path}: the name does not say which character this is. Name it like 永.png or U+6C38.png. \
         A page of writing needs its text in a .txt file of the same name. \
         A photo of a template page must show its four round markers"
    )]
    Unlabelled { path: PathBuf },
    #[error(
        "{path}: its character is unknown. Name it like 永.png, or give the file of characters that numbered \
         pictures were drawn from"
    )]
    UnlabelledInFolder { path: PathBuf },
    #[error(
        "{path}: has {characters} characters, but the pictures are numbered for {pictures}. Give the file that \
         they were drawn from, unchanged"
    )]
    OtherLabels { path: PathBuf, characters: usize, pictures: usize },
    #[error("{path}: holds no pictures. Put in one for each sample character, named like 永.png")]
    NoPictures { path: PathBuf },
    #[error("{path}: stands for the same glyph as {other}. Remove one of them")]
    TwinPictures { path: PathBuf, other: PathBuf },
    #[error("{path}: is {width} × {height} pixels, and only square pictures can be scored. Pad or crop them")]
    NotSquare { path: PathBuf, width: u32, height: u32 },
    #[error("{count} reference pictures are over the limit of {limit}. Give fewer")]
    TooManyReferences { count: usize, limit: usize },
    #[error("{path}: {reason}, and no other reference is usable. Give a picture of a written character")]
    NothingLeft { path: PathBuf, reason: &'static str },
    #[error(
        "{path}: has no Chinese, Japanese or Korean character. Give pictures named like 永.png, or a CJK font"
    )]
    NoCjkReference { path: PathBuf },
    #[error("{path}: is not a usable font table ({cause}). Compare it with corpus/fonts.tsv")]
    Table { path: PathBuf, cause: String },
    #[error("{path}: is not a usable decomposition table ({cause}). docs/lf-font.md describes the forms")]
    Decomposition { path: PathBuf, cause: String },
    #[error("{path}: no font has a usable glyph of the chosen characters. Give other fonts or characters")]
    EmptyPack { path: PathBuf },
    #[error("{path}: was not written, because the job was stopped")]
    Stopped { path: PathBuf },
    #[error("no font has the design `{design}`. The designs are: {known}")]
    UnknownDesign { design: String, known: String },
    #[error("a glyph size of {size} px is outside {} to {} px", crate::Pack::SIZES.start(), crate::Pack::SIZES.end())]
    GlyphSize { size: usize },
    #[error("{path}: is not a whole dataset pack ({cause})")]
    Pack { path: PathBuf, cause: String },
    #[error("{path}: has pack format {version}, which is newer than this fontgen reads. Upgrade fontgen")]
    NewerPack { path: PathBuf, version: u32 },
}

impl DataError {
    /// `Ok` if each of the `named` designs is `known`: a misspelt one would silently have no effect.
    pub fn check_designs(named: &[String], known: &BTreeSet<&str>) -> Result<(), Self> {
        let unknown = named.iter().find(|design| !known.contains(design.as_str())).cloned();
        let known = || Vec::from_iter(known.iter().copied()).join(", ");
        unknown.map_or(Ok(()), |design| Err(Self::UnknownDesign { design, known: known() }))
    }

    /// Names the file in an error from reading it.
    pub fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Read { path: path.to_owned(), source }
    }

    /// Names the file in an error from writing it.
    pub fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Write { path: path.to_owned(), source }
    }
}
