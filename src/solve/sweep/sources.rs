//! The sources of a row's options, compiled, and the sets that their lines keep.

use std::iter;
use std::sync::{Arc, Mutex};

use bytemuck::Zeroable;
use smallvec::SmallVec;

use super::form::{Form, Slope, Slots, Span};
use super::kind::Kind;
use super::layout::Layout;
use super::listing::Lister;
use super::scan::Scan;
use super::sets::Sets;
use super::vectors::VECTOR;
use crate::compile::scalar::Compiler;
use crate::error::Result;
use crate::shape::patches;
use crate::shape::{Affine, Term};
use crate::simd::prefetch;
use crate::solve::pipeline::lock;
use crate::table::Tape;

/// A compiled [`patches::Source`].
pub(super) struct Source {
    /// The options to list, or else the extent of the line.
    pub scan: Scan,
    pub line: Option<Line>,
    /// The cells that have a given one among those options.
    pub undone: Option<Scan>,
}

/// The lines that run through one row lie side by side, in one *bundle* of sets.
pub(super) struct Line {
    /// The first axis that its step changes, and by how much.
    pub lead: usize,
    pub step: i64,
    /// The same on every axis.
    pub steps: Vec<i64>,
    /// As [`patches::Line::life`].
    pub life: Option<u8>,
    /// A row's bundle, and the column of its first set. They read the steps taken from [`Self::STEPS`].
    bundle: Form,
    origin: Form,
    /// A number for the coordinates before the lead. When it changes, all the lines are new ones.
    epoch: Form,
    /// What the next row mostly adds to the bundle.
    next_row: isize,
    bundles: usize,
    pitch: usize,
    pub sources: Vec<Source>,
}

impl Source {
    pub fn compile(
        all: &[patches::Source],
        sides: &[i64],
        strides: &[i64],
        compiler: &mut Compiler,
    ) -> Option<Vec<Self>> {
        let one = |source: &patches::Source| {
            Some(match source {
                patches::Source::List(nest, _) => Self::list(nest, strides, compiler)?,
                patches::Source::Line(line) => Self {
                    scan: Scan::new(&line.extent, strides, compiler)?,
                    line: Some(Line::new(
                        line,
                        sides,
                        Self::compile(&line.sources, sides, strides, compiler)?,
                    )?),
                    undone: None,
                },
            })
        };
        all.iter().map(one).collect()
    }

    pub fn list(nest: &patches::Nest, strides: &[i64], compiler: &mut Compiler) -> Option<Self> {
        Some(Self {
            scan: Scan::new(nest, strides, compiler)?,
            line: None,
            undone: None,
        })
    }

    /// Shows `visit` these sources and all within them.
    pub fn each<'a>(all: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        for source in all {
            visit(source);
            source
                .line
                .iter()
                .for_each(|line| Self::each(&line.sources, visit));
        }
    }
}

impl Line {
    /// The slot for how many steps the row is from the side of the box. No scan is under way then.
    const STEPS: usize = super::form::SLOTS - 1;

    fn new(line: &patches::Line, sides: &[i64], sources: Vec<Source>) -> Option<Self> {
        let lead = line.step.iter().position(|&it| it > 0)?;
        let (step, last) = (line.step[lead], sides.len() - 1);
        let (mut bundle, mut origin, mut epoch) =
            (Form::default(), Form::default(), Form::default());
        let (mut bundles, mut pitch) = (1_i64, sides[last]);
        if lead < last {
            bundle.add(lead, 1);
            bundle.add(Self::STEPS, -step);
            bundles = step;
        }
        for (axis, &along) in line.step.iter().enumerate().skip(lead + 1).rev() {
            // Where the line meets the side of the box is `axis - along * steps`.
            let across = Affine::new([(Term::Heap(lead), -along), (Term::Heap(axis), step)], 0);
            let (least, most) = line.extent.facts.bounds(&across);
            let slack = along * (step - 1);
            let least = (least? + slack.min(0)).div_euclid(step);
            let count = ((most? + slack.max(0)).div_euclid(step) - least + 1).max(1);
            if axis == last {
                origin.add(Self::STEPS, along);
                origin.shift(least);
                // The words of a set should not compete for one line of the cache.
                pitch = count + if count % 32 == 0 { 8 } else { 0 };
            } else {
                bundle.add(axis, bundles);
                bundle.add(Self::STEPS, bundles.checked_mul(-along)?);
                bundle.shift(bundles.checked_mul(-least)?);
                bundles = bundles.checked_mul(count)?;
            }
        }
        (0..lead).rev().try_fold(1_i64, |weight, axis| {
            epoch.add(axis, weight);
            weight.checked_mul(sides[axis])
        })?;
        let (bundles, pitch) = (bundles as usize, pitch as usize);
        Some(Self {
            lead,
            step,
            steps: line.step.clone(),
            life: line.life,
            next_row: bundle.factor(last - 1) as isize,
            bundle,
            origin,
            epoch,
            bundles,
            pitch,
            sources,
        })
    }

    /// Whether it falls in the second heap, by which alone a thread follows the one before. The sweep then takes one thread.
    pub fn comes_from_ahead(&self) -> bool {
        self.lead == 0 && self.steps[1] < 0
    }

    /// The places in a bundle of the lines that meet these `rows` and `columns` of two axes.
    pub fn meeting(&self, rows: Span, columns: Span) -> Span {
        let along = self.origin.factor(Self::STEPS);
        let origin = |row: i64| self.origin.constant + along * (row / self.step);
        let all = Span::new(0, self.pitch as i64 - 1);
        Span::new(
            columns.first - origin(rows.last),
            columns.last - origin(rows.first),
        )
        .and(all)
    }

    /// The bundle of the line through the cell in `slots`, and its place there. Its step is one layer.
    fn locate(&self, slots: &mut Slots, column: usize) -> [i64; 2] {
        slots[Self::STEPS] = slots[0];
        [self.bundle.at(slots), slots[column] - self.origin.at(slots)]
    }

    /// The bytes of its sets when they have `bytes` each.
    pub fn bytes(&self, bytes: u64) -> u64 {
        /// A bundle's padding, its handle and the allocator's share.
        const EACH: u64 = 128;
        (self.bundles as u64).saturating_mul(
            (self.pitch as u64)
                .saturating_mul(bytes)
                .saturating_add(EACH),
        )
    }
}

/// What one thread keeps of a source.
pub(super) struct Kept<K: Kind> {
    /// The rows of the current plane that it has options for.
    pub rows: Span,
    /// If it gives each cell one option: that of column 0, from row to row.
    option: Slope,
    /// Whether it does, and they lie side by side.
    is_jump: bool,
    /// The columns that it may have options for, and the limits on them that change from row to row.
    columns: Span,
    slopes: SmallVec<[(i64, Slope); 2]>,
    /// How many sources after it are passed over in this plane: those with no option, and jumps for its own columns.
    passed: usize,
    /// Those jumps, each with its rows.
    followers: Vec<(Span, Slope)>,
    bundles: Bundles<K>,
    /// While it works on a strip: the places of the shared sets that it has copies of, and those.
    copies: Option<(Span, Vec<Vec<K::Word>>)>,
    pub inner: Vec<Self>,
}

enum Bundles<K: Kind> {
    /// Lines that no other thread meets, each bundle with its epoch.
    Own(Vec<(i64, Vec<K::Word>)>),
    /// Lines that cross layers, which the threads take turns at.
    Shared(Arc<[Mutex<Vec<K::Word>>]>),
}

impl<K: Kind> Kept<K> {
    /// Empty sets, but for those that `other` shares. A thread that `is_alone` needs no locks.
    pub fn new(sources: &[Source], is_alone: bool, other: Option<&[Self]>) -> Vec<Self> {
        let kept = |(place, source): (usize, &Source)| {
            let (line, other) = (source.line.as_ref(), other.map(|other| &other[place]));
            let count = line.map_or(0, |line| line.bundles);
            Self {
                rows: Span::NONE,
                option: Slope::default(),
                is_jump: source.scan.is_jump(source.scan.column),
                columns: Span::NONE,
                slopes: SmallVec::new(),
                passed: 0,
                followers: Vec::new(),
                copies: None,
                bundles: match other.map(|other| &other.bundles) {
                    Some(Bundles::Shared(shared)) => Bundles::Shared(shared.clone()),
                    _ if !is_alone && line.is_some_and(|line| line.lead == 0) => {
                        Bundles::Shared((0..count).map(|_| Mutex::default()).collect())
                    }
                    _ => Bundles::Own(vec![(0, Vec::new()); count]),
                },
                inner: line.map_or(Vec::new(), |line| {
                    Self::new(&line.sources, is_alone, other.map(|other| &other.inner[..]))
                }),
            }
        };
        sources.iter().enumerate().map(kept).collect()
    }

    /// Finds which of the `rows` of a plane each source has options for.
    pub fn open(all: &mut [Self], sources: &[Source], rows: Span, slots: &Slots) {
        for (kept, source) in all.iter_mut().zip(sources) {
            let scan = &source.scan;
            kept.rows = scan.gate.within(rows, slots);
            if kept.rows.is_empty() {
                continue;
            }
            let (row, column) = (scan.column - 1, scan.column);
            kept.columns = Span::ALL;
            kept.slopes.clear();
            for &(factor, ref rest) in scan.column_limits() {
                match Slope::of(rest, row, slots) {
                    Slope { start, gain: 0 } => kept.columns = kept.columns.limited(factor, start),
                    rest => kept.slopes.push((factor, rest)),
                }
            }
            if scan.is_plain {
                let (cell, step) = &scan.cells[0];
                kept.option = Slope::of(cell, row, slots);
                kept.option.start =
                    (kept.option.start).wrapping_sub(step.wrapping_mul(slots[column]));
            }
            if let Some(line) = &source.line {
                Self::open(&mut kept.inner, &line.sources, kept.rows, slots);
            }
        }
        let mut rest = all;
        while let [kept, later @ ..] = rest {
            kept.lead(later);
            rest = &mut later[kept.passed..];
        }
    }

    /// Takes on the first of some `later` sources, as far as a row need not look at each.
    fn lead(&mut self, later: &[Self]) {
        let is_alike =
            |it: &Self| it.is_jump && (it.columns, &it.slopes) == (self.columns, &self.slopes);
        let follows = |it: &&Self| {
            it.rows.is_empty() || !self.rows.is_empty() && self.is_jump && is_alike(it)
        };
        self.passed = later.iter().take_while(follows).count();
        let open = later[..self.passed].iter().filter(|it| !it.rows.is_empty());
        self.followers.clear();
        (self.followers).extend(open.map(|it| (it.rows, it.option)));
    }

    /// A part of `columns` outside which it has no option in this `row`.
    #[inline(always)]
    pub fn columns(&self, columns: Span, row: i64) -> Span {
        Slope::within(&self.slopes, columns.and(self.columns), row)
    }

    /// Whether those are the same in all rows.
    pub fn is_steady(&self) -> bool {
        self.slopes.is_empty()
    }

    /// If it is a jump: the option of column 0, from row to row.
    pub fn jump(&self) -> Option<Slope> {
        self.is_jump.then_some(self.option)
    }

    /// Copies the shared sets that a strip meets, so that no thread holds a lock while it works.
    pub fn take_copies(all: &mut [Self], sources: &[Source], strip: [Span; 2], depth: usize) {
        for (kept, line) in lines(all, sources) {
            let (places, copies) = kept.copies.get_or_insert((Span::NONE, Vec::new()));
            *places = line.meeting(strip[0], strip[1]);
            copies.resize(line.bundles, Vec::new());
            copies.iter_mut().for_each(Vec::clear);
            kept.each_copy(line, depth, |copy, shared, places| {
                copy.merge(shared, places)
            });
            Self::take_copies(&mut kept.inner, &line.sources, strip, depth);
        }
    }

    /// Adds to the shared sets what the copies have gained.
    pub fn return_copies(all: &mut [Self], sources: &[Source], depth: usize) {
        for (kept, line) in lines(all, sources) {
            kept.each_copy(line, depth, |copy, shared, places| {
                shared.merge(copy, places)
            });
            Self::return_copies(&mut kept.inner, &line.sources, depth);
        }
    }

    fn each_copy(
        &mut self,
        line: &Line,
        depth: usize,
        visit: impl Fn(&mut Sets<'_, K>, &mut Sets<'_, K>, Span),
    ) {
        debug_assert!(matches!(self.bundles, Bundles::Shared(_)));
        if let (Some((places, copies)), Bundles::Shared(bundles)) =
            (&mut self.copies, &self.bundles)
            && !places.is_empty()
        {
            for (copy, shared) in copies.iter_mut().zip(bundles.iter()) {
                let mut shared = lock(shared);
                let mut copy = Sets::within(copy, places.len(), places.first, depth);
                visit(
                    &mut copy,
                    &mut Sets::within(&mut shared, line.pitch, 0, depth),
                    *places,
                );
            }
        }
    }

    /// Empties the lines that stay in a layer, so that it can be solved again.
    pub fn forget(all: &mut [Self], sources: &[Source]) {
        for (kept, line) in lines(all, sources) {
            if let (Bundles::Own(bundles), 1..) = (&mut kept.bundles, line.lead) {
                bundles.iter_mut().for_each(|(epoch, _)| *epoch = -1);
            }
            Self::forget(&mut kept.inner, &line.sources);
        }
    }

    /// Adds to `sets` what constant lines hold for some `columns` of a row. Each runs through all layers, one at a step.
    /// The `cells` are the first two of those, and the others go on alike.
    #[inline(always)]
    pub fn recall(
        all: &[Self],
        layout: &Layout,
        (columns, cells): (Span, &mut [Slots; 2]),
        sets: &mut Sets<'_, K>,
    ) {
        for (kept, source) in all.iter().zip(&layout.across) {
            let (Bundles::Own(bundles), Some(line)) = (&kept.bundles, &source.line) else {
                unreachable!("constant sets lie on the lines of one thread")
            };
            let [[bundle, place], next] =
                (cells.each_mut()).map(|it| line.locate(it, layout.sides.len() - 1));
            let (across, along) = (next[0] - bundle, next[1] - place);
            for word in 0..sets.depth {
                let start = sets.place(word, columns.first);
                let words = sets.words[start..][..columns.len()].iter_mut();
                // A bundle holds only the words that values had reached when it was last met.
                let held = |turn: i64| {
                    let (_, store) = &bundles[(bundle + across * turn) as usize];
                    let first = word * line.pitch + (place + along * turn) as usize;
                    store.get(first..).unwrap_or(&[])
                };
                let one = |turn| held(turn).first().copied().unwrap_or(K::Word::zeroed());
                let join = |(word, other): (&mut K::Word, K::Word)| *word = K::union(*word, other);
                match (across, along) {
                    (0, 0) => words.zip(iter::repeat(one(0))).for_each(join),
                    (0, 1) => words.zip(held(0).iter().copied()).for_each(join),
                    _ => words.zip((0..).map(one)).for_each(join),
                }
            }
        }
    }

    /// Tapes the lines that cross layers.
    pub fn state(all: &mut [Self], sources: &[Source], tape: &mut Tape<'_>) -> Result<()> {
        lines(all, sources).try_for_each(|(kept, line)| {
            match &mut kept.bundles {
                _ if line.lead > 0 => {}
                Bundles::Own(all) => all.iter_mut().try_for_each(|it| tape.vec(&mut it.1))?,
                Bundles::Shared(all) => all.iter().try_for_each(|it| tape.vec(&mut lock(it)))?,
            }
            Self::state(&mut kept.inner, &line.sources, tape)
        })
    }

    /// Adds to `sets` the options that `sources` have for `columns` of the current row.
    pub fn gather<'g>(
        all: &mut [Self],
        sources: &'g [Source],
        columns: Span,
        sets: &mut Sets<'_, K>,
        lister: &mut Lister<'_, 'g, K>,
    ) {
        lister.level.run(
            #[inline(always)]
            || Self::gather_each(all, sources, columns, sets, lister),
        );
    }

    #[inline(always)]
    fn gather_each<'g>(
        all: &mut [Self],
        sources: &'g [Source],
        columns: Span,
        sets: &mut Sets<'_, K>,
        lister: &mut Lister<'_, 'g, K>,
    ) {
        let (row, mut stack) = (lister.scanner.slots[lister.column - 1], lister.stack());
        let mut next = 0;
        while let Some((kept, source)) = all.get_mut(next).zip(sources.get(next)) {
            next += 1 + kept.passed;
            let is_open = kept.rows.holds(row);
            if !is_open && kept.followers.is_empty() {
                continue;
            }
            let (columns, scan) = (kept.columns(columns, row), &source.scan);
            if columns.is_empty() {
                continue;
            }
            if !kept.followers.is_empty() {
                let open = kept.followers.iter().filter(|it| it.0.holds(row));
                stack.push(
                    columns,
                    open.map(|it| it.1.at(row).wrapping_add(columns.first)),
                    sets,
                );
            }
            if !is_open {
                continue;
            } else if scan.is_plain {
                lister.list_plain(scan, (columns, row), kept.option, sets, &mut stack);
                continue;
            }
            let line = match &source.line {
                Some(line) => line,
                None if lister.is_marked && source.undone.is_some() => {
                    stack.flush(sets);
                    lister.find_options(scan, columns, sets);
                    continue;
                }
                None => {
                    lister.list(scan, columns, sets, &mut stack);
                    continue;
                }
            };
            let slots = &mut lister.scanner.slots;
            slots[Line::STEPS] = if line.step == 1 {
                slots[line.lead]
            } else {
                slots[line.lead] / line.step
            };
            let (bundle, mut origin) = (line.bundle.at(slots) as usize, line.origin.at(slots));
            let mut pitch = line.pitch;
            let mut guard;
            let store = match &mut kept.bundles {
                _ if let Some((places, copies)) = &mut kept.copies => {
                    (origin, pitch) = (origin + places.first, places.len());
                    &mut copies[bundle]
                }
                Bundles::Shared(bundles) => {
                    guard = lock(&bundles[bundle]);
                    &mut *guard
                }
                Bundles::Own(bundles) => {
                    // Short rows would wait for each bundle in turn.
                    let ahead = |rows| bundle.wrapping_add_signed(rows * line.next_row);
                    prefetch(bundles.as_ptr().wrapping_add(ahead(3)));
                    if let Some((_, store)) = bundles.get(ahead(1)) {
                        let first = store
                            .as_ptr()
                            .wrapping_offset((columns.first - origin) as isize);
                        prefetch(first);
                        prefetch(first.wrapping_byte_add(VECTOR));
                    }
                    let ((epoch, store), now) = (&mut bundles[bundle], line.epoch.at(slots));
                    if std::mem::replace(epoch, now) != now {
                        store.fill(K::Word::zeroed());
                    }
                    store
                }
            };
            let mut own = Sets::within(store, pitch, origin, sets.depth);
            Self::gather(&mut kept.inner, &line.sources, columns, &mut own, lister);
            if line.lead == lister.column {
                own.accumulate(columns, line.step as usize);
            }
            match line.life {
                Some(life) => sets.fade(&mut own, columns, life),
                None => sets.merge(&own, columns),
            }
        }
        stack.finish(sets);
    }
}

/// The sources that are lines.
fn lines<'a, K: Kind>(
    all: &'a mut [Kept<K>],
    sources: &'a [Source],
) -> impl Iterator<Item = (&'a mut Kept<K>, &'a Line)> {
    let pairs = all.iter_mut().zip(sources);
    pairs.filter_map(|(kept, source)| Some((kept, source.line.as_ref()?)))
}
