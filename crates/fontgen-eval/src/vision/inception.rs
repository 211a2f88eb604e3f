//! The Inception-v3 of 2015-12-05, whose features define FID. See Szegedy, Vanhoucke, Ioffe, Shlens
//! and Wojna: "Rethinking the Inception Architecture for Computer Vision" (CVPR 2016).

use burn::module::Module;
use burn::tensor::{Device, Tensor, ops::PadMode};
use fontgen_data::Glyph;
use fontgen_models::ModelError;
use fontgen_models::import::{Names, WeightFile};
use fontgen_models::nn::resample::bilinear;
use fontgen_models::nn::{Activation, BatchNorm, BatchNormConfig, Conv, ConvConfig, Init};
use fontgen_models::nn::{to_floats, to_pictures};
use fontgen_ops::{neighbourhood_mean, overlapping_max_pool, spatial_mean};

const SIDE: usize = 299;

/// Reads the features that FID compares.
#[derive(Clone, Debug)]
pub struct Inception {
    layout: Layer,
    units: Vec<Unit>,
}

#[derive(Module, Debug)]
struct Unit {
    conv: Conv,
    bn: BatchNorm,
}

#[derive(Clone, Debug)]
enum Layer {
    /// A convolution, by its position, and its padding.
    Unit(usize, [usize; 2]),
    Pool(fn(Tensor<4>) -> Tensor<4>),
    Chain(Vec<Layer>),
    /// Their results are joined along the channels.
    Branches(Vec<Layer>),
}

const HALVE: Layer = Layer::Pool(|x| overlapping_max_pool(x, 2, 0));
const MEAN: Layer = Layer::Pool(neighbourhood_mean);
const MAX: Layer = Layer::Pool(|x| overlapping_max_pool(x, 1, 1));

/// How a convolution meets the edge.
#[derive(Clone, Copy)]
enum Fit {
    Same,
    Valid,
    Halving,
}

/// A convolution's name within its branch, its kernel, its outputs and its fit.
type Step = (&'static str, [usize; 2], usize, Fit);

struct Builder {
    init: Init,
    units: Vec<Unit>,
    names: Names,
}

impl Builder {
    fn chain(&mut self, name: &str, mut inputs: usize, steps: &[Step]) -> Layer {
        let unit = |&(ending, kernel, outputs, fit): &Step| {
            let mut conv = ConvConfig::new([inputs, outputs], 1).with_bias(false);
            conv.kernel = kernel;
            inputs = outputs;
            self.names.add(self.units.len(), format!("{name}{ending}"));
            self.units.push(Unit {
                conv: conv.with_stride(if let Fit::Halving = fit { 2 } else { 1 }).init(&mut self.init),
                bn: BatchNormConfig::new(outputs).with_epsilon(1e-3).init(&mut self.init),
            });
            Layer::Unit(
                self.units.len() - 1,
                if let Fit::Same = fit { kernel.map(|side| side / 2) } else { [0; 2] },
            )
        };
        Layer::Chain(steps.iter().map(unit).collect())
    }

    fn block(&mut self, block: &str, inputs: usize, branches: &[(&str, &[Step])]) -> Vec<Layer> {
        branches
            .iter()
            .map(|(name, steps)| self.chain(&format!("Mixed_{block}.branch{name}"), inputs, steps))
            .collect()
    }

    fn pooled(&mut self, block: &str, inputs: usize, pool: Layer, outputs: usize) -> Vec<Layer> {
        vec![Layer::Chain(
            [vec![pool], self.block(block, inputs, &[("_pool", &[point("", outputs)])])].concat(),
        )]
    }

    fn network(&mut self) -> Layer {
        use Fit::{Halving, Same, Valid};
        let stem =
            [("1a_3x3", [3, 3], 32, Halving), ("2a_3x3", [3, 3], 32, Valid), ("2b_3x3", [3, 3], 64, Same)];
        let mut layers = vec![self.chain("Conv2d_", 3, &stem), HALVE];
        layers.extend([
            self.chain("Conv2d_", 64, &[point("3b_1x1", 80), ("4a_3x3", [3, 3], 192, Valid)]),
            HALVE,
        ]);
        let blocks = [
            self.square("5b", 192, 32),
            self.square("5c", 256, 64),
            self.square("5d", 288, 64),
            self.first_reduction(),
            self.crossed("6b", 128),
            self.crossed("6c", 160),
            self.crossed("6d", 160),
            self.crossed("6e", 192),
            self.second_reduction(),
            self.forked("7b", 1280, MEAN),
            self.forked("7c", 2048, MAX),
        ];
        layers.extend(blocks.map(Layer::Branches));
        Layer::Chain(layers)
    }

    fn square(&mut self, block: &str, inputs: usize, pooled: usize) -> Vec<Layer> {
        let wide = [point("_1", 48), ("_2", [5, 5], 64, Fit::Same)];
        let double = [point("_1", 64), ("_2", [3, 3], 96, Fit::Same), ("_3", [3, 3], 96, Fit::Same)];
        let branches =
            self.block(block, inputs, &[("1x1", &[point("", 64)]), ("5x5", &wide), ("3x3dbl", &double)]);
        [branches, self.pooled(block, inputs, MEAN, pooled)].concat()
    }

    fn first_reduction(&mut self) -> Vec<Layer> {
        let double = [point("_1", 64), ("_2", [3, 3], 96, Fit::Same), halving("_3", 96)];
        [self.block("6a", 288, &[("3x3", &[halving("", 384)]), ("3x3dbl", &double)]), vec![HALVE]].concat()
    }

    fn crossed(&mut self, block: &str, width: usize) -> Vec<Layer> {
        let single = [point("_1", width), across("_2", width), down("_3", 192)];
        let double = [
            point("_1", width),
            down("_2", width),
            across("_3", width),
            down("_4", width),
            across("_5", 192),
        ];
        let branches =
            self.block(block, 768, &[("1x1", &[point("", 192)]), ("7x7", &single), ("7x7dbl", &double)]);
        [branches, self.pooled(block, 768, MEAN, 192)].concat()
    }

    fn second_reduction(&mut self) -> Vec<Layer> {
        let long = [point("_1", 192), across("_2", 192), down("_3", 192), halving("_4", 192)];
        [
            self.block("7a", 768, &[("3x3", &[point("_1", 192), halving("_2", 320)]), ("7x7x3", &long)]),
            vec![HALVE],
        ]
        .concat()
    }

    fn forked(&mut self, block: &str, inputs: usize, pool: Layer) -> Vec<Layer> {
        let mut fork = |trunk: (&str, &[Step]), tines: &str| {
            let kernels: [&[Step]; 2] = [&[("a", [1, 3], 384, Fit::Same)], &[("b", [3, 1], 384, Fit::Same)]];
            let tines = Layer::Branches(self.block(block, 384, &kernels.map(|steps| (tines, steps))));
            Layer::Chain([self.block(block, inputs, &[trunk]), vec![tines]].concat())
        };
        let forks = vec![
            fork(("3x3", &[point("_1", 384)]), "3x3_2"),
            fork(("3x3dbl", &[point("_1", 448), ("_2", [3, 3], 384, Fit::Same)]), "3x3dbl_3"),
        ];
        [
            self.block(block, inputs, &[("1x1", &[point("", 320)])]),
            forks,
            self.pooled(block, inputs, pool, 192),
        ]
        .concat()
    }
}

fn point(name: &'static str, outputs: usize) -> Step {
    (name, [1, 1], outputs, Fit::Valid)
}

fn across(name: &'static str, outputs: usize) -> Step {
    (name, [1, 7], outputs, Fit::Same)
}

fn down(name: &'static str, outputs: usize) -> Step {
    (name, [7, 1], outputs, Fit::Same)
}

fn halving(name: &'static str, outputs: usize) -> Step {
    (name, [3, 3], outputs, Fit::Halving)
}

impl Inception {
    /// The length of a glyph's features.
    pub const FEATURES: usize = 2048;

    /// Takes the weights from `pytorch-fid`'s file.
    pub fn new(file: &WeightFile, device: &Device) -> Result<Self, ModelError> {
        let mut builder = Builder { init: Init::new(0, device), units: Vec::new(), names: Names::default() };
        let layout = builder.network();
        let unused = ["fc.weight", "fc.bias", "num_batches_tracked"];
        Ok(Self { layout, units: file.whole().fill(builder.units, &builder.names, &unused, device)? })
    }

    /// The features of glyphs of one size, one glyph after another.
    pub fn features(&self, glyphs: &[Glyph]) -> Vec<f32> {
        let of_batch = |glyphs: &[Glyph]| {
            let pictures = bilinear(to_pictures(glyphs, &self.units[0].devices()[0]).squeeze_dim(3), SIDE);
            to_floats(spatial_mean(self.forward(&self.layout, pictures.unsqueeze_dim(3))))
        };
        glyphs.chunks(8).flat_map(of_batch).collect()
    }

    fn forward(&self, layer: &Layer, x: Tensor<4>) -> Tensor<4> {
        match layer {
            &Layer::Unit(index, padding) => {
                let Unit { conv, bn } = &self.units[index];
                let sides = [0, padding[0], padding[1], 0].map(|pixels| (pixels, pixels));
                let padded = if padding == [0; 2] { x } else { x.pad(sides, PadMode::Constant(0.0)) };
                bn.forward(conv.forward(padded), Activation::Relu)
            }
            Layer::Pool(pool) => pool(x),
            Layer::Chain(layers) => layers.iter().fold(x, |x, layer| self.forward(layer, x)),
            Layer::Branches(layers) => {
                Tensor::cat(layers.iter().map(|layer| self.forward(layer, x.clone())).collect(), 3)
            }
        }
    }
}
