//! Character sets and lists.

use fontgen_data::{CharSet, DataError, NamedSet, Region, Script, characters_in, characters_in_file};

fn from_file(bytes: &[u8]) -> Result<CharSet, DataError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    characters_in_file(file.path())
}

#[test]
fn sets_have_their_standards_sizes() {
    let sizes = NamedSet::ALL.map(|(_, set)| set.characters().len());
    assert_eq!(sizes[..7], [6763, 5401, 6355, 2350, 11172, 169, 94]);
    // GBK, Big5, the hanja and Extension A. JIS X 0213 also has 仝, which JIS X 0208 counts as a symbol.
    assert_eq!([8, 9, 11, 12, 13].map(|set| sizes[set]), [20_923, 13_053, 10_051, 4888, 6582]);
    assert!(
        characters_in("嘅咗喺").is_subset(&NamedSet::Hkscs.characters()) && (4400..4700).contains(&sizes[10])
    );
    assert!(NamedSet::Punctuation.characters().iter().all(|&character| Script::of(character).is_none()));
}

#[test]
fn names_ignore_case_and_hyphens() {
    for name in ["GB2312", "gb-2312", "gb2312", " GB_2312"] {
        assert_eq!(name.parse::<NamedSet>().unwrap(), NamedSet::Gb2312);
    }
    assert_eq!("JIS X 0208".parse::<NamedSet>().unwrap(), NamedSet::Jis0208);
    assert!("gb12345".parse::<NamedSet>().unwrap_err().to_string().contains("gb2312, big5"));
}

#[test]
fn a_national_set_can_set_a_sentence() {
    assert!(characters_in("他说：“3.5 元，OK？”——《书》…").is_subset(&NamedSet::Gb2312.for_sentences()));
    assert!(characters_in("「ラーメン、ください。」").is_subset(&NamedSet::Jis0208.for_sentences()));
    assert_eq!(NamedSet::Kana.for_sentences(), NamedSet::Kana.characters());
}

#[test]
fn each_named_set_has_its_own_region() {
    let regions = [
        (Region::Mainland, "gb2312 gbk ext-a"),
        (Region::Taiwan, "big5 big5-full"),
        (Region::HongKong, "hkscs"),
        (Region::Japan, "jis0208 jis0213"),
        (Region::Korea, "ks2350 hangul hanja"),
    ];
    for (region, names) in regions {
        for name in names.split(' ') {
            assert_eq!(
                Region::usual_for(&name.parse::<NamedSet>().unwrap().for_sentences()),
                region,
                "{name}"
            );
        }
    }
}

#[test]
fn samples_pick_their_own_national_set() {
    let cases = [
        ("永道", NamedSet::Gb2312),
        ("永說這", NamedSet::Big5),
        ("永あ", NamedSet::Jis0208),
        ("한글", NamedSet::Ks2350),
        ("國", NamedSet::Big5),
        ("直骨海あ", NamedSet::Gb2312),
        ("直骨海們", NamedSet::Gb2312),
        ("海們國這あ", NamedSet::Big5),
    ];
    for (samples, set) in cases {
        assert_eq!(NamedSet::usual_for(&characters_in(samples)), set);
    }
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let expected = CharSet::from(['永', '和', '한', '𠮷', '\u{F900}']);
    let text = "永 和\r\n\t永\u{3000}\u{1112}\u{1161}\u{11AB}\u{200B}𠮷\u{E0100}\u{F900}\r\n";
    let with_mark = format!("\u{FEFF}{text}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(with_mark.encode_utf16().flat_map(bytes));
    for bytes in [text.into(), with_mark.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(from_file(&bytes).unwrap(), expected);
    }
}

#[test]
fn a_legacy_encoding_is_refused_by_name() {
    let unmarked_utf16 = Vec::from_iter("一 二\n".encode_utf16().flat_map(u16::to_le_bytes));
    let legacy = [encoding_rs::GBK, encoding_rs::SHIFT_JIS, encoding_rs::BIG5]
        .map(|e| e.encode("永和天地").0.into_owned());
    for bytes in legacy.into_iter().chain([unmarked_utf16]) {
        assert!(from_file(&bytes).unwrap_err().to_string().contains("encoding is not UTF-8"));
    }
}

#[test]
fn only_punctuation_and_symbols_are_marks() {
    assert!("，。「·-%℃□".chars().all(fontgen_data::is_mark));
    assert!(!"永あ한A8々〇⺡⽔㇏\u{E000}\u{F0000}".chars().any(fontgen_data::is_mark));
}
