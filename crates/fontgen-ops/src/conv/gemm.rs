//! The matrix product under all three passes of a convolution.
//!
//! The left matrix is never built: its rows are read in place from an image, along a [`Walk`].

use fearless_simd::{Level, dispatch, prelude::*};

/// Where a row of the left matrix lies, counted from its start: `runs` runs of `length` values.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    pub(super) runs: usize,
    pub(super) run_step: usize,
    pub(super) length: usize,
    pub(super) step: usize,
}

impl Walk {
    /// One run.
    pub(super) fn line(length: usize, step: usize) -> Self {
        Self { runs: 1, run_step: 0, length, step }
    }

    /// Every position, in order.
    pub(super) fn visited(self) -> Vec<usize> {
        let mut positions = Vec::with_capacity(self.runs * self.length);
        for run in 0..self.runs {
            positions.extend((0..self.length).map(|index| run * self.run_step + index * self.step));
        }
        positions
    }
}

/// The right matrix, cut into aligned panels that are a few vectors wide.
pub(super) struct Panels {
    level: Level,
    storage: Vec<f32>,
    /// Where the first cache line of `storage` starts.
    aligned: usize,
    depth: usize,
    columns: usize,
    /// Rounded up to whole vectors.
    padded_columns: usize,
    /// Columns in each panel but the last, which may be narrower.
    width: usize,
}

const CACHE_LINE: usize = 64;

impl Panels {
    /// Packs a row-major matrix.
    pub(super) fn pack(level: Level, matrix: &[f32], columns: usize) -> Self {
        let lanes = dispatch!(level, simd => lanes(simd));
        let vectors = columns.div_ceil(lanes);
        let widest = if has_32_registers(lanes) { 4 } else { 2 };
        let width = vectors.div_ceil(vectors.div_ceil(widest)) * lanes;
        let depth = matrix.len() / columns;

        let mut storage: Vec<f32> = Vec::with_capacity(depth * vectors * lanes + CACHE_LINE);
        let aligned = storage.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<f32>();
        storage.resize(aligned, 0.0);
        if width == columns {
            storage.extend_from_slice(matrix);
        } else {
            for first in (0..columns).step_by(width) {
                let count = width.min(columns - first);
                for row in matrix.chunks_exact(columns) {
                    storage.extend_from_slice(&row[first..][..count]);
                    storage.resize(storage.len() + count.next_multiple_of(lanes) - count, 0.0);
                }
            }
        }
        Self { level, storage, aligned, depth, columns, padded_columns: vectors * lanes, width }
    }

    /// Adds `left × self` to the row-major `output`. Row `i` of the left matrix walks `image` from `starts[i]`.
    pub(super) fn accumulate(&self, image: &[f32], starts: &[usize], walk: Walk, output: &mut [f32]) {
        Product { panels: self, image, starts, walk, accumulates: true }.compute(output);
    }

    /// Like [`accumulate`](Self::accumulate), but overwrites `output`.
    pub(super) fn multiply(&self, image: &[f32], starts: &[usize], walk: Walk, output: &mut [f32]) {
        Product { panels: self, image, starts, walk, accumulates: false }.compute(output);
    }
}

#[inline(always)]
fn lanes<S: Simd>(_: S) -> usize {
    S::f32s::LEN
}

/// AVX-512 and NEON, against the 16 of AVX2 and SSE.
const fn has_32_registers(lanes: usize) -> bool {
    lanes == 16 || cfg!(target_arch = "aarch64")
}

struct Product<'a> {
    panels: &'a Panels,
    image: &'a [f32],
    starts: &'a [usize],
    walk: Walk,
    accumulates: bool,
}

impl Product<'_> {
    fn compute(&self, output: &mut [f32]) {
        let (&Panels { level, depth, columns, padded_columns, .. }, walk) = (self.panels, self.walk);
        let reach = (walk.runs - 1) * walk.run_step + (walk.length - 1) * walk.step;
        assert!(self.starts.iter().all(|start| start + reach < self.image.len()));
        assert_eq!((walk.runs * walk.length, output.len()), (depth, self.starts.len() * columns));

        // Sums stay in registers only if they are stored as whole vectors.
        let mut padded =
            vec![0.0; if padded_columns == columns { 0 } else { self.starts.len() * padded_columns }];
        let whole = if padded.is_empty() { &mut *output } else { &mut padded };
        dispatch!(level, simd => self.run(simd, whole));
        for (output, sums) in output.chunks_exact_mut(columns).zip(padded.chunks_exact(padded_columns)) {
            for (output, sum) in output.iter_mut().zip(sums) {
                *output = if self.accumulates { *output + sum } else { *sum };
            }
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, output: &mut [f32]) {
        let Panels { padded_columns: columns, width, .. } = *self.panels;
        for first in (0..columns).step_by(width) {
            // The most rows whose sums still fit in registers.
            match (has_32_registers(S::f32s::LEN), width.min(columns - first) / S::f32s::LEN) {
                (true, 4) => self.panel::<S, 6, 4>(simd, first, output),
                (true, 3) => self.panel::<S, 8, 3>(simd, first, output),
                (true, 2) => self.panel::<S, 8, 2>(simd, first, output),
                (false, 2) => self.panel::<S, 6, 2>(simd, first, output),
                _ => self.panel::<S, 8, 1>(simd, first, output),
            }
        }
    }

    /// The panel that starts at column `first`, `ROWS` rows at a time.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn panel<S: Simd, const ROWS: usize, const VECTORS: usize>(
        &self,
        simd: S,
        first: usize,
        output: &mut [f32],
    ) {
        let Panels { ref storage, aligned, depth, padded_columns: columns, .. } = *self.panels;
        let (lanes, walk) = (S::f32s::LEN, self.walk);
        let width = VECTORS * lanes;
        let panel = &storage[aligned + first * depth..][..depth * width];
        let zero = S::f32s::splat(simd, 0.0);

        for (starts, output) in self.starts.chunks(ROWS).zip(output.chunks_mut(ROWS * columns)) {
            // A short last tile repeats its last row, and the extra sums are dropped.
            let rows: [&[f32]; ROWS] =
                std::array::from_fn(|row| &self.image[starts[row.min(starts.len() - 1)]..]);
            let mut sums = [[zero; VECTORS]; ROWS];
            for (run, panel) in panel.chunks_exact(walk.length * width).enumerate() {
                let mut at = run * walk.run_step;
                for right in panel.chunks_exact(width) {
                    let mut vectors = [zero; VECTORS];
                    for (vector, values) in vectors.iter_mut().zip(right.chunks_exact(lanes)) {
                        *vector = S::f32s::from_slice(simd, values);
                    }
                    for (sums, row) in sums.iter_mut().zip(rows) {
                        // SAFETY: `at` is at most the walk's reach, which `compute` checked for every start.
                        let left = S::f32s::splat(simd, unsafe { *row.get_unchecked(at) });
                        for (sum, vector) in sums.iter_mut().zip(vectors) {
                            *sum = left.mul_add(vector, *sum);
                        }
                    }
                    at += walk.step;
                }
            }
            for (row, sums) in sums.iter().enumerate() {
                if let Some(output) = output.get_mut(row * columns + first..row * columns + first + width) {
                    for (&sum, output) in sums.iter().zip(output.chunks_exact_mut(lanes)) {
                        let total =
                            if self.accumulates { S::f32s::from_slice(simd, output) + sum } else { sum };
                        total.store_slice(output);
                    }
                }
            }
        }
    }
}
