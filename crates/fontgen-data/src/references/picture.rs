//! Decodes a picture into upright, opaque grey.

use crate::{DataError, has_extension, read_limited};
use image::{
    DynamicImage, GrayImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Luma, imageops,
};
use std::io;
use std::path::Path;

const LIMIT_MEGAPIXELS: u64 = 128;
/// Enough for 16-bit colour with transparency.
const DECODED_BYTES: u64 = 8 * LIMIT_MEGAPIXELS * 1_000_000;
const LIMIT_MB: u64 = 512;
/// Larger pictures are scaled down to this: even a glyph in wide margins keeps enough detail.
const WORKING_SIDE: u32 = 2048;
const READABLE: [&str; 9] = ["png", "jpg", "jpeg", "jfif", "webp", "bmp", "tif", "tiff", "gif"];
const UNREADABLE: [&str; 3] = ["heic", "heif", "avif"];

pub(crate) fn is_picture(path: &Path) -> bool {
    has_extension(path, &READABLE) || has_extension(path, &UNREADABLE)
}

/// A file whose ending says that it is a picture.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a>(&'a Path);

impl<'a> Picture<'a> {
    /// `None` for any other ending.
    pub fn at(path: &'a Path) -> Option<Self> {
        is_picture(path).then_some(Self(path))
    }

    /// The character that its name gives.
    pub fn character(self) -> Option<char> {
        super::label::character(self.0).ok()
    }

    /// Its width or its height, whichever is less, from its header.
    pub fn least_side(self) -> Result<u32, DataError> {
        let (width, height) = decoder(self.0)?.dimensions();
        Ok(width.min(height))
    }

    /// Upright and on opaque paper, scaled down by a whole factor if a side is over `most_side`.
    pub fn grey(self, most_side: u32) -> Result<GrayImage, DataError> {
        let mut decoder = decoder(self.0)?;
        let orientation = decoder.orientation().map_err(undecodable(self.0))?;
        let grey = opaque(DynamicImage::from_decoder(decoder).map_err(undecodable(self.0))?);
        let mut picture = DynamicImage::from(at_most(grey, most_side));
        picture.apply_orientation(orientation);
        Ok(picture.into_luma8())
    }
}

/// A name that gives `character`, and that no file system refuses or takes for another's.
pub fn picture_name(character: char, ending: &str) -> String {
    format!("U+{:04X}.{ending}", u32::from(character))
}

pub(crate) fn read(path: &Path) -> Result<GrayImage, DataError> {
    Picture(path).grey(WORKING_SIDE)
}

fn undecodable(path: &Path) -> impl Fn(ImageError) -> DataError {
    move |source| DataError::Picture { path: path.to_owned(), source: source.into() }
}

fn decoder(path: &Path) -> Result<impl ImageDecoder + use<>, DataError> {
    if has_extension(path, &UNREADABLE) {
        return Err(DataError::UnsupportedPicture { path: path.to_owned() });
    }
    let undecodable = undecodable(path);
    let reader = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
    let mut reader = reader.map_err(DataError::reading(path))?;
    if reader.format() == Some(ImageFormat::Jpeg) && is_cut_off(&read_limited(path, LIMIT_MB)?) {
        return Err(undecodable(io::Error::other("it is cut off").into()));
    }
    let mut limits = Limits::default();
    limits.max_alloc = Some(DECODED_BYTES);
    reader.limits(limits.clone());
    let decoder = reader.into_decoder().map_err(&undecodable)?;

    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > LIMIT_MEGAPIXELS * 1_000_000 {
        return Err(DataError::PictureTooLarge {
            path: path.to_owned(),
            width,
            height,
            limit: LIMIT_MEGAPIXELS,
        });
    }
    if width.min(height) == 0 {
        return Err(undecodable(io::Error::other("it has no pixels").into()));
    }
    limits.reserve(decoder.total_bytes()).map_err(undecodable)?;
    Ok(decoder)
}

/// The JPEG decoder fills in what is missing, and half a glyph would go into the font.
fn is_cut_off(jpeg: &[u8]) -> bool {
    const SCAN: u8 = 0xDA;
    const END: [u8; 2] = [0xFF, 0xD9];
    // The segments before the first scan can hold a thumbnail, with an end marker of its own.
    let mut rest = jpeg.get(2..).unwrap_or_default();
    while let [0xFF, marker @ 0..=0xFE, high, low, ..] = *rest
        && marker != SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).any(|pair| pair == END)
}

/// Lays the picture on white paper, or on black if it has nothing dark.
fn opaque(picture: DynamicImage) -> GrayImage {
    if !picture.has_alpha() {
        return picture.into_luma8();
    }
    let picture = picture.into_luma_alpha8();
    let has_dark = picture.pixels().any(|pixel| pixel[0] < 200 && pixel[1] > 127);
    let paper = if has_dark { 255 } else { 0 };
    GrayImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [grey, alpha] = picture[(x, y)].0.map(u32::from);
        Luma([((grey * alpha + paper * (255 - alpha)) / 255) as u8])
    })
}

/// Scales a picture down, if need be, so that neither side exceeds `side`.
pub(super) fn at_most(picture: GrayImage, side: u32) -> GrayImage {
    match picture.width().max(picture.height()).div_ceil(side) {
        0 | 1 => picture,
        factor => {
            imageops::thumbnail(&picture, picture.width().div_ceil(factor), picture.height().div_ceil(factor))
        }
    }
}
