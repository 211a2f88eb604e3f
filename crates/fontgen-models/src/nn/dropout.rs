//! Dropout that a seed can repeat.

use burn::tensor::{Tensor, TensorData};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

/// Draws dropout masks from its own generator. Burn's is global, so a resumed run could not repeat it.
#[derive(Debug)]
pub struct Dropout(ChaCha8Rng);

impl Dropout {
    /// `seed` decides what is dropped.
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// Drops whole channels of each item with the given probability, and scales the others up.
    ///
    /// # Shapes
    ///
    /// `[batch, .., channels]`, in and out.
    pub fn forward<const D: usize>(&mut self, input: Tensor<D>, probability: f64) -> Tensor<D> {
        let mut shape = [1; D];
        shape[0] = input.dims()[0];
        shape[D - 1] = input.dims()[D - 1];
        let factor =
            |_| if self.0.random_bool(probability) { 0.0 } else { (1.0 - probability as f32).recip() };
        let mask = TensorData::new((0..shape.iter().product()).map(factor).collect(), shape);
        let device = input.device();
        input * Tensor::from_data(mask, &device)
    }
}
