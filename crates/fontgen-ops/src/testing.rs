//! Holds a kernel to its portable definition.

use crate::operation::{Operation, apply, apply_at, avx2};
use burn::tensor::{Device, Tensor, TensorData};
use fearless_simd::Level;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::ops::RangeInclusive;

/// Seeded shapes and values.
pub(crate) struct Cases(ChaCha8Rng);

impl Cases {
    pub(crate) fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub(crate) fn size(&mut self, range: RangeInclusive<usize>) -> usize {
        self.0.random_range(range)
    }

    pub(crate) fn tensor(&mut self, dims: [usize; 4], reach: f32) -> Tensor<4> {
        let values = (0..dims.iter().product()).map(|_| self.0.random_range(-reach..reach)).collect();
        Tensor::from_data(TensorData::new::<f32, _>(values, dims), &Device::flex())
    }
}

pub(crate) fn values(tensor: Tensor<4>) -> Vec<f32> {
    tensor.try_into_vec_as().unwrap()
}

/// The output, and the gradient of each input under a random weighting of it.
fn results<const N: usize>(
    inputs: &[Tensor<4>; N],
    run: impl Fn([Tensor<4>; N]) -> Tensor<4>,
) -> Vec<Vec<f32>> {
    let tracked = |tensor: &Tensor<4>| tensor.clone().autodiff();
    let inputs = inputs.each_ref().map(|input| tracked(input).require_grad());
    let output = run(inputs.clone());
    let grads = (output.clone() * tracked(&Cases::new(0).tensor(output.dims(), 1.0))).sum().backward();
    [output].into_iter().chain(inputs.map(|input| input.grad(&grads).unwrap())).map(values).collect()
}

/// Checks that two functions agree in their values and gradients.
pub(crate) fn assert_same_results<const N: usize>(
    inputs: &[Tensor<4>; N],
    found: impl Fn([Tensor<4>; N]) -> Tensor<4>,
    expected: impl Fn([Tensor<4>; N]) -> Tensor<4>,
    case: &dyn std::fmt::Debug,
) {
    for (index, (found, expected)) in results(inputs, found).iter().zip(results(inputs, expected)).enumerate()
    {
        let tolerance = 5e-5 * expected.iter().fold(1.0, |most, value| value.abs().max(most));
        let close = found.iter().zip(&expected).all(|(a, b)| (a - b).abs() <= tolerance);
        let dims = inputs.each_ref().map(Tensor::dims);
        assert!(close && found.len() == expected.len(), "result {index} of {case:?} on {dims:?}");
    }
}

/// Checks values and gradients with each instruction set of this processor, and on any thread count.
pub(crate) fn assert_kernel_matches<const N: usize>(
    operation: impl Operation<N> + Sync,
    inputs: [Tensor<4>; N],
) {
    for level in [Level::new(), Level::baseline()].into_iter().chain(avx2()) {
        let kernel = |inputs| apply_at(level, operation, inputs);
        assert_same_results(&inputs, kernel, |inputs| operation.portable(inputs), &(operation, level));
    }

    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| results(&inputs, |inputs| apply(operation, inputs)))
    });
    assert_eq!(one, three);
    assert_eq!(one[0], values(apply(operation, inputs)), "without autodiff");
}
