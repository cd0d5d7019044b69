//! Remoteness and suspense, for games in which play ends.
//!
//! Each length has a *rank*: the higher it is, the more the player to move wants an option of that
//! length. A position's length then follows from the greatest rank among its options, and a maximum
//! can be kept for a whole line, or taken by vectors.

mod block;
mod maxima;
#[cfg(test)]
mod tests;

pub(super) use maxima::plan;

use std::hint::select_unpredictable;

use super::Task;
use crate::error::{Error, Result};
use crate::table::Values;

/// The ranks of options that are N lie below this, and those of P-options are their complements.
const MIDDLE: u32 = 1 << 31;
/// The least rank. Anything less stands for no option.
const LEAST: u32 = 2;
/// The greatest length that has a rank, with one to spare.
pub(super) const LONGEST: u32 = MIDDLE - LEAST - 2;

#[derive(Clone, Copy)]
pub(super) struct Ranks {
    /// The rank that an N-option of length 0 would have, and what each move more adds to it: 1 or -1.
    base: u32,
    step: u32,
    /// The parity of the lengths of P-positions.
    parity: u32,
}

impl Ranks {
    /// Nothing unless the task is for lengths.
    pub(super) fn of(task: Task<'_>) -> Option<Self> {
        let (base, step) = match task.values {
            Values::Remoteness => (LEAST, 1),
            Values::Suspense => (MIDDLE - 1, u32::MAX),
            _ => return None,
        };
        let parity = task.rules.misere.into();
        Some(Self { base, step, parity })
    }

    #[inline(always)]
    pub(super) fn rank(self, length: u32) -> u32 {
        let low = self.base.wrapping_add(length.wrapping_mul(self.step));
        if length % 2 == self.parity { !low } else { low }
    }

    #[inline(always)]
    pub(super) fn length(self, rank: u32) -> u32 {
        rank.min(!rank)
            .wrapping_sub(self.base)
            .wrapping_mul(self.step)
    }

    /// The rank of a position whose best option has the rank `best`.
    #[inline(always)]
    pub(super) fn after(self, best: u32) -> u32 {
        // One move longer, and of the other outcome. A branch on that would be unpredictable.
        let win = self.step.wrapping_sub(1).wrapping_sub(best);
        let loss = (!self.step).wrapping_sub(best);
        let loss = select_unpredictable(best < LEAST, self.rank(0), loss);
        select_unpredictable(best >= MIDDLE, win, loss)
    }

    /// `rank`, unless the next length would have none.
    #[inline]
    pub(super) fn checked(self, rank: u32) -> Result<u32> {
        match self.length(rank) {
            ..=LONGEST => Ok(rank),
            _ => Err(Error::limit(
                "play lasts longer than the limit of 2^31 - 4 moves",
            )),
        }
    }
}
