//! ResNet, after He, Zhang, Ren and Sun: "Deep Residual Learning for Image Recognition" (CVPR 2016).
//!
//! As in torchvision, a bottleneck's 3×3 convolution has the stride.

use burn::module::Module;
use burn::tensor::{Device, Tensor, activation::relu};
use fontgen_data::settings::check_range;
use fontgen_models::ModelError;
use fontgen_models::import::{Names, WeightFile};
use fontgen_models::nn::{
    Activation, BatchNorm, BatchNormConfig, Conv, ConvConfig, Init, Initialiser, Linear, LinearConfig,
};
use fontgen_ops::{overlapping_max_pool, spatial_mean};
use serde::{Deserialize, Serialize};

/// The sizes of a [`ResNet`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ResNetConfig {
    /// Each stage's width and number of blocks. Each after the first halves the map.
    pub stages: Vec<[usize; 2]>,
    /// Whether a block is 1×1, 3×3 and 1×1 to four times the width, and not 3×3 twice.
    pub bottleneck: bool,
    #[serde(skip)]
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl ResNetConfig {
    /// With plain blocks, in the given [`stages`](Self::stages).
    pub fn new(stages: Vec<[usize; 2]>) -> Self {
        Self { stages, bottleneck: false, _non_exhaustive: () }
    }

    /// ResNet-50.
    pub fn resnet50() -> Self {
        Self { bottleneck: true, ..Self::new(vec![[64, 3], [128, 4], [256, 6], [512, 3]]) }
    }

    /// The length of the vector that the last layer reads.
    pub fn features(&self) -> usize {
        self.stages.last().map_or(0, |&[width, _]| self.outputs(width))
    }

    fn outputs(&self, width: usize) -> usize {
        if self.bottleneck { 4 * width } else { width }
    }

    /// An untrained network, whose weights follow from `seed`.
    pub fn init(&self, classes: usize, seed: u64, device: &Device) -> Result<ResNet, ModelError> {
        check_range("classes", classes, 1..=1 << 20)?;
        check_range("stages", self.stages.len(), 1..=5)?;
        for &[width, blocks] in &self.stages {
            check_range("width", width, 1..=2048)?;
            check_range("blocks", blocks, 1..=64)?;
        }
        let init = &mut Init::new(seed, device);
        let mut inputs = self.stages[0][0];
        let stem = Unit::new(ConvConfig::new([3, inputs], 7).with_stride(2), init);
        let mut stages = Vec::new();
        for (stage, &[width, count]) in self.stages.iter().enumerate() {
            let mut blocks = Vec::new();
            for block in 0..count {
                let stride = if stage > 0 && block == 0 { 2 } else { 1 };
                blocks.push(self.block(inputs, width, stride, init));
                inputs = self.outputs(width);
            }
            stages.push(blocks);
        }
        let head =
            LinearConfig::new(self.features(), classes).with_initialiser(Initialiser::LecunUniform(0.5));
        Ok(ResNet { trunk: Trunk { stem, stages }, head: head.init(init) })
    }

    fn block(&self, inputs: usize, width: usize, stride: usize, init: &mut Init) -> Block {
        let outputs = self.outputs(width);
        let convs = if self.bottleneck {
            vec![
                ConvConfig::new([inputs, width], 1),
                ConvConfig::new([width, width], 3).with_stride(stride),
                ConvConfig::new([width, outputs], 1),
            ]
        } else {
            vec![ConvConfig::new([inputs, width], 3).with_stride(stride), ConvConfig::new([width, width], 3)]
        };
        let shortcut = ConvConfig::new([inputs, outputs], 1).with_stride(stride);
        Block {
            units: convs.into_iter().map(|conv| Unit::new(conv, init)).collect(),
            shortcut: (inputs != outputs || stride > 1).then(|| Unit::new(shortcut, init)),
        }
    }
}

/// A classifier of pictures. [`ResNetConfig::init`] builds one.
#[derive(Module, Debug)]
pub struct ResNet {
    trunk: Trunk,
    head: Linear,
}

#[derive(Module, Debug)]
struct Trunk {
    stem: Unit,
    stages: Vec<Vec<Block>>,
}

#[derive(Module, Debug)]
struct Block {
    units: Vec<Unit>,
    shortcut: Option<Unit>,
}

#[derive(Module, Debug)]
struct Unit {
    conv: Conv,
    norm: BatchNorm,
}

impl Unit {
    fn new(conv: ConvConfig, init: &mut Init) -> Self {
        Self {
            conv: conv.with_bias(false).init(init),
            norm: BatchNormConfig::new(conv.channels[1]).init(init),
        }
    }

    fn forward(&self, x: Tensor<4>, activation: Activation) -> Tensor<4> {
        self.norm.forward(self.conv.forward(x), activation)
    }
}

impl Block {
    fn forward(&self, x: Tensor<4>) -> Tensor<4> {
        let (last, inner) = self.units.split_last().expect("a block has layers");
        let mut branch = x.clone();
        for unit in inner {
            branch = unit.forward(branch, Activation::Relu);
        }
        let branch = last.forward(branch, Activation::Identity);
        match &self.shortcut {
            Some(shortcut) => relu(branch + shortcut.forward(x, Activation::Identity)),
            None => relu(branch + x),
        }
    }
}

impl ResNet {
    /// Pictures, `[batch, size, size, 1]` with ink -1 and paper 1, give `[batch, features]`.
    pub fn features(&self, pictures: Tensor<4>) -> Tensor<2> {
        let mut x = overlapping_max_pool(self.trunk.stem.forward(pictures, Activation::Relu), 2, 1);
        for block in self.trunk.stages.iter().flatten() {
            x = block.forward(x);
        }
        spatial_mean(x)
    }

    /// [`features`](Self::features) give logits, `[batch, classes]`.
    pub fn logits(&self, features: Tensor<2>) -> Tensor<2> {
        self.head.forward(features)
    }

    /// With all but the last layer from a file of torchvision's or timm's.
    pub fn pretrained(self, file: &WeightFile) -> Result<Self, ModelError> {
        let mut names = Names::default();
        names.add("stem.conv", "conv1");
        names.add("stem.norm", "bn1");
        for (stage, blocks) in self.trunk.stages.iter().enumerate() {
            for block in 0..blocks.len() {
                let ours = format!("stages.{stage}.{block}");
                let official = format!("layer{}.{block}", stage + 1);
                names.add_within(
                    &ours,
                    &official,
                    &[("shortcut.conv", "downsample.0"), ("shortcut.norm", "downsample.1")],
                );
                for unit in 0..3 {
                    names.add(format!("{ours}.units.{unit}.conv"), format!("{official}.conv{}", unit + 1));
                    names.add(format!("{ours}.units.{unit}.norm"), format!("{official}.bn{}", unit + 1));
                }
            }
        }
        let unused = ["fc.weight", "fc.bias", "num_batches_tracked"];
        let device = self.head.devices().remove(0);
        Ok(Self { trunk: file.whole().fill(self.trunk, &names, &unused, &device)?, ..self })
    }
}
