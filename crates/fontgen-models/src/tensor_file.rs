//! Safetensors files with a versioned header: the container of models and checkpoints.

use crate::nn::{Weight, Weights, to_floats};
use crate::{ModelError, TensorFileError};
use burn::tensor::{Device, Tensor, TensorData};
use fontgen_data::{OutputFile, read_limited};
use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;
use std::path::Path;

/// Safetensors keeps metadata in a hash map, so only a single key gives the same bytes each time.
const KEY: &str = "fontgen";
pub(crate) const LIMIT_MB: u64 = 4096;

/// Named runs of bytes, stored as `U8` tensors beside the weights.
pub(crate) type Attachments = BTreeMap<String, Vec<u8>>;

#[derive(Serialize, Deserialize)]
struct Envelope<H> {
    kind: String,
    format: u32,
    #[serde(flatten)]
    header: H,
}

/// One kind of file, in the newest format that this build knows.
#[derive(Clone, Copy, Debug)]
pub struct TensorFile {
    /// Such as "model".
    pub kind: &'static str,
    /// Files of a later version are refused.
    pub version: u32,
}

impl TensorFile {
    /// A model file.
    pub const MODEL: Self = Self { kind: "model", version: 1 };

    /// Writes the file, all or nothing.
    pub fn save(self, path: &Path, header: &impl Serialize, weights: &Weights) -> Result<(), ModelError> {
        self.save_with(path, header, weights, &Attachments::new())
    }

    pub(crate) fn save_with(
        self,
        path: &Path,
        header: &impl Serialize,
        weights: &Weights,
        attachments: &Attachments,
    ) -> Result<(), ModelError> {
        let envelope = Envelope { kind: self.kind.to_owned(), format: self.version, header };
        let metadata = [(KEY.to_owned(), serde_json::to_string(&envelope).expect("a header is plain data"))];
        let as_bytes = |weight: &Weight| {
            Vec::from_iter(to_floats(weight.values.clone()).into_iter().flat_map(f32::to_le_bytes))
        };
        let data: Vec<Vec<u8>> = weights.0.values().map(as_bytes).collect();
        let floats = weights
            .0
            .iter()
            .zip(&data)
            .map(|((name, weight), data)| (name, Dtype::F32, weight.shape.clone(), data));
        let bytes = attachments.iter().map(|(name, data)| (name, Dtype::U8, vec![data.len()], data));
        let views = floats.chain(bytes).map(|(name, dtype, shape, data)| {
            (name, TensorView::new(dtype, shape, data).expect("the data has this shape"))
        });
        let bytes = safetensors::serialize(views, Some(metadata.into())).expect("the views are valid");
        Ok(OutputFile::save(path, &bytes)?)
    }

    /// Reads the file and hands its contents to `build`.
    pub fn load<H: DeserializeOwned, T>(
        self,
        path: &Path,
        device: &Device,
        build: impl FnOnce(H, Weights) -> Result<T, TensorFileError>,
    ) -> Result<T, ModelError> {
        let built =
            self.parse(&read_limited(path, LIMIT_MB)?, device).and_then(|(header, weights, attachments)| {
                check_all_taken(&attachments)?;
                build(header, weights)
            });
        built.map_err(|source| ModelError::File { path: path.to_owned(), source })
    }

    /// The error for a file of this kind that is damaged in some way.
    pub fn unreadable(self, cause: impl ToString) -> TensorFileError {
        TensorFileError::Unreadable { kind: self.kind, cause: cause.to_string() }
    }

    pub(crate) fn parse<H: DeserializeOwned>(
        self,
        bytes: &[u8],
        device: &Device,
    ) -> Result<(H, Weights, Attachments), TensorFileError> {
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(|error| self.unreadable(error))?;
        let json = metadata.metadata().as_ref().and_then(|metadata| metadata.get(KEY));
        let json = json.ok_or_else(|| self.unreadable("it has no fontgen header"))?;
        let envelope: Envelope<serde_json::Value> =
            serde_json::from_str(json).map_err(|error| self.unreadable(error))?;
        if envelope.kind != self.kind {
            return Err(TensorFileError::OtherKind { kind: self.kind, found: envelope.kind });
        }
        if envelope.format > self.version {
            return Err(TensorFileError::Newer { kind: self.kind, version: envelope.format });
        }
        let header = serde_json::from_value(envelope.header).map_err(|error| self.unreadable(error))?;

        let (mut weights, mut attachments) = (Weights::default(), Attachments::new());
        for (name, view) in SafeTensors::deserialize(bytes).map_err(|error| self.unreadable(error))?.iter() {
            if view.dtype() == Dtype::U8 {
                attachments.insert(name.to_owned(), view.data().to_vec());
                continue;
            }
            let values = floats_of(view.data());
            if view.dtype() != Dtype::F32 || !values.iter().all(|value| value.is_finite()) {
                return Err(TensorFileError::Tensors(format!("{name} does not hold finite 32-bit floats")));
            }
            let length = values.len();
            let values = Tensor::from_data(TensorData::new(values, [length]), device);
            weights.0.insert(name.to_owned(), Weight { shape: view.shape().to_vec(), values });
        }
        Ok((header, weights, attachments))
    }
}

pub(crate) fn floats_of(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
}

pub(crate) fn check_all_taken(attachments: &Attachments) -> Result<(), TensorFileError> {
    match attachments.keys().next() {
        Some(name) => Err(TensorFileError::Tensors(format!("{name} is extra"))),
        None => Ok(()),
    }
}
