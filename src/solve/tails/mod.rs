//! Jumps on falling heaps, as in slow Nim, with no box around the positions.
//!
//! Cut a position into a *head*, its first heaps, and a *tail*. The tails of one head are a block of
//! the table, in an order that is the same for every head. If a tail lies further below its head than
//! any jump takes from a heap, the two move and are sorted apart. So one step serves the head of a whole
//! block, vectors join the blocks that it leads to, and a table says where each tail goes in those.
//! The few tails that lie closer give their first heap to the head, and are treated alike.
//!
//! Time: for each position, a step for each way that a tail can move. Threads take a layer each, one behind another.
//! Memory: the last few layers, and the tables.

mod block;
mod cut;
mod kind;
mod layer;
mod order;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use crate::error::Result;
use crate::shape::Shape;
use crate::solve::length::Ranks;
use crate::solve::{Kernel, Outlet, Run, Task, pipeline};
use crate::table::{Flow, Tape, Values};
use cut::{Cut, Tables};
use kind::{Kind, Nimbers};
use layer::{Layer, Ring};
use order::Order;

/// With fewer heaps the box is not much larger, and its rows are long.
const FEWEST_HEAPS: usize = 4;
/// A piece of a layer has one size of each of so many heaps. No head is shorter.
const PIECE_HEAPS: usize = 2;
/// Where a jump takes more from a heap, few tails lie far enough below their heads.
const LONGEST_JUMP: u64 = 16;
/// Each is kept for every length of head.
const MOST_JUMPS: usize = 1 << 10;
/// The nanoseconds to find a piece that is within reach of another, and the bytes of a piece beside its cells.
const PIECE_WORK: f64 = 11.0;
const PIECE_BYTES: u64 = 64;
/// A layer with fewer positions is not worth sharing out.
const LEAST_SHARED: usize = 1 << 14;

/// A kernel whose slabs are packed, for a board that has an index.
pub(super) fn plan<'a>(task: Task<'a>, shape: &Shape<'_>) -> Option<Box<dyn Kernel + 'a>> {
    Some(Box::new(Tails::new(task, shape, LEAST_SHARED)?))
}

struct Tails<'a> {
    task: Task<'a>,
    order: Order,
    /// From the shortest head to the whole position.
    cuts: Vec<Cut>,
    /// The most that a jump takes from one heap.
    reach: i32,
    /// The layers that are being solved or pushed at one time.
    in_flight: usize,
}

impl<'a> Tails<'a> {
    fn new(task: Task<'a>, shape: &Shape<'_>, least_shared: usize) -> Option<Self> {
        let mut kernel = Self::with_every_cut(task, shape, least_shared)?;
        let work = |first: usize| kernel.work_of(&kernel.cuts[first..]);
        let first = (0..kernel.cuts.len()).min_by(|&a, &b| work(a).total_cmp(&work(b)))?;
        kernel.cuts.drain(..first);
        while kernel.in_flight > 1 && kernel.memory() > task.context.memory() {
            kernel.in_flight -= 1;
        }
        Some(kernel)
    }

    fn with_every_cut(task: Task<'a>, shape: &Shape<'_>, least_shared: usize) -> Option<Self> {
        let (rules, threads) = (task.rules, task.context.threads());
        (rules.heaps >= FEWEST_HEAPS).then_some(())?;
        let (staircase, takes) = shape.falling_jumps(task.board)?;
        let reach = *takes.iter().flatten().max()?;
        let most_jumps = match task.values {
            Values::Grundy => Nimbers::LARGEST,
            _ => MOST_JUMPS,
        };
        (reach <= LONGEST_JUMP && takes.len() <= most_jumps).then_some(())?;
        let order = Order::new(&staircase, !rules.unordered.is_empty())?;
        let is_shared = threads > 1 && order.tails(1, i32::MAX) >= least_shared;
        Some(Self {
            task,
            order,
            cuts: Vec::from_iter((PIECE_HEAPS..=rules.heaps).map(|it| Cut::new(it, &takes))),
            reach: reach as i32,
            in_flight: if is_shared { threads + 1 } else { 1 },
        })
    }

    /// The work with these `cuts`, of which the first has the shortest head.
    fn work_of(&self, cuts: &[Cut]) -> f64 {
        let (order, mut blocks) = (&self.order, f64::INFINITY);
        let positions = order.tails(0, i32::MAX) as f64;
        let heads = cuts.iter().map(|cut| {
            blocks = order.heads(cut.head).min(blocks * f64::from(self.reach));
            blocks * cut.work_of_head() + cut.work_of_tables(order)
        });
        let pieces = order.heads(PIECE_HEAPS) * f64::from(self.reach + 1).powi(PIECE_HEAPS as i32);
        heads.sum::<f64>() + positions * cuts[0].work_of_tail() + pieces * PIECE_WORK
    }

    fn layer_bytes(&self) -> u64 {
        let cell = if self.task.values.is_length() { 4 } else { 1 };
        let pieces = *self.order.sizes(&[i32::MAX]).end() as u64 + 1;
        cell * self.order.tails(1, i32::MAX) as u64 + PIECE_BYTES * pieces
    }
}

impl Kernel for Tails<'_> {
    fn name(&self) -> &'static str {
        "tails"
    }

    fn gives(&self) -> &'static [Values] {
        Values::ACYCLIC
    }

    fn memory(&self) -> u64 {
        let (order, in_flight) = (&self.order, self.in_flight as u64);
        // A vector may be half empty. Each layer in flight has two sets for each tail of a block.
        let entries = self.cuts.iter().map(|it| it.entries(order)).sum::<u64>();
        let sets = 2 * in_flight * order.tails(self.cuts[0].head, i32::MAX) as u64;
        let layers = self
            .layer_bytes()
            .saturating_mul(self.reach as u64 + in_flight);
        layers.saturating_add(2 * 4 * (entries + sets))
    }

    fn state(&self) -> u64 {
        self.layer_bytes().saturating_mul(self.reach as u64)
    }

    fn work(&self) -> f64 {
        self.work_of(&self.cuts)
    }

    fn start(&self) -> Box<dyn Run + '_> {
        match Ranks::of(self.task) {
            Some(ranks) => Box::new(Layers::new(self, ranks)),
            None => Box::new(Layers::new(self, Nimbers::of(self.task))),
        }
    }
}

struct Layers<'a, K: Kind> {
    kernel: &'a Tails<'a>,
    kind: K,
    /// Those of each cut.
    tables: Vec<Tables>,
    ring: Ring<K::Cell>,
    /// The size of the first heap in the next layer.
    next: u64,
}

impl<'a, K: Kind> Layers<'a, K> {
    fn new(kernel: &'a Tails<'a>, kind: K) -> Self {
        let order = &kernel.order;
        Self {
            kernel,
            kind,
            tables: Vec::from_iter(kernel.cuts.iter().map(|it| it.tables(order))),
            ring: Ring::new(order, kernel.reach as usize + kernel.in_flight),
            next: *order.sizes(&[]).start() as u64,
        }
    }

    /// The layers that the next has options in.
    fn needed(&self) -> RangeInclusive<i32> {
        let (next, first) = (self.next as i32, *self.kernel.order.sizes(&[]).start());
        first.max(next - self.kernel.reach)..=next - 1
    }
}

impl<K: Kind> Run for Layers<'_, K> {
    fn advance(&mut self, out: &mut Outlet<'_>) -> Result<Flow> {
        let end = *self.kernel.order.sizes(&[]).end() as u64 + 1;
        let mut layers = Vec::from_iter((0..self.kernel.in_flight).map(|_| Layer::new(self)));
        let push = |layer: &mut Layer<'_, K>| layer.push(out).map(|()| out.flow());
        self.next = pipeline::run(&mut layers, self.next..end, push)?;
        Ok(Flow::stop_if(self.next == end))
    }

    fn state(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        tape.one(&mut self.next)?;
        self.needed().try_for_each(|first| {
            let mut seconds = self.kernel.order.sizes(&[first]);
            seconds.try_for_each(|second| tape.vec(&mut self.ring.write([first, second])))
        })
    }
}
