//! Seeded starting values for parameters.

use burn::module::{Param, ParamId};
use burn::tensor::{Device, Tensor, TensorData};
use rand::{Rng, RngExt, SeedableRng, rngs::ChaCha8Rng};

/// What a parameter's starting values are drawn from.
///
/// A weight's last axis is its outputs, and the one before that its inputs. Its fan in and fan out are
/// those numbers times the size of its kernel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Initialiser {
    /// One value everywhere.
    Constant(f32),
    /// Uniform, up to this far from zero.
    Uniform(f32),
    /// Normal, with this standard deviation.
    Normal(f32),
    /// Uniform, with this gain: the variance is `gain² / fan in`.
    LecunUniform(f32),
    /// Uniform, with the variance `4 / (fan in + fan out)`: Glorot and Bengio (2010), with a gain of √2.
    XavierUniform,
    /// Normal, with the variance `2 / fan in`, after He and others (2015).
    KaimingNormal,
    /// Likewise with the fan out.
    KaimingNormalFanOut,
}

impl Initialiser {
    /// A layer that starts with this gives zero.
    pub const ZEROS: Self = Self::Constant(0.0);

    fn draw(self, shape: &[usize], random: &mut ChaCha8Rng) -> Vec<f32> {
        let (fan_in, fan_out) = match shape {
            [kernel @ .., inputs, outputs] => {
                let taps: usize = kernel.iter().product();
                ((taps * inputs) as f32, (taps * outputs) as f32)
            }
            _ => (1.0, 1.0),
        };
        let value = |_| match self {
            Self::Constant(value) => value,
            Self::Uniform(bound) => uniform(bound, random),
            Self::Normal(deviation) => normal(deviation, random),
            Self::LecunUniform(gain) => uniform(gain * (3.0 / fan_in).sqrt(), random),
            Self::XavierUniform => uniform(2.0 * (3.0 / (fan_in + fan_out)).sqrt(), random),
            Self::KaimingNormal => normal((2.0 / fan_in).sqrt(), random),
            Self::KaimingNormalFanOut => normal((2.0 / fan_out).sqrt(), random),
        };
        (0..shape.iter().product()).map(value).collect()
    }
}

fn uniform(bound: f32, random: &mut ChaCha8Rng) -> f32 {
    bound * random.random_range(-1.0..1.0_f32)
}

/// By the Box-Muller transform.
fn normal(deviation: f32, random: &mut ChaCha8Rng) -> f32 {
    let radius = 1.0 - random.random::<f32>();
    let turn = random.random::<f32>();
    deviation * (-2.0 * radius.ln()).sqrt() * (std::f32::consts::TAU * turn).cos()
}

/// Hands out parameters from a seed. It takes the place of the device in a Burn config's `init`, because
/// Burn's own generator is global and cannot repeat a run.
#[derive(Debug)]
pub struct Init {
    seeds: ChaCha8Rng,
    device: Device,
}

impl Init {
    /// The same seed and the same order of calls give the same parameters.
    pub fn new(seed: u64, device: &Device) -> Self {
        Self { seeds: ChaCha8Rng::seed_from_u64(seed), device: device.clone() }
    }

    /// A trainable parameter. Nothing is allocated before its first use, so a model file's header cannot
    /// claim memory by itself.
    pub fn param<const D: usize>(&mut self, shape: [usize; D], initialiser: Initialiser) -> Param<Tensor<D>> {
        let seed = self.seeds.next_u64();
        let draw = move |device: &Device, is_tracked| {
            let values = initialiser.draw(&shape, &mut ChaCha8Rng::seed_from_u64(seed));
            Tensor::from_data(TensorData::new(values, shape), device).set_require_grad(is_tracked)
        };
        Param::uninitialized(ParamId::new(), draw, self.device.clone(), true, shape.into())
    }

    /// A parameter that starts at 0.
    pub fn zeros<const D: usize>(&mut self, shape: [usize; D]) -> Param<Tensor<D>> {
        self.param(shape, Initialiser::ZEROS)
    }

    /// A parameter that starts at 1.
    pub fn ones<const D: usize>(&mut self, shape: [usize; D]) -> Param<Tensor<D>> {
        self.param(shape, Initialiser::Constant(1.0))
    }
}
