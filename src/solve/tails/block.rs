//! Solves a block, given the blocks that its head can move to.

use super::cut::{Cut, Tables, WAYS_AT_ONCE};
use super::kind::Kind;

#[derive(Default)]
pub(super) struct Sets {
    /// For each tail, its options in other blocks.
    options: Vec<u32>,
    /// What a table leads to: the empty set, and then one for each tail.
    found: Vec<u32>,
}

impl Sets {
    /// Each of the `blocks` is as long as `cells`, or empty if its head does not exist.
    #[inline(always)]
    pub fn solve<K: Kind>(
        &mut self,
        kind: K,
        (cut, tables): (&Cut, &Tables),
        blocks: &[&[K::Cell]],
        cells: &mut [K::Cell],
    ) {
        let len = cells.len();
        if self.options.len() < len {
            (self.options, self.found) = (vec![0; 2 * len], vec![0; 2 * len + 1]);
        }
        let (options, found) = (&mut self.options[..len], &mut self.found[..=len]);
        for base in (0..).step_by(K::PASS as usize) {
            let join = |heads: &[usize], sets: &mut [u32]| {
                sets.fill(0);
                for &head in heads {
                    for (set, &cell) in sets.iter_mut().zip(blocks[head]) {
                        *set = K::union(*set, K::set(cell, base));
                    }
                }
            };
            join(&cut.heads_alone, options);
            for (way, table) in cut.across.iter().zip(&tables.across) {
                join(&way.heads, &mut found[1..]);
                for (set, &entry) in options.iter_mut().zip(table) {
                    *set = K::union(*set, found[entry as usize]);
                }
            }
            // A cell that an earlier pass has settled gets a full set, and so no value from this one.
            let is_open = |cell| base == 0 || K::is_open(cell, base - K::PASS);
            for (set, &cell) in options.iter_mut().zip(&*cells) {
                *set |= if is_open(cell) { 0 } else { u32::MAX };
            }
            let rows = tables.within.chunks_exact(cut.within.len() / WAYS_AT_ONCE);
            for (place, (&set, row)) in options.iter().zip(rows).enumerate() {
                let (earlier, own) = found.split_at_mut(place + 1);
                let join = |set, &entry: &u32| K::union(set, earlier[entry as usize]);
                own[0] = kind.after(row.iter().fold(set, |set, it| it.iter().fold(set, join)));
            }
            let mut is_left = false;
            for (cell, &own) in cells.iter_mut().zip(&found[1..]) {
                *cell = if is_open(*cell) {
                    K::cell(own, base)
                } else {
                    *cell
                };
                is_left |= K::is_open(*cell, base);
            }
            if !is_left {
                break;
            }
        }
    }
}
