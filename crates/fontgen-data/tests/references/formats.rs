//! Files that other programs wrote. `tools/make_picture_fixtures.py` draws them.

use crate::try_load;
use fontgen_data::{DataError, Picture};
use image::DynamicImage;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::fs;
use std::path::Path;

const BARS: &str = r#"<path d="M24 20h80v8H24zM32 60h64v8H32zM16 100h96v8H16zM60 20h8v88h-8z"/>"#;

fn pages(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<DynamicImage>, DataError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    Picture::at(&path).unwrap().pages(128)?.collect()
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new("tests/pictures").join(name)).unwrap()
}

fn svg(size: &str, contents: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 128 128">{contents}</svg>"#)
}

/// Whether each of 32 × 32 cells is dark.
fn cells(page: &DynamicImage) -> Vec<bool> {
    page.thumbnail_exact(32, 32).into_luma8().iter().map(|&grey| grey < 128).collect()
}

#[test]
fn each_format_gives_each_of_its_pages() {
    let plain = cells(&pages("plain.png", fixture("plain.png")).unwrap()[0]);
    let blank = vec![false; plain.len()];
    for (name, count) in
        [("photo.heic", 1), ("palette.tif", 1), ("big-palette.tif", 1), ("fax.tif", 2), ("scan.pdf", 2)]
    {
        let found = Vec::from_iter(pages(name, fixture(name)).unwrap().iter().map(cells));
        assert!(found == [plain.clone(), blank.clone()][..count], "{name}");
    }
    for size in ["", r#"width="1mm" height="1mm""#, r#"width="1000000" height="1000000""#] {
        assert!(cells(&pages("a.svg", svg(size, BARS)).unwrap()[0]) == plain, "{size}");
    }
    let found = try_load(|folder| fs::write(folder.join("王.svg"), svg("", BARS)).unwrap()).unwrap();
    assert!(found.glyphs.contains_key(&'王'));
}

#[test]
fn a_drawing_shows_no_other_file() {
    let other = fs::canonicalize("tests/pictures/plain.png").unwrap();
    let linked = svg("", &format!(r#"<image width="128" height="128" href="{}"/>"#, other.display()));
    let page = pages("a.svg", linked).unwrap().remove(0).into_luma8();
    assert!(page.iter().all(|&grey| grey == page.as_raw()[0]));
}

#[test]
fn too_many_pages_and_too_large_a_drawing_are_refused() {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut bytes).unwrap();
    (0..=Picture::MOST_PAGES)
        .for_each(|_| encoder.write_image::<tiff::encoder::colortype::Gray8>(1, 1, &[0]).unwrap());
    assert!(matches!(pages("a.tif", bytes.into_inner()), Err(DataError::TooManyPages { .. })));
    let numbers = 3..Picture::MOST_PAGES + 4;
    let kids = String::from_iter(numbers.clone().map(|number| format!("{number} 0 R ")));
    let objects = numbers
        .map(|number| format!("{number} 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]>> endobj\n"));
    let pdf = format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[{kids}]>> endobj\n\
         {}trailer <</Root 1 0 R>>",
        String::from_iter(objects)
    );
    assert!(matches!(pages("a.pdf", pdf), Err(DataError::TooManyPages { .. })));
    assert!(matches!(pages("a.svg", svg("", &" ".repeat(17 << 20))), Err(DataError::TooLarge { .. })));
}

#[test]
fn damaged_files_give_pages_or_an_error_that_names_them() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for name in ["photo.heic", "palette.tif", "big-palette.tif", "fax.tif"].repeat(25) {
        let mut bytes = fixture(name);
        let length = bytes.len().min(600);
        (0..3).for_each(|_| bytes[random.random_range(0..length)] = random.random());
        assert!(pages(name, bytes).err().is_none_or(|error| error.to_string().contains(name)));
    }
}
