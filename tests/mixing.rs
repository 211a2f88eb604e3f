//! Interpolation, pseudo labels and other scripts, with the bundled model and those in `models/`.

use fontgen_data::{Face, Glyph, Observer, Reference, Sheet};
use fontgen_engine::{Catalog, Donors, DrawOptions, Engine, EngineError, LearnOptions, Session, lf_font};
use fontgen_models::lf_font::Blend;
use fontgen_models::{Adaptation, Device, Model, ModelError, bundled_sources};
use fontgen_pipeline::{Between, Job, PipelineError, characters_in, generate, mix};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const REFERENCES: &str = "永和天地春水道家";
const LF_FONT: &str = "models/lf-font.safetensors";

/// The sans with strokes that are `bolder` pixels of 128 wider.
fn glyphs(text: &str, bolder: usize) -> BTreeMap<char, Glyph> {
    let characters = Vec::from_iter(text.chars());
    let widened = |glyph: Glyph| {
        let steps = || (0..=bolder).flat_map(|y| (0..=bolder).map(move |x| 128 * y + x));
        let ink = |at: usize| {
            steps().filter_map(|step| glyph.ink().get((at + step).saturating_sub(129 * (bolder / 2)))).max()
        };
        Glyph::new(128, (0..128 * 128).map(|at| *ink(at).unwrap_or(&0)).collect())
    };
    let rendered = bundled_sources().0[0].render(&characters, 128).unwrap();
    characters.iter().copied().zip(rendered.into_iter().map(|found| widened(found.unwrap().glyph))).collect()
}

fn references(text: &str, bolder: usize) -> Vec<Reference> {
    glyphs(text, bolder).into_iter().map(|(character, glyph)| Reference::new(character, glyph)).collect()
}

fn engine(model: Model) -> Engine {
    Engine::new(model, Catalog::default().with_own([bundled_sources().0.remove(0)]))
}

fn options() -> LearnOptions {
    LearnOptions { adaptation: Adaptation::with_steps(2), donors: Donors::None, ..LearnOptions::default() }
}

fn learn(engine: &Engine, references: &[Reference]) -> Session {
    engine.learn(references, &options(), &Observer::default()).unwrap()
}

fn draw(session: &Session, character: char) -> Glyph {
    let options = DrawOptions { check: false, ..DrawOptions::default() };
    session.draw(&[character], &options, &Observer::default()).unwrap().remove(0).unwrap().raster
}

fn load(path: &str) -> Model {
    Model::load(Path::new(path), &Device::flex()).unwrap()
}

fn ink(glyph: &Glyph) -> f32 {
    glyph.coverage().sum()
}

fn write_pictures(folder: &Path, bolder: usize, name: impl Fn(usize, char) -> String) -> PathBuf {
    for (index, (&character, glyph)) in glyphs(REFERENCES, bolder).iter().enumerate() {
        Sheet::of(glyph).save(&folder.join(name(index, character) + ".png")).unwrap();
    }
    folder.to_owned()
}

fn named(_: usize, character: char) -> String {
    character.into()
}

fn quick(references: &Path, output: PathBuf, text: &str) -> Job {
    let mut job = Job { characters: Some(characters_in(text)), ..Job::new([references], output) };
    job.adaptation.steps = 0;
    job
}

#[test]
fn every_method_goes_from_one_style_to_the_other() {
    let small = ["lf", "dg", "cf"].map(|method| load(&format!("models/{method}-font.safetensors")));
    for engine in small.into_iter().chain([Model::bundled(&Device::flex())]).map(engine) {
        let method = engine.model().method();
        let ends = [0, 6].map(|bolder| references(REFERENCES, bolder));
        let styles = engine.learn_pair([&ends[0], &ends[1]], &options(), &Observer::default()).unwrap();
        let drawn = [0.0, 0.5, 1.0].map(|share| draw(&styles.at(share).unwrap(), '河'));
        for (drawn, references) in [&drawn[0], &drawn[2]].into_iter().zip(&ends) {
            assert!(fontgen_eval::l1(drawn, &draw(&learn(&engine, references), '河')) < 1e-4, "{method}");
        }
        let progress = (ink(&drawn[1]) - ink(&drawn[0])) / (ink(&drawn[2]) - ink(&drawn[0]));
        assert!((0.2..0.8).contains(&progress), "{method}: {progress}");
        assert!(styles.at(1.5).is_err() && styles.at(f32::NAN).is_err());
    }
}

#[test]
fn lf_font_goes_from_one_character_to_another() {
    let references = references(REFERENCES, 0);
    let observer = Observer::default();
    let session = learn(&engine(load(LF_FONT)), &references);
    let ends = ['山', '河'].map(|character| draw(&session, character));
    let blends = lf_font::draw_between(&session, ['山', '河'], &[0.0, 0.5, 1.0], &observer).unwrap();
    assert!(fontgen_eval::l1(&blends[0].raster, &ends[0]) < 1e-4);
    assert!(fontgen_eval::l1(&blends[2].raster, &ends[1]) < 1e-4);
    let between = ends[0].correlation(&ends[1]) + 0.1..0.98;
    assert!(ends.iter().all(|end| between.contains(&blends[1].raster.correlation(end))));

    let other = learn(&engine(load("models/dg-font.safetensors")), &references);
    assert!(matches!(
        lf_font::draw_between(&other, ['山', '河'], &[0.5], &observer),
        Err(EngineError::Model(ModelError::NotFactorised))
    ));
}

#[test]
fn font_mix_takes_the_style_and_the_character_from_different_pictures() {
    let pictures = [references("河", 0), references("花", 6)].concat();
    let [first, second] = [0.0, 1.0].map(|share| Blend { from: 0, to: 1, share });
    let engine = engine(load(LF_FONT));
    let mixed =
        lf_font::font_mix(&engine, &pictures, &[first, second, first], &[first, first, second]).unwrap();
    let shows_first = |glyph: &Glyph| {
        glyph.correlation(&pictures[0].raster.resized(64))
            > glyph.correlation(&pictures[1].raster.resized(64))
    };
    assert_eq!(Vec::from_iter(mixed.iter().map(shows_first)), [true, true, false]);
    assert!(ink(&mixed[1]) > 1.3 * ink(&mixed[0]));

    // Blends that do not fit the pictures are refused.
    let beyond = Blend::only(2);
    for (styles, characters) in [(&[first][..], &[beyond][..]), (&[first], &[first, second]), (&[], &[])] {
        assert!(lf_font::font_mix(&engine, &pictures, styles, characters).is_err());
    }
}

#[test]
fn a_han_model_draws_hangul_with_components_borrowed_from_han() {
    let borrowing = engine(load(LF_FONT));
    let [borrowed, plain] =
        [borrowing.clone(), lf_font::without_borrowed_components(borrowing)].map(|engine| {
            let session = learn(&engine, &references(REFERENCES, 4));
            ['한', '河'].map(|character| draw(&session, character))
        });
    let sans = &glyphs("한", 0)[&'한'];
    assert!(borrowed[0] != plain[0] && borrowed[1] == plain[1]);
    assert!(borrowed[0].correlation(&sans.resized(64)) > 0.5 && 4.0 * ink(&borrowed[0]) > ink(sans));
}

#[test]
fn unlabelled_pictures_give_the_same_style_and_stay_out_of_the_font() {
    let folder = tempfile::tempdir().unwrap();
    let labelled =
        quick(&write_pictures(&folder.path().join("named"), 3, named), folder.path().join("a.ttf"), "河");
    // 5929 would be 天.
    let photos = write_pictures(&folder.path().join("photos"), 3, |index, _| (5929 + index).to_string());
    Sheet::new(90, 90).save(&photos.join("IMG_0001.png")).unwrap();
    let unlabelled = Job { unlabelled: true, ..quick(&photos, folder.path().join("b.ttf"), "河") };

    generate(&labelled, |_| {}).unwrap();
    let summary = generate(&unlabelled, |_| {}).unwrap();
    assert_eq!(String::from_iter(summary.guesses.values()), String::from_iter(characters_in(REFERENCES)));
    assert!(summary.characters == 1 && summary.left_out.len() == 1);
    let outline =
        |job: &Job| Face::open(&job.output).unwrap().render(&['河'], 64).unwrap().remove(0).unwrap().glyph;
    let ink_in_ems =
        |job: &Job| ink(&outline(job)) * Face::open(&job.output).unwrap().placement().size.powi(2);
    assert!((ink_in_ems(&labelled) / ink_in_ems(&unlabelled) - 1.0).abs() < 0.01);
}

#[test]
fn a_mix_is_written_as_a_sheet_or_a_font() {
    let folder = tempfile::tempdir().unwrap();
    let [light, bold] =
        [0, 6].map(|bolder| write_pictures(&folder.path().join(bolder.to_string()), bolder, named));
    let job =
        |name: &str| Job { model: Some(LF_FONT.into()), ..quick(&light, folder.path().join(name), "山河") };
    let (styles, characters) =
        (Between::Styles(vec![bold]), Between::Characters(vec![['山', '河'], ['明', '花']]));
    for between in [&styles, &characters] {
        mix(&job("sheet.png"), between, &[0.0, 1.0], |_| {}).unwrap();
        assert_eq!(Glyph::open(&job("sheet.png").output).unwrap().side(), 128);
    }
    for (between, drawn) in
        [(&styles, characters_in("山河")), (&characters, ('\u{E000}'..='\u{E009}').collect())]
    {
        mix(&job("font.ttf"), between, &[], |_| {}).unwrap();
        assert_eq!(Face::open(&job("font.ttf").output).unwrap().characters().unwrap(), drawn);
    }

    let refusal = |job: Job, between, shares: &[f32]| {
        let error = mix(&job, between, shares, |_| {}).unwrap_err();
        assert!(!job.output.exists());
        error
    };
    assert!(matches!(refusal(job("new.ttf"), &styles, &[0.1, 0.2]), PipelineError::SeveralShares));
    assert!(matches!(refusal(job("new.svg"), &styles, &[]), PipelineError::Format { .. }));
    assert!(matches!(refusal(job("new.png"), &styles, &[0.5; 3000]), PipelineError::LargeMix { .. }));
    assert!(matches!(refusal(job("new.png"), &styles, &[50.0]), PipelineError::Setting(_)));
    assert!(matches!(
        refusal(Job { model: None, ..job("new.png") }, &characters, &[]),
        PipelineError::Model(ModelError::NotFactorised)
    ));
}
