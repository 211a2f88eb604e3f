//! Moves one official network's tensors into ours, under our names and in our layout.

use super::weight_file::{Stored, WeightFile};
use crate::nn::{Weight, Weights, listed};
use crate::{Device, ModelError};
use burn::module::Module;
use burn::tensor::{Tensor, TensorData};
use std::collections::BTreeMap;

/// One network's tensors, by their official names.
pub struct StateDict<'a> {
    pub(super) file: &'a WeightFile,
    pub(super) tensors: BTreeMap<&'a str, &'a Stored>,
}

/// Rules that turn the start of one of our names into that of the official one. The longest wins.
#[derive(Clone, Debug, Default)]
pub struct Names(BTreeMap<String, String>);

impl Names {
    /// Adds one rule.
    pub fn add(&mut self, ours: impl ToString, official: impl ToString) {
        self.0.insert(ours.to_string(), official.to_string());
    }

    /// Adds the same inner names under two outer ones.
    pub fn add_within(&mut self, ours: &str, official: &str, inner: &[(&str, &str)]) {
        for (own, theirs) in inner {
            self.add(format!("{ours}.{own}"), format!("{official}.{theirs}"));
        }
    }

    fn official(&self, name: &str) -> String {
        let mut ends = name.match_indices('.').map(|(at, _)| at).chain([name.len()]).rev();
        let renamed = ends.find_map(|end| Some(format!("{}{}", self.0.get(&name[..end])?, &name[end..])));
        renamed.unwrap_or_else(|| name.to_owned())
    }
}

/// PyTorch's shape for one of our parameters: its weights have the outputs first and the kernel last.
fn official_shape(name: &str, shape: &[usize]) -> Vec<usize> {
    match (name.ends_with(".weight"), shape) {
        (true, &[height, width, inputs, outputs]) => vec![outputs, inputs, height, width],
        (true, &[inputs, outputs]) => vec![outputs, inputs],
        _ => shape.to_vec(),
    }
}

/// The releases give many vectors extra axes, so that they broadcast.
fn without_ones(shape: &[usize]) -> Vec<usize> {
    shape.iter().copied().filter(|&size| size != 1).collect()
}

impl StateDict<'_> {
    /// Without the tensors whose names start otherwise.
    pub fn only(mut self, start: &str) -> Self {
        self.tensors.retain(|name, _| name.starts_with(start));
        self
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.tensors.contains_key(name)
    }

    /// The length of one axis of a tensor.
    pub(super) fn size(&self, name: &str, axis: usize) -> Result<usize, ModelError> {
        let size = self.tensors.get(name).and_then(|tensor| tensor.shape.get(axis).copied());
        size.ok_or_else(|| {
            self.misfit(format!("{name} is {}", if self.has(name) { "misshapen" } else { "missing" }))
        })
    }

    /// How many of `name(0)`, `name(1)`… there are.
    pub(super) fn count(&self, name: impl Fn(usize) -> String) -> usize {
        (0..).take_while(|&index| self.has(&name(index))).count()
    }

    fn misfit(&self, faults: String) -> ModelError {
        self.file.refused(format!("its tensors do not fit the published network: {faults}"))
    }

    /// `module` with these tensors. Only those whose names end in one of `unused` may be left over.
    pub fn fill<M: Module>(
        mut self,
        module: M,
        names: &Names,
        unused: &[&str],
        device: &Device,
    ) -> Result<M, ModelError> {
        let (mut weights, mut faults) = (Weights::default(), Vec::new());
        for (name, shape) in Weights::shapes_of(&module) {
            let official = names.official(&name);
            match self
                .tensors
                .remove(&official[..])
                .ok_or("is missing".to_owned())
                .and_then(|found| convert(found, &name, shape, device))
            {
                Ok(weight) => drop(weights.0.insert(name, weight)),
                Err(fault) => faults.push(format!("{official} {fault}")),
            }
        }
        let extra = self.tensors.keys().filter(|name| !unused.iter().any(|end| name.ends_with(end)));
        faults.extend(extra.map(|name| format!("{name} is extra")));
        match listed(faults) {
            Some(faults) => Err(self.misfit(faults)),
            None => Ok(weights.put_into(module)),
        }
    }
}

fn convert(found: &Stored, name: &str, shape: Vec<usize>, device: &Device) -> Result<Weight, String> {
    let expected = official_shape(name, &shape);
    if without_ones(&found.shape) != without_ones(&expected) {
        return Err(format!("is {:?}, not {expected:?}", found.shape));
    }
    let values = (found.values)().map_err(|cause| format!("cannot be read: {cause}"))?;
    let length = values.len();
    if length != shape.iter().product::<usize>() || !values.iter().all(|value| value.is_finite()) {
        return Err("does not hold finite numbers".to_owned());
    }
    let flat = Tensor::<1>::from_data(TensorData::new(values, [length]), device);
    let values = match expected[..] {
        [outputs, inputs, ..] if name.ends_with(".weight") => {
            flat.reshape([outputs, inputs, length / (outputs * inputs)]).swap_dims(0, 2).flatten(0, 2)
        }
        _ => flat,
    };
    Ok(Weight { shape, values })
}
