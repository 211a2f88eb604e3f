//! Prints the first phase's loss terms and gradient norm on one batch, with the bundled weights, as JSON.
//!
//! Given a folder, it also writes the batch there, with what the bundled model draws of it, so that
//! `baseline/warp_font.py` can prove itself on both.

#![allow(clippy::print_stdout)]

use fontgen_data::{FontError, Glyph, NamedSet, spread};
use fontgen_models::burn::Tensor;
use fontgen_models::burn::module::Module;
use fontgen_models::nn::{Weights, to_tensor};
use fontgen_models::warp_font::{Batch, LossWeights, WarpFontConfig};
use fontgen_models::{Device, Model, Pair, Sample, bundled_sources};
use std::collections::BTreeMap;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (device, fonts) = (Device::flex(), bundled_sources().0);
    let model = Model::bundled(&device);
    let characters = Vec::from_iter(spread(&Vec::from_iter(NamedSet::Gb2312.characters()), 48).copied());
    let glyphs = |font: usize| -> Result<Vec<Glyph>, FontError> {
        Ok(fonts[font]
            .render(&characters, model.size())?
            .into_iter()
            .flatten()
            .map(|found| found.glyph)
            .collect())
    };
    let (sans, kai) = (glyphs(0)?, glyphs(2)?);
    let parts = [
        ("references", &kai[16..]),
        ("reference_sources", &sans[16..]),
        ("targets", &kai[..16]),
        ("sources", &sans[..16]),
    ];
    if let Some(folder) =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).map(PathBuf::from)
    {
        let pair =
            |at: usize| Pair { character: characters[at], source: sans[at].clone(), target: kai[at].clone() };
        let sample = |at: usize| Sample { character: characters[at], glyph: sans[at].clone() };
        let generated =
            model.style(&Vec::from_iter((16..48).map(pair)))?.draw(&Vec::from_iter((0..16).map(sample)))?;
        for (name, glyphs) in parts.into_iter().chain([("made", &generated[..])]) {
            std::fs::write(folder.join(name), Vec::from_iter(glyphs.iter().flat_map(Glyph::ink).copied()))?;
        }
    }

    let [references, reference_sources, targets, sources] =
        parts.map(|(_, glyphs)| to_tensor(glyphs, &device));
    let first_phase = WarpFontConfig::default().init(0, &device)?;
    let network = model.weights().put_into(first_phase).train();
    let terms = network.losses(
        Batch { styles: 8, references, reference_sources, targets, sources },
        &LossWeights::default(),
    );
    let grads = Tensor::cat(terms.iter().map(|(_, term)| term.clone()).collect(), 0).sum().backward();
    let mut figures =
        BTreeMap::from_iter(terms.into_iter().map(|(name, term)| (name, term.into_scalar::<f32>())));
    figures.insert("gradient_norm", Weights::gradients(&network, &grads).norm());
    println!("{:#}", serde_json::json!(figures));
    Ok(())
}
