//! The general solver, for any rules without a cycle. The planner picks it when nothing else fits.
//!
//! The rules are compiled to closures. Where the innermost loop of a rule is piecewise linear, its
//! options are evenly spaced cells and are scanned with no further evaluation. Positions are
//! solved in table order, and one whose options are not ready searches for them depth first, on
//! or off the board. Threads take parts of the board in turn and never wait: one that needs a value
//! that another has not found yet finds it itself.
//!
//! Time: one step for each option of each position; for outcomes, often only until one is P.
//! Memory: one to four bytes a position, and about a hundred for each far off the board.

mod grid;
mod output;
mod packed;
mod search;
mod survey;
#[cfg(test)]
mod tests;

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rayon::prelude::*;

use crate::compile::scalar::{Lister, moves};
use crate::error::{Error, Remedy, Result};
use crate::formula::{Cond, show_position};
use crate::game::{Action, Rules};
use crate::shape::{Affine, Move, Shape, Term};
use crate::solve::{Candidate, Kernel, Outlet, Run, Task, effort};
use crate::table::{Flow, Index, Stored, Tape, Values};
use grid::{Grid, volume};
use output::Output;
use search::GridSearch;

/// The box may always grow to this many cells, which cost little on any machine.
const SMALL_BOX: u64 = 1 << 24;

/// An option on a packed board costs about so many times one in a box.
const PACKED_OPTION: f64 = 5.0;

pub(super) fn plan<'a>(task: Task<'a>, _: &Shape<'_>) -> Candidate<'a> {
    Ok(Box::new(General::new(task, None)))
}

/// The solver whose grid and slabs hold only the positions of `index`.
pub(super) fn on_packed<'a>(task: Task<'a>, index: &'a Index) -> Box<dyn Kernel + 'a> {
    let board = index.flat();
    Box::new(General::new(Task { board, ..task }, Some(index)))
}

struct General<'a> {
    /// With an index, its board is the flat one.
    task: Task<'a>,
    index: Option<&'a Index>,
    grundy: bool,
}

/// What the threads share.
struct Shared<'a> {
    task: Task<'a>,
    lister: &'a Lister<'a>,
    grid: &'a Grid,
    index: Option<&'a Index>,
    /// Whether cells hold Grundy values or the ranks of lengths, rather than 0 for P and 1 for N.
    grundy: bool,
    /// Whether the first option that is P settles a position. There must be no cycle to overlook.
    stops_early: bool,
    /// The most cells that the box may grow to.
    largest_box: u64,
}

/// Why a search stopped short. What it had found stays in the grid.
enum Halt {
    /// An option lies just outside the box, which should grow to these extents.
    Grow(Vec<u64>),
    /// A value is too large for a cell.
    Widen,
    /// The search has no room to go on.
    Deep,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Kernel for General<'_> {
    fn name(&self) -> &'static str {
        "general"
    }

    fn gives(&self) -> &'static [Values] {
        Values::ACYCLIC
    }

    fn memory(&self) -> u64 {
        // Widening holds the old cells beside the new.
        let widening = if self.grundy { 2 } else { 0 };
        volume(&grid::extents(self.task.board)).saturating_mul(self.first_width().max(1 + widening))
    }

    /// A table that stores less than the cells hold cannot be rebuilt from.
    fn state(&self) -> u64 {
        let is_listed = self.index.is_some() && self.task.values == Values::PList;
        let lost = is_listed || self.grundy && !self.task.values.has_numbers();
        self.task.board.cells().saturating_mul(4 * u64::from(lost))
    }

    fn work(&self) -> f64 {
        let board = self.index.map_or(self.task.board, Index::board);
        let (cells, dearer) = (
            self.task.board.cells(),
            self.index.map_or(1.0, |_| PACKED_OPTION),
        );
        dearer
            * effort::of_listing(
                Task { board, ..self.task },
                cells,
                60.0,
                |rule| match rule.action {
                    Action::Split(_) => 20.0,
                    Action::Lower { .. } => 5.0,
                    Action::Move(_) if rule.guard == Cond::TRUE => 1.5,
                    Action::Move(_) => 5.0,
                },
            )
    }

    fn start(&self) -> Box<dyn Run + '_> {
        let Self { task, grundy, .. } = *self;
        Box::new(GeneralRun {
            kernel: self,
            lister: Lister::new(task.rules),
            grid: Grid::new(task.board, self.first_width()),
            output: Output::new(task, grundy),
            stops_early: !grundy && task.rules.block.is_none() && descends(task.rules),
            alone: false,
        })
    }
}

struct GeneralRun<'a> {
    kernel: &'a General<'a>,
    lister: Lister<'a>,
    grid: Grid,
    output: Output<'a>,
    stops_early: bool,
    /// Whether the next part is left to one thread, because several could not solve it.
    alone: bool,
}

impl Run for GeneralRun<'_> {
    fn advance(&mut self, out: &mut Outlet<'_>) -> Result<Flow> {
        let (
            &General {
                task,
                index,
                grundy,
            },
            grid,
        ) = (self.kernel, &mut self.grid);
        let shared = Shared {
            task,
            lister: &self.lister,
            grid,
            index,
            grundy,
            stops_early: self.stops_early,
            largest_box: index.map_or(self.kernel.largest_box(grid), |_| 0),
        };
        // One row is one chain, with nothing to share out.
        let crowded = task.board.rows() > 1 && task.context.threads() > 1 && !self.alone;
        let threads = if crowded { task.context.threads() } else { 1 };
        let parts = self.output.parts();
        let end = if self.alone {
            self.output.pushed + 1
        } else {
            parts
        };
        let halts = shared.round(&mut self.output, out, end, threads)?;
        self.alone &= !halts.is_empty();
        match halts.into_iter().next() {
            None => {}
            Some((Halt::Grow(extents), _)) => grid.reshape(extents, grid.width(), task.context)?,
            Some((Halt::Widen, _)) => widen(grid, task)?,
            // Alone, a search has all the memory, and meets the same error every time.
            Some(_) if crowded => self.alone = true,
            Some((Halt::Failed(error), _)) => return Err(error),
            Some((Halt::Deep, reached)) => {
                return Err(Error::limit(format!(
                    "the positions that can be reached outgrow the memory limit, at {}. If play can go on for ever, bound it with `only` or say `loopy`; otherwise",
                    show_position(&reached)
                )).advise(" raise {}", [Remedy::Memory]));
            }
        }
        Ok(Flow::stop_if(self.output.pushed == parts))
    }

    fn state(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        self.output.exchange(&mut self.grid, tape)
    }

    fn rebuilds_from(&self) -> Option<(Values, u64)> {
        let kind = match self.kernel.task.values {
            values if values.is_length() => values,
            _ if self.kernel.grundy => Values::Grundy,
            _ => Values::Outcome,
        };
        Some((kind, self.output.part_len))
    }

    fn rebuild(&mut self, stored: &Stored) -> Result<()> {
        let lister = self.kernel.index.is_none().then_some(&self.lister);
        self.output.rebuild(stored, &mut self.grid, lister)
    }
}

fn widen(grid: &mut Grid, task: Task<'_>) -> Result<()> {
    let width = 2 * grid.width();
    let needed = grid.bytes() + width * volume(&grid.extents);
    if needed > task.context.memory() {
        return Err(Error::limit(format!(
            "the values have grown to need {} MiB, which is more than the memory limit;",
            needed.div_ceil(1 << 20)
        ))
        .advise(" raise {}", [Remedy::Memory]));
    }
    grid.reshape(grid.extents.clone(), width, task.context)
}

/// Whether every move is proved to lead to an earlier position in table order.
fn descends(rules: &Rules) -> bool {
    rules.moves.iter().all(|rule| {
        moves(rule, rules.heaps).is_some_and(|moves| moves.iter().all(|one| one.descends(rules)))
    })
}

impl<'a> General<'a> {
    fn new(task: Task<'a>, index: Option<&'a Index>) -> Self {
        // Separate heaps add by their Grundy values, whatever the table keeps.
        let grundy = task.values.has_numbers() || task.rules.splits();
        Self {
            task,
            index,
            grundy,
        }
    }

    /// The bytes of a cell at the start. A rank fills the widest.
    fn first_width(&self) -> u64 {
        if self.task.values.is_length() { 4 } else { 1 }
    }

    /// The most cells that the box may grow to: some multiple of the board, with room left to widen.
    fn largest_box(&self, grid: &Grid) -> u64 {
        let Task {
            rules,
            board,
            context,
            ..
        } = self.task;
        let wanted = board.cells().saturating_mul(1 << (2 * rules.heaps).min(8));
        let width = if self.grundy { grid.width().max(2) } else { 1 };
        wanted.max(SMALL_BOX).min(context.memory() / (4 * width))
    }
}

impl Shared<'_> {
    /// Solves and pushes the parts before `end`, until a search halts or `out` says to stop.
    /// Gives each halt and where it was.
    fn round(
        &self,
        output: &mut Output<'_>,
        out: &mut Outlet<'_>,
        end: u64,
        threads: usize,
    ) -> Result<Vec<(Halt, Vec<u64>)>> {
        let (board, part_len) = (self.task.board, output.part_len);
        let (next, halted) = (AtomicU64::new(output.pushed), AtomicBool::new(false));
        let meter = out.meter;
        meter.count_from(output.pushed * part_len, board.cells());
        let queue = output::Queue {
            finished: Mutex::default(),
            output: Mutex::new((output, out)),
        };
        let work = |_| {
            let (mut search, mut counter) = (GridSearch::new(self, threads > 1), meter.counter());
            let parts = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for part in parts.take_while(|&part| part < end) {
                let mut position = board.position(part * part_len);
                let mut walk = self.index.map(|index| index.walk(part * part_len));
                for _ in 0..part_len.min(board.cells() - part * part_len) {
                    if halted.load(Relaxed) {
                        return Ok(None);
                    }
                    let index = self.grid.place(&position);
                    let root = walk.as_ref().map_or(&position[..], |walk| walk.position());
                    if let Err(halt) = search.solve(root, index) {
                        halted.store(true, Relaxed);
                        return Ok(Some((halt, search.reached().unwrap_or(root).to_vec())));
                    }
                    board.advance(&mut position);
                    walk.iter_mut().for_each(|walk| walk.skip(1));
                    counter.add(1);
                }
                let flow = queue.finish(part, self.grid);
                if !matches!(flow, Ok(Flow::Continue)) {
                    halted.store(true, Relaxed);
                }
                flow?;
            }
            Ok(None)
        };
        let halts: Vec<_> = (0..threads)
            .into_par_iter()
            .with_max_len(1)
            .map(work)
            .collect::<Result<_>>()?;
        queue.flush(self.grid)?;
        Ok(halts.into_iter().flatten().collect())
    }

    /// The place of a position in the grid, if it has one.
    #[inline]
    fn place(&self, position: &[u64]) -> Option<u64> {
        (self.index).map_or_else(|| self.grid.index(position), |index| index.place(position))
    }

    /// The extents of a box that also holds `position`, if that is near and the box affordable.
    fn box_around(&self, position: &[u64]) -> Option<Vec<u64>> {
        let grown = |(&x, &extent): (&u64, &u64)| {
            if x < extent {
                extent
            } else {
                (x + 1).max(extent + extent / 2)
            }
        };
        let extents = position.iter().zip(&self.grid.extents).map(grown);
        (extents.clone().fold(1, u64::saturating_mul) <= self.largest_box)
            .then(|| extents.collect())
    }

    /// Fails if some move can always be made and only adds, which spares filling the memory to find out.
    fn refuse_ascent(&self) -> Result<()> {
        let rules = self.task.rules;
        let adds = |one: &Move| {
            let gain = |heap| {
                Affine::of(&one.targets[heap])?
                    .plus(-1, &Affine::term(Term::Heap(heap)))?
                    .as_constant()
            };
            let always = one.loops.is_empty() && one.guard == Cond::TRUE;
            always && one.changed().count() > 0 && one.changed().all(|heap| gain(heap) > Some(0))
        };
        let unbounded = rules.only == Cond::TRUE && rules.stop == Cond::FALSE;
        let mut rising = rules
            .moves
            .iter()
            .filter(|rule| moves(rule, rules.heaps).iter().flatten().any(adds));
        match rising.next().filter(|_| unbounded) {
            None => Ok(()),
            Some(rule) => Err(Error::limit(format!(
                "the positions that can be reached would outgrow any memory limit, since play can go on for ever by {}; bound it with `only`, or say `loopy`",
                rule.source
            ))),
        }
    }
}
