//! AdamW, AdamP and Muon on named weights, so that their state goes into a checkpoint by name.

use super::{Weight, Weights};
use burn::tensor::Tensor;
use fontgen_data::settings::{SettingError, check_range};
use serde::{Deserialize, Serialize};

const EPSILON: f64 = 1e-8;
/// Narrower matrices, such as a network's first and last layers, stay with Adam.
const LEAST_MUON_RANK: usize = 16;

/// The settings of an [`Optimiser`]. Start from [`OptimiserConfig::adam`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OptimiserConfig {
    /// How slowly the means of the gradient and of its square move.
    pub betas: [f64; 2],
    /// Decoupled weight decay.
    pub weight_decay: f64,
    /// A gradient with a larger norm is scaled down to this.
    pub clip_norm: f64,
    /// Whether wide weight matrices move by their orthogonalised momentum (Muon) and not by Adam.
    pub muon: bool,
    #[serde(skip)]
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl OptimiserConfig {
    /// Plain Adam: no decay, no clipping and no Muon.
    pub const fn adam(betas: [f64; 2]) -> Self {
        Self { betas, weight_decay: 0.0, clip_norm: f64::INFINITY, muon: false, _non_exhaustive: () }
    }

    /// `Ok` if the betas and the decay are within their ranges.
    pub fn check(&self) -> Result<(), SettingError> {
        for beta in self.betas {
            check_range("betas", beta, 0.0..=0.99999)?;
        }
        check_range("weight_decay", self.weight_decay, 0.0..=1.0)
    }
}

/// AdamW, with Muon for wide matrices if it is switched on.
#[derive(Clone, Debug)]
pub struct Optimiser {
    /// The settings.
    pub config: OptimiserConfig,
    /// The moving mean of the gradient.
    pub mean: Weights,
    /// The moving mean of its square. It stays zero where Muon is used.
    pub square: Weights,
}

impl Optimiser {
    /// A fresh optimiser for `weights`.
    pub fn new(config: OptimiserConfig, weights: &Weights) -> Self {
        let zeros = weights.map(|_, values| values.zeros_like());
        Self { config, mean: zeros.clone(), square: zeros }
    }

    /// Takes step number `step`, counted from 0, with the learning rate that `rate` gives each
    /// tensor's name. Returns the gradient's norm before clipping.
    ///
    /// # Panics
    ///
    /// If `weights` or `grads` have other names or shapes than the weights that it was made for.
    pub fn step(
        &mut self,
        weights: &mut Weights,
        grads: &Weights,
        step: u64,
        rate: impl Fn(&str) -> f64 + Sync,
    ) -> f32 {
        self.advance(weights, grads, step, rate, false)
    }

    /// Like [`step`](Self::step), by AdamP (Heo and others, ICLR 2021): a weight whose scale does not
    /// matter, as before a normalisation, does not move along itself and decays a tenth as fast.
    pub fn projected_step(&mut self, weights: &mut Weights, grads: &Weights, step: u64, rate: f64) -> f32 {
        self.advance(weights, grads, step, |_| rate, true)
    }

    fn advance(
        &mut self,
        weights: &mut Weights,
        grads: &Weights,
        step: u64,
        rate: impl Fn(&str) -> f64 + Sync,
        projects: bool,
    ) -> f32 {
        let OptimiserConfig { betas: [first, second], weight_decay, clip_norm, muon, .. } = self.config;
        let muon_shape = |name: &str| {
            let (&columns, rows) = grads.0[name].shape.split_last()?;
            let rows: usize = rows.iter().product();
            (muon && rows.min(columns) >= LEAST_MUON_RANK).then_some([rows, columns])
        };
        let norm = grads.norm();
        let clip = (clip_norm / f64::from(norm)).min(1.0);
        let with_gradient =
            |name: &str, mean: Tensor<1>| mean * first + grads.values(name) * (clip * (1.0 - first));
        self.mean = self.mean.map(with_gradient);
        self.square = self.square.map(|name, square| match muon_shape(name) {
            Some(_) => square,
            None => square * second + grads.values(name).square() * (clip * clip * (1.0 - second)),
        });

        let [mean_bias, square_bias] = [first, second].map(|beta| 1.0 - beta.powf(step as f64 + 1.0));
        *weights = weights.map(|name, values| {
            let (direction, scale) = match muon_shape(name) {
                Some([rows, columns]) => {
                    let ahead = with_gradient(name, self.mean.values(name)).reshape([rows, columns]);
                    // Scaled to the usual size of Adam's steps, so that one rate serves both.
                    (orthogonalised(ahead).flatten(0, 1), 0.2 * (rows.max(columns) as f64).sqrt())
                }
                None => {
                    let spread = self.square.values(name).sqrt() + EPSILON * square_bias.sqrt();
                    (self.mean.values(name) / spread, square_bias.sqrt() / mean_bias)
                }
            };
            let tangent = projects.then(|| projected(&direction, &values, &grads.0[name])).flatten();
            let (direction, decay) =
                tangent.map_or((direction, weight_decay), |tangent| (tangent, 0.1 * weight_decay));
            values * (1.0 - rate(name) * decay) - direction * (rate(name) * scale)
        });
        norm
    }
}

/// `direction` without its part along `weight`, if the gradient is nearly orthogonal to the weight: in
/// every output channel, or else as a whole.
fn projected(direction: &Tensor<1>, weight: &Tensor<1>, grad: &Weight) -> Option<Tensor<1>> {
    let [_, .., outputs] = grad.shape[..] else { return None };
    [outputs, 1].into_iter().find_map(|groups| {
        let length = weight.dims()[0] / groups;
        let [direction, weight, grad] =
            [direction, weight, &grad.values].map(|values| values.clone().reshape([length, groups]));
        let unit = |vectors: Tensor<2>| vectors.clone() / (vectors.square().sum_dim(0).sqrt() + EPSILON);
        let axis = unit(weight);
        let cosine: f32 = (axis.clone() * unit(grad)).sum_dim(0).abs().max().into_scalar();
        (cosine < 0.1 / (length as f32).sqrt())
            .then(|| (direction.clone() - axis.clone() * (axis * direction).sum_dim(0)).flatten(0, 1))
    })
}

/// Brings the singular values near 1 by Muon's Newton-Schulz iteration. It runs on the small Gram
/// matrix, and touches the large one only at the start and the end.
fn orthogonalised(matrix: Tensor<2>) -> Tensor<2> {
    let [rows, columns] = matrix.dims();
    if rows < columns {
        return orthogonalised(matrix.transpose()).transpose();
    }
    let identity = Tensor::<2>::eye(columns, &matrix.device());
    let gram = matrix.clone().transpose().matmul(matrix.clone());
    let energy = ((gram.clone() * identity.clone()).sum() + 1e-24).unsqueeze::<2>();
    let (mut gram, mut mixing) = (gram / energy.clone(), identity.clone() / energy.sqrt());
    for _ in 0..5 {
        let factor =
            gram.clone().matmul(gram.clone()) * 2.0315 - gram.clone() * 4.775 + identity.clone() * 3.4445;
        gram = factor.clone().matmul(gram).matmul(factor.clone());
        mixing = mixing.matmul(factor);
    }
    matrix.matmul(mixing)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::to_floats;
    use burn::tensor::Device;

    fn single(values: [f32; 3]) -> Weights {
        Weights(
            [(
                "only".to_owned(),
                Weight { shape: vec![3], values: Tensor::from_floats(values, &Device::flex()) },
            )]
            .into(),
        )
    }

    #[test]
    fn adam_agrees_with_pytorch() {
        let mut weights = single([1.0, -2.0, 0.5]);
        let config = OptimiserConfig {
            weight_decay: 0.05,
            clip_norm: 1.0,
            muon: true,
            ..OptimiserConfig::adam([0.9, 0.99])
        };
        let mut optimiser = Optimiser::new(config, &weights);
        for (step, gradient) in (0..).zip([[0.3, -0.1, 0.2], [3.0, 4.0, 0.0], [-0.2, 0.1, 0.001]]) {
            optimiser.step(&mut weights, &single(gradient), step, |_| 0.1);
        }
        // From torch.optim.AdamW after clip_grad_norm_, in PyTorch 2.9.
        let expected = [0.736_908_26, -1.994_349_2, 0.274_360_72];
        assert!(to_floats(weights.values("only")).iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5));
    }

    #[test]
    fn orthogonalising_evens_out_the_singular_values() {
        // Rows that are orthogonal already, with lengths from 1 down to 0.01.
        let rows = [[0.5, 0.5, 0.5, 0.5], [0.05, -0.05, 0.05, -0.05], [0.005, 0.005, -0.005, -0.005]];
        let result = to_floats(orthogonalised(Tensor::from_floats(rows, &Device::flex())));
        for (found, given) in result.iter().zip(rows.as_flattened()) {
            assert!((0.65..1.25).contains(&(2.0 * found * f32::signum(*given))), "{result:?}");
        }
    }
}
