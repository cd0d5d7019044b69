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

/// Short rows are taken about so many words at a time.
const BATCH_WORDS: usize = 256;

pub(super) struct Walk<'a> {
    board: &'a Board,
    holes: &'a [Convex],
    stops: &'a [Convex],
    misere: bool,
    level: Level,
    /// The first position of the next row.
    start: Vec<u64>,
    along: Along,
    /// The first so many are `short`, and go row by row. The others serve a batch of rows at once.
    across: Vec<Across>,
    short: usize,
    /// The rows at the start of each plane that lack some move.
    uneven: u64,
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
            short: kernel.across.partition_point(|it| kernel.is_short(it)),
            uneven: (kernel.across.iter().map(|it| it.takes[board.heaps() - 2])).fold(0, u64::max),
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
    fn solve_rows(&mut self, far: &mut [RowQueue], mut slab: &mut [u64], words: usize) {
        let (short, long) = far.split_at_mut(self.short);
        while !slab.is_empty() {
            let rows;
            (rows, slab) = slab.split_at_mut(self.batch(long, words).min(slab.len()));
            rows.fill(0);
            let first_with_move = self.look();
            for (across, far) in self.across[self.short..].iter_mut().zip(&mut *long) {
                across.mark_wins(far, rows);
            }
            for row in rows.chunks_exact_mut(words) {
                for (across, far) in self.across.iter_mut().zip(&mut *short) {
                    across.mark_wins(far, row);
                }
                self.settle(row, first_with_move);
                self.step(short, row);
            }
            for (across, far) in self.across[self.short..].iter_mut().zip(&mut *long) {
                across.pass(far, (rows, words), &mut self.spare);
            }
        }
    }

    /// The words of the next rows that have the same moves, and that no `long` move leads between.
    #[inline(always)]
    fn batch(&self, long: &[RowQueue], words: usize) -> usize {
        let heap = self.board.heaps() - 2;
        if self.start[heap] < self.uneven || 2 * words > BATCH_WORDS {
            return words;
        }
        let rows =
            (self.board.max()[heap] + 1 - self.start[heap]).min((BATCH_WORDS / words) as u64);
        let queues = self.across[self.short..]
            .iter()
            .map(|it| &it.near)
            .chain(long);
        queues
            .map(RowQueue::room)
            .fold(rows as usize * words, usize::min)
    }

    /// Finds the moves of the next row, and gives its first column that has one.
    #[inline(always)]
    fn look(&mut self) -> u64 {
        let firsts = self.across.iter_mut().map(|it| it.look(&self.start));
        firsts.fold(self.along.least(), u64::min)
    }

    /// Turns the positions of the next row that win by a move to an earlier one into its P-positions.
    #[inline(always)]
    fn settle(&mut self, row: &mut [u64], first_with_move: u64) {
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
            for index in 0..row.len() {
                let stops = std::mem::take(&mut self.stopped[index]) & !self.spare[index];
                row[index] = self.along.settle_word(&row[..index], row[index], stops);
            }
        } else {
            self.along.settle(row);
        }
    }

    /// Moves on from a row with these P-positions.
    #[inline(always)]
    pub fn pass(&mut self, far: &mut [RowQueue], row: &[u64]) {
        self.look();
        self.step(far, row);
    }

    /// The same for the moves whose queues are in `far`, once they are found.
    #[inline(always)]
    fn step(&mut self, far: &mut [RowQueue], row: &[u64]) {
        for (across, far) in self.across.iter_mut().zip(far) {
            across.pass(far, (row, row.len()), &mut self.spare[..row.len()]);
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
