//! Building and reading dataset packs.

use fontgen_data::{DataError, Face, Flaw, FontReport, Pack, PackJob, Split, characters_in, find_fonts};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

const BARS: &str = "tests/fonts/bars.ttf";
const FLAWED: &str = "tests/fonts/flawed-and-bars.ttc";

fn build(
    pack: &Path,
    fonts: &[impl AsRef<Path>],
    test_designs: &[String],
) -> Result<Vec<FontReport>, DataError> {
    let fonts = find_fonts(&Vec::from_iter(fonts.iter().map(|font| font.as_ref().to_owned())))?;
    let characters = characters_in("二三四五六七八九丂回겥甲乙丙丁戊己庚辛永");
    let mut reports = Vec::new();
    PackJob { size: 48, test_designs: test_designs.into(), ..PackJob::new(fonts, characters) }.build(
        pack,
        &AtomicBool::new(false),
        |report| reports.push(report),
    )?;
    Ok(reports)
}

fn scratch() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let pack = folder.path().join("new/fonts.pack");
    (folder, pack)
}

#[test]
fn a_pack_gives_back_what_was_rendered() {
    let (_folder, path) = scratch();
    build(&path, &[FLAWED, BARS], &["Bars".into()]).unwrap();
    let pack = Pack::open(&path).unwrap();
    let fonts = Vec::from_iter(
        pack.fonts().iter().map(|font| (font.name.as_str(), font.design.as_str(), font.split)),
    );
    assert_eq!(fonts, [("Flawed Regular", "Flawed", Split::Train), ("Bars Regular", "Bars", Split::Test)]);

    let characters = &pack.fonts()[1].characters;
    for (&character, rendered) in
        characters.iter().zip(Face::open(Path::new(BARS)).unwrap().render(characters, 48).unwrap())
    {
        assert_eq!(pack.glyph(1, character).unwrap(), Some(rendered.unwrap().glyph));
    }
    assert_eq!((characters.len(), pack.glyph(1, '永').unwrap()), (8, None));
}

#[test]
fn empty_and_junk_glyphs_are_left_out_and_reported() {
    let (_folder, path) = scratch();
    let reports = build(&path, &[FLAWED], &[]).unwrap();
    let [FontReport::Packed { glyphs: 8, flawed, .. }] = &reports[..] else { panic!("{reports:?}") };
    let placeholders = Vec::from_iter(characters_in("甲乙丙丁戊己庚辛"));
    let expected = [
        (Flaw::Empty, vec!['丂']),
        (Flaw::Oversized, vec!['겥']),
        (Flaw::Solid, vec!['回']),
        (Flaw::Placeholder, placeholders),
    ];
    assert_eq!(*flawed, expected.into());
    assert_eq!(
        Pack::open(&path).unwrap().fonts()[0].characters,
        Vec::from_iter(characters_in("二三四五六七八九"))
    );
}

#[test]
fn a_bad_font_is_skipped_in_a_folder_and_refused_alone() {
    let (folder, path) = scratch();
    let cut = folder.path().join("cut.TTF");
    fs::write(&cut, &fs::read(BARS).unwrap()[..500]).unwrap();
    fs::copy(BARS, folder.path().join("bars.ttf")).unwrap();
    fs::write(folder.path().join("._bars.ttf"), "resource fork").unwrap();

    assert!(build(&path, &[Path::new(BARS), &cut], &[]).unwrap_err().to_string().contains("cut.TTF"));
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 0);
    let reports = build(&path, &[folder.path()], &[]).unwrap();
    let [FontReport::Skipped(error), FontReport::Packed { .. }] = &reports[..] else { panic!("{reports:?}") };
    assert!(error.to_string().contains("cut.TTF"));
}

#[test]
fn a_table_gives_designs_and_holds_each_out_whole() {
    let (folder, path) = scratch();
    fs::copy(FLAWED, folder.path().join("two.ttc")).unwrap();
    let table = "\u{FEFF}Path\tFace Index\tDesign\tuse\tsplit\r\ntwo.ttc\t0\tone\than\ttrain\r\n\"two.ttc\"\t1\tone \t\ttest\r\n\t\t\t\t\r\n";
    let typed = table.replace("\ttrain", "").replace("test", "Test");
    for saved in [table.into(), typed.into(), Vec::from_iter(table.encode_utf16().flat_map(u16::to_le_bytes))]
    {
        fs::write(folder.path().join("fonts.tsv"), saved).unwrap();
        let reports = build(&path, &[folder.path()], &[]).unwrap();

        let pack = Pack::open(&path).unwrap();
        let fonts = Vec::from_iter(
            pack.fonts().iter().map(|font| (font.name.as_str(), font.design.as_str(), font.split)),
        );
        assert_eq!(fonts, [("Flawed Regular", "one", Split::Test), ("Bars Regular", "one", Split::Test)]);
        let FontReport::Packed { flawed, .. } = &reports[0] else { panic!("{reports:?}") };
        assert!(!flawed.contains_key(&Flaw::Oversized), "its Hangul is not used");
    }
}

#[test]
fn a_stopped_job_leaves_no_file() {
    let (_folder, path) = scratch();
    let fonts = find_fonts(&[BARS.into(), FLAWED.into()]).unwrap();
    let (job, stop) = (
        PackJob { size: 48, test_designs: Vec::new(), ..PackJob::new(fonts, characters_in("二")) },
        AtomicBool::new(false),
    );
    assert!(matches!(
        job.build(&path, &stop, |_| stop.store(true, Ordering::Relaxed)),
        Err(DataError::Stopped { .. })
    ));
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 0);
}

#[test]
fn mistakes_are_refused() {
    let (folder, path) = scratch();
    assert!(matches!(build(&path, &[BARS], &["Bras".into()]), Err(DataError::UnknownDesign { .. })));
    assert!(matches!(build(&path, &[folder.path()], &[]), Err(DataError::EmptyPack { .. })));
    let font = folder.path().join("bars.ttf");
    fs::copy(BARS, &font).unwrap();
    assert!(matches!(build(&font, &[folder.path()], &[]), Err(DataError::OutputIsInput { .. })));
    assert_eq!(fs::read(font).unwrap(), fs::read(BARS).unwrap());
}

#[test]
fn a_damaged_or_newer_pack_is_refused() {
    let (_folder, path) = scratch();
    build(&path, &[BARS], &[]).unwrap();
    let whole = fs::read(&path).unwrap();
    for length in 0..whole.len() {
        fs::write(&path, &whole[..length]).unwrap();
        assert!(matches!(Pack::open(&path), Err(DataError::Pack { .. })), "cut at {length}");
    }
    let with = |at: usize, byte: u8| {
        let mut bytes = whole.clone();
        bytes[at] ^= byte;
        fs::write(&path, bytes).unwrap();
        Pack::open(&path)
    };
    assert!(matches!(with(8, 3), Err(DataError::NewerPack { version: 2, .. })));
    assert!(matches!(with(30, 0xFF).unwrap().glyph(0, '七'), Err(DataError::Pack { .. })));
}
