//! The limits of `docs/generating.md`, under a memory cap of 2 GB.

use crate::workspace::Workspace;
use fontgen_data::{Decomposition, Glyph, Placement};
use fontgen_export::{FamilyName, Font, trace};
use fontgen_models::dg_font::DgFontConfig;
use fontgen_models::lf_font::LfFontConfig;
use fontgen_models::warp_font::WarpFontConfig;
use fontgen_models::{Device, Model};
use std::fs::{self, File};

/// The exit status and standard error. The cap counts each thread's stack, so their number is fixed.
fn capped(workspace: &Workspace, arguments: &str) -> (Option<i32>, String) {
    let output =
        workspace.limited("ulimit -v 2000000", arguments).env("RAYON_NUM_THREADS", "2").output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn past_each_limit_is_a_refusal() {
    let workspace = Workspace::new();
    for (name, megabytes) in [("long.txt", 256), ("large.ttf", 512), ("large.model", 4096)] {
        File::create(workspace.path(name)).unwrap().set_len((megabytes << 20) + 1).unwrap();
    }
    let picture = png::Encoder::new(File::create(workspace.path("大.png")).unwrap(), 11_400, 11_400);
    picture.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0; 16]).unwrap();
    fs::create_dir(workspace.path("many")).unwrap();
    ('一'..).take(4001).for_each(|character| workspace.write(&format!("many/{character}.png"), ""));

    // With the bundled fonts' Hangul, it has more characters than a font can.
    let (mut font, square) =
        (Font::new(FamilyName::new("Rare").unwrap()), trace(&Glyph::new(8, vec![255; 64])));
    let rare = String::from_iter(('\u{20000}'..).take(60_000));
    let placement = Placement { left: 0.0, top: 0.88, size: 1.0, advance: 1.0 };
    rare.chars().for_each(|character| assert!(font.insert(character, &square, placement)));
    workspace.write("rare.ttf", font.to_ttf().unwrap());
    workspace.write("rare.txt", rare);

    let long_name = format!("generate hand --name {} -o new.ttf", "x".repeat(101));
    let cases = [
        ("generate 大.png -o new.ttf", "128 megapixels"),
        ("generate many -o new.ttf", "limit of 4000"),
        ("generate hand --chars hangul --chars-file rare.txt --source rare.ttf -o new.ttf", "65531"),
        (&long_name, "100"),
        ("generate hand --chars-file long.txt -o new.ttf", "256 MB"),
        ("generate large.ttf -o new.ttf", "512 MB"),
        ("complete large.ttf -o new.ttf", "512 MB"),
        ("generate hand --model large.model -o new.ttf", "4096 MB"),
        ("template --chars gb2312 -o new.pdf", "4000"),
        ("mix hand hand --chars gb2312 -o new.png", "4096"),
        ("dataset rare.ttf --size 513 -o new.pack", "512 px"),
    ];
    for (arguments, limit) in cases {
        let (status, message) = capped(&workspace, arguments);
        assert!(
            status == Some(1) && message.lines().count() == 1 && message.contains(limit),
            "{arguments}: {message}"
        );
        assert!(!workspace.path(arguments.rsplit(' ').next().unwrap()).exists());
    }
}

#[test]
fn a_small_model_file_with_the_largest_glyphs_stays_under_the_cap() {
    let (workspace, device, size) = (Workspace::new(), Device::flex(), 512);
    let warp_font = WarpFontConfig {
        size,
        style_dims: 1,
        field_channels: 1,
        field_blocks: 1,
        fine_channels: 1,
        coarse_channels: 1,
        coarse_blocks: 1,
        ..WarpFontConfig::default()
    };
    let lf_font = LfFontConfig { size, channels: 1, style_channels: 1, ..LfFontConfig::default() };
    let dg_font = DgFontConfig { size, channels: 1, style_channels: 1, ..DgFontConfig::default() };
    let models = [
        Model::WarpFont(warp_font.init(0, &device).unwrap()),
        Model::LfFont(lf_font.init(Decomposition::built_in(), 0, &device).unwrap().with_new_factors(0)),
        Model::DgFont(dg_font.init(0, &device).unwrap()),
    ];
    for model in models {
        model.save(&workspace.path("model")).unwrap();
        let (status, message) = capped(
            &workspace,
            "generate hand --model model --text 天地玄黄宇宙洪荒 --adapt-steps 1 -o new.ttf",
        );
        assert_eq!(status, Some(0), "{}: {message}", model.method());
    }
}
