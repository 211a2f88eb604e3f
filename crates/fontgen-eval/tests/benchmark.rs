//! The protocol, on a pack of the bundled fonts in two weights.

use fontgen_data::{Glyph, NamedSet, PackFont, PackWriter, Sheet, Split, spread};
use fontgen_eval::vision::ResNetConfig;
use fontgen_eval::{Benchmark, EvalError, FontMixFolder, Metric, Recognition, Report, Row};
use fontgen_models::{Device, Method, Model, bundled_sources};
use fontgen_train::{Preset, TrainJob, train};
use std::path::PathBuf;
use std::sync::LazyLock;
use tempfile::TempDir;

const SEEN: usize = 40;
static CHARACTERS: LazyLock<Vec<char>> =
    LazyLock::new(|| spread(&Vec::from_iter(NamedSet::Gb2312.characters()), 52).copied().collect());

fn bolder(glyph: &Glyph) -> Glyph {
    let ink = |at: usize| {
        [0, 1, 2, 64, 65, 128].iter().filter_map(|step| glyph.ink().get(at + step).copied()).max().unwrap()
    };
    Glyph::new(64, (0..64 * 64).map(ink).collect())
}

/// The serif is held out. The classifiers are tiny.
fn benchmark() -> (TempDir, Benchmark) {
    let folder = tempfile::tempdir().unwrap();
    let mut benchmark = Benchmark::new(folder.path().join("fonts.pack"));
    let mut writer = PackWriter::create(&benchmark.data, 64).unwrap();
    for (face, name) in bundled_sources().0.iter().zip(["sans", "serif", "kai"]) {
        let regular = Vec::from_iter(
            face.render(&CHARACTERS, 64).unwrap().into_iter().map(|found| found.unwrap().glyph),
        );
        for (name, glyphs) in
            [(format!("{name} <bold>"), regular.iter().map(bolder).collect()), (name.to_owned(), regular)]
        {
            let split = if name == "serif" { Split::Test } else { Split::Train };
            writer
                .add(PackFont { design: name.clone(), name, split, characters: CHARACTERS.clone() }, &glyphs)
                .unwrap();
        }
    }
    writer.finish().unwrap();
    benchmark.seen_characters = CHARACTERS[..SEEN].iter().copied().collect();
    (benchmark.characters, benchmark.references, benchmark.draws, benchmark.seen_fonts) = (10, vec![4], 2, 1);
    (benchmark.adaptation_steps, benchmark.classifies) = (0, false);
    benchmark.classifier_recipe.network = ResNetConfig::new(vec![[8, 1], [8, 1]]);
    (benchmark.classifier_recipe.batch, benchmark.classifier_recipe.steps) = (16, Some(2));
    (folder, benchmark)
}

fn run(benchmark: &Benchmark) -> Report {
    benchmark.run(|_| {}).unwrap()
}

fn mean(row: &Row, metric: Metric) -> f64 {
    row.scores[&metric].mean
}

/// Two steps of training, after which it knows the components that it met.
fn tiny_lf_font(folder: &TempDir) -> PathBuf {
    let [pack, config, run] = ["fonts.pack", "tiny.toml", "run"].map(|name| folder.path().join(name));
    std::fs::write(&config, "model = { channels = 2, style_channels = 2 }\nrecipe.batch.references = 20")
        .unwrap();
    let job = TrainJob {
        config: Some(config),
        steps: Some(2),
        preset: Some(Preset::Small),
        ..TrainJob::new(Method::LfFont, pack, run)
    };
    train(&job, &false.into(), |_| {}).unwrap().model
}

#[test]
fn four_tables_and_a_sweep_hold_both_baselines_and_the_spread() {
    let (_folder, mut benchmark) = benchmark();
    benchmark.models.push(("<script>|x".into(), Model::bundled(&Device::flex())));
    benchmark.references = vec![4, 1];
    let mut steps = Vec::new();
    let report = benchmark.run(|progress| steps.push((progress.done, progress.total))).unwrap();
    assert!(steps.is_sorted() && steps.last() == Some(&(100, 100)), "{steps:?}");
    assert_eq!(report, run(&benchmark));

    let cases = Vec::from_iter(report.tables.iter().map(|table| table.case.as_ref().unwrap()));
    let kinds =
        Vec::from_iter(cases.iter().map(|case| (case.seen_fonts, case.seen_characters, case.references)));
    assert_eq!(
        kinds,
        [(false, true, 4), (false, false, 4), (true, true, 4), (true, false, 4), (false, true, 1)]
    );
    for (table, case) in report.tables.iter().zip(cases) {
        assert!(
            case.characters.chars().all(|c| benchmark.seen_characters.contains(&c) == case.seen_characters)
        );
        assert_eq!(table.fonts == ["serif"], !case.seen_fonts);
    }
    let [source, nearest, model, _] = &report.tables[0].rows[..] else { panic!() };
    // The held-out font is one of the sources.
    assert!(mean(nearest, Metric::L1) == 0.0 && mean(nearest, Metric::Ssim) > 0.9999);
    assert!(mean(model, Metric::L1) < mean(source, Metric::L1));
    assert!(
        source.scores[&Metric::L1].deviation == Some(0.0) && model.scores[&Metric::L1].deviation > Some(0.0)
    );

    let page = report.to_html();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && page.contains("<polyline"));
    assert_eq!(page.matches("src=\"data:image/png").count(), page.matches("src=").count());
    assert!(report.to_string().contains("| <script>\\|x "));
}

#[test]
fn the_classifiers_learn_from_real_glyphs_and_tell_a_copy_from_another_font() {
    let (_folder, mut benchmark) = benchmark();
    benchmark.seen_characters.extend(CHARACTERS.iter());
    (benchmark.classifies, benchmark.seen_fonts, benchmark.draws, benchmark.characters) = (true, 0, 1, 18);
    benchmark.classifier_recipe.network.stages = vec![[16, 1]; 3];
    (benchmark.classifier_recipe.steps, benchmark.classifier_recipe.learning_rate) = (Some(400), 0.01);
    let report = run(&benchmark);
    let [source, nearest, real] = &report.tables[0].rows[..] else { panic!() };
    assert!(mean(real, Metric::AccuracyS) > 80.0 && mean(real, Metric::AccuracyC) > 80.0, "{report}");
    assert!(
        mean(nearest, Metric::AccuracyH) == mean(real, Metric::AccuracyH)
            && mean(nearest, Metric::FidS) < 1e-3,
        "{report}"
    );
    assert!(mean(source, Metric::AccuracyS) < 20.0 && mean(source, Metric::AccuracyC) > 80.0, "{report}");
    assert!(
        mean(source, Metric::FidS) > 1.0
            && mean(source, Metric::PUnseen) < 0.2
            && mean(real, Metric::PUnseen) > 0.8,
        "{report}"
    );
}

#[test]
fn kept_classifiers_serve_the_same_labels_only() {
    let (folder, mut benchmark) = benchmark();
    (benchmark.classifies, benchmark.classifier_folder) = (true, Some(folder.path().join("kept")));
    let first = run(&benchmark);
    assert_eq!(
        benchmark.run(|progress| assert_eq!(progress.stage, fontgen_eval::Stage::Scoring)).unwrap(),
        first
    );
    let changes: [fn(&mut Benchmark); 3] = [
        |other| other.seed = 1,
        |other| other.seen_fonts = 2,
        |other| other.classifier_recipe.network.stages[0][1] = 2,
    ];
    for change in changes {
        let mut other = benchmark.clone();
        change(&mut other);
        assert!(matches!(other.run(|_| panic!("work began")), Err(EvalError::OtherClassifier { .. })));
    }
}

#[test]
fn what_cannot_be_measured_is_refused_before_any_work() {
    let (_folder, benchmark) = benchmark();
    let refusal = |change: fn(&mut Benchmark)| {
        let mut benchmark = benchmark.clone();
        change(&mut benchmark);
        benchmark.run(|_| panic!("work began")).unwrap_err().to_string()
    };
    assert!(
        refusal(|job| (job.classifies, job.characters) = (true, 8)).contains("features (8), and would get 8")
    );
    assert!(
        refusal(|job| (job.classifies, job.seen_fonts) = (true, 5)).contains("none is left for the content")
    );
    assert!(refusal(|job| job.references = vec![4, 31]).contains("beside 31 references"));
    assert!(refusal(|job| job.references = vec![0]).contains("`references`"));
    assert!(refusal(|job| job.draws = 0).contains("`draws`"));
    assert!(refusal(|job| job.skipped_designs = vec!["snas".into()]).contains("`snas`"));
    assert!(refusal(|job| job.scripts = vec![fontgen_data::Script::Hangul]).contains("no font has"));
}

#[test]
fn guessed_labels_serve_like_true_ones() {
    let (_folder, mut benchmark) = benchmark();
    benchmark.seen_fonts = 0;
    let labelled = run(&benchmark);
    benchmark.unlabelled = true;
    let guessed = run(&benchmark);
    assert!(guessed.tables == labelled.tables && guessed.notes[0].contains("8 of 8"), "{guessed}");
}

#[test]
fn recognition_compares_three_augmentations() {
    let (folder, mut benchmark) = benchmark();
    let mut recognition = Recognition::new(tiny_lf_font(&folder));
    recognition.characters = 6;
    benchmark.recognition = Some(recognition.clone());
    benchmark.classifier_recipe.network.stages = vec![[16, 1]; 3];
    (benchmark.classifier_recipe.steps, benchmark.classifier_recipe.learning_rate) = (Some(150), 0.01);
    let scores = run(&benchmark).recognition.unwrap();
    assert!(scores.tested == 6 && scores.accuracies.len() == 3, "{scores:?}");
    assert!(scores.accuracies.iter().all(|(_, accuracy)| *accuracy > 50.0), "{scores:?}");
    recognition.images = 6;
    benchmark.recognition = Some(recognition);
    assert!(matches!(benchmark.run(|_| panic!("work began")), Err(EvalError::SmallPack { .. })));
}

#[test]
fn a_font_mix_folder_labels_each_picture_and_overwrites_nothing() {
    let (folder, benchmark) = benchmark();
    let mut mixed =
        FontMixFolder::new(tiny_lf_font(&folder), &benchmark.data, folder.path().join("new/mixed"));
    mixed.count = 150;
    mixed.write(|_| {}).unwrap();
    let labels = std::fs::read_to_string(mixed.output.join("labels.csv")).unwrap();
    let rows = Vec::from_iter(labels.lines().skip(1).map(|line| Vec::from_iter(line.split(','))));
    assert!(rows.len() == 150 && std::fs::read_dir(&mixed.output).unwrap().count() == 151);
    for row in &rows {
        assert_eq!(Glyph::open(&mixed.output.join(row[0])).unwrap().side(), 64);
        assert!(row[1..3].iter().all(|label| CHARACTERS.contains(&label.parse().unwrap())));
    }
    let of_one_character = rows.iter().filter(|row| row[1] == row[2] && row[3] == "0.0000").count();
    assert!((16..=134).contains(&of_one_character), "{of_one_character}");

    Sheet::new(1, 1).save(&mixed.output.join("mine.png")).unwrap();
    assert!(
        matches!(mixed.write(|_| {}), Err(EvalError::Data(fontgen_data::DataError::Occupied { .. })))
            && mixed.output.join("mine.png").exists()
    );
}
