//! The authors' own outputs, reproduced through the importer.
//!
//! `FONTGEN_TEST_DEVICE` names another device to run them on.

mod official;

use burn::module::Module;
use burn::tensor::{Device, Tensor, TensorData};
use fontgen_data::Glyph;
use fontgen_models::cf_font::{Projection, ProjectionLoss};
use fontgen_models::import::WeightFile;
use fontgen_models::nn::Weights;
use fontgen_models::nn::losses::mean_difference;
use fontgen_models::{DeviceChoice, Model, Pair, Sample};
use official::{DG_FONT, LF_FONT, table, tensors};
use safetensors::SafeTensors;

const CLOSE: f64 = 1e-4;
const CLOSE_FOR_GRADIENTS: f64 = 2e-3;

fn device() -> Device {
    std::env::var("FONTGEN_TEST_DEVICE")
        .map_or(DeviceChoice::Cpu, |name| name.parse().unwrap())
        .open()
        .unwrap()
}

struct Vectors(SafeTensors<'static>);

impl Vectors {
    fn lf_font() -> Self {
        Self(SafeTensors::deserialize(include_bytes!("parity/lf-font.safetensors")).unwrap())
    }

    fn dg_font() -> Self {
        Self(SafeTensors::deserialize(include_bytes!("parity/dg-font.safetensors")).unwrap())
    }

    fn glyphs(&self, name: &str) -> Vec<Glyph> {
        let tensor = self.0.tensor(name).unwrap();
        let side = tensor.shape()[3];
        tensor
            .data()
            .chunks(side * side)
            .map(|grey| Glyph::new(side, grey.iter().map(|grey| !grey).collect()))
            .collect()
    }

    fn ids(&self, name: &str) -> Vec<u16> {
        self.0
            .tensor(name)
            .unwrap()
            .data()
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| i64::from_le_bytes(bytes) as u16)
            .collect()
    }

    fn floats(&self, name: &str) -> Vec<f32> {
        self.0
            .tensor(name)
            .unwrap()
            .data()
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f32::from_le_bytes(bytes))
            .collect()
    }

    /// `found` must be in PyTorch's order.
    #[track_caller]
    fn check<const D: usize>(&self, name: &str, found: Tensor<D>, tolerance: f64) {
        let (found, expected) = (found.into_data().iter::<f32>().collect::<Vec<_>>(), self.floats(name));
        let norm = |values: &mut dyn Iterator<Item = f32>| {
            values.map(|value| f64::from(value).powi(2)).sum::<f64>().sqrt()
        };
        let error =
            norm(&mut found.iter().zip(&expected).map(|(a, b)| a - b)) / norm(&mut expected.iter().copied());
        assert!(found.len() == expected.len() && error < tolerance, "{name}: relative error {error:e}");
    }

    /// What the library draws is `output`, averaged over the colours and stretched to 8 bits.
    #[track_caller]
    fn check_drawn(&self, drawn: &[Glyph]) {
        let (output, pixels) = (self.floats("output"), drawn[0].ink().len());
        for (glyph, colours) in drawn.iter().zip(output.chunks(output.len() / drawn.len())) {
            let grey =
                Vec::from_iter((0..pixels).map(|at| colours[at..].iter().step_by(pixels).sum::<f32>()));
            let (paper, ink) =
                grey.iter().fold((f32::MIN, f32::MAX), |(high, low), &v| (high.max(v), low.min(v)));
            assert!(
                glyph
                    .coverage()
                    .zip(grey)
                    .all(|(found, grey)| (found - (paper - grey) / (paper - ink)).abs() < 0.003)
            );
        }
    }
}

fn channel_means(map: Tensor<4>) -> Tensor<4> {
    map.mean_dim(1).mean_dim(2)
}

fn pairs(characters: &str, glyphs: Vec<Glyph>) -> Vec<Pair> {
    characters
        .chars()
        .zip(glyphs)
        .map(|(character, target)| Pair { character, source: target.clone(), target })
        .collect()
}

fn samples(glyphs: Vec<Glyph>) -> Vec<Sample> {
    glyphs.into_iter().map(|glyph| Sample { character: '丙', glyph }).collect()
}

#[test]
fn lf_font_generator_and_classifier() {
    let vectors = Vectors::lf_font();
    let (ids, own) = (vectors.ids("in.row_component"), vectors.ids("in.source_components"));
    let (first, second) =
        ids.split_at(vectors.ids("in.row_reference").partition_point(|&reference| reference == 0));
    let decomposition = table(&format!(r#"{{"7532": {first:?}, "4E59": {second:?}, "4E19": {own:?}}}"#));
    let checkpoint =
        WeightFile::from_tensors(tensors(LF_FONT, &[("G", "generator."), ("A", "aux_clf.")], |size| size));
    let network = checkpoint.lf_font(decomposition, 128, &device()).unwrap();
    // The paper's count leaves out the running statistics of three batch normalisations.
    assert_eq!(Weights::of(&network).count(), 7_978_014 + 6);

    let (references, source) = (vectors.glyphs("in.references"), vectors.glyphs("in.source"));
    let rows = network.encode(network.pictures(&references), &[first, second]).features;
    vectors.check("last_channel_mean", channel_means(rows.last.clone()), CLOSE);
    let classifier = checkpoint.lf_classifier(&network).unwrap();
    vectors.check("component_logits", classifier.forward(rows.last.clone(), None), CLOSE);

    let components = network.encode(network.pictures(&source), &[&own]).features;
    let style =
        network.recombine(rows.map(|level| level.mean_dim(0)), components.map(|level| level.mean_dim(0)));
    vectors.check("output", network.decode(style, network.pictures(&source)), CLOSE);
    let style = Model::LfFont(network).style(&pairs("甲乙", references)).unwrap();
    vectors.check_drawn(&style.draw(&samples(source)).unwrap());
}

#[test]
fn lf_font_discriminator() {
    let (vectors, device) = (Vectors::lf_font(), device());
    let checkpoint = WeightFile::from_tensors(tensors(LF_FONT, &[("D", "discriminator.")], |size| size));
    let discriminator = checkpoint.lf_discriminator(&device).unwrap().spectrally_normalised();
    let pictures = fontgen_models::nn::to_tensor(&vectors.glyphs("in.target"), &device) * -2.0 + 1.0;
    let [font, character] = discriminator.forward(pictures, [&[1], &[6]]).logits;
    vectors.check("d_font_logit", font, CLOSE);
    vectors.check("d_char_logit", character, CLOSE);
}

#[test]
fn dg_font_and_cf_font_generator() {
    let (vectors, device) = (Vectors::dg_font(), device());
    let keys = [("G", "G_EMA_state_dict."), ("C", "C_EMA_state_dict.")];
    let network =
        WeightFile::from_tensors(tensors(DG_FONT, &keys, |size| size)).dg_font(80, &device).unwrap();
    assert_eq!(Weights::of(&network.generator).count(), 7_804_693);
    let [references, source, target] = ["in.references", "in.source", "in.target"]
        .map(|name| network.config().pictures(&vectors.glyphs(name), &device));

    let style = network.style_encoder.forward(references).mean_dim(0);
    vectors.check("style", style.clone(), CLOSE);
    let content = network.generator.encoder.forward(source);
    vectors.check("content_channel_mean", channel_means(content.deep.clone()), CLOSE);
    let style = style.autodiff().require_grad();
    let drawing = network.generator.mixer.forward(content, style.clone());
    vectors.check("output", drawing.pictures.clone().permute([0, 3, 1, 2]), CLOSE);
    vectors.check("offset_loss", drawing.mean_offset(), CLOSE);

    let l1 = mean_difference(drawing.pictures.clone(), target.clone());
    let wasserstein = ProjectionLoss::new(80, &device).forward(Projection::Wdl, drawing.pictures, target);
    vectors.check("l1", l1.clone(), CLOSE);
    vectors.check("pc_wdl", wasserstein.clone(), CLOSE);
    let grads = ((l1 + wasserstein * 0.01) * 0.1).backward();
    vectors.check("isr_style_grad", style.grad(&grads).unwrap(), CLOSE_FOR_GRADIENTS);

    let style = Model::DgFont(network).style(&pairs("甲乙丙丁", vectors.glyphs("in.references"))).unwrap();
    vectors.check_drawn(&style.draw(&samples(vectors.glyphs("in.source"))).unwrap());
}

#[test]
fn dg_font_discriminator_and_r1() {
    let (vectors, device, config) = (Vectors::dg_font(), device(), Default::default());
    let checkpoint = WeightFile::from_tensors(tensors(DG_FONT, &[("D", "D_state_dict.")], |size| size));
    let discriminator = checkpoint.dg_discriminator(&config, &device).unwrap();
    let discriminator = Weights::of(&discriminator).put_into(discriminator).train();

    // The release takes element `font` of the flattened [fonts, 2, 2] scores.
    let official = |scores: Tensor<4>| {
        let picks = (0..2 * 32).map(|at| f32::from(u8::from(at == 1 || at == 32 + 6)));
        let picks = Tensor::<2>::from_data(TensorData::new(picks.collect(), [2, 32]), &device);
        (scores.permute([0, 3, 1, 2]).flatten::<2>(1, 3) * picks).sum_dim(1).squeeze_dim(1)
    };
    let (logits, r1) =
        discriminator.logits_and_r1(config.pictures(&vectors.glyphs("in.target"), &device), official);
    vectors.check("d_logit", logits, CLOSE);
    vectors.check("r1", r1.clone(), CLOSE);
    let stem = Weights::gradients(&discriminator, &r1.backward()).get("stem.weight").unwrap();
    vectors.check(
        "r1_grad_first_conv",
        stem.reshape([3, 3, 3, 64]).permute([3, 2, 0, 1]),
        CLOSE_FOR_GRADIENTS,
    );
}
