//! Solves one row: gathers the sets of its options in earlier rows, and takes the mex of each.

use std::collections::VecDeque;

use bytemuck::Zeroable;

use super::form::{Slots, Span};
use super::grid::{OVERRUN, View};
use super::kind::{Kind, ZERO};
use super::layout::Layout;
use super::listing::{Lister, Scratch};
use super::mex::Mex;
use super::pending::Stretch;
use super::progressions::Progression;
use super::scan::Scan;
use super::scanner::Scanner;
use super::sets::Sets;
use super::short::Short;
use super::sources::{Kept, Source};
use super::stretches::Mixture;
use super::unmoves::Unmoves;
use super::within::Within;
use crate::error::Result;
use crate::table::Cell;

/// What a cell is, if it is not an ordinary position.
pub(super) const HOLE: u8 = 1;
pub(super) const STOP: u8 = 2;

/// The `kinds` of some `columns`, of those of a row from its `first` on. There are none if all are ordinary.
#[inline(always)]
pub(super) fn kinds_of(kinds: &[u8], first: i64, columns: Span) -> &[u8] {
    let place = (columns.first - first) as usize;
    kinds.get(place..place + columns.len()).unwrap_or(&[])
}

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
    /// As [`Marker::debt`](super::unmoves::Marker::debt).
    pub debt: i64,
    /// For each cell of the row, 0 or what else it is. It is empty if all are ordinary.
    kinds: Vec<u8>,
    mex: Mex,
    /// The values in the row before those that are solved.
    before: Vec<u64>,
    within: Within<K>,
    short: Option<Short>,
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
        let own = |sources| Kept::new(sources, true, None);
        Self {
            across: Kept::new(
                &layout.across,
                layout.threads == 1,
                other.map(|other| &other.across[..]),
            ),
            along: own(&layout.along),
            holes: own(&layout.holes),
            stops: own(&layout.stops),
            sets: Vec::new(),
            far: own(&layout.far),
            far_sets: VecDeque::new(),
            far_depth: 0,
            scratch: Scratch::new(layout),
            debt: 0,
            kinds: Vec::new(),
            mex: Mex::default(),
            before: Vec::new(),
            within: Within::new(layout),
            short: Short::new::<K>(layout),
        }
    }

    /// Gets ready for `rows` of the plane that the slots hold.
    pub fn open(&mut self, layout: &Layout, rows: Span, slots: &Slots) {
        Kept::open(&mut self.across, &layout.across, rows, slots);
        Kept::open(&mut self.along, &layout.along, rows, slots);
        Kept::open(&mut self.far, &layout.far, rows, slots);
        Kept::open(&mut self.holes, &layout.holes, rows, slots);
        Kept::open(&mut self.stops, &layout.stops, rows, slots);
        self.short.iter_mut().for_each(Short::open);
        self.within.readings.open();
    }

    /// Lists the far options of the heap in the slots, for when its turn comes.
    pub fn prepare<'g>(
        &mut self,
        layout: &'g Layout,
        (depth, unmoves): (usize, &Unmoves),
        scanner: &mut Scanner<'g>,
        view: &View<'g, K::Cell>,
    ) {
        let lone = Span::new(0, 0);
        let mut sets = Sets::<K>::whole(&mut self.sets, lone, depth);
        if unmoves.have_begun() {
            sets.insert(0, view.get(scanner.slots[0]));
        }
        let mut lister = Lister::new(layout, scanner, view, &mut self.scratch, false);
        Kept::gather(&mut self.far, &layout.far, lone, &mut sets, &mut lister);
        (self.far_sets).extend((0..depth).map(|word| sets.words[sets.place(word, 0)]));
        self.far_depth = depth;
    }

    /// Whether it has listed the far options of the next heap.
    pub fn is_prepared(&self) -> bool {
        !self.far_sets.is_empty()
    }

    /// Solves some `heaps` of a lone one in lockstep, and gives a bound on their cells.
    /// It lists their options while only so many are `solved`, and then calls `wait` for the others' bound.
    pub fn solve_heaps<'g>(
        &mut self,
        layout: &'g Layout,
        (heaps, solved): (Span, i64),
        (top, wait): (u32, impl FnOnce() -> Result<u32>),
        scanner: &mut Scanner<'g>,
        view: &mut View<'g, K::Cell>,
    ) -> Result<u32> {
        self.kinds.clear();
        for (kind, sources) in [(STOP, &layout.stops), (HOLE, &layout.holes)] {
            mark(
                &mut self.kinds,
                kind,
                sources.iter(),
                (layout, 0, heaps),
                scanner,
            );
        }
        let scans = Vec::from_iter(layout.across.iter().map(|it| &it.scan));
        let stretch = Stretch {
            axis: 0,
            cells: heaps,
            address: 0,
            scans: &scans,
            others: None,
            kinds: &self.kinds,
        };
        let row = Row {
            address: 0,
            first: 0,
            solved: heaps,
            depth: layout.depth(top),
        };
        let moves = Mixture::of(&stretch, scanner);
        let known = (solved, || wait().map(|top| layout.depth(top)));
        (self.within).solve_stretch(layout, (row, &stretch, &moves), known, scanner, view)
    }

    /// Forgets what it has read of the current layer, so that it can be solved again.
    pub fn forget(&mut self, layout: &Layout) {
        Kept::forget(&mut self.across, &layout.across);
        self.scratch = Scratch::new(layout);
    }

    /// Fills in the row, which un-moves may have marked, and gives a bound on its cells that is right to the word.
    #[inline]
    pub fn solve<'g>(
        &mut self,
        layout: &'g Layout,
        (row, unmoves): (Row, &Unmoves),
        scanner: &mut Scanner<'g>,
        view: &mut View<'g, K::Cell>,
    ) -> u32 {
        if let Some(short) = &mut self.short {
            let kept = [&self.across, &self.along, &self.holes, &self.stops].map(|it| &it[..]);
            let planes = &mut self.within.blocks.near;
            if let Some(top) = short.solve((layout, kept), (row, &scanner.slots), planes, view) {
                return top;
            }
        }
        let (column, level, len) = (layout.sides.len() - 1, layout.level, row.solved.len());
        let is_prepared = self.is_prepared();
        if len == 1 && unmoves.settle_cells && !is_prepared {
            let cell = &mut view.write((row.address + row.solved.first) as usize, 1)[0];
            if (*cell).into() == ZERO {
                *cell = K::Cell::truncate(ZERO + 1);
                return ZERO + 1;
            }
        }
        let mut sets = Sets::<K>::cleared(
            &mut self.sets,
            row.solved,
            if layout.across.is_empty() && layout.far.is_empty() {
                1
            } else {
                row.depth
            },
            layout.is_sparse,
        );
        let is_marked = !unmoves.are_over();
        if unmoves.have_begun() {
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
        if !is_prepared && !layout.far.is_empty() {
            Kept::gather(
                &mut self.far,
                &layout.far,
                row.solved,
                &mut sets,
                &mut lister,
            );
        }

        let (kinds, now) = (&mut self.kinds, scanner.slots[column - 1]);
        let stops = open(&self.stops, &layout.stops, now);
        kinds.clear();
        let has_stop = mark(kinds, STOP, stops, (layout, column, row.solved), scanner);
        let holes = open(&self.holes, &layout.holes, now);
        mark(kinds, HOLE, holes, (layout, column, row.solved), scanner);
        let mut is_ray = layout.is_ray;
        if has_stop || !is_ray && open(&self.along, &layout.along, now).next().is_some() {
            let (along, known) = ((layout, &self.along[..]), (&mut sets, &mut *kinds));
            match self
                .within
                .solve(along, (row, !has_stop), known, scanner, view)
            {
                Some(top) => return top,
                None => is_ray = true,
            }
        }

        let start = view.place(row.address + row.first);
        let earlier = view.read(start, (row.solved.first - row.first) as usize);
        self.before.clear();
        if is_ray && !earlier.is_empty() {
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
        let before = is_ray.then_some(&self.before[..]);
        let cells = view.write(start + earlier.len(), len);
        self.mex.solve(layout, &mut sets, kinds, before, cells)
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

/// Gives a `kind` to those of `cells` that one of `sources` has a point for, and says whether there are any.
#[inline(always)]
fn mark<'a>(
    kinds: &mut Vec<u8>,
    kind: u8,
    sources: impl Iterator<Item = &'a Source>,
    cells: (&Layout, usize, Span),
    scanner: &mut Scanner<'a>,
) -> bool {
    sources.fold(false, |any, it| {
        any | mark_one(kinds, kind, &it.scan, cells, scanner)
    })
}

fn mark_one<'a>(
    kinds: &mut Vec<u8>,
    kind: u8,
    scan: &'a Scan,
    (layout, axis, cells): (&Layout, usize, Span),
    scanner: &mut Scanner<'a>,
) -> bool {
    let mut has_some = false;
    let mut mark = |first: i64, turns: &mut dyn FnMut(&mut [u8])| {
        kinds.resize(cells.len(), 0);
        turns(&mut kinds[(first - cells.first) as usize..]);
        has_some = true;
    };
    if axis != scan.column || !scan.is_wide && cells.len() >= layout.fewest_in_lockstep {
        scanner.list(scan, (axis, cells), &mut |it: Progression| {
            mark(it.cell, &mut |kinds| match it.gap {
                ..=1 => kinds[..it.cells().len()].fill(kind),
                gap => (0..it.count).for_each(|turn| kinds[gap as usize * turn] = kind),
            })
        });
    } else {
        scanner.scan(scan, cells, &mut |slots, turns| {
            mark(slots[axis], &mut |kinds| match turns.picks {
                _ if !scan.is_wide => kinds[0] = kind,
                None => kinds[..turns.count].fill(kind),
                Some(_) => turns.each(|turn| kinds[turn] = kind),
            });
            true
        });
    }
    has_some
}
