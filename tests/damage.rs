//! The check of generated glyphs, on real glyphs and on damaged copies of them.

#![allow(clippy::print_stdout, reason = "docs/results.md quotes these figures")]

use fontgen_data::{Glyph, NamedSet, Observer, Pack, Reference, Region, Sources, Split, islands, spread};
use fontgen_engine::{Catalog, Checker, Engine, LearnOptions};
use fontgen_models::warp_font::WarpFont;
use fontgen_models::{Adaptation, Device, Pair, bundled_sources};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::collections::BTreeMap;

const SIDE: usize = 128;
const REFERENCES: usize = 16;
/// How much of a stroke is erased, or of a gap filled.
const LENGTH: i32 = 20;
const REAL: &str = "None";

type Point = [i32; 2];
/// Gives the pixels to invert, if this damage is possible at a point. The second point is a unit step.
type Damage = fn(&Glyph, Point, Point) -> Option<Vec<Point>>;

const DAMAGES: [(&str, Damage); 5] = [
    ("A lost stroke", |glyph, at, along| band(glyph, at, along, true)),
    ("Merged strokes", |glyph, at, along| band(glyph, at, along, false)),
    ("A clogged counter", counter),
    ("A speck", speck),
    ("A blank", |glyph, _, _| Some(everywhere().filter(|&at| is_ink(glyph, at) == Some(true)).collect())),
];

fn point(index: usize) -> Point {
    [index % SIDE, index / SIDE].map(|place| place as i32)
}

fn everywhere() -> impl Iterator<Item = Point> {
    (0..SIDE * SIDE).map(point)
}

fn index([x, y]: Point) -> Option<usize> {
    [x, y].iter().all(|place| (0..SIDE as i32).contains(place)).then(|| y as usize * SIDE + x as usize)
}

fn is_ink(glyph: &Glyph, at: Point) -> Option<bool> {
    Some(glyph.ink()[index(at)?] >= 128)
}

/// A stretch of a stroke, or of the gap between two, from side to side.
fn band(glyph: &Glyph, [x, y]: Point, [dx, dy]: Point, of_ink: bool) -> Option<Vec<Point>> {
    let across = |step: i32| {
        let at = |aside: i32| [x + step * dx + aside * dy, y + step * dy + aside * dx];
        let edge = |sign: i32| (0..16).find(|&far| is_ink(glyph, at(sign * far)) == Some(!of_ink));
        let (before, after) = (edge(-1)?, edge(1)?);
        (3..=16).contains(&(before + after - 1)).then(|| Vec::from_iter((1 - before..after).map(at)))
    };
    Some((0..LENGTH).map(across).collect::<Option<Vec<_>>>()?.concat())
}

fn counter(glyph: &Glyph, at: Point, _: Point) -> Option<Vec<Point>> {
    let at = index(at).filter(|&at| glyph.ink()[at] < 128)?;
    let mut papers = islands(SIDE, glyph.ink().iter().map(|&ink| ink < 128).collect());
    let paper = papers.find(|paper| paper.contains(&at))?;
    (30..1500).contains(&paper.len()).then(|| paper.into_iter().map(point).collect())
}

fn speck(glyph: &Glyph, [x, y]: Point, _: Point) -> Option<Vec<Point>> {
    let disc = |radius: f32| {
        let square = (-6..=6).flat_map(|dx| (-6..=6).map(move |dy| [dx, dy]));
        square
            .filter(move |&[dx, dy]| (dx as f32).hypot(dy as f32) <= radius)
            .map(|[dx, dy]| [x + dx, y + dy])
    };
    let radius = 1.5 + 0.5 * ((x + y) % 4) as f32;
    disc(radius + 3.0).all(|at| is_ink(glyph, at) == Some(false)).then(|| disc(radius).collect())
}

/// `None` if the glyph has no place for it.
fn damaged(glyph: &Glyph, damage: Damage, random: &mut ChaCha8Rng) -> Option<Glyph> {
    let pixels = (0..300).find_map(|turn| {
        damage(glyph, point(random.random_range(0..SIDE * SIDE)), [turn % 2, 1 - turn % 2])
    })?;
    let (mut ink, level) = (glyph.ink().to_vec(), if is_ink(glyph, pixels[0])? { 0 } else { 255 });
    // With the grey rim around them.
    for [x, y] in pixels {
        let around = [[x, y], [x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]];
        for at in around.into_iter().filter_map(index) {
            if Some(at) == index([x, y]) || (1..255).contains(&glyph.ink()[at]) {
                ink[at] = level;
            }
        }
    }
    Some(Glyph::new(SIDE, ink))
}

/// For each kind of damage: the glyphs that were flagged, and all.
#[derive(Default)]
struct Tally(BTreeMap<&'static str, [usize; 2]>);

impl Tally {
    /// Some of `glyphs` are the references, and the others are checked against the source that those choose.
    fn add(&mut self, glyphs: BTreeMap<char, Glyph>, catalog: Catalog, region: Region) {
        let device = Device::flex();
        let random = &mut ChaCha8Rng::seed_from_u64(0);
        let observer = Observer::default();
        let characters = Vec::from_iter(glyphs.keys().copied());
        let references =
            Vec::from_iter(spread(&characters, REFERENCES).map(|c| Reference::new(*c, glyphs[c].clone())));
        let options =
            LearnOptions { adaptation: Adaptation::with_steps(0), region, ..LearnOptions::default() };
        let session = Engine::bundled(catalog, &device).learn(&references, &options, &observer).unwrap();
        let sources = Sources(session.sources().iter().map(|source| source.face().clone()).collect());
        let sources = sources.render(&characters, SIDE).unwrap();
        let pairs = glyphs.into_iter().zip(sources).map(|((character, target), source)| Pair {
            character,
            source: source.unwrap().1.glyph,
            target,
        });
        let (references, real): (Vec<_>, Vec<_>) =
            pairs.partition(|pair| references.iter().any(|reference| reference.character == pair.character));

        let checker = Checker::new(&WarpFont::bundled(&device), &references, &observer).unwrap();
        let copies = DAMAGES.map(|(name, damage)| {
            let copy =
                |pair: &Pair| Some(Pair { target: damaged(&pair.target, damage, random)?, ..pair.clone() });
            (name, Vec::from_iter(real.iter().filter_map(copy)))
        });
        for (name, pairs) in copies.into_iter().chain([(REAL, real)]) {
            let [flagged, all] = self.0.entry(name).or_default();
            *flagged += checker.check(&pairs, &observer).unwrap().iter().flatten().count();
            *all += pairs.len();
        }
    }

    /// `floors` are the least percentages that must be caught of each of the [`DAMAGES`].
    fn assert_good(self, floors: [f32; 5]) {
        let share = |name: &str| 100.0 * self.0[name][0] as f32 / self.0[name][1] as f32;
        for (name, [_, all]) in &self.0 {
            println!("| {name} | {all} | {:.1}% |", share(name));
        }
        let caught = DAMAGES.map(|(name, _)| share(name));
        for (((name, _), caught), floor) in DAMAGES.into_iter().zip(caught).zip(floors) {
            assert!(caught >= floor, "{name}: {caught}% are caught");
        }
        assert!(caught.iter().sum::<f32>() >= 90.0 * caught.len() as f32, "{caught:?}");
        assert!(share(REAL) < 2.0, "{}% of the real glyphs are flagged", share(REAL));
    }
}

#[test]
fn damage_is_flagged_and_real_glyphs_pass() {
    let (fonts, mut tally) = (bundled_sources().0, Tally::default());
    for (set, real, source) in [(NamedSet::Gb2312, 2, 0), (NamedSet::Ks2350, 0, 1)] {
        let characters = Vec::from_iter(spread(&Vec::from_iter(set.characters()), REFERENCES + 60).copied());
        let glyphs =
            fonts[real].render(&characters, SIDE).unwrap().into_iter().map(|found| found.unwrap().glyph);
        tally.add(
            characters.into_iter().zip(glyphs).collect(),
            Catalog::default().with_own([fonts[source].clone()]),
            Region::Mainland,
        );
    }
    tally.assert_good([85.0, 95.0, 98.0, 100.0, 100.0]);
}

#[test]
#[ignore = "needs the pack of tools/benchmark.sh"]
fn likewise_on_the_held_out_designs() {
    let (pack, mut tally) = (Pack::open("data/benchmark.pack".as_ref()).unwrap(), Tally::default());
    let held_out = pack.fonts().iter().enumerate().filter(|(_, font)| font.split == Split::Test);
    let common = Pack::default_characters();
    let held_out = Vec::from_iter(held_out);
    for faces in held_out.chunk_by(|a, b| a.1.design == b.1.design) {
        let (index, font) = faces[(faces.len() - 1) / 2];
        let characters = Vec::from_iter(font.characters.iter().copied().filter(|c| common.contains(c)));
        let glyphs =
            spread(&characters, REFERENCES + 200).map(|&c| (c, pack.glyph(index, c).unwrap().unwrap()));
        // As in a job. Another region's form of a character really has other strokes.
        let region = Region::usual_for(&font.characters.iter().copied().collect());
        tally.add(glyphs.collect(), Catalog::bundled(), region);
    }
    tally.assert_good([70.0, 85.0, 97.0, 100.0, 100.0]);
}
