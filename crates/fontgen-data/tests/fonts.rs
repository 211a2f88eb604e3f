//! Font files in every container. `tools/make_fixtures.py` builds them.

use fontgen_data::{DataError, FILL, Face, FontError, Sources};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::path::Path;

fn open(name: &str) -> Result<Face, DataError> {
    Face::open(&Path::new("tests/fonts").join(name))
}

#[test]
fn every_container_gives_the_same_glyphs() {
    let characters = ['二', '五', '九', '永'];
    let expected = open("bars.ttf").unwrap().render(&characters, 100).unwrap();
    assert_eq!(expected.iter().map(Option::is_some).collect::<Vec<_>>(), [true, true, true, false]);
    for name in
        ["bars.otf", "bars.woff", "bars.woff2", "flawed-and-bars.ttc#1", "variable.otf", "legacy-cmap.ttf"]
    {
        assert_eq!(open(name).unwrap().render(&characters, 100).unwrap(), expected, "{name}");
    }
}

#[test]
fn the_median_glyph_is_centred_and_fills_its_share() {
    let rendered = open("bars.ttf").unwrap().render(&['二'], 100).unwrap().remove(0).unwrap();
    let bounds = rendered.glyph.bounds().unwrap();
    assert!(
        (bounds.span() - FILL).abs() < 1e-4
            && bounds.centre().iter().all(|centre| (centre - 0.5).abs() < 1e-4)
    );
    // An upright of 80 × 4 pixels and two bars of 76 × 4.
    assert!((rendered.glyph.coverage().sum::<f32>() - 928.0).abs() < 4.0);
    let placement = rendered.placement;
    let found = [placement.left, placement.top, placement.size, placement.advance];
    assert!(found.iter().zip([0.0, 0.88, 1.0, 1.0]).all(|(a, b)| (a - b).abs() < 1e-4), "{placement:?}");
}

#[test]
fn descenders_and_dashes_are_not_clipped() {
    let face = Face::from_bytes(fontgen_assets_sources::SANS, 0).unwrap();
    for rendered in face.render(&['g', 'j', '|', '_', '—', '，'], 128).unwrap() {
        let bounds = rendered.unwrap().glyph.bounds().unwrap();
        assert!(bounds.left.min(bounds.top) > 0.0 && bounds.right.max(bounds.bottom) < 1.0, "{bounds:?}");
    }
}

#[test]
fn a_variable_font_names_its_instance() {
    assert_eq!(open("variable.otf").unwrap().instance().as_deref(), Some("wght 350"));
    assert_eq!(open("bars.otf").unwrap().instance(), None);
}

#[test]
fn an_empty_outline_counts_as_missing() {
    let face = open("flawed-and-bars.ttc").unwrap();
    assert!(face.mapped().any(|character| character == '丂'));
    assert!(!face.characters().unwrap().contains(&'丂'));
    assert_eq!(face.render(&['丂'], 64).unwrap(), [None]);
}

#[test]
fn later_sources_fill_the_gaps_of_earlier_ones() {
    let sources = Sources(vec![open("bars.ttf").unwrap(), open("flawed-and-bars.ttc").unwrap()]);
    let found = sources.render(&['甲', '二', '丂'], 32).unwrap();
    assert_eq!(
        found.iter().map(|found| Some(found.as_ref()?.0)).collect::<Vec<_>>(),
        [Some(1), Some(0), None]
    );
}

#[test]
fn what_is_not_a_whole_font_is_refused() {
    assert!(matches!(Face::from_bytes(b"<html>404</html>", 0), Err(FontError::NotAFont)));
    assert!(matches!(Face::from_bytes(b"", 0), Err(FontError::NotAFont)));
    let message = open("flawed-and-bars.ttc#2").unwrap_err().to_string();
    assert!(message.contains("flawed-and-bars.ttc") && message.contains("no face 2"), "{message}");
    for name in ["bars.ttf", "bars.otf", "bars.woff", "bars.woff2", "flawed-and-bars.ttc"] {
        let bytes = std::fs::read(Path::new("tests/fonts").join(name)).unwrap();
        let last = u32::from(name.ends_with("ttc"));
        for length in (4..bytes.len() - 4).step_by(13) {
            assert!(
                matches!(Face::from_bytes(&bytes[..length], last), Err(FontError::Damaged(_))),
                "{name} cut at {length}"
            );
        }
    }
}

#[test]
fn damaged_bytes_are_refused_or_drawn_within_the_canvas() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut refused = 0;
    for name in ["bars.ttf", "bars.otf", "bars.woff", "bars.woff2", "variable.otf"].repeat(80) {
        let mut bytes = std::fs::read(Path::new("tests/fonts").join(name)).unwrap();
        for _ in 0..4 {
            let at = random.random_range(0..bytes.len());
            bytes[at] = random.random();
        }
        match Face::from_bytes(&bytes, 0).and_then(|face| face.render(&['二', '九'], 32)) {
            Ok(glyphs) => {
                assert!(glyphs.iter().flatten().all(|rendered| rendered.placement.size.is_finite()))
            }
            Err(_) => refused += 1,
        }
    }
    assert!((50..350).contains(&refused), "{refused}");
}
