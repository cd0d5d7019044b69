//! Jumps or a few affine moves on falling heaps, as in slow Nim, with no box around the positions.
//!
//! Cut a position into a *head*, its first heaps, and a *tail*. The tails of one head are a block of
//! the table, in an order that is the same for every head. If a tail lies further below its head than
//! any jump takes from a heap, the two move and are sorted apart. So one step serves the head of a whole
//! block, vectors join the blocks that it leads to, and a table says where each tail goes in those.
//! The few tails that lie closer give their first heap to the head, and are treated alike.
//! Other moves are cut in the same way, if they are [`affine`].
//!
//! Time: for each position, a step for each way that a tail can move. Threads take a layer each, one behind another,
//! unless a move lowers the first heap and may raise the second.
//! Memory: the layers that moves lead to, and the tables.

mod affine;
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
use affine::AffineMoves;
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
/// The bytes of a piece beside its cells.
const PIECE_BYTES: u64 = 64;
/// A layer with fewer positions is not worth sharing out.
const LEAST_SHARED: usize = 1 << 14;

/// A kernel for jumps, whose slabs are packed, for a board that has an index.
pub(super) fn plan<'a>(task: Task<'a>, shape: &Shape<'_>) -> Option<Box<dyn Kernel + 'a>> {
    let mut kernel = Tails::jumps(task, shape)?;
    if let Moves::Jumps(cuts) = &mut kernel.moves {
        let work = |first: usize| cut::work(&cuts[first..], &kernel.order, kernel.reach);
        let first = (0..cuts.len()).min_by(|&a, &b| work(a).total_cmp(&work(b)))?;
        cuts.drain(..first);
    }
    Some(Box::new(kernel.shared(LEAST_SHARED)))
}

/// The same for affine moves. Reading those takes as long as planning a sweep.
pub(super) fn plan_affine<'a>(task: Task<'a>, shape: &Shape<'_>) -> Option<Box<dyn Kernel + 'a>> {
    // With no tail a block is one position, and a sweep is several times as quick.
    let kernel = Tails::affine(task, shape, PIECE_HEAPS..=task.rules.heaps - 1)?;
    Some(Box::new(kernel.shared(LEAST_SHARED)))
}

struct Tails<'a> {
    task: Task<'a>,
    order: Order,
    moves: Moves,
    /// The most that a move takes from the first heap, or a jump from any.
    reach: i32,
    /// The layers that are being solved or pushed at one time. At first it is as many as the moves allow.
    in_flight: usize,
}

enum Moves {
    /// From the shortest head to the whole position.
    Jumps(Vec<Cut>),
    Affine(AffineMoves),
}

impl<'a> Tails<'a> {
    /// One with every cut.
    fn jumps(task: Task<'a>, shape: &Shape<'_>) -> Option<Self> {
        (task.rules.heaps >= FEWEST_HEAPS).then_some(())?;
        let (staircase, takes) = shape.falling_jumps(task.board)?;
        let reach = *takes.iter().flatten().max()?;
        let most_jumps = match task.values {
            Values::Grundy => Nimbers::LARGEST,
            _ => MOST_JUMPS,
        };
        (reach <= LONGEST_JUMP && takes.len() <= most_jumps).then_some(())?;
        let cuts = (PIECE_HEAPS..=task.rules.heaps).map(|it| Cut::new(it, &takes));
        Some(Self {
            task,
            order: Order::new(&staircase, !task.rules.unordered.is_empty())?,
            moves: Moves::Jumps(cuts.collect()),
            reach: reach as i32,
            in_flight: usize::MAX,
        })
    }

    /// One with the best of these lengths of `heads`.
    fn affine(task: Task<'a>, shape: &Shape<'_>, heads: RangeInclusive<usize>) -> Option<Self> {
        (task.rules.heaps >= FEWEST_HEAPS).then_some(())?;
        let order = Order::new(&shape.staircase(task.board)?, false)?;
        let game = shape.patches(task.board).ok()?;
        let all = game.affine_moves(task.board)?;
        // A place in a piece must fit an entry.
        i32::try_from(order.tails(PIECE_HEAPS, i32::MAX)).ok()?;
        let cuts = heads.filter_map(|head| AffineMoves::new(&all, head));
        let moves = cuts.min_by(|a, b| a.work(&order).total_cmp(&b.work(&order)))?;
        Some(Self {
            task,
            moves: Moves::Affine(moves),
            reach: all.iter().map(|it| it.reach).max()?.try_into().ok()?,
            order,
            in_flight: if game.never_raises(1, true) {
                usize::MAX
            } else {
                1
            },
        })
    }

    /// The same with the layers in flight that suit the threads and the memory, if a layer has the `least` positions.
    fn shared(mut self, least: usize) -> Self {
        let context = self.task.context;
        let is_shared = context.threads() > 1 && self.order.tails(1, i32::MAX) >= least;
        self.in_flight = (self.in_flight).min(if is_shared { context.threads() + 1 } else { 1 });
        while self.in_flight > 1 && self.memory() > context.memory() {
            self.in_flight -= 1;
        }
        self
    }

    /// Those of the last so many `layers`, which are the largest.
    fn bytes(&self, layers: usize) -> u64 {
        let (order, cell) = (
            &self.order,
            if self.task.values.is_length() { 4 } else { 1 },
        );
        let sizes = order.sizes(&[]).rev().take(layers);
        let cells: u64 = sizes.map(|it| order.tails(1, it) as u64).sum();
        let pieces = *order.sizes(&[i32::MAX]).end() as u64 + 1;
        (cells.saturating_mul(cell)).saturating_add(PIECE_BYTES * pieces * layers as u64)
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
        let [entries, tails] = match &self.moves {
            Moves::Jumps(cuts) => [
                cuts.iter().map(|it| it.entries(order)).sum(),
                order.tails(cuts[0].head, i32::MAX) as u64,
            ],
            Moves::Affine(moves) => moves.sizes(order),
        };
        // A vector may be half empty. Each layer in flight has up to three words for each tail of a block.
        let layers = self.bytes(self.reach as usize + self.in_flight);
        layers.saturating_add(2 * 4 * (entries + 3 * in_flight * tails))
    }

    fn state(&self) -> u64 {
        self.bytes(self.reach as usize)
    }

    fn work(&self) -> f64 {
        match &self.moves {
            Moves::Jumps(cuts) => cut::work(cuts, &self.order, self.reach),
            Moves::Affine(moves) => moves.work(&self.order),
        }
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
            tables: match &kernel.moves {
                Moves::Jumps(cuts) => cuts.iter().map(|it| it.tables(order)).collect(),
                Moves::Affine(moves) => vec![moves.tables(order)],
            },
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
