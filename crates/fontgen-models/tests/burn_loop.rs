//! A loaded model trains in a plain Burn loop, through this crate alone.

use fontgen_models::burn::Tensor;
use fontgen_models::burn::module::Module;
use fontgen_models::burn::optim::{AdamWConfig, GradientsParams};
use fontgen_models::cf_font::{Basis, CfFont, Fusion};
use fontgen_models::data::{Decomposition, Glyph};
use fontgen_models::dg_font::{DgFont, DgFontConfig};
use fontgen_models::lf_font::LfFontConfig;
use fontgen_models::nn::losses::mean_difference;
use fontgen_models::nn::{Weights, to_tensor};
use fontgen_models::warp_font::{Batch, LossWeights, WarpFontConfig};
use fontgen_models::{Device, Model, Pair};

const SIZE: usize = 32;

/// Four crosses with arms of `width` pixels.
fn crosses(width: usize) -> Vec<Glyph> {
    let cross = |start: usize| {
        let is_ink =
            |at: usize| [at % SIZE, at / SIZE].iter().any(|place| (start..start + width).contains(place));
        Glyph::new(SIZE, (0..SIZE * SIZE).map(|at| 255 * u8::from(is_ink(at))).collect())
    };
    [6, 10, 14, 18].map(cross).into()
}

fn through_a_file(model: Model) -> Model {
    let folder = tempfile::tempdir().unwrap();
    model.save(&folder.path().join("model")).unwrap();
    Model::load(&folder.path().join("model"), &Device::flex()).unwrap()
}

/// Takes 30 steps of Burn's AdamW, which must lower the loss.
fn trained<M: Module>(network: M, loss: impl Fn(&M) -> Tensor<1>) -> M {
    let mut network = network.train();
    let mut optimiser = AdamWConfig::new().init();
    let mut losses = Vec::<f32>::new();
    for _ in 0..30 {
        let loss = loss(&network);
        losses.push(loss.clone().into_scalar());
        let grads = GradientsParams::from_grads(loss.backward(), &network);
        network = optimiser.step(3e-3, network, grads);
    }
    assert!(losses[29] < 0.9 * losses[0], "{losses:?}");
    network.valid()
}

/// The named tensors have moved, and a file keeps all of `after`.
fn assert_moved_and_saved(before: &Weights, after: Model, names: &[&str]) {
    let saved = through_a_file(after.clone()).weights();
    assert_eq!(saved.fingerprint(), after.weights().fingerprint());
    for name in names {
        let change: f32 = (saved.get(name).unwrap() - before.get(name).unwrap()).abs().max().into_scalar();
        assert!(change > 1e-4, "{name} moved by {change}");
    }
}

fn tiny_dg_font() -> DgFont {
    let config = DgFontConfig { size: SIZE, channels: 4, style_channels: 2, ..DgFontConfig::default() };
    config.init(0, &Device::flex()).unwrap()
}

fn dg_font_loss(network: &DgFont) -> Tensor<1> {
    let [sources, targets] = [2, 6].map(|width| network.config().pictures(&crosses(width), &Device::flex()));
    let style = network.style_encoder.forward(targets.clone());
    mean_difference(
        network.generator.mixer.forward(network.generator.encoder.forward(sources), style).pictures,
        targets,
    )
}

#[test]
fn dg_font() {
    let Model::DgFont(network) = through_a_file(Model::DgFont(tiny_dg_font())) else { unreachable!() };
    let before = Weights::of(&network);
    let moved = [
        "generator.mixer.head.weight",
        "style_encoder.norms.0.running_mean",
        "style_encoder.norms.3.running_var",
    ];
    assert_moved_and_saved(&before, Model::DgFont(trained(network.clone(), dg_font_loss)), &moved);
    assert_eq!(Weights::of(&network).fingerprint(), before.fingerprint(), "the loaded copy stays as it was");
}

#[test]
fn cf_font() {
    let network = tiny_dg_font();
    let model = CfFont::new(
        network.clone(),
        network.generator.encoder,
        Basis::carried(Vec::new()),
        Fusion::default(),
    );
    let Model::CfFont(model) = through_a_file(Model::CfFont(model.unwrap())) else { unreachable!() };
    let before = Weights::of(&model);
    let after = trained(model, |model| dg_font_loss(model.network()));
    let moved = ["network.generator.mixer.head.weight", "network.style_encoder.norms.0.running_mean"];
    assert_moved_and_saved(&before, Model::CfFont(after), &moved);
}

#[test]
fn lf_font() {
    let config = LfFontConfig { size: SIZE, channels: 2, style_channels: 2, ..LfFontConfig::default() };
    let network = config.init(Decomposition::built_in(), 0, &Device::flex()).unwrap();
    let Model::LfFont(network) = through_a_file(Model::LfFont(network)) else { unreachable!() };
    let before = Weights::of(&network);
    let after = trained(network, |network| {
        let [sources, targets] = [2, 6].map(|width| network.pictures(&crosses(width)));
        let style = network.encode(targets.clone(), &[&[0][..]; 4]).features;
        mean_difference(network.decode(style, sources), targets)
    });
    let moved = ["decoder.head.weight", "style_encoder.gates.0.norm.running_mean"];
    assert_moved_and_saved(&before, Model::LfFont(after), &moved);
}

#[test]
fn warp_font_of_the_second_phase_keeps_its_teacher() {
    let config = WarpFontConfig {
        size: SIZE,
        field_channels: 4,
        fine_channels: 4,
        coarse_channels: 4,
        ..Default::default()
    };
    let network = config.init(0, &Device::flex()).unwrap().into_second_phase(1);
    let Model::WarpFont(network) = through_a_file(Model::WarpFont(network)) else { unreachable!() };
    let before = Weights::of(&network);
    let after = trained(network, |network| {
        let [sources, targets] = [2, 6].map(|width| to_tensor(&crosses(width), &Device::flex()));
        let batch = Batch {
            styles: 1,
            references: targets.clone(),
            reference_sources: sources.clone(),
            targets,
            sources,
        };
        let terms = network.losses(batch, &LossWeights::default());
        Tensor::cat(terms.into_iter().map(|(_, term)| term).collect(), 0).sum()
    });
    assert_eq!(Weights::of(&after).part("teacher").fingerprint(), before.part("teacher").fingerprint());
    assert_moved_and_saved(
        &before,
        Model::WarpFont(after),
        &["renderer.head.weight", "renderer.detour.up.weight"],
    );
}

#[test]
fn a_network_that_is_still_in_training_mode_draws_as_a_valid_one_and_stays_unchanged() {
    let pairs = Vec::from_iter(crosses(2).into_iter().zip(crosses(6)).map(|(source, target)| Pair {
        character: '十',
        source,
        target,
    }));
    let [valid, training] = [tiny_dg_font(), tiny_dg_font().train()].map(|network| {
        let model = Model::DgFont(network);
        let drawn = model.style(&pairs).unwrap().draw(&[pairs[0].source_sample()]).unwrap();
        (drawn, model.weights().fingerprint())
    });
    assert_eq!(valid, training);
}
