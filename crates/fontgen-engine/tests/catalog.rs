//! The catalogue of sources. This is one test, because a process unpacks each bundled font only once.

use fontgen_data::{CharSet, Observer, Reference, Region};
use fontgen_engine::{Adaptation, Catalog, Device, Donors, DrawOptions, Engine, LearnOptions, SourceKind};

fn unpacked() -> Vec<String> {
    let catalog = Catalog::bundled();
    catalog
        .sources()
        .iter()
        .filter(|source| source.is_unpacked())
        .map(|source| source.id().to_owned())
        .collect()
}

#[test]
fn a_font_is_unpacked_when_it_is_first_needed_and_has_what_its_entry_says() {
    let engine = Engine::bundled(Catalog::bundled(), &Device::flex());
    assert!(engine.catalog().coverage().contains(&'们') && unpacked().is_empty());

    let serif = &fontgen_models::bundled_sources().0[1];
    let references = Reference::from_face(serif, &['永', '和', '天', '地'], 128).unwrap();
    let options = LearnOptions {
        adaptation: Adaptation::with_steps(0),
        region: Region::Taiwan,
        donors: Donors::None,
        ..Default::default()
    };
    let observer = Observer::default();
    let session = engine.learn(&references, &options, &observer).unwrap();
    let ids = Vec::from_iter(session.sources().iter().map(|source| source.id()));
    assert_eq!(
        ids,
        [
            "serif-tw", "sans-tw", "rare-tw", "serif", "sans", "rare-cn", "kai", "rare-jp", "rare-hk",
            "rare-kr"
        ]
    );
    session.draw(&['們', '😀'], &DrawOptions::default(), &observer).unwrap();
    assert_eq!(unpacked(), ["sans-tw", "serif-tw"]);

    // Taiwan's fonts lack a simplified character, which comes from the mainland's font of the same kind.
    let simplified = session.draw(&['们'], &DrawOptions::default(), &observer).unwrap().remove(0).unwrap();
    let source = simplified.provenance.sources()[0].clone();
    assert_eq!((source.kind(), source.region()), (SourceKind::Serif, Some(Region::Mainland)));
    assert_eq!(unpacked(), ["serif", "sans-tw", "serif-tw"]);

    // A large font is unpacked only for a rare character.
    session.draw(&['喆'], &DrawOptions::default(), &observer).unwrap().remove(0).unwrap();
    assert_eq!(unpacked(), ["serif", "sans-tw", "serif-tw", "rare-cn"]);

    for source in engine.catalog().sources() {
        assert!(*source.coverage() == CharSet::from_iter(source.face().mapped()), "{source:?}");
        assert!(
            source.face().licence().unwrap().contains("Open Font License")
                && source.licence() == Some("OFL-1.1")
        );
    }
}
