//! Learns a style once, keeps it in memory, and draws more characters whenever they are wanted.
//!
//!     cargo run --release --example session

#![allow(clippy::print_stdout)]

use fontgen_engine::data::{Observer, References};
use fontgen_engine::export::{FamilyName, Font};
use fontgen_engine::{Catalog, Device, Draft, DrawOptions, Engine, LearnOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::bundled(Catalog::bundled(), &Device::flex());
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/references/hand");
    let references = References::load(&[folder.into()], &engine.catalog().guides())?.into_vec();

    // Another thread could call `observer.cancel()`.
    let observer = Observer::default();
    let session = engine.learn(&references, &LearnOptions::default(), &observer)?;

    let mut draft = Draft::new(Font::new(FamilyName::new("Session")?), engine.model());
    for line in ["床前明月光，", "疑是地上霜。"] {
        let characters = Vec::from_iter(line.chars());
        draft.insert(session.draw(&characters, &DrawOptions::default(), &observer)?);
        println!("{} characters, {} doubtful", draft.character_count(), draft.findings().len());
    }
    Ok(std::fs::write("session.ttf", draft.to_font().to_ttf()?)?)
}
