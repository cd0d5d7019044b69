//! Rows that wait their turn.

use crate::error::Result;
use crate::table::Tape;

/// A queue of rows that is always full: each row is overwritten by the one that comes a lap later.
pub(super) struct RowQueue {
    pub words: Vec<u64>,
    /// Where the present row is.
    next: usize,
}

impl RowQueue {
    pub fn new(words: usize) -> Self {
        Self {
            words: vec![0; words],
            next: 0,
        }
    }

    pub fn exchange(&mut self, tape: &mut Tape<'_>) -> Result<()> {
        tape.one(&mut self.next)?;
        tape.slice(&mut self.words)
    }

    /// Goes to where it would be after passing so many words.
    pub fn seek(&mut self, words: u64) {
        self.next = words.checked_rem(self.words.len() as u64).unwrap_or(0) as usize;
    }

    /// How many words it can show before it wraps.
    #[inline(always)]
    pub fn room(&self) -> usize {
        // One that holds nothing is never asked.
        (self.words.len() - self.next)
            .wrapping_sub(1)
            .saturating_add(1)
    }

    #[inline(always)]
    pub fn rows(&mut self, len: usize) -> &mut [u64] {
        &mut self.words[self.next..][..len]
    }

    #[inline(always)]
    pub fn advance(&mut self, len: usize) {
        self.next += len;
        debug_assert!(self.next <= self.words.len(), "the queue holds whole rows");
        if self.next == self.words.len() {
            self.next = 0;
        }
    }
}
