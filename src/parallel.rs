//! Work on all threads whose results are used in order, in bounded memory.

use std::mem;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::error::Result;

/// Runs `work` on each number below `count`, and hands the results to `merge` in order.
///
/// The numbers go in waves of `wave`, and one wave is merged while the next is worked on. If
/// several fail, the error is the earliest one's, however many threads there are.
pub(crate) fn in_order<P: Send>(
    count: u64,
    wave: u64,
    work: impl Fn(u64) -> Result<P> + Sync,
    mut merge: impl FnMut(P) -> Result<()> + Send,
) -> Result<()> {
    let failed = AtomicU64::new(u64::MAX);
    let task = |number: u64| {
        let wanted = number <= failed.load(Relaxed);
        wanted.then(|| work(number).inspect_err(|_| _ = failed.fetch_min(number, Relaxed)))
    };
    let mut results: Vec<Result<P>> = Vec::new();
    for first in (0..=count.div_ceil(wave)).map(|number| number * wave) {
        let numbers = Vec::from_iter(first..count.min(first + wave)).into_par_iter();
        let finished = mem::take(&mut results);
        let merged;
        (merged, results) = rayon::join(
            || finished.into_iter().try_for_each(|part| merge(part?)),
            || numbers.with_max_len(1).filter_map(&task).collect(),
        );
        merged?;
    }
    Ok(())
}
