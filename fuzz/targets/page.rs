//! The sample photo, or blank paper of any shape, with stray markers and blots.

#![no_main]

use fontgen_data::Picture;
use fontgen_scan::{GrayImage, scan};
use std::sync::LazyLock;

static PHOTO: LazyLock<GrayImage> = LazyLock::new(|| {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/references/photo.jpg");
    Picture::at(path.as_ref()).unwrap().grey(900).unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [paper, width, height, marks @ ..] = bytes else { return };
    let mut page = match paper {
        0..8 => PHOTO.clone(),
        _ => GrayImage::from_pixel(u32::from(*width) + 50, u32::from(*height) + 50, [*paper].into()),
    };
    for &[x, y, wide, high, ink] in marks.as_chunks().0.iter().take(12) {
        let centre =
            [(x, page.width()), (y, page.height())].map(|(at, side)| (u32::from(at) * side / 255) as i32);
        let [wide, high] = [wide, high].map(|radius| i32::from(radius / 4) + 1);
        for (x, y) in (-wide..=wide).flat_map(|x| (-high..=high).map(move |y| (x, y))) {
            let radius = (x as f32 / wide as f32).hypot(y as f32 / high as f32);
            let is_ink = ink % 4 == 3 || radius < 0.4 || (0.7..1.0).contains(&radius);
            let pixel = page.get_pixel_mut_checked((centre[0] + x) as u32, (centre[1] + y) as u32);
            pixel.into_iter().filter(|_| is_ink).for_each(|pixel| pixel[0] = ink);
        }
    }
    // Only the photo has codes, and they list 48 boxes.
    assert!(scan(&page).ok().is_none_or(|entries| *paper < 8 && entries.len() == 48));
});
