//! LF-Font, DG-Font and CF-Font with tiny networks.

mod runs;

use fontgen_data::{Glyph, Pack, PackFont, PackWriter, Split};
use fontgen_models::{Adaptation, Device, Method, Model, ModelError, Pair, Sample};
use fontgen_train::{Checkpoint, Event, Preset, TrainError, TrainJob, train};
use runs::{CHARACTERS, FONTS, configure, file, job_for, run, write_pack};
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use tempfile::TempDir;

const METHODS: [Method; 3] = [Method::LfFont, Method::DgFont, Method::CfFont];

fn settings(method: Method) -> String {
    let dg_font =
        "model = { channels = 8, residual_blocks = 1, style_channels = 2, style_dims = 8, style_hidden = 16 }
        RECIPE.batch = 4
        RECIPE.schedule.warm_up_steps = 5
        RECIPE.discriminator = { channels = 4, most_channels = 8 }
        RECIPE.optimisers.generator.learning_rate = 0.005
        RECIPE.losses = { adversarial = 0.05, content = 0.1 }\n";
    match method {
        Method::LfFont => "model = { channels = 8, style_channels = 2, decoder_blocks = 1, factors = 2 }
            recipe.batch = { items = 2, references = 2, factorised_fonts = 2 }
            recipe.schedule.warm_up_steps = 5
            recipe.discriminator = { channels = 2, most_channels = 8 }
            recipe.optimisers.generator.learning_rate = 0.005\n"
            .to_owned(),
        Method::DgFont => dg_font.replace("RECIPE", "recipe"),
        _ => {
            dg_font.replace("RECIPE", "recipe.dg_font")
                + "recipe.basis = { count = 2, references = 3, carry = true }\n"
        }
    }
}

fn new_job(method: Method, steps: u64) -> (TempDir, TrainJob) {
    let (folder, job) = job_for(method, &settings(method), steps);
    (folder, TrainJob { preset: Some(Preset::Small), ..job })
}

fn model_of(job: &TrainJob) -> Model {
    Model::load(&job.folder.join("model.safetensors"), &Device::flex()).unwrap()
}

fn glyph(font: usize, character: usize) -> Glyph {
    FONTS[font][character].resized(32)
}

/// The first `count` characters of the third font, with the first font as their source.
fn pairs(count: usize) -> Vec<Pair> {
    (0..count)
        .map(|at| Pair { character: CHARACTERS[at], source: glyph(0, at), target: glyph(2, at) })
        .collect()
}

fn sources(pairs: &[Pair]) -> Vec<Sample> {
    pairs.iter().map(|pair| Sample { character: pair.character, glyph: pair.source.clone() }).collect()
}

/// A pack of the first characters of each font, under the names in `labels`.
fn write_first(job: &TrainJob, labels: &[Vec<char>; 3]) {
    let mut writer = PackWriter::create(&job.data, 32).unwrap();
    for (font, characters) in labels.iter().cloned().enumerate() {
        let (name, glyphs) =
            (format!("font {font}"), Vec::from_iter((0..characters.len()).map(|at| glyph(font, at))));
        writer
            .add(PackFont { design: name.clone(), name, split: Split::Train, characters }, &glyphs)
            .unwrap();
    }
    writer.finish().unwrap();
}

fn run_until(job: &TrainJob, last: u64) {
    let stop = AtomicBool::new(false);
    let watch = |event: Event| {
        stop.store(matches!(event, Event::Stepped { step, .. } if step == last), Ordering::Relaxed)
    };
    assert_eq!(train(job, &stop, watch).unwrap().step, last);
}

/// Trains on four characters, and gives how well the third font's are then drawn from `source`'s.
fn likeness_after_overfitting(method: Method, source: usize) -> f32 {
    let (_folder, job) = new_job(method, 400);
    write_first(&job, &[(); 3].map(|()| CHARACTERS[..4].to_vec()));
    run(&job).unwrap();
    let pairs = Vec::from_iter(
        pairs(4).into_iter().enumerate().map(|(at, pair)| Pair { source: glyph(source, at), ..pair }),
    );
    let generated = model_of(&job).style(&pairs).unwrap().draw(&sources(&pairs)).unwrap();
    generated.iter().zip(&pairs).map(|(generated, pair)| generated.correlation(&pair.target)).sum::<f32>()
        / 4.0
}

fn likeness_of_the_source() -> f32 {
    pairs(4).iter().map(|pair| pair.source.correlation(&pair.target)).sum::<f32>() / 4.0
}

#[test]
fn lf_font_overfits_a_few_glyphs() {
    let similarity = likeness_after_overfitting(Method::LfFont, 0);
    assert!(similarity > 0.85 && likeness_of_the_source() < 0.7, "{similarity}");
}

/// It never sees pairs, so what it can learn by heart is each glyph from itself.
#[test]
fn dg_font_overfits_a_few_glyphs() {
    let similarity = likeness_after_overfitting(Method::DgFont, 2);
    assert!(similarity > 0.9, "{similarity}");
}

#[test]
fn cf_font_overfits_a_few_glyphs() {
    let similarity = likeness_after_overfitting(Method::CfFont, 0);
    assert!(similarity > 0.85 && likeness_of_the_source() < 0.7, "{similarity}");
}

#[test]
fn each_of_lf_fonts_ablations_takes_its_part_away() {
    let ablated = |switch: &str| {
        let (_folder, job) = new_job(Method::LfFont, 6);
        configure(&job, &format!("{}recipe.{switch}", settings(Method::LfFont)));
        run(&job).unwrap();
        let log = String::from_utf8(file(&job, "losses.csv")).unwrap();
        let rows = Vec::from_iter(log.lines().map(|line| Vec::from_iter(line.split(',').map(String::from))));
        let is_used = |term: &str| {
            let column = rows[0].iter().position(|name| name == term).unwrap();
            rows[1..].iter().any(|row| row[column] != "0")
        };
        let style = model_of(&job).style(&pairs(4)).unwrap();
        let draw = |character: usize, picture| {
            style.draw(&[Sample { character: CHARACTERS[character], glyph: glyph(0, picture) }]).unwrap()
        };
        // Whether each loss counts, and whether the label and the source glyph change what is drawn.
        [
            is_used("consistency"),
            is_used("reference_class"),
            draw(8, 8) != draw(9, 8),
            draw(8, 8) != draw(8, 9),
        ]
    };
    assert_eq!(ablated("ablation = {}"), [true; 4]);
    assert_eq!(ablated("losses.consistency = 0.0"), [false, true, true, true]);
    assert_eq!(ablated("losses.reference_class = 0.0"), [true, false, true, true]);
    assert_eq!(ablated("ablation.style = 'averaged'"), [false, true, false, true]);
    assert_eq!(ablated("ablation.style = 'universal'"), [false, false, false, true]);
    assert_eq!(
        ablated("ablation = { style = 'averaged', no_content_encoder = true }"),
        [false, true, false, false]
    );
}

#[test]
fn a_run_resumed_in_either_phase_equals_an_unbroken_one() {
    for method in METHODS {
        let ((_first, unbroken), (_second, broken)) = (new_job(method, 10), new_job(method, 10));
        run(&unbroken).unwrap();
        [2, 7].into_iter().for_each(|last| run_until(&broken, last));
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        one_thread.install(|| run(&TrainJob::new(method, &broken.data, &broken.folder))).unwrap();
        for name in ["model.safetensors", "checkpoint.safetensors", "losses.csv"] {
            assert!(file(&broken, name) == file(&unbroken, name), "{method}: {name}");
        }
    }
}

#[test]
fn one_run_goes_through_both_phases_and_a_longer_schedule_does_not_go_back() {
    for method in [Method::LfFont, Method::CfFont] {
        let (_folder, job) = new_job(method, 4);
        let is_in_second_phase = || match model_of(&job) {
            Model::LfFont(network) => network.is_factorised(),
            model => model.basis().unwrap().carried_fonts().len() == 2,
        };
        for (steps, last, expected) in [(4, 1, false), (4, 4, true), (100, 5, true)] {
            run_until(&TrainJob { steps: Some(steps), ..job.clone() }, last);
            assert_eq!(is_in_second_phase(), expected, "{method}, step {last}");
        }
    }
}

#[test]
fn the_papers_recipes_run_and_change_every_network() {
    for method in METHODS {
        let (_folder, job) = new_job(method, 3);
        let narrow =
            settings(method).lines().filter(|line| line.contains("channels")).collect::<Vec<_>>().join("\n");
        configure(&job, &narrow);
        let job = TrainJob { preset: Some(Preset::Paper), ..job };
        let state =
            || Checkpoint::load(&job.folder.join("checkpoint.safetensors"), &Device::flex()).unwrap().1;
        train(&job, &AtomicBool::new(true), |_| {}).unwrap();
        let before = state();
        run(&job).unwrap();
        let (prefix, second) = match method {
            Method::LfFont => ("contest.", "classifier"),
            Method::DgFont => ("", "style_encoder"),
            _ => ("contest.", "style_encoder"),
        };
        for network in
            ["generator", second, "discriminator"].map(|network| format!("{prefix}{network}.weights"))
        {
            assert_ne!(
                before.part(&network).fingerprint(),
                state().part(&network).fingerprint(),
                "{method}: {network}"
            );
        }
    }
}

#[test]
fn only_the_first_phase_of_lf_font_needs_the_components_among_the_references() {
    let references = pairs(1);
    let wanted =
        Vec::from_iter(['한', 'A', CHARACTERS[5]].map(|character| Sample { character, glyph: glyph(0, 5) }));
    for (share, is_drawn) in [(0.0, false), (0.5, true)] {
        let (_folder, job) = new_job(Method::LfFont, 2);
        configure(&job, &format!("{}recipe.factorised_share = {share}", settings(Method::LfFont)));
        run(&job).unwrap();
        let style = model_of(&job).style(&references).unwrap();
        assert!(wanted.iter().all(|sample| style.obstacle(sample.character).is_none() == is_drawn));
        assert_eq!(
            matches!(style.draw(&wanted), Err(ModelError::Undrawable { character: '한', .. })),
            !is_drawn
        );
        assert!(style.draw(&sources(&references)).is_ok() && style.obstacle('。').is_none());
    }
}

#[test]
fn lf_font_trains_on_hangul_and_on_a_users_table() {
    let (folder, job) = new_job(Method::LfFont, 4);
    write_first(&job, &[(); 3].map(|()| Vec::from_iter("가각나낙다닥".chars())));
    let table = folder.path().join("table.json");
    fs::write(&table, r#"{"AC00": [0, 2], "AC01": [0, 2, 3], "B098": [1, 2], "B099": [1, 2, 3]}"#).unwrap();
    let own = TrainJob { folder: folder.path().join("own"), ..job.clone() };
    let with_table = format!("{}recipe.decomposition = ['{}']", settings(Method::LfFont), table.display());
    let init = Some(run(&job).unwrap().model);

    configure(&job, &with_table);
    assert!(
        run(&TrainJob { init, ..own.clone() }).unwrap_err().to_string().contains("the table of the model")
    );
    run(&own).unwrap();
    let Model::LfFont(network) = model_of(&own) else { panic!("it is LF-Font") };
    assert_eq!(
        (network.decomposition().count(), network.decomposition().components('낙')),
        (4, &[1, 2, 3][..])
    );

    write_pack(&job.data, 32, &runs::ALL_TRAIN, 0);
    assert!(matches!(
        run(&TrainJob { folder: folder.path().join("han"), ..job }),
        Err(TrainError::TooFewFonts { found: 0, .. })
    ));
}

#[test]
fn only_dg_font_trains_on_unlabelled_pictures() {
    for method in METHODS {
        let (_folder, job) = new_job(method, 2);
        write_first(&job, &[5, 8, 6].map(|count| Pack::UNLABELLED.take(count).collect()));
        match run(&job) {
            Ok(_) => {
                assert!(method == Method::DgFont && job.folder.join("samples/step-0000002.png").is_file())
            }
            Err(error) => {
                assert!(method != Method::DgFont && error.to_string().contains("labelled"), "{error}")
            }
        }
    }
}

#[test]
fn cf_font_draws_what_only_some_of_its_basis_has() {
    let (_folder, job) = new_job(Method::CfFont, 4);
    write_first(&job, &[4, 6, 3].map(|count| CHARACTERS[..count].to_vec()));
    configure(&job, &settings(Method::CfFont).replace("count = 2", "fonts = ['font 1', 'font 0']"));
    run(&job).unwrap();
    let model = model_of(&job);
    assert_eq!(model.basis().unwrap().names(), ["font 0", "font 1"]);

    // The source glyph counts only where no basis font has the character.
    let mut style = model.style(&pairs(8)).unwrap();
    style.adapt(&pairs(8), Adaptation::default(), |_| {}).unwrap();
    let drawn = |character, source| {
        style.draw(&[Sample { character: CHARACTERS[character], glyph: glyph(0, source) }]).unwrap()
    };
    assert!(drawn(0, 0) == drawn(0, 9) && drawn(5, 5) == drawn(5, 9) && drawn(7, 7) != drawn(7, 9));
    assert!(drawn(5, 5) != drawn(4, 4) && drawn(5, 5)[0].bounds().is_some());
}

#[test]
fn a_run_starts_from_a_model_of_its_own_networks() {
    let trained = METHODS.map(|method| {
        let (folder, job) = new_job(method, 3);
        (run(&job).unwrap().model, folder)
    });
    for (method, from) in METHODS.into_iter().flat_map(|method| [0, 1, 2].map(|from| (method, from))) {
        let (_folder, job) = new_job(method, 3);
        let job = TrainJob { init: Some(trained[from].0.clone()), ..job };
        let started = train(&job, &AtomicBool::new(true), |_| {});
        if (method == Method::LfFont) != (from == 0) {
            assert!(matches!(started, Err(TrainError::OtherMethod { .. })));
            continue;
        }
        let drawing = |model: Model| {
            if let Model::CfFont(_) = model { model.weights().part("network") } else { model.weights() }
        };
        let init = Model::load(&trained[from].0, &Device::flex()).unwrap();
        assert_eq!(drawing(model_of(&job)).fingerprint(), drawing(init).fingerprint());
    }
}

#[test]
fn bad_runs_are_refused_or_stopped_with_the_cause() {
    for method in METHODS {
        let (_folder, job) = new_job(method, 3);
        write_pack(&job.data, 32, &[Split::Train, Split::Train, Split::Test], 0);
        assert!(matches!(run(&job), Err(TrainError::TooFewFonts { found: 2, .. })));
        write_pack(&job.data, 32, &runs::ALL_TRAIN, 0);
        configure(&job, "model.size = 64");
        assert!(matches!(run(&job), Err(TrainError::SizeMismatch { pack: 32, model: 64, .. })));

        let (table, term) = match method {
            Method::LfFont => ("recipe", "feature_matching"),
            Method::DgFont => ("recipe", "r1"),
            _ => ("recipe.dg_font", "adversarial"),
        };
        configure(&job, &format!("{table}.losses.{term} = 1e39"));
        let message = run(&job).unwrap_err().to_string();
        assert!(message.contains(&format!("`{term}` is not finite at step 1")), "{message}");
        assert_eq!(model_of(&job).method(), method);
        let other = TrainJob { method: Method::WarpFont, preset: None, config: None, ..job };
        assert!(run(&other).unwrap_err().to_string().contains(&format!("was started with {method}")));
    }
}

#[test]
fn wrong_settings_are_named() {
    let cases = [
        (Method::LfFont, "recipe.batch.targets = [4, 2]", "`targets` must be"),
        (Method::LfFont, "recipe.decomposition = ['nowhere.json']", "nowhere.json"),
        (Method::LfFont, "recipe.factorised_share = 50", "factorised_share"),
        (Method::DgFont, "recipe.batch = 1", "`batch` must be from 2"),
        (Method::DgFont, "recipe.optimisers.generator.rule = 'sgd'", "recipe.optimisers.generator.rule"),
        (Method::DgFont, "model.up_kernel = 4", "3, 5 or 7"),
        (Method::CfFont, "recipe.basis.fonts = ['Arial']", "`Arial`"),
        (Method::CfFont, "recipe.fusion.temperature = 0", "temperature"),
    ];
    for (method, settings, named) in cases {
        let (_folder, job) = new_job(method, 1);
        configure(&job, settings);
        let message = run(&job).unwrap_err().to_string();
        assert!(message.contains(named) && !job.folder.exists(), "{settings}: {message}");
    }
}
