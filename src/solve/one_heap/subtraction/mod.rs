//! Subtraction games: one heap, from which any amount of a fixed set may be taken.
//!
//! The planner picks this for one-heap rules that never split, whether the set is finite or not,
//! in normal or misère play. Grundy values come from [`grundy`], outcomes from the [`sieve`].
//! Only the heaps that a move can still reach are kept, so a finite set needs constant memory.

mod grundy;
mod planes;
mod runs;
mod sieve;
#[cfg(test)]
mod tests;

pub(super) use runs::Runs;

use crate::shape::{Cause, Shape};
use crate::solve::{Candidate, Task};
use crate::table::Values;

/// The most amounts that are followed for one slab, so that Ctrl-C is answered within a second.
const SLAB_STEPS: usize = 1 << 28;

pub(crate) fn plan<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
    Cause::Family.unless(!task.rules.splits(), "a subtraction game has no split")?;
    let shape = shape.one_heap(task.board.max()[0], task.context)?;
    Ok(match task.values {
        Values::Grundy => Box::new(grundy::Subtraction::new(task, &shape)),
        _ => Box::new(sieve::SubtractionSieve::new(task, shape)),
    })
}
