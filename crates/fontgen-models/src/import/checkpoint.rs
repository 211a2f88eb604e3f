//! The tensors of a PyTorch file.

use super::state_dict::StateDict;
use crate::ModelError;
use fontgen_data::DataError;
use pytorch_reader::{DType, PytorchReader};
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

/// A checkpoint of LF-Font, DG-Font or CF-Font, as its authors' code writes it.
pub struct Checkpoint {
    path: PathBuf,
    /// By their keys in the nested dictionaries, joined with dots.
    tensors: BTreeMap<String, Stored>,
}

/// A tensor that is read only when it is needed: most of a checkpoint is optimiser state.
pub(super) struct Stored {
    pub(super) shape: Vec<usize>,
    pub(super) values: Box<dyn Fn() -> Result<Vec<f32>, String>>,
}

impl Checkpoint {
    /// Reads what `torch.save` wrote, in the zip format or the one before it. No code in it is run.
    pub fn read(path: &Path) -> Result<Self, ModelError> {
        File::open(path).map_err(DataError::reading(path))?;
        let reader = PytorchReader::new(path).map_err(|error| ModelError::Import {
            path: path.to_owned(),
            cause: format!("it is not a whole PyTorch file ({error})"),
        })?;
        let stored = |(name, tensor): (String, pytorch_reader::Tensor)| {
            let shape = tensor.shape().to_vec();
            let values = move || match tensor.dtype() {
                DType::F32 => {
                    let bytes = tensor.read().map_err(|error| error.to_string())?;
                    Ok(bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
                }
                other => Err(format!("it holds {other:?}, not 32-bit floats")),
            };
            (name, Stored { shape, values: Box::new(values) })
        };
        Ok(Self { path: path.to_owned(), tensors: reader.into_tensors().into_iter().map(stored).collect() })
    }

    /// A checkpoint in memory. Each tensor has a name such as `generator.emb_style.w`, PyTorch's shape,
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

    /// The first of `keys` that it has. The empty key is the whole file.
    pub(super) fn state_dict(&self, keys: &[&str]) -> Result<StateDict<'_>, ModelError> {
        let under = |key: &&str| {
            let inner = self.tensors.iter().filter_map(|(name, tensor)| {
                let name = if key.is_empty() { name } else { name.strip_prefix(key)?.strip_prefix('.')? };
                // Training on several GPUs wraps each network in a module of this name.
                Some((name.strip_prefix("module.").unwrap_or(name), tensor))
            });
            Some(StateDict { checkpoint: self, tensors: inner.collect() })
                .filter(|found| !found.tensors.is_empty())
        };
        keys.iter().find_map(under).ok_or_else(|| {
            self.refused(format!("it has no `{}`. Give a checkpoint of LF-Font, DG-Font or CF-Font", keys[0]))
        })
    }
}
