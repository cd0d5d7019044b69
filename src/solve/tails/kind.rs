//! What is kept of a position, and of a set of options, for each kind of table.

use crate::error::Result;
use crate::solve::length::Ranks;
use crate::solve::{Outlet, Task};
use crate::table::{Cell, Slab, Values};

/// A set is one word, and is 0 if it is empty. So a block may need several passes, each for the values from some `base` on.
pub(super) trait Kind: Copy + Send + Sync + 'static {
    type Cell: Cell + Send + Sync;
    /// The values that a pass settles.
    const PASS: u32 = 31;

    fn set(cell: Self::Cell, base: u32) -> u32;

    fn union(a: u32, b: u32) -> u32;

    /// The set of a position's own value, given that of its options.
    fn after(self, options: u32) -> u32;

    /// Whether a position with these `options` needs no others. It then has the value that the set 1 gives.
    #[inline(always)]
    fn is_won(self, _options: u32) -> bool {
        false
    }

    /// The cell that has a `set`.
    fn cell(set: u32, base: u32) -> Self::Cell;

    /// Whether a pass has left `cell` to a later one.
    fn is_open(cell: Self::Cell, base: u32) -> bool;

    fn push(self, cells: &[Self::Cell], out: &mut Outlet<'_>) -> Result<()>;
}

/// Grundy values, or outcomes as 0 and 1. The last bit of a set stands for all the values of other passes.
#[derive(Clone, Copy)]
pub(super) struct Nimbers {
    misere: bool,
    /// The bit of the greatest value that is told from greater ones.
    last: u32,
}

impl Nimbers {
    /// A table takes the next for a position that does not exist.
    pub const LARGEST: usize = u8::MAX as usize - 1;

    pub fn of(task: Task<'_>) -> Self {
        Self {
            misere: task.rules.misere,
            last: 1
                << if task.values == Values::Grundy {
                    Self::PASS
                } else {
                    1
                },
        }
    }
}

impl Kind for Nimbers {
    type Cell = u8;

    #[inline(always)]
    fn set(cell: u8, base: u32) -> u32 {
        1 << u32::from(cell).wrapping_sub(base).min(Self::PASS)
    }

    #[inline(always)]
    fn union(a: u32, b: u32) -> u32 {
        a | b
    }

    #[inline(always)]
    fn after(self, options: u32) -> u32 {
        if options == 0 {
            std::hint::cold_path();
            return 1 << u32::from(self.misere);
        }
        let lacking = !options | self.last;
        lacking & lacking.wrapping_neg()
    }

    #[inline(always)]
    fn is_won(self, options: u32) -> bool {
        options & self.last >> 1 & 1 == 1
    }

    #[inline(always)]
    fn cell(set: u32, base: u32) -> u8 {
        (base + set.trailing_zeros()) as u8
    }

    #[inline(always)]
    fn is_open(cell: u8, base: u32) -> bool {
        u32::from(cell) == base + Self::PASS
    }

    fn push(self, cells: &[u8], out: &mut Outlet<'_>) -> Result<()> {
        out.push(Slab::Grundy8(cells))
    }
}

/// All that is kept of a set is its greatest rank.
impl Kind for Ranks {
    type Cell = u32;

    #[inline(always)]
    fn set(cell: u32, _: u32) -> u32 {
        cell
    }

    #[inline(always)]
    fn union(a: u32, b: u32) -> u32 {
        a.max(b)
    }

    #[inline(always)]
    fn after(self, options: u32) -> u32 {
        Ranks::after(self, options)
    }

    #[inline(always)]
    fn cell(set: u32, _: u32) -> u32 {
        set
    }

    #[inline(always)]
    fn is_open(_: u32, _: u32) -> bool {
        false
    }

    fn push(self, cells: &[u32], out: &mut Outlet<'_>) -> Result<()> {
        let lengths = Vec::from_iter(cells.iter().map(|&it| self.length(it)));
        out.push(Slab::Grundy32(&lengths))
    }
}
