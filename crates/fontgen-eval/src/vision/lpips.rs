//! LPIPS 0.1, after Zhang, Isola, Efros, Shechtman and Wang: "The Unreasonable Effectiveness of Deep
//! Features as a Perceptual Metric" (CVPR 2018).

use burn::tensor::{Device, Tensor, activation::relu};
use fontgen_data::Glyph;
use fontgen_models::ModelError;
use fontgen_models::import::{Names, WeightFile};
use fontgen_models::nn::{Conv, ConvConfig, Init};
use fontgen_models::nn::{to_floats, to_pictures};
use fontgen_ops::{max_pool, overlapping_max_pool};
use rayon::prelude::*;
use safetensors::SafeTensors;

/// The authors' learned weight of each channel. `LPIPS-LICENSE` has their terms.
const HEADS: &[u8] = include_bytes!("lpips-heads.safetensors");

/// The ImageNet network that LPIPS looks through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backbone {
    /// As in LF-Font's paper.
    Vgg16,
    /// As in CF-Font's paper.
    AlexNet,
}

impl Backbone {
    /// For each of the five stages, its convolutions' positions in torchvision's `features`.
    fn positions(self) -> [&'static [usize]; 5] {
        match self {
            Self::Vgg16 => [&[0, 2], &[5, 7], &[10, 12, 14], &[17, 19, 21], &[24, 26, 28]],
            Self::AlexNet => [&[0], &[3], &[6], &[8], &[10]],
        }
    }

    fn conv(self, stage: usize, inputs: usize, outputs: usize, init: &mut Init) -> Conv {
        match (self, stage) {
            (Self::AlexNet, 0) => {
                ConvConfig::new([inputs, outputs], 11).with_stride(4).with_padding(2).init(init)
            }
            (Self::AlexNet, 1) => ConvConfig::new([inputs, outputs], 5).init(init),
            _ => ConvConfig::new([inputs, outputs], 3).init(init),
        }
    }

    /// What comes before a stage.
    fn pool(self, stage: usize, x: Tensor<4>) -> Tensor<4> {
        match (self, stage) {
            (Self::Vgg16, 1..) => max_pool(x),
            (Self::AlexNet, 1 | 2) => overlapping_max_pool(x, 2, 0),
            _ => x,
        }
    }

    fn heads(self) -> [Vec<f32>; 5] {
        let file = SafeTensors::deserialize(HEADS).expect("the bundled file is whole");
        std::array::from_fn(|stage| {
            let head = file.tensor(&format!("{self:?}.{stage}")).expect("it has every stage");
            head.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
        })
    }
}

/// A perceptual distance between two glyphs.
#[derive(Clone, Debug)]
pub struct Lpips {
    backbone: Backbone,
    stages: Vec<Vec<Conv>>,
    heads: [Vec<f32>; 5],
    device: Device,
}

/// What [`Lpips`] sees in some glyphs: each stage's maps.
#[derive(Clone, Debug)]
pub struct LpipsFeatures {
    glyphs: usize,
    stages: Vec<Vec<f32>>,
}

impl Lpips {
    /// Smaller glyphs leave AlexNet's last stages no pixel.
    pub const LEAST_SIDE: usize = 32;

    /// Takes the backbone from a file of torchvision's or timm's.
    pub fn new(backbone: Backbone, file: &WeightFile, device: &Device) -> Result<Self, ModelError> {
        let heads = backbone.heads();
        let init = &mut Init::new(0, device);
        let mut names = Names::default();
        let mut inputs = 3;
        let mut stages = vec![Vec::new(); heads.len()];
        for (stage, positions) in backbone.positions().into_iter().enumerate() {
            for (index, position) in positions.iter().enumerate() {
                let outputs = heads[stage].len();
                stages[stage].push(backbone.conv(stage, inputs, outputs, init));
                inputs = outputs;
                names.add(format!("{stage}.{index}"), format!("features.{position}"));
            }
        }
        let stages = file.whole().only("features.").fill(stages, &names, &[], device)?;
        Ok(Self { backbone, device: device.clone(), stages, heads })
    }

    /// # Panics
    ///
    /// If there are no glyphs, or they are not of one size from [`LEAST_SIDE`](Self::LEAST_SIDE).
    pub fn features(&self, glyphs: &[Glyph]) -> LpipsFeatures {
        let colours = |values: [f32; 3]| Tensor::<1>::from_floats(values, &self.device).unsqueeze::<4>();
        let mut x = (to_pictures(glyphs, &self.device) + colours([0.030, 0.088, 0.188]))
            / colours([0.458, 0.448, 0.450]);
        let stage = |(stage, convs): (usize, &Vec<Conv>)| {
            x = self.backbone.pool(stage, x.clone());
            for conv in convs {
                x = relu(conv.forward(x.clone()));
            }
            to_floats(x.clone())
        };
        LpipsFeatures { glyphs: glyphs.len(), stages: self.stages.iter().enumerate().map(stage).collect() }
    }

    /// The distance of each glyph from its counterpart.
    ///
    /// # Panics
    ///
    /// If the glyphs' numbers or sizes differ.
    pub fn distances(&self, generated: &LpipsFeatures, real: &LpipsFeatures) -> Vec<f64> {
        assert_eq!((generated.glyphs, generated.stages[0].len()), (real.glyphs, real.stages[0].len()));
        let of_stage = |glyph: usize, stage: usize| {
            let (head, length) = (&self.heads[stage], generated.stages[stage].len() / generated.glyphs);
            let [generated, real] = [generated, real]
                .map(|side| side.stages[stage][glyph * length..][..length].chunks(head.len()));
            let sum: f64 = generated
                .zip(real)
                .map(|(generated, real)| f64::from(pixel_distance(generated, real, head)))
                .sum();
            sum / (length / head.len()) as f64
        };
        (0..generated.glyphs)
            .into_par_iter()
            .map(|glyph| (0..self.heads.len()).map(|stage| of_stage(glyph, stage)).sum())
            .collect()
    }
}

/// The weighted squared difference of two vectors, each scaled to length 1.
fn pixel_distance(a: &[f32], b: &[f32], weights: &[f32]) -> f32 {
    // Every stage's channels are a multiple of this, and separate sums vectorise.
    const LANES: usize = 16;
    let sum = |term: &dyn Fn(usize) -> [f32; LANES]| {
        let add =
            |sums: [f32; LANES], terms: [f32; LANES]| std::array::from_fn(|lane| sums[lane] + terms[lane]);
        (0..weights.len() / LANES).map(term).fold([0.0; LANES], add).iter().sum::<f32>()
    };
    let [a, b, weights] = [a, b, weights].map(|values| values.as_chunks::<LANES>().0);
    let [a_scale, b_scale] =
        [a, b].map(|values| (sum(&|at| values[at].map(|value| value * value)).sqrt() + 1e-10).recip());
    sum(&|at| {
        std::array::from_fn(|lane| {
            weights[at][lane] * (a[at][lane] * a_scale - b[at][lane] * b_scale).powi(2)
        })
    })
}
