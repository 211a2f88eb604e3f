//! Parts.

mod align;
mod choice;
mod contour;
mod cut;
mod donor;
mod fit;
mod gap;
mod guide;
mod library;
mod part_map;
mod plan;
mod shape;
mod skeleton;
mod spacing;
mod stroke_font;
mod suggestion;
mod tree;
mod written_region;

pub use gap::Gap;
pub use guide::Guide;
pub use library::Library;
pub use part_map::Part;
pub use plan::{Composition, Plan};
pub use shape::Shape;
pub use stroke_font::{Stroke, StrokeFont};
pub use suggestion::{Need, Suggestion, suggest};
pub use tree::{Layout, Split};

#[doc(hidden)]
pub static K: std::sync::LazyLock<std::sync::RwLock<Vec<(String, f64)>>> = std::sync::LazyLock::new(|| {
    std::sync::RwLock::new(std::env::var("K").unwrap_or_default().split(',').filter_map(|e| e.split_once('=')).map(|(a, b)| (a.to_owned(), b.parse().unwrap())).collect())
});
fn k(name: &str, default: f64) -> f64 {
    K.read().unwrap().iter().rfind(|e| e.0 == name).map_or(default, |e| e.1)
}

/// In eight lanes, which the compiler vectorises.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}
