//! Seeded starting values for parameters.

use burn::module::{Param, ParamId};
use burn::tensor::{Device, Tensor, TensorData};
use rand::{Rng, RngExt, SeedableRng, rngs::ChaCha8Rng};

/// Hands out parameters. Burn's own generator is global, so it cannot repeat a run.
pub(crate) struct Init {
    seeds: ChaCha8Rng,
    device: Device,
}

impl Init {
    pub(crate) fn new(seed: u64, device: &Device) -> Self {
        Self { seeds: ChaCha8Rng::seed_from_u64(seed), device: device.clone() }
    }

    /// Uniform values with the variance `gain² / fan_in`, where the last axis is the outputs.
    ///
    /// Nothing is allocated before first use, so a model file's header cannot claim memory by itself.
    pub(crate) fn param<const D: usize>(&mut self, shape: [usize; D], gain: f32) -> Param<Tensor<D>> {
        let seed = self.seeds.next_u64();
        let draw = move |device: &Device, tracked| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            let bound = gain * (3.0 / shape[..D - 1].iter().product::<usize>() as f32).sqrt();
            let values = (0..shape.iter().product()).map(|_| bound * random.random_range(-1.0..1.0_f32));
            Tensor::from_data(TensorData::new(values.collect(), shape), device).set_require_grad(tracked)
        };
        Param::uninitialized(ParamId::new(), draw, self.device.clone(), true, shape.into())
    }
}
