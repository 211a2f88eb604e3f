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

    /// Builds arrays with the same first axis in parallel. `fill(item, values)` gets one whole zeroed
    /// item of each, and what it returns comes back in the order of the items.
    pub(crate) fn build_items<const N: usize, T: Send>(
        dims: [[usize; 4]; N],
        fill: impl Fn(usize, [&mut [f32]; N]) -> T + Sync,
    ) -> ([Self; N], Vec<T>) {
        let mut buffers = dims.map(|dims| Self::build(dims, dims[1], |_, _, _| {}));
        let mut chunks =
            buffers.each_mut().map(|Self { values, dims }| values.chunks_mut(dims[1..].iter().product()));
        let next = |_| chunks.each_mut().map(|chunks| chunks.next().expect("the first axes agree"));
        let items: Vec<_> = (0..dims[0][0]).map(next).collect();
        let results = items.into_par_iter().enumerate().map(|(item, values)| fill(item, values)).collect();
        (buffers, results)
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

/// Runs `$body` with `$channels` as a constant where it is small, so that the loops over it unroll.
macro_rules! for_channels {
    ($level:expr, $simd:ident, $channels:ident = $count:expr, $body:expr) => {
        fearless_simd::dispatch!($level, $simd => match $count {
            1 => { let $channels = 1; $body }
            3 => { let $channels = 3; $body }
            8 => { let $channels = 8; $body }
            16 => { let $channels = 16; $body }
            32 => { let $channels = 32; $body }
            $channels => $body,
        })
    };
}
pub(crate) use for_channels;
