//! The tensors of a PyTorch or safetensors file.

use super::state_dict::StateDict;
use crate::ModelError;
use crate::tensor_file::floats_of;
use fontgen_data::{DataError, has_extension};
use pytorch_reader::{DType, PytorchReader};
use safetensors::{Dtype, tensor::Metadata};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// A published network's weights, as its authors' code writes them.
pub struct WeightFile {
    path: PathBuf,
    /// By their keys in the nested dictionaries, joined with dots.
    tensors: BTreeMap<String, Stored>,
}

/// A tensor that is read only when it is needed: most of a checkpoint is optimiser state.
pub(super) struct Stored {
    pub(super) shape: Vec<usize>,
    pub(super) values: Box<dyn Fn() -> Result<Vec<f32>, String>>,
}

impl WeightFile {
    /// Reads a `.safetensors` file, or what `torch.save` wrote, in the zip format or the one before it.
    /// No code in it is run.
    pub fn read(path: &Path) -> Result<Self, ModelError> {
        let file = File::open(path).map_err(DataError::reading(path))?;
        if has_extension(path, &["safetensors"]) {
            let tensors = safetensors_in(path, file).map_err(|error| ModelError::Import {
                path: path.to_owned(),
                cause: format!("it is not a whole safetensors file ({error})"),
            })?;
            return Ok(Self { path: path.to_owned(), tensors });
        }
        let reader = PytorchReader::new(path).map_err(|error| ModelError::Import {
            path: path.to_owned(),
            cause: format!("it is not a whole PyTorch file ({error})"),
        })?;
        let stored = |(name, tensor): (String, pytorch_reader::Tensor)| {
            let shape = tensor.shape().to_vec();
            let values = move || match tensor.dtype() {
                DType::F32 => Ok(floats_of(&tensor.read().map_err(|error| error.to_string())?)),
                other => Err(format!("it holds {other:?}, not 32-bit floats")),
            };
            (name, Stored { shape, values: Box::new(values) })
        };
        Ok(Self { path: path.to_owned(), tensors: reader.into_tensors().into_iter().map(stored).collect() })
    }

    /// A file in memory. Each tensor has a name such as `generator.emb_style.w`, PyTorch's shape,
    /// and its values in row-major order.
    pub fn from_tensors(tensors: impl IntoIterator<Item = (String, Vec<usize>, Vec<f32>)>) -> Self {
        let stored = |(name, shape, values): (_, _, Vec<f32>)| {
            (name, Stored { shape, values: Box::new(move || Ok(values.clone())) })
        };
        Self { path: "checkpoint".into(), tensors: tensors.into_iter().map(stored).collect() }
    }

    pub(super) fn refused(&self, cause: impl ToString) -> ModelError {
        ModelError::Import { path: self.path.clone(), cause: cause.to_string() }
    }

    /// The tensors of a file that holds one network and nothing else.
    pub fn whole(&self) -> StateDict<'_> {
        StateDict {
            file: self,
            tensors: self.tensors.iter().map(|(name, tensor)| (&name[..], tensor)).collect(),
        }
    }

    /// The first of `keys` that it has. The empty key is the whole file.
    pub(super) fn state_dict(&self, keys: &[&str]) -> Result<StateDict<'_>, ModelError> {
        let under = |key: &&str| {
            let inner = self.tensors.iter().filter_map(|(name, tensor)| {
                let name = if key.is_empty() { name } else { name.strip_prefix(key)?.strip_prefix('.')? };
                // Training on several GPUs wraps each network in a module of this name.
                Some((name.strip_prefix("module.").unwrap_or(name), tensor))
            });
            Some(StateDict { file: self, tensors: inner.collect() }).filter(|found| !found.tensors.is_empty())
        };
        keys.iter().find_map(under).ok_or_else(|| {
            self.refused(format!("it has no `{}`. Give a checkpoint of LF-Font, DG-Font or CF-Font", keys[0]))
        })
    }
}

/// Reads only the header, since nine tenths of VGG-16 are layers that LPIPS does not use.
fn safetensors_in(path: &Path, mut file: File) -> io::Result<BTreeMap<String, Stored>> {
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let header = io::BufReader::new((&file).take(u64::from_le_bytes(length)));
    let (metadata, start): (Metadata, _) = (serde_json::from_reader(header)?, file.stream_position()?);
    if start.checked_add(metadata.data_len() as u64) != Some(file.metadata()?.len()) {
        return Err(io::Error::other("it is cut off"));
    }
    let stored = metadata.tensors().into_iter().map(|(name, info)| {
        let (path, dtype, (from, to)) = (path.to_owned(), info.dtype, info.data_offsets);
        let read = move || {
            let (mut file, mut bytes) = (File::open(&path)?, vec![0; to - from]);
            file.seek(SeekFrom::Start(start + from as u64))?;
            file.read_exact(&mut bytes).map(|()| floats_of(&bytes))
        };
        let values = move || match dtype {
            Dtype::F32 => read().map_err(|error| error.to_string()),
            other => Err(format!("it holds {other:?}, not 32-bit floats")),
        };
        (name, Stored { shape: info.shape.clone(), values: Box::new(values) })
    });
    Ok(stored.collect())
}
