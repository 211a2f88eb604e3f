//! Helpers for work on rayon's pool.

use rayon::prelude::*;
use std::sync::OnceLock;

/// `work` on each item, in order. It runs in parallel, and only a little ahead of the caller, so that
/// the first bad file of thousands is refused at once.
pub fn map_ahead<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> impl Iterator<Item = U> {
    let chunks = items.chunks(8 * rayon::current_num_threads());
    chunks.flat_map(move |chunk| chunk.par_iter().map(&work).collect::<Vec<_>>())
}

/// Like [`OnceLock::get_or_init`], for a value that is made on rayon's pool.
///
/// A thread that waits for the pool takes other tasks, and one of those could wait for this cell for ever.
/// So nobody waits here, and two threads may both make the value.
pub fn get_or_make<T, E>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = make()?;
    Ok(cell.get_or_init(|| value))
}
