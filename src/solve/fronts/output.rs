//! Carries P-positions to the table: as a list, or as bits among zeros.

use crate::error::Result;
use crate::solve::{Outlet, Task};
use crate::table::{Index, Slab, Tape, Values};

/// About how many numbers are pushed at a time: few enough to stay in cache.
const SLAB: usize = 1 << 14;

pub(super) struct Output<'a> {
    task: Task<'a>,
    index: Option<&'a Index>,
    /// Coordinates or words of outcomes that are still to push, and how many words have been.
    waiting: Vec<u64>,
    pushed: u64,
}

impl<'a> Output<'a> {
    pub fn new(task: Task<'a>, index: Option<&'a Index>) -> Self {
        Self {
            task,
            index,
            waiting: Vec::new(),
            pushed: 0,
        }
    }

    /// Adds the P-positions that begin with `prefix` and have these `ends`.
    pub fn add(&mut self, prefix: &[u64], ends: &[[u32; 2]], out: &mut Outlet<'_>) -> Result<()> {
        let (start, heaps) = (self.waiting.len(), prefix.len() + 2);
        if self.task.values == Values::PList {
            self.waiting.resize(start + heaps * ends.len(), 0);
            let columns = &mut self.waiting[start..];
            for (heap, &size) in prefix.iter().enumerate() {
                columns
                    .chunks_exact_mut(heaps)
                    .for_each(|it| it[heap] = size);
            }
            for (position, end) in columns.chunks_exact_mut(heaps).zip(ends) {
                position[heaps - 2..].copy_from_slice(&end.map(u64::from));
            }
            return match self.waiting.len() < SLAB {
                true => Ok(()),
                false => self.flush(false, out),
            };
        }
        let (board, mut position) = (self.task.board, [prefix, &[0; 2]].concat());
        for end in ends {
            position[heaps - 2..].copy_from_slice(&end.map(u64::from));
            let bit = match self.index {
                Some(index) => index.place(&position).unwrap_or_default(),
                None => board.index(&position[..heaps - 1]) * self.padded_row() + u64::from(end[1]),
            };
            self.reach(bit / 64 + 1, out)?;
            self.waiting[(bit / 64 - self.pushed) as usize] |= 1 << (bit % 64);
        }
        Ok(())
    }

    fn padded_row(&self) -> u64 {
        self.task.board.row_len().next_multiple_of(64)
    }

    /// Adds words of zeros until there are `words` in all. The last one is not pushed.
    fn reach(&mut self, words: u64, out: &mut Outlet<'_>) -> Result<()> {
        while words - self.pushed > SLAB as u64 {
            self.waiting.resize(SLAB, 0);
            out.push(Slab::Outcomes(&self.waiting))?;
            self.waiting.clear();
            self.pushed += SLAB as u64;
        }
        self.waiting.resize((words - self.pushed) as usize, 0);
        Ok(())
    }

    /// Pushes what a list has waiting, and at the end of the board all the outcomes.
    pub fn flush(&mut self, is_done: bool, out: &mut Outlet<'_>) -> Result<()> {
        if self.task.values == Values::PList {
            out.push(Slab::Positions(&self.waiting))?;
            self.waiting.clear();
        } else if is_done {
            let dense = || self.task.board.rows() * self.padded_row();
            self.reach(self.index.map_or_else(dense, Index::len).div_ceil(64), out)?;
            out.push(Slab::Outcomes(&self.waiting))?;
        }
        Ok(())
    }

    pub fn exchange(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        tape.one(&mut self.pushed)?;
        tape.vec(&mut self.waiting)
    }
}
