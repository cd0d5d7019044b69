//! The values on rays whose step depends on the position, as in `move x -= k * y`.
//!
//! A long run of such options mostly begins where an earlier one did, and is a cell longer.

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;

use super::cells::Cells;
use super::kind::Kind;
use super::sets::Sets;

/// A shorter run is read sooner than it is looked up.
pub(super) const LEAST_RUN: usize = 24;
/// What a ray takes beside its words, in a table that may be half empty.
const RAY_BYTES: usize = 160;

/// A solved cell never changes, so no set goes stale.
pub(super) struct Rays<K: Kind> {
    /// By the lowest address and the step.
    known: FxHashMap<(i64, i64), Ray<K::Word>>,
    /// All are forgotten when they take more than the `room`.
    bytes: usize,
    room: usize,
}

/// How many cells have been read, the first word of their set, and the others, which it mostly lacks.
type Ray<Word> = (usize, Word, Vec<Word>);

impl<K: Kind> Rays<K> {
    pub fn new(room: usize) -> Self {
        Self {
            known: FxHashMap::default(),
            bytes: 0,
            room,
        }
    }

    /// Adds the first `count` of `cells` to the set of `column`, unless they are few or a longer run is known.
    #[inline]
    pub fn add(
        &mut self,
        (cells, count): (Cells<'_, '_, K::Cell>, usize),
        column: i64,
        sets: &mut Sets<'_, K>,
    ) -> bool {
        if count < LEAST_RUN {
            return false;
        } else if self.bytes > self.room {
            self.known.clear();
            self.bytes = 0;
        }
        let cells = cells.rising(count);
        let ray = self.known.entry((cells.first, cells.step));
        let (read, first, others) = ray.or_insert((0, K::Word::zeroed(), Vec::new()));
        if *read > count {
            return false;
        }
        self.bytes += RAY_BYTES * usize::from(*read == 0);
        for cell in (std::mem::replace(read, count)..count).map(|turn| cells.get(turn)) {
            let word = K::word(cell);
            if others.len() < word {
                self.bytes += 2 * size_of::<K::Word>() * (word - others.len());
                others.resize(word, K::Word::zeroed());
            }
            let bits = if word == 0 {
                &mut *first
            } else {
                &mut others[word - 1]
            };
            *bits = K::union(*bits, K::bit(cell));
        }
        sets.join(0, column, *first);
        (1..)
            .zip(others)
            .for_each(|(word, bits)| sets.join(word, column, *bits));
        true
    }
}
