//! What no parity vector covers, against the papers' formulas worked out the long way.

use burn::module::Module;
use burn::tensor::{Device, Tensor};
use fontgen_data::{Decomposition, Glyph, StoredFont};
use fontgen_models::cf_font::{Basis, CfFont, Fusion, Projection, ProjectionLoss, Signature, Wanted};
use fontgen_models::dg_font::DgFontConfig;
use fontgen_models::lf_font::{LfFont, LfFontConfig, Rows};
use fontgen_models::nn::Weights;
use fontgen_models::nn::losses::{cross_entropy, hinge};
use fontgen_models::{Adaptation, Model, Pair, Sample};

const SIZE: usize = 32;

fn tiny_dg_font() -> DgFontConfig {
    DgFontConfig { size: SIZE, channels: 4, style_channels: 2, style_dims: 8, ..DgFontConfig::default() }
}

/// A cross, whose arms meet at `at` and are `width` wide.
fn cross(at: usize, width: usize) -> Glyph {
    let is_ink = |pixel: usize| [pixel / SIZE, pixel % SIZE].iter().any(|own| (at..at + width).contains(own));
    Glyph::new(SIZE, (0..SIZE * SIZE).map(|pixel| 255 * u8::from(is_ink(pixel))).collect())
}

#[track_caller]
fn assert_close<const D: usize>(found: Tensor<D>, expected: Tensor<D>) {
    let [error, size] =
        [found - expected.clone(), expected].map(|tensor| tensor.abs().max().into_scalar::<f32>());
    assert!(error < 1e-4 * size, "{error} of {size}");
}

#[test]
fn fusion_weights_are_a_softmax_over_the_nearest() {
    let fusion = Fusion { temperature: 0.1, ..Fusion::default() };
    let candidates = [(0, 0.5), (1, 0.3), (2, f32::INFINITY), (3, 0.4), (4, 9.0)];
    for (nearest, expected) in
        [(9, &[(1, 0.665_24), (3, 0.244_73), (0, 0.090_03)][..]), (2, &[(1, 0.731_06), (3, 0.268_94)])]
    {
        let found = Fusion { nearest, ..fusion }.weights(candidates);
        assert!(found.len() == expected.len(), "{found:?}");
        assert!(found.iter().zip(expected).all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 1e-4), "{found:?}");
    }
}

#[test]
fn content_and_both_skips_are_fused_over_the_fonts_that_have_the_character() {
    let (device, config) = (Device::flex(), tiny_dg_font());
    let encoder = config.init(1, &device).unwrap().generator.encoder;
    let glyphs = [cross(8, 2), cross(14, 5), cross(20, 3), cross(4, 4)];
    let font = |own: &[(char, usize)]| {
        StoredFont::new("".into(), SIZE, &Vec::from_iter(own.iter().map(|&(c, at)| (c, glyphs[at].clone()))))
    };
    let basis = Basis::carried(vec![font(&[('甲', 0)]), font(&[('甲', 1), ('乙', 2)])]);
    let distances = [0.2, 0.2 + 0.01 * 3_f32.ln()];
    let wanted =
        ['甲', '乙', '丙'].map(|character| Wanted { character, distances: &distances, fallback: &glyphs[3] });

    let (fused, each) = (
        Fusion::default().fuse(&basis, &encoder, &wanted),
        encoder.forward(config.pictures(&glyphs, &device)),
    );
    let own = Signature::new(&encoder, &[('甲', &glyphs[0])]);
    let apart: f32 =
        (each.deep.clone().narrow(0, 0, 1) - each.deep.clone().narrow(0, 1, 1)).abs().mean().into_scalar();
    assert!((own.distance(&Signature::new(&encoder, &[('甲', &glyphs[1])])) - apart).abs() < 1e-5);
    let measured = basis.distances(&encoder, &[('甲', &glyphs[0]), ('乙', &glyphs[3])]);
    assert!(measured[0] < 1e-5 && (measured[1] - apart).abs() < 1e-5, "{measured:?}");
    for (fused, each) in [(fused.deep, each.deep), (fused.half, each.half), (fused.full, each.full)] {
        let blend = each.clone().narrow(0, 0, 1) * 0.75 + each.clone().narrow(0, 1, 1) * 0.25;
        assert_close(fused, Tensor::cat(vec![blend, each.narrow(0, 2, 2)], 0));
    }
}

#[test]
fn a_large_basis_is_fused_whole() {
    let encoder = tiny_dg_font().init(1, &Device::flex()).unwrap().generator.encoder;
    let glyphs = Vec::from_iter((0..11).map(|at| cross(2 * at + 2, 3)));
    let basis = Basis::carried(
        glyphs.iter().map(|glyph| StoredFont::new("".into(), SIZE, &[('甲', glyph.clone())])).collect(),
    );
    let fused = Fusion::default().fuse(
        &basis,
        &encoder,
        &[Wanted { character: '甲', distances: &[0.3; 11], fallback: &glyphs[0] }],
    );
    assert_close(fused.deep, encoder.of_glyphs(&glyphs).deep.mean_dim(0));
}

#[test]
fn projections_are_zero_for_equal_glyphs_grow_with_the_shift_and_bear_blanks() {
    let (device, config) = (Device::flex(), tiny_dg_font());
    let loss = ProjectionLoss::new(SIZE, &device);
    for projection in [Projection::Wdl, Projection::Kl] {
        let against = |generated: Glyph| {
            let [generated, target] =
                [generated, cross(12, 4)].map(|glyph| config.pictures([&glyph], &device));
            loss.forward(projection, generated, target).into_scalar::<f32>()
        };
        let [same, near, far, blank] = [cross(12, 4), cross(13, 4), cross(18, 4), cross(0, 0)].map(against);
        assert!(same.abs() < 1e-5 && 1e-3 < near && near < far && blank.is_finite(), "{projection:?}");
    }
}

#[test]
fn refinement_brings_the_references_closer() {
    let network = tiny_dg_font().init(2, &Device::flex()).unwrap();
    let basis = Basis::carried(vec![StoredFont::new("".into(), SIZE, &[('甲', cross(12, 2))])]);
    let model = CfFont::new(network.clone(), network.generator.encoder, basis, Fusion::default()).unwrap();
    let references = [Pair { character: '甲', source: cross(12, 2), target: cross(10, 6) }];
    let error_after = |steps| {
        let (mut style, mut done) = (Model::CfFont(model.clone()).style(&references).unwrap(), 0);
        style.adapt(&references, Adaptation::with_steps(steps), |progress| done = progress.done).unwrap();
        let generated = style.draw(&[Sample { character: '甲', glyph: cross(12, 2) }]).unwrap();
        (
            done,
            generated[0]
                .coverage()
                .zip(references[0].target.coverage())
                .map(|(a, b)| (a - b).abs())
                .sum::<f32>(),
        )
    };
    let ((_, before), (steps, after)) = (error_after(0), error_after(60));
    assert!(steps == 10 && after < 0.9 * before, "{before} to {after}");
}

/// Three glyphs in the fonts 0, 0 and 1, which give the rows (0, 1), (0, 2), (1, 1), (2, 1) and (2, 2).
fn lf_font() -> (LfFont, Rows) {
    let config =
        LfFontConfig { size: SIZE, channels: 2, style_channels: 2, factors: 3, ..LfFontConfig::default() };
    let network = config.init(Decomposition::built_in(), 3, &Device::flex()).unwrap().with_new_factors(4);
    let pictures = network.pictures(&[cross(8, 2), cross(14, 5), cross(20, 3)]);
    let rows = network.encode(pictures, &[&[1, 2], &[1], &[1, 2]]);
    (network, rows)
}

fn mean_of<const D: usize>(all: &Tensor<D>, rows: &[usize]) -> Tensor<D> {
    Tensor::cat(rows.iter().map(|&row| all.clone().narrow(0, row, 1)).collect(), 0).mean_dim(0)
}

/// `z_j = w_j * f + b_j` of the factor module `name`: `[rows, factors, height, width, channels]`.
fn factors(network: &LfFont, name: &str, features: &Tensor<4>) -> Tensor<5> {
    let [w, b] = ["w", "b"].map(|part| Weights::of(network).get(&format!("factors.{name}.{part}")).unwrap());
    features.clone().unsqueeze_dim::<5>(1) * w.reshape([1, 3, 1, 1, features.dims()[3]])
        + b.reshape([1, 3, 1, 1, 1])
}

#[test]
fn a_batchs_styles_are_those_of_the_paper_in_both_phases() {
    let (network, rows) = lf_font();
    let (wanted, last) = ([(0, &[1, 2, 2][..])], &rows.features.last);
    let first_phase = network.clone().without_factors().styles(&rows, &[0, 0, 1], &wanted);
    assert_close(first_phase.last, (mean_of(last, &[0, 2]) + mean_of(last, &[1]) * 2.0) / 3.0);

    let found = network.styles(&rows, &[0, 0, 1], &wanted);
    for (level, found, features) in [(0, found.skip, &rows.features.skip), (1, found.last, last)] {
        let [style, component] =
            ["style", "component"].map(|side| factors(&network, &format!("{side}.{level}"), features));
        let with = |rows: &[usize]| {
            (mean_of(&style, &[0, 1, 2]) * mean_of(&component, rows)).sum_dim(1).squeeze_dim(1)
        };
        assert_close(found, (with(&[0, 2, 3]) + with(&[1, 4]) * 2.0) / 3.0);
    }
}

#[test]
fn consistency_is_the_variance_of_the_factors_within_groups() {
    let (network, rows) = lf_font();
    let groups: [(&str, [&[usize]; 2]); 2] =
        [("style", [&[0, 1, 2], &[3, 4]]), ("component", [&[0, 2, 3], &[1, 4]])];
    let mut expected = Tensor::zeros([1], &Device::flex());
    for (level, features) in [&rows.features.skip, &rows.features.last].into_iter().enumerate() {
        for (side, group) in groups.iter().flat_map(|(side, groups)| groups.map(|group| (side, group))) {
            let z = factors(&network, &format!("{side}.{level}"), features);
            expected = expected + mean_of(&(z.clone() - mean_of(&z, group)).square(), group).mean() / 2.0;
        }
    }
    assert_close(network.inconsistency(&rows, &[0, 0, 1]).unwrap(), expected);
}

#[test]
fn hinge_and_cross_entropy_have_their_textbook_values() {
    let device = Device::flex();
    let vector = |values: &[f32]| Tensor::<1>::from_floats(values, &device);
    assert_close(hinge(vector(&[2.0, 0.5]), vector(&[-3.0, 1.0])), vector(&[0.25 + 1.0]));
    let logits = vector(&[1.0, 3.0, 1.0, 1.0]).log().reshape([2, 2]);
    assert_close(cross_entropy(logits, &[1, 0]), vector(&[-(0.75_f32 * 0.5).ln() / 2.0]));
}

#[test]
fn running_statistics_converge_on_the_batchs_own() {
    let (device, config) = (Device::flex(), DgFontConfig { size: 128, ..tiny_dg_font() });
    let encoder = config.init(5, &device).unwrap().style_encoder;
    let pictures = config.pictures(&Vec::from_iter((1..5).map(|at| cross(5 * at, at).resized(128))), &device);
    let error =
        |a: Tensor<2>, b: Tensor<2>| ((a - b.clone()).abs().sum() / b.abs().sum()).into_scalar::<f32>();
    let training = encoder.clone().train();
    let trained = training.forward(pictures.clone()).without_autodiff();
    assert!(error(encoder.forward(pictures.clone()), trained.clone()) > 0.3);
    for _ in 0..120 {
        training.forward(pictures.clone());
    }
    assert!(error(training.valid().forward(pictures), trained) < 0.02);
}
