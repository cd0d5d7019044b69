//! What a kernel is given, and what it promises.

use super::Outlet;
use crate::context::Context;
use crate::error::Result;
use crate::game::{Board, Rules};
use crate::shape::Declined;
use crate::table::{Flow, Stored, Tape, Values};

/// A table to compute. There is no name or claim here, so no kernel can lean on one.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub rules: &'a Rules,
    pub board: &'a Board,
    pub values: Values,
    /// Its memory is the kernel's own share; the sink's is already set aside.
    pub context: &'a Context,
}

impl<'a> Task<'a> {
    pub(crate) fn new(
        rules: &'a Rules,
        board: &'a Board,
        values: Values,
        context: &'a Context,
    ) -> Self {
        Self {
            rules,
            board,
            values,
            context,
        }
    }
}

/// A method made ready for one task. Making one allocates nothing large.
pub(crate) trait Kernel: Send + Sync {
    /// The engine's name, for people.
    fn name(&self) -> &'static str;

    /// The kinds of table that it can make. The driver runs it for no other.
    fn gives(&self) -> &'static [Values];

    /// About how many bytes a run allocates at its peak.
    fn memory(&self) -> u64;

    /// About how many bytes [`Run::state`] tapes at most, or 0 if no state is worth saving.
    fn state(&self) -> u64;

    /// About how many nanoseconds a run takes on one thread, without its sink.
    ///
    /// It is counted and never timed, so that it is the same on every machine. The constants are
    /// fitted to user times, and `docs/kernels.md` says how near they come.
    fn work(&self) -> f64;

    /// A run that stands at the start of the board.
    fn start(&self) -> Box<dyn Run + '_>;
}

/// What a kernel asks of the machine. See the methods of [`Kernel`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Needs {
    pub memory: u64,
    pub state: u64,
    pub work: u64,
}

/// A kernel at work. The driver calls it on the context's threads.
///
/// Before the first `advance` the driver may call `state` to restore, or else `rebuild`, once.
pub(crate) trait Run {
    /// Does some work and pushes what that completes. [`Flow::Stop`] means that the board is done.
    ///
    /// It returns after a moment, or else soon after [`Outlet::flow`] asks it to. A long stretch
    /// without a push also calls [`Context::proceed`].
    fn advance(&mut self, out: &mut Outlet<'_>) -> Result<Flow>;

    /// Saves or restores all that the next `advance` needs.
    fn state(&mut self, _tape: &mut Tape<'_>) -> Result<()> {
        Ok(())
    }

    /// Whatever the state depends on, beyond the rules, the board and the kind of values.
    fn form(&self) -> String {
        String::new()
    }

    /// The kind of values that it pushes and can `rebuild` from, and in steps of how many positions.
    /// For outcomes a step is whole rows, or whole words if the board is one row. For a P-list it is 1.
    fn rebuilds_from(&self) -> Option<(Values, u64)> {
        None
    }

    /// Moves past the positions that an interrupted run stored.
    fn rebuild(&mut self, _stored: &Stored) -> Result<()> {
        Ok(())
    }
}

/// A kernel for the task, or why the method does not apply to it.
pub(crate) type Candidate<'a> = Result<Box<dyn Kernel + 'a>, Declined>;
