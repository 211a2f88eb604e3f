//! Pages of ordinary paper, with real handwriting on them.

use fontgen_data::glyph::Shape;
use fontgen_data::paper::{Plane, X, Y};
use fontgen_data::{Face, Glyph, Observer, Picture, References, Script, Sources, Trust, read_text};
use fontgen_scan::{Cut, DynamicImage, GrayImage, Transcript};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::collections::BTreeMap;
use std::sync::LazyLock;

const TEXT: &str =
    "我们在学报上发现了中国新建的工业和市场他们要为全民制定高产方法这是大家来到本地以后的日用资产公开成立";

static FONTS: LazyLock<Sources> = LazyLock::new(|| {
    Sources(fontgen_assets_sources::ALL.map(|font| Face::from_bytes(font, 0).unwrap()).into())
});
/// Scans of the characters of `desk.jpg`, by the same writer.
static WRITTEN: LazyLock<BTreeMap<char, Glyph>> = LazyLock::new(|| {
    let files = References::files(&["../../examples/references/pen".into()]).unwrap();
    References::gather(&files, Vec::new(), false, &Trust::All, &FONTS, &Observer::default()).unwrap().0.glyphs
});

fn cut(page: &DynamicImage, text: &str) -> BTreeMap<char, Cut> {
    let observer = Observer::default();
    Transcript::new(text, &FONTS, &observer).unwrap().cut(page, &Trust::default(), &observer).unwrap()
}

fn written() -> Vec<char> {
    TEXT.chars().filter(|character| WRITTEN.contains_key(character)).collect()
}

/// Ruled in black, with leaning lines of ten, and neighbours that nearly touch.
fn page(is_column: bool) -> DynamicImage {
    let mut page = GrayImage::from_fn(900, 900, |x, y| {
        [if [y, x][usize::from(is_column)] % 120 < 2 { 40 } else { 240 }].into()
    });
    for (line, characters) in written().chunks(10).enumerate() {
        let mut along = 60.0;
        for character in characters {
            let glyph = WRITTEN[character].resized(96);
            let [from, to] = glyph.bounds().unwrap().along(usize::from(is_column)).map(|share| share * 96.0);
            let across = 125.0 + 120.0 * line as f32 + 0.015 * along;
            let corner = if is_column { [804.0 - across, along - from] } else { [along - from, across] };
            for (at, ink) in (0..).zip(glyph.ink()) {
                let pixel = &mut page[(corner[0] as u32 + at % 96, corner[1] as u32 + at / 96)][0];
                *pixel = (*pixel).min(255 - ink / 8 * 7);
            }
            along += to - from + 4.0;
        }
    }
    page.into()
}

/// The larger of the shares of ink that one has, and the other has nowhere near.
fn difference(glyphs: [&Glyph; 2]) -> f32 {
    let [a, b] = glyphs.map(|glyph| {
        // By its centre and spread, which a speck of dust hardly moves.
        let ink = Plane::from(glyph);
        let mean = |of: &dyn Fn([f64; 2]) -> f64| {
            let each =
                ink.values.iter().enumerate().map(|(at, &own)| {
                    f64::from(own) * of([at % ink.width, at / ink.width].map(|at| at as f64))
                });
            each.sum::<f64>() / f64::from(ink.values.iter().sum::<f32>())
        };
        let centre = [0, 1].map(|axis| mean(&|point| point[axis]));
        let spread = mean(&|[x, y]| (x - centre[0]).powi(2) + (y - centre[1]).powi(2)).sqrt();
        let place = |axis: usize, at: usize| centre[axis] + (at as f64 / 129.0 - 0.5) * 4.0 * spread;
        Plane::from_fn(130, 130, |x, y| ink.interpolated((place(0, x), place(1, y)).into()) > 0.5)
    });
    let far = |own: &Plane<bool>, other: &Plane<bool>| {
        let stray = other.clone().most(X, 7).most(Y, 7).zip(own, |near, own| own && !near);
        let count = |plane: &Plane<bool>| plane.values.iter().filter(|&&is_inked| is_inked).count() as f32;
        count(&stray) / count(own)
    };
    far(&a, &b).max(far(&b, &a))
}

#[track_caller]
fn assert_cut(case: &str, cuts: &BTreeMap<char, Cut>, different: usize) {
    let differences =
        cuts.iter().map(|(&character, cut)| (character, difference([&cut.glyph, &WRITTEN[&character]])));
    let (whole, flawed): (Vec<_>, Vec<_>) = differences.partition(|&(_, difference)| difference <= 0.04);
    assert!(100 * whole.len() >= 85 * different, "{case}: {} of {different}; {flawed:?}", whole.len());
    assert!(flawed.iter().all(|&(_, difference)| difference < 0.15), "{case}: {flawed:?}");
}

#[test]
fn a_photo_on_a_desk_gives_the_characters_of_its_scan() {
    let photo =
        Picture::at("../../examples/references/desk.jpg".as_ref()).unwrap().pages(4200).unwrap().next();
    let text = read_text("../../examples/references/desk.txt".as_ref()).unwrap();
    let cuts = cut(&photo.unwrap().unwrap(), &text);
    // The scans are other writings, so no cut is exactly its scan.
    let is_whole = |(character, cut): &(&char, &Cut)| difference([&cut.glyph, &WRITTEN[character]]) < 0.12;
    assert!(100 * cuts.iter().filter(is_whole).count() >= 85 * WRITTEN.len());
    let signature = |glyph: &Glyph| Shape::of_glyph(glyph).unwrap().signature(Script::Han);
    let scans = Vec::from_iter(WRITTEN.iter().map(|(character, glyph)| (character, signature(glyph))));
    for (character, cut) in &cuts {
        let own = signature(&cut.glyph);
        let nearest = scans.iter().max_by(|a, b| own.likeness(&a.1).total_cmp(&own.likeness(&b.1)));
        assert_eq!(nearest.unwrap().0, character);
    }
}

#[test]
fn rows_and_columns_are_read_with_any_side_up() {
    let (text, different) = (String::from_iter(written()), fontgen_data::CharSet::from_iter(written()).len());
    for (case, page) in [("rows", page(false)), ("columns", page(true)), ("sideways", page(false).rotate90())]
    {
        assert_cut(case, &cut(&page, &text), different);
    }
}

#[test]
fn a_text_that_is_off_puts_nothing_under_a_wrong_label() {
    let mut text = written();
    text[5] = '龙';
    text.insert(17, '鬼');
    text.remove(30);
    text.insert(9, '，');
    let cuts = cut(&page(false), &String::from_iter(&text));
    assert!(!cuts.contains_key(&'龙') && !cuts.contains_key(&'鬼'));
    assert_cut("off", &cuts, fontgen_data::CharSet::from_iter(written()).len() - 2);
    assert!(cut(&page(false), "春眠不觉晓，处处闻啼鸟。夜来风雨声，花落知多少。").is_empty());
}

#[test]
fn pictures_of_no_writing_give_nothing() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for (width, height) in [(1, 1), (30, 2000), (200, 150)] {
        let noise =
            GrayImage::from_vec(width, height, (0..width * height).map(|_| random.random()).collect());
        for picture in [noise.unwrap(), GrayImage::new(width, height)] {
            assert!(cut(&picture.into(), "天地玄黄").is_empty());
        }
    }
}
