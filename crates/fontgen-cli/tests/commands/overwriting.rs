//! An output replaces only what fontgen wrote, and results that cannot be delivered are failures.

use crate::workspace::Workspace;
use std::fs;

const QUICK: &str = "--text 林 --adapt-steps 0";

/// Each command up to its output, that output's name, and a file of its kind that release 0.1 wrote.
fn commands() -> [(String, &'static str, &'static str); 9] {
    [
        (format!("generate hand {QUICK} -o"), "out.ttf", "outputs/generated.ttf"),
        (format!("generate hand {QUICK} -o"), "out.woff2", "outputs/generated.woff2"),
        (format!("complete own.ttf {QUICK} -o"), "out.ttf", "outputs/completed.ttf"),
        (format!("generate hand {QUICK} -o new.ttf --proof"), "out.html", "outputs/proof.html"),
        (format!("mix hand hand {QUICK} -o"), "out.png", "outputs/sheet.png"),
        ("template --text 林 -o".into(), "out.pdf", "outputs/template.pdf"),
        ("dataset own.ttf --size 32 -o".into(), "out", "pack-1.pack"),
        ("import last.ckpt --em 60 -o".into(), "out", "model-1.safetensors"),
        ("eval own.ttf --real own.ttf --no-vgg --report".into(), "out.html", "outputs/report.html"),
    ]
}

fn stored(name: &str) -> Vec<u8> {
    fs::read(format!("tests/stored/{name}")).unwrap()
}

fn workspace() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("own.ttf", stored("outputs/generated.ttf"));
    workspace.write("last.ckpt", include_bytes!("../../../fontgen-models/tests/official/dg-font.ckpt"));
    workspace
}

#[track_caller]
fn assert_kept(workspace: &Workspace, command: &str, output: &str, contents: &[u8]) {
    workspace.write(output, contents);
    let (status, _, message) = workspace.run(&format!("{command} {output}"));
    assert!(status == 1 && message.contains(output) && message.contains("`--force`"), "{command}: {message}");
    assert!(workspace.read(output) == contents, "{command}");
}

#[test]
fn an_empty_file_and_one_that_any_version_wrote_are_replaced() {
    let workspace = workspace();
    for (command, output, old) in commands() {
        for before in [Vec::new(), stored(old)] {
            workspace.write(output, &before);
            workspace.succeed(&format!("{command} {output}"));
            assert!(workspace.read(output) != before, "{command}");
        }
        workspace.succeed(&format!("{command} {output}"));
    }
}

#[test]
fn any_other_file_is_kept_unless_it_is_forced() {
    let workspace = workspace();
    let foreign_font = include_bytes!("../../../fontgen-data/tests/fonts/bars.ttf");
    for (command, output, _) in commands() {
        for other in [&foreign_font[..], b"notes", &stored("checkpoint-1.safetensors")] {
            assert_kept(&workspace, &command, output, other);
        }
        workspace.succeed(&format!("{command} {output} --force"));
        assert!(workspace.read(output) != stored("checkpoint-1.safetensors"), "{command}");
    }
    let (status, _, message) = workspace.run(&format!("generate own.ttf {QUICK} -o own.ttf --force"));
    assert!(status == 1 && message.contains("both an input"), "{message}");
}

#[test]
fn a_file_of_fontgens_that_is_of_another_kind_or_has_been_worked_on_is_kept() {
    let workspace = workspace();
    let [generate, _, _, proof, mix, template, _, _, report] = commands().map(|(command, ..)| command);
    assert_kept(&workspace, &proof, "out.html", &stored("outputs/report.html"));
    assert_kept(&workspace, &report, "out.html", &stored("outputs/proof.html"));

    let written_on =
        [stored("outputs/template.pdf"), b"\n9 0 obj<</Subtype/Ink>>endobj\n%%EOF".into()].concat();
    assert_kept(&workspace, &template, "out.pdf", &written_on);
    assert_kept(
        &workspace,
        &mix,
        "out.png",
        include_bytes!("../../../fontgen-data/tests/releases/lf-font/4E00.png"),
    );
    assert_kept(&workspace, &mix, "水.png", &workspace.read("hand/永.png"));

    // A font editor sets the date, which is 23 bytes after the start of the `head` table's magic number.
    let mut edited = stored("outputs/generated.ttf");
    let magic = edited.windows(4).position(|bytes| bytes == [0x5F, 0x0F, 0x3C, 0xF5]).unwrap();
    edited[magic + 23] ^= 1;
    assert_kept(&workspace, &generate, "out.ttf", &edited);
}

#[test]
fn an_empty_folder_is_filled_in_place_whatever_a_file_manager_left_in_it() {
    let workspace = Workspace::new();
    fs::create_dir(workspace.path("out")).unwrap();
    workspace.write("out/.DS_Store", "view settings");
    let mut command = workspace.command(&format!("generate ../hand {QUICK} --name Here -o ."));
    assert!(command.current_dir(workspace.path("out")).output().unwrap().status.success());
    let mut names =
        Vec::from_iter(fs::read_dir(workspace.path("out")).unwrap().map(|entry| entry.unwrap().file_name()));
    names.sort();
    assert_eq!(names, [".DS_Store", "U+6797.png", "U+6C38.png"]);
    assert_eq!(workspace.run(&format!("generate hand {QUICK} -o out --force")).0, 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_device_gives_status_1_and_no_panic() {
    let workspace = workspace();
    let full = || fs::File::options().write(true).open("/dev/full").unwrap();
    assert_eq!(workspace.command("info own.ttf").stdout(full()).output().unwrap().status.code(), Some(1));
    assert_eq!(workspace.command("info absent.ttf").stderr(full()).status().unwrap().code(), Some(1));

    // A reader that has seen enough, such as `head`, is no failure.
    let (_, closed) = std::io::pipe().unwrap();
    assert!(workspace.command("info own.ttf").stdout(closed).status().unwrap().success());
}
