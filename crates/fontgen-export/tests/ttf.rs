//! Written fonts, read back by skrifa. `tests/external/check_font.py` at the root adds OTS, FreeType and a browser.

use fontgen_data::Outline;
use fontgen_data::{CharSet, Glyph, NamedSet, Placement};
use fontgen_export::{ExportError, FamilyName, Font, trace};
use rand::{SeedableRng, rngs::ChaCha8Rng, seq::IteratorRandom};
use skrifa::raw::TableProvider;
use skrifa::raw::tables::cmap::CmapSubtable;
use skrifa::{FontRef, MetadataProvider, string::StringId};

const EM: Placement = Placement { left: 0.0, top: 0.88, size: 1.0, advance: 1.0 };

fn font_of(name: &str, characters: impl IntoIterator<Item = char>) -> Font {
    let (mut font, square) =
        (Font::new(FamilyName::new(name).unwrap()), trace(&Glyph::new(8, vec![255; 64])));
    characters.into_iter().for_each(|character| assert!(font.insert(character, &square, EM)));
    font
}

/// The (code point, glyph) pairs of Windows's format 4 and format 12 subtables.
fn mappings(ttf: &[u8]) -> [Vec<(u32, u32)>; 2] {
    let cmap = FontRef::new(ttf).unwrap().cmap().unwrap();
    [2, 3].map(|record| {
        let pairs: Vec<_> = match cmap.encoding_records()[record].subtable(cmap.offset_data()).unwrap() {
            CmapSubtable::Format4(table) => table.iter().collect(),
            CmapSubtable::Format12(table) => table.iter().collect(),
            _ => panic!("an unexpected format"),
        };
        pairs
            .into_iter()
            .map(|(code, glyph)| (code, glyph.to_u32()))
            .filter(|&(_, glyph)| glyph != 0)
            .collect()
    })
}

#[test]
fn both_cmaps_hold_scattered_characters() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for count in [1, 300, 9000, 20_000] {
        let mut characters = CharSet::from_iter(('㐀'..='鿿').sample(&mut random, count));
        characters.extend(['A', '\u{FFFD}', '𠮷']);
        let [basic, full] = mappings(&font_of("Scattered", characters.clone()).to_ttf().unwrap());
        characters.extend([' ', '\u{A0}', '\u{3000}']);
        assert_eq!(full, Vec::from_iter(characters.iter().map(|&character| u32::from(character)).zip(1..)));
        assert_eq!(basic, full[..full.len() - 1]);
    }
}

#[test]
fn format_4_is_cut_short_and_not_dropped_when_it_cannot_hold_all() {
    let [basic, full] = mappings(&font_of("Sparse", ('\u{3400}'..='\u{D7A3}').step_by(2)).to_ttf().unwrap());
    assert!(basic.len() > 16_000 && full.len() > 20_000 && full.starts_with(&basic));
}

#[test]
fn a_blank_outline_gets_no_code_point() {
    let mut font = font_of("Blank", ['永']);
    assert!(!font.insert('白', &Outline::default(), EM));
    assert_eq!(FontRef::new(&font.to_ttf().unwrap()).unwrap().charmap().map('白'), None);
}

#[test]
fn the_glyph_limit_is_exact() {
    let mut font = font_of("Full", ('\u{20000}'..).take(Font::MAX_CHARACTERS));
    assert_eq!(FontRef::new(&font.to_ttf().unwrap()).unwrap().maxp().unwrap().num_glyphs(), u16::MAX);
    font.insert('永', &trace(&Glyph::new(8, vec![255; 64])), EM);
    assert!(matches!(font.to_ttf(), Err(ExportError::TooManyCharacters(_))));
}

#[test]
fn any_family_name_stays_text_and_gets_its_own_postscript_name() {
    let mut seen = std::collections::BTreeSet::new();
    for name in ["My Hand", "我的字", "你的字", "\"a\" <b>/c 𠮷", "a b c", "%(x)[y]", &"long".repeat(25)]
    {
        let ttf = font_of(name, ['永']).to_ttf().unwrap();
        let string =
            |id| FontRef::new(&ttf).unwrap().localized_strings(id).english_or_first().unwrap().to_string();
        let postscript = string(StringId::POSTSCRIPT_NAME);
        assert_eq!(string(StringId::FAMILY_NAME), name);
        assert!(
            postscript.len() <= 63
                && postscript.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        );
        assert!(seen.insert(postscript));
    }
    assert!(["", "  ", "a\0b", &"x".repeat(101)].iter().all(|name| FamilyName::new(name).is_err()));
}

#[test]
fn code_pages_follow_the_characters() {
    let pages = |characters: CharSet| {
        let ttf = font_of("Pages", characters).to_ttf().unwrap();
        FontRef::new(&ttf).unwrap().os2().unwrap().ul_code_page_range_1().unwrap() >> 17
    };
    let sets = [NamedSet::Jis0208, NamedSet::Gb2312, NamedSet::Ks2350, NamedSet::Big5];
    assert_eq!(sets.map(|set| pages(set.for_sentences())), [1, 2, 4, 8]);
    assert_eq!([pages(['们'].into()), pages(['A'].into())], [2, 0]);
}
