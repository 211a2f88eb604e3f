//! A trained network of any method, and its file.

use crate::cf_font::{Basis, CfFont};
use crate::dg_font::DgFont;
use crate::header::{CustomHeader, Header, attachments_of};
use crate::lf_font::LfFont;
use crate::nn::Weights;
use crate::style::check_references;
use crate::tensor_file::{LIMIT_MB, check_all_taken};
use crate::warp_font::WarpFont;
use crate::{FontModel, Method, ModelError, Pair, Sample, Style, TensorFile, TensorFileError};
use burn::module::Module;
use burn::tensor::Device;
use fontgen_data::settings::SettingError;
use fontgen_data::{Face, FileKind, Framing, read_limited};
use serde::de::DeserializeOwned;
use std::path::Path;
use std::sync::Arc;

/// A network that is ready to generate.
///
/// Each variant holds a Burn module. To train it in a loop of your own, take it out, call `train()` on it,
/// and put its `valid()` back to save it.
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
    /// A method from another crate.
    Custom(Arc<dyn FontModel>),
}

impl Model {
    /// What a new model file may replace.
    pub const FILE_KIND: FileKind = FileKind {
        name: "model",
        is_own: |path| FileKind::has_header(path, b"", r#"{"__metadata__":{"fontgen":"{\"kind\":\"model\""#),
    };

    /// Wraps a method from another crate, so that it can be trained, scored and drawn with like the others.
    pub fn custom(model: impl FontModel + 'static) -> Self {
        Self::Custom(Arc::new(model))
    }

    /// Reads a model file of one of the four methods. Its tensors must be exactly the network's.
    pub fn load(path: &Path, device: &Device) -> Result<Self, ModelError> {
        Self::from_bytes(&read_limited(path, LIMIT_MB)?, device)
            .map_err(|source| ModelError::File { path: path.to_owned(), source })
    }

    /// Likewise from the file's contents.
    pub fn from_bytes(bytes: &[u8], device: &Device) -> Result<Self, TensorFileError> {
        let (header, weights, mut attachments) = TensorFile::MODEL.parse::<Header>(bytes, device)?;
        let model = match header.model(&mut attachments, device)? {
            Self::WarpFont(network) => Self::WarpFont(weights.load_into(network)?),
            Self::LfFont(network) => Self::LfFont(weights.load_into(network)?),
            Self::DgFont(network) => Self::DgFont(weights.load_into(network)?),
            Self::CfFont(network) => Self::CfFont(weights.load_into(network)?),
            custom @ Self::Custom(_) => custom,
        };
        check_all_taken(&attachments)?;
        Ok(model)
    }

    /// Reads the file of a custom model. `init` builds an untrained network from the
    /// [`settings`](FontModel::settings) that were saved.
    pub fn load_custom<C: DeserializeOwned, N: FontModel + Module + 'static>(
        path: &Path,
        device: &Device,
        init: impl FnOnce(C) -> Result<N, SettingError>,
    ) -> Result<Self, ModelError> {
        TensorFile::MODEL.load(path, device, |header: CustomHeader<C>, weights| {
            let network = init(header.config).map_err(|error| TensorFile::MODEL.unreadable(error))?;
            if header.method != network.method().to_string() {
                return Err(TensorFile::MODEL.unreadable(format_args!("its method is {}", header.method)));
            }
            Ok(Self::custom(weights.load_into(network)?))
        })
    }

    /// Writes a model file, all or nothing.
    pub fn save(&self, path: &Path) -> Result<(), ModelError> {
        let weights = self.weights();
        match Header::of(self) {
            Some(header) => TensorFile::MODEL.save_with(path, &header, &weights, &attachments_of(self)),
            None => {
                let header = CustomHeader { method: self.method().to_string(), config: self.config() };
                TensorFile::MODEL.save(path, &header, &weights)
            }
        }
    }

    /// The style of `references`. [`Style::adapt`] brings it closer to them.
    ///
    /// Both glyphs of each pair must have the model's [`size`](Self::size), which is checked, and its
    /// [`framing`](Self::framing), which cannot be. [`samples`](Self::samples) gives both.
    pub fn style(&self, references: &[Pair]) -> Result<Style, ModelError> {
        check_references(self.size(), references)?;
        Ok(Style { size: self.size(), method: self.network().read_style(references) })
    }

    /// Those of `characters` that `face` has, drawn as this model takes glyphs.
    pub fn samples(&self, face: &Face, characters: &[char]) -> Result<Vec<Sample>, ModelError> {
        let rendered = face.framed(self.framing())?.render(characters, self.size())?;
        let found = characters.iter().zip(rendered);
        Ok(found.filter_map(|(&character, found)| Some(Sample { character, glyph: found?.glyph })).collect())
    }

    /// Which method this is.
    pub fn method(&self) -> Method {
        self.network().method()
    }

    /// The width and height of the glyphs that it takes and draws.
    pub fn size(&self) -> usize {
        self.network().size()
    }

    /// How the glyphs that it takes must be drawn: see [`Face::framed`]. Only an imported model has
    /// other than the default.
    pub fn framing(&self) -> Framing {
        self.network().framing()
    }

    /// The network's settings, as in its file.
    pub fn config(&self) -> serde_json::Value {
        self.network().settings()
    }

    /// The network's parameters.
    pub fn weights(&self) -> Weights {
        self.network().weights()
    }

    /// Where it computes.
    pub fn device(&self) -> Device {
        self.network().device()
    }

    /// See [`FontModel::has_fixed_source`].
    pub fn has_fixed_source(&self) -> bool {
        self.network().has_fixed_source()
    }

    /// The fonts that it takes strokes from in place of the source's. Only CF-Font has any.
    pub fn basis(&self) -> Option<&Basis> {
        if let Self::CfFont(model) = self { Some(&model.basis) } else { None }
    }

    fn network(&self) -> &dyn FontModel {
        match self {
            Self::WarpFont(network) => network,
            Self::LfFont(network) => network,
            Self::DgFont(network) => network,
            Self::CfFont(network) => network,
            Self::Custom(network) => network.as_ref(),
        }
    }
}
