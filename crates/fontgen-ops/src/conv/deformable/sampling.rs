//! Bilinear reading and writing of a feature map at the moved taps of a band of output pixels.

use crate::activation::sigmoid;
use crate::buffer::{View, for_channels};
use crate::conv::window::Window;
use fearless_simd::{Level, dispatch, prelude::*};
use std::ops::Range;

/// Wide enough that a position clamped to its outer edge has four zeros around it.
const BORDER: usize = 2;

/// One feature map inside a border of zeros, so that sampling has no branches.
pub(super) struct Bordered {
    values: Vec<f32>,
    size: [usize; 2],
    channels: usize,
    /// Values in a row.
    pitch: usize,
}

impl Bordered {
    pub(super) fn new(image: View, item: usize) -> Self {
        let [_, height, width, channels] = image.dims;
        let pitch = (width + 2 * BORDER) * channels;
        let mut values = vec![0.0; (height + 2 * BORDER) * pitch];
        for (to, from) in values.chunks_mut(pitch).skip(BORDER).zip(image.item(item).chunks(width * channels))
        {
            to[BORDER * channels..][..from.len()].copy_from_slice(from);
        }
        Self { values, size: [height, width], channels, pitch }
    }

    pub(super) fn zeroed(&self) -> Self {
        Self { values: vec![0.0; self.values.len()], ..*self }
    }

    pub(super) fn crop_into(&self, image: &mut [f32]) {
        let rows = self.values.chunks(self.pitch).skip(BORDER);
        for (to, from) in image.chunks_mut(self.size[1] * self.channels).zip(rows) {
            to.copy_from_slice(&from[BORDER * self.channels..][..to.len()]);
        }
    }

    /// The four pixels from `start` on, row by row.
    #[inline(always)]
    fn corners(&self, start: usize, channels: usize) -> [&[f32]; 4] {
        let pair = |start: usize| self.values[start..][..2 * channels].split_at(channels);
        let ((a, b), (c, d)) = (pair(start), pair(start + self.pitch));
        [a, b, c, d]
    }
}

/// Where each tap of each pixel in a band reads.
pub(super) struct Taps {
    level: Level,
    window: Window,
    /// Each tap's `[y, x]` within the kernel, one after the other.
    kernel: Vec<f32>,
    /// The `[y, x]` of the bordered pixel above and left of each position.
    pixels: Vec<u32>,
    /// The way on from there to the next pixel, likewise.
    shares: Vec<f32>,
    masks: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Tap {
    start: usize,
    down: f32,
    right: f32,
    mask: f32,
}

impl Tap {
    /// How much each of the four corners counts.
    #[inline(always)]
    fn weights(self) -> [f32; 4] {
        let (upper, lower) = (self.mask * (1.0 - self.down), self.mask * self.down);
        [upper * (1.0 - self.right), upper * self.right, lower * (1.0 - self.right), lower * self.right]
    }
}

impl Taps {
    pub(super) fn new(level: Level, window: Window) -> Self {
        let [rows, columns] = window.kernel;
        let kernel = (0..rows * columns).flat_map(|tap| [tap / columns, tap % columns].map(|at| at as f32));
        Self {
            level,
            window,
            kernel: kernel.collect(),
            pixels: Vec::new(),
            shares: Vec::new(),
            masks: Vec::new(),
        }
    }

    /// Moves on to the output pixels of `band`, in an item with this `field`.
    #[allow(unsafe_code)]
    pub(super) fn place(&mut self, image: &Bordered, field: &[f32], band: Range<usize>) {
        let taps = self.kernel.len() / 2;
        let ends = image.size.map(|size| (size + BORDER) as f32);
        self.shares.resize(2 * taps * band.len(), 0.0);
        self.pixels.resize(self.shares.len(), 0);
        self.masks.clear();
        dispatch!(self.level, _simd => {
            for (positions, pixel) in self.shares.chunks_exact_mut(2 * taps).zip(band) {
                let (offsets, masks) = field[3 * taps * pixel..][..3 * taps].split_at(2 * taps);
                let corner = self.window.tap_position(pixel, 0).map(|at| at + BORDER as f32);
                for (at, ((position, offset), tap)) in positions.iter_mut().zip(offsets).zip(&self.kernel).enumerate() {
                    let (corner, end) = if at % 2 == 0 { (corner[0], ends[0]) } else { (corner[1], ends[1]) };
                    // `max` and `min`, unlike `clamp`, also bring NaN into range.
                    *position = (corner + tap + offset).max(0.0).min(end);
                }
                self.masks.extend_from_slice(masks);
            }
            for (share, pixel) in self.shares.iter_mut().zip(&mut self.pixels) {
                // SAFETY: every position was just set, and is finite and within the range of `i32`.
                let whole = unsafe { share.to_int_unchecked::<i32>() };
                (*pixel, *share) = (whole as u32, *share - whole as f32);
            }
            for mask in &mut self.masks {
                *mask = sigmoid(*mask);
            }
        });
    }

    #[inline(always)]
    fn iter(&self, pitch: usize, channels: usize) -> impl Iterator<Item = Tap> {
        let taps = self.pixels.as_chunks().0.iter().zip(self.shares.as_chunks().0).zip(&self.masks);
        taps.map(
            #[inline(always)]
            move |((&[y, x], &[down, right]), &mask)| Tap {
                start: y as usize * pitch + x as usize * channels,
                down,
                right,
                mask,
            },
        )
    }

    /// Fills `sampled` with each tap's channels.
    pub(super) fn sample(&self, image: &Bordered, sampled: &mut Vec<f32>) {
        sampled.resize(self.masks.len() * image.channels, 0.0);
        for_channels!(self.level, simd, channels = image.channels, {
            for (output, tap) in sampled.chunks_exact_mut(channels).zip(self.iter(image.pitch, channels)) {
                blend(simd, output, image.corners(tap.start, channels), tap.weights());
            }
        });
    }

    /// The gradient of the band's offsets and mask logits, given that of what was sampled.
    pub(super) fn field_gradient(&self, image: &Bordered, grad: &[f32], field_grad: &mut [f32]) {
        let count = self.kernel.len() / 2;
        for_channels!(self.level, simd, channels = image.channels, {
            let mut taps = grad.chunks_exact(channels).zip(self.iter(image.pitch, channels));
            for pixel in field_grad.chunks_exact_mut(3 * count) {
                let (offsets, masks) = pixel.split_at_mut(2 * count);
                for ((offset, logit), (grad, tap)) in
                    offsets.as_chunks_mut().0.iter_mut().zip(masks).zip(&mut taps)
                {
                    let [a, b, c, d] = dots(simd, grad, image.corners(tap.start, channels));
                    let (upper, lower) = (a + (b - a) * tap.right, c + (d - c) * tap.right);
                    *offset = [tap.mask * (lower - upper), tap.mask * (b - a + (d - c - b + a) * tap.down)];
                    *logit = tap.mask * (1.0 - tap.mask) * (upper + (lower - upper) * tap.down);
                }
            }
        });
    }

    /// Adds the gradient of what was sampled to the pixels that it came from.
    pub(super) fn scatter(&self, grad: &[f32], image: &mut Bordered) {
        let pitch = image.pitch;
        for_channels!(self.level, simd, channels = image.channels, {
            for (grad, tap) in grad.chunks_exact(channels).zip(self.iter(pitch, channels)) {
                for (step, weight) in [0, channels, pitch, pitch + channels].into_iter().zip(tap.weights()) {
                    add_scaled(simd, &mut image.values[tap.start + step..][..channels], grad, weight);
                }
            }
        });
    }
}

/// The vector of `values` that starts at `at`.
#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &values[at..][..S::f32s::LEN])
}

/// How many of `values` fill whole vectors.
#[inline(always)]
fn in_vectors<S: Simd>(values: &[f32]) -> usize {
    values.len() - values.len() % S::f32s::LEN
}

#[inline(always)]
fn blend<S: Simd>(simd: S, output: &mut [f32], [a, b, c, d]: [&[f32]; 4], weights: [f32; 4]) {
    let whole = in_vectors::<S>(output);
    for at in (0..whole).step_by(S::f32s::LEN) {
        let upper = load(simd, a, at).mul_add(weights[0], load(simd, b, at) * weights[1]);
        let lower = load(simd, c, at).mul_add(weights[2], load(simd, d, at) * weights[3]);
        (upper + lower).store_slice(&mut output[at..][..S::f32s::LEN]);
    }
    for at in whole..output.len() {
        output[at] = a[at] * weights[0] + b[at] * weights[1] + c[at] * weights[2] + d[at] * weights[3];
    }
}

#[inline(always)]
fn dots<S: Simd>(simd: S, values: &[f32], corners: [&[f32]; 4]) -> [f32; 4] {
    let (whole, mut dots) = (in_vectors::<S>(values), [0.0; 4]);
    for (dot, corner) in dots.iter_mut().zip(corners) {
        if whole > 0 {
            let mut sum = S::f32s::splat(simd, 0.0);
            for at in (0..whole).step_by(S::f32s::LEN) {
                sum = load(simd, values, at).mul_add(load(simd, corner, at), sum);
            }
            *dot = sum.reduce_sum();
        }
        for at in whole..values.len() {
            *dot += values[at] * corner[at];
        }
    }
    dots
}

#[inline(always)]
fn add_scaled<S: Simd>(simd: S, total: &mut [f32], values: &[f32], scale: f32) {
    let whole = in_vectors::<S>(total);
    for at in (0..whole).step_by(S::f32s::LEN) {
        let sum = load(simd, values, at).mul_add(scale, load(simd, total, at));
        sum.store_slice(&mut total[at..][..S::f32s::LEN]);
    }
    for at in whole..total.len() {
        total[at] += values[at] * scale;
    }
}
