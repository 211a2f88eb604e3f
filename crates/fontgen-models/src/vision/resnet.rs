//! ResNet, after He, Zhang, Ren and Sun: "Deep Residual Learning for Image Recognition" (CVPR 2016).
//!
//! As in torchvision, a bottleneck's 3×3 convolution has the stride.

use crate::blocks::{Activation, BatchNorm, Conv, Init, Linear};
use crate::import::{Checkpoint, Names};
use crate::{ModelError, Training};
use burn::module::Module;
use burn::tensor::{Device, Tensor, activation::relu};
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
}

impl ResNetConfig {
    /// ResNet-50.
    pub fn resnet50() -> Self {
        Self { stages: vec![[64, 3], [128, 4], [256, 6], [512, 3]], bottleneck: true }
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
        ModelError::check_range("classes", classes, 1..=1 << 20)?;
        ModelError::check_range("stages", self.stages.len(), 1..=5)?;
        for &[width, blocks] in &self.stages {
            ModelError::check_range("width", width, 1..=2048)?;
            ModelError::check_range("blocks", blocks, 1..=64)?;
        }
        let (init, mut inputs) = (&mut Init::new(seed, device), self.stages[0][0]);
        let stem = Unit::new(7, 3, inputs, 2, init);
        let stage = |(stage, &[width, blocks]): (usize, &[usize; 2])| {
            let stride = |block| if stage > 0 && block == 0 { 2 } else { 1 };
            let mut block =
                |stride| self.block(std::mem::replace(&mut inputs, self.outputs(width)), width, stride, init);
            (0..blocks).map(|index| block(stride(index))).collect()
        };
        let trunk = Trunk { stem, stages: self.stages.iter().enumerate().map(stage).collect() };
        Ok(ResNet { trunk, head: Linear::new(self.features(), classes, 0.5, init) })
    }

    fn block(&self, inputs: usize, width: usize, stride: usize, init: &mut Init) -> Block {
        let outputs = self.outputs(width);
        let layers: &[[usize; 4]] = match self.bottleneck {
            true => &[[1, inputs, width, 1], [3, width, width, stride], [1, width, outputs, 1]],
            false => &[[3, inputs, width, stride], [3, width, width, 1]],
        };
        Block {
            units: layers
                .iter()
                .map(|&[kernel, from, to, stride]| Unit::new(kernel, from, to, stride, init))
                .collect(),
            shortcut: (inputs != outputs || stride > 1).then(|| Unit::new(1, inputs, outputs, stride, init)),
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
    fn new(kernel: usize, inputs: usize, outputs: usize, stride: usize, init: &mut Init) -> Self {
        let conv = Conv::he(kernel, inputs, outputs, init).with_stride(stride).without_bias();
        Self { conv, norm: BatchNorm::new(outputs, 0.1, init) }
    }

    fn forward(&self, x: Tensor<4>, activation: Activation, training: Option<&Training>) -> Tensor<4> {
        self.norm.forward(self.conv.forward(x), activation, training)
    }
}

impl Block {
    fn forward(&self, x: Tensor<4>, training: Option<&Training>) -> Tensor<4> {
        let (last, inner) = self.units.split_last().expect("a block has layers");
        let branch = inner.iter().fold(x.clone(), |x, unit| unit.forward(x, Activation::Relu, training));
        let plain = |x, unit: &Unit| unit.forward(x, Activation::Identity, training);
        relu(plain(branch, last) + self.shortcut.iter().fold(x, plain))
    }
}

impl ResNet {
    /// Pictures, `[batch, size, size, 1]` with ink -1 and paper 1, give `[batch, features]`.
    pub fn features(&self, pictures: Tensor<4>, training: Option<&Training>) -> Tensor<2> {
        let x = overlapping_max_pool(self.trunk.stem.forward(pictures, Activation::Relu, training), 2, 1);
        spatial_mean(self.trunk.stages.iter().flatten().fold(x, |x, block| block.forward(x, training)))
    }

    /// [`features`](Self::features) give logits, `[batch, classes]`.
    pub fn logits(&self, features: Tensor<2>) -> Tensor<2> {
        self.head.forward(features)
    }

    /// With all but the last layer from a file of torchvision's or timm's.
    pub fn pretrained(self, checkpoint: &Checkpoint) -> Result<Self, ModelError> {
        let mut names = Names::default();
        names.add("stem.conv", "conv1");
        names.add("stem.norm", "bn1");
        for (stage, blocks) in self.trunk.stages.iter().enumerate() {
            for block in 0..blocks.len() {
                let (ours, official) =
                    (format!("stages.{stage}.{block}"), format!("layer{}.{block}", stage + 1));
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
        let (unused, device) =
            (["fc.weight", "fc.bias", "num_batches_tracked"], self.head.devices().remove(0));
        Ok(Self { trunk: checkpoint.whole().fill(self.trunk, &names, &unused, &device)?, ..self })
    }
}
