//! The whole road, with the bundled model.

use fontgen_data::{Face, Glyph, Recogniser, References, Region, Sheet};
use fontgen_engine::Catalog;
use fontgen_models::dg_font::DgFontConfig;
use fontgen_models::{Model, bundled_sources};
use fontgen_pipeline::{Adaptation, Job, NamedSet, PipelineError, Stage, characters_in, generate};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use tempfile::TempDir;

const SANS: usize = 0;
const SERIF: usize = 1;
static FONTS: LazyLock<Vec<Face>> = LazyLock::new(|| bundled_sources().0);

fn glyph(face: &Face, character: char, side: usize) -> Glyph {
    face.render(&[character], side).unwrap().remove(0).unwrap().glyph
}

fn ink(glyph: &Glyph) -> f32 {
    glyph.coverage().sum()
}

fn distance(first: &Glyph, second: &Glyph) -> f32 {
    first.coverage().zip(second.coverage()).map(|(a, b)| (a - b).abs()).sum()
}

/// Pictures of `characters` in a bundled font, with each stroke made `bolder` pixels of 256 wider.
fn write_references(folder: &Path, font: usize, characters: &str, bolder: i64) {
    let characters = Vec::from_iter(characters.chars());
    for (character, rendered) in characters.iter().zip(FONTS[font].render(&characters, 256).unwrap()) {
        let (mut sheet, rendered) = (Sheet::new(280, 280), rendered.unwrap());
        (0..=bolder).for_each(|x| (0..=bolder).for_each(|y| sheet.draw(&rendered.glyph, [x, y])));
        sheet.save(&folder.join(format!("{character}.png"))).unwrap();
    }
}

/// A quick job: no adaptation unless a test asks for it.
fn new_job(font: usize, references: &str, bolder: i64, text: &str) -> (TempDir, Job) {
    let folder = tempfile::tempdir().unwrap();
    write_references(&folder.path().join("references"), font, references, bolder);
    let job = Job::new([folder.path().join("references")], folder.path().join("new/made.ttf"));
    (folder, Job { characters: Some(characters_in(text)), adaptation: Adaptation::with_steps(0), ..job })
}

fn generated(job: &Job) -> Face {
    generate(job, |_| {}).unwrap();
    Face::open(&job.output).unwrap()
}

#[test]
fn the_same_job_gives_the_same_bytes_on_any_thread_count() {
    let (_folder, mut job) = new_job(SERIF, "永和道", 2, "字体A，");
    job.adaptation.steps = 3;
    let mut stages = Vec::new();
    generate(&job, |progress| stages.push((progress.stage, progress.done, progress.total))).unwrap();
    assert_eq!(stages[2..], [(Stage::Adapting, 3, 3), (Stage::Drawing, 4, 4)]);
    let first = fs::read(&job.output).unwrap();
    rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap().install(|| generated(&job));
    assert!(first == fs::read(&job.output).unwrap());
}

#[test]
fn different_references_give_different_fonts() {
    let ((_first, light), (_second, bold)) =
        (new_job(SERIF, "永和道家", 0, "字"), new_job(SANS, "永和道家", 8, "字"));
    assert_eq!(generate(&light, |_| {}).unwrap().sources, ["Fontgen Serif"]);
    let (light, bold) =
        (glyph(&Face::open(&light.output).unwrap(), '字', 128), glyph(&generated(&bold), '字', 128));
    assert!(ink(&bold) > 1.5 * ink(&light), "{} against {}", ink(&bold), ink(&light));
}

#[test]
fn adaptation_brings_unseen_characters_closer() {
    let (folder, mut job) = new_job(SERIF, "永和道家", 7, "字体林");
    write_references(&folder.path().join("truth"), SERIF, "字体林", 7);
    let truth =
        References::load(&[folder.path().join("truth")], &fontgen_data::Sources(FONTS.clone())).unwrap();
    let error = |face: Face| {
        truth.glyphs.iter().map(|(&c, real)| distance(&glyph(&face, c, 128), &real.resized(128))).sum::<f32>()
    };
    let before = error(generated(&job));
    job.adaptation = Adaptation::default();
    let after = error(generated(&job));
    assert!(after < before, "{before} to {after}");
}

#[test]
fn references_go_in_as_they_were_drawn() {
    // The picture named 永 shows 水, which no model would draw for it.
    let (folder, job) = new_job(SERIF, "水和道", 0, "永");
    let references = folder.path().join("references");
    fs::rename(references.join("水.png"), references.join("永.png")).unwrap();
    let font = generated(&job);
    let picture = References::load(&job.references, &fontgen_data::Sources(FONTS.clone())).unwrap();
    let similarity = glyph(&font, '永', 64).correlation(&picture.glyphs[&'永'].resized(64));
    assert!(similarity > 0.85 && font.characters().unwrap() == characters_in("永和道"), "{similarity}");
}

#[test]
fn characters_without_a_source_are_listed_and_left_out() {
    let (_folder, job) = new_job(SANS, "永", 0, "字あ한똠.A😀𠀀");
    let summary = generate(&job, |_| {}).unwrap();
    assert_eq!((summary.missing, summary.references), (vec!['😀', '𠀀'], 1));
    let font = Face::open(&job.output).unwrap();
    assert_eq!(font.characters().unwrap(), characters_in("永字あ한똠.A"));
    assert!(font.mapped().all(|character| character < '😀'));

    let nothing = Job { characters: Some(characters_in("😀")), ..job };
    assert!(matches!(generate(&nothing, |_| {}), Err(PipelineError::UnknownCharacters(_))));
}

#[test]
fn a_glyph_that_comes_out_blank_is_not_blamed_on_the_sources() {
    // At this model's 32 px, the dash is too thin to trace.
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/../fontgen-cli/tests/stored/model-1.safetensors");
    let (_folder, job) = new_job(SANS, "永", 0, "字—😀");
    let summary = generate(&Job { model: Some(model.into()), ..job }, |_| {}).unwrap();
    assert_eq!(summary.missing, ['😀']);
    assert_eq!(Vec::from_iter(summary.undrawable.into_values()), [['—']]);
}

#[test]
fn five_hundred_references_work() {
    let characters = String::from_iter(NamedSet::Gb2312.characters().into_iter().step_by(13).take(500));
    let (_folder, mut job) = new_job(SERIF, &characters, 0, "字");
    job.adaptation.steps = 2;
    let summary = generate(&job, |_| {}).unwrap();
    assert_eq!((summary.references, summary.left_out.len()), (500, 0));
    assert!(Face::open(&job.output).unwrap().characters().unwrap().contains(&'字'));
}

/// The pieces of paper that ink encloses.
fn counters(glyph: &Glyph) -> usize {
    let outline = fontgen_export::trace(glyph);
    let is_hole = |contour: &&Vec<fontgen_data::Node>| {
        let points = || contour.iter().map(|node| node.point.to_vec2());
        points().zip(points().cycle().skip(1)).map(|(from, to)| from.cross(to)).sum::<f64>() < 0.0
    };
    outline.contours().iter().filter(is_hole).count()
}

#[test]
fn dense_glyphs_keep_their_counters_in_a_bold_style() {
    let (_folder, mut job) = new_job(SANS, "永和道家想春新感", 9, "鬱鼻矗뷁");
    job.adaptation = Adaptation::default();
    let font = generated(&job);
    for character in "鬱鼻矗뷁".chars() {
        let [generated, source] = [&font, &FONTS[SANS]].map(|face| glyph(face, character, 256));
        assert!(ink(&generated) > 1.15 * ink(&source), "{character} is not bold");
        assert!(
            counters(&generated) >= counters(&source),
            "{character}: {} of {}",
            counters(&generated),
            counters(&source)
        );
    }
}

#[test]
fn dots_and_filled_marks_keep_their_shape() {
    for (font, bolder) in [(SERIF, 0), (SANS, 8)] {
        let (_folder, job) = new_job(font, "永和道家", bolder, "·【");
        let generated = generated(&job);
        for character in "·【".chars() {
            let outline = fontgen_export::trace(&glyph(&generated, character, 256));
            assert_eq!(outline.contours().len(), 1, "{character}");
        }
        let dot = glyph(&generated, '·', 256).bounds().unwrap();
        assert!((dot.width() / dot.height() - 1.0).abs() < 0.1, "{dot:?}");
    }
}

#[test]
fn a_font_can_be_the_reference_and_the_source() {
    let (folder, job) = new_job(SERIF, "永和道", 0, "字体");
    generated(&job);
    let output = folder.path().join("second.ttf");
    let fonts = vec![job.output.clone()];
    let second = Job {
        references: fonts.clone(),
        sources: fonts,
        characters: Some(characters_in("字林")),
        output,
        ..job
    };
    let summary = generate(&second, |_| {}).unwrap();
    assert_eq!((summary.references, summary.characters), (5, 6));
    assert!(Face::open(&second.output).unwrap().copyright().unwrap().contains("Adobe"));
}

#[test]
fn a_fonts_references_keep_its_own_curves_unless_a_picture_replaces_them() {
    let (folder, job) = new_job(SERIF, "永和道", 0, "永");
    let first = generated(&job);
    write_references(&folder.path().join("bold"), SANS, "和", 8);
    let references = vec![job.output.clone(), folder.path().join("bold")];
    let second = generated(&Job { references, output: folder.path().join("second.ttf"), ..job });
    let points = |face: &Face, character| {
        let outline = face.outline(character, face.placement()).unwrap().unwrap();
        Vec::from_iter(outline.contours().iter().map(Vec::len))
    };
    assert!(points(&first, '永') == points(&second, '永') && points(&first, '道') == points(&second, '道'));
    assert!(ink(&glyph(&second, '和', 64)) > 1.3 * ink(&glyph(&first, '和', 64)));
}

#[test]
fn bad_outputs_are_refused_before_any_work() {
    let (folder, job) = new_job(SANS, "永", 0, "字");
    generated(&job);
    let before = fs::read(&job.output).unwrap();
    let refusal = |job: Job| generate(&job, |_| panic!("work has started")).unwrap_err().to_string();
    let to = |output: PathBuf| Job { output, ..job.clone() };

    assert!(refusal(to(folder.path().join("made.otf"))).contains("End the name in .ttf"));
    assert!(refusal(to(job.output.join("under-a-file.ttf"))).contains("cannot be written"));
    assert!(refusal(Job { family: Some("two\nlines".into()), ..job.clone() }).contains("family name"));
    let roundabout = folder.path().join("references/../new/made.ttf");
    assert!(
        refusal(Job { references: vec![roundabout], ..job.clone() }).contains("both an input and the output")
    );
    assert!(
        refusal(Job { sources: vec![folder.path().join("new/made.ttf#0")], ..job.clone() })
            .contains("both an input")
    );
    assert!(
        refusal(Job { references: vec![folder.path().join("nowhere")], ..job.clone() }).contains("nowhere")
    );
    assert!(before == fs::read(&job.output).unwrap());
    assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
}

#[test]
fn each_national_set_gets_its_own_regions_forms() {
    let faces = ["sans", "sans-tw", "sans-jp"].map(|id| Catalog::bundled().get(id).unwrap().face().clone());
    let nearest = |job: &Job| {
        let generated = generated(job);
        let dissimilarity = |at: usize| {
            ['海', '直', '骨']
                .map(|c| Recogniser::dissimilarity(&glyph(&generated, c, 64), &glyph(&faces[at], c, 64)))
                .iter()
                .sum::<f32>()
        };
        (0..3).min_by(|&a, &b| dissimilarity(a).total_cmp(&dissimilarity(b))).unwrap()
    };
    for (expected, text) in ["海直骨们", "海直骨們說", "海直骨駅込"].into_iter().enumerate() {
        let (_folder, job) = new_job(SANS, "永和天地", 0, text);
        assert_eq!(nearest(&job), expected, "{text}");
    }
    // The mainland's fonts give what the region's lack.
    let (_folder, job) = new_job(SANS, "永和天地", 0, "海直骨们这");
    let job = Job { region: Some(Region::Japan), ..job };
    assert!(nearest(&job) == 2 && generated(&job).characters().unwrap().contains(&'们'));
}

#[test]
fn glyphs_that_fail_the_check_are_listed_and_lead_the_proof() {
    let (folder, job) = new_job(SANS, "永和道家", 0, "字体林");
    let job = Job { proof: Some(folder.path().join("proof.html")), ..job };
    let summary = generate(&job, |_| {}).unwrap();
    assert_eq!((summary.doubtful, summary.redrawn), (vec![], 0));

    // A small, untrained DG-Font draws no strokes, and has no way to try again.
    let config = DgFontConfig { size: 32, channels: 2, style_channels: 2, ..DgFontConfig::default() };
    let model = folder.path().join("untrained");
    Model::DgFont(config.init(0, &job.device).unwrap()).save(&model).unwrap();
    let summary = generate(&Job { model: Some(model), ..job.clone() }, |_| {}).unwrap();
    let doubtful = String::from_iter(summary.doubtful.iter().map(|(character, _)| character));
    assert_eq!(characters_in(&doubtful), characters_in("字体林"));
    assert!(fs::read_to_string(job.proof.unwrap()).unwrap().contains("Check these first (3)"));
}
