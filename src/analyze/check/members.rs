//! Lists the members of a set such as `{(floor(n * phi), floor(n * phi) + n) for n in 0..}`.

use std::array;
use std::ops::Range;

use crate::analyze::scan::{Tasks, Watch};
use crate::compile::batch::{Batch, Domain, Feed, LANES, Program, Question};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::formula::simplify::Simplifier;
use crate::formula::{Cond, Evaluator, Expr, Fault, Items, Loop};
use crate::game::PositionSet;
use crate::math::Number;
use crate::table::Table;

/// The members of some sets that lie on a table's board.
pub(super) struct Members<'a> {
    pub table: &'a Table,
    pub sets: &'a [PositionSet],
    /// The most turns that one set's loops may take.
    pub turns: u64,
    pub context: &'a Context,
}

impl Members<'_> {
    /// Gathers the members into parts and merges those. A member may come more than once.
    pub(super) fn fold<P: Default + Send>(
        &self,
        gather: impl Fn(&mut P, &[u64]) -> Result<()> + Sync,
        mut merge: impl FnMut(P) + Send,
    ) -> Result<()> {
        for set in self.sets {
            match self.single_range(set) {
                Some(range) if range.end - range.start > self.turns => {
                    return Err(in_set(Evaluator::TOO_LONG.into()));
                }
                Some(range) => self.in_batches(set, range, &gather, &mut merge)?,
                None => {
                    let work = |_, watch: &Watch<'_>| self.one_by_one(set, &gather, watch);
                    self.list(1, work, &mut merge)?;
                }
            }
        }
        Ok(())
    }

    fn one_by_one<P: Default>(
        &self,
        set: &PositionSet,
        gather: impl Fn(&mut P, &[u64]) -> Result<()>,
        watch: &Watch<'_>,
    ) -> Result<P> {
        let (mut part, mut position) = (P::default(), Vec::new());
        let poll = || watch.poll();
        let mut at = Evaluator::new(self.table.max())
            .with_turns(self.turns)
            .with_poll(&poll);
        let listed = at.for_each_passing(&set.loops, &set.guard, &mut |at| {
            position.clear();
            for coordinate in &set.coordinates {
                position.push(coordinate_of(&at.number(coordinate)?)?);
            }
            if self.table.board().contains(&position) {
                gather(&mut part, &position)?;
            }
            Ok(true)
        });
        listed.map(|_| part).map_err(in_set)
    }

    /// The values of the set's variable, if it has only one and they are plain to see. An open
    /// range is cut off one past the limit.
    fn single_range(&self, set: &PositionSet) -> Option<Range<u64>> {
        let [Loop { var, items }] = &set.loops[..] else {
            return None;
        };
        let poll = || self.context.proceed();
        let mut at = Evaluator::new(self.table.max()).with_poll(&poll);
        let range = match items {
            Items::Range(first, last) => {
                at.number(first).ok()?.as_u64()?..at.number(last).ok()?.as_u64()?.checked_add(1)?
            }
            Items::Open { start, until } => {
                // `until` is about a coordinate that grows, so once it is true it stays true.
                let start = at.number(start).ok()?.as_u64()?;
                let mut unknown = start..start.checked_add(self.turns + 1)?;
                while !unknown.is_empty() {
                    let probe = unknown.start
                        + (unknown.start - start).min((unknown.end - unknown.start) / 2);
                    at.set(*var, probe.into());
                    if at.truth(until).ok()? {
                        unknown.end = probe;
                    } else {
                        unknown.start = probe + 1;
                    }
                }
                start..unknown.end
            }
            _ => return None,
        };
        (!range.is_empty()).then_some(range)
    }

    /// Treats the set's variable as the one heap of a board.
    fn in_batches<P: Default + Send>(
        &self,
        set: &PositionSet,
        range: Range<u64>,
        gather: impl Fn(&mut P, &[u64]) -> Result<()> + Sync,
        merge: impl FnMut(P) + Send,
    ) -> Result<()> {
        let mut simplifier = Simplifier::default().with(set.loops[0].var, Expr::Heap(0));
        let values = set.coordinates.iter().map(|x| simplifier.expr(x)).collect();
        let question = Question {
            condition: simplifier.cond(&set.guard),
            test: Cond::TRUE,
            values,
        };
        let program = Program::new(question, &Domain::up_to(&[range.end - 1]));
        let steps: [u32; LANES] = array::from_fn(|lane| lane as u32);

        let work = |numbers: Range<u64>, watch: &Watch<'_>| {
            let poll = || watch.poll();
            let (mut part, mut runner) =
                (P::default(), program.runner(self.context.level(), &poll));
            let mut position = vec![0; set.coordinates.len()];
            for first in numbers.map(|number| range.start + number * LANES as u64) {
                let len = (range.end - first).min(LANES as u64) as usize;
                let heaps = &[Feed::Raised(first, 1, &steps)];
                let batch = Batch::of_heaps(len, heaps);
                let answers = runner.run(&batch, self.table);
                let answers = answers.map_err(|error| match error.kind() {
                    ErrorKind::Interrupted => error,
                    kind => Error::new(kind, format!("{error} as the set's variable")),
                })?;
                watch.advance(len);
                for lane in answers.chosen.lanes() {
                    for (x, numbers) in position.iter_mut().zip(&answers.values) {
                        *x = match numbers.integers() {
                            Some(integers) => integers[lane] as u64,
                            None => coordinate_of(&numbers.get(lane))?,
                        };
                    }
                    if self.table.board().contains(&position) {
                        gather(&mut part, &position)?;
                    }
                }
            }
            Ok(part)
        };
        self.list(range.end - range.start, work, merge)
    }

    fn list<P: Send>(
        &self,
        positions: u64,
        work: impl Fn(Range<u64>, &Watch<'_>) -> Result<P> + Sync,
        mut merge: impl FnMut(P) + Send,
    ) -> Result<()> {
        let batches = positions.div_ceil(LANES as u64);
        let tasks = Tasks {
            stage: "listing a set",
            batches,
            positions,
            bytes_each: 16,
        };
        tasks.run(self.context, work, |part| {
            merge(part);
            Ok(())
        })
    }
}

fn in_set(fault: Fault) -> Error {
    match fault {
        Fault::Failed(error) => error,
        _ => Error::invalid(format!("{fault}, in a set")),
    }
}

/// A member's coordinate; one that is negative or huge becomes a number that no board has.
#[inline]
fn coordinate_of(number: &Number) -> Result<u64> {
    match number {
        Number::Small(small) => Ok(*small as u64),
        _ if number.is_integer() => Ok(u64::MAX),
        _ => Err(Error::invalid(format!(
            "a set has the coordinate {number}, which is not an integer (`floor` and `//` round down)"
        ))),
    }
}
