//! Writes the discriminants of `fontgen_data::glyph::Shape`, from the fetched corpus's training designs.
//!
//! `cargo run --release --example train_shapes`

use faer::{Mat, Side};
use fontgen_data::glyph::Shape;
use fontgen_data::kurbo::{Affine, Point, Vec2};
use fontgen_data::paper::Plane;
use fontgen_data::{Face, Glyph, NamedSet, spread};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use std::collections::BTreeMap;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const SIDE: usize = 96;
const LETTERS: usize = 2400;
/// Beside the handwritten designs.
const BRUSHES: [&str; 7] = [
    "tw-kai",
    "klee-wenkai",
    "kouzan-mouhitsu",
    "kouzan-gyousho",
    "ma-shan-zheng",
    "nanum-brush",
    "bm-kiranghaerang",
];
/// Added to each direction's variance within a character, as a share of the mean one.
const SHRINKAGE: f32 = 0.08;

fn main() -> Result<()> {
    let mut designs = BTreeMap::new();
    for row in csv::ReaderBuilder::new().delimiter(b'\t').from_path("corpus/fonts.tsv")?.deserialize() {
        let row: BTreeMap<String, String> = row?;
        if row["split"] == "train" && (row["look"] == "hand" || BRUSHES.contains(&&*row["design"])) {
            designs.insert(row["design"].clone(), format!("data/corpus/{}/{}", row["package"], row["path"]));
        }
    }
    let faces = designs.values().map(|path| Ok(Face::open(path.as_ref())?)).collect::<Result<Vec<_>>>()?;
    let han = &NamedSet::Gb2312.characters() | &NamedSet::Big5.characters();
    for (name, letters, count) in [("han", han, 96), ("hangul", NamedSet::Ks2350.characters(), 48)] {
        let letters = Vec::from_iter(spread(&Vec::from_iter(letters), LETTERS).copied());
        let table = discriminants(&letters, &faces, count)?;
        let bytes = Vec::from_iter(table.iter().flat_map(|value| value.to_le_bytes()));
        std::fs::write(format!("crates/fontgen-data/tables/shapes-{name}.f32"), bytes)?;
    }
    Ok(())
}

/// The mean printed shape, and then the `count` directions in which letters differ most and writers least.
fn discriminants(letters: &[char], faces: &[Face], count: usize) -> Result<Vec<f32>> {
    let mut printed = vec![Vec::new(); letters.len()];
    for face in fontgen_models::bundled_sources().0 {
        let rendered = printed.par_iter_mut().zip(face.render(letters, 64)?);
        rendered
            .for_each(|(shapes, found)| shapes.extend(found.and_then(|found| Shape::of_glyph(&found.glyph))));
    }
    let printed = printed
        .iter()
        .map(|shapes| Shape::mean(shapes))
        .collect::<Option<Vec<_>>>()
        .ok_or("a letter has no source")?;
    let mut errors = Vec::new();
    for (design, face) in (0..).zip(faces) {
        let rendered = face.render(letters, SIDE)?.into_par_iter().zip(&printed).enumerate();
        errors.par_extend(rendered.flat_map_iter(|(letter, (found, printed))| {
            let mut random = ChaCha8Rng::seed_from_u64(design << 32 | letter as u64);
            let written = found.into_iter().flat_map(|found| [found.glyph.clone(), found.glyph]);
            let shapes = written.filter_map(move |glyph| Shape::of_glyph(&distorted(&glyph, &mut random)));
            shapes.map(|shape| Shape(std::array::from_fn(|at| shape.0[at] - printed.0[at])))
        }));
    }

    let mean = Shape::mean(&printed).ok_or("there are no letters")?.0;
    let size = mean.len();
    let errors = Mat::from_fn(size, errors.len(), |at, sample| errors[sample].0[at]);
    let within = (&errors * errors.transpose())
        .self_adjoint_eigen(Side::Lower)
        .map_err(|error| format!("{error:?}"))?;
    let floor = SHRINKAGE * (0..size).map(|at| within.S()[at]).sum::<f32>() / size as f32;
    let whitening =
        Mat::from_fn(size, size, |row, at| within.U()[(at, row)] / (within.S()[row] + floor).sqrt());
    let whitened =
        &whitening * Mat::from_fn(size, printed.len(), |at, letter| printed[letter].0[at] - mean[at]);
    let between = (&whitened * whitened.transpose())
        .self_adjoint_eigen(Side::Lower)
        .map_err(|error| format!("{error:?}"))?;
    let weights = between.U().transpose() * whitening;
    let largest = (size - count..size).flat_map(|row| Vec::from_iter(weights.row(row).iter().copied()));
    Ok(mean.into_iter().chain(largest).collect())
}

/// With a random slant, wobble and weight.
fn distorted(glyph: &Glyph, random: &mut ChaCha8Rng) -> Glyph {
    let mut noise =
        |deviation: f64| deviation * 2.0 * (0..3).map(|_| random.random_range(-0.5..0.5)).sum::<f64>();
    let slant = Affine::new([1.25 + noise(0.1), noise(0.17), noise(0.17), 1.25 + noise(0.1), 0.0, 0.0]);
    let fields = [(4, 3.2), (4, 3.2), (10, 1.8), (10, 1.8)].map(|(knots, deviation)| Plane {
        width: knots,
        values: (0..knots * knots).map(|_| noise(deviation) as f32).collect(),
    });
    let (level, ink) = (0.5 + noise(0.15).clamp(-0.35, 0.15) as f32, Plane::from(glyph).smoothed());
    let centre = Vec2::splat(SIDE as f64 / 2.0);
    let distorted = Plane::from_fn(SIDE, SIDE, |x, y| {
        let point = Point::new(x as f64, y as f64);
        let [a, b, c, d] = fields
            .each_ref()
            .map(|field| field.interpolated(Affine::scale(field.width as f64 / SIDE as f64) * point));
        let from = slant * (point - centre) + centre + Vec2::new(f64::from(a + c), f64::from(b + d));
        0.5 + 0.5 * (ink.interpolated(from) - level) / level.min(0.3)
    });
    Glyph::from_coverage(SIDE, &distorted.values)
}
