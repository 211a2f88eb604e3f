//! Glyphs as the papers' releases draw and keep them. `tools/make_release_pictures.py` draws the samples.

use fontgen_data::{
    DataError, Face, Framing, Glyph, Labelling, Pack, PackJob, Split, characters_in, find_fonts,
};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

const CHARACTERS: &str = "一口永国鬱";

fn kai() -> Face {
    Face::from_bytes(fontgen_assets_sources::KAI, 0).unwrap()
}

fn sample(release: &str, index: usize) -> PathBuf {
    let name = match release {
        "lf-font" => format!("{:04X}.png", u32::from(CHARACTERS.chars().nth(index).unwrap())),
        _ => format!("id_0/{index:04}.png"),
    };
    Path::new("tests/releases").join(release).join(name)
}

fn assert_alike(found: &Glyph, expected: &Glyph, pixels: f32, case: &str) {
    let [a, b] = [found, expected].map(|glyph| glyph.bounds().unwrap());
    let gaps = [a.left - b.left, a.top - b.top, a.right - b.right, a.bottom - b.bottom];
    assert!(gaps.iter().all(|gap| gap.abs() * found.side() as f32 <= pixels + 0.01), "{case}: {gaps:?}");
    let ink = |glyph: &Glyph| glyph.coverage().sum::<f32>();
    assert!((0.8..1.25).contains(&(ink(found) / ink(expected))), "{case}");
}

#[test]
fn each_framing_draws_as_its_release_does_with_pillow() {
    let framings = [
        ("lf-font", Framing::LfFont),
        ("dg-font", Framing::DgFont { em: 0.625 }),
        ("cf-font", Framing::CfFont { em: 0.625 }),
    ];
    for (release, framing) in framings {
        for (index, character) in CHARACTERS.chars().enumerate() {
            let picture = image::open(sample(release, index)).unwrap().into_luma8();
            let (side, case) = (picture.width() as usize, format!("{release}: {character}"));
            let expected = Glyph::new(side, picture.iter().map(|grey| !grey).collect());
            let draw = |face: Face, side| face.render(&[character], side).unwrap().remove(0).unwrap();
            let (framed, usual) = (draw(kai().framed(framing).unwrap(), side), draw(kai(), 384));
            assert_alike(&framed.glyph, &expected, 1.0, &case);
            assert_alike(
                &usual.glyph.reframed(usual.placement, framed.placement, side),
                &framed.glyph,
                1.0,
                &case,
            );
        }
    }
}

/// Two folders of DG-Font's pictures, under the names that `name` gives.
fn folders(name: impl Fn(usize, char) -> String) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for font in ["id_0", "id_10"].map(|font| root.path().join("fonts").join(font)) {
        fs::create_dir_all(&font).unwrap();
        fs::write(font.join("Thumbs.db"), "").unwrap();
        for (index, character) in CHARACTERS.chars().enumerate() {
            fs::copy(sample("dg-font", index), font.join(name(index, character))).unwrap();
        }
    }
    root
}

fn pack(root: &Path, labelling: &Labelling) -> Result<Pack, DataError> {
    let (fonts, path) = (find_fonts(&[root.join("fonts")])?, root.join("fonts.pack"));
    let job = PackJob {
        size: 64,
        test_designs: vec!["id_10".into()],
        ..PackJob::new(fonts, characters_in(CHARACTERS))
    };
    job.build_labelled(labelling, &path, &AtomicBool::new(false), |_| {})?;
    Pack::open(&path)
}

fn numbered(root: &Path, text: &str) -> Result<Pack, DataError> {
    fs::write(root.join("characters.txt"), text).unwrap();
    pack(root, &Labelling::Numbered(root.join("characters.txt")))
}

#[test]
fn picture_folders_give_the_glyphs_of_their_font() {
    let named = pack(folders(|_, character| format!("{character}.png")).path(), &Labelling::Named).unwrap();
    let fonts = Vec::from_iter(named.fonts().iter().map(|font| (font.name.as_str(), font.split)));
    assert_eq!(fonts, [("id_0", Split::Train), ("id_10", Split::Test)]);
    for character in CHARACTERS.chars() {
        let expected = kai().render(&[character], 64).unwrap().remove(0).unwrap().glyph;
        // Five glyphs give only a rough median.
        assert_alike(&named.glyph(1, character).unwrap().unwrap(), &expected, 4.0, &character.to_string());
    }

    let root = folders(|index, _| format!("{index:04}.png"));
    for text in [CHARACTERS.to_owned(), format!("{CHARACTERS}\n"), format!("\u{FEFF}{CHARACTERS}\r\n")] {
        assert_eq!(numbered(root.path(), &text).unwrap().fingerprint(), named.fingerprint(), "{text:?}");
    }
    let unlabelled = pack(root.path(), &Labelling::Unlabelled).unwrap();
    assert_eq!(
        unlabelled.glyph(0, Pack::UNLABELLED.clone().nth(2).unwrap()).unwrap(),
        named.glyph(0, '永').unwrap()
    );
}

#[test]
fn a_missing_picture_shifts_no_label_and_a_line_end_is_no_character() {
    let root = folders(|index, _| format!("{index:04}.png"));
    fs::remove_file(root.path().join("fonts/id_0/0001.png")).unwrap();
    let pack = numbered(root.path(), "一口永国\n").unwrap();
    assert_eq!(pack.fonts()[0].characters, ['一', '国', '永']);
    assert_eq!(pack.fonts()[1].characters, ['一', '口', '国', '永']);
}

#[test]
fn labels_that_may_be_wrong_are_refused() {
    let root = folders(|index, _| format!("{index:04}.png"));
    assert!(matches!(pack(root.path(), &Labelling::Named), Err(DataError::UnlabelledInFolder { .. })));
    for text in ["一口永国", "一口永国鬱字", "一\n口\n永\n国\n鬱"] {
        assert!(
            matches!(numbered(root.path(), text), Err(DataError::OtherLabels { pictures: 5, .. })),
            "{text}"
        );
    }
    fs::write(root.path().join("fonts/id_0/0002.png"), "cut").unwrap();
    assert!(numbered(root.path(), CHARACTERS).unwrap_err().to_string().contains("0002.png"));
    assert!(!root.path().join("fonts.pack").exists());
}

#[test]
fn pictures_beside_font_files_are_not_fonts() {
    let root = folders(|_, character| format!("{character}.png"));
    fs::copy("tests/fonts/bars.ttf", root.path().join("fonts/bars.ttf")).unwrap();
    assert_eq!(find_fonts(&[root.path().join("fonts")]).unwrap().len(), 1);
}

#[test]
fn folders_of_one_name_stay_different_designs() {
    let roots = [(); 2].map(|()| folders(|_, character| format!("{character}.png")));
    let fonts = find_fonts(&roots.each_ref().map(|root| root.path().to_owned())).unwrap();
    assert_eq!(
        std::collections::BTreeSet::from_iter(fonts.into_iter().filter_map(|font| font.design)).len(),
        4
    );
}
