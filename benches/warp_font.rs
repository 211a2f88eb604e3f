//! Times the bundled network: drawing 48 glyphs, and a training step. Prints JSON, times in seconds.
//!
//! Given a folder, it also writes its weights and batch there, for `warp_font.py` to repeat.

#![allow(clippy::print_stdout)]

use fontgen_data::{Glyph, NamedSet, spread};
use fontgen_models::burn::Tensor;
use fontgen_models::warp_font::{Batch, LossWeights};
use fontgen_models::{
    Device, Model, Optimiser, OptimiserConfig, Pair, Sample, Weights, bundled_sources, to_tensor,
};
use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const WARM_UP: usize = 3;
const STEPS: usize = 15;

fn median_seconds(mut work: impl FnMut(u64)) -> f32 {
    let time = |step: usize| {
        let start = Instant::now();
        work(step as u64);
        start.elapsed().as_secs_f32()
    };
    let mut times = Vec::from_iter((0..WARM_UP + STEPS).map(time)).split_off(WARM_UP);
    times.sort_by(f32::total_cmp);
    times[STEPS / 2]
}

fn main() -> Result<(), Box<dyn Error + Send + Sync>> {
    // As the trainer and the pipeline do.
    rayon::scope(|_| run())
}

fn run() -> Result<(), Box<dyn Error + Send + Sync>> {
    let (device, fonts) = (Device::flex(), bundled_sources().0);
    let model = Model::bundled(&device);
    let Model::WarpFont(network) = &model else { return Err("the bundled model is not Warp-Font".into()) };
    let characters = Vec::from_iter(spread(&Vec::from_iter(NamedSet::Gb2312.characters()), 48).copied());
    let glyphs = |font: usize| -> Result<Vec<Glyph>, fontgen_data::FontError> {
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
        model.save(&folder.join("model.safetensors"))?;
        for (name, glyphs) in parts {
            std::fs::write(folder.join(name), Vec::from_iter(glyphs.iter().flat_map(Glyph::ink).copied()))?;
        }
    }

    let [references, reference_sources, targets, sources] =
        parts.map(|(_, glyphs)| to_tensor(glyphs, &device));
    let batch = Batch { styles: 8, references, reference_sources, targets, sources };
    let losses = |weights: &Weights| {
        let network = weights.put_into_trainable(network.clone());
        let terms = network.losses(batch.clone(), &LossWeights::default());
        let total = Tensor::cat(terms.iter().map(|(_, term)| term.clone()).collect(), 0).sum();
        (terms, Weights::gradients(&network, &total.backward()))
    };
    let (terms, grads) = losses(&model.weights());
    let mut figures =
        BTreeMap::from_iter(terms.into_iter().map(|(name, term)| (name, term.into_scalar::<f32>())));
    figures.insert("gradient_norm", grads.norm());

    for (name, muon) in [("step", false), ("muon_step", true)] {
        let mut weights = model.weights();
        let mut optimiser = Optimiser::new(
            OptimiserConfig { betas: [0.9, 0.99], weight_decay: 0.05, clip_norm: 1.0, muon },
            &weights,
        );
        let seconds = median_seconds(|step| {
            let (_, grads) = losses(&weights);
            optimiser.step(&mut weights, &grads, step, |_| 1e-5);
        });
        figures.insert(name, seconds);
    }

    let style =
        model.style(&[Pair { character: characters[0], source: sans[0].clone(), target: kai[0].clone() }])?;
    let samples = Vec::from_iter(
        characters.into_iter().zip(sans).map(|(character, glyph)| Sample { character, glyph }),
    );
    figures.insert("draw", median_seconds(|_| drop(style.draw(&samples).expect("the sizes agree"))));
    println!("{:#}", serde_json::json!(figures));
    Ok(())
}
