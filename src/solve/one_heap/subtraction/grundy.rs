//! Grundy values of a subtraction game.
//!
//! Values are also stored one-hot, in [banks](super::bank) of eight values each. An amount of a block or more
//! then gives its options to a whole block of heaps with one unaligned load and one OR a bank.
//! Smaller amounts are followed in [`planes`](super::planes) or heap by heap, and long runs of amounts by counting.
//!
//! A heap costs about `amounts * values / 512` vector operations. It takes 4 bytes, and one for
//! each bank, as long as a move can reach it.

use std::ops::Range;

use rayon::prelude::*;

use super::bank::Bank;
use super::planes::Block;
use super::{Runs, SLAB_STEPS};
use crate::error::Result;
use crate::shape::one_heap::{OneHeap, solve_as_written};
use crate::simd::Level;
use crate::solve::jumps::{Planes, Settler};
use crate::solve::{Kernel, Outlet, Run, Task};
use crate::table::{Flow, Slab, Stored, Values};

/// The heaps that are gathered for at once: their bytes of one bank fit in the vector registers.
pub(super) const BLOCK: usize = 256;
/// With more banks than this, following each amount heap by heap is as fast.
const MOST_BANKS: usize = 64;
/// The heaps of a slab are held beside those that moves reach, so they are few.
const MOST_IN_SLAB: usize = 1 << 16;
/// So many amounts, over all its banks, make a task outlast the time it takes to wake a thread.
const TASK_AMOUNTS: usize = 8192;

pub(super) struct Subtraction<'a> {
    task: Task<'a>,
    singles: Vec<usize>,
    runs: Vec<Range<usize>>,
    settled: usize,
    /// How many heaps are kept.
    reach: usize,
    /// Smaller heaps have no move.
    least: usize,
}

impl<'a> Subtraction<'a> {
    pub(super) fn new(task: Task<'a>, shape: &OneHeap) -> Self {
        let max = task.board.max()[0] as usize;
        let (singles, runs) = shape.singles_and_runs(max);
        let edges = runs
            .iter()
            .map(|run| if run.end <= max { run.end } else { run.start });
        let reach = edges
            .chain(singles.last().copied())
            .fold(shape.settled, usize::max);
        let least = shape.takes.first().map_or(usize::MAX, |run| run.start);
        Self {
            task,
            singles,
            runs,
            settled: shape.settled.min(max + 1),
            reach,
            least,
        }
    }

    /// The most heaps that are held at once.
    fn held(&self) -> usize {
        (2 * self.reach + 2 * MOST_IN_SLAB).min(self.task.board.row_len() as usize)
    }
}

impl Kernel for Subtraction<'_> {
    fn name(&self) -> &'static str {
        "subtraction"
    }

    fn gives(&self) -> &'static [Values] {
        &[Values::Grundy]
    }

    /// The banks are not counted: they are given up when they would not fit.
    fn memory(&self) -> u64 {
        let len = self.task.board.row_len() as usize;
        let counted: usize = self
            .runs
            .iter()
            .map(|run| run.end.min(len) - run.start)
            .sum();
        (4 * self.held() + 24 * self.singles.len() + 25 * counted) as u64 + Settler::BYTES
    }

    fn state(&self) -> u64 {
        0
    }

    /// A far amount costs in proportion to the largest value, which only solving tells.
    fn work(&self) -> f64 {
        let near = self.singles.partition_point(|&amount| amount < BLOCK);
        let each = 10 + near + (self.singles.len() - near) / 8 + 16 * self.runs.len();
        self.task.board.row_len() as f64 * each as f64
    }

    fn start(&self) -> Box<dyn Run + '_> {
        Box::new(SubtractionRun::new(self))
    }
}

impl Run for SubtractionRun<'_> {
    fn advance(&mut self, out: &mut Outlet<'_>) -> Result<Flow> {
        let (game, task) = (self.game, self.game.task);
        let len = task.board.row_len() as usize;
        if self.heap < game.settled {
            let mut values = self.values.clone();
            solve_as_written(task.rules, &mut values, game.settled, task.context)?;
            out.push(Slab::Grundy32(&values[self.heap..]))?;
            self.accept(&values[self.heap..]);
        }
        let slab = SLAB_STEPS / (game.singles.len() + game.runs.len() + 1);
        let count = slab.clamp(1, MOST_IN_SLAB).min(len - self.heap);
        self.forget();
        for done in (0..count).step_by(BLOCK) {
            self.block(BLOCK.min(count - done), task.context.level());
        }
        out.push(Slab::Grundy32(&self.values[self.values.len() - count..]))?;
        Ok(Flow::stop_if(self.heap == len))
    }

    fn rebuilds_from(&self) -> Option<(Values, u64)> {
        Some((Values::Grundy, 1))
    }

    fn rebuild(&mut self, stored: &Stored) -> Result<()> {
        stored.each_grundy(|values| {
            values.chunks(MOST_IN_SLAB).for_each(|it| self.accept(it));
            Ok(())
        })
    }
}

struct SubtractionRun<'a> {
    game: &'a Subtraction<'a>,
    /// The next heap to solve.
    heap: usize,
    /// The values of the heaps just below it.
    values: Vec<u32>,
    runs: Runs<'a>,
    /// The amounts that are followed heap by heap, and those that the banks serve.
    near: &'a [usize],
    far: &'a [usize],
    /// They are given up once the values outgrow them.
    planes: Option<Planes>,
    banks: Vec<Bank>,
    most_banks: usize,
    /// For each value, the last heap that had it as a near option.
    seen_at: Vec<usize>,
}

impl<'a> SubtractionRun<'a> {
    fn new(game: &'a Subtraction<'a>) -> Self {
        let (near, far) = game
            .singles
            .split_at(game.singles.partition_point(|&amount| amount < BLOCK));
        let spare = game.task.context.memory().saturating_sub(game.memory());
        Self {
            planes: game.runs.is_empty().then(Planes::default),
            game,
            heap: 0,
            values: Vec::with_capacity(game.held()),
            runs: Runs::new(&game.runs),
            near,
            far,
            banks: Vec::new(),
            most_banks: MOST_BANKS.min(spare as usize / Bank::bytes(game.held())),
            seen_at: Vec::new(),
        }
    }

    /// Takes the values of the next heaps as given.
    fn accept(&mut self, values: &[u32]) {
        self.forget();
        for &value in values {
            self.runs.advance(self.heap, &self.values);
            self.values.push(value);
            self.heap += 1;
        }
        self.extend_banks(values.len());
    }

    /// Drops the heaps that no move reaches, once they are half of those held.
    fn forget(&mut self) {
        let stale = self.values.len().saturating_sub(self.game.reach);
        if stale >= self.game.reach {
            self.values.drain(..stale);
            self.banks.iter_mut().for_each(|bank| bank.forget(stale));
        }
    }

    fn block(&mut self, count: usize, level: Level) {
        let (far, heaps) = (self.far, self.heap..self.heap + count);
        let last = self.game.task.board.max()[0] as usize;
        let gathered = |bank: &mut Bank| bank.offers(far, heaps.clone(), last, level);
        let amounts = self.banks.first().map_or(0, |it| it.work(far, &heaps));
        let offers: Vec<_> = match TASK_AMOUNTS / (amounts + 1) + 1 {
            share if share >= self.banks.len() => self.banks.iter_mut().map(gathered).collect(),
            share => (self.banks.par_iter_mut().with_min_len(share).map(gathered)).collect(),
        };
        let held = self.values.len();
        if let Some(planes) = (self.planes.as_mut()).filter(|_| self.heap >= self.game.least) {
            level.vectorise(Block {
                planes,
                amounts: self.near,
                offers: &offers,
                count,
                values: &mut self.values,
            });
            self.heap += self.values.len() - held;
            self.planes.take_if(|_| self.values.len() < held + count);
        }
        for lane in self.values.len() - held..count {
            let value = self.value(|word| {
                let banks = offers.iter().skip(8 * word).take(8);
                banks
                    .rev()
                    .fold(0, |bits, offers| bits << 8 | u64::from(offers[lane]))
            });
            self.values.push(value);
            self.heap += 1;
        }
        self.extend_banks(count);
    }

    /// The value of the next heap, given the words of its far options.
    #[inline(always)]
    fn value(&mut self, far: impl Fn(usize) -> u64) -> u32 {
        let heap = self.heap;
        self.runs.advance(heap, &self.values);
        if heap < self.game.least {
            return self.game.task.rules.misere.into();
        }
        let mut first_word = 0;
        for &amount in self.near.iter().take_while(|&&amount| amount <= heap) {
            match self.values[self.values.len() - amount] as usize {
                value @ ..64 => first_word |= 1 << value,
                value => {
                    if value >= self.seen_at.len() {
                        self.seen_at.resize(value + 1, 0);
                    }
                    self.seen_at[value] = heap;
                }
            }
        }
        self.runs.mex(
            |word| far(word) | if word == 0 { first_word } else { 0 },
            |value| self.seen_at.get(value as usize) == Some(&heap),
        )
    }

    /// Adds the last `count` values to the banks, or gives the banks up if they are too many.
    fn extend_banks(&mut self, count: usize) {
        if self.far.is_empty() {
            return;
        }
        let len = self.values.len();
        let values = &self.values[len - count..];
        let needed = values
            .iter()
            .fold(0, |most, &value| most.max(value as usize / 8 + 1));
        if needed > self.most_banks {
            (self.near, self.far, self.banks) = (&self.game.singles, &[], Vec::new());
            self.planes = None;
            return;
        }
        let new = || Bank::new(self.heap - count, self.game.held());
        self.banks.resize_with(needed.max(self.banks.len()), new);
        self.banks.iter_mut().for_each(|bank| bank.grow(len));
        for (place, value) in (len - count..).zip(values) {
            self.banks[*value as usize / 8].set(place, value % 8);
        }
    }
}
