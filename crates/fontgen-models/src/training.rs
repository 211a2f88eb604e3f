//! What makes a pass through a network a training pass.

use burn::module::ParamId;
use burn::tensor::{Tensor, TensorData};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::cell::RefCell;

/// Switches dropout and batch statistics on for the layers that are given it.
///
/// It collects the new running statistics, which [`Weights::with_statistics`](crate::Weights::with_statistics) takes.
#[derive(Debug)]
pub struct Training {
    random: RefCell<ChaCha8Rng>,
    pub(crate) statistics: RefCell<Vec<(ParamId, Tensor<1>)>>,
}

impl Training {
    /// `seed` decides what is dropped.
    pub fn new(seed: u64) -> Self {
        Self { random: ChaCha8Rng::seed_from_u64(seed).into(), statistics: RefCell::default() }
    }

    pub(crate) fn record(&self, param: ParamId, value: Tensor<1>) {
        self.statistics.borrow_mut().push((param, value));
    }

    /// Drops whole channels of each item, with the given chance, and scales the others up.
    pub(crate) fn dropout<const D: usize>(&self, input: Tensor<D>, chance: f64) -> Tensor<D> {
        let mut shape = [1; D];
        (shape[0], shape[D - 1]) = (input.dims()[0], input.dims()[D - 1]);
        let mut random = self.random.borrow_mut();
        let kept = |_| if random.random_bool(chance) { 0.0 } else { (1.0 - chance as f32).recip() };
        let mask = TensorData::new((0..shape.iter().product()).map(kept).collect(), shape);
        let device = input.device();
        input * Tensor::from_data(mask, &device)
    }
}
