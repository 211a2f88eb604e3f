//! The built-in components, and users' tables.

use fontgen_data::{DataError, Decomposition, NamedSet};
use std::collections::BTreeSet;
use std::fs;
use unicode_normalization::UnicodeNormalization;

fn read(table: impl AsRef<[u8]>, primals: Option<&str>) -> Result<Decomposition, DataError> {
    let folder = tempfile::tempdir().unwrap();
    let [table_path, primals_path] = ["table.json", "primals.json"].map(|name| folder.path().join(name));
    fs::write(&table_path, table).unwrap();
    fs::write(&primals_path, primals.unwrap_or_default()).unwrap();
    Decomposition::read(&table_path, primals.map(|_| primals_path.as_path()))
}

#[test]
fn every_national_set_is_covered_by_a_few_hundred_components() {
    let table = Decomposition::built_in();
    for set in [NamedSet::Gb2312, NamedSet::Big5, NamedSet::Jis0208, NamedSet::Hangul] {
        let missing =
            String::from_iter(set.characters().into_iter().filter(|&c| table.components(c).is_empty()));
        assert_eq!(missing, "", "{set:?}");
    }
    assert_eq!(table.count(), 67 + 335);
    let parts = |text: &str| Vec::from_iter(text.chars().flat_map(|c| table.components(c)).copied());
    assert_eq!((parts("清"), parts("品")), (parts("氵青"), parts("口口口")));
}

#[test]
fn hangul_splits_as_unicode_normalisation_does() {
    let (table, mut seen) = (Decomposition::built_in(), BTreeSet::new());
    for syllable in NamedSet::Hangul.characters() {
        let ids = syllable.nfd().zip([(0x1100, 0), (0x1161, 19), (0x11A8, 40)]);
        let ids = Vec::from_iter(ids.map(|(jamo, (first, start))| jamo as u16 - first + start));
        assert_eq!(table.components(syllable), ids, "{syllable}");
        seen.extend(ids);
    }
    assert_eq!(seen.len(), 67);
}

#[test]
fn both_official_forms_give_one_table_however_they_are_saved() {
    let standalone = read(r#"{"6797": [1, 1], "20BB7": [2, 0]}"#, None).unwrap();
    assert_eq!((standalone.components('林'), standalone.components('𠮷')), (&[1, 1][..], &[2, 0][..]));
    let (unified, primals) =
        (r#"{"林": ["木", "木"], "\ud842\udfb7": ["土", "口"]}"#, Some(r#"["口", "木", "土"]"#));
    assert_eq!(read(unified, primals).unwrap(), standalone);
    assert_eq!(read(r#"{"林": [1, 1], "20bb7": [2, 0]}"#, None).unwrap(), standalone);

    let as_notepad = format!("\u{FEFF}{}\r\n", unified.replace(", ", ",\r\n"));
    assert_eq!(read(&as_notepad, primals).unwrap(), standalone);
    assert_eq!(
        read(Vec::from_iter(as_notepad.encode_utf16().flat_map(u16::to_le_bytes)), primals).unwrap(),
        standalone
    );
    assert_eq!(Decomposition::from_bytes(&standalone.to_bytes()), Some(standalone));
}

#[test]
fn a_bad_table_is_refused_with_the_cause() {
    let cases = [
        (r#"{"林": ["木"]}"#, None, "primals.json is needed"),
        (r#"{"林": ["木"]}"#, Some(r#"["口"]"#), "木 is not a primal"),
        (r#"{"林": ["木"]}"#, Some(r#"{"口": 0}"#), "primals.json: "),
        (r#"{"森林": [0]}"#, None, "`森林` is neither"),
        (r#"{"林": [-1]}"#, None, "a component's number"),
        (r#"["口", "木"]"#, None, "expected a map"),
        (r#"{"林": []}"#, None, "no components"),
    ];
    for (table, primals, cause) in cases {
        let message = read(table, primals).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
