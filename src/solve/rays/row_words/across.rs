//! A move that leads from one row to an earlier one.
//!
//! For each row to come it keeps the positions from which it reaches a P-position. They wait in a
//! queue as long as the move, so a row finds its own where the row it leads to left it. So that layers
//! can be cut into parts, that is two queues: one of whole layers, which each part has its share of,
//! and one of the rows that are left over, which travels with the layer.

use super::Move;
use super::queue::RowQueue;

pub(super) struct Across {
    /// Each heap but the last that the move lowers, and by how much.
    lowers: Vec<(usize, u64)>,
    columns: u64,
    ray: bool,
    /// Whether the heaps before the last are large enough for it, in the rows at hand.
    is_possible: bool,
    /// The queue of rows.
    pub near: RowQueue,
}

impl Across {
    pub fn new(it: &Move, near: RowQueue) -> Self {
        let outer = it.takes[..it.takes.len() - 1].iter().copied().enumerate();
        Self {
            lowers: outer.filter(|(_, take)| *take > 0).collect(),
            columns: it.columns(),
            ray: it.ray,
            is_possible: false,
            near,
        }
    }

    /// Gets ready for rows like that at `prefix`, and gives their first column that has the move.
    #[inline(always)]
    pub fn look(&mut self, prefix: &[u64]) -> u64 {
        self.is_possible = self.lowers.iter().all(|&(heap, take)| prefix[heap] >= take);
        if self.is_possible {
            self.columns
        } else {
            u64::MAX
        }
    }

    /// Adds to the next `rows` the positions that the move wins from.
    #[inline(always)]
    pub fn mark_wins(&mut self, far: &mut RowQueue, rows: &mut [u64]) {
        if self.is_possible {
            let queue = if far.words.is_empty() {
                &mut self.near
            } else {
                far
            };
            let wins = queue.rows(rows.len());
            rows.iter_mut()
                .zip(wins)
                .for_each(|(word, wins)| *word |= *wins);
        }
    }

    /// Moves on from some `rows` of so many `words`, which have these P-positions.
    #[inline(always)]
    pub fn pass(&mut self, far: &mut RowQueue, (rows, words): (&[u64], usize), spare: &mut [u64]) {
        let kept = if self.ray && self.is_possible { !0 } else { 0 };
        let (queue, delay) = match (far.words.is_empty(), self.near.words.is_empty()) {
            (true, _) => (&mut self.near, None),
            (false, true) => (far, None),
            (false, false) => (far, Some(&mut self.near)),
        };
        let wins = queue.rows(rows.len());
        if self.columns == 0 || words == 1 {
            let by = if words == 1 { self.columns } else { 0 };
            for (wins, word) in wins.iter_mut().zip(rows) {
                *wins = (*wins & kept | word) << by;
            }
        } else {
            for (wins, row) in wins.chunks_exact_mut(words).zip(rows.chunks_exact(words)) {
                for ((both, wins), word) in spare.iter_mut().zip(&*wins).zip(row) {
                    *both = wins & kept | word;
                }
                shift_up(spare, self.columns, wins);
            }
        }
        if let Some(delay) = delay {
            wins.swap_with_slice(delay.rows(rows.len()));
            delay.advance(rows.len());
        }
        queue.advance(rows.len());
    }
}

/// Shifts by fewer bits than there are. The target's words below the shift are left as they are.
#[inline(always)]
fn shift_up(source: &[u64], by: u64, target: &mut [u64]) {
    let (target, bits) = (&mut target[(by / 64) as usize..], by % 64);
    target[0] = source[0] << bits;
    for ((word, high), low) in target[1..].iter_mut().zip(&source[1..]).zip(source) {
        *word = high << bits | low >> 1 >> (63 - bits);
    }
}
