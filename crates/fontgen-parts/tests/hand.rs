//! Writing with a real person's strokes.

use fontgen_data::kurbo::{BezPath, Circle, Shape, Stroke, stroke};
use fontgen_data::{
    Face, Glyph, NamedSet, Observer, Outline, Recogniser, References, Region, Sources, islands, spread,
};
use fontgen_parts::{Guide, Hand, StrokeFont};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Every fifth character that was written. `HAND` does not see them.
const HELD_OUT: &str = "业了以全化在学展开新月法用资高";

static WRITTEN: LazyLock<BTreeMap<char, Glyph>> = LazyLock::new(|| {
    let guides = Sources(vec![StrokeFont::with('永', Region::Mainland).unwrap().face().clone()]);
    References::load(&["../../examples/references/pen".into()], &guides).unwrap().glyphs
});
static HAND: LazyLock<Hand> =
    LazyLock::new(|| hand(&written(|character| !HELD_OUT.contains(character))).unwrap());

fn written(is_wanted: impl Fn(char) -> bool) -> Vec<(char, Glyph)> {
    WRITTEN.clone().into_iter().filter(|(character, _)| is_wanted(*character)).collect()
}

fn hand(pictures: &[(char, Glyph)]) -> Option<Hand> {
    let pictures = Vec::from_iter(pictures.iter().map(|(character, glyph)| (*character, glyph)));
    Hand::new(&pictures, Region::Mainland, &Observer::default()).unwrap()
}

fn write(character: char) -> Glyph {
    HAND.write(character, 0).unwrap().picture
}

fn guide(character: char) -> Glyph {
    let guide = Guide::new(character, Region::Mainland).unwrap();
    Outline::from_path(&guide.strokes().iter().flat_map(|stroke| stroke.outline().to_path()).collect())
        .render(128)
}

fn ink(glyph: &Glyph) -> f32 {
    glyph.coverage().sum::<f32>() / glyph.ink().len() as f32
}

fn count_islands(glyph: &Glyph) -> usize {
    islands(glyph.side(), glyph.ink().iter().map(|&ink| ink >= 128).collect()).count()
}

fn scribble(random: &mut ChaCha8Rng) -> Glyph {
    let (count, width) = (random.random_range(1..40), random.random_range(0.002..0.2));
    let mut point = || (random.random_range(-0.1..1.1), random.random_range(-0.1..1.1));
    let mut path = BezPath::new();
    path.move_to(point());
    (0..count).for_each(|_| path.quad_to(point(), point()));
    Outline::from_path(&stroke(path, &Stroke::new(width), &Default::default(), 1e-3)).render(192)
}

#[test]
fn new_characters_are_nearer_than_print_to_what_the_writer_wrote() {
    // Each character is held out once: a few alone may happen to be the writer's largest.
    let mut totals = [0.0; 4];
    for fold in 0..5 {
        let held_out = Vec::from_iter(WRITTEN.keys().copied().skip(fold).step_by(5));
        let hand = hand(&written(|character| !held_out.contains(&character))).unwrap();
        for character in held_out {
            let (made, real) = (hand.write(character, 0).unwrap().picture, &WRITTEN[&character]);
            let likeness = |glyph: &Glyph| glyph.resized(16).correlation(&real.resized(16));
            let own = [likeness(&made), likeness(&guide(character)), ink(&made), ink(real)];
            totals.iter_mut().zip(own).for_each(|(total, own)| *total += own / WRITTEN.len() as f32);
        }
    }
    let [made, printed, made_ink, real_ink] = totals;
    assert!(made > printed + 0.05, "{made} against {printed}");
    let weight = made_ink / real_ink;
    assert!((0.85..1.15).contains(&weight), "{weight}");
}

#[test]
fn characters_that_differ_in_one_detail_stay_apart() {
    for pair in
        ["未末", "土士", "刀力", "干千", "天夫", "田由", "己巳", "人入", "大太", "间问", "나냐", "모묘"]
    {
        let pair = Vec::from_iter(pair.chars());
        let distance = |made: usize, real: usize| {
            Recogniser::dissimilarity(&write(pair[made]).resized(128), &guide(pair[real]))
        };
        assert!(distance(0, 0) + distance(1, 1) < distance(0, 1) + distance(1, 0), "{pair:?}");
    }
}

#[test]
fn every_character_stays_on_the_canvas_and_in_no_more_pieces_than_it_has_strokes() {
    let all = Vec::from_iter(&NamedSet::Gb2312.characters() | &NamedSet::Ks2350.characters());
    for &character in spread(&all, 150).chain(&['一', '丶', '鬱', '齉']) {
        let picture = write(character);
        let bounds = picture.bounds().unwrap();
        assert!(
            bounds.left > 0.0 && bounds.top > 0.0 && bounds.right < 1.0 && bounds.bottom < 1.0,
            "{character}"
        );
        // A box is one stroke of a guide, and a hand may leave it open.
        let strokes = Guide::new(character, Region::Mainland).unwrap().strokes().len();
        assert!(count_islands(&picture) <= strokes + 2, "{character}");
    }
    assert!(HAND.write('A', 0).is_none());
}

#[test]
fn a_stroke_that_vanishes_in_a_crowd_is_reported() {
    let hidden = |character: char| HAND.write(character, 0).unwrap().hidden;
    assert!("十口林".chars().all(|character| hidden(character) < 0.5));
    assert!(hidden('齉') > 0.85);
}

#[test]
fn parts_come_by_name_and_the_seed_varies_them() {
    let writing = HAND.write('洋', 0).unwrap();
    assert!(
        writing.donors.contains(&'济') && writing.need.has_gaps() && (0.1..0.9).contains(&writing.own_share)
    );
    assert_eq!(writing.picture, write('洋'));
    assert!(HELD_OUT.chars().any(|character| HAND.write(character, 1).unwrap().picture != write(character)));
}

#[test]
fn a_second_picture_of_a_character_outvotes_a_spoiled_one() {
    let mut pictures = written(|character| "上业个中为主于产企会全公出".contains(character));
    pictures.push(('月', scribble(&mut ChaCha8Rng::seed_from_u64(1))));
    let own_share = |pictures: &[(char, Glyph)]| hand(pictures).unwrap().write('月', 0).unwrap().own_share;
    assert!(own_share(&pictures) < 0.5);
    pictures.push(('月', WRITTEN[&'月'].clone()));
    assert!(own_share(&pictures) > 0.8);
}

#[test]
fn print_is_not_handwriting() {
    let characters = Vec::from_iter("永和家好海花道地的是我想新雪春感".chars());
    for font in [fontgen_assets_sources::SANS, fontgen_assets_sources::SERIF, fontgen_assets_sources::KAI] {
        let glyphs = Face::from_bytes(font, 0).unwrap().render(&characters, 192).unwrap();
        let glyphs = glyphs.into_iter().map(|rendered| rendered.unwrap().glyph);
        assert!(hand(&Vec::from_iter(characters.iter().copied().zip(glyphs))).is_none());
    }
    assert!(hand(&[]).is_none() && hand(&written(|character| character == '一')).is_none());
}

#[test]
fn a_brush_is_left_to_the_network() {
    // Each pixel takes the most ink within a reach that swells and shrinks across the canvas.
    let brushed = |(character, glyph): (char, Glyph)| {
        let (ink, side) = (glyph.ink(), glyph.side() as isize);
        let most = |at: isize| {
            let reach = (4.0 + 4.0 * ((at % side + at / side) as f32 / 30.0).sin()) as isize;
            let steps = [-side - 1, -side + 1, 0, side - 1, side + 1].map(|step| step * reach);
            steps.into_iter().filter_map(|step| ink.get((at + step) as usize).copied()).max().unwrap()
        };
        (character, Glyph::new(side as usize, (0..side * side).map(most).collect()))
    };
    let pictures = written(|character| character < '们');
    assert!(hand(&pictures).is_some() && hand(&Vec::from_iter(pictures.into_iter().map(brushed))).is_none());
}

#[test]
fn a_hairline_stays_whole() {
    // Each pixel takes the least ink near it.
    let thinned = |(character, glyph): (char, Glyph)| {
        let (ink, side) = (glyph.ink(), glyph.side() as isize);
        let least = |at: isize| {
            [-5 * side, -5, 0, 5, 5 * side].map(|step| *ink.get((at + step) as usize).unwrap_or(&0))
        };
        (
            character,
            Glyph::new(
                side as usize,
                (0..side * side).map(|at| least(at).into_iter().min().unwrap()).collect(),
            ),
        )
    };
    let hand = hand(&Vec::from_iter(written(|character| character < '场').into_iter().map(thinned))).unwrap();
    for character in "一十大木".chars() {
        let picture = hand.write(character, 0).unwrap().picture;
        assert!(ink(&picture) < 0.55 * ink(&write(character)) && count_islands(&picture) <= 3, "{character}");
    }
}

#[test]
fn other_glyphs_get_the_pen_unless_they_are_filled_shapes() {
    let sans = Face::from_bytes(fontgen_assets_sources::SANS, 0).unwrap();
    for character in "Ai8あ。：".chars() {
        let printed = sans.render(&[character], 128).unwrap().remove(0).unwrap().glyph;
        let retraced = HAND.retrace(character, &printed).unwrap();
        assert!(
            count_islands(&retraced) == count_islands(&printed) && ink(&retraced) < ink(&printed),
            "{character}"
        );
    }
    let disc = Outline::from_path(&Circle::new((0.5, 0.5), 0.3).to_path(1e-3)).render(128);
    assert!(HAND.retrace('●', &disc).is_none());
}

#[test]
fn scribbles_among_the_writing_spoil_nothing() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut pictures = written(|character| character < '场');
    pictures.extend("永江好林国".chars().map(|character| (character, scribble(&mut random))));
    pictures.extend([0, 255].map(|ink| ('字', Glyph::new(8, vec![ink; 64]))));
    let hand = hand(&pictures).unwrap();
    for character in "永江好林字".chars() {
        let weight = ink(&hand.write(character, 0).unwrap().picture) / ink(&write(character));
        assert!((0.7..1.4).contains(&weight), "{character}: {weight}");
    }
    for _ in 0..30 {
        let drawn = HAND.retrace('A', &scribble(&mut random));
        assert!(drawn.is_none_or(|drawn| drawn.bounds().is_some()));
    }
}
