//! The values of many cells at once, from the sets of their options.

use super::form::Span;
use super::kind::{ABSENT, Kind, ZERO};
use super::layout::Layout;
use super::lengths;
use super::row::HOLE;
use super::sets::Sets;
use super::vectors::low_bits;
use crate::math::ones;
use crate::simd::Level;
use crate::table::Cell;

/// Room for the cells that have no value yet.
#[derive(Default)]
pub(super) struct Mex(Vec<u32>);

impl Mex {
    /// Fills `cells` from the first of `sets`, and gives a bound on them that is right to the word.
    ///
    /// With the values `before` them, each cell also has all earlier ones as options.
    pub fn solve<K: Kind>(
        &mut self,
        layout: &Layout,
        sets: &mut Sets<'_, K>,
        kinds: &[u8],
        before: Option<&[u64]>,
        cells: &mut [K::Cell],
    ) -> u32 {
        if K::RANKS {
            let best = before.map(|it| it.first().map_or(ABSENT, |&rank| rank as u32));
            return lengths::fill(layout, sets, kinds, best, cells);
        }
        if layout.misere {
            end_misere(sets, cells.len(), kinds, before);
        }
        self.fill(layout.level, sets, kinds, before, cells)
    }

    /// The same for values or outcomes, once misère play is provided for.
    pub fn fill<K: Kind>(
        &mut self,
        level: Level,
        sets: &mut Sets<'_, K>,
        kinds: &[u8],
        before: Option<&[u64]>,
        cells: &mut [K::Cell],
    ) -> u32 {
        level.run(
            #[inline(always)]
            || match before {
                _ if !K::GRUNDY => outcomes(sets, kinds, before, cells),
                Some(before) => mex::<K, true>(sets, kinds, before, &mut self.0, cells),
                None => mex::<K, false>(sets, kinds, &[], &mut self.0, cells),
            },
        )
    }
}

/// Gives each position with no option one whose value is 0. A ray along the row, with the values
/// `before` it, leaves at most the first without.
pub(super) fn end_misere<K: Kind>(
    sets: &mut Sets<'_, K>,
    len: usize,
    kinds: &[u8],
    before: Option<&[u64]>,
) {
    let is_empty = |(word, &bits): (usize, &u64)| bits <= u64::from(word == 0);
    let (first, all) = (
        sets.origin,
        Span::new(sets.origin, sets.origin + len as i64 - 1),
    );
    let exists = |column: &i64| kinds.get((column - first) as usize) != Some(&HOLE);
    let ends = match before {
        None => all,
        Some(before) if before.iter().enumerate().all(is_empty) => {
            (all.each().find(exists)).map_or(Span::NONE, |it| Span::new(it, it))
        }
        Some(_) => Span::NONE,
    };
    sets.sort_strays();
    for piece in ends.pieces() {
        if !sets.may_be_empty(piece) {
            continue;
        }
        for column in piece.each().filter(exists) {
            if sets.is_empty(column) {
                sets.insert(column, K::Cell::truncate(ZERO));
            }
        }
    }
}

/// Gives each cell the least value that its set lacks, and with a `RAY`, that no cell before it has.
///
/// It goes a word at a time, over the cells that are left, so it needs no branch for a cell.
#[inline(always)]
fn mex<K: Kind, const RAY: bool>(
    sets: &mut Sets<'_, K>,
    kinds: &[u8],
    before: &[u64],
    waiting: &mut Vec<u32>,
    cells: &mut [K::Cell],
) -> u32 {
    let mut word = 0;
    waiting.clear();
    if RAY {
        waiting.extend(0..cells.len() as u32);
    } else {
        // Most values lie in the first word, for which a vector serves.
        let mut all = 0;
        for (cell, &word) in cells.iter_mut().zip(&*sets.words) {
            *cell = K::Cell::truncate(K::least_lacking(word));
            all |= (*cell).into();
        }
        if all >= 64 {
            waiting.extend((0..cells.len() as u32).filter(|&it| cells[it as usize].into() == 64));
        }
        word = 1;
    }
    if !kinds.is_empty() {
        waiting.retain(|&place| kinds[place as usize] != HOLE);
        clear_holes(kinds, cells);
    }
    let mut waiting = &mut waiting[..];
    while let (Some(&first), Some(&last)) = (waiting.first(), waiting.last()) {
        if word == 1 {
            sets.complete(Span::new(
                sets.origin + i64::from(first),
                sets.origin + i64::from(last),
            ));
        }
        let mut free = !(before.get(word).copied().unwrap_or(0) | u64::from(word == 0));
        // Past their last word the sets are empty, which a mask of nothing makes of the first.
        let (place, mask) = if word < sets.depth {
            (word * sets.pitch, !0)
        } else {
            (0, 0)
        };
        let (words, mut left) = (&sets.words[place..][..cells.len()], 0);
        for turn in 0..waiting.len() {
            let place = waiting[turn] as usize;
            let lacking = !(K::widened(words[place]) & mask) & free;
            cells[place] = K::Cell::truncate(64 * word as u32 + lacking.trailing_zeros());
            if RAY {
                free ^= lacking & lacking.wrapping_neg();
            }
            waiting[left] = place as u32;
            left += usize::from(lacking == 0);
        }
        (waiting, word) = (&mut waiting[..left], word + 1);
    }
    (64 * word as u32).saturating_sub(1)
}

/// The same for outcomes. With a ray, and the values `before` it, the row has at most one P-position.
#[inline(always)]
fn outcomes<K: Kind>(
    sets: &mut Sets<'_, K>,
    kinds: &[u8],
    before: Option<&[u64]>,
    cells: &mut [K::Cell],
) -> u32 {
    let [p, n] = [ZERO, ZERO + 1].map(K::Cell::truncate);
    for (word, &kind) in sets.words.iter_mut().zip(kinds) {
        *word = if kind == HOLE { K::bit(p) } else { *word };
    }
    let is_won = |&word: &K::Word| (word & K::bit(p)).into() != 0;
    match before {
        None => (cells.iter_mut().zip(&*sets.words))
            .for_each(|(cell, word)| *cell = if is_won(word) { n } else { p }),
        Some(before) => {
            cells.fill(n);
            let words = sets
                .words
                .as_chunks::<32>()
                .0
                .iter()
                .take(cells.len().div_ceil(32));
            let is_taken = before.first().is_some_and(|bits| bits >> ZERO & 1 == 1);
            let all = |words: &[K::Word; 32]| words.iter().fold(K::bit(p), |all, &word| all & word);
            if let Some((vector, words)) = words
                .enumerate()
                .find(|(_, words)| !is_won(&all(words)))
                .filter(|_| !is_taken)
            {
                let won = low_bits(bytemuck::cast_slice(words));
                cells
                    .get_mut(32 * vector + won.trailing_ones() as usize)
                    .into_iter()
                    .for_each(|cell| *cell = p);
            }
        }
    }
    clear_holes(kinds, cells);
    ZERO + 1
}

#[inline(always)]
fn clear_holes<C: Cell>(kinds: &[u8], cells: &mut [C]) {
    for (cell, &kind) in cells.iter_mut().zip(kinds) {
        *cell = C::truncate(if kind == HOLE { ABSENT } else { (*cell).into() });
    }
}

/// The least cell of a value that is neither in a word that was `seen`, nor that of another option.
#[inline(always)]
pub(super) fn least_lacking(seen: impl Fn(usize) -> u64, is_option: impl Fn(u32) -> bool) -> u32 {
    let mut word = 0;
    loop {
        let mut lacking =
            ones(!(seen(word) | u64::from(word == 0))).map(|it| (64 * word + it) as u32);
        match lacking.find(|&it| !is_option(it)) {
            Some(cell) => return cell,
            None => word += 1,
        }
    }
}
