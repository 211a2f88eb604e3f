//! Parallel work that a caller can give up early.

use rayon::prelude::*;

/// `work` on each item, in order. It runs in parallel, and only a little ahead of the caller, so that
/// the first bad file of thousands is refused at once.
pub fn map_ahead<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> impl Iterator<Item = U> {
    let chunks = items.chunks(8 * rayon::current_num_threads());
    chunks.flat_map(move |chunk| chunk.par_iter().map(&work).collect::<Vec<_>>())
}
