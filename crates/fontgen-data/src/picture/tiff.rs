//! The pages of a TIFF file. `image` decodes only a file's first page, and no palette, so each page is made the first,
//! and a palette's indices are decoded as greys.

use super::{Fault, Page, Pages, raster};
use image::{ImageFormat, ImageReader, RgbImage};
use std::io::Cursor;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

const PALETTE: u16 = 3;
const BLACK_IS_ZERO: u16 = 1;

/// Where a page's directory starts, and its palette: all reds, all greens and all blues.
type Directory = (u64, Option<Vec<u16>>);

pub(super) fn is_tiff(bytes: &[u8]) -> bool {
    matches!(bytes, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

/// Without thumbnails. It stops soon after `most`, so that a longer file can be refused.
pub(super) fn pages(mut bytes: Vec<u8>, most: usize) -> Result<Pages, Fault> {
    let (mut decoder, mut directories) = (Decoder::new(Cursor::new(&bytes))?, Vec::<Directory>::new());
    loop {
        let is_thumbnail =
            decoder.find_tag_unsigned::<u32>(Tag::NewSubfileType)?.is_some_and(|kind| kind & 1 == 1);
        if !is_thumbnail || directories.is_empty() {
            let has_palette = decoder.find_tag_unsigned(Tag::PhotometricInterpretation)? == Some(PALETTE);
            let palette = decoder.find_tag(Tag::ColorMap)?.filter(|_| has_palette);
            let start = decoder.ifd_pointer().ok_or("it has no directory")?.0;
            directories.push((start, palette.map(|palette| palette.into_u16_vec()).transpose()?));
        }
        if !decoder.more_images() || directories.len() > most {
            return Ok(Box::new(directories.into_iter().map(move |directory| page(&mut bytes, directory))));
        }
        decoder.next_image()?;
    }
}

fn page(bytes: &mut [u8], (start, palette): Directory) -> Page {
    let (is_little_endian, is_big_tiff) = (bytes[0] == b'I', bytes[2..4].contains(&43));
    let number = |value: u64, length: usize| match is_little_endian {
        true => value.to_le_bytes()[..length].to_vec(),
        false => value.to_be_bytes()[8 - length..].to_vec(),
    };
    // The lengths of an offset and of a directory's count.
    let (offset, count) = if is_big_tiff { (8, 8) } else { (4, 2) };
    bytes[offset..2 * offset].copy_from_slice(&number(start, offset));
    if palette.is_some() {
        let tag = number(Tag::PhotometricInterpretation.to_u16().into(), 2);
        let mut entries = bytes[start as usize + count..].chunks_exact_mut(4 + 2 * offset);
        let entry = entries.find(|entry| entry.starts_with(&tag)).ok_or("its directory is damaged")?;
        entry[4 + offset..][..2].copy_from_slice(&number(BLACK_IS_ZERO.into(), 2));
    }
    let picture = raster::decode(ImageReader::with_format(Cursor::new(&*bytes), ImageFormat::Tiff))?;
    let Some(palette) = palette else { return Ok(picture) };

    let (indices, colours) = (picture.into_luma8(), palette.len() / 3);
    if !(2..=256).contains(&colours) {
        return Err("its palette is damaged".into());
    }
    let colour = |x: u32, y: u32| {
        let index = usize::from(indices[(x, y)][0]) * (colours - 1) / 255;
        [0, 1, 2].map(|channel| (palette[channel * colours + index] >> 8) as u8).into()
    };
    Ok(RgbImage::from_fn(indices.width(), indices.height(), colour).into())
}
