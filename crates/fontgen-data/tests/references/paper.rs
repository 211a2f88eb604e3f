//! What else is in a picture must not get into its glyph.

use crate::{CLEAN, HAND, drawn, load, on_paper, picture};
use fontgen_data::References;
use image::{GrayImage, Rgb, RgbImage, Rgba, RgbaImage, imageops};

const BLACK: [u8; 3] = [20, 20, 30];
const BLUE: [u8; 3] = [35, 60, 170];
const PENCIL: [u8; 3] = [110, 110, 110];
const PAPER: [u8; 3] = [250, 248, 240];

/// With `paper` giving the colour at each place.
fn written(ink: &GrayImage, pen: [u8; 3], paper: impl Fn(u32, u32) -> [u8; 3]) -> RgbImage {
    RgbImage::from_fn(ink.width(), ink.height(), |x, y| {
        let (bare, paper) = (f32::from(ink[(x, y)][0]) / 255.0, paper(x, y));
        Rgb([0, 1, 2].map(|channel| {
            (f32::from(pen[channel].min(paper[channel])) * (1.0 - bare) + f32::from(paper[channel]) * bare)
                as u8
        }))
    })
}

fn margined(character: char) -> GrayImage {
    on_paper(&picture(character), 300, 300, 22, 22)
}

/// Any stray or lost stroke is a fault, and so is another size.
#[track_caller]
fn assert_clean(case: &str, ending: &str, draw: impl Fn(char) -> RgbImage) {
    assert_same(case, 2, &saved(ending, draw));
}

fn saved(ending: &str, draw: impl Fn(char) -> RgbImage) -> References {
    load(|character, path| draw(character).save(path.with_extension(ending)).unwrap())
}

/// In all but `most` of each glyph's 48 × 48 cells.
#[track_caller]
fn assert_same(case: &str, most: usize, found: &References) {
    let wrong = CLEAN.glyphs.iter().filter_map(|(character, clean)| {
        let Some(own) = found.glyphs.get(character) else { return Some((character, usize::MAX)) };
        let [own, clean] = [own, clean].map(|glyph| glyph.resized(48));
        let cells =
            own.ink().iter().zip(clean.ink()).filter(|(own, clean)| own.abs_diff(**clean) > 110).count();
        (cells > most || own.correlation(&clean) < 0.95).then_some((character, cells))
    });
    let wrong = Vec::from_iter(wrong);
    assert!(wrong.is_empty() && found.left_out.is_empty(), "{case}: {wrong:?}, {:?}", found.left_out);
}

#[test]
fn the_desk_a_title_bar_and_an_edge_are_not_ink() {
    for desk in [[90, 60, 40], [30, 30, 30], [140, 150, 170]] {
        let is_paper = |x: u32, y: u32| (85..341).contains(&x) && (42..298).contains(&y);
        assert_clean(&format!("desk {desk:?}"), "jpg", |character| {
            written(&on_paper(&picture(character), 430, 340, 85, 42), BLACK, |x, y| {
                if is_paper(x, y) { PAPER } else { desk }
            })
        });
    }
    assert_clean("title bar", "png", |c| {
        written(&margined(c), BLACK, |_, y| if y < 11 { [50; 3] } else { PAPER })
    });
    assert_clean("edge", "png", |c| {
        written(&margined(c), BLACK, |x, _| if x == 299 { [0; 3] } else { PAPER })
    });
}

#[test]
fn grids_and_rules_of_any_colour_are_not_ink() {
    let is_square = |x: u32, y: u32| {
        let within = |inset: u32| [x, y].iter().all(|at| (inset..300 - inset).contains(at));
        (within(6) && !within(9))
            || (within(6) && [(x, y), (y, x)].iter().any(|&(at, along)| at / 2 == 70 && along % 14 < 9))
    };
    let is_star =
        |x: u32, y: u32| x.abs_diff(y) < 1 || (x + y).abs_diff(299) < 1 || x / 2 == 70 || y / 2 == 70;
    let is_ruled = |x: u32, y: u32| (y + x / 30) % 100 / 3 == 7;
    type Pattern<'a> = &'a dyn Fn(u32, u32) -> bool;
    let patterns: [(&str, Pattern); 3] = [("square", &is_square), ("star", &is_star), ("ruled", &is_ruled)];
    let inks = [
        (BLACK, [220, 70, 70]),
        (PENCIL, [130, 160, 210]),
        (BLUE, [60, 160, 90]),
        (BLACK, [130; 3]),
        (BLACK, BLACK),
    ];
    for (name, is_printed) in patterns {
        for (pen, print) in inks {
            let paper = |x: u32, y: u32| if is_printed(x, y) { print } else { PAPER };
            let found = saved("jpg", |character| written(&margined(character), pen, paper));
            // A stroke gets thicker where it runs along a line of its own colour.
            assert_same(&format!("{name}, {pen:?} on {print:?}"), if pen == print { 4 } else { 2 }, &found);
        }
    }
}

#[test]
fn the_edge_of_a_shadow_is_not_ink() {
    for (slope, light) in [(0, 0.5), (1, 0.4)] {
        assert_clean(&format!("shadow to {light}"), "jpg", |character| {
            let mut photo = written(&margined(character), BLACK, |_, _| PAPER);
            let shaded = photo.enumerate_pixels_mut().filter(|(x, y, _)| x + slope * y / 2 > 200);
            shaded.for_each(|(.., pixel)| pixel.0 = pixel.0.map(|value| (f32::from(value) * light) as u8));
            photo
        });
    }
}

#[test]
fn a_sliver_of_the_next_character_is_not_ink() {
    assert_clean("sliver", "png", |character| {
        let mut crop = on_paper(&picture(character), 310, 256, 0, 0);
        imageops::replace(&mut crop, &drawn(&HAND, '港', 256), 256, 0);
        written(&crop, BLACK, |_, _| PAPER)
    });
}

#[test]
fn faint_ink_on_transparency_is_ink() {
    let faint = |ink: GrayImage| {
        RgbaImage::from_fn(256, 256, |x, y| Rgba([0, 0, 0, (f32::from(!ink[(x, y)][0]) * 0.45) as u8]))
    };
    assert_same(
        "faint",
        2,
        &load(|character, path| faint(picture(character)).save(path.with_extension("png")).unwrap()),
    );
}

#[test]
fn a_small_character_in_the_same_pen_is_not_enlarged() {
    let found = load(|character, path| {
        let mut own = picture(character);
        if character == '一' {
            own = on_paper(&imageops::crop_imm(&own, 70, 0, 116, 256).to_image(), 256, 256, 70, 0);
        }
        own.save(path.with_extension("png")).unwrap();
    });
    let width = |references: &References| references.glyphs[&'一'].bounds().unwrap().width();
    assert!(width(&found) < 0.6 * width(&CLEAN), "{} of {}", width(&found), width(&CLEAN));
}
