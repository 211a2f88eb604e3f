//! Any bytes as the glyph of a UFO, which then gives its parts to a new glyph.

#![no_main]

use fontgen_data::Region;
use fontgen_export::Ufo;
use fontgen_parts::{Library, Plan};
use std::fs;

fn plist(body: &str) -> String {
    format!("<?xml version='1.0' encoding='UTF-8'?><plist version='1.0'>{body}</plist>")
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("glyphs")).unwrap();
    let write = |name: &str, contents: &[u8]| fs::write(folder.path().join(name), contents).unwrap();
    write("metainfo.plist", plist("<dict><key>formatVersion</key><integer>2</integer></dict>").as_bytes());
    write("glyphs/contents.plist", plist("<dict><key>a</key><string>a.glif</string></dict>").as_bytes());
    write("glyphs/a.glif", bytes);
    let Ok(ufo) = Ufo::open(folder.path()) else { return };
    let library = Library::new(&['吕'], Region::Mainland, move |character| {
        ufo.outline(character, ufo.face().placement())
    });
    if let Some(composed) = Plan::new('品', Region::Mainland, &library).unwrap().compose() {
        assert!(composed.outline.to_path().is_finite());
    }
});
