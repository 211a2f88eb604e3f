//! Scores a model on the held-out Han designs of a pack, and draws a sheet of them.
//!
//!     cargo run --release --example compare -- MODEL PACK SHEET.png

#![allow(clippy::print_stdout)]

use fontgen_data::{CharSet, Glyph, Pack, Script, Sheet, Split, spread};
use fontgen_models::{Adaptation, Device, Model, Pair, Sample, bundled_sources};
use std::collections::BTreeMap;
use std::path::PathBuf;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const REFERENCES: usize = 16;
const SCORED: usize = 192;
const COLUMNS: usize = 12;
const LABEL_WIDTH: usize = 200;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The first face of each held-out design that has Han characters.
fn held_out(pack: &Pack) -> BTreeMap<&str, usize> {
    let fonts = pack.fonts().iter().enumerate().rev().filter(|(_, font)| font.split == Split::Test);
    let han = fonts.filter(|(_, font)| font.characters.iter().any(|&c| Script::of(c) == Some(Script::Han)));
    han.map(|(position, font)| (font.design.as_str(), position)).collect()
}

fn l1(made: &[Glyph], real: &[Glyph]) -> f32 {
    made.iter().zip(real).map(|(made, real)| fontgen_eval::l1(made, real) as f32).sum::<f32>()
        / made.len() as f32
}

fn main() -> Result<()> {
    let [model, pack, output] =
        <[PathBuf; 3]>::try_from(Vec::from_iter(std::env::args_os().skip(1).map(Into::into)))
            .map_err(|_| "give a model, a pack and the PNG file to write")?;
    let (model, pack) = (Model::load(&model, &Device::flex())?, Pack::open(&pack)?);
    let (designs, sans) = (held_out(&pack), bundled_sources().0[0].framed(model.framing())?);

    let has = |&font: &usize| CharSet::from_iter(pack.fonts()[font].characters.iter().copied());
    let shared = designs.values().map(has).fold(sans.characters()?, |all, own| &all & &own);
    let shared = Vec::from_iter(shared.into_iter().filter(|&c| Script::of(c) == Some(Script::Han)));
    let references = Vec::from_iter(spread(&shared, REFERENCES).copied());
    let others = Vec::from_iter(shared.into_iter().filter(|character| !references.contains(character)));
    let scored = Vec::from_iter(spread(&others, SCORED).copied());
    if designs.len() < 2 || scored.is_empty() {
        return Err("the pack needs two held-out designs that share more than 16 Han characters".into());
    }

    let source = |characters: &[char]| -> Result<Vec<Glyph>> {
        Ok(sans.render(characters, model.size())?.into_iter().flatten().map(|found| found.glyph).collect())
    };
    let real = |font: usize, characters: &[char]| -> Result<Vec<Glyph>> {
        Ok(characters
            .iter()
            .filter_map(|&c| pack.glyph(font, c).transpose())
            .collect::<std::result::Result<_, _>>()?)
    };
    let unchanged = source(&scored)?;
    let samples = Vec::from_iter(
        scored.iter().zip(unchanged.clone()).map(|(&character, glyph)| Sample { character, glyph }),
    );
    let mut made = Vec::new();
    for &font in designs.values() {
        let glyphs = references.iter().zip(source(&references)?).zip(real(font, &references)?);
        let pairs =
            Vec::from_iter(glyphs.map(|((&character, source), target)| Pair { character, source, target }));
        let mut style = model.style(&pairs)?;
        style.adapt(&pairs, Adaptation::default(), |_| {})?;
        made.push(style.draw(&samples)?);
    }

    let size = model.size();
    let mut sheet = Sheet::new(LABEL_WIDTH + COLUMNS * size, (1 + 2 * designs.len()) * size);
    let mut rows = vec![("source".to_owned(), unchanged.clone())];
    let mut means = [0.0; 3];
    println!("| Design | Source | Own references | Others' references |\n|---|---|---|---|");
    for (index, (design, &font)) in designs.iter().enumerate() {
        let real = real(font, &scored)?;
        let errors = Vec::from_iter(made.iter().map(|made| l1(made, &real)));
        let others = (errors.iter().sum::<f32>() - errors[index]) / (errors.len() - 1) as f32;
        let row = [l1(&unchanged, &real), errors[index], others];
        println!("| {design} | {:.4} | {:.4} | {:.4} |", row[0], row[1], row[2]);
        means = [0, 1, 2].map(|column| means[column] + row[column] / designs.len() as f32);
        rows.extend([(format!("{design}: made"), made[index].clone()), (format!("{design}: real"), real)]);
    }
    println!("| Mean | {:.4} | {:.4} | {:.4} |", means[0], means[1], means[2]);

    for (row, (label, glyphs)) in rows.iter().enumerate() {
        let top = (row * size) as i64;
        sheet.write(&sans, label, 16.0, [8, top + size as i64 / 2 + 6])?;
        for (column, glyph) in spread(glyphs, COLUMNS).enumerate() {
            sheet.draw(glyph, [(LABEL_WIDTH + column * size) as i64, top]);
        }
    }
    Ok(sheet.save(&output)?)
}
