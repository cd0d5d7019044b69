//! Solves a one-heap game until its period is proved.

use super::{Period, Sequence, Theorem, check_memory, find};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Board, Rules};
use crate::solve::one_heap::period::Watch;
use crate::solve::{Engine, Task, plan};
use crate::table::{Dtype, Flow, Layout, Sink, Slab, Stored, Values};

/// Most periods are proved within this many heaps, which take no time.
const FIRST_BOARD: u64 = 1 << 10;

/// The values of a one-heap game and their period, up to a proof or else to the heap `ceiling`.
/// It is for [`provable`](super::provable) games, in which every heap exists.
pub(crate) fn search(
    rules: &Rules,
    values: Values,
    ceiling: u64,
    context: &Context,
) -> Result<Sequence> {
    let values = values.of_each_position();
    let lack = || Error::invalid("no theorem proves a period of these rules");
    let theorem = Theorem::of(rules, values).ok_or_else(lack)?;
    let mut watcher = Watcher {
        context,
        kind: values,
        ceiling,
        len: 0,
        earlier: Vec::new(),
        watch: Watch::new(values, theorem, 0),
    };
    // Whether a stage gets the fastest kernel. It fails if the stage does not fit at all.
    let is_fastest = |len: u64| {
        let board = &Board::new(&[len - 1], 1)?;
        let plan = plan(Task::new(rules, board, values, context), Engine::Auto)?;
        check_memory(len, plan.memory(), context).map(|()| plan.passed_over().is_none())
    };
    // The board grows by stages, so that a high ceiling costs nothing until it is reached.
    while watcher.len <= ceiling && watcher.watch.proof.is_none() {
        let reached = watcher.len;
        let wanted = (4 * reached)
            .max(FIRST_BOARD)
            .min(ceiling.saturating_add(1));
        watcher.len = wanted;
        if let Err(error) = is_fastest(wanted) {
            // The last stage takes all that the memory allows, short of needing a slower kernel.
            let (mut low, mut high) = (reached, wanted);
            while error.kind() == ErrorKind::Limit && high - low > 1 {
                let middle = low.midpoint(high);
                *(if is_fastest(middle).unwrap_or(false) {
                    &mut low
                } else {
                    &mut high
                }) = middle;
            }
            watcher.len = match low {
                0 => return Err(error),
                _ if low > reached => low,
                _ if find::proved(&watcher.watch.values, theorem).is_some() => break,
                _ => {
                    return Err(
                        error.within(format_args!("no period is proved by heap {}", reached - 1))
                    );
                }
            };
        }
        let board = &Board::new(&[watcher.len - 1], 1)?;
        let plan = plan(Task::new(rules, board, values, context), Engine::Auto)?;
        watcher.earlier = std::mem::take(&mut watcher.watch.values);
        watcher.watch.most = watcher.len as usize;
        plan.run(&mut watcher)?;
    }
    let Watch {
        mut values, proof, ..
    } = watcher.watch;
    let period = proof.or_else(|| find::least(&values, Some(theorem)));
    // Where the work stopped depends on the kernel and the threads; what is reported should not.
    if let Some(Period { period, start, .. }) = period.filter(|period| period.proved) {
        values.truncate(theorem.window(period, start) as usize);
    }
    Ok(Sequence { values, period })
}

/// Stops the kernel at a proof.
struct Watcher<'a> {
    context: &'a Context,
    kind: Values,
    ceiling: u64,
    /// The number of heaps on this stage's board.
    len: u64,
    /// The values of the stage before, for a kernel that can resume.
    earlier: Vec<u32>,
    watch: Watch,
}

impl Sink for Watcher<'_> {
    fn push(&mut self, slab: Slab<'_>) -> Result<Flow> {
        self.context.proceed()?;
        self.earlier = Vec::new();
        self.watch.see(slab);
        Ok(Flow::stop_if(self.watch.proof.is_some()))
    }

    fn extent(&self) -> (u64, u64) {
        (
            self.watch.values.len() as u64,
            self.ceiling.saturating_add(1),
        )
    }

    fn stored(&mut self, kind: Values, step: u64) -> Result<Option<Stored>> {
        if [kind, self.kind] != [Values::Grundy; 2] {
            return Ok(None);
        }
        let layout = Layout {
            dtype: Dtype::Uint32,
            ..Layout::narrowest(kind, &Board::new(&[self.len - 1], 1)?)
        };
        let values = &mut self.watch.values;
        *values = std::mem::take(&mut self.earlier);
        let stored = Stored::in_memory(layout, values.clone(), (kind, step), self.context)?;
        values.truncate(stored.positions() as usize);
        Ok(Some(stored))
    }
}
