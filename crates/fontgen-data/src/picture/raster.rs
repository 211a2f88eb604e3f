//! Decodes the formats that hold pixels.

use super::{Fault, Page};
use image::{DynamicImage, ImageDecoder, ImageReader, Limits, RgbaImage};
use std::io::{BufRead, Cursor, Seek};

pub(super) const LIMIT_MEGAPIXELS: u64 = 128;
/// Enough for 16-bit colour with transparency.
const DECODED_BYTES: u64 = 8 * LIMIT_MEGAPIXELS * 1_000_000;

/// A width and a height that are over the limit.
#[derive(Debug, thiserror::Error)]
#[error("it is too large")]
pub(super) struct TooLarge(pub(super) u32, pub(super) u32);

/// Any format that `image` knows, whatever the file's name says.
pub(super) fn any(bytes: &[u8]) -> Page {
    if bytes.starts_with(b"\xFF\xD8") && is_cut_off(bytes) {
        return Err("it is cut off".into());
    }
    decode(ImageReader::new(Cursor::new(bytes)).with_guessed_format()?)
}

/// Upright.
pub(super) fn decode(mut reader: ImageReader<impl BufRead + Seek>) -> Page {
    let mut limits = Limits::default();
    limits.max_alloc = Some(DECODED_BYTES);
    reader.limits(limits.clone());
    let mut decoder = reader.into_decoder()?;
    check_size(decoder.dimensions())?;
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

pub(super) fn heic(bytes: &[u8]) -> Page {
    let size = imagesize::blob_size(bytes)?;
    check_size((size.width as u32, size.height as u32))?;
    // Its video decoder panics on some damaged files.
    let picture =
        std::panic::catch_unwind(|| heif_oxide::decode_bytes(bytes)).map_err(|_| "it is damaged")??;
    Ok(RgbaImage::from_raw(picture.width, picture.height, picture.to_rgba8())
        .ok_or("it has no pixels")?
        .into())
}

fn check_size((width, height): (u32, u32)) -> Result<(), Fault> {
    match u64::from(width) * u64::from(height) {
        0 => Err("it has no pixels".into()),
        pixels if pixels > LIMIT_MEGAPIXELS * 1_000_000 => Err(TooLarge(width, height).into()),
        _ => Ok(()),
    }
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
