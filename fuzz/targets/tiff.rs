//! Any bytes as a TIFF file, whose header and directories are rewritten for each page.

#![no_main]

use fontgen_data::Picture;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::Builder::new().suffix(".tif").tempfile().unwrap();
    std::fs::write(&file, bytes).unwrap();
    for page in Picture::at(file.path()).unwrap().pages(64).into_iter().flatten().flatten() {
        assert!((1..=64).contains(&page.width()) && (1..=64).contains(&page.height()));
    }
});
