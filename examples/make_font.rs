//! Makes a small font from the sample references in one call.
//!
//! `cargo run --release --example make_font [OUT.ttf]`

#![allow(clippy::print_stdout)]

use fontgen_pipeline::{Job, characters_in, generate};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let references = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/references/hand");
    let output = std::env::args().nth(1).unwrap_or("poem.ttf".into());
    let characters = Some(characters_in("床前明月光，疑是地上霜。举头望明月，低头思故乡。"));

    let summary = generate(&Job { characters, ..Job::new([references], &output) }, |_progress| {})?;
    println!("{output}: {} characters", summary.characters);
    Ok(())
}
