//! A network's parameters by name, apart from the network.

use crate::TensorFileError;
use crate::nn::to_floats;
use burn::module::{Module, ModuleMapper, ModuleVisitor, Param};
use burn::tensor::{Device, Gradients, Tensor};
use rayon::prelude::*;
use std::collections::BTreeMap;

const NUMBER: &str = "bytes";

/// Named tensors, such as `renderer.stem.weight`, without autodiff. Cloning is cheap.
///
/// Optimisers, averages and files all work on these, so a network needs no code for any of them.
#[derive(Clone, Debug, Default)]
pub struct Weights(pub(crate) BTreeMap<String, Weight>);

#[derive(Clone, Debug)]
pub(crate) struct Weight {
    pub(crate) shape: Vec<usize>,
    pub(crate) values: Tensor<1>,
}

impl Weight {
    fn of<const D: usize>(tensor: Tensor<D>) -> Self {
        Self { shape: tensor.dims().to_vec(), values: tensor.without_autodiff().flatten(0, D - 1) }
    }

    pub(crate) fn with(&self, values: Tensor<1>) -> Self {
        Self { shape: self.shape.clone(), values }
    }
}

impl Weights {
    /// A module's parameters.
    pub fn of(module: &impl Module) -> Self {
        let mut collect = Walker::new(Collect { grads: None, found: Self::default() });
        module.visit(&mut collect);
        collect.action.found
    }

    /// The gradients of a module's parameters. One that the loss did not reach is zero.
    pub fn gradients(module: &impl Module, grads: &Gradients) -> Self {
        let mut collect = Walker::new(Collect { grads: Some(grads), found: Self::default() });
        module.visit(&mut collect);
        collect.action.found
    }

    /// `module` with these weights. What was trainable or frozen in it stays so.
    ///
    /// # Panics
    ///
    /// If they do not fit it. [`load_into`](Self::load_into) checks that first.
    pub fn put_into<M: Module>(&self, module: M) -> M {
        module.map(&mut Walker::new(Replace(self)))
    }

    /// Like [`put_into`](Self::put_into), if the names and shapes are exactly `module`'s.
    pub fn load_into<M: Module>(&self, module: M) -> Result<M, TensorFileError> {
        self.check_shapes(&Self::shapes_of(&module))?;
        Ok(self.put_into(module))
    }

    /// These weights of `trained`, with its own values of all that is not being trained: frozen parameters,
    /// and the running statistics that its forward passes have moved.
    pub fn with_untrained_of(mut self, trained: &impl Module) -> Self {
        let mut untrained = Walker::new(Untrained(Vec::new()));
        trained.visit(&mut untrained);
        if !untrained.action.0.is_empty() {
            // Burn's own running statistics show their last update only after `valid`.
            let mut current = Self::of(&trained.valid());
            self.0.extend(untrained.action.0.iter().filter_map(|name| current.0.remove_entry(name)));
        }
        self
    }

    /// A set that holds only one whole number, exactly.
    pub fn of_number(number: u64, device: &Device) -> Self {
        let values = Tensor::from_floats(number.to_le_bytes().map(f32::from), device);
        Self([(NUMBER.to_owned(), Weight { shape: vec![8], values })].into())
    }

    /// The inverse of [`of_number`](Self::of_number).
    ///
    /// # Panics
    ///
    /// If this is another set.
    pub fn to_number(&self) -> u64 {
        to_floats(self.values(NUMBER))
            .into_iter()
            .rfold(0, |number, byte| number << 8 | u64::from(byte as u8))
    }

    pub(crate) fn shapes_of(module: &impl Module) -> BTreeMap<String, Vec<usize>> {
        let mut shapes = Walker::new(BTreeMap::new());
        module.visit(&mut shapes);
        shapes.action
    }

    /// Checks that the names and shapes are exactly those of `other`.
    pub fn check_like(&self, other: &Self) -> Result<(), TensorFileError> {
        self.check_shapes(
            &other.0.iter().map(|(name, weight)| (name.clone(), weight.shape.clone())).collect(),
        )
    }

    fn check_shapes(&self, expected: &BTreeMap<String, Vec<usize>>) -> Result<(), TensorFileError> {
        let wrong = expected.iter().filter_map(|(name, shape)| match self.0.get(name) {
            None => Some(format!("{name} is missing")),
            Some(found) => {
                (found.shape != *shape).then(|| format!("{name} is {:?}, not {shape:?}", found.shape))
            }
        });
        let extra = self.0.keys().filter(|name| !expected.contains_key(*name));
        let faults = listed(wrong.chain(extra.map(|name| format!("{name} is extra"))).collect());
        match faults {
            Some(faults) => Err(TensorFileError::Tensors(faults)),
            None => Ok(()),
        }
    }

    /// Joins several sets into one, each under its own prefix.
    pub fn nest<'a>(parts: impl IntoIterator<Item = (&'a str, &'a Self)>) -> Self {
        let renamed = |(prefix, part): (&'a str, &'a Self)| {
            part.0.iter().map(move |(name, weight)| (format!("{prefix}.{name}"), weight.clone()))
        };
        Self(parts.into_iter().flat_map(renamed).collect())
    }

    /// The set that [`nest`](Self::nest) put under `prefix`.
    pub fn part(&self, prefix: &str) -> Self {
        let inner = |name: &str| Some(name.strip_prefix(prefix)?.strip_prefix('.')?.to_owned());
        Self(self.0.iter().filter_map(|(name, weight)| Some((inner(name)?, weight.clone()))).collect())
    }

    /// Applies `change` to each tensor, in parallel.
    pub(crate) fn map(&self, change: impl Fn(&str, Tensor<1>) -> Tensor<1> + Sync) -> Self {
        let changed = |(name, weight): (&String, &Weight)| {
            (name.clone(), weight.with(change(name, weight.values.clone())))
        };
        Self(self.0.par_iter().map(changed).collect())
    }

    /// One tensor's values, flattened.
    pub fn get(&self, name: &str) -> Option<Tensor<1>> {
        Some(self.0.get(name)?.values.clone())
    }

    pub(crate) fn values(&self, name: &str) -> Tensor<1> {
        self.0[name].values.clone()
    }

    /// Every value times `factor`.
    pub fn scaled(&self, factor: f32) -> Self {
        self.map(|_, values| values * factor)
    }

    /// The sum with another set.
    ///
    /// # Panics
    ///
    /// If its names or shapes differ.
    pub fn plus(&self, other: &Self) -> Self {
        self.map(|name, values| values + other.values(name))
    }

    /// Moves a `share` of the way to `target`: one step of a moving average.
    ///
    /// # Panics
    ///
    /// If its names or shapes differ.
    pub fn lerp(&self, target: &Self, share: f32) -> Self {
        self.map(|name, values| (target.values(name) - values.clone()) * share + values)
    }

    /// The Euclidean norm of all values together. It is not finite if any value is not.
    pub fn norm(&self) -> f32 {
        if self.0.is_empty() {
            return 0.0;
        }
        let squares = self.0.values().map(|weight| weight.values.clone().square().sum());
        Tensor::cat(squares.collect(), 0).sum().into_scalar::<f32>().sqrt()
    }

    /// Tells different weights apart, alike on every device.
    pub fn fingerprint(&self) -> u32 {
        let values = self.0.values().flat_map(|weight| to_floats(weight.values.clone()));
        values.fold(0_u32, |hash, value| hash.wrapping_mul(31).wrapping_add(value.to_bits()))
    }

    /// How many values there are.
    pub fn count(&self) -> usize {
        self.0.values().map(|weight| weight.values.dims()[0]).sum()
    }
}

/// The first few faults in one line. `None` if there are none.
pub(crate) fn listed(mut faults: Vec<String>) -> Option<String> {
    const NAMED: usize = 8;
    if faults.len() > NAMED {
        let rest = faults.drain(NAMED..).count();
        faults.push(format!("and {rest} more"));
    }
    (!faults.is_empty()).then(|| faults.join("; "))
}

/// Follows the path to each parameter of a module.
struct Walker<A> {
    path: Vec<String>,
    action: A,
}

impl<A> Walker<A> {
    fn new(action: A) -> Self {
        Self { path: Vec::new(), action }
    }
}

trait Read {
    fn read<const D: usize>(&mut self, name: String, param: &Param<Tensor<D>>);
}

impl<A: Read> ModuleVisitor for Walker<A> {
    fn enter_module(&mut self, name: &str, _: &str) {
        self.path.push(name.to_owned());
    }

    fn exit_module(&mut self, _: &str, _: &str) {
        self.path.pop();
    }

    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        self.action.read(self.path.join("."), param);
    }
}

struct Collect<'a> {
    grads: Option<&'a Gradients>,
    found: Weights,
}

impl Read for Collect<'_> {
    fn read<const D: usize>(&mut self, name: String, param: &Param<Tensor<D>>) {
        let value = param.val();
        let tensor = match self.grads {
            Some(grads) => value.grad(grads).unwrap_or_else(|| value.zeros_like()),
            None => value,
        };
        self.found.0.insert(name, Weight::of(tensor));
    }
}

impl Read for BTreeMap<String, Vec<usize>> {
    fn read<const D: usize>(&mut self, name: String, param: &Param<Tensor<D>>) {
        self.insert(name, param.lazy_shape().dims::<D>().to_vec());
    }
}

struct Untrained(Vec<String>);

impl Read for Untrained {
    fn read<const D: usize>(&mut self, name: String, param: &Param<Tensor<D>>) {
        if !param.val().is_require_grad() {
            self.0.push(name);
        }
    }
}

struct Replace<'a>(&'a Weights);

impl ModuleMapper for Walker<Replace<'_>> {
    fn enter_module(&mut self, name: &str, _: &str) {
        self.path.push(name.to_owned());
    }

    fn exit_module(&mut self, _: &str, _: &str) {
        self.path.pop();
    }

    fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
        let tensor = self.action.0.values(&self.path.join(".")).reshape(param.lazy_shape().dims::<D>());
        let id = param.id;
        param.transform_for_load(tensor, id)
    }
}
