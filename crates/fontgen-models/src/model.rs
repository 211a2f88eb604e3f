//! A trained network of any method, and its file.

use crate::style::check_references;
use crate::warp_font::{WarpFont, WarpFontConfig, WarpStyle};
use crate::{FileError, ModelError, Pair, Style, TensorFile, Weights};
use burn::tensor::Device;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::Path;
use std::str::FromStr;

pub(crate) const MODEL_FILE: TensorFile = TensorFile { kind: "model", version: 1 };

/// A way to generate glyphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// See [`warp_font`](crate::warp_font).
    WarpFont,
}

impl Method {
    const ALL: [Self; 1] = [Self::WarpFont];

    pub(crate) fn names() -> String {
        Self::ALL.map(|method| method.to_string()).join(", ")
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl FromStr for Method {
    type Err = ModelError;

    fn from_str(name: &str) -> Result<Self, ModelError> {
        let found = Self::ALL.into_iter().find(|method| method.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| ModelError::UnknownMethod(name.to_owned()))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "method", content = "config", rename_all = "kebab-case")]
pub(crate) enum Header {
    WarpFont(WarpFontConfig),
}

/// A network that is ready to generate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Model {
    /// The bundled method.
    WarpFont(WarpFont),
}

impl Model {
    /// Reads a model file. Its tensors must be exactly the network's.
    pub fn load(path: &Path, device: &Device) -> Result<Self, ModelError> {
        MODEL_FILE.load(path, device, |header, weights| Self::build(header, &weights, device))
    }

    pub(crate) fn build(header: Header, weights: &Weights, device: &Device) -> Result<Self, FileError> {
        let Header::WarpFont(config) = header;
        let network = config.init(0, device).map_err(|error| MODEL_FILE.unreadable(error))?;
        weights.check_fit(&network)?;
        Ok(Self::WarpFont(weights.put_into(network)))
    }

    /// Writes a model file, all or nothing.
    pub fn save(&self, path: &Path) -> Result<(), ModelError> {
        MODEL_FILE.save(path, &self.header(), &self.weights())
    }

    fn header(&self) -> Header {
        let Self::WarpFont(network) = self;
        Header::WarpFont(*network.config())
    }

    /// The network's settings, as in its file.
    pub fn config(&self) -> serde_json::Value {
        serde_json::json!(self.header())["config"].take()
    }

    /// The network's parameters.
    pub fn weights(&self) -> Weights {
        let Self::WarpFont(network) = self;
        Weights::of(network)
    }

    /// Which method this is.
    pub fn method(&self) -> Method {
        Method::WarpFont
    }

    /// The width and height of the glyphs that it takes and draws.
    pub fn size(&self) -> usize {
        let Self::WarpFont(network) = self;
        network.config().size
    }

    /// The style of `references`. [`Style::adapt`] brings it closer to them.
    pub fn style(&self, references: &[Pair]) -> Result<Style, ModelError> {
        check_references(self.size(), references)?;
        let Self::WarpFont(network) = self;
        Ok(Style { size: self.size(), drawer: Box::new(WarpStyle::new(network, references)) })
    }
}
