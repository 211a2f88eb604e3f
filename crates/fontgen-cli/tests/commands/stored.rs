//! Files of every released format.

use crate::workspace::Workspace;
use fontgen_eval::vision::Classifier;
use std::fs;

#[test]
fn files_of_every_released_format_still_open_and_work() {
    let workspace = Workspace::new();
    fs::create_dir(workspace.path("run")).unwrap();
    workspace.write("fonts.pack", include_bytes!("../stored/pack-1.pack"));
    workspace.write("model", include_bytes!("../stored/model-1.safetensors"));
    workspace.write("run/checkpoint.safetensors", include_bytes!("../stored/checkpoint-1.safetensors"));

    workspace.succeed("generate hand --model model --text 字 --adapt-steps 1 -o made.ttf");
    workspace.succeed("train warp-font --data fonts.pack -o run");
    assert!(
        workspace.read("run/model.safetensors") == workspace.read("model"),
        "the checkpoint holds this model"
    );
    let (status, _, notes) = workspace.run("train warp-font --data fonts.pack -o run --steps 4");
    assert_eq!((status, notes.as_str()), (0, "resuming after step 3\n"));
}

#[test]
fn the_papers_files_of_every_released_format_still_open_and_work() {
    let (workspace, stored) = (Workspace::new(), std::path::Path::new("tests/stored"));
    let copy = |from: &str, to: &str| workspace.write(to, fs::read(stored.join(from)).unwrap());
    copy("pack-1.pack", "fonts.pack");
    copy("components.json", "components.json");
    for method in ["lf-font", "dg-font", "cf-font"] {
        fs::create_dir(workspace.path(method)).unwrap();
        copy(&format!("{method}-model-1.safetensors"), "model");
        copy(&format!("{method}-checkpoint-1.safetensors"), &format!("{method}/checkpoint.safetensors"));
        workspace.succeed("generate hand --model model --text 字 -o made.ttf");
        workspace.succeed(&format!("train {method} --data fonts.pack -o {method}"));
        let described = |file: &str| workspace.succeed(&format!("info {file}"));
        assert_eq!(described(&format!("{method}/model.safetensors")), described("model"));
        let (status, _, notes) =
            workspace.run(&format!("train {method} --data fonts.pack -o {method} --steps 4"));
        assert_eq!((status, notes.as_str()), (0, "resuming after step 3\n"));
    }
}

#[test]
fn a_classifier_of_every_released_format_still_opens_and_reads() {
    let path = std::path::Path::new("tests/stored/classifier-1.safetensors");
    let workspace = Workspace::new();
    workspace.write("classifier", fs::read(path).unwrap());
    assert_eq!(workspace.succeed("info classifier"), "classifier of 2 classes\n");
    let classifier = Classifier::load(path, &fontgen_models::Device::flex()).unwrap();
    assert_eq!([classifier.labels.classes.concat(), classifier.labels.held_out.concat()], ["永字", "serif"]);
    let (_, features) = classifier.read(&[fontgen_data::Glyph::new(2, vec![0, 255, 90, 0])]);
    assert!((features.iter().sum::<f32>() - 0.168_71).abs() < 1e-4, "{features:?}");
}
