//! The example's method, which no crate of the workspace knows, is trained, stored and scored.

#[path = "../examples/custom_method/weight_font.rs"]
mod weight_font;

use fontgen_data::{Glyph, NamedSet, PackFont, PackWriter, Split, spread};
use fontgen_eval::{Benchmark, Metric};
use fontgen_models::{Device, Method, Model, bundled_sources};
use fontgen_train::{Event, TrainError, TrainJob, Trainer, train, train_with};
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use tempfile::TempDir;
use weight_font::WeightTrainer;

/// Each stroke is `radius` pixels wider on every side.
fn bolder(glyph: &Glyph, radius: usize) -> Glyph {
    let side = glyph.side();
    let near = |at: usize| at.saturating_sub(radius)..side.min(at + radius + 1);
    let ink = |at: usize| {
        near(at / side).flat_map(|y| near(at % side).map(move |x| glyph.ink()[y * side + x])).max()
    };
    Glyph::new(side, (0..side * side).filter_map(ink).collect())
}

/// On the sans in four weights, of which a bold one is held out.
fn new_job(steps: u64) -> (TempDir, TrainJob) {
    let folder = tempfile::tempdir().unwrap();
    let job =
        TrainJob::new(WeightTrainer::METHOD, folder.path().join("fonts.pack"), folder.path().join("run"));
    let characters = Vec::from_iter(spread(&Vec::from_iter(NamedSet::Gb2312.characters()), 24).copied());
    let sans = bundled_sources().0[0].render(&characters, 128).unwrap();
    let mut pack = PackWriter::create(&job.data, 32).unwrap();
    for (radius, split) in [(0, Split::Train), (1, Split::Train), (2, Split::Test), (3, Split::Train)] {
        let glyphs =
            Vec::from_iter(sans.iter().flatten().map(|found| bolder(&found.glyph, radius).resized(32)));
        let name = format!("weight {radius}");
        pack.add(PackFont { design: name.clone(), name, split, characters: characters.clone() }, &glyphs)
            .unwrap();
    }
    pack.finish().unwrap();
    (folder, TrainJob { steps: Some(steps), ..job })
}

fn run(job: &TrainJob) -> Result<Model, TrainError> {
    let outcome = train_with::<WeightTrainer>(job, &AtomicBool::new(false), |_| {})?;
    Ok(WeightTrainer::load(&outcome.model, &Device::flex())?)
}

#[test]
fn it_learns_and_beats_the_baselines_on_a_held_out_font() {
    let (_folder, job) = new_job(150);
    let mut benchmark = Benchmark::new(&job.data);
    benchmark.models.push(("Weight-Font".into(), run(&job).unwrap()));
    benchmark.characters = 8;
    benchmark.references = vec![4];
    benchmark.draws = 1;
    benchmark.seen_fonts = 0;
    benchmark.classifies = false;
    let report = benchmark.run(|_| {}).unwrap();

    let l1 = |name: &str| {
        report.tables[0].rows.iter().find(|row| row.name == name).unwrap().scores[&Metric::L1].mean
    };
    assert!(l1("Weight-Font") < 0.7 * l1("Nearest source"), "{report}");
    assert!(job.folder.join("samples/step-0000150.png").is_file());
}

#[test]
fn it_resumes_exactly_and_starts_from_its_own_file() {
    let (_first, unbroken) = new_job(6);
    let (second, broken) = new_job(6);
    run(&unbroken).unwrap();
    let stop = AtomicBool::new(false);
    let stop_at_three =
        |event: Event| stop.store(matches!(event, Event::Stepped { step: 3, .. }), Ordering::Relaxed);
    assert_eq!(train_with::<WeightTrainer>(&broken, &stop, stop_at_three).unwrap().step, 3);
    let model = run(&broken).unwrap();
    let file = |job: &TrainJob| fs::read(job.folder.join("model.safetensors")).unwrap();
    assert!(file(&broken) == file(&unbroken));
    assert_eq!(model.method(), Method::Custom("weight-font"));

    let init = Some(broken.folder.join("model.safetensors"));
    let next = TrainJob { init, folder: second.path().join("next"), ..broken.clone() };
    train_with::<WeightTrainer>(&next, &AtomicBool::new(true), |_| {}).unwrap();
    assert!(file(&next) == file(&broken));
}

#[test]
fn it_is_never_taken_for_another_method() {
    let (_folder, job) = new_job(1);
    assert!(matches!(train(&job, &AtomicBool::new(false), |_| {}), Err(TrainError::Untrainable(_))));
    assert!(matches!(
        run(&TrainJob { method: Method::DgFont, ..job.clone() }),
        Err(TrainError::Untrainable(_))
    ));
    run(&job).unwrap();
    let refusal = Model::load(&job.folder.join("model.safetensors"), &Device::flex()).unwrap_err();
    assert!(refusal.to_string().contains("weight-font"), "{refusal}");
    assert!(WeightTrainer::load("models/dg-font.safetensors".as_ref(), &Device::flex()).is_err());
}
