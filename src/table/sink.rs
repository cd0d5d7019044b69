//! The one way that values leave a kernel.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Earlier, State};
use crate::error::Result;

/// What a table stores about its positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Values {
    /// The Grundy value of every position.
    Grundy,
    /// One bit a position: P or N.
    Outcome,
    /// Only the P-positions.
    PList,
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Grundy => "grundy",
            Self::Outcome => "outcome",
            Self::PList => "p-list",
        })
    }
}

/// The next stretch of a table, in table order. It may be of any length and end within a row.
///
/// A kernel keeps to one kind of values, which may be richer than the table's: the sink turns
/// Grundy values into outcomes and outcomes into a P-list. The width may change between slabs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slab<'a> {
    /// Grundy values. In each width the largest number marks a position that does not exist.
    Grundy8(&'a [u8]),
    Grundy16(&'a [u16]),
    Grundy32(&'a [u32]),
    /// One bit a position, lowest first, 1 for P. Each row is padded to whole words, with any bits.
    Outcomes(&'a [u64]),
    /// The coordinates of whole P-positions, one after another.
    Positions(&'a [u64]),
}

/// Takes a table's slabs in order.
///
/// Before it pushes, a kernel may continue an interrupted run: by `restore`, and if that finds
/// nothing by `resume` or `reopen`. The next push goes on from there. Otherwise it starts from nothing.
pub(crate) trait Sink: Send {
    /// Takes the next slab. It fails when the work is cancelled, and the kernel then returns.
    fn push(&mut self, slab: Slab<'_>) -> Result<()>;

    /// Hands back what an interrupted run stored, so that the kernel can rebuild its state, and
    /// returns how many positions that was.
    ///
    /// Nothing is replayed unless the table stores `kind`, the values that the kernel pushes, or
    /// is a P-list and `kind` is outcomes.
    /// Every replayed slab holds a multiple of `step` positions. Grundy values come as
    /// `Grundy32`. For outcomes `step` is whole rows, or whole words if the board is one row.
    /// For a P-list it is 1, and the count is of listed positions.
    fn resume(&mut self, _kind: Values, _step: u64, _replay: &mut Replay<'_>) -> Result<u64> {
        Ok(0)
    }

    /// The same for a table of Grundy values, but the kernel reads them itself, on any thread.
    fn reopen(&mut self, _step: u64) -> Result<Option<Earlier>> {
        Ok(None)
    }

    /// Whether it is time to `keep`. A kernel that is slow to rebuild its state asks now and then.
    fn wants_state(&mut self) -> bool {
        false
    }

    /// Saves all that the kernel needs to push what comes next. `shape` names the kernel, and
    /// whatever the form of its state depends on beyond the rules, the board and the kind of values.
    fn keep(&mut self, _shape: &str, _state: &mut State<'_>) -> Result<()> {
        Ok(())
    }

    /// Gives back the state that was last kept, if it has this `shape`, and says whether it did.
    fn restore(&mut self, _shape: &str, _state: &mut State<'_>) -> Result<bool> {
        Ok(false)
    }
}

/// Receives stored slabs.
pub(crate) type Replay<'a> = dyn FnMut(Slab<'_>) -> Result<()> + 'a;
