//! Times rendering and tracing: 1,000 characters of each bundled font at 128 px, on every core.

#![allow(clippy::print_stdout)]

use fontgen_data::{FontError, NamedSet, spread};
use fontgen_eval::median_seconds;
use fontgen_models::bundled_sources;
use rayon::prelude::*;
use std::hint::black_box;

const COUNT: usize = 1000;
const ROUNDS: usize = 5;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), FontError> {
    let characters = Vec::from_iter(spread(&Vec::from_iter(NamedSet::Gb2312.characters()), COUNT).copied());
    println!("| Font | Rendered a second | Traced a second |\n|---|---|---|");
    for face in bundled_sources().0 {
        let rendering = median_seconds(ROUNDS, || face.render(&characters, 128).map(drop))?;
        let rendered = face.render(&characters, 128)?;
        let tracing = median_seconds::<FontError>(ROUNDS, || {
            rendered
                .par_iter()
                .flatten()
                .for_each(|found| drop(black_box(fontgen_export::trace(&found.glyph))));
            Ok(())
        })?;
        println!("| {} | {:.0} | {:.0} |", face.family(), COUNT as f64 / rendering, COUNT as f64 / tracing);
    }
    Ok(())
}
