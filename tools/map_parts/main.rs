//! Writes the part maps of the bundled stroke fonts: `cargo run --release --example map_parts`.
//!
//! With a file name, it draws 300 random characters of the present maps in colour instead.

mod sheet;
mod splitting;
mod templates;

use fontgen_parts::StrokeFont;
use rayon::prelude::*;
use splitting::{Glyph, Mapped};
use std::error::Error;
use std::fs;
use templates::Templates;

/// Each round also knows the parts as the round before found them.
const ROUNDS: usize = 4;

fn main() -> Result<(), Box<dyn Error>> {
    if let Some(path) = std::env::args().nth(1) {
        let seed = std::env::args().nth(2).map_or(Ok(0), |seed| seed.parse())?;
        return Ok(fs::write(path, sheet::svg(300, seed))?);
    }
    let all =
        StrokeFont::all().iter().flat_map(|font| font.characters().map(move |character| (font, character)));
    let glyphs: Vec<Glyph> = Vec::from_iter(all)
        .into_par_iter()
        .filter_map(|(font, character)| Glyph::new(font, character))
        .collect();

    let mut maps = Vec::from_iter(glyphs.iter().map(Glyph::unmapped));
    for _ in 0..ROUNDS {
        let templates = Templates::new(&glyphs, &maps);
        maps = glyphs.par_iter().map(|glyph| glyph.map(&templates)).collect();
    }
    for font in StrokeFont::all() {
        let own = glyphs
            .iter()
            .zip(&maps)
            .filter(|(glyph, map)| glyph.font.name == font.name && map.parts.is_some());
        let lines = own.map(|(glyph, map): (&Glyph, &Mapped)| format!("{}{map}\n", glyph.character));
        fs::write(format!("assets/fontgen-assets-strokes/maps/{}.txt", font.name), String::from_iter(lines))?;
    }
    Ok(())
}
