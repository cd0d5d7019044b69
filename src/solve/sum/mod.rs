//! Games whose heaps fall into parts that no rule joins.
//!
//! Each part is solved alone, by the kernel that suits it, and a position's value is the xor of its
//! parts' values. That takes about a nanosecond. Memory is 4 bytes for each position of each part,
//! and what the hungriest part's kernel needs.

#[cfg(test)]
mod tests;

use super::{Candidate, Engine, Kernel, Outlet, Plan, Run, Task};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Board, Rules};
use crate::shape::{Cause, Part, Shape};
use crate::table::{Flow, Sink, Slab, Stored, Tape, Values};

/// The positions of a slab: they stay in a near cache until they are written.
const SLAB: usize = 1 << 14;
const MISSING: u32 = u32::MAX;

pub(crate) fn plan<'a>(task: Task<'a>, shape: &Shape<'_>) -> Candidate<'a> {
    let declined = || Cause::Family.because("the game is not a sum of smaller boards");
    let parts = (task.board.cells() < u64::MAX).then(|| shape.parts());
    let parts = parts.flatten().ok_or_else(declined)?;
    Ok(Box::new(Sum::new(task, parts).map_err(|_| declined())?))
}

struct Sum<'a> {
    task: Task<'a>,
    /// The last of them has the last heap.
    parts: Vec<(Part, Board)>,
    /// For the parts' kernels: with the memory that is left for them, and silent.
    context: Context,
    /// The bytes of the parts' values, and those and all else.
    values: u64,
    memory: u64,
}

impl<'a> Sum<'a> {
    fn new(task: Task<'a>, parts: Vec<Part>) -> Result<Self> {
        let with_board = |part: Part| {
            let max = Vec::from_iter(part.heaps.iter().map(|&heap| task.board.max()[heap]));
            Ok((part, Board::new(&max, max.len())?))
        };
        let parts = parts
            .into_iter()
            .map(with_board)
            .collect::<Result<Vec<_>>>()?;
        let cells = parts.iter().map(|(_, board)| board.cells());
        let values = cells.fold(0, u64::saturating_add).saturating_mul(4);
        let own = values.saturating_add(4 * SLAB as u64);
        let left = task.context.memory().saturating_sub(own);
        let context = task.context.clone().with_observer(None).with_memory(left);
        let mut sum = Self {
            task,
            parts,
            context,
            values,
            memory: own,
        };
        for (part, board) in &sum.parts {
            let kernel = sum.plan(&part.rules, board, Engine::Auto)?.memory();
            sum.memory = sum.memory.max(own.saturating_add(kernel));
        }
        Ok(sum)
    }

    fn plan<'b>(&'b self, rules: &'b Rules, board: &'b Board, engine: Engine) -> Result<Plan<'b>> {
        let (values, context) = (Values::Grundy, &self.context);
        super::plan(Task::new(rules, board, values, context), engine)
    }

    fn solve(&self, rules: &Rules, board: &Board, engine: Engine) -> Result<Vec<u32>> {
        let mut sink = Gathered(Vec::new(), board.cells() as usize, &self.context);
        self.plan(rules, board, engine)?.run(&mut sink)?;
        Ok(sink.0)
    }

    /// The least position of the board that exists, if one does.
    fn first(&self) -> Option<Vec<u64>> {
        let mut first = vec![0; self.task.rules.heaps];
        for (part, board) in &self.parts {
            let exists = |it: &Vec<u64>| part.rules.exists(it).unwrap_or(true);
            let sizes = part.heaps.iter().zip(board.positions().find(exists)?);
            sizes.for_each(|(&heap, size)| first[heap] = size);
        }
        Some(first)
    }

    /// The values of a part. A fault is shown at a whole position, which the user can find in the rules as written.
    fn values_of(&self, (part, board): &(Part, Board)) -> Result<Vec<u32>> {
        let is_fault = |error: &Error| error.kind() == ErrorKind::Invalid;
        let fault = match self.solve(&part.rules, board, Engine::Auto) {
            Err(error) if is_fault(&error) => error,
            other => return other,
        };
        let Some(mut max) = self.first() else {
            return Ok(vec![MISSING; board.cells() as usize]);
        };
        (part.heaps.iter()).for_each(|&heap| max[heap] = self.task.board.max()[heap]);
        let again = Board::new(&max, max.len())
            .and_then(|board| self.solve(self.task.rules, &board, Engine::General));
        Err(again.err().filter(is_fault).unwrap_or(fault))
    }
}

/// The values of a part, and how many are to come.
struct Gathered<'a>(Vec<u32>, usize, &'a Context);

impl Sink for Gathered<'_> {
    fn push(&mut self, slab: Slab<'_>) -> Result<Flow> {
        slab.append_to(&mut self.0, self.1);
        self.2.proceed().map(|()| Flow::Continue)
    }
}

impl Kernel for Sum<'_> {
    fn name(&self) -> &'static str {
        "sum"
    }

    fn gives(&self) -> &'static [Values] {
        &[Values::Grundy, Values::Outcome, Values::PList]
    }

    fn memory(&self) -> u64 {
        self.memory
    }

    fn state(&self) -> u64 {
        self.values
    }

    fn work(&self) -> f64 {
        let plans = (self.parts.iter())
            .flat_map(|(part, board)| self.plan(&part.rules, board, Engine::Auto));
        let parts: f64 = plans.map(|plan| plan.needs().work as f64).sum();
        let board = self.task.board;
        parts + 0.5 * board.cells() as f64 + 4.0 * board.heaps() as f64 * board.rows() as f64
    }

    fn start(&self) -> Box<dyn Run + '_> {
        Box::new(SumRun {
            sum: self,
            values: vec![Vec::new(); self.parts.len()],
            next: 0,
        })
    }
}

struct SumRun<'a> {
    sum: &'a Sum<'a>,
    /// Those of each part, or none until it is solved.
    values: Vec<Vec<u32>>,
    /// The place of the next position to push.
    next: u64,
}

impl SumRun<'_> {
    /// Adds to `slab` the values of `count` positions of one row, from `position` on.
    fn extend(&self, slab: &mut Vec<u32>, position: &[u64], count: usize) {
        let mut parts = self
            .sum
            .parts
            .iter()
            .zip(&self.values)
            .map(|((part, board), values)| {
                let sizes = part.heaps.iter().zip(board.max());
                &values[sizes.fold(0, |place, (&heap, max)| place * (max + 1) + position[heap])
                    as usize..]
            });
        let row = &parts.next_back().unwrap_or_default()[..count];
        match parts.try_fold(0, |sum, it| (it[0] != MISSING).then_some(sum ^ it[0])) {
            Some(rest) => slab.extend(
                row.iter()
                    .map(|&it| if it == MISSING { it } else { it ^ rest }),
            ),
            None => slab.resize(slab.len() + count, MISSING),
        }
    }
}

impl Run for SumRun<'_> {
    fn advance(&mut self, out: &mut Outlet<'_>) -> Result<Flow> {
        let sum = self.sum;
        if let Some(place) = self.values.iter().position(Vec::is_empty) {
            self.values[place] = sum.values_of(&sum.parts[place])?;
            return Ok(Flow::Continue);
        }
        let board = sum.task.board;
        let (len, last) = (
            (board.cells() - self.next).min(SLAB as u64) as usize,
            board.heaps() - 1,
        );
        let (mut slab, mut position) = (Vec::with_capacity(len), board.position(self.next));
        while slab.len() < len {
            let count = (len - slab.len()).min((board.row_len() - position[last]) as usize);
            self.extend(&mut slab, &position, count);
            position[last] = 0;
            board.advance(&mut position[..last]);
        }
        self.next += len as u64;
        out.push(Slab::Grundy32(&slab))?;
        Ok(Flow::stop_if(self.next == board.cells()))
    }

    fn state(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        tape.one(&mut self.next)?;
        self.values
            .iter_mut()
            .try_for_each(|values| tape.vec(values))
    }

    fn rebuilds_from(&self) -> Option<(Values, u64)> {
        Some((Values::Grundy, 1))
    }

    fn rebuild(&mut self, stored: &Stored) -> Result<()> {
        self.next = stored.positions();
        Ok(())
    }
}
