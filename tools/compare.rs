//! Runs the benchmark for one model on the held-out Han designs of a pack, and draws its glyphs as a sheet.
//!
//!     cargo run --release --example compare -- MODEL PACK SHEET.png

#![allow(clippy::print_stdout)]

use fontgen_data::{Script, Sheet};
use fontgen_eval::Benchmark;
use fontgen_models::{Device, Model, bundled_sources};
use std::path::PathBuf;

const LABEL_WIDTH: usize = 140;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let [model, pack, output] = &arguments[..] else {
        return Err("give a model, a pack and the PNG file to write".into());
    };
    let mut benchmark = Benchmark::new(pack);
    benchmark.models.push(("Generated".into(), Model::load(model, &Device::flex())?));
    benchmark.scripts = vec![Script::Han];
    benchmark.seen_fonts = 0;
    benchmark.draws = 1;
    benchmark.classifies = false;
    let report = benchmark.run(|_| {})?;
    println!("{report}");

    let rows = &report.tables[0].rows;
    let mut sheet = Sheet::new(LABEL_WIDTH + rows[0].strip.len() * report.size, rows.len() * report.size);
    for (index, row) in rows.iter().enumerate() {
        let top = (index * report.size) as i64;
        sheet.write(&bundled_sources().0[0], &row.name, 16.0, [8, top + report.size as i64 / 2 + 6])?;
        for (column, glyph) in row.strip.iter().enumerate() {
            sheet.draw(glyph, [(LABEL_WIDTH + column * report.size) as i64, top]);
        }
    }
    Ok(sheet.save(output)?)
}
