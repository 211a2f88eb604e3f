//! The same results on wgpu and LibTorch as on the CPU, at sizes that a software rasteriser can bear.
//! `tools/check_backends.sh` runs these.

use fontgen_data::{Glyph, NamedSet, PackFont, PackWriter, Split, spread};
use fontgen_models::burn::tensor::{Tensor, TensorData};
use fontgen_models::{Adaptation, Device, DeviceChoice, Method, Pair, Sample, bundled_sources};
use fontgen_ops as ops;
use fontgen_train::{DryRun, Preset, TrainJob};

const SIZE: usize = 32;

fn assert_close(found: &[f32], expected: &[f32], tolerance: f32, case: &str) {
    let largest = expected.iter().fold(1e-3, |most, value| value.abs().max(most));
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance * largest);
    assert!(
        close && found.len() == expected.len(),
        "{case}: {:?}",
        Vec::from_iter(found.iter().zip(expected).take(9))
    );
}

/// Values from -3 to 3 that are all different, and never near a whole number, where sampling has a kink.
fn filled(dims: [usize; 4], seed: usize, device: &Device) -> Tensor<4> {
    let value =
        |at: usize| ((at * 7 + seed) % 6) as f32 - 2.9 + 0.8 * ((at + seed) as f32 * 0.618_034).fract();
    Tensor::from_data(TensorData::new((0..dims.iter().product()).map(value).collect(), dims), device)
}

fn check<const N: usize>(
    device: &Device,
    name: &str,
    dims: [[usize; 4]; N],
    operation: fn([Tensor<4>; N]) -> Tensor<4>,
) {
    let [expected, found] = [&Device::flex(), device].map(|device| {
        let inputs: [_; N] = std::array::from_fn(|at| filled(dims[at], at, device).autodiff().require_grad());
        let output = operation(inputs.clone());
        let grads = (output.clone() * filled(output.dims(), 9, device)).sum().backward();
        // Without autodiff, a backend fuses other operations.
        let untracked = operation(std::array::from_fn(|at| filled(dims[at], at, device)));
        let results = [output, untracked].into_iter().chain(inputs.map(|input| input.grad(&grads).unwrap()));
        Vec::from_iter(results.map(|result| Vec::from_iter(result.into_data().iter::<f32>())))
    });
    for (index, (found, expected)) in found.iter().zip(&expected).enumerate() {
        assert_close(found, expected, 1e-3, &format!("result {index} of {name}"));
    }
}

fn operations_agree(choice: DeviceChoice) {
    let (device, map, weight, bias) = (&choice.open().unwrap(), [2, 6, 4, 4], [3, 3, 4, 2], [1, 1, 1, 2]);
    check(device, "conv", [map, weight, bias], |[x, w, b]| ops::conv2d(x, w, b.flatten(0, 3), 2, 1));
    check(device, "deformable conv", [map, [2, 6, 4, 27], weight, bias], |[x, field, w, b]| {
        ops::deformable_conv2d(x, field, w, b.flatten(0, 3), 1, 1)
    });
    check(device, "instance norm", [map, [2, 1, 3, 4]], |[x, affine]| {
        ops::instance_norm(x, affine.squeeze_dim(1))
    });
    check(device, "FRN", [map, [1, 1, 3, 4]], |[x, affine]| {
        ops::filter_response_norm(x, affine.squeeze_dim(1))
    });
    check(device, "FRN's tangent", [map, map, [1, 1, 3, 4]], |[x, tangent, affine]| {
        ops::filter_response_tangent(x, tangent, affine.squeeze_dim(1))
    });
    check(device, "spatial mean", [map], |[x]| ops::spatial_mean(x).unsqueeze());
    check(device, "enlarge", [map], |[x]| ops::enlarge(x, 2, 2));
    check(device, "mirrored conv", [map, [5, 5, 4, 2], bias], |[x, w, b]| {
        ops::mirrored_conv2d(x, 2, w, b.flatten(0, 3))
    });
    check(device, "pools", [map], |[x]| ops::average_pool(x.clone()) + ops::max_pool(x));
    check(device, "overlapping pools", [map], |[x]| {
        ops::overlapping_max_pool(ops::neighbourhood_mean(x), 2, 1)
    });
    check(device, "SiLU", [map, [1, 1, 2, 8]], |[x, modulation]| {
        ops::modulated_silu(ops::silu(x), modulation.flatten(0, 2))
    });
    check(device, "shuffles", [map], |[x]| ops::pixel_shuffle(ops::pixel_unshuffle(x, 2), 4));
    check(device, "warp", [[2, 8, 16, 1], [2, 2, 8, 16]], |[image, flow]| ops::warp(image, flow));
}

fn settings(method: Method) -> String {
    let dg_font = "model = { channels = 2, residual_blocks = 1, style_channels = 1, style_dims = 4, style_hidden = 4, offset_gain = 0.3 }
        RECIPE = { batch = 2, discriminator = { channels = 2, most_channels = 2 } }\n";
    match method {
        Method::WarpFont => "model = { style_dims = 4, field_channels = 4, field_blocks = 1, fine_channels = 4, coarse_channels = 4, coarse_blocks = 1 }
            recipe.batch = { styles = 2, targets = 1, references = 1 }"
            .into(),
        Method::LfFont => "model = { channels = 1, style_channels = 1 }
            recipe.batch = { items = 1, references = 2, factorised_fonts = 1 }
            recipe.losses.generated_class = 0.1
            recipe.discriminator = { channels = 2, most_channels = 2 }"
            .into(),
        Method::DgFont => dg_font.replace("RECIPE", "recipe"),
        _ => dg_font.replace("RECIPE", "recipe.dg_font") + "recipe.basis = { fonts = ['0', '1'], references = 2, carry = true }",
    }
}

/// One step of each phase, with its gradient's norm, then two glyphs after a step of adaptation.
fn methods_agree(choice: DeviceChoice, method: Method) {
    let folder = tempfile::tempdir().unwrap();
    let [pack, config, run] = ["fonts.pack", "tiny.toml", "run"].map(|name| folder.path().join(name));
    let characters = Vec::from_iter(spread(&Vec::from_iter(NamedSet::Gb2312.characters()), 2).copied());
    let mut writer = PackWriter::create(&pack, SIZE).unwrap();
    let fonts = bundled_sources().0.into_iter().map(|face| face.render(&characters, SIZE).unwrap());
    let fonts: Vec<Vec<Glyph>> =
        fonts.map(|found| found.into_iter().map(|found| found.unwrap().glyph).collect()).collect();
    for (name, glyphs) in (0..).map(|index: u8| index.to_string()).zip(&fonts) {
        writer
            .add(
                PackFont { design: name.clone(), name, split: Split::Train, characters: characters.clone() },
                glyphs,
            )
            .unwrap();
    }
    writer.finish().unwrap();
    std::fs::write(&config, settings(method)).unwrap();
    let job = TrainJob {
        preset: Some(Preset::Small),
        config: Some(config),
        steps: Some(2),
        ..TrainJob::new(method, pack, run)
    };

    let pairs = [0, 1].map(|at| Pair {
        character: characters[at],
        source: fonts[0][at].clone(),
        target: fonts[2][at].clone(),
    });
    let sources = pairs.clone().map(|pair| Sample { character: pair.character, glyph: pair.source });
    let [(expected_losses, expected), (losses, generated)] =
        [Device::flex(), choice.open().unwrap()].map(|device| {
            let mut dry_run = DryRun::new(&TrainJob { device, ..job.clone() }).unwrap();
            let losses = Vec::from_iter(std::iter::from_fn(|| dry_run.step().unwrap()).flatten());
            let mut style = dry_run.model().style(&pairs).unwrap();
            style.adapt(&pairs, Adaptation::with_steps(1), |_| {}).unwrap();
            (losses, Vec::from_iter(style.draw(&sources).unwrap().iter().flat_map(Glyph::coverage)))
        });
    for ((name, found), (_, expected)) in losses.into_iter().zip(expected_losses) {
        assert_close(&[found], &[expected], 0.01, &format!("{method}: {name}"));
    }
    assert_close(&generated, &expected, 0.03, &format!("{method}: drawing"));
}

macro_rules! tests_on {
    ($module:ident, $choice:expr) => {
        mod $module {
            use super::*;

            #[test]
            fn operations() {
                operations_agree($choice);
            }

            #[test]
            fn warp_font() {
                methods_agree($choice, Method::WarpFont);
            }

            #[test]
            fn lf_font() {
                methods_agree($choice, Method::LfFont);
            }

            #[test]
            fn dg_font() {
                methods_agree($choice, Method::DgFont);
            }

            #[test]
            fn cf_font() {
                methods_agree($choice, Method::CfFont);
            }
        }
    };
}

tests_on!(tch, DeviceChoice::Tch);
tests_on!(wgpu, DeviceChoice::Wgpu);
