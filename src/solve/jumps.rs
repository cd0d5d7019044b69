//! Jumps along a row that has a bit for each cell.

/// Settles short jumps within a word. Its patterns mostly recur, so it remembers what each gave.
pub(super) struct Settler {
    /// The jumps and the free cells, and what they gave.
    known: Vec<[u64; 4]>,
}

impl Settler {
    const REMEMBERED: usize = 1 << 12;
    pub const BYTES: u64 = (Self::REMEMBERED * size_of::<[u64; 4]>()) as u64;

    /// Of the cells that are `free` to take a value, those that do, since no jump leads from them to another.
    /// Then the cells of the next word that see it. `jumps` has a bit for each length.
    #[inline(always)]
    pub fn settle(&mut self, jumps: u64, mut free: u64) -> [u64; 2] {
        if jumps == 1 << 1 {
            // Every other cell of each run takes it. A carry picks out the runs that begin at an even place.
            const EVEN: u64 = u64::MAX / 3;
            let from_even = free & !free.wrapping_add(free & !(free << 1) & EVEN);
            let taken = from_even & EVEN | free & !from_even & !EVEN;
            return [taken, taken >> 63];
        }
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let place = (free ^ jumps).wrapping_mul(ODD) >> (64 - Self::REMEMBERED.ilog2());
        let known = &mut self.known[place as usize];
        if known[..2] != [jumps, free] {
            *known = [jumps, free, 0, 0];
            let (mut taken, mut later) = (0, 0);
            while free != 0 {
                let first = free.trailing_zeros();
                (taken, later) = (taken | 1 << first, later | jumps >> 1 >> (63 - first));
                free &= !((jumps | 1) << first);
            }
            (known[2], known[3]) = (taken, later);
        }
        [known[2], known[3]]
    }
}

impl Default for Settler {
    fn default() -> Self {
        Self {
            known: vec![[0; 4]; Self::REMEMBERED],
        }
    }
}

/// The bits of `done` that lie `distance` before those of the word that follows it.
#[inline(always)]
pub(super) fn behind(done: &[u64], distance: u64) -> u64 {
    let word = |back: u64| {
        *done
            .get(done.len().wrapping_sub(back as usize))
            .unwrap_or(&0)
    };
    let (words, bits) = (distance / 64, distance % 64);
    word(words) << bits | word(words + 1) >> 1 >> (63 - bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_takes_a_value_unless_a_jump_leads_to_one_that_did() {
        let (mut rng, mut settler) = (fastrand::Rng::with_seed(1), Settler::default());
        for round in 0..4000 {
            let jumps = [2, 2 << rng.u32(..63) | 2 << rng.u32(..4)][round % 2];
            let free = rng.u64(..) | rng.u64(..) | u64::MAX << rng.u32(..64);
            let (mut taken, mut seen) = (0, 0_u128);
            for cell in 0..64 {
                if (u128::from(free) & !seen) >> cell & 1 == 1 {
                    (taken, seen) = (taken | 1 << cell, seen | u128::from(jumps) << cell);
                }
            }
            // The second answer is the remembered one.
            for _ in 0..2 {
                assert_eq!(settler.settle(jumps, free), [taken, (seen >> 64) as u64]);
            }
        }
    }
}
