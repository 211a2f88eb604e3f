//! Seeded starting values for parameters.

use burn::module::{Param, ParamId};
use burn::tensor::{Device, Tensor, TensorData};
use rand::{Rng, RngExt, SeedableRng, rngs::ChaCha8Rng};

/// What starting values are drawn from.
#[derive(Clone, Copy)]
pub(crate) enum Spread {
    Constant(f32),
    /// Up to this far from zero.
    Uniform(f32),
    /// With this standard deviation.
    Normal(f32),
}

impl Spread {
    /// Uniform, with the variance `gain² / fan`.
    pub(crate) fn uniform(gain: f32, fan: usize) -> Self {
        Self::Uniform(gain * (3.0 / fan as f32).sqrt())
    }

    /// Normal, with the variance `2 / fan`, after He et al. (2015).
    pub(crate) fn he(fan: usize) -> Self {
        Self::Normal((2.0 / fan as f32).sqrt())
    }

    pub(crate) fn draw(self, random: &mut ChaCha8Rng) -> f32 {
        match self {
            Self::Constant(value) => value,
            Self::Uniform(bound) => bound * random.random_range(-1.0..1.0_f32),
            Self::Normal(deviation) => {
                let (radius, turn) = (1.0 - random.random::<f32>(), random.random::<f32>());
                deviation * (-2.0 * radius.ln()).sqrt() * (std::f32::consts::TAU * turn).cos()
            }
        }
    }
}

/// Hands out parameters. Burn's own generator is global, so it cannot repeat a run.
pub(crate) struct Init {
    seeds: ChaCha8Rng,
    device: Device,
}

impl Init {
    pub(crate) fn new(seed: u64, device: &Device) -> Self {
        Self { seeds: ChaCha8Rng::seed_from_u64(seed), device: device.clone() }
    }

    /// Nothing is allocated before first use, so a model file's header cannot claim memory by itself.
    pub(crate) fn param<const D: usize>(&mut self, shape: [usize; D], spread: Spread) -> Param<Tensor<D>> {
        let seed = self.seeds.next_u64();
        let draw = move |device: &Device, tracked| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            let values = (0..shape.iter().product()).map(|_| spread.draw(&mut random));
            Tensor::from_data(TensorData::new(values.collect(), shape), device).set_require_grad(tracked)
        };
        Param::uninitialized(ParamId::new(), draw, self.device.clone(), true, shape.into())
    }

    pub(crate) fn zeros<const D: usize>(&mut self, shape: [usize; D]) -> Param<Tensor<D>> {
        self.param(shape, Spread::Constant(0.0))
    }

    pub(crate) fn ones<const D: usize>(&mut self, shape: [usize; D]) -> Param<Tensor<D>> {
        self.param(shape, Spread::Constant(1.0))
    }
}
