//! Weighted sums of a batch's items.

use burn::tensor::{Device, Tensor, TensorData};

/// Makes each new item from some of the old ones, by one matrix product.
pub(crate) struct Mixing(Tensor<2>);

impl Mixing {
    /// For each new item, the old ones that go into it with their weights. There are `old` of those.
    pub(crate) fn new(items: &[Vec<(usize, f32)>], old: usize, device: &Device) -> Self {
        let mut matrix = vec![0.0; items.len() * old];
        for (row, parts) in matrix.chunks_mut(old).zip(items) {
            parts.iter().for_each(|&(item, weight)| row[item] += weight);
        }
        Self(Tensor::from_data(TensorData::new(matrix, [items.len(), old]), device))
    }

    /// The parts of one new item that is the mean of `items`.
    pub(crate) fn mean_of(items: impl IntoIterator<Item = usize>) -> Vec<(usize, f32)> {
        let items = Vec::from_iter(items);
        items.iter().map(|&item| (item, 1.0 / items.len() as f32)).collect()
    }

    pub(crate) fn apply<const D: usize>(&self, old: Tensor<D>) -> Tensor<D> {
        let mut shape = old.dims();
        shape[0] = self.0.dims()[0];
        self.0.clone().matmul(old.flatten(1, D - 1)).reshape(shape)
    }
}
