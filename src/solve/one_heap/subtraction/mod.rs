//! Subtraction games: one heap, from which any amount of a fixed set may be taken.
//!
//! The planner picks this for one-heap rules that never split, whether the set is finite or not,
//! in normal or misère play. Grundy values come from [`grundy`], outcomes from the [`sieve`].
//! Only the heaps that a move can still reach are kept, so a finite set needs constant memory.

mod bank;
mod grundy;
mod planes;
mod runs;
mod sieve;
#[cfg(test)]
mod tests;

pub(super) use runs::Runs;

use crate::shape::{Cause, Ray, Shape};
use crate::solve::{Candidate, Task};
use crate::table::Values;

/// The most amounts that are followed for one slab, so that Ctrl-C is answered within a second.
const SLAB_STEPS: usize = 1 << 28;
/// With more amounts than this a step apart, as in `3 * k + 1`, a line for each remainder is quicker.
const MOST_SPACED: u64 = 1 << 11;
/// That does not hold for more lines than this, whose amounts mostly come in runs.
const MOST_LINES: usize = 20;

pub(crate) fn plan<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
    Cause::Family.unless(!task.rules.splits(), "a subtraction game has no split")?;
    let max = task.board.max()[0];
    let is_long =
        |ray: &Ray| matches!(ray.step[..], [step] if step > 1 && max / step as u64 > MOST_SPACED);
    let has_line = shape
        .rays()
        .is_ok_and(|it| it.rays.len() <= MOST_LINES && it.rays.iter().any(is_long));
    Cause::Family.unless(
        !has_line,
        "line sets need not list amounts that are evenly spaced",
    )?;
    let shape = shape.one_heap(max, task.context)?;
    Ok(match task.values {
        Values::Grundy => Box::new(grundy::Subtraction::new(task, &shape)),
        _ => Box::new(sieve::SubtractionSieve::new(task, shape)),
    })
}
