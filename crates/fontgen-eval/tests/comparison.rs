//! Two folders or two fonts.

use fontgen_data::{Glyph, Sheet, characters_in};
use fontgen_eval::{Comparison, Metric};
use std::fs;
use tempfile::TempDir;

/// Flat pictures: each has a path, a side and an ink value.
fn folders(pictures: &[(&str, usize, u8)]) -> (TempDir, Comparison) {
    let folder = tempfile::tempdir().unwrap();
    for &(path, side, ink) in pictures {
        Sheet::of(&Glyph::new(side, vec![ink; side * side])).save(&folder.path().join(path)).unwrap();
    }
    let comparison = Comparison::new(folder.path().join("made"), folder.path().join("real"));
    (folder, comparison)
}

fn l1(comparison: &Comparison) -> f64 {
    comparison.run(|_| {}).unwrap().tables[0].rows[0].scores[&Metric::L1].mean
}

#[track_caller]
fn assert_refused(comparison: &Comparison, cause: &str) {
    let message = comparison.run(|_| {}).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn subfolders_are_fonts_that_count_equally_and_names_pair_by_character() {
    let (folder, mut comparison) = folders(&[
        ("made/a/永.png", 32, 255),
        ("real/a/U+6C38.png", 32, 0),
        ("made/b/永.png", 32, 51),
        ("real/b/6c38.PNG", 32, 0),
        ("made/b/0001.png", 32, 7),
        ("real/b/0001.png", 32, 7),
    ]);
    ["made/.DS_Store", "made/a/._永.png", "real/b/notes.txt"]
        .iter()
        .for_each(|junk| fs::write(folder.path().join(junk), "x").unwrap());
    assert!((l1(&comparison) - (1.0 + 0.1) / 2.0).abs() < 1e-9);
    comparison.characters = Some(characters_in("永"));
    assert!((l1(&comparison) - (1.0 + 0.2) / 2.0).abs() < 1e-9);
    comparison.characters = Some(characters_in("永水"));
    assert_refused(&comparison, "lacks 1 of the characters, such as 水");
}

#[test]
fn folders_that_do_not_match_are_refused() {
    for (extra, cause) in [
        (&[("made/2.png", 32, 0)][..], "2.png, have no namesake"),
        (&[("real/other/1.png", 32, 0)], "1.png, have no namesake"),
        (&[("made/U+0031.png", 32, 0)], "stands for the same glyph"),
        (&[("made/2.png", 64, 0), ("real/2.png", 32, 0)], "is 64 px, and the other pictures are 32 px"),
    ] {
        assert_refused(&folders(&[&[("made/1.png", 32, 0), ("real/1.png", 32, 0)], extra].concat()).1, cause);
    }
    let (folder, mut comparison) = folders(&[("made/1.png", 64, 51), ("real/1.png", 32, 0)]);
    comparison.size = Some(48);
    assert!((l1(&comparison) - 0.2).abs() < 1e-9);
    comparison.size = Some(8);
    assert_refused(&comparison, "from 32 to 512");
    comparison.size = None;
    Sheet::new(32, 40).save(&folder.path().join("made/1.png")).unwrap();
    assert_refused(&comparison, "32 × 40");
    comparison.generated = folder.path().join("made/1.png");
    assert_refused(&comparison, "one is a folder");
    comparison.generated = folder.path().join("nothing");
    assert_refused(&comparison, "cannot be read");
}

#[test]
fn two_fonts_are_scored_on_the_chosen_characters() {
    let folder = tempfile::tempdir().unwrap();
    let [sans, serif] = ["sans", "serif"].map(|name| folder.path().join(name));
    fs::write(&sans, fontgen_assets_sources::SANS).unwrap();
    fs::write(&serif, fontgen_assets_sources::SERIF).unwrap();
    let mut comparison = Comparison::new(&sans, &serif);
    comparison.characters = Some(characters_in("永한"));
    let glyphs = Vec::from_iter(
        fontgen_models::bundled_sources().0.iter().map(|face| face.render(&['永', '한'], 128).unwrap()),
    );
    let [han, hangul] = [0, 1].map(|at| {
        fontgen_eval::l1(&glyphs[0][at].as_ref().unwrap().glyph, &glyphs[1][at].as_ref().unwrap().glyph)
    });
    assert!(han > 0.05 && (l1(&comparison) - han.midpoint(hangul)).abs() < 1e-9);
    let kai = folder.path().join("kai");
    fs::write(&kai, fontgen_assets_sources::KAI).unwrap();
    let mut comparison = Comparison::new(&sans, &kai);
    comparison.characters = Some(characters_in("永뷁"));
    assert_refused(&comparison, "kai lacks 1 of the characters, such as 뷁");
}
