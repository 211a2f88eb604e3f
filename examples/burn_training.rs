//! Trains a model a little further in a plain Burn loop, with Burn's own AdamW. It uses only `fontgen-models`.
//!
//!     cargo run --release --example burn_training [OUT.safetensors]

#![allow(clippy::print_stdout)]

use fontgen_models::burn::module::Module;
use fontgen_models::burn::optim::{AdamWConfig, GradientsParams};
use fontgen_models::nn::losses::mean_difference;
use fontgen_models::{Device, Model, bundled_sources};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = Device::flex();
    let model =
        Model::load(concat!(env!("CARGO_MANIFEST_DIR"), "/models/dg-font.safetensors").as_ref(), &device)?;

    // Teach it to turn the bundled sans into the bundled kai.
    let fonts = bundled_sources().0;
    let characters = Vec::from_iter("永和天地春水道家".chars());
    let sans = model.samples(&fonts[0], &characters)?;
    let kai = model.samples(&fonts[2], &characters)?;
    let Model::DgFont(network) = model else { return Err("this example needs a DG-Font model".into()) };
    let sources = network.config().pictures(sans.iter().map(|sample| &sample.glyph), &device);
    let targets = network.config().pictures(kai.iter().map(|sample| &sample.glyph), &device);

    let mut network = network.train();
    let mut optimiser = AdamWConfig::new().init();
    for step in 1..=20 {
        // In training mode, this pass also moves the style encoder's running statistics.
        let style = network.style_encoder.forward(targets.clone());
        let content = network.generator.encoder.forward(sources.clone());
        let generated = network.generator.mixer.forward(content, style).pictures;
        let loss = mean_difference(generated, targets.clone());
        println!("step {step}: loss {:.4}", loss.clone().into_scalar::<f32>());

        let grads = GradientsParams::from_grads(loss.backward(), &network);
        network = optimiser.step(1e-3, network, grads);
    }

    let output = std::env::args().nth(1).unwrap_or("tuned.safetensors".into());
    Ok(Model::DgFont(network.valid()).save(output.as_ref())?)
}
