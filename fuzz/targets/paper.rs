//! Paper of any shape with bars on it, read as one character and as a page of text.

#![no_main]

use fontgen_data::{Face, Observer, References, Sources, Trust};
use fontgen_scan::{GrayImage, Transcript};
use std::sync::LazyLock;

static FONTS: LazyLock<Sources> =
    LazyLock::new(|| Sources(vec![Face::from_bytes(fontgen_assets_sources::KAI, 0).unwrap()]));
static TEXT: LazyLock<Transcript> =
    LazyLock::new(|| Transcript::new("一二，三十口", &FONTS, &Observer::default()).unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [paper, width, height, bars @ ..] = bytes else { return };
    let mut page = GrayImage::from_pixel(u32::from(*width) + 1, u32::from(*height) + 1, [*paper].into());
    for bar in bars.as_chunks::<5>().0.iter().take(40) {
        let [left, top, wide, high, _] = bar.map(u32::from);
        for (x, y) in (left..=left + wide).flat_map(|x| (top..=top + high).map(move |y| (x, y))) {
            page.get_pixel_mut_checked(x, y).into_iter().for_each(|pixel| pixel[0] = bar[4]);
        }
    }
    let (folder, observer) = (tempfile::tempdir().unwrap(), Observer::default());
    let path = folder.path().join("十.png");
    page.save(&path).unwrap();
    let read = References::gather(&[path], Vec::new(), false, &Trust::All, &FONTS, &observer);
    assert!(read.ok().is_none_or(|(references, _)| references.glyphs.len() == 1));
    assert!(TEXT.cut(&page.into(), &Trust::All, &observer).unwrap().len() <= 5);
});
