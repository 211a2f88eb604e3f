//! Draws the README's picture: the sample references, and text set in the font made from them.
//!
//! `cargo run --release --example showcase [OUT.png]`

use fontgen_data::{Face, References, Sheet};
use fontgen_models::bundled_sources;
use fontgen_pipeline::{Job, characters_in, generate};
use std::path::Path;

const LINES: [&str; 4] = [
    "白日依山尽，黄河入海流。",
    "欲穷千里目，更上一层楼。",
    "写十六个字，得到整套字体：",
    "6,763 个汉字，Hello 2027!",
];
const CELL: usize = 96;
const TOP: i64 = 56;
const TEXT_LEFT: i64 = 500;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let references = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/references/hand");
    let output = std::env::args().nth(1).unwrap_or("docs/images/showcase.png".into());
    let scratch = tempfile::tempdir()?;
    let characters = Some(characters_in(&LINES.concat()));
    let job = Job { characters, ..Job::new([references], scratch.path().join("hand.ttf")) };
    generate(&job, |_| {})?;

    let (sources, font) = (bundled_sources(), Face::open(&job.output)?);
    let mut sheet = Sheet::new(1440, 460);
    sheet.write(&sources.0[0], "In: 16 pictures", 26.0, [24, 38])?;
    sheet.write(&sources.0[0], "Out: a font", 26.0, [TEXT_LEFT, 38])?;
    for (index, glyph) in References::load(&job.references, &sources)?.glyphs.values().enumerate() {
        sheet.draw(&glyph.resized(CELL), [16 + (index % 4 * CELL) as i64, TOP + (index / 4 * CELL) as i64]);
    }
    for (index, line) in LINES.iter().enumerate() {
        sheet.write(&font, line, 72.0, [TEXT_LEFT, TOP + 74 + (index * CELL) as i64])?;
    }
    Ok(sheet.save(Path::new(&output))?)
}
