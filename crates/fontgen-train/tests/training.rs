//! The training loop, with a tiny Warp-Font.

mod runs;

use fontgen_data::Split;
use fontgen_models::nn::Weights;
use fontgen_models::{Device, Method, Model, TensorFile};
use fontgen_train::{Checkpoint, Event, TrainError, TrainJob, train};
use runs::{ALL_TRAIN, configure, file, job_for, run, write_pack};
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use tempfile::TempDir;

const SETTINGS: &str = include_str!("tiny.toml");

fn new_job(steps: u64) -> (TempDir, TrainJob) {
    job_for(Method::WarpFont, SETTINGS, steps)
}

#[test]
fn every_part_learns() {
    let (_folder, job) = new_job(300);
    configure(&job, &SETTINGS.replace("save_every = 4", "save_every = 1000"));
    run(&job).unwrap();
    let log = String::from_utf8(file(&job, "losses.csv")).unwrap();
    let rows = Vec::from_iter(log.lines().map(|line| Vec::from_iter(line.split(','))));
    assert_eq!(rows.len(), 301);
    for (term, share) in [("teacher_alignment", 0.8), ("pixels", 0.85), ("prior_alignment", 0.99)] {
        let column = rows[0].iter().position(|name| *name == term).unwrap();
        let sum =
            |rows: &[Vec<&str>]| rows.iter().map(|row| row[column].parse::<f32>().unwrap()).sum::<f32>();
        let (first, last) = (sum(&rows[1..61]), sum(&rows[241..]));
        assert!(last < share * first, "{term}: {first} to {last}");
    }
    assert!(job.folder.join("samples/step-0000300.png").is_file());
}

#[test]
fn a_resumed_run_equals_an_unbroken_one() {
    let ((_first, unbroken), (_second, broken)) = (new_job(11), new_job(11));
    run(&unbroken).unwrap();

    let stop = AtomicBool::new(false);
    let stop_at_five =
        |event: Event| stop.store(matches!(event, Event::Stepped { step: 5, .. }), Ordering::Relaxed);
    assert_eq!(train(&broken, &stop, stop_at_five).unwrap().step, 5);
    // What a kill leaves behind: log rows after the checkpoint, and half a file.
    fs::write(
        broken.folder.join("losses.csv"),
        [file(&broken, "losses.csv"), b"6,0.1\n7,0.".into()].concat(),
    )
    .unwrap();
    fs::write(broken.folder.join(".fontgen-half"), "half").unwrap();
    let bare = TrainJob::new(Method::WarpFont, &broken.data, &broken.folder);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(one_thread.install(|| run(&bare)).unwrap().step, 11);

    for name in ["model.safetensors", "checkpoint.safetensors", "losses.csv", "settings.toml"] {
        assert!(file(&broken, name) == file(&unbroken, name), "{name}");
    }
    assert!(!broken.folder.join(".fontgen-half").exists());
}

#[test]
fn only_the_seed_and_the_training_fonts_decide_the_weights() {
    let weights = |seed: u64, splits: &[Split], settings: &str| {
        let (_folder, job) = new_job(3);
        write_pack(&job.data, 32, splits, 0);
        configure(&job, settings);
        run(&TrainJob { seed: Some(seed), ..job.clone() }).unwrap();
        file(&job, "model.safetensors")
    };
    let plain = weights(1, &ALL_TRAIN, SETTINGS);
    assert!(plain == weights(1, &[Split::Train, Split::Train, Split::Train, Split::Test], SETTINGS));
    assert!(plain == weights(1, &[Split::Train; 4], &format!("skip_designs = ['font 3']\n{SETTINGS}")));
    assert!(plain == weights(1, &ALL_TRAIN, &format!("\u{FEFF}{}", SETTINGS.replace('\n', "\r\n"))));
    assert!(plain != weights(1, &[Split::Train; 4], SETTINGS));
    assert!(plain != weights(2, &ALL_TRAIN, SETTINGS));
}

#[test]
fn a_run_starts_from_a_model_file() {
    let (folder, first) = new_job(3);
    let init = Some(run(&first).unwrap().model);
    let second = TrainJob { init, config: None, folder: folder.path().join("second"), ..first.clone() };
    train(&second, &AtomicBool::new(true), |_| {}).unwrap();
    assert!(file(&second, "model.safetensors") == file(&first, "model.safetensors"));

    let third = TrainJob { folder: folder.path().join("third"), config: first.config.clone(), ..second };
    configure(&third, "[model]\nfine_channels = 12");
    assert!(matches!(run(&third), Err(TrainError::OtherNetwork { .. })));
    write_pack(&third.data, 48, &ALL_TRAIN, 0);
    assert!(matches!(
        run(&TrainJob { config: None, ..third.clone() }),
        Err(TrainError::SizeMismatch { pack: 48, model: 32, .. })
    ));
    assert!(!third.folder.exists());
}

#[test]
fn the_second_phase_trains_coarse_branches_and_leaves_the_teacher() {
    let (folder, first) = new_job(3);
    let weights = |job: &TrainJob| Model::load(&run(job).unwrap().model, &Device::flex()).unwrap().weights();
    let before = weights(&first);
    let next = |name: &str, from: &TrainJob| TrainJob {
        init: Some(from.folder.join("model.safetensors")),
        folder: folder.path().join(name),
        ..first.clone()
    };
    configure(&first, &SETTINGS.replace("[recipe]", "[recipe]\nsecond_phase = true"));
    let second = next("second", &first);
    let after = weights(&second);
    assert_eq!(after.part("teacher").fingerprint(), before.part("teacher").fingerprint());
    assert!(["prior", "renderer"].iter().all(|part| after.part(&format!("{part}.detour.up")).norm() > 0.0));

    // A run from such a model is in that phase by itself, and resumes without the model. One font is enough.
    configure(&first, SETTINGS);
    write_pack(&first.data, 32, &[Split::Train], 0);
    let third = next("third", &second);
    run(&third).unwrap();
    assert_eq!(weights(&TrainJob { init: None, steps: Some(4), ..third }).count(), after.count());
}

#[test]
fn a_loss_that_is_not_finite_stops_the_run_and_is_named() {
    let (_folder, job) = new_job(50);
    configure(&job, &format!("{SETTINGS}\n[recipe.losses]\nink = 1e39"));
    let message = run(&job).unwrap_err().to_string();
    assert!(message.contains("`ink` is not finite at step 1"), "{message}");

    let (_folder, job) = new_job(50);
    configure(&job, &SETTINGS.replace("learning_rate = 0.01", "learning_rate = 1e6"));
    let Err(TrainError::Diverged { kept, .. }) = run(&job) else { panic!("the run should diverge") };
    assert_eq!(
        Checkpoint::load(&job.folder.join("checkpoint.safetensors"), &Device::flex()).unwrap().0.step,
        kept
    );
    Model::load(&job.folder.join("model.safetensors"), &Device::flex()).unwrap();
}

#[test]
fn too_few_fonts_are_refused_and_sparse_ones_skipped() {
    let (_folder, job) = new_job(1);
    write_pack(&job.data, 32, &[Split::Train, Split::Train, Split::Test], 2);
    assert!(matches!(run(&job), Err(TrainError::TooFewFonts { found: 2, .. })));

    write_pack(&job.data, 32, &ALL_TRAIN, 1);
    let mut skipped = Vec::new();
    let note = |event: Event| {
        skipped.extend(if let Event::SkippedFont(name) = event { Some(name.to_owned()) } else { None })
    };
    train(&job, &AtomicBool::new(false), note).unwrap();
    assert_eq!(skipped, ["font 3"]);
}

#[test]
fn wrong_settings_are_named() {
    let (_folder, job) = new_job(1);
    let cases = [
        ("[recipe]\nlearnig_rate = 0.1", "learnig_rate"),
        ("[recipe.batch]\nstyles = 'many'", "recipe.batch.styles"),
        ("[recipe.batch]\nstyles = 0", "`styles` must be from 1"),
        ("[recipe.batch]\naltered_share = 40", "altered_share"),
        ("save_every = 0", "save_every"),
        ("seed = 1\nsteps = = 2", "line 2"),
        ("[recipe]\nsecond_phase = true", "must start from a trained model"),
        ("model = 3", "model"),
        ("[model]\nsize = 64", "the model's are 64 px"),
        ("skip_designs = ['font 9']", "font 9"),
        ("sources = ['nowhere.ttf']", "nowhere.ttf"),
    ];
    for (settings, named) in cases {
        configure(&job, settings);
        let message = run(&job).unwrap_err().to_string();
        assert!(message.contains(named) && !job.folder.exists(), "{settings}: {message}");
    }
}

#[test]
fn a_damaged_checkpoint_is_refused_and_kept() {
    let (_folder, job) = new_job(1);
    run(&job).unwrap();
    let path = job.folder.join("checkpoint.safetensors");
    let (whole, state) = Checkpoint::load(&path, &Device::flex()).unwrap();
    let cases = [
        (whole.clone(), Weights::nest([("weights", &state.part("weights"))]), "is missing"),
        (Checkpoint { config: 7.into(), ..whole.clone() }, state.clone(), "missing field"),
    ];
    for (checkpoint, state, cause) in cases {
        TensorFile { kind: "checkpoint", version: 1 }.save(&path, &checkpoint, &state).unwrap();
        let before = fs::read(&path).unwrap();
        let message = run(&job).unwrap_err().to_string();
        assert!(message.contains(cause) && fs::read(&path).unwrap() == before, "{message}");
    }
}

#[test]
fn another_run_is_never_overwritten() {
    let (_folder, job) = new_job(2);
    let during = |event: Event| {
        if let Event::Stepped { step: 1, .. } = event {
            assert!(matches!(run(&job), Err(TrainError::Busy { .. })));
            // The lock is not on the log, where Windows would keep its readers out.
            fs::File::open(job.folder.join("losses.csv")).unwrap().try_lock().unwrap();
        }
    };
    train(&job, &AtomicBool::new(false), during).unwrap();
    let model = file(&job, "model.safetensors");

    assert!(
        run(&TrainJob { seed: Some(9), ..job.clone() })
            .unwrap_err()
            .to_string()
            .contains("`seed` = 0, not 9")
    );
    let other_start = TrainJob { init: Some(job.folder.join("model.safetensors")), ..job.clone() };
    assert!(run(&other_start).unwrap_err().to_string().contains("another starting model"));
    write_pack(&job.data, 32, &[Split::Train; 4], 0);
    assert!(run(&job).unwrap_err().to_string().contains("another dataset pack"));
    fs::remove_file(job.folder.join("checkpoint.safetensors")).unwrap();
    assert!(matches!(run(&job), Err(TrainError::Occupied { .. })));
    assert!(file(&job, "model.safetensors") == model);
}
