//! Adds simplified Chinese to a font, such as a Japanese one.
//!
//!     cargo run --release --example complete_font -- FONT

#![allow(clippy::print_stdout)]

use fontgen_pipeline::{Extent, Job, NamedSet, complete};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let font = std::env::args_os().nth(1).ok_or("give the font to complete")?;
    let job =
        Job { characters: Some(NamedSet::Gb2312.for_sentences()), ..Job::completing(font, "completed.ttf") };
    let summary = complete(&job, Extent::Whole, |_| {})?;
    println!("completed.ttf: {} new characters", summary.characters);
    Ok(())
}
