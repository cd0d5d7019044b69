//! Formulas run over many positions at once, with the exact evaluator's results.
//!
//! A formula is compiled for one board. The compiler knows the range of every intermediate value,
//! so it picks the narrowest machine integers that cannot overflow. Each instruction then runs over
//! a thousand positions, one to a *lane*. A lane that the code cannot serve (a huge number, a
//! division by zero) is deferred to the exact evaluator, so every error is that evaluator's own.

mod builder;
mod chains;
mod code;
mod column;
mod compile;
mod integers;
mod lane;
mod loops;
mod machine;
mod mask;
mod numbers;
mod real;
mod runner;
#[cfg(test)]
mod tests;
mod total;

pub(crate) use lane::divide_each;
pub(crate) use mask::{LANES, Mask};
pub(crate) use numbers::Numbers;
pub(crate) use runner::{Answers, Program, Runner};
pub(crate) use total::Total;

use std::ops::Range;

use crate::error::{Error, Result};
use crate::formula::{Coding, Cond, Expr, Fault, Lookup};

/// What to find out at each position. Each part is evaluated only where those before it are true.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    /// The positions to consider.
    pub condition: Cond,
    /// Those of them to choose.
    pub test: Cond,
    pub values: Vec<Expr>,
}

/// The table that a program is compiled for.
pub(crate) struct Domain<'a> {
    pub max: &'a [u64],
    /// A bound on its numbers, if it has one for each position.
    pub most_grundy: Option<u32>,
    /// How to read them, if they are no Grundy values.
    pub coding: Option<Coding>,
    /// The positions that exist.
    pub only: &'a Cond,
}

impl<'a> Domain<'a> {
    /// Heaps up to `max`, with no table.
    pub(crate) fn up_to(max: &'a [u64]) -> Self {
        Self {
            max,
            most_grundy: None,
            coding: None,
            only: &Cond::TRUE,
        }
    }
}

/// The table behind look-ups such as `G(x, y + 6)`.
pub(crate) trait Cells: Lookup {
    /// Fills the runs' lanes with the table's numbers if it has them, else with 0 for P and 1 for N.
    fn read(&self, runs: &Runs, values: &mut [u32]) -> Result<()>;
}

/// For formulas that look nothing up.
pub(crate) struct NoTable;

impl Lookup for NoTable {
    fn grundy(&self, _: &[u64]) -> Result<u32, Fault> {
        Err(Fault::Skipped)
    }

    fn is_p(&self, _: &[u64]) -> Result<bool, Fault> {
        Err(Fault::Skipped)
    }
}

impl Cells for NoTable {
    fn read(&self, _: &Runs, _: &mut [u32]) -> Result<()> {
        Err(Error::invalid("there is no table to look in"))
    }
}

/// Stretches of rows of the board.
#[derive(Default)]
pub(crate) struct Runs {
    /// The coordinates of the first position of each, one position after another.
    pub starts: Vec<u64>,
    /// The lanes that each is wanted for.
    pub lanes: Vec<Range<usize>>,
}

/// Up to [`LANES`] positions, and what the table has there.
pub(crate) struct Batch<'a> {
    pub len: usize,
    pub heaps: &'a [Feed<'a>],
    /// For a table with a number for each position.
    pub grundy: Feed<'a>,
    /// For a table without.
    pub is_p: Mask,
}

/// A number for each lane.
#[derive(Clone, Copy)]
pub(crate) enum Feed<'a> {
    Same(u64),
    /// A base, plus a factor times each of these.
    Raised(u64, i64, &'a [u32]),
    U8(&'a [u8]),
    U16(&'a [u16]),
    U32(&'a [u32]),
    U64(&'a [u64]),
}

impl Feed<'_> {
    #[inline]
    pub(crate) fn get(&self, lane: usize) -> u64 {
        match *self {
            Self::Same(value) => value,
            Self::Raised(base, factor, steps) => {
                base.wrapping_add_signed(factor * i64::from(steps[lane]))
            }
            Self::U8(items) => items[lane].into(),
            Self::U16(items) => items[lane].into(),
            Self::U32(items) => items[lane].into(),
            Self::U64(items) => items[lane],
        }
    }
}

impl<'a> Batch<'a> {
    /// Positions without values.
    pub(crate) fn of_heaps(len: usize, heaps: &'a [Feed<'a>]) -> Self {
        Self {
            len,
            heaps,
            grundy: Feed::Same(0),
            is_p: Mask::NONE,
        }
    }

    pub(crate) fn position(&self, lane: usize) -> Vec<u64> {
        self.heaps.iter().map(|heap| heap.get(lane)).collect()
    }

    /// Puts a lane's position in `position`, which has room for exactly that.
    #[inline]
    pub(crate) fn locate(&self, lane: usize, position: &mut [u64]) {
        for (x, heap) in position.iter_mut().zip(self.heaps) {
            *x = heap.get(lane);
        }
    }
}
