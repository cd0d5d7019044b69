//! The moves that stay within a row.

use super::Move;
use crate::math::ones;
use crate::solve::jumps::{Settler, behind};

pub(super) struct Along {
    /// The least that any move takes, or `u64::MAX` if there is none.
    least: u64,
    /// Bit k is set if a move takes k.
    near: u64,
    jumps: Vec<u64>,
    /// Each ray's stride, and the positions that are P or reach one by it.
    rays: Vec<(u64, Vec<u64>)>,
    settler: Settler,
}

impl Along {
    pub fn new(moves: &[Move], words: usize) -> Self {
        let mut along = Self {
            least: moves.iter().map(Move::columns).min().unwrap_or(u64::MAX),
            near: 0,
            jumps: Vec::new(),
            rays: Vec::new(),
            settler: Settler::default(),
        };
        for it in moves {
            let take = it.columns();
            if it.ray {
                along.near |= repeated(1, take) - 1;
                along.rays.push((take, vec![0; words]));
            } else {
                along.near |= 1u64.unbounded_shl(take.min(64) as u32);
                along.jumps.push(take);
            }
        }
        along
    }

    pub fn least(&self) -> u64 {
        self.least
    }

    /// Turns the positions of a row that are N for other reasons into the row's P-positions.
    #[inline(always)]
    pub fn settle(&mut self, row: &mut [u64]) {
        if self.least == u64::MAX {
            row.iter_mut().for_each(|word| *word = !*word);
        } else if let [(1, _), ..] = self.rays[..] {
            keep_first_zero(row);
        } else {
            for index in 0..row.len() {
                row[index] = self.settle_word(&row[..index], row[index], 0);
            }
        }
    }

    /// The P-positions of the word after `done`, of which `wins` are known to be N, but for the `stops`.
    #[inline(always)]
    pub fn settle_word(&mut self, done: &[u64], mut wins: u64, stops: u64) -> u64 {
        let index = done.len();
        wins |= ones(stops).fold(stops, |all, stop| all | self.near << stop);
        for &take in &self.jumps {
            wins |= behind(done, take);
        }
        for (stride, reached) in &mut self.rays {
            reached[index] = repeated(behind(&reached[..index], *stride), *stride);
            wins |= reached[index];
        }
        if self.near != 0 {
            wins = !self.settler.settle(self.near, !wins)[0];
        }
        for (stride, reached) in &mut self.rays {
            reached[index] |= repeated(!wins | stops, *stride);
        }
        !wins | stops
    }
}

/// Leaves one bit set, the lowest that was clear.
#[inline(always)]
fn keep_first_zero(row: &mut [u64]) {
    let is_full = |words: &&[u64; 16]| words.iter().fold(!0, |all, word| all & word) == !0;
    let skipped = 16 * row.as_chunks().0.iter().take_while(is_full).count();
    let first = (skipped..row.len()).find(|&index| row[index] != !0);
    let first = first.map(|index| (index, !row[index] & (row[index] + 1)));
    row.fill(0);
    if let Some((index, bit)) = first {
        row[index] = bit;
    }
}

/// `bits`, and their copies at every multiple of `stride` above.
#[inline(always)]
fn repeated(mut bits: u64, mut stride: u64) -> u64 {
    while stride < 64 {
        bits |= bits << stride;
        stride *= 2;
    }
    bits
}
