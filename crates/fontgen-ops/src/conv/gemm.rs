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

/// The right matrix, cut into aligned panels that are a few vectors wide.
pub(super) struct Panels {
    level: Level,
    storage: Vec<f32>,
    /// Where the first cache line of `storage` starts.
    aligned: usize,
    depth: usize,
    columns: usize,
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
        for first in (0..columns).step_by(width) {
            let count = width.min(columns - first);
            for row in matrix.chunks_exact(columns) {
                storage.extend_from_slice(&row[first..][..count]);
                storage.resize(storage.len() + count.next_multiple_of(lanes) - count, 0.0);
            }
        }
        Self { level, storage, aligned, depth, columns, width }
    }

    /// Adds `left × self` to the row-major `output`. Row `i` of the left matrix walks `image` from `starts[i]`.
    pub(super) fn accumulate(&self, image: &[f32], starts: &[usize], walk: Walk, output: &mut [f32]) {
        let reach = (walk.runs - 1) * walk.run_step + (walk.length - 1) * walk.step;
        assert!(starts.iter().all(|start| start + reach < image.len()));
        assert_eq!(walk.runs * walk.length, self.depth);
        assert_eq!(output.len(), starts.len() * self.columns);
        dispatch!(self.level, simd => Product { panels: self, image, starts, walk }.run(simd, output));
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

/// Operands whose bounds [`Panels::accumulate`] has checked.
struct Product<'a> {
    panels: &'a Panels,
    image: &'a [f32],
    starts: &'a [usize],
    walk: Walk,
}

impl Product<'_> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, output: &mut [f32]) {
        let Panels { columns, width, .. } = *self.panels;
        for first in (0..columns).step_by(width) {
            // The most rows whose sums still fit in registers.
            match (has_32_registers(S::f32s::LEN), width.min(columns - first).div_ceil(S::f32s::LEN)) {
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
        let Panels { ref storage, aligned, depth, columns, .. } = *self.panels;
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
                        // SAFETY: `at` is at most the walk's reach, which `accumulate` checked for every start.
                        let left = S::f32s::splat(simd, unsafe { *row.get_unchecked(at) });
                        for (sum, vector) in sums.iter_mut().zip(vectors) {
                            *sum = left.mul_add(vector, *sum);
                        }
                    }
                    at += walk.step;
                }
            }
            for (sums, output) in sums.into_iter().zip(output.chunks_exact_mut(columns)) {
                for (sum, output) in sums.into_iter().zip(output[first..].chunks_mut(lanes)) {
                    if output.len() == lanes {
                        (S::f32s::from_slice(simd, output) + sum).store_slice(output);
                    } else {
                        crate::buffer::add_to(output, sum.as_slice());
                    }
                }
            }
        }
    }
}
