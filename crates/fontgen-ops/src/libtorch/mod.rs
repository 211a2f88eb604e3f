//! Runs an operation as LibTorch's own, and joins LibTorch's gradient of it to Burn's autodiff.
//!
//! Burn derives a convolution's gradients from more convolutions, and a sampling's from gathers. LibTorch has
//! tuned kernels for both.

#![allow(deprecated, reason = "Burn means to drop this backend")]

pub(crate) mod functions;

use crate::operation::{Operation, primitives};
use burn::backend::autodiff::checkpoint::{base::Checkpointer, strategy::NoCheckpointing};
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::libtorch::TchTensor;
use burn::backend::{Autodiff, LibTorch};
use burn::tensor::Tensor;

/// `None` if the inputs are on another backend, or LibTorch has no such operation.
pub(crate) fn apply<const N: usize>(
    operation: impl Operation<N>,
    inputs: &[Tensor<4>; N],
) -> Option<Tensor<4>> {
    if let Some(inputs) = primitives::<LibTorch, N>(inputs) {
        let output = operation.libtorch(&inputs.each_ref().map(|input| input.tensor.shallow_clone()))?;
        return Some(Tensor::from_primitive::<LibTorch>(TchTensor::new(output)));
    }

    let inputs = primitives::<Autodiff<LibTorch>, N>(inputs)?;
    let node = Node.prepare::<NoCheckpointing>(inputs.each_ref().map(|input| input.node()));
    let is_tracked = inputs.each_ref().map(|input| input.is_tracked());
    let inputs = inputs.map(|input| input.into_primitive());
    let leaves = std::array::from_fn(|at| inputs[at].tensor.detach().set_requires_grad(is_tracked[at]));
    let root = operation.libtorch(&leaves)?;
    let output = TchTensor::new(root.detach());
    Some(Tensor::from_primitive::<Autodiff<LibTorch>>(match node.compute_bound().stateful() {
        OpsKind::Tracked(node) => {
            let _shared = inputs.into_iter().chain([output.clone()]).collect();
            node.finish(
                Graph { leaves: leaves.map(TchTensor::new), root: TchTensor::new(root), _shared },
                output,
            )
        }
        OpsKind::UnTracked(node) => node.finish(output),
    }))
}

/// LibTorch's record of one operation.
#[derive(Clone, Debug)]
struct Graph<const N: usize> {
    leaves: [TchTensor; N],
    root: TchTensor,
    /// Burn overwrites a tensor that nothing else holds, and the gradient needs these values.
    _shared: Vec<TchTensor>,
}

#[derive(Debug)]
struct Node;

impl<const N: usize> Backward<LibTorch, N> for Node {
    type State = Graph<N>;

    fn backward(self, ops: Ops<Self::State, N>, grads: &mut Gradients, _: &mut Checkpointer) {
        let grad = grads.consume::<LibTorch>(&ops.node);
        // The bindings differentiate only a number.
        let loss = ops.state.root.tensor.flatten(0, -1).dot(&grad.tensor.flatten(0, -1));
        let tracked = ops.parents.iter().zip(&ops.state.leaves);
        let (parents, leaves): (Vec<_>, Vec<_>) =
            tracked.filter_map(|(parent, leaf)| Some((parent.as_ref()?.id, &leaf.tensor))).unzip();
        for (parent, grad) in
            parents.into_iter().zip(tch::Tensor::run_backward(&[loss], &leaves, false, false))
        {
            grads.register::<LibTorch>(parent, TchTensor::new(grad));
        }
    }
}
