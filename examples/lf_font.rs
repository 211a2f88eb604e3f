//! Draws a line of text with the small LF-Font model, using only `fontgen-models`.
//!
//! `cargo run --release --example lf_font [OUT.png]`

mod line;

use fontgen_models::{Device, Model};

fn main() -> line::Result {
    let model = Model::load(
        concat!(env!("CARGO_MANIFEST_DIR"), "/models/lf-font.safetensors").as_ref(),
        &Device::flex(),
    )?;
    let references = line::references(&model)?;
    let style = model.style(&references)?;
    let generated = style.draw(&line::sources(&model, "白日依山尽，黄河入海流。")?)?;
    line::save(&references, &generated, "lf-font.png")
}
