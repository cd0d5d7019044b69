//! One layer: the positions with one first heap. It has a piece for each size of the second, and
//! no option lies in a later piece of any layer. So the next layer can follow a piece behind.

use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use bytemuck::Zeroable;
use smallvec::SmallVec;

use super::block::Sets;
use super::cut::{Cut, Tables};
use super::kind::Kind;
use super::order::Order;
use super::{Layers, Moves, PIECE_HEAPS, Tails, affine};
use crate::error::Result;
use crate::game::Board;
use crate::solve::Outlet;
use crate::solve::pipeline::{FINISHED, Stage};

/// About how many values are pushed at a time: few enough to stay in cache.
const SLAB: usize = 1 << 15;

/// The sizes of the first two heaps.
pub(super) type Piece = [i32; PIECE_HEAPS];

/// The pieces of the last few layers. No thread waits for their locks, since the pipeline keeps them apart.
pub(super) struct Ring<C>(Vec<Vec<RwLock<Vec<C>>>>);

impl<C> Ring<C> {
    pub fn new(order: &Order, layers: usize) -> Self {
        let layer = |_| (0..=*order.sizes(&[i32::MAX]).end()).map(|_| RwLock::default());
        Self((0..layers).map(layer).map(Vec::from_iter).collect())
    }

    fn slot(&self, [first, second]: Piece) -> &RwLock<Vec<C>> {
        &self.0[first as usize % self.0.len()][second as usize]
    }

    pub fn read(&self, piece: Piece) -> RwLockReadGuard<'_, Vec<C>> {
        (self.slot(piece).read()).unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self, piece: Piece) -> RwLockWriteGuard<'_, Vec<C>> {
        (self.slot(piece).write()).unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Layer<'a, K: Kind> {
    run: &'a Layers<'a, K>,
    next: Piece,
    sets: Sets,
    room: affine::Room,
}

impl<'a, K: Kind> Layer<'a, K> {
    pub fn new(run: &'a Layers<'a, K>) -> Self {
        Self {
            run,
            next: [0; _],
            sets: Sets::default(),
            room: affine::Room::default(),
        }
    }

    /// Fills the `cells` of the next piece, if the moves are jumps.
    fn jump(&mut self, cuts: &[Cut], cells: &mut [K::Cell]) -> Result<()> {
        let (Layers { kernel, ring, .. }, [first, second]) = (self.run, self.next);
        let below = |size: i32| (0..=kernel.reach).map(move |it| size - it);
        let pieces = below(first).flat_map(|it| below(second).map(move |other| [it, other]));
        let read = |it: Piece| (it != self.next && it[0] >= 0 && it[1] >= 0).then(|| ring.read(it));
        let earlier = Vec::from_iter(pieces.map(read));
        let earlier = earlier
            .iter()
            .map(|it| it.as_ref().map_or(&[][..], |it| it));
        let mut solver = Solver {
            run: self.run,
            cuts,
            earlier: earlier.collect(),
            cells,
            solved: 0,
            head: self.next.into(),
            sets: &mut self.sets,
        };
        solver.all()
    }

    pub fn push(&self, out: &mut Outlet<'_>) -> Result<()> {
        let (
            Layers {
                kernel, kind, ring, ..
            },
            first,
        ) = (self.run, self.next[0]);
        kernel.order.sizes(&[first]).try_for_each(|second| {
            let piece = ring.read([first, second]);
            piece.chunks(SLAB).try_for_each(|it| kind.push(it, out))
        })
    }
}

impl<K: Kind> Stage for Layer<'_, K> {
    fn begin(&mut self, index: u64) {
        let first = index as i32;
        self.next = [first, *self.run.kernel.order.sizes(&[first]).start()];
    }

    fn needs(&self) -> i64 {
        self.next[1].into()
    }

    fn advance(&mut self) -> Result<i64> {
        let (run @ Layers { kernel, ring, .. }, [first, second]) = (self.run, self.next);
        let mut cells = ring.write(self.next);
        cells.resize(kernel.order.tails(PIECE_HEAPS, second), K::Cell::zeroed());
        match &kernel.moves {
            Moves::Jumps(cuts) => self.jump(cuts, &mut cells)?,
            Moves::Affine(moves) => affine::Solver {
                moves,
                tables: &run.tables[0],
                order: &kernel.order,
                ring,
                kind: run.kind,
                context: kernel.task.context,
                cells: &mut cells,
                solved: 0,
                room: &mut self.room,
            }
            .all(&mut self.next.into())?,
        }
        self.next[1] += 1;
        let is_last = second == *kernel.order.sizes(&[first]).end();
        Ok(if is_last { FINISHED } else { second.into() })
    }
}

/// Fills the `cells` of one piece.
struct Solver<'a, K: Kind> {
    run: &'a Layers<'a, K>,
    cuts: &'a [Cut],
    /// The pieces within reach, by how much less each of their heaps is.
    earlier: Vec<&'a [K::Cell]>,
    cells: &'a mut [K::Cell],
    solved: usize,
    head: Vec<i32>,
    sets: &'a mut Sets,
}

impl<K: Kind> Solver<'_, K> {
    /// Solves all the positions that begin with the head.
    fn all(&mut self) -> Result<()> {
        let (
            Tails {
                task, order, reach, ..
            },
            cuts,
        ) = (self.run.kernel, self.cuts);
        let (heap, last) = (self.head.len(), self.head[self.head.len() - 1]);
        let mut apart = 0;
        if let Some(cut) = heap.checked_sub(cuts[0].head) {
            task.context.proceed()?;
            apart = order.tails(heap, last - reach);
            if apart > 0 {
                task.context.level().run(
                    #[inline(always)]
                    || self.block(&cuts[cut], &self.run.tables[cut], apart),
                );
            }
        }
        if heap < task.rules.heaps {
            let sizes = order.sizes(&self.head);
            for size in sizes.filter(|&it| order.place(heap, &[it]) >= apart) {
                self.head.push(size);
                self.all()?;
                self.head.pop();
            }
        }
        Ok(())
    }

    /// Solves the next `len` positions, whose tails lie apart from the head.
    #[inline(always)]
    fn block(&mut self, cut: &Cut, tables: &Tables, len: usize) {
        let Tails { order, reach, .. } = self.run.kernel;
        let (solved, cells) = self.cells.split_at_mut(self.solved);
        let (mut blocks, left) = (
            SmallVec::<[_; 64]>::new(),
            &mut [0; Board::MAX_HEAPS][..cut.head],
        );
        for take in &cut.takes {
            let mut block = &[][..];
            if order.jump(0, &self.head, take, left) {
                let piece = match (self.head[0] - left[0]) * (reach + 1) + self.head[1] - left[1] {
                    0 => &*solved,
                    other => self.earlier[other as usize],
                };
                block = &piece[order.place(PIECE_HEAPS, &left[PIECE_HEAPS..])..][..len];
            }
            blocks.push(block);
        }
        self.sets
            .solve(self.run.kind, (cut, tables), &blocks, &mut cells[..len]);
        self.solved += len;
    }
}
