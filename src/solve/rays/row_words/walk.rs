//! The walk down the rows of a layer.

use bytemuck::cast_slice;

use super::RowWords;
use super::across::Across;
use super::along::Along;
use super::queue::RowQueue;
use crate::error::Result;
use crate::game::Board;
use crate::simd::Level;
use crate::solve::rays::convex::{Convex, bits_of, low_bits};
use crate::table::Tape;

pub(super) struct Walk<'a> {
    board: &'a Board,
    holes: &'a [Convex],
    stops: &'a [Convex],
    misere: bool,
    level: Level,
    /// The first position of the next row.
    start: Vec<u64>,
    along: Along,
    across: Vec<Across>,
    spare: Vec<u64>,
    /// The positions of the row that are P since play stops there. It is clear between rows.
    stopped: Vec<u64>,
}

impl<'a> Walk<'a> {
    pub fn new(kernel: &'a RowWords<'a>) -> Self {
        let (board, words) = (kernel.task.board, kernel.words as usize);
        let near = |it| RowQueue::new(kernel.span(it).1 as usize * words);
        Self {
            board,
            holes: &kernel.holes,
            stops: &kernel.stops,
            misere: kernel.task.rules.misere,
            level: kernel.task.context.level(),
            start: vec![0; board.heaps()],
            along: Along::new(&kernel.along, words),
            across: (kernel.across.iter().map(|it| Across::new(it, near(it)))).collect(),
            spare: vec![0; words],
            stopped: vec![0; words],
        }
    }

    /// Goes to a row. The queues stay as they are, which is right for the first row of any layer:
    /// no move that is possible there uses them.
    pub fn go_to(&mut self, row: u64) {
        self.start = self.board.position(row * self.board.row_len());
    }

    pub fn exchange(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        self.across
            .iter_mut()
            .try_for_each(|it| it.near.exchange(tape))
    }

    /// Fills `slab` with the next rows. `far` has each move's queue of layers.
    pub fn solve(&mut self, far: &mut [RowQueue], slab: &mut [u64]) {
        self.level.run(
            #[inline(always)]
            || match self.spare.len() {
                // Many heaps make short rows, whose loops then vanish.
                1 => self.solve_rows(far, slab, 1),
                words => self.solve_rows(far, slab, words),
            },
        );
    }

    #[inline(always)]
    fn solve_rows(&mut self, far: &mut [RowQueue], slab: &mut [u64], words: usize) {
        for row in slab.chunks_exact_mut(words) {
            row.fill(0);
            let mut first_with_move = self.along.least();
            for (across, far) in self.across.iter_mut().zip(&mut *far) {
                if across.is_possible(&self.start) {
                    across.mark_wins(far, row);
                    first_with_move = first_with_move.min(across.columns());
                }
            }
            if self.misere {
                for (word, first) in row.iter_mut().zip((0..first_with_move).step_by(64)) {
                    *word |= low_bits(first_with_move - first);
                }
            }
            mark(self.holes, &self.start, row);
            if self.misere {
                mark(self.stops, &self.start, row);
            }
            if !self.misere && mark(self.stops, &self.start, &mut self.stopped) {
                self.spare.fill(0);
                mark(self.holes, &self.start, &mut self.spare);
                for index in 0..words {
                    let stops = std::mem::take(&mut self.stopped[index]) & !self.spare[index];
                    row[index] = self.along.settle_word(&row[..index], row[index], stops);
                }
            } else {
                self.along.settle(row);
            }
            self.pass(far, row);
        }
    }

    /// Moves on from a row with these P-positions.
    #[inline(always)]
    pub fn pass(&mut self, far: &mut [RowQueue], row: &[u64]) {
        for (across, far) in self.across.iter_mut().zip(far) {
            across.pass(far, &self.start, row, &mut self.spare[..row.len()]);
        }
        self.board
            .advance(&mut self.start[..self.board.heaps() - 1]);
    }
}

/// Sets the bits of the row from `start` that lie in one of `cases`, and says whether there are any.
#[inline(always)]
fn mark(cases: &[Convex], start: &[u64], row: &mut [u64]) -> bool {
    let mut has_some = false;
    for case in cases {
        let columns = case.columns(cast_slice(start), 64 * row.len() as i64);
        for word in columns.start / 64..(columns.end + 63) / 64 {
            row[word as usize] |= bits_of(&columns, 64 * word);
        }
        has_some |= !columns.is_empty();
    }
    has_some
}
