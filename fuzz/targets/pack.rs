//! Any bytes as a dataset pack.

#![no_main]

use fontgen_data::Pack;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let Ok(pack) = Pack::open(file.path()) else { return };
    for (index, font) in pack.fonts().iter().enumerate() {
        for glyph in font.characters.iter().flat_map(|&character| pack.glyph(index, character)) {
            assert_eq!(glyph.expect("the index lists it").side(), pack.size());
        }
    }
});
