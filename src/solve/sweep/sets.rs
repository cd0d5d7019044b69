//! Sets of values for the cells of a row, laid out so that one vector serves many cells.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::banks::{self, Banks};
use super::form::Span;
use super::kind::Kind;
use super::patterns::WIDEST_STAIR;
use super::vectors::{Stair, VECTOR, bit_in, fade, join_all, join_each, most_passes, open_part};
use crate::math::ones;
use crate::simd::Level;
use crate::table::Cell;

/// Sets of more words than this are taken to be sparse, as in Euclid's game, and are not worked on word by word.
const SHALLOW: usize = 12;
/// Their later words are cleared for so many columns at a time.
const RAISED: i64 = 64;
/// Cells are sparse too if fewer than one in so many lie past the first word.
const SPARSE: usize = 8;
/// A row that has a stray mostly has several, and seldom more than this.
const STRAYS: usize = 32;
/// With so many runs at once, it pays to find which words their cells lie in.
const MANY_RUNS: usize = 8;

/// A set for each of some cells: the first word of every set, then the second, and so on.
pub(super) struct Sets<'a, K: Kind> {
    /// A vector longer than its sets, so that no loop needs a scalar tail.
    pub words: &'a mut [K::Word],
    /// The number of sets, and the column of the first.
    pub pitch: usize,
    pub origin: i64,
    /// The words of a set that can hold anything.
    pub depth: usize,
    /// The columns whose sets have more than their first word. The later words of the others are not even cleared.
    tall: Span,
    /// What the others were given past their first word, with the columns. Few of them will need it.
    strays: Vec<(Span, K::Cell)>,
}

impl<'a, K: Kind> Sets<'a, K> {
    /// The sets in `store`, which grows with empty words as values do.
    #[inline(always)]
    pub fn within(store: &'a mut Vec<K::Word>, pitch: usize, origin: i64, depth: usize) -> Self {
        let len = pitch * depth
            + if K::DEEP {
                VECTOR / size_of::<K::Word>()
            } else {
                VECTOR
            };
        if store.len() < len {
            store.reserve_exact(len - store.len());
            store.resize(len, K::Word::zeroed());
        }
        Self {
            words: store,
            pitch,
            origin,
            depth,
            tall: Span::ALL,
            strays: Vec::new(),
        }
    }

    /// Empty sets for `columns`, each word of which begins a vector. They may be known to be `sparse`.
    #[inline(always)]
    pub fn cleared(store: &'a mut Vec<K::Word>, columns: Span, depth: usize, sparse: bool) -> Self {
        Self::ready(
            store,
            columns,
            depth,
            depth <= if sparse { 2 } else { SHALLOW },
        )
    }

    /// The same, with all their words from the start.
    #[inline(always)]
    pub fn whole(store: &'a mut Vec<K::Word>, columns: Span, depth: usize) -> Self {
        Self::ready(store, columns, depth, true)
    }

    #[inline(always)]
    fn ready(store: &'a mut Vec<K::Word>, columns: Span, depth: usize, is_tall: bool) -> Self {
        let lanes = VECTOR / size_of::<K::Word>();
        let pitch = columns.len().next_multiple_of(lanes);
        store.resize(
            store.len().max(pitch * depth + lanes + VECTOR),
            K::Word::zeroed(),
        );
        let start = store.as_ptr().align_offset(VECTOR) % lanes;
        let words = &mut store[start..];
        words[..pitch * if is_tall { depth } else { 1 }].fill(K::Word::zeroed());
        Self {
            words,
            pitch,
            origin: columns.first,
            depth,
            tall: if is_tall { Span::ALL } else { Span::NONE },
            strays: Vec::new(),
        }
    }

    /// Its first column and its sets, if they are of outcomes.
    #[inline(always)]
    pub fn outcomes(&self) -> Option<(i64, &[u8])> {
        Some((self.origin, K::outcomes(self.words)?))
    }

    /// The least part of `columns` outside which none needs another option.
    #[inline(always)]
    pub fn open(&self, columns: Span) -> Span {
        self.outcomes().map_or(columns, |it| open_part(it, columns))
    }

    /// Its sets from `column` on, if they have one word.
    #[inline(always)]
    pub fn onward(&mut self, column: i64) -> Sets<'_, K> {
        let first = self.place(0, column);
        Sets {
            words: &mut self.words[first..],
            pitch: self.pitch - first,
            origin: column,
            depth: 1,
            tall: Span::ALL,
            strays: Vec::new(),
        }
    }

    /// Gives the sets of `columns` all their words, with all that belongs in them.
    #[inline(always)]
    pub fn complete(&mut self, columns: Span) {
        self.raise(columns);
        if !self.strays.is_empty() {
            let (mut strays, tall) = (std::mem::take(&mut self.strays), self.tall);
            // One that reaches further stays whole, since joining it again does no harm.
            strays.retain(|&(columns, cell)| {
                let own = columns.and(tall);
                own.each()
                    .for_each(|it| self.join(K::word(cell), it, K::bit(cell)));
                own != columns
            });
            self.strays = strays;
        }
    }

    /// Leaves no strays, so that [`Self::word`] is right for every set.
    pub fn settle(&mut self) {
        let columns = self.strays.iter().map(|it| it.0);
        self.complete(columns.fold(Span::NONE, Span::hull));
    }

    #[inline(always)]
    fn is_tall(&self, columns: Span) -> bool {
        self.tall.holds(columns.first) && self.tall.holds(columns.last)
    }

    #[inline(always)]
    fn raise(&mut self, columns: Span) {
        if !(columns.is_empty() || self.is_tall(columns)) {
            self.clear_later_words(columns);
        }
    }

    #[cold]
    fn clear_later_words(&mut self, columns: Span) {
        let all = Span::new(self.origin, self.origin + self.pitch as i64 - 1);
        let columns = Span::new(columns.first & -RAISED, columns.last | (RAISED - 1)).and(all);
        let old = if self.tall.is_empty() {
            Span::new(columns.first, columns.first - 1)
        } else {
            self.tall
        };
        self.tall = old.hull(columns);
        let new = [
            Span::new(self.tall.first, old.first - 1),
            Span::new(old.last + 1, self.tall.last),
        ];
        for new in new.into_iter().filter(|new| !new.is_empty()) {
            for word in 1..self.depth {
                let first = self.place(word, new.first);
                self.words[first..][..new.len()].fill(K::Word::zeroed());
            }
        }
    }

    /// A first part of `columns` whose sets all have their later words, or all lack them.
    #[inline(always)]
    pub fn alike(&self, mut columns: Span) -> Span {
        columns.end_at(self.tall.first);
        columns.end_at(self.tall.last + 1);
        columns
    }

    /// A bound on the size of the sets of `columns`.
    #[inline(always)]
    pub fn most(&self, columns: Span) -> usize {
        let tall = columns.and(self.tall);
        let strays = self
            .strays
            .iter()
            .filter(|it| !columns.and(it.0).is_empty());
        let mut most = strays.count();
        for word in 0..if tall.is_empty() { 1 } else { self.depth } {
            let columns = if word == 0 { columns } else { tall };
            let words = self.words[self.place(word, columns.first)..][..columns.len()].iter();
            most += words.fold(0, |all, &it| all | K::widened(it)).count_ones() as usize;
        }
        most
    }

    /// Any word of a settled set, with bit `c` for the cell `c`.
    #[inline(always)]
    pub fn word(&self, word: usize, column: i64) -> u64 {
        match word == 0 || word < self.depth && self.tall.holds(column) {
            true => K::widened(self.words[self.place(word, column)]),
            false => 0,
        }
    }

    /// Gets ready for [`Self::is_empty`]. It settles only the strays of several columns, since that may clear many words.
    pub fn sort_strays(&mut self) {
        let wide = self.strays.iter().map(|it| it.0).filter(|it| it.len() > 1);
        self.complete(wide.fold(Span::NONE, Span::hull));
        self.strays.sort_unstable_by_key(|it| it.0.first);
    }

    /// Whether a set has no position that exists. The strays must be sorted.
    #[inline(always)]
    pub fn is_empty(&self, column: i64) -> bool {
        self.word(0, column) <= 1
            && (1..self.depth).all(|word| self.word(word, column) == 0)
            && (self.strays.binary_search_by_key(&column, |it| it.0.first)).is_err()
    }

    /// Whether the first word of one of the sets of `columns` has no position that exists.
    #[inline(always)]
    pub fn may_be_empty(&self, columns: Span) -> bool {
        let words = self.words[self.place(0, columns.first)..][..columns.len()].iter();
        let exists = K::narrowed(!1);
        words.fold(false, |any, &word| any | ((word & exists).into() == 0))
    }

    #[inline(always)]
    pub fn place(&self, word: usize, column: i64) -> usize {
        debug_assert!((0..self.pitch as i64).contains(&(column - self.origin)));
        word * self.pitch + (column - self.origin) as usize
    }

    #[inline(always)]
    pub fn insert(&mut self, column: i64, cell: K::Cell) {
        if K::word(cell) == 0 || self.tall.holds(column) {
            return self.join(K::word(cell), column, K::bit(cell));
        }
        self.stray(Span::new(column, column), cell);
    }

    #[inline(always)]
    fn stray(&mut self, columns: Span, cell: K::Cell) {
        debug_assert!(!columns.is_empty());
        if self.strays.capacity() == 0 {
            self.strays.reserve(STRAYS);
        }
        self.strays.push((columns, cell));
        if self.strays.len() > self.pitch {
            self.settle();
        }
    }

    #[inline(always)]
    pub fn join(&mut self, word: usize, column: i64, bits: K::Word) {
        if !self.tall.holds(column) && word > 0 {
            self.clear_later_words(Span::new(column, column));
        }
        let place = self.place(word, column);
        self.words[place] = K::union(self.words[place], bits);
    }

    /// How many words the first `len` cells of some `runs` may need. Often only a few cells of the board are large.
    #[inline(always)]
    fn words_for(&self, runs: &[&[K::Cell]], len: usize) -> usize {
        const LANES: usize = 32;
        if !K::DEEP || self.depth <= 2 || len < LANES || K::word(runs[0][0]) > 0 {
            return if K::DEEP { self.depth } else { 1 };
        }
        let mut all = [K::Cell::zeroed(); LANES];
        for run in runs {
            for cells in run[..len.next_multiple_of(LANES)].as_chunks::<LANES>().0 {
                for (all, &cell) in all.iter_mut().zip(cells) {
                    *all = K::Cell::truncate((*all).into() | cell.into());
                }
            }
        }
        let top = all.iter().fold(0, |top, &cell| top | cell.into());
        self.depth.min(top as usize / 64 + 1)
    }

    /// Adds one of `cells` to each of `len` sets from `column` on, unless it is too large for them.
    /// The cells run on for a vector.
    #[inline(always)]
    pub fn insert_each(&mut self, column: i64, cells: &[K::Cell], len: usize, level: Level) {
        let (first, pitch, depth) = (self.place(0, column), self.pitch, self.depth);
        if !K::DEEP {
            return join_each::<K, _>(&mut self.words[first..], cells, len, K::bit);
        }
        let (columns, is_large) = (
            Span::new(column, column + len as i64 - 1),
            |cell: &K::Cell| K::word(*cell) > 0,
        );
        let (passes, large) = match depth <= most_passes(level) && self.is_tall(columns) {
            true => (self.words_for(&[cells], len), 0),
            false if self.is_tall(columns) && len < VECTOR => (1, len as u32),
            false if self.words_for(&[cells], len) == 1 => (1, 0),
            false => (
                1,
                cells[..len].iter().map(|it| u32::from(is_large(it))).sum(),
            ),
        };
        let may_stray = (self.strays.len() + large as usize) * SPARSE < self.pitch;
        if large as usize * SPARSE > len && (self.is_tall(columns) || !may_stray) {
            self.raise(columns);
            let words = &mut self.words[first..(depth - 1) * pitch + first + len];
            for (place, &cell) in cells[..len].iter().enumerate() {
                if let Some(word) = words.get_mut(K::word(cell) * pitch + place) {
                    *word = K::union(*word, K::bit(cell));
                }
            }
            return;
        }
        for word in 0..passes {
            let bit = |cell| bit_in::<K>(word, cell);
            join_each::<K, _>(&mut self.words[first + word * pitch..], cells, len, bit);
        }
        let large = (column..)
            .zip(cells)
            .filter(|it| is_large(it.1))
            .take(large as usize);
        for (column, &cell) in large.filter(|it| K::word(*it.1) < depth) {
            self.insert(column, cell);
        }
    }

    /// The same for several `runs` of cells.
    #[inline(always)]
    pub fn insert_runs(&mut self, columns: Span, runs: &[&[K::Cell]], level: Level) {
        if banks::suit::<K>(runs.len(), self.depth, level) && (!K::DEEP || self.is_tall(columns)) {
            return level.vectorise(Banks {
                sets: self,
                columns,
                runs,
                level,
            });
        }
        let are_many = runs.len() >= MANY_RUNS && self.depth <= 64 && self.is_tall(columns);
        if K::DEEP && self.depth > most_passes(level) && are_many {
            return self.insert_clusters(columns, runs, level);
        } else if K::DEEP
            && (self.depth > most_passes(level) || runs.len() == 1 || !self.is_tall(columns))
        {
            for run in runs {
                self.insert_each(columns.first, run, columns.len(), level);
            }
            return;
        }
        for word in 0..self.words_for(runs, columns.len()) {
            let first = self.place(word, columns.first);
            let bit = |cell| bit_in::<K>(word, cell);
            let words = &mut self.words[first..];
            match size_of::<K::Word>() {
                1 => join_all::<VECTOR, K>(words, runs, 0..columns.len(), bit),
                _ => join_all::<{ VECTOR / 2 }, K>(words, runs, 0..columns.len(), bit),
            }
        }
    }

    /// The same for deep sets. Nearby cells mostly have values in a few clusters, so it makes a pass only for the words of those.
    #[inline(always)]
    fn insert_clusters(&mut self, columns: Span, runs: &[&[K::Cell]], level: Level) {
        const LANES: usize = 16;
        for first in (0..columns.len()).step_by(LANES) {
            let (places, column) = (
                first..columns.len().min(first + LANES),
                columns.first + first as i64,
            );
            let mut words = [0_u64; LANES];
            for run in runs {
                let cells = &run[first..first + LANES];
                for lane in 0..LANES {
                    words[lane] |= 1 << (K::word(cells[lane]) % 64);
                }
            }
            let words = words.iter().fold(0, |all, it| all | it) & u64::MAX >> (64 - self.depth);
            if words.count_ones() as usize > 2 * most_passes(level) {
                for run in runs {
                    self.insert_each(column, &run[first..], places.len(), level);
                }
                continue;
            }
            for word in ones(words) {
                let (place, bit) = (self.place(word, columns.first), |cell| {
                    bit_in::<K>(word, cell)
                });
                join_all::<LANES, K>(&mut self.words[place..], runs, places.clone(), bit);
            }
        }
    }

    /// Adds one of `cells` to each of some sets that are a `gap` apart from `column` on, unless it is too large for them.
    #[inline(always)]
    pub fn insert_apart(
        &mut self,
        (column, gap): (i64, i64),
        cells: impl Iterator<Item = K::Cell> + Clone,
    ) {
        let (mut place, depth) = (self.place(0, column), self.depth);
        let (words, mut all) = (&mut *self.words, 0);
        if gap == 0 {
            // A store for each would wait for the one before.
            let mut first = words[place];
            for cell in cells.clone() {
                (first, all) = (K::union(first, K::bit(cell)), all | cell.into());
            }
            if K::DEEP && all >= 64 {
                first = (cells.clone())
                    .fold(words[place], |it, cell| K::union(it, bit_in::<K>(0, cell)));
            }
            words[place] = first;
        } else {
            for cell in cells.clone() {
                words[place] = K::union(words[place], bit_in::<K>(0, cell));
                (place, all) = (place + gap as usize, all | cell.into());
            }
        }
        if K::DEEP && all >= 64 {
            let large = (0..)
                .zip(cells)
                .filter(|it| (1..depth).contains(&K::word(it.1)));
            large.for_each(|(turn, cell)| self.insert(column + gap * turn, cell));
        }
    }

    /// Adds one of `cells` to the set of each of `columns`.
    #[inline(always)]
    pub fn insert_at(&mut self, columns: &[i64], cells: &[K::Cell]) {
        let pairs = columns.iter().zip(cells);
        if K::DEEP && self.depth > 1 {
            return pairs.for_each(|(&column, &cell)| self.insert(column, cell));
        }
        let (words, origin) = (&mut *self.words, self.origin);
        for (column, &cell) in pairs {
            let word = &mut words[(column - origin) as usize];
            *word = K::union(*word, K::bit(cell));
        }
    }

    /// The same as [`Self::insert_apart`], but each cell also goes to the sets within the gap.
    #[inline(never)]
    pub fn insert_stair(&mut self, (column, gap): (i64, i64), cells: &[K::Cell], level: Level) {
        const STEPS: usize = 128;
        let (gap, mut batch) = (
            gap as usize,
            [K::Cell::zeroed(); STEPS * WIDEST_STAIR + VECTOR],
        );
        level.run(
            #[inline(always)]
            || {
                for (cells, column) in cells.chunks(STEPS).zip((column..).step_by(STEPS * gap)) {
                    if gap == 1 {
                        batch[..cells.len()].copy_from_slice(cells);
                    } else if size_of::<K::Cell>() == 1 {
                        let (cells, target) = (cast_slice(cells), cast_slice_mut(&mut batch));
                        level.vectorise(Stair { cells, gap, target });
                    } else {
                        for (step, &cell) in cells.iter().enumerate() {
                            batch[step * gap % (STEPS * WIDEST_STAIR)..][..WIDEST_STAIR].fill(cell);
                        }
                    }
                    self.insert_each(column, &batch, cells.len() * gap, level);
                }
            },
        );
    }

    /// Adds `cell` to each of `len` sets from `column` on, unless it is too large for them.
    #[inline(always)]
    pub fn insert_all(&mut self, column: i64, cell: K::Cell, len: usize) {
        let (word, columns) = (K::word(cell), Span::new(column, column + len as i64 - 1));
        if word >= self.depth {
            return;
        } else if word > 0 && !self.is_tall(columns) {
            return self.stray(columns, cell);
        }
        let first = self.place(word, column);
        let cells = [cell; VECTOR];
        for done in (0..len).step_by(VECTOR) {
            join_each::<K, _>(
                &mut self.words[first + done..],
                &cells,
                VECTOR.min(len - done),
                K::bit,
            );
        }
    }

    /// Adds to the sets of `columns` what `other` has for them, unless it is too large for them.
    #[inline(always)]
    pub fn merge(&mut self, other: &Sets<'_, K>, mut columns: Span) {
        let depth = self.depth;
        let strays = other.strays.iter().take_while(|_| depth > 1);
        for &(own, cell) in strays.filter(|it| K::word(it.1) < depth) {
            own.and(columns).each().for_each(|it| self.insert(it, cell));
        }
        for word in 0..other.depth.min(self.depth) {
            if word == 1 {
                columns = columns.and(other.tall);
                if columns.is_empty() {
                    return;
                }
                self.raise(columns);
            }
            let (to, from) = (
                self.place(word, columns.first),
                other.place(word, columns.first),
            );
            match columns.len() {
                1 => self.words[to] = K::union(self.words[to], other.words[from]),
                len => {
                    join_each::<K, _>(&mut self.words[to..], &other.words[from..], len, |word| {
                        word
                    })
                }
            }
        }
    }

    /// For outcomes: wins those of `columns` whose sets in a `line` have had an option that is P within its last `life` steps.
    #[inline(always)]
    pub fn fade(&mut self, line: &mut Sets<'_, K>, columns: Span, life: u8) {
        debug_assert!(!K::GRUNDY && !K::RANKS);
        let (to, from) = (self.place(0, columns.first), line.place(0, columns.first));
        let (sets, line) = (&mut self.words[to..], &mut line.words[from..]);
        fade(
            cast_slice_mut(sets),
            cast_slice_mut(line),
            columns.len(),
            life,
        );
    }

    /// Adds to each set of `columns` the one `step` before it, from the left.
    #[inline(always)]
    pub fn accumulate(&mut self, columns: Span, step: usize) {
        for word in 0..self.depth {
            let first = self.place(word, columns.first);
            let words = &mut self.words[first..][..columns.len()];
            for start in 0..step {
                let mut union = K::Word::zeroed();
                for word in words.iter_mut().skip(start).step_by(step) {
                    union = K::union(union, *word);
                    *word = union;
                }
            }
        }
    }
}
