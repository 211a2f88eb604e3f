//! Glyphs from the user's own parts, and characters that only some sources have.

use fontgen_data::kurbo::Shape;
use fontgen_data::{Face, NamedSet, Observer, Reference, Region};
use fontgen_engine::export::{FamilyName, Font};
use fontgen_engine::parts::Library;
use fontgen_engine::{
    Adaptation, Catalog, Composed, Device, Donors, Draft, DrawOptions, Engine, GeneratedGlyph, LearnOptions,
    Model, Provenance, Reason, Session, SourceKind,
};
use fontgen_models::dg_font::DgFontConfig;
use std::sync::LazyLock;

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::bundled(Catalog::bundled(), &Device::flex()));

fn face(id: &str) -> &'static Face {
    ENGINE.catalog().get(id).unwrap().face()
}

fn references(characters: &str) -> Vec<Reference> {
    Reference::from_face(face("serif"), &Vec::from_iter(characters.chars()), 256).unwrap()
}

fn options() -> LearnOptions {
    LearnOptions { adaptation: Adaptation::with_steps(0), ..LearnOptions::default() }
}

fn learn(engine: &Engine, references: &[Reference], options: &LearnOptions) -> Session {
    engine.learn(references, options, &Observer::default()).unwrap()
}

fn draw(session: &Session, text: &str) -> Vec<GeneratedGlyph> {
    let drawn = session.draw(&Vec::from_iter(text.chars()), &DrawOptions::default(), &Observer::default());
    drawn.unwrap().into_iter().map(Result::unwrap).collect()
}

fn composed(glyph: &GeneratedGlyph) -> &Composed {
    let Provenance::Composed(composed) = &glyph.provenance else { panic!("{glyph:?}") };
    composed
}

#[test]
fn every_method_composes_from_fonts_and_from_pictures() {
    let config = DgFontConfig { size: 64, channels: 2, style_channels: 2, ..DgFontConfig::default() };
    let untrained = Engine::new(Model::DgFont(config.init(0, &Device::flex()).unwrap()), Catalog::bundled());
    let from_font = references("江地");
    let pictures =
        Vec::from_iter(from_font.iter().map(|own| Reference::new(own.character, own.raster.clone())));
    let real = face("serif").render(&['池'], 64).unwrap().remove(0).unwrap().glyph;
    for (engine, references) in [(&*ENGINE, &from_font), (&untrained, &from_font), (&*ENGINE, &pictures)] {
        let glyph = draw(&learn(engine, references, &options()), "池").remove(0);
        assert_eq!((&composed(&glyph).donors[..], composed(&glyph).sources.len()), (&['江', '地'][..], 0));
        assert!(glyph.finding.is_none() && glyph.raster.resized(64).correlation(&real) > 0.7);
    }

    let unused = learn(&ENGINE, &from_font, &LearnOptions { donors: Donors::None, ..options() });
    assert!(matches!(draw(&unused, "池")[0].provenance, Provenance::Generated(_)));
}

#[test]
fn a_part_that_the_font_lacks_is_drawn_once_for_all_its_characters() {
    let serif = face("serif");
    let library = Library::new(&['纪', '河', '悟'], Region::Mainland, |character| {
        serif.outline(character, serif.placement()).ok()?
    });
    let session = learn(
        &ENGINE,
        &references("纪河悟"),
        &LearnOptions { donors: Donors::Library(library.into()), ..options() },
    );
    // The part's contours come first. Another drawing of it would have other numbers of points.
    let points = |glyph: &GeneratedGlyph| Vec::from_iter(glyph.outline.contours()[..2].iter().map(Vec::len));
    let glyphs = [draw(&session, "记诃"), draw(&session, "语")].concat();
    for glyph in &glyphs {
        assert!((0.4..0.9).contains(&composed(glyph).own_share) && composed(glyph).sources.len() == 1);
        assert_eq!(points(glyph), points(&glyphs[0]));
    }

    let mut draft = Draft::new(Font::new(FamilyName::new("Draft").unwrap()), ENGINE.model());
    let areas = glyphs.iter().map(|glyph| glyph.outline.to_path().area());
    let own: f64 =
        areas.clone().zip(&glyphs).map(|(area, glyph)| area * f64::from(composed(glyph).own_share)).sum();
    let share = own / areas.sum::<f64>();
    draft.insert(glyphs.into_iter().map(Ok));
    assert!((f64::from(draft.own_share()) - share).abs() < 1e-3);
    assert_eq!(Vec::from_iter(draft.suggestions(3).iter().map(|next| next.completes)), [2]);
}

#[test]
fn own_parts_only_leaves_out_every_stroke_of_a_source() {
    let session = learn(&ENGINE, &references("江地纪"), &options());
    let mut draft = Draft::new(Font::new(FamilyName::new("Draft").unwrap()), ENGINE.model());
    let only = DrawOptions { own_parts_only: true, ..DrawOptions::default() };
    session.draw_into(&mut draft, &['池', '记', '永', 'A', '。'], &only, &Observer::default()).unwrap();
    assert_eq!(String::from_iter(draft.provenances().map(|(character, _)| character)), "池");
    assert_eq!(draft.omissions().filter(|omission| omission.reason == Reason::NoOwnParts).count(), 4);
    assert!(draft.sources().is_empty() && draft.to_font().copyright.is_empty());
}

#[test]
fn every_named_set_has_sources_and_a_rare_character_changes_no_other_glyph() {
    let coverage = ENGINE.catalog().coverage();
    for (name, set) in NamedSet::ALL {
        assert_eq!(String::from_iter(set.characters().difference(&coverage)), "", "{name}");
    }
    let references = references("永和江地");
    let alone = draw(&learn(&ENGINE, &references, &options()), "池家");
    let together = draw(&learn(&ENGINE, &references, &options()), "池家喆堃镕嘅髙𠮷囍");
    for (alone, together) in alone.iter().zip(&together) {
        assert!(
            alone.provenance == together.provenance && alone.raster.correlation(&together.raster) > 0.999
        );
    }
    assert!(together.iter().all(|glyph| glyph.finding.is_none()));
}

#[test]
fn hong_kong_and_korea_have_their_own_forms_in_the_style_s_kind() {
    for (region, id, other) in
        [(Region::HongKong, "serif-hk", "serif-tw"), (Region::Korea, "serif-kr", "serif-jp")]
    {
        let session = learn(
            &ENGINE,
            &references("永和天地"),
            &LearnOptions { region, donors: Donors::None, ..options() },
        );
        let own = *ENGINE.catalog().get(id).unwrap().coverage().first().unwrap();
        let ids = draw(&session, &format!("{own}山"))
            .into_iter()
            .map(|glyph| glyph.provenance.sources()[0].id().to_owned());
        assert_eq!(Vec::from_iter(ids), [id, other]);
    }
}

#[test]
fn a_fallback_source_gives_only_what_all_others_lack() {
    let mut font = Font::new(FamilyName::new("Fallback").unwrap());
    let (placement, shape) =
        (face("kai").placement(), face("kai").outline('水', face("kai").placement()).unwrap().unwrap());
    for character in ['山', '\u{E000}'] {
        font.insert(character, &shape, placement);
    }
    let catalog = Catalog::bundled().with_fallbacks([Face::from_bytes(&font.to_ttf().unwrap(), 0).unwrap()]);
    let session = learn(&Engine::bundled(catalog, &Device::flex()), &references("永和天地"), &options());
    let kinds = draw(&session, "山\u{E000}").into_iter().map(|glyph| glyph.provenance.sources()[0].kind());
    assert_eq!(Vec::from_iter(kinds), [SourceKind::Serif, SourceKind::Fallback]);
}

#[test]
fn a_user_s_source_font_decides_the_form() {
    let is_composed = |id: &str| {
        let engine = Engine::bundled(Catalog::bundled().with_own([face(id).clone()]), &Device::flex());
        matches!(
            draw(&learn(&engine, &references("村值"), &options()), "植")[0].provenance,
            Provenance::Composed(_)
        )
    };
    assert!(is_composed("sans") && !is_composed("sans-jp"));
}
