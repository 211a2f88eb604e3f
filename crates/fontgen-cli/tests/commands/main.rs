//! The binary: exit statuses, streams, and the way from fonts to a font.

mod evaluating;
mod help;
#[cfg(unix)]
mod interruptions;
#[cfg(unix)]
mod limits;
mod overwriting;
mod real_files;
mod stored;
mod workspace;

use workspace::{TRAIN, Workspace};

#[test]
fn generate_prints_its_result_and_notes_apart() {
    let workspace = Workspace::new();
    workspace.write("list.txt", "\u{FEFF}字 体\r\n😀");
    let arguments = "generate hand --chars-file list.txt --chars ASCII --adapt-steps 1 -o fonts/我的.ttf";
    let (status, printed, notes) = workspace.run(arguments);
    assert!(
        status == 0 && printed.starts_with("fonts/我的.ttf: \"我的\", 97 characters"),
        "{printed}{notes}"
    );
    assert!(
        notes.lines().count() == 2 && notes.contains('😀') && notes.contains("region: mainland"),
        "{notes}"
    );
    assert_eq!(workspace.run(&format!("{arguments} --quiet")), (0, printed, String::new()));
    assert!(workspace.succeed("info fonts/我的.ttf").contains("ascii: 94 of 94"));
}

#[test]
fn template_says_what_each_page_gives() {
    let (status, printed, notes) = Workspace::new().run("template --script hangul --after hand -o next.pdf");
    assert_eq!((status, printed.trim()), (0, "next.pdf: 48 boxes on 1 page"));
    for label in ["written so far", "with page 1", "with 3 further pages"] {
        assert!(notes.lines().any(|line| line.contains(label) && line.ends_with('%')), "{notes}");
    }
}

#[test]
fn refusals_exit_with_1_and_one_line() {
    let workspace = Workspace::new();
    workspace.write("gbk.txt", b"\xD3\xC0\xBA\xCD");
    workspace.write("empty.txt", " \n");
    workspace.write("made.ttf", "");
    workspace.write("list.ttf", "字");
    let cases = [
        ("generate hand --chars-file gbk.txt -o made.ttf", "gbk.txt: its encoding"),
        ("generate hand --chars-file empty.txt -o made.ttf", "empty.txt: has no visible characters"),
        ("generate hand --chars-file list.ttf -o list.ttf --force", "list.ttf: is both an input"),
        ("generate hand --model gbk.txt -o made.ttf", "gbk.txt: this is not a whole fontgen model"),
        ("generate hand --source gbk.txt -o made.ttf", "gbk.txt: this is not a font"),
        ("generate hnad -o made.ttf", "hnad: cannot be read"),
        ("dataset hand --text 字 -q -o made.ttf", "no font has a usable glyph"),
        ("import gbk.txt -o made.ttf", "gbk.txt: cannot be imported"),
        ("import made.ttf -o made.ttf", "made.ttf: is both an input"),
        ("dataset hand --size 5000 -o made.ttf", "5000 px is outside"),
        ("train warp-font --data gbk.txt -o run", "gbk.txt: is not a whole dataset pack"),
        ("template --after hnad -o next.pdf", "hnad: cannot be read"),
        ("template --after gbk.txt -o next.pdf", "gbk.txt: this is not a font"),
        ("info gbk.txt", "gbk.txt: "),
    ];
    for (arguments, cause) in cases {
        let (status, printed, message) = workspace.run(arguments);
        assert!(
            status == 1 && printed.is_empty() && message.lines().count() == 1 && message.contains(cause),
            "{message}"
        );
    }
    assert!(workspace.path("made.ttf").exists() && workspace.read("made.ttf").is_empty());
}

#[test]
fn wrong_usage_exits_with_2() {
    let workspace = Workspace::new();
    let cases = [
        "",
        "generate hand",
        "generate hand --chars gb12345 -o a.ttf",
        "train zi2zi --data a -o b",
        "info a --device tpu",
        "import a --basis b -o c",
    ];
    for arguments in cases.into_iter().chain(["train warp-font --data a -o b --minutes=-1"]) {
        assert_eq!(workspace.run(arguments).0, 2, "{arguments}");
    }
}

#[test]
fn fonts_become_a_pack_then_a_model_then_a_font() {
    let workspace = Workspace::for_training();
    assert_eq!(
        workspace.succeed(&format!("{TRAIN} -o run --steps 2")).replace('\\', "/"),
        "run/model.safetensors: step 2 of 2\n"
    );
    workspace.succeed("generate hand --model run/model.safetensors --text 字 --adapt-steps 2 -o made.ttf");
    let described = [
        ("fonts.pack", "train: 24 glyphs, 3 fonts, 3 designs"),
        ("run/model.safetensors", "warp-font model, 32 px"),
        ("run/checkpoint.safetensors", "checkpoint after step 2"),
        ("made.ttf", "2 characters with outlines"),
    ];
    for (file, fact) in described {
        assert!(workspace.succeed(&format!("info {file}")).contains(fact), "{file}");
    }
}

#[test]
fn each_papers_method_goes_from_fonts_to_a_font() {
    let workspace = Workspace::for_training();
    for method in ["lf-font", "dg-font", "cf-font"] {
        workspace.succeed(&format!("train {method} --data fonts.pack --preset small --steps 3 -o {method}"));
        workspace.succeed(&format!(
            "generate hand --model {method}/model.safetensors --text 字体Aか， -o made.ttf"
        ));
        assert!(workspace.succeed("info made.ttf").contains("6 characters with outlines"), "{method}");
    }

    workspace.write("first.toml", "recipe.factorised_share = 0");
    workspace
        .succeed("train lf-font --data fonts.pack --preset small --steps 1 --config first.toml -o first");
    let (status, printed, notes) =
        workspace.run("generate hand --model first/model.safetensors --text 字体， -o made.ttf");
    assert!(
        status == 0 && printed.contains("2 characters") && notes.contains("components: 体字"),
        "{printed}{notes}"
    );
}

#[test]
fn official_checkpoints_become_models_and_fonts() {
    let workspace = Workspace::new();
    workspace.write("last.pth", include_bytes!("../../../fontgen-models/tests/official/lf-font.pth"));
    workspace.write("last.ckpt", include_bytes!("../../../fontgen-models/tests/official/dg-font.ckpt"));
    workspace.write("table.json", r#"{"6C38": [0, 370], "5B57": [5]}"#);
    workspace.write("kai.woff2", fontgen_assets_sources::KAI);
    let cases = [
        ("last.pth --decomposition table.json", "lf-font model, 128 px"),
        ("last.ckpt --em 60", "dg-font model, 80 px"),
        ("last.ckpt --first-stage last.ckpt --basis kai.woff2 --text 永字", "cf-font model, 80 px"),
    ];
    for (arguments, described) in cases {
        assert!(workspace.succeed(&format!("import {arguments} -o new/model")).contains(described));
        workspace.succeed("generate hand --model new/model --text 字体 -o made.ttf");
        assert!(workspace.succeed("info made.ttf").contains("3 characters with outlines"), "{arguments}");
    }
    assert!(workspace.succeed("info made.ttf").contains("blended from these fonts: Fontgen Kai"));
}

#[test]
fn bench_times_both_kinds_of_work() {
    let printed =
        Workspace::new().succeed("bench cf-font --preset small --characters 3 --rounds 1 --steps 1 --json");
    let timings =
        Vec::from_iter(printed.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()));
    assert_eq!(
        Vec::from_iter(timings.iter().map(|timing| &timing["work"])),
        ["generation", "sparse-generation", "step"]
    );
    assert!(
        timings.iter().all(|timing| timing["method"] == "cf-font" && timing["seconds"].as_f64() > Some(0.0))
    );
}

#[cfg(not(feature = "tch"))]
#[test]
fn a_device_that_is_not_built_in_says_how_to_get_it() {
    for device in ["tch", "tch-cuda"] {
        let (status, _, message) = Workspace::new().run(&format!("bench --device {device}"));
        assert!(
            status == 1 && message.lines().count() == 1 && message.contains("--features tch"),
            "{message}"
        );
    }
}
