//! Draws a line of text with the small CF-Font model, using only `fontgen-models`.
//!
//! `cargo run --release --example cf_font [OUT.png]`

mod line;

use fontgen_models::{Adaptation, Device, Model};

fn main() -> line::Result {
    let model = Model::load(
        concat!(env!("CARGO_MANIFEST_DIR"), "/models/cf-font.safetensors").as_ref(),
        &Device::flex(),
    )?;
    let references = line::references(&model)?;
    let mut style = model.style(&references)?;
    style.adapt(&references, Adaptation::default(), |_| {})?;
    let generated = style.draw(&line::sources(&model, "白日依山尽，黄河入海流。")?)?;
    line::save(&references, &generated, "cf-font.png")
}
