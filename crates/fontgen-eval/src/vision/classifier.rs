//! A trained classifier with its labels, and its file.

use super::{ResNet, ResNetConfig};
use burn::module::Module;
use burn::tensor::{Device, Tensor};
use fontgen_data::Glyph;
use fontgen_models::nn::Weights;
use fontgen_models::nn::{to_floats, to_pictures};
use fontgen_models::{ModelError, TensorFile};
use serde::{Deserialize, Serialize};
use std::path::Path;

const FILE: TensorFile = TensorFile { kind: "classifier", version: 1 };

/// What a classifier tells apart, and what it never saw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Labels {
    /// The designs or characters that it answers with.
    pub classes: Vec<String>,
    /// The characters or designs that it was not trained on.
    pub held_out: Vec<String>,
}

/// Names the design or the character of a glyph.
#[derive(Clone, Debug)]
pub struct Classifier {
    /// The sizes of `network`.
    pub config: ResNetConfig,
    /// One class for each output of `network`.
    pub labels: Labels,
    /// The network.
    pub network: ResNet,
}

#[derive(Serialize, Deserialize)]
struct Header {
    config: ResNetConfig,
    labels: Labels,
}

impl Classifier {
    /// Glyphs are resized to this, as in LF-Font's release.
    pub const SIDE: usize = 64;

    /// Glyphs of any size as the network takes them.
    ///
    /// # Panics
    ///
    /// If there are none.
    pub fn pictures(glyphs: &[Glyph], device: &Device) -> Tensor<4> {
        to_pictures(&Vec::from_iter(glyphs.iter().map(|glyph| glyph.resized(Self::SIDE))), device)
    }

    /// Each glyph's class, and all their features, one glyph after another.
    ///
    /// # Panics
    ///
    /// If there are none.
    pub fn read(&self, glyphs: &[Glyph]) -> (Vec<usize>, Vec<f32>) {
        let features = self.network.features(Self::pictures(glyphs, &self.network.devices()[0]));
        let most_likely = |logits: &[f32]| (0..logits.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b]));
        let logits = to_floats(self.network.logits(features.clone()));
        (logits.chunks(self.labels.classes.len()).filter_map(most_likely).collect(), to_floats(features))
    }

    /// Reads a classifier file.
    pub fn load(path: &Path, device: &Device) -> Result<Self, ModelError> {
        FILE.load(path, device, |Header { config, labels }, weights| {
            let network =
                config.init(labels.classes.len(), 0, device).map_err(|error| FILE.unreadable(error))?;
            Ok(Self { config, labels, network: weights.load_into(network)? })
        })
    }

    /// Writes a classifier file, all or nothing.
    pub fn save(&self, path: &Path) -> Result<(), ModelError> {
        FILE.save(
            path,
            &Header { config: self.config.clone(), labels: self.labels.clone() },
            &Weights::of(&self.network),
        )
    }
}
