//! A picture that is not what its name says is left out and named.

use crate::{CHARACTERS, GUIDES, HAND, drawn, face, on_paper, picture, try_load};
use fontgen_data::{DataError, LabelCheck, Observer, References, Sources, Trust, characters_in};
use image::{GrayImage, imageops};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::fs;
use std::path::Path;

fn write_all(folder: &Path) {
    CHARACTERS
        .iter()
        .for_each(|&character| picture(character).save(folder.join(format!("{character}.png"))).unwrap());
}

fn with_lines(mut picture: GrayImage, lines: &[[f32; 4]]) -> GrayImage {
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let is_on = |&[x0, y0, x1, y1]: &[f32; 4]| {
            let t = ((x as f32 - x0) * (x1 - x0) + (y as f32 - y0) * (y1 - y0))
                / ((x1 - x0).powi(2) + (y1 - y0).powi(2));
            let t = t.clamp(0.0, 1.0);
            (x as f32 - x0 - t * (x1 - x0)).hypot(y as f32 - y0 - t * (y1 - y0)) < 5.0
        };
        pixel[0] *= u8::from(!lines.iter().any(is_on));
    }
    picture
}

#[test]
fn a_picture_of_something_else_is_left_out_unless_it_is_trusted() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let noise = GrayImage::from_vec(16, 16, (0..256).map(|_| random.random()).collect()).unwrap();
    let mut two = on_paper(&picture('永'), 512, 256, 0, 0);
    imageops::replace(&mut two, &picture('港'), 256, 0);
    let scribble =
        Vec::from_iter((0..10_u8).map(f32::from).map(|at| [30.0 + 20.0 * at, 30.0, 40.0 + 20.0 * at, 225.0]));
    let cases = [
        ("another character", '永', picture('港')),
        ("a counter for a name", '1', picture('港')),
        ("two characters", '永', two),
        ("sideways", '道', imageops::rotate90(&picture('道'))),
        ("noise", '永', imageops::resize(&noise, 256, 256, imageops::Triangle)),
        (
            "a cross",
            '道',
            with_lines(picture('道'), &[[30.0, 35.0, 230.0, 220.0], [225.0, 30.0, 35.0, 225.0]]),
        ),
        ("a scribble", '道', with_lines(picture('道'), &scribble)),
        ("cut off", '道', imageops::crop_imm(&drawn(&HAND, '道', 420), 82, 82, 256, 256).to_image()),
    ];
    for (case, character, bad) in cases {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(format!("{character}.png"));
        write_all(folder.path());
        bad.save(&path).unwrap();
        let files = References::files(&[folder.path().to_owned()]).unwrap();
        let gather = |trust| {
            References::gather(&files, Vec::new(), false, &trust, &GUIDES, &Observer::default()).unwrap().0
        };

        let found = gather(Trust::Only(characters_in("口")));
        assert_eq!(Vec::from_iter(found.left_out.iter().map(|one| &one.path)), [&path], "{case}");
        assert!(!found.glyphs.contains_key(&character), "{case}");
        assert!(gather(Trust::Only([character].into())).glyphs.contains_key(&character), "{case}");
    }
}

#[test]
fn real_handwriting_passes_under_its_own_labels_and_not_under_others() {
    let fonts = Sources(fontgen_assets_sources::ALL.map(face).into());
    let written = References::load(&["../../examples/references/pen".into()], &fonts).unwrap();
    assert!(written.left_out.len() <= 1 && written.glyphs.len() >= 72, "{:?}", written.left_out);
    let check = LabelCheck::new(&fonts, &written.characters(), &Observer::default()).unwrap();
    let labels = written.glyphs.keys().cycle();
    let swapped =
        [7, 20, 33].into_iter().flat_map(|shift| written.glyphs.values().zip(labels.clone().skip(shift)));
    let verdicts = Vec::from_iter(swapped.map(|(glyph, &label)| check.fault(glyph, label).is_some()));
    let caught = verdicts.iter().filter(|&&is_caught| is_caught).count();
    assert!(20 * caught >= 19 * verdicts.len(), "{caught} of {}", verdicts.len());
}

#[test]
fn a_hairline_passes() {
    let found = try_load(|folder| {
        for character in "海理感道新".chars() {
            let large = drawn(&HAND, character, 600);
            // The strokes' upper and left edges, one pixel wide.
            let is_edge = |x: u32, y: u32| large[(x, y)][0] < 128 && large[(x - 1, y - 1)][0] >= 128;
            let line = GrayImage::from_fn(600, 600, |x, y| {
                [if is_edge(x.max(1), y.max(1)) { 0 } else { 255 }].into()
            });
            line.save(folder.join(format!("{character}.png"))).unwrap();
        }
    });
    assert_eq!(found.unwrap().left_out, []);
}

#[test]
fn files_that_are_not_read_are_named() {
    let found = try_load(|folder| {
        write_all(folder);
        fs::create_dir(folder.join("second-try")).unwrap();
        ["港.tga", "旅.pcx"].iter().for_each(|name| fs::write(folder.join(name), "pixels").unwrap());
    });
    let left_out = found.unwrap().left_out;
    assert_eq!(
        Vec::from_iter(left_out.iter().map(|one| one.path.file_name().unwrap())),
        ["second-try", "旅.pcx", "港.tga"]
    );
}

#[test]
fn a_page_is_not_taken_for_one_character() {
    let files = ["../../examples/references/desk.jpg".into()];
    let found = References::gather(&files, Vec::new(), true, &Trust::All, &GUIDES, &Observer::default());
    assert!(
        matches!(&found, Err(DataError::PageWithoutText { .. }))
            && found.unwrap_err().to_string().contains("desk.txt")
    );
}
