//! Solves one row: gathers the sets of its options in earlier rows, and takes the mex of each.

use std::collections::VecDeque;

use bytemuck::Zeroable;

use super::form::{Slots, Span};
use super::grid::{OVERRUN, View};
use super::kind::{ABSENT, Kind};
use super::layout::Layout;
use super::lengths;
use super::listing::{Lister, Scratch};
use super::mex::{Mex, end_misere};
use super::scan::Scan;
use super::scanner::Scanner;
use super::sets::Sets;
use super::sources::{Kept, Source};
use super::unmoves::Unmoves;
use super::within::Within;

/// What a cell is, if it is not an ordinary position.
pub(super) const HOLE: u8 = 1;
pub(super) const STOP: u8 = 2;

/// One thread's state.
pub(super) struct Solver<K: Kind> {
    pub across: Vec<Kept<K>>,
    along: Vec<Kept<K>>,
    holes: Vec<Kept<K>>,
    stops: Vec<Kept<K>>,
    far: Vec<Kept<K>>,
    /// The sets of the far options of the rows to come, which have so many words each.
    far_sets: VecDeque<K::Word>,
    far_depth: usize,
    sets: Vec<K::Word>,
    scratch: Scratch<K>,
    unmoves: Unmoves,
    /// For each cell of the row, 0 or what else it is. It is empty if all are ordinary.
    kinds: Vec<u8>,
    mex: Mex,
    /// The values in the row before those that are solved.
    before: Vec<u64>,
    within: Within<K>,
}

/// A row, of which the cells before `solved` are known.
#[derive(Clone, Copy)]
pub(super) struct Row {
    /// The address of column 0.
    pub address: i64,
    pub first: i64,
    pub solved: Span,
    /// The words of a set that the values so far can reach.
    pub depth: usize,
}

impl<K: Kind> Solver<K> {
    pub fn new(layout: &Layout, other: Option<&Self>) -> Self {
        Self {
            across: Kept::new(&layout.across, other.map(|other| &other.across[..])),
            along: Kept::new(&layout.along, None),
            holes: Kept::new(&layout.holes, None),
            stops: Kept::new(&layout.stops, None),
            sets: Vec::new(),
            far: Kept::new(&layout.far, None),
            far_sets: VecDeque::new(),
            far_depth: 0,
            scratch: Scratch::new(layout),
            unmoves: Unmoves::new(layout),
            kinds: Vec::new(),
            mex: Mex::default(),
            before: Vec::new(),
            within: Within::new(),
        }
    }

    /// Gets ready for `rows` of the plane that the slots hold.
    pub fn open(&mut self, layout: &Layout, rows: Span, slots: &Slots) {
        Kept::open(&mut self.across, &layout.across, rows, slots);
        Kept::open(&mut self.along, &layout.along, rows, slots);
        Kept::open(&mut self.far, &layout.far, rows, slots);
        Kept::open(&mut self.holes, &layout.holes, rows, slots);
        Kept::open(&mut self.stops, &layout.stops, rows, slots);
    }

    /// Lists the far options of the heap in the slots, for when its turn comes.
    pub fn prepare<'g>(
        &mut self,
        layout: &'g Layout,
        depth: usize,
        scanner: &mut Scanner<'g>,
        view: &View<'g, K::Cell>,
    ) {
        let lone = Span::new(0, 0);
        let mut sets = Sets::<K>::whole(&mut self.sets, lone, depth);
        let mut lister = Lister::new(layout, scanner, view, &mut self.scratch, false);
        Kept::gather(&mut self.far, &layout.far, lone, &mut sets, &mut lister);
        (self.far_sets).extend((0..depth).map(|word| sets.words[sets.place(word, 0)]));
        self.far_depth = depth;
    }

    /// Fills in the row, and gives a bound on its cells that is right to the word.
    #[inline]
    pub fn solve<'g>(
        &mut self,
        layout: &'g Layout,
        row: Row,
        scanner: &mut Scanner<'g>,
        view: &mut View<'g, K::Cell>,
    ) -> u32 {
        let (column, level, len) = (layout.sides.len() - 1, layout.level, row.solved.len());
        let mut sets = Sets::<K>::cleared(
            &mut self.sets,
            row.solved,
            if layout.across.is_empty() && layout.far.is_empty() {
                1
            } else {
                row.depth
            },
        );
        let is_marked = self.unmoves.mark(layout, scanner, view);
        if is_marked {
            let marks = view.read((row.address + row.solved.first) as usize, len + OVERRUN);
            sets.insert_each(row.solved.first, marks, len, level);
        }
        for word in 0..self.far_depth {
            sets.join(
                word,
                0,
                self.far_sets.pop_front().expect("each heap is prepared"),
            );
        }
        let mut lister = Lister::new(layout, scanner, view, &mut self.scratch, is_marked);
        Kept::gather(
            &mut self.across,
            &layout.across,
            row.solved,
            &mut sets,
            &mut lister,
        );

        if layout.misere {
            sets.settle();
        }

        let (kinds, mut has_stop) = (&mut self.kinds, false);
        kinds.clear();
        for (kept, sources, kind) in [
            (&self.stops, &layout.stops, STOP),
            (&self.holes, &layout.holes, HOLE),
        ] {
            for source in open(kept, sources, scanner.slots[column - 1]) {
                each_column(scanner, &source.scan, row.solved, column, |cell| {
                    kinds.resize(len, 0);
                    kinds[(cell - row.solved.first) as usize] = kind;
                    has_stop |= kind == STOP;
                });
            }
        }
        if has_stop
            || !layout.is_ray
                && open(&self.along, &layout.along, scanner.slots[column - 1])
                    .next()
                    .is_some()
        {
            return self
                .within
                .solve(layout, &self.along, row, (&mut sets, kinds), scanner, view);
        }

        let start = view.place(row.address + row.first);
        let earlier = view.read(start, (row.solved.first - row.first) as usize);
        self.before.clear();
        if layout.is_ray && !earlier.is_empty() {
            self.before.resize(row.depth, 0);
            let bit = |&cell| K::bit(cell);
            if K::DEEP {
                (earlier.iter()).for_each(|cell| self.before[K::word(*cell)] |= bit(cell).into());
            } else {
                let word = earlier.iter().map(bit).fold(K::Word::zeroed(), K::union);
                self.before[0] = if K::RANKS {
                    word.into()
                } else {
                    K::widened(word)
                };
            }
        }
        let before = layout.is_ray.then_some(&self.before[..]);
        let cells = view.write(start + earlier.len(), len);
        if K::RANKS {
            let best = before.map(|it| it.first().map_or(ABSENT, |&rank| rank as u32));
            return lengths::fill(layout, &sets, kinds, best, cells);
        }
        if layout.misere {
            end_misere(&mut sets, len, kinds, before);
        }
        self.mex.fill(level, &mut sets, kinds, before, cells)
    }
}

/// The sources that have options in this row of the plane.
pub(super) fn open<'a, K: Kind>(
    kept: &[Kept<K>],
    sources: &'a [Source],
    row: i64,
) -> impl Iterator<Item = &'a Source> {
    (kept.iter().zip(sources))
        .filter(move |(kept, _)| kept.rows.holds(row))
        .map(|(_, source)| source)
}

/// Shows `visit` each of `columns` that `scan` has a point for.
fn each_column<'a>(
    scanner: &mut Scanner<'a>,
    scan: &'a Scan,
    columns: Span,
    column: usize,
    mut visit: impl FnMut(i64),
) {
    scanner.scan(scan, columns, &mut |slots, turns| {
        match scan.is_wide {
            true => turns.each(|turn| visit(slots[column] + turn as i64)),
            false => visit(slots[column]),
        }
        true
    });
}
