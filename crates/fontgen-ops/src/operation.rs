//! Chooses between an operation's portable definition and its kernel, and joins the kernel to autodiff.

use crate::buffer::{Buffer, View};
use burn::backend::autodiff::checkpoint::{base::Checkpointer, strategy::NoCheckpointing};
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::{Autodiff, Backend, DispatchKindConversion, DispatchTensor, Flex};
use burn::tensor::{DType, Tensor};
use fearless_simd::Level;
use std::fmt::Debug;
use std::sync::LazyLock;

/// A function of `N` tensors.
pub(crate) trait Operation<const N: usize>: Copy + Debug + Send + 'static {
    /// The definition, in operations that every backend has and can differentiate.
    fn portable(self, inputs: [Tensor<4>; N]) -> Tensor<4>;

    /// The same in LibTorch's own operations, if it has them.
    #[cfg(feature = "tch")]
    fn libtorch(self, _: &[tch::Tensor; N]) -> Option<tch::Tensor> {
        None
    }

    fn forward(self, level: Level, inputs: [View; N]) -> Buffer;

    /// The gradient of at least each `wanted` input, given that of the output.
    fn backward(self, level: Level, inputs: [View; N], grad: View, wanted: [bool; N]) -> [Option<Buffer>; N];
}

pub(crate) fn apply<const N: usize>(operation: impl Operation<N>, inputs: [Tensor<4>; N]) -> Tensor<4> {
    apply_at(simd_level(), operation, inputs)
}

/// The instruction set that kernels use: the processor's best, or AVX2 if `FONTGEN_SIMD` is `avx2`.
pub fn simd_level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        let is_narrowed = std::env::var("FONTGEN_SIMD").is_ok_and(|name| name.eq_ignore_ascii_case("avx2"));
        avx2().filter(|_| is_narrowed).unwrap_or_else(Level::new)
    });
    *LEVEL
}

/// `None` if the processor does not have it.
pub(crate) fn avx2() -> Option<Level> {
    #[cfg(target_arch = "x86_64")]
    return Level::new().as_avx2().map(Level::Avx2);
    #[cfg(not(target_arch = "x86_64"))]
    None
}

/// Like [`apply`], with the instruction set given.
pub(crate) fn apply_at<const N: usize>(
    level: Level,
    operation: impl Operation<N>,
    mut inputs: [Tensor<4>; N],
) -> Tensor<4> {
    if inputs.iter().any(Tensor::is_autodiff) {
        inputs = inputs.map(Tensor::autodiff);
    }
    #[cfg(feature = "tch")]
    if let Some(output) = crate::libtorch::apply(operation, &inputs) {
        return output;
    }
    if let Some(inputs) = primitives::<Flex, N>(&inputs) {
        let inputs = inputs.map(|input| input.to_contiguous());
        let output = operation.forward(level, inputs.each_ref().map(View::of));
        Tensor::from_primitive::<Flex>(output.into_tensor())
    } else if let Some(inputs) = primitives::<Autodiff<Flex>, N>(&inputs) {
        let nodes = inputs.each_ref().map(|input| input.node());
        let inputs = inputs.map(|input| input.into_primitive().to_contiguous());
        let output = operation.forward(level, inputs.each_ref().map(View::of)).into_tensor();
        let node = Node { operation, level }.prepare::<NoCheckpointing>(nodes);
        Tensor::from_primitive::<Autodiff<Flex>>(match node.compute_bound().stateful() {
            OpsKind::Tracked(node) => node.finish(inputs, output),
            OpsKind::UnTracked(node) => node.finish(output),
        })
    } else {
        operation.portable(inputs)
    }
}

/// The tensors as `B`'s own, if all are non-empty 32-bit floats on that backend.
pub(crate) fn primitives<B: Backend, const N: usize>(
    inputs: &[Tensor<4>; N],
) -> Option<[B::FloatTensorPrimitive; N]>
where
    DispatchTensor: DispatchKindConversion<B>,
{
    let usable = inputs.iter().filter(|input| input.dtype() == DType::F32 && !input.dims().contains(&0));
    let found: Vec<_> = usable.filter_map(|input| input.clone().try_into_primitive::<B>().ok()).collect();
    found.try_into().ok()
}

#[derive(Debug)]
struct Node<O> {
    operation: O,
    level: Level,
}

impl<O: Operation<N>, const N: usize> Backward<Flex, N> for Node<O> {
    type State = [FlexTensor; N];

    fn backward(self, ops: Ops<Self::State, N>, grads: &mut Gradients, _: &mut Checkpointer) {
        let grad = grads.consume::<Flex>(&ops.node).to_contiguous();
        let wanted = ops.parents.each_ref().map(Option::is_some);
        let inputs = ops.state.each_ref().map(View::of);
        let results = self.operation.backward(self.level, inputs, View::of(&grad), wanted);
        for (parent, result) in ops.parents.into_iter().zip(results) {
            if let (Some(parent), Some(result)) = (parent, result) {
                grads.register::<Flex>(parent.id, result.into_tensor());
            }
        }
    }
}
