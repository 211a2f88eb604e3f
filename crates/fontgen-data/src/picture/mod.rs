//! Decodes a file into upright, opaque pictures.

mod pdf;
mod raster;
mod svg;
mod tiff;

pub use pdf::pdf_pages;

use crate::{DataError, has_extension, read_limited};
use image::{DynamicImage, GrayImage, ImageFormat, RgbImage};
use std::path::Path;

const LIMIT_MB: u64 = 512;
/// A drawing of one page takes a few megabytes.
const SVG_LIMIT_MB: u64 = 16;
/// Larger pictures of one character are scaled down to this: even a glyph in wide margins keeps enough detail.
pub(crate) const WORKING_SIDE: u32 = 2048;
const RASTERS: [&str; 12] =
    ["png", "jpg", "jpeg", "jfif", "webp", "bmp", "tif", "tiff", "gif", "heic", "heif", "avif"];
const DOCUMENTS: [&str; 2] = ["pdf", "svg"];

/// What a decoder reports.
pub type Fault = Box<dyn std::error::Error + Send + Sync>;
type Page = Result<DynamicImage, Fault>;
/// A file's pages. Each is decoded when its turn comes.
pub type Pages = Box<dyn ExactSizeIterator<Item = Page>>;

pub(crate) fn is_raster(path: &Path) -> bool {
    has_extension(path, &RASTERS)
}

/// A file whose ending says that it is a picture, or a document that can be drawn as pictures.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a>(&'a Path);

impl<'a> Picture<'a> {
    /// The most pages of a file. The largest template has 84.
    pub const MOST_PAGES: usize = 200;

    /// `None` for any other ending.
    pub fn at(path: &'a Path) -> Option<Self> {
        (is_raster(path) || has_extension(path, &DOCUMENTS)).then_some(Self(path))
    }

    /// The character that its name gives.
    pub fn character(self) -> Option<char> {
        crate::references::label::character(self.0).ok()
    }

    /// Whether it is a PDF or SVG file.
    pub fn is_document(self) -> bool {
        !is_raster(self.0)
    }

    /// Its width or its height, whichever is less, if its header says so.
    pub fn least_side(self) -> Option<u32> {
        imagesize::size(self.0).ok().map(|size| size.width.min(size.height) as u32)
    }

    /// Each page in 8-bit grey or colour, on opaque paper, and scaled down by a whole factor if a side is over `most_side`.
    pub fn pages(
        self,
        most_side: u32,
    ) -> Result<impl ExactSizeIterator<Item = Result<DynamicImage, DataError>>, DataError> {
        let is_svg = has_extension(self.0, &["svg"]);
        let bytes = read_limited(self.0, if is_svg { SVG_LIMIT_MB } else { LIMIT_MB })?;
        let one = |page: Page| -> Result<Pages, Fault> { Ok(Box::new(std::iter::once(page))) };
        let pages = match image::guess_format(&bytes) {
            _ if tiff::is_tiff(&bytes) => tiff::pages(bytes, Self::MOST_PAGES),
            Ok(ImageFormat::Avif) => return Err(DataError::UnsupportedPicture { path: self.0.to_owned() }),
            Err(_) if is_svg => one(svg::draw(&bytes)),
            Err(_) if has_extension(self.0, &["pdf"]) => pdf_pages(bytes),
            Err(_) if bytes.get(4..8) == Some(b"ftyp") => one(raster::heic(&bytes)),
            _ => one(raster::any(&bytes)),
        };
        let pages = pages.map_err(|fault| self.error(fault))?;
        match pages.len() {
            0 => Err(self.error("it has no pages".into())),
            1..=Self::MOST_PAGES => Ok(pages.map(move |page| match page {
                Ok(page) => Ok(at_most(opaque(page), most_side)),
                Err(fault) => Err(self.error(fault)),
            })),
            _ => Err(DataError::TooManyPages { path: self.0.to_owned(), limit: Self::MOST_PAGES }),
        }
    }

    /// The first of its [`pages`](Self::pages), in grey.
    pub fn grey(self, most_side: u32) -> Result<GrayImage, DataError> {
        Ok(self.pages(most_side)?.next().expect("there is a page")?.into_luma8())
    }

    fn error(self, fault: Fault) -> DataError {
        let path = self.0.to_owned();
        match fault.downcast_ref() {
            Some(&raster::TooLarge(width, height)) => {
                DataError::PictureTooLarge { path, width, height, limit: raster::LIMIT_MEGAPIXELS }
            }
            None if has_extension(&path, &["heic", "heif"]) => DataError::UnsupportedPicture { path },
            None => DataError::Picture { path, source: fault },
        }
    }
}

/// A name that gives `character`, and that no file system refuses or takes for another's.
pub fn picture_name(character: char, ending: &str) -> String {
    format!("U+{:04X}.{ending}", u32::from(character))
}

pub(crate) fn read(path: &Path) -> Result<GrayImage, DataError> {
    Picture(path).grey(WORKING_SIDE)
}

pub(crate) fn pages(
    path: &Path,
) -> Result<impl ExactSizeIterator<Item = Result<DynamicImage, DataError>>, DataError> {
    Picture(path).pages(WORKING_SIDE)
}

/// Lays the picture on white paper, or on black if it has nothing dark.
fn opaque(picture: DynamicImage) -> DynamicImage {
    if !picture.has_alpha() {
        return if picture.color().has_color() {
            picture.into_rgb8().into()
        } else {
            picture.into_luma8().into()
        };
    }
    let picture = picture.into_rgba8();
    let solid = picture.pixels().map(|pixel| pixel[3]).max().unwrap_or_default();
    let has_dark =
        picture.pixels().any(|pixel| pixel.0[..3].iter().any(|&value| value < 200) && pixel[3] > solid / 2);
    let paper = if has_dark { 255 } else { 0 };
    let laid = |x: u32, y: u32| {
        let [red, green, blue, alpha] = picture[(x, y)].0.map(u32::from);
        [red, green, blue].map(|value| ((value * alpha + paper * (255 - alpha)) / 255) as u8).into()
    };
    RgbImage::from_fn(picture.width(), picture.height(), laid).into()
}

/// Scales a picture down, if need be, so that neither side exceeds `side`.
pub(crate) fn at_most(picture: DynamicImage, side: u32) -> DynamicImage {
    match picture.width().max(picture.height()).div_ceil(side) {
        0 | 1 => picture,
        factor => {
            picture.thumbnail_exact(picture.width().div_ceil(factor), picture.height().div_ceil(factor))
        }
    }
}
