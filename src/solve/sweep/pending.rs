//! Solves a stretch of cells whose options were listed in lockstep, though some lie within the stretch.
//!
//! An option that is solved already goes straight into its cell's set. One that is a short way back
//! sets a bit for its distance. Any other waits until the stretch comes near its cell.

use bytemuck::{Zeroable, cast_slice};

use super::form::Span;
use super::grid::View;
use super::kind::{ABSENT, Kind, ZERO};
use super::layout::Layout;
use super::lengths::{rank_of, ranks};
use super::points::count_up;
use super::progressions::Progression;
use super::row::{HOLE, STOP, kinds_of};
use super::scan::Scan;
use super::scanner::Scanner;
use super::series::Series;
use super::sets::Sets;
use super::taker::Taker;
use super::vectors::low_bits;
use crate::simd::Level;
use crate::table::Cell;

/// The distances that a word has bits for.
const NEAR: usize = 64;
/// So many options may wait for each cell. With more, the cells are taken `NEAR` at a time.
const MOST_WAITING: usize = 128;

/// Cells that differ in the slot `axis` alone, and lie side by side.
pub(super) struct Stretch<'a, 'g, 's, K: Kind> {
    pub axis: usize,
    pub cells: Span,
    /// The address of cell 0.
    pub address: i64,
    pub scans: &'a [&'g Scan],
    /// The options that the scans leave out, and what each cell is, if any is not ordinary.
    pub others: Option<&'a Sets<'s, K>>,
    pub kinds: &'a [u8],
}

pub(super) struct Pending<K: Kind> {
    /// The cells whose options it holds, and the words of their sets. Greater values are dropped.
    block: Span,
    depth: usize,
    sets: Vec<K::Word>,
    near: Vec<u64>,
    has_near: bool,
    /// For each `NEAR` cells, the place of a cell in the block and how far back an option lies.
    waiting: Vec<Vec<(u32, u32)>>,
}

impl<K: Kind> Pending<K> {
    /// What it may take for each cell of a block, besides the set.
    pub const BYTES: u64 = 8 * (MOST_WAITING as u64 + 1);

    pub fn new() -> Self {
        Self {
            block: Span::NONE,
            depth: 0,
            sets: Vec::new(),
            near: Vec::new(),
            has_near: false,
            waiting: Vec::new(),
        }
    }

    /// Begins on a `block` of the stretch, with no option listed.
    pub fn begin(
        &mut self,
        stretch: &Stretch<'_, '_, '_, K>,
        block: Span,
        depth: usize,
        level: Level,
    ) {
        (self.block, self.depth) = (block, depth);
        self.sets.clear();
        if std::mem::take(&mut self.has_near) {
            self.near.clear();
        }
        self.near.resize(block.len(), 0);
        self.waiting.iter_mut().for_each(Vec::clear);
        self.waiting.resize(block.len().div_ceil(NEAR), Vec::new());
        let mut sets = Sets::<K>::within(&mut self.sets, block.len(), block.first, depth);
        if let Some(others) = stretch.others {
            level.run(
                #[inline(always)]
                || sets.merge(others, block),
            );
        }
    }

    /// Lists the block's options by some `scans`, when the first `solved` cells have their values.
    pub fn list<'g>(
        &mut self,
        stretch: &Stretch<'_, 'g, '_, K>,
        (scans, solved): (&[&'g Scan], i64),
        scanner: &mut Scanner<'g>,
        view: &View<'_, K::Cell>,
    ) {
        let solved = view.read(view.place(stretch.address), solved as usize);
        let cells = (stretch.axis, self.block);
        let mut adder = Adder {
            pending: self,
            origin: stretch.address,
            solved,
            level: scanner.level,
        };
        (scans.iter()).for_each(|scan| scanner.list(scan, cells, &mut adder));
    }

    /// The same for some `jumps`, and the cells that are `solved`.
    pub fn list_jumps(&mut self, jumps: &[Series], solved: &[K::Cell], level: Level) {
        for one in jumps {
            let own = one.columns.and(self.block);
            let jump = Progression::run(own, own.first + one.first);
            self.add_progression((jump, 0), solved, level);
        }
    }

    /// Whether every listed option lies before the block.
    pub fn are_all_earlier(&self) -> bool {
        let is_earlier = |&(place, distance): &(u32, u32)| place < distance;
        let mut waiting = self.waiting.iter();
        !self.has_near
            && waiting.all(|it| it.len() < NEAR * MOST_WAITING && it.iter().all(is_earlier))
    }

    /// Ends such a block and gives its sets, once the cells before it are `solved`, unless they need more `depth`.
    pub fn sets(&mut self, solved: &[K::Cell], depth: usize) -> Option<Sets<'_, K>> {
        let block = std::mem::replace(&mut self.block, Span::NONE);
        (depth <= self.depth).then_some(())?;
        let mut sets = Sets::within(&mut self.sets, block.len(), block.first, self.depth);
        for &(place, distance) in self.waiting.iter().flatten() {
            let cell = block.first + i64::from(place);
            sets.insert(cell, solved[cell as usize - distance as usize]);
        }
        Some(sets)
    }

    /// Adds the options of a progression, where cell 0 has the address `origin`.
    fn add_progression(
        &mut self,
        (it, origin): (Progression, i64),
        solved: &[K::Cell],
        level: Level,
    ) {
        let (all, first) = (Span::new(0, it.count as i64 - 1), it.address - origin);
        let (cell, option) = (
            |turn| it.cell + it.gap * turn,
            |turn| first + it.step * turn,
        );
        let known = all.narrowed(-it.step, solved.len() as i64 - 1 - first);
        if !known.is_empty() {
            let (block, cells) = (self.block, (cell(known.first), it.gap));
            let mut sets = Sets::<K>::within(&mut self.sets, block.len(), block.first, self.depth);
            let values = (known.first..known.last + 1).map(|turn| solved[option(turn) as usize]);
            match it.is_stair || (it.gap, it.step) == (1, 1) {
                true => sets.insert_stair(
                    cells,
                    &solved[option(known.first) as usize..][..known.len()],
                    level,
                ),
                false if (it.gap, it.step) == (1, 0) => {
                    sets.insert_all(cells.0, solved[first as usize], known.len())
                }
                false => sets.insert_apart(cells, values),
            }
        }
        let (later, distance) = (
            all.narrowed(it.step, first - solved.len() as i64),
            it.cell - first,
        );
        if it.step == it.gap && distance <= NEAR as i64 && !later.is_empty() {
            let (near, bit) = (
                &mut self.near[(cell(later.first) - self.block.first) as usize..],
                1 << (distance - 1),
            );
            match it.gap {
                1 => near[..later.len()].iter_mut().for_each(|near| *near |= bit),
                gap => (0..later.len()).for_each(|turn| near[turn * gap as usize] |= bit),
            }
            self.has_near = true;
            return;
        }
        for turn in later.first..later.last + 1 {
            for next in 0..if it.is_stair { it.gap } else { 1 } {
                self.put_off(cell(turn) + next, option(turn));
            }
        }
    }

    /// Notes an `option` of a `cell` that has no value yet.
    #[inline(always)]
    fn put_off(&mut self, cell: i64, option: i64) {
        let (place, distance) = ((cell - self.block.first) as usize, (cell - option) as usize);
        if distance <= NEAR {
            self.near[place] |= 1 << (distance - 1);
            self.has_near = true;
        } else if self.waiting[place / NEAR].len() < NEAR * MOST_WAITING {
            self.waiting[place / NEAR].push((place as u32, distance as u32));
        }
    }

    /// Gives each of `cells` the option at one of `addresses`, of which cell 0 has the `origin`.
    #[inline(always)]
    fn add(&mut self, cells: &[i64], (addresses, origin): (&[i64], i64), solved: &[K::Cell]) {
        let (first, size) = (self.block.first, (self.block.len(), self.depth));
        let (words, near, mut taken) = (&mut self.sets[..], &mut self.near[..], 0);
        // Options at one distance from a run of cells take a vector for many.
        if self.depth == 1 && count_up(cells) && count_up(addresses) {
            let (place, option) = ((cells[0] - first) as usize, addresses[0] - origin);
            let values = solved.get(option as usize..).unwrap_or(&[]);
            taken = values.len().min(cells.len());
            for (word, &value) in words[place..][..taken].iter_mut().zip(values) {
                let fits = K::word(value) == 0;
                *word = K::union(
                    *word,
                    if fits {
                        K::bit(value)
                    } else {
                        K::Word::zeroed()
                    },
                );
            }
            if let distance @ ..=NEAR = (cells[0] - option) as usize {
                self.has_near = true;
                let rest = near[place..][taken..cells.len()].iter_mut();
                return rest.for_each(|near| *near |= 1 << (distance - 1));
            }
        }
        for (cell, address) in cells[taken..].iter().zip(&addresses[taken..]) {
            match solved.get((address - origin) as usize) {
                Some(&value) => insert::<K>(&mut self.sets, size, (cell - first) as usize, value),
                None => self.put_off(*cell, address - origin),
            }
        }
    }

    /// Fills in the stretch, and gives a bound on its cells. It tries sets of `depth` words first, which
    /// under misère play must hold every value so far. The first block may be listed already.
    pub fn solve<'g>(
        &mut self,
        layout: &Layout,
        stretch: &Stretch<'_, 'g, '_, K>,
        mut depth: usize,
        scanner: &mut Scanner<'g>,
        view: &mut View<'_, K::Cell>,
    ) -> u32 {
        let (mut first, mut len, mut top) = (stretch.cells.first, layout.block, ZERO);
        while first <= stretch.cells.last && !scanner.budget.is_halted {
            let block = Span::new(first, first + len - 1).and(stretch.cells);
            if self.block != block || self.depth < depth {
                self.begin(stretch, block, depth, layout.level);
                self.list(stretch, (stretch.scans, first), scanner, view);
            }
            if (self.waiting.iter()).any(|it| it.len() == NEAR * MOST_WAITING) {
                len = NEAR as i64;
            } else if let Some(most) = layout.level.run(
                #[inline(always)]
                || self.fill(layout, stretch, view),
            ) {
                (first, top) = (block.last + 1, top.max(most));
                depth = depth.max(layout.depth(top));
            } else {
                depth = 2 * self.depth;
            }
            self.block = Span::NONE;
        }
        top
    }

    /// `None` if a value is too large for the sets.
    #[inline(always)]
    fn fill(
        &mut self,
        layout: &Layout,
        stretch: &Stretch<'_, '_, '_, K>,
        view: &mut View<'_, K::Cell>,
    ) -> Option<u32> {
        let (first, pitch, depth) = (self.block.first as usize, self.block.len(), self.depth);
        let (start, mut top) = (view.place(stretch.address), ZERO);
        for (place, waiting) in (0..pitch).step_by(NEAR).zip(&self.waiting) {
            let (solved, len) = (view.read(start, first + place), NEAR.min(pitch - place));
            for &(place, distance) in waiting {
                let value = solved[first + place as usize - distance as usize];
                insert::<K>(&mut self.sets, (pitch, depth), place as usize, value);
            }
            let mut part = Part::<K> {
                cells: [K::Cell::truncate(ABSENT); _],
                near: &self.near[place..][..len],
                sets: &self.sets[place..],
                pitch,
                depth,
            };
            let before = &solved[solved.len().saturating_sub(NEAR)..];
            part.cells[NEAR - before.len()..NEAR].copy_from_slice(before);
            let own = Span::new(solved.len() as i64, (solved.len() + len) as i64 - 1);
            let kinds = kinds_of(stretch.kinds, stretch.cells.first, own);
            let may_end =
                || (part.sets[..len].iter()).fold(false, |any, &it| any | (K::widened(it) <= 1));
            let is_plain =
                !(K::RANKS || layout.misere && may_end()) && kinds.iter().all(|&it| it == 0);
            if !(is_plain && part.fill_plainly()) {
                part.fill(layout, kinds)?;
            }
            let cells = &part.cells[NEAR..][..len];
            (view.write(start + first + place, len)).copy_from_slice(cells);
            if K::GRUNDY {
                top = cells.iter().fold(top, |top, &cell| top.max(cell.into()));
            }
        }
        Some(top)
    }
}

/// Adds the options that a scan finds, where cell 0 has the address `origin`.
struct Adder<'a, K: Kind> {
    pending: &'a mut Pending<K>,
    origin: i64,
    solved: &'a [K::Cell],
    level: Level,
}

impl<K: Kind> Taker for Adder<'_, K> {
    #[inline(always)]
    fn take(&mut self, it: Progression) {
        (self.pending).add_progression((it, self.origin), self.solved, self.level);
    }

    fn take_each(&mut self, cells: &[i64], addresses: &[i64]) {
        self.level.run(
            #[inline(always)]
            || {
                self.pending
                    .add(cells, (addresses, self.origin), self.solved)
            },
        );
    }

    fn outcomes(&self) -> Option<(i64, &[u8])> {
        Some((self.pending.block.first, K::outcomes(&self.pending.sets)?))
    }
}

/// Up to `NEAR` cells, whose sets lack only their near options.
struct Part<'a, K: Kind> {
    /// As many cells before them, and then their own.
    cells: [K::Cell; 2 * NEAR],
    near: &'a [u64],
    sets: &'a [K::Word],
    pitch: usize,
    depth: usize,
}

impl<K: Kind> Part<'_, K> {
    /// Adds to some `bits` of one `word` the cells that lie at `distances` before the one at `place`.
    #[inline(always)]
    fn with(
        &self,
        (word, mut bits): (usize, K::Word),
        place: usize,
        mut distances: u64,
    ) -> K::Word {
        while distances != 0 {
            let option = NEAR + place - 1 - distances.trailing_zeros() as usize;
            let value = self.cells[option % (2 * NEAR)];
            if K::word(value) == word {
                bits = K::union(bits, K::bit(value));
            }
            distances &= distances - 1;
        }
        bits
    }

    /// Fills in ordinary cells, none of which ends misère play, unless a value passes the first word.
    /// What a cell needs of the one before stays in a register.
    #[inline(always)]
    fn fill_plainly(&mut self) -> bool {
        let cells = self.near.iter().zip(self.sets).enumerate();
        if !K::GRUNDY {
            let mut are_p = low_bits(cast_slice(&self.cells[..NEAR])).reverse_bits();
            for (place, (near, &set)) in cells {
                let is_p = u64::from(K::widened(set) & 1 << ZERO | near & are_p == 0);
                self.cells[NEAR + place % NEAR] = K::Cell::truncate(ZERO + 1 - is_p as u32);
                are_p = are_p << 1 | is_p;
            }
            return true;
        }
        let (mut before, mut all) = (K::widened(self.with((0, K::Word::zeroed()), 0, 1)), 0);
        for (place, (near, &set)) in cells {
            let others = K::widened(self.with((0, set), place, near & !1)) | 1;
            let seen = others | before & (near & 1).wrapping_neg();
            before = !seen & seen.wrapping_add(1);
            self.cells[NEAR + place % NEAR] = K::Cell::truncate(before.trailing_zeros());
            all |= before.trailing_zeros();
        }
        all < 64
    }

    #[inline(always)]
    fn fill(&mut self, layout: &Layout, kinds: &[u8]) -> Option<()> {
        for (place, &near) in self.near.iter().enumerate() {
            let word = |word| self.with((word, self.sets[word * self.pitch + place]), place, near);
            let (lowest, kind) = (word(0), kinds.get(place));
            let is_end =
                || K::widened(lowest) <= 1 && (1..self.depth).all(|it| K::widened(word(it)) == 0);
            let cell = match kind {
                _ if K::RANKS => rank_of(kind, lowest.into() as u32, ranks(layout)),
                Some(&HOLE) => ABSENT,
                Some(&STOP) => ZERO + u32::from(layout.misere),
                _ if layout.misere && is_end() => ZERO + 1,
                _ if !K::GRUNDY => ZERO + (K::widened(lowest) >> ZERO & 1) as u32,
                _ => {
                    let (mut cell, mut next) = (K::least_lacking(lowest), 1);
                    while K::DEEP && cell == 64 * next as u32 {
                        (next < self.depth).then_some(())?;
                        cell += K::widened(word(next)).trailing_ones();
                        next += 1;
                    }
                    cell
                }
            };
            self.cells[NEAR + place % NEAR] = K::Cell::truncate(cell);
        }
        Some(())
    }
}

/// Adds `value` to the set at `place`, unless it is too large.
#[inline(always)]
fn insert<K: Kind>(
    words: &mut [K::Word],
    (pitch, depth): (usize, usize),
    place: usize,
    value: K::Cell,
) {
    if !K::DEEP || K::word(value) < depth {
        let word = &mut words[K::word(value) * pitch + place];
        *word = K::union(*word, K::bit(value));
    }
}
