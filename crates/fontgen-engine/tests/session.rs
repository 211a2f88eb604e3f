//! Sessions and drafts, with the bundled model.

use fontgen_data::{Face, Glyph, NamedSet, Observer, Progress, Reference, Stage, spread};
use fontgen_engine::export::{FamilyName, Font};
use fontgen_engine::{
    Adaptation, Catalog, Device, Donors, Draft, DrawOptions, Engine, EngineError, GeneratedGlyph,
    LearnOptions, Omission, Provenance, Reason, Session,
};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::bundled(Catalog::bundled(), &Device::flex()));

fn face(id: &str) -> &'static Face {
    ENGINE.catalog().get(id).unwrap().face()
}

fn references(id: &str) -> Vec<Reference> {
    Reference::from_face(face(id), &Vec::from_iter("永和道家".chars()), 128).unwrap()
}

fn options(steps: usize) -> LearnOptions {
    LearnOptions { adaptation: Adaptation::with_steps(steps), ..LearnOptions::default() }
}

fn learn(references: &[Reference]) -> Session {
    ENGINE.learn(references, &options(0), &Observer::default()).unwrap()
}

fn draw(session: &Session, characters: &[char], options: &DrawOptions) -> Vec<GeneratedGlyph> {
    session.draw(characters, options, &Observer::default()).unwrap().into_iter().map(Result::unwrap).collect()
}

fn new_draft() -> Draft {
    Draft::new(Font::new(FamilyName::new("Draft").unwrap()), ENGINE.model())
}

#[test]
fn a_session_outlives_its_inputs_and_draws_the_same_glyph_on_any_thread_and_in_any_company() {
    let session = Arc::new(learn(&references("kai")));
    let characters = Vec::from_iter("字体A，林한あ鬱天地".chars());
    let together = draw(&session, &characters, &DrawOptions::default());
    let threads = characters.iter().map(|&character| {
        let session = session.clone();
        std::thread::spawn(move || draw(&session, &[character], &DrawOptions::default()).remove(0))
    });
    for (thread, expected) in Vec::from_iter(threads).into_iter().zip(together) {
        let alone = thread.join().unwrap();
        assert!(!alone.outline.contours().is_empty());
        assert!(
            (alone.outline, alone.placement) == (expected.outline, expected.placement),
            "{}",
            alone.character
        );
    }
}

#[test]
fn a_draft_replaces_glyphs_and_its_account_follows() {
    let observer = Observer::default();
    let kai = references("kai");
    let [from_kai, from_serif] = [&kai, &references("serif")].map(|references| learn(references));
    let sources = |draft: &Draft| Vec::from_iter(draft.sources().iter().map(|source| source.id().to_owned()));

    let mut draft = new_draft();
    from_serif.draw_into(&mut draft, &['永', '字', '😀'], &DrawOptions::default(), &observer).unwrap();
    assert_eq!(sources(&draft), ["serif"]);
    assert_eq!(Vec::from_iter(draft.omissions()), [Omission::new('😀', Reason::NoSource)]);
    assert!(draft.to_font().copyright.contains("Adobe"));

    draft.insert(from_kai.draw(&['字'], &DrawOptions::default(), &observer).unwrap());
    draft.insert(from_kai.finish_references(&[&kai[0]], &observer).unwrap().into_iter().map(Ok));
    draft.insert([Err(Omission::new('字', Reason::NoSource))]);
    assert_eq!(
        (sources(&draft), draft.character_count(), draft.omissions().count()),
        (vec!["kai".into()], 2, 1)
    );
    assert!(draft.provenances().any(|found| found == ('永', &Provenance::Reference)));

    // Nothing of the replaced glyphs is left in the file.
    let mut direct = new_draft();
    direct.insert(from_kai.finish_references(&[&kai[0]], &observer).unwrap().into_iter().map(Ok));
    direct.insert(from_kai.draw(&['字'], &DrawOptions::default(), &observer).unwrap());
    assert!(draft.to_font().to_ttf().unwrap() == direct.to_font().to_ttf().unwrap());
}

#[test]
fn cancelling_stops_at_the_next_report_and_leaves_the_session_usable() {
    let flag = Arc::new(AtomicBool::new(false));
    let mut heard = Vec::new();
    let cancel_at = |stage: Stage, done: usize, heard: &mut Vec<Progress>, progress: Progress| {
        heard.push(progress);
        flag.store(progress.stage == stage && progress.done == done, Ordering::Relaxed);
    };
    let observer =
        Observer::new(|progress| cancel_at(Stage::Adapting, 2, &mut heard, progress)).with_flag(&flag);
    assert!(matches!(
        ENGINE.learn(&references("kai"), &options(1000), &observer),
        Err(EngineError::Cancelled(_))
    ));
    drop(observer);
    assert_eq!(heard.len(), 2);

    flag.store(false, Ordering::Relaxed);
    let session = learn(&references("kai"));
    let observer =
        Observer::new(|progress| cancel_at(Stage::Drawing, 256, &mut heard, progress)).with_flag(&flag);
    let mut draft = new_draft();
    let all = Vec::from_iter(NamedSet::Gb2312.characters());
    let result = session.draw_into(&mut draft, &all, &DrawOptions::default(), &observer);
    assert!(matches!(result, Err(EngineError::Cancelled(_))) && draft.character_count() == 256);
    assert!(matches!(
        session.draw(&['字'], &DrawOptions::default(), &observer),
        Err(EngineError::Cancelled(_))
    ));
    assert_eq!(draw(&session, &['字'], &DrawOptions::default()).len(), 1);
}

#[test]
fn references_that_teach_nothing_are_refused() {
    let refusal = |characters: &str| {
        let references =
            characters.chars().map(|character| Reference::new(character, references("kai").remove(0).raster));
        ENGINE.learn(&Vec::from_iter(references), &options(0), &Observer::default()).unwrap_err()
    };
    assert!(
        matches!(refusal(""), EngineError::NoLetters) && matches!(refusal("A，"), EngineError::NoLetters)
    );
    assert!(matches!(refusal("A𠀀"), EngineError::UnknownReferences(unknown) if unknown == "𠀀"));
    let no_sources = Engine::new(ENGINE.model().clone(), Catalog::default());
    assert!(no_sources.learn(&references("kai"), &options(0), &Observer::default()).is_err());
}

/// Each stroke is `radius` pixels wider on every side.
fn bolder(glyph: &Glyph, radius: usize) -> Glyph {
    let side = glyph.side();
    let near = |at: usize| at.saturating_sub(radius)..side.min(at + radius + 1);
    let ink = |at: usize| {
        near(at / side).flat_map(|y| near(at % side).map(move |x| glyph.ink()[y * side + x])).max()
    };
    Glyph::new(side, (0..side * side).filter_map(ink).collect())
}

#[test]
fn a_glyph_that_fails_the_check_is_drawn_again_and_the_better_attempt_is_kept() {
    // Simple references in a very bold pen, which clogs dense characters.
    let simple = Reference::from_face(face("serif"), &Vec::from_iter("人大口山小中".chars()), 128).unwrap();
    let bold = Vec::from_iter(simple.iter().map(|own| Reference::new(own.character, bolder(&own.raster, 5))));
    let session = ENGINE
        .learn(&bold, &LearnOptions { donors: Donors::None, ..options(0) }, &Observer::default())
        .unwrap();
    let characters = Vec::from_iter(spread(&Vec::from_iter(NamedSet::Gb2312.characters()), 200).copied());
    let first = draw(&session, &characters, &DrawOptions { check: false, ..DrawOptions::default() });
    let last = draw(&session, &characters, &DrawOptions::default());

    let severity = |glyph: &GeneratedGlyph| {
        session.check(glyph.character, &glyph.raster).unwrap().map_or(0.0, |found| found.severity)
    };
    let mut mended = 0;
    for (first, last) in first.iter().zip(&last) {
        assert_eq!(severity(last), last.finding.map_or(0.0, |found| found.severity));
        if let Provenance::Redrawn(_) = last.provenance {
            assert!(severity(last) < severity(first) && last.outline != first.outline, "{}", last.character);
            mended += usize::from(last.finding.is_none());
        } else {
            assert!(last.raster == first.raster, "{}", last.character);
        }
    }
    assert!(mended >= 3, "{mended} were mended");
}
