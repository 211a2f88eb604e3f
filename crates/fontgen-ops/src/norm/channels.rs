//! Loops over one item's values in which each channel has its own constants.
//!
//! The constants are repeated over a run of pixels, so that any channel count vectorises.

use crate::buffer::add_to;
use fearless_simd::{Level, dispatch};
use std::array::from_fn;

/// Values in a run, at least.
const RUN: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct Channels {
    pub(super) level: Level,
    pub(super) count: usize,
}

impl Channels {
    fn pixels_in_run(self) -> usize {
        RUN.div_ceil(self.count).next_power_of_two()
    }

    /// One value for each channel.
    pub(super) fn each(self, value: impl FnMut(usize) -> f32) -> Vec<f32> {
        (0..self.count).map(value).collect()
    }

    /// The mean over each channel of the `K` values that `term` makes of the inputs and the constants.
    #[inline(always)]
    pub(super) fn means<const I: usize, const C: usize, const K: usize>(
        self,
        inputs: [&[f32]; I],
        constants: [&[f32]; C],
        term: impl Fn([f32; I], [f32; C]) -> [f32; K],
    ) -> [Vec<f32>; K] {
        let (total, run) = (inputs[0].len(), self.pixels_in_run() * self.count);
        let constants = constants.map(|values| values.repeat(self.pixels_in_run()));
        let mut sums: [Vec<f32>; K] = from_fn(|_| vec![0.0; run]);
        dispatch!(self.level, _simd => for start in (0..total).step_by(run) {
            let length = run.min(total - start);
            let (inputs, constants) = (cut(&inputs, start, length), cut(&constants, 0, length));
            let mut sums = sums.each_mut().map(|sums| &mut sums[..length]);
            for index in 0..length {
                for (sums, term) in sums.iter_mut().zip(term(at(inputs, index), at(constants, index))) {
                    sums[index] += term;
                }
            }
        });
        sums.map(|sums| {
            let mut totals = vec![0.0; self.count];
            sums.chunks(self.count).for_each(|pixel| add_to(&mut totals, pixel));
            totals.into_iter().map(|sum| sum * self.count as f32 / total as f32).collect()
        })
    }

    /// Sets each value of `output` from the inputs and the constants.
    #[inline(always)]
    pub(super) fn map<const I: usize, const C: usize>(
        self,
        output: &mut [f32],
        inputs: [&[f32]; I],
        constants: [&[f32]; C],
        value: impl Fn([f32; I], [f32; C]) -> f32,
    ) {
        let run = self.pixels_in_run() * self.count;
        let constants = constants.map(|values| values.repeat(self.pixels_in_run()));
        dispatch!(self.level, _simd => for (number, output) in output.chunks_mut(run).enumerate() {
            let length = output.len();
            let (inputs, constants) = (cut(&inputs, number * run, length), cut(&constants, 0, length));
            for (index, output) in output.iter_mut().enumerate() {
                *output = value(at(inputs, index), at(constants, index));
            }
        });
    }
}

#[inline(always)]
fn cut<const N: usize>(arrays: &[impl AsRef<[f32]>; N], start: usize, length: usize) -> [&[f32]; N] {
    let mut parts = [&[][..]; N];
    for (part, array) in parts.iter_mut().zip(arrays) {
        *part = &array.as_ref()[start..][..length];
    }
    parts
}

#[inline(always)]
fn at<const N: usize>(arrays: [&[f32]; N], index: usize) -> [f32; N] {
    let mut values = [0.0; N];
    for (value, array) in values.iter_mut().zip(arrays) {
        *value = array[index];
    }
    values
}
