//! The plain arrays that kernels read and write.

use burn::backend::TensorMetadata;
use burn::backend::flex::FlexTensor;
use burn::tensor::TensorData;
use rayon::prelude::*;
use std::mem::MaybeUninit;

/// A borrowed row-major array.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) values: &'a [f32],
    pub(crate) dims: [usize; 4],
}

impl<'a> View<'a> {
    /// `tensor` must be contiguous.
    pub(crate) fn of(tensor: &'a FlexTensor) -> Self {
        Self { values: tensor.as_slice().expect("a contiguous f32 tensor"), dims: tensor.shape().dims() }
    }

    /// The values at one index of the first axis.
    pub(crate) fn item(&self, index: usize) -> &'a [f32] {
        let length = self.values.len() / self.dims[0];
        &self.values[index * length..][..length]
    }
}

/// An owned row-major array.
pub(crate) struct Buffer {
    pub(crate) values: Vec<f32>,
    pub(crate) dims: [usize; 4],
}

impl Buffer {
    /// Builds an array in parallel. `fill(item, first_row, values)` gets up to `rows` zeroed rows
    /// (second axis) of one item (first axis).
    #[allow(unsafe_code)]
    pub(crate) fn build(
        dims: [usize; 4],
        rows: usize,
        fill: impl Fn(usize, usize, &mut [f32]) + Sync,
    ) -> Self {
        let row = dims[2] * dims[3];
        let length = dims[0] * dims[1] * row;
        let mut values = Vec::with_capacity(length);
        let items = values.spare_capacity_mut()[..length].par_chunks_mut(dims[1] * row);
        items.enumerate().for_each(|(item, values)| {
            values.par_chunks_mut(rows * row).enumerate().for_each(|(band, values)| {
                // Zeroing here, not up front, touches the memory once and on the core that uses it.
                values.fill(MaybeUninit::new(0.0));
                // SAFETY: the line above initialised every element.
                fill(item, band * rows, unsafe { values.assume_init_mut() });
            });
        });
        // SAFETY: the bands cover `..length`, and each was initialised.
        unsafe { values.set_len(length) };
        Self { values, dims }
    }

    pub(crate) fn view(&self) -> View<'_> {
        View { values: &self.values, dims: self.dims }
    }

    pub(crate) fn into_tensor(self) -> FlexTensor {
        FlexTensor::from_data(TensorData::new(self.values, self.dims))
    }
}

/// Rows to a task for kernels that do little arithmetic: enough to hide the scheduling.
pub(crate) fn streaming_rows(dims: [usize; 4]) -> usize {
    16_384_usize.div_ceil(dims[2] * dims[3])
}

/// `total += values`, element by element.
#[inline(always)]
pub(crate) fn add_to(total: &mut [f32], values: &[f32]) {
    for (total, value) in total.iter_mut().zip(values) {
        *total += value;
    }
}
