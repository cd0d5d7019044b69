//! The values on rays whose step depends on the position, as in `move x -= k * y`.
//!
//! A long run of such options mostly begins where an earlier one did, and is a cell longer.

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;

use super::cells::Cells;
use super::kind::Kind;

/// A shorter run is read sooner than it is looked up.
pub(super) const LEAST_RUN: usize = 32;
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

/// How many cells have been read, and their set.
type Ray<Word> = (usize, Vec<Word>);

impl<K: Kind> Rays<K> {
    pub fn new(room: usize) -> Self {
        Self {
            known: FxHashMap::default(),
            bytes: 0,
            room,
        }
    }

    /// The set of the first `count` of `cells`, unless they are few or a longer run is known.
    #[inline]
    pub fn set(&mut self, cells: Cells<'_, '_, K::Cell>, count: usize) -> Option<&[K::Word]> {
        (count >= LEAST_RUN).then_some(())?;
        if self.bytes > self.room {
            self.known.clear();
            self.bytes = 0;
        }
        let cells = cells.rising(count);
        let (read, set) = self.known.entry((cells.first, cells.step)).or_default();
        self.bytes += RAY_BYTES * usize::from(*read == 0);
        for cell in (*read..count).map(|turn| cells.get(turn)) {
            let word = K::word(cell);
            if set.len() <= word {
                self.bytes += 2 * size_of::<K::Word>() * (word + 1 - set.len());
                set.resize(word + 1, K::Word::zeroed());
            }
            set[word] = K::union(set[word], K::bit(cell));
        }
        *read = count.max(*read);
        (*read == count).then_some(set)
    }
}
