//! Files as people really bring them. The libraries' own tests have more.

use crate::workspace::{TRAIN, Workspace};
use fontgen_data::{Face, Sheet};

const QUICK: &str = "--adapt-steps 0 -o made.ttf";

#[test]
fn a_novel_gives_the_font_that_a_list_of_its_characters_does() {
    let workspace = Workspace::new();
    workspace.write("novel.txt", format!("\u{FEFF}{}", "\u{3000}天地 玄黄。\r\n".repeat(500_000)));
    let [listed, read] = ["--text 天地玄黄。", "--chars-file novel.txt"].map(|characters| {
        workspace.succeed(&format!("generate hand {characters} {QUICK}"));
        workspace.read("made.ttf")
    });
    assert!(listed == read);
}

#[test]
fn settings_give_the_same_model_however_they_were_saved() {
    let workspace = Workspace::for_training();
    let clean = String::from_utf8(workspace.read("tiny.toml")).unwrap();
    let marked = format!("\u{FEFF}# 设置\r\n{} \t\r\n\r\n", clean.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(marked.encode_utf16().flat_map(bytes));
    let files = [clean.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    let models = Vec::from_iter(files.iter().enumerate().map(|(run, file)| {
        workspace.write("tiny.toml", file);
        workspace.succeed(&format!("{TRAIN} --steps 1 -o {run}"));
        workspace.read(&format!("{run}/model.safetensors"))
    }));
    assert!(models.iter().all(|model| *model == models[0]));
}

#[test]
fn what_is_left_out_or_chosen_is_named() {
    let workspace = Workspace::new();
    Sheet::new(100, 100).save(&workspace.path("hand/空.png")).unwrap();
    workspace.write("variable.otf", include_bytes!("../../../fontgen-data/tests/fonts/variable.otf"));
    let (status, _, notes) =
        workspace.run(&format!("generate hand --source variable.otf --text 二𠀀 {QUICK}"));
    for note in ["空.png: it is blank", "a variable font, drawn at wght 350", "adds one): 𠀀"] {
        assert!(status == 0 && notes.contains(note), "{notes}");
    }
}

#[test]
fn a_large_picture_is_a_reference_and_not_a_page() {
    let (workspace, kai) = (Workspace::new(), Face::from_bytes(fontgen_assets_sources::KAI, 0).unwrap());
    // A lone picture is fitted to its source's glyph, so both get the same source.
    std::fs::write(workspace.path("kai"), fontgen_assets_sources::KAI).unwrap();
    // Like a page's marker, it is a ring around a core.
    let glyph = |face: &Face, side| face.render(&['回'], side).unwrap().remove(0).unwrap().glyph;
    let [small, large] = [1, 10].map(|scale| {
        let mut sheet = Sheet::new(400 * scale, 300 * scale);
        sheet.draw(&glyph(&kai, 200 * scale), [30, 70].map(|at| at * scale as i64));
        sheet.save(&workspace.path("回.png")).unwrap();
        workspace.succeed(&format!("generate 回.png --text 回 --source kai {QUICK}"));
        glyph(&Face::open(&workspace.path("made.ttf")).unwrap(), 64)
    });
    assert!(small.correlation(&large) > 0.95, "{}", small.correlation(&large));
}

#[test]
fn an_output_never_replaces_a_file_in_an_input_folder() {
    let workspace = Workspace::for_training();
    workspace.write("fonts.tsv", "path\n0.woff2");
    for (command, file) in [("mix hand hand", "hand/永.png"), ("dataset .", "fonts.tsv")] {
        let before = workspace.read(file);
        let (status, _, message) = workspace.run(&format!("{command} --text 字 -o {file}"));
        assert!(
            status == 1 && message.contains("both an input") && workspace.read(file) == before,
            "{message}"
        );
    }
}
