//! Every metric and network against its Python package: see `vectors/README.md`.

use burn::module::Module;
use burn::module::Param;
use burn::tensor::{Tensor, TensorData};
use fontgen_data::Glyph;
use fontgen_eval::vision::{Backbone, Classifier, Inception, Lpips, ResNetConfig};
use fontgen_eval::{Comparison, EvalError, Metric, Moments, Networks, Pretrained, l1, rmse, ssim};
use fontgen_models::Device;
use fontgen_models::import::WeightFile;
use fontgen_models::nn::{Optimiser, OptimiserConfig, Weights};
use safetensors::{Dtype, tensor::TensorView};
use std::path::{Path, PathBuf};

fn vectors(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/vectors").join(name)
}

fn expected(pointer: &str) -> Vec<f64> {
    let all: serde_json::Value = serde_json::from_str(include_str!("vectors/expected.json")).unwrap();
    serde_json::from_value(all.pointer(pointer).unwrap().clone()).unwrap()
}

/// To 1e-4 of the largest value.
#[track_caller]
fn assert_close(found: impl IntoIterator<Item = impl Into<f64>>, expected: &[f64]) {
    let found = Vec::from_iter(found.into_iter().map(Into::into));
    let scale = expected.iter().fold(0.0_f64, |most, value| most.max(value.abs()));
    assert_eq!(found.len(), expected.len());
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-4 * scale),
        "{found:?} is not {expected:?}"
    );
}

fn pictures(side: &str) -> Vec<Glyph> {
    (0..3).map(|index| Glyph::open(&vectors(&format!("{side}/{index:04}.png"))).unwrap()).collect()
}

fn noise(stream: u64, count: usize) -> impl Iterator<Item = f64> {
    (0..count as u64).map(move |index| {
        let z = (stream << 32).wrapping_add(index).wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((z ^ (z >> 31)) >> 40) as f64 / f64::from(1 << 23) - 1.0
    })
}

fn tensors(network: &str) -> Vec<(String, Vec<usize>, Vec<f32>)> {
    let tensor = |(stream, line): (u64, &str)| {
        let [name, shape, offset, scale] = Vec::from_iter(line.split('\t'))[..] else { panic!("{line}") };
        let (shape, [offset, scale]) = (
            Vec::from_iter(shape.split('x').map(|size| size.parse().unwrap())),
            [offset, scale].map(|text| text.parse::<f64>().unwrap()),
        );
        let values =
            noise(stream, shape.iter().product()).map(|noise| (offset + scale * noise) as f32).collect();
        (name.to_owned(), shape, values)
    };
    (0..)
        .zip(std::fs::read_to_string(vectors(&format!("{network}.tsv"))).unwrap().lines())
        .map(tensor)
        .collect()
}

#[test]
fn pixel_metrics_agree_with_numpy_and_scikit_image() {
    let (generated, real) = (pictures("made"), pictures("real"));
    for (name, metric) in [("/l1", l1 as fn(&Glyph, &Glyph) -> f64), ("/rmse", rmse), ("/ssim", ssim)] {
        assert_close(
            generated.iter().zip(&real).map(|(generated, real)| metric(generated, real)),
            &expected(name),
        );
    }
}

#[test]
fn lpips_agrees_with_its_package_through_both_backbones() {
    for (backbone, name) in [(Backbone::Vgg16, "vgg16"), (Backbone::AlexNet, "alexnet")] {
        let lpips = Lpips::new(backbone, &WeightFile::from_tensors(tensors(name)), &Device::flex()).unwrap();
        assert_close(
            lpips.distances(&lpips.features(&pictures("made")), &lpips.features(&pictures("real"))),
            &expected(&format!("/{name}")),
        );
    }
}

#[test]
fn inception_agrees_with_pytorch_fid() {
    let inception = Inception::new(&WeightFile::from_tensors(tensors("inception")), &Device::flex()).unwrap();
    assert_close(inception.features(&pictures("made")[..2]).into_iter().step_by(16), &expected("/inception"));
}

#[test]
fn resnet50_agrees_with_torchvision() {
    let (device, file) = (Device::flex(), WeightFile::from_tensors(tensors("resnet50")));
    let network = ResNetConfig::resnet50().init(7, 0, &device).unwrap().pretrained(&file).unwrap();
    let features = network.features(Classifier::pictures(&pictures("made")[..2], &device));
    assert_close(features.into_data().iter::<f32>().step_by(16), &expected("/resnet50"));
}

#[test]
fn adamp_agrees_with_its_package_for_each_kind_of_weight() {
    let matrix = |stream| {
        Tensor::<2>::from_data(
            TensorData::new(noise(stream, 24).map(|value| value as f32).collect(), [8, 3]),
            &Device::flex(),
        )
    };
    let lengths: [fn(Tensor<2>) -> Tensor<2>; 3] = [
        |weight| weight.square().sum_dim(0).sqrt(),
        |weight| weight.square().sum().sqrt().unsqueeze(),
        |weight| weight.ones_like(),
    ];
    for (index, length) in lengths.into_iter().enumerate() {
        let param = Param::from_tensor(matrix(1));
        let mut weights = Weights::of(&param);
        let mut optimiser = Optimiser::new(
            OptimiserConfig { weight_decay: 0.2, ..OptimiserConfig::adam([0.9, 0.99]) },
            &weights,
        );
        for step in 0..3 {
            let trained = weights.put_into(param.clone()).train();
            let loss = (trained.val() / length(trained.val()) * matrix(2 + step)).sum();
            optimiser.projected_step(
                &mut weights,
                &Weights::gradients(&trained, &loss.backward()),
                step,
                0.1,
            );
        }
        assert_close(
            weights.put_into(param).val().into_data().iter::<f32>(),
            &expected(&format!("/adamp/{index}")),
        );
    }
}

/// Each feature is the sum of the noise so far in its row, except that the first `dead` are 0.
fn moments(stream: u64, [rows, columns, dead]: [usize; 3]) -> Moments {
    let (mut moments, noise) = (Moments::new(columns), Vec::from_iter(noise(stream, rows * columns)));
    let feature = |row: &[f64], at: usize| {
        if at < dead {
            0.0
        } else {
            (row[..=at].iter().sum::<f64>() * stream as f64 + 0.5 * (stream - 1) as f64) as f32
        }
    };
    let features =
        Vec::from_iter(noise.chunks(columns).flat_map(|row| (0..columns).map(move |at| feature(row, at))));
    features.chunks(7 * columns).for_each(|vectors| moments.add(vectors));
    moments
}

#[test]
fn the_frechet_distance_agrees_with_scipy_also_when_nearly_or_wholly_singular() {
    for (shape, expected) in [[300, 24, 0], [130, 128, 0], [300, 24, 5]].into_iter().zip(expected("/frechet"))
    {
        let [a, b] = [1, 2].map(|stream| moments(stream, shape));
        for found in [a.distance(&b), b.distance(&a)].map(Result::unwrap) {
            assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
        }
        assert!(a.distance(&a).unwrap() < 1e-4);
    }
}

#[test]
fn too_few_or_unlike_features_give_no_distance() {
    let enough = moments(1, [25, 24, 0]);
    assert!(matches!(
        moments(2, [24, 24, 0]).distance(&enough),
        Err(EvalError::TooFewImages { features: 24, images: 24, .. })
    ));
    assert!(moments(2, [25, 23, 0]).distance(&enough).is_err());
    let mut spoilt = enough.clone();
    spoilt.add(&[f32::NAN; 24]);
    assert!(spoilt.distance(&enough).is_err());
}

#[test]
fn two_folders_get_the_packages_means_from_a_weight_file() {
    let (folder, tensors) = (tempfile::tempdir().unwrap(), tensors("alexnet"));
    let bytes = Vec::from_iter(
        tensors
            .iter()
            .map(|(.., values)| Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes()))),
    );
    let views = tensors
        .iter()
        .zip(&bytes)
        .map(|((name, shape, _), bytes)| (name, TensorView::new(Dtype::F32, shape.clone(), bytes).unwrap()));
    let (path, file) =
        (folder.path().join("alexnet.safetensors"), safetensors::serialize(views, None).unwrap());
    std::fs::write(&path, &file).unwrap();

    let mut comparison = Comparison::new(vectors("made"), vectors("real"));
    comparison.networks.alexnet = Some(Pretrained::File(path.clone()));
    let report = comparison.run(|_| {}).unwrap();
    let means = ["/l1", "/rmse", "/ssim", "/alexnet"].map(|name| expected(name).iter().sum::<f64>() / 3.0);
    assert_close(report.tables[0].rows[0].scores.values().map(|score| score.mean), &means);
    assert!(!report.tables[0].rows[0].scores.contains_key(&Metric::LpipsVgg));
    assert!(
        report.notes.len() == 2 && report.notes[0].contains("LPIPS VGG") && report.notes[1].contains("FID")
    );

    let refusal = |networks| {
        let mut comparison = comparison.clone();
        comparison.networks = networks;
        comparison.run(|_| {}).unwrap_err().to_string()
    };
    let given = Some(Pretrained::File(path.clone()));
    assert!(
        refusal(Networks { vgg: given.clone(), ..Networks::default() })
            .contains("features.0.weight is [64, 3, 11, 11]")
    );
    assert!(
        refusal(Networks { inception: given.clone(), ..Networks::default() })
            .contains("(2048), and would get 3")
    );
    std::fs::write(&path, &file[..file.len() / 2]).unwrap();
    assert!(refusal(Networks { alexnet: given, ..Networks::default() }).contains("cut off"));
}
