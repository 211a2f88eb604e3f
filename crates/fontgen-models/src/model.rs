//! A trained network of any method, and its file.

use crate::cf_font::{Basis, CfFont, CfStyle};
use crate::dg_font::{DgFont, DgStyle};
use crate::header::{Header, attachments_of};
use crate::lf_font::{LfFont, LfStyle};
use crate::marks::Marks;
use crate::style::{Drawer, check_references};
use crate::tensor_file::{LIMIT_MB, check_all_taken};
use crate::warp_font::{WarpFont, WarpStyle};
use crate::{Adaptation, FileError, Method, ModelError, Pair, Style, TensorFile, Weights};
use burn::module::Module;
use burn::tensor::Device;
use fontgen_data::{Framing, read_limited};
use std::path::Path;

pub(crate) const MODEL_FILE: TensorFile = TensorFile { kind: "model", version: 1 };

/// A network that is ready to generate.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a program holds one or two")]
pub enum Model {
    /// The bundled method.
    WarpFont(WarpFont),
    /// Reads the style of each component.
    LfFont(LfFont),
    /// Learns from unpaired glyphs.
    DgFont(DgFont),
    /// Blends several fonts in place of one source.
    CfFont(CfFont),
}

/// Evaluates `$body` with the network of whichever method `$model` is.
macro_rules! with_network {
    ($model:expr, $network:ident => $body:expr) => {
        match $model {
            Model::WarpFont($network) => $body,
            Model::LfFont($network) => $body,
            Model::DgFont($network) => $body,
            Model::CfFont($network) => $body,
        }
    };
}

impl Model {
    /// Reads a model file. Its tensors must be exactly the network's.
    pub fn load(path: &Path, device: &Device) -> Result<Self, ModelError> {
        Self::from_bytes(&read_limited(path, LIMIT_MB)?, device)
            .map_err(|source| ModelError::File { path: path.to_owned(), source })
    }

    pub(crate) fn from_bytes(bytes: &[u8], device: &Device) -> Result<Self, FileError> {
        let (header, weights, mut attachments) = MODEL_FILE.parse::<Header>(bytes, device)?;
        let mut model = header.model(&mut attachments, device)?;
        with_network!(&mut model, network => {
            weights.check_fit(network)?;
            *network = weights.put_into(network.clone());
        });
        check_all_taken(&attachments).map(|()| model)
    }

    /// Writes a model file, all or nothing.
    pub fn save(&self, path: &Path) -> Result<(), ModelError> {
        MODEL_FILE.save_with(path, &Header::of(self), &self.weights(), &attachments_of(self))
    }

    /// The network's settings, as in its file.
    pub fn config(&self) -> serde_json::Value {
        serde_json::json!(Header::of(self))["config"].take()
    }

    /// The network's parameters.
    pub fn weights(&self) -> Weights {
        with_network!(self, network => Weights::of(network))
    }

    /// Which method this is.
    pub fn method(&self) -> Method {
        match self {
            Self::WarpFont(_) => Method::WarpFont,
            Self::LfFont(_) => Method::LfFont,
            Self::DgFont(_) => Method::DgFont,
            Self::CfFont(_) => Method::CfFont,
        }
    }

    /// The width and height of the glyphs that it takes and draws.
    pub fn size(&self) -> usize {
        match self {
            Self::WarpFont(network) => network.config().size,
            Self::LfFont(network) => network.config().size,
            Self::DgFont(network) | Self::CfFont(CfFont { network, .. }) => network.config().size,
        }
    }

    /// How the glyphs that it takes must be drawn: see [`Face::framed`](fontgen_data::Face::framed).
    /// Only an imported model has other than the default.
    pub fn framing(&self) -> Framing {
        match self {
            Self::WarpFont(_) => Framing::default(),
            Self::LfFont(network) => network.framing,
            Self::DgFont(network) | Self::CfFont(CfFont { network, .. }) => network.framing,
        }
    }

    /// The fonts that it takes strokes from in place of the source's: only CF-Font has any.
    pub fn basis(&self) -> Option<&Basis> {
        if let Self::CfFont(model) = self { Some(&model.basis) } else { None }
    }

    /// The steps that [`Style::adapt`] takes. LF-Font and DG-Font take none, and CF-Font has its own limit.
    pub fn adaptation_steps(&self, adaptation: Adaptation) -> usize {
        match self {
            Self::WarpFont(_) => adaptation.steps,
            Self::CfFont(model) => adaptation.steps.min(model.fusion.refinement_steps),
            _ => 0,
        }
    }

    /// The style of `references`. [`Style::adapt`] brings it closer to them.
    pub fn style(&self, references: &[Pair]) -> Result<Style, ModelError> {
        check_references(self.size(), references)?;
        let drawer: Box<dyn Drawer> = match self {
            Self::WarpFont(network) => Box::new(WarpStyle::new(network, references)),
            Self::LfFont(network) => Box::new(LfStyle::new(network, references)),
            Self::DgFont(network) => Box::new(DgStyle::new(network, references)),
            Self::CfFont(model) => Box::new(CfStyle::new(model, references)),
        };
        let marks = Marks::new(with_network!(self, network => network.devices().remove(0)));
        Ok(Style { size: self.size(), drawer, marks })
    }
}
