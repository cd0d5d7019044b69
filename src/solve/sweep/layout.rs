//! A sweep made ready for one task: its sources compiled, and its grid and threads chosen.

use super::form::{Bounds, Slots, Span};
use super::grid::OVERRUN;
use super::kind::Outcomes;
use super::lockstep::Records;
use super::output::GATHERED;
use super::pending::Pending;
use super::sample::lone_heap_suits_lockstep;
use super::scan::Scan;
use super::searches::Searches;
use super::sources::Source;
use super::sums::Pairs;
use super::window::Windows;
use crate::compile::batch::LANES;
use crate::compile::scalar::Compiler;
use crate::shape::patches::{self, Call, First, Nest, Patches, Wanted};
use crate::shape::{Affine, Facts, Term};
use crate::simd::Level;
use crate::solve::Task;
use crate::solve::jumps::Settler;
use crate::solve::length::{LONGEST, Ranks};
use crate::table::Dtype;

/// A thread takes about this many cells at a time, so that small layers are pushed together.
const BATCH_CELLS: i64 = 1 << 14;
/// As many are shared out at a time to find constant sets.
const CONSTANT_CELLS: i64 = 1 << 20;
/// The sets of a row must take so many bytes for each row of a band, or it costs more to tell which of them are known.
const LEAST_SHARED: i64 = 16;
/// As many for a lone heap, whose cells may be costly. It is whole words of outcomes.
const BATCH_HEAPS: i64 = 1 << 8;
/// As many rows of two heaps, if threads share them or their mirror images are copied in squares.
pub(super) const BAND: usize = 64;
/// A strip has at least so many times as many columns as a band has rows. Threads take as many heaps of a lone one.
const LEAST_STRIP: i64 = 4;
/// A thread stays two strips behind the one before, and needs some slack.
const STRIPS_PER_THREAD: i64 = 3;
/// In layers of fewer strips than this, threads would do little but wait for one another.
const FEWEST_STRIPS: i64 = 4;
/// Fewer cells than this are not worth listing in lockstep.
const FEWEST_IN_LOCKSTEP: usize = 24;
/// The most threads for a lone heap in lockstep. With each, more options must wait for the heaps of the others.
const MOST_IN_LOCKSTEP: usize = 4;
/// It takes so many times as many heaps at once if no scan needs lockstep itself.
const LONG_BLOCK: i64 = 4;
/// A cell has a number or two to factor, and one trial costs as much as sieving many numbers.
const SIEVED_PER_CELL: i64 = 512;
/// No machine holds a larger grid, and addresses in it do not overflow.
const MOST_CELLS: i64 = 1 << 60;

/// Keeps the sums of pairs below a GiB.
const MOST_PAIR_SUMS: u64 = 1 << 26;
const MOST_KEPT: u64 = 1 << 26;

pub(super) struct Layout {
    pub sides: Vec<i64>,
    pub strides: Vec<i64>,
    /// The bounds of the domain on each axis, given those before it.
    axes: Vec<Bounds>,
    /// Its bounds on the last heap, given the others.
    pub table_row: Bounds,
    /// For each axis, whether a position is copied from its mirror image if it lies below the axis before.
    pub mirrors: Vec<bool>,
    pub across: Vec<Source>,
    pub along: Vec<Source>,
    /// The options of a lone heap that lie before all the layers that threads are at work on.
    pub far: Vec<Source>,
    pub holes: Vec<Source>,
    pub stops: Vec<Source>,
    pub is_ray: bool,
    /// Whether it is a lone heap whose options are listed in lockstep. Its jumps are then its last sources.
    pub in_lockstep: bool,
    /// The fewest cells of a row that are listed so, and the most at a time, which are whole words of outcomes.
    pub fewest_in_lockstep: usize,
    pub block: i64,
    /// Whether it takes multiples, as Euclid's game does, so that few values are large.
    pub is_sparse: bool,
    pub misere: bool,
    pub splits: bool,
    pub first: First,
    /// As [`Patches::twice`].
    pub twice: bool,
    /// Whether the grid's order is the table's, so that each layer can be pushed as it is done.
    pub streams: bool,
    /// Whether its layers serve only to find [constant sets](super::constants), from which the table then follows.
    pub has_constants: bool,
    /// Whether threads then share those cells of the layers whose sets are known.
    pub shares_constants: bool,
    /// The type of a cell, or `None` for outcomes.
    pub dtype: Option<Dtype>,
    /// How the cells rank lengths of play, if they hold those.
    pub ranks: Option<Ranks>,
    /// A bound on the values. It is proved if cells are narrower than 32 bits, and otherwise only likely.
    pub largest: i64,
    /// The layers that options may lie back, that are held, and that a thread takes at a time.
    pub reach: i64,
    pub held: i64,
    pub batch: i64,
    pub threads: usize,
    /// How many sums of pairs a thread may keep, for splits in three or more.
    pub pair_sums: u64,
    /// The most bytes that a thread may keep of what rows have in common.
    pub most_kept: u64,
    pub level: Level,
}

impl Layout {
    /// `None` if a number is too large. It uses the exchanges of heaps in `swaps`. A `band` is at most [`BAND`] rows.
    pub fn new(task: Task<'_>, game: &Patches, swaps: &[bool], band: i64) -> Option<Self> {
        let (mut sides, has_numbers) = (
            game.frame.sides.clone(),
            task.values.has_numbers() || game.splits,
        );
        let is_lone = task.board.heaps() == 1;
        // Splits cost the most for each heap. Outcomes are pushed in whole words.
        let heaps = match (game.splits, has_numbers) {
            (true, _) => (band / LEAST_STRIP).max(1),
            (_, true) => LEAST_STRIP * band,
            _ => ((LEAST_STRIP * band) as u64).next_multiple_of(64) as i64,
        };
        let far =
            (is_lone && task.context.threads() > 1).then(|| heaps * task.context.threads() as i64);
        let wanted = match task.rules.misere {
            _ if has_numbers || game.twice => Wanted::Values,
            true => Wanted::Outcomes,
            false => Wanted::Wins,
        };
        let recipe = game.recipe(swaps, wanted, far)?;
        let needed = (recipe.layers_for_constants()).filter(|_| game.frame.first == First::Total);
        let mut strides = vec![1_i64; sides.len()];
        for axis in (1..sides.len()).rev() {
            strides[axis - 1] = strides[axis].checked_mul(sides[axis])?;
        }
        let is_large = strides[0] >= FEWEST_STRIPS * LEAST_STRIP * band;
        // A vector must not read on into a layer that another thread is writing.
        strides[0] += if sides.len() > 2 || is_large {
            OVERRUN as i64
        } else {
            0
        };
        strides[0]
            .checked_mul(sides[0])
            .filter(|&cells| cells < MOST_CELLS)?;

        let (mut axes, mut domain) = (Vec::new(), game.domain.clone());
        for axis in (0..sides.len()).rev() {
            let own = Affine::term(Term::Heap(axis));
            let ends = Facts(vec![own.times(-1)?.shifted(sides[axis] - 1)?, own]);
            let limits = domain
                .0
                .iter()
                .filter(|it| it.coefficient(Term::Heap(axis)) != 0);
            axes.insert(
                0,
                Bounds::on_axis(&ends.needed(limits.cloned().collect()), axis)?,
            );
            domain = domain.without(Term::Heap(axis));
        }

        let compiler = &mut Compiler::new(Call::MOST_INPUTS);
        let mut across = Source::compile(&recipe.across, &sides, &strides, compiler)?;
        let along = Source::compile(&recipe.along, &sides, &strides, compiler)?;
        let mut far = Source::compile(&recipe.far, &sides, &strides, compiler)?;
        for (source, nest) in across.iter_mut().chain(&mut far).zip(recipe.undone) {
            // Each of its multipliers serves a run of the row.
            let nest = nest.filter(|_| source.scan.multiples().is_none());
            source.undone = nest.and_then(|nest| Scan::new(&nest, &strides, compiler));
        }
        let mut lists = |nests: &[Nest]| -> Option<Vec<_>> {
            nests
                .iter()
                .map(|it| Source::list(it, &strides, compiler))
                .collect()
        };
        let (holes, stops) = (lists(&recipe.holes)?, lists(&recipe.stops)?);

        let has_constants = needed.is_some();
        // The lines above span every layer, as the table needs. With one more solved, the bounds below hold for all too.
        sides[0] = needed.map_or(sides[0], |it| sides[0].min(it + 1));
        // No value exceeds the number of options, nor the length of the longest play.
        let longest: i64 = sides.iter().map(|side| side - 1).sum();
        let only_lowers = (1..sides.len()).all(|axis| game.never_raises(axis, false));
        let moves = match only_lowers {
            true => Some(longest),
            false => game.most_in_a_layer().map(|most| (most + 1) * sides[0]),
        };
        let ranks = Ranks::of(task);
        let (dtype, bound) = if ranks.is_some() {
            let moves = moves.unwrap_or_else(|| sides.iter().product());
            (moves <= LONGEST.into()).then_some((Dtype::Uint32, Some(0)))?
        } else {
            // Under misère play a position with no option has the value 1.
            let bounds = [
                game.most_options().map(|most| most.max(1)),
                moves.filter(|_| !game.splits).map(|moves| moves + 1),
            ];
            let bound = bounds.into_iter().flatten().min();
            // The sum of two values can need one more bit than either.
            let dtype = bound
                .filter(|_| !game.splits)
                .map(|it| Dtype::holding(it as u64 + 1));
            (dtype.unwrap_or(Dtype::Uint32), bound)
        };

        let board = task.board.max().iter().map(|&max| max as i64 + 1);
        let streams = game.frame.first == First::Heap(0)
            && board.eq(sides[..task.board.heaps()].iter().copied());
        let mut looks_ahead = false;
        Source::each(&across, &mut |it| {
            looks_ahead |= it.line.as_ref().is_some_and(|it| it.comes_from_ahead())
        });
        let is_shared = is_large
            && !looks_ahead
            && task.context.threads() > 1
            && !game.twice
            && !has_constants
            && match sides.len() {
                2 => {
                    let is_plain_ray = recipe.is_ray && stops.is_empty();
                    let along = if is_plain_ray { &[] } else { &along[..] };
                    game.never_raises(1, false) && suit_strips(&across) && suit_strips(along)
                }
                _ => game.never_raises(1, true),
            };
        let threads = if is_shared || !far.is_empty() {
            task.context.threads()
        } else {
            1
        };
        let row_bytes = sides[sides.len() - 1] * if has_numbers { 8 } else { 1 };
        let shares_constants =
            has_constants && task.context.threads() > 1 && row_bytes >= LEAST_SHARED * band;
        let batch = match sides[..] {
            _ if !far.is_empty() => heaps,
            _ if is_lone => BATCH_HEAPS,
            // More layers at a time leave more cells whose lines are new, which one thread solves.
            _ if shares_constants => (CONSTANT_CELLS / strides[0])
                .clamp(1, 2 * band)
                .max(task.context.threads() as i64),
            [_, _] if swaps == [true] || threads > 1 => band,
            _ if threads > 1 => 1,
            _ => batch_of(strides[0]),
        };
        let reach = reach(&recipe.across)
            .filter(|_| has_constants || streams && !swaps.contains(&true) && !is_lone)
            // A ring has no room for un-moves, so it must be worth having.
            .filter(|&reach| reach < sides[0] - sides[0] / 8)
            .unwrap_or(sides[0]);
        let mut parts = 0;
        for sources in [&across, &far] {
            Source::each(sources, &mut |it| parts = parts.max(it.scan.cells.len()));
        }
        let pairs = (task.board.cells() + 64).saturating_pow(2) / 4;
        let room = task.context.memory() / 4 / Pairs::BYTES / threads as u64;
        let mut layout = Self {
            in_lockstep: false,
            is_sparse: false,
            fewest_in_lockstep: FEWEST_IN_LOCKSTEP,
            block: (64 * band).min(LANES as i64),
            pair_sums: u64::from(parts > 2) * pairs.min(room).min(MOST_PAIR_SUMS),
            most_kept: MOST_KEPT.min(task.context.memory() / 16 / threads as u64),
            reach,
            held: sides[0].min(reach + batch * threads as i64 + 1),
            mirrors: (0..sides.len())
                .map(|axis| axis > 0 && swaps.get(axis - 1) == Some(&true))
                .collect(),
            sides,
            strides,
            axes,
            table_row: Bounds::on_axis(&game.unturned.0, task.board.heaps() - 1)?,
            across,
            along,
            far,
            holes,
            stops,
            is_ray: recipe.is_ray,
            misere: task.rules.misere,
            splits: game.splits,
            first: game.frame.first,
            twice: game.twice,
            streams,
            has_constants,
            shares_constants,
            dtype: has_numbers.then_some(dtype.min(Dtype::Uint32)),
            ranks,
            largest: bound.unwrap_or(longest),
            batch,
            threads,
            level: task.context.level(),
        };
        layout.is_sparse = layout.scans().iter().any(|it| it.multiples().is_some());
        if is_lone && lone_heap_suits_lockstep(&layout) {
            layout.across.append(&mut layout.far);
            layout.across.iter_mut().for_each(|it| it.undone = None);
            layout.across.sort_by_key(|it| it.scan.is_jump(0));
            let is_even = |it: &Source| {
                let progressions = it.scan.progressions(0);
                it.scan.is_jump(0) || progressions.is_some_and(|it| it.level().is_none())
            };
            let are_even = layout.across.iter().all(is_even);
            layout.block *= if are_even { LONG_BLOCK } else { 1 };
            (layout.in_lockstep, layout.batch) = (true, layout.block);
            // Jumps and quotients leave too little to list ahead, so the other threads only provide pages, hash and write.
            let is_cheap = are_even && layout.across.iter().all(|it| it.scan.is_single());
            layout.threads =
                task.context
                    .threads()
                    .min(if is_cheap { 1 } else { MOST_IN_LOCKSTEP });
        }
        Some(layout)
    }

    pub fn unmoves(&self) -> impl Iterator<Item = &Scan> {
        self.across
            .iter()
            .chain(&self.far)
            .flat_map(|it| &it.undone)
    }

    pub fn is_ring(&self) -> bool {
        self.held < self.sides[0]
    }

    /// Whether one thread would hold less than half the layers. No choice of method may depend on how many there are.
    pub fn needs_few_layers(&self) -> bool {
        self.reach + batch_of(self.strides[0]) + 1 < self.sides[0] / 2
    }

    /// Whether threads share two axes, each going through its rows strip by strip.
    pub fn has_strips(&self) -> bool {
        self.sides.len() == 2 && self.threads > 1 && self.far.is_empty() && !self.in_lockstep
    }

    /// How many columns a strip has, of a band that has `width` to solve.
    pub fn strip(&self, width: i64) -> i64 {
        (width / (STRIPS_PER_THREAD * self.threads as i64) + 1).max(LEAST_STRIP * self.batch)
    }

    /// The room of each thread's [`Rays`](super::rays::Rays).
    pub fn ray_bytes(&self) -> u64 {
        let is_used =
            (self.scans().iter()).any(|it| it.ends_in_multiple || it.has_scattered_multiples());
        let cells = (self.held * self.strides[0]) as u64;
        u64::from(is_used)
            * (cells / 8 + (1 << 16) + cells.saturating_mul(8).min(self.most_kept / 8))
    }

    /// The room of each thread's [`Masks`](super::masks::Masks).
    pub fn mask_bytes(&self) -> u64 {
        let masked = self.scans().into_iter().filter(|it| it.is_masked).count();
        let longest = self.sides.iter().copied().max().unwrap_or(0) as u64;
        (masked as u64 * longest)
            .saturating_mul(4 * self.row_len() + 512)
            .min(self.most_kept)
    }

    /// The room of each thread's [`Records`].
    pub fn record_bytes(&self) -> u64 {
        let shared = self.scans().into_iter().flat_map(|it| &it.of_any_row);
        (shared.count() as u64 * self.row_len() * Records::BYTES).min(self.most_kept)
    }

    /// The room of each thread's [`Searches`].
    pub fn search_bytes(&self) -> u64 {
        let calls = self.scans().into_iter().flat_map(Scan::calls);
        let each = calls.filter_map(|it| Some(Searches::bytes(it.searched.as_ref()?)));
        each.sum::<u64>().min(self.most_kept)
    }

    /// The room of each thread's [`Readings`](super::readings::Readings).
    pub fn reading_bytes(&self) -> u64 {
        let is_used = self.sides.len() > 2 && !self.is_ray && !self.along.is_empty();
        u64::from(is_used) * (self.most_kept / 8).min(self.row_len().saturating_pow(2) << 10)
    }

    pub fn row_len(&self) -> u64 {
        self.sides[self.sides.len() - 1] as u64
    }

    /// The coordinates of the domain on `axis`, given those before it.
    #[inline(always)]
    pub fn span(&self, axis: usize, slots: &Slots) -> Span {
        self.axes[axis].within(Span::new(0, self.sides[axis] - 1), slots)
    }

    /// The part of `span` that is solved and not copied.
    #[inline(always)]
    pub fn solved(&self, axis: usize, span: Span, slots: &Slots) -> Span {
        match self.mirrors[axis] {
            true => Span::new(span.first.max(slots[axis - 1]), span.last),
            false => span,
        }
    }

    /// Puts in `slots` a cell that lies some `share` of the way along each axis. It gives the solved part of
    /// its row, and the number of solved cells were all like it, which is 0 if there is no such cell.
    pub fn pick_cell(&self, slots: &mut Slots, mut share: impl FnMut(usize) -> f64) -> (Span, f64) {
        (0..self.sides.len()).fold((Span::NONE, 1.0), |(_, weight), axis| {
            let span = self.solved(axis, self.span(axis, slots), slots);
            slots[axis] = span.first + (share(axis) * span.len() as f64) as i64;
            (span, weight * span.len() as f64)
        })
    }

    /// Shows `visit` the address and the length of stretches of whole rows that hold the domain's part of a layer.
    pub fn each_stretch<E>(
        &self,
        layer: i64,
        visit: &mut impl FnMut(i64, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        fn within<E>(
            at: &Layout,
            axis: usize,
            address: i64,
            slots: &mut Slots,
            visit: &mut impl FnMut(i64, usize) -> Result<(), E>,
        ) -> Result<(), E> {
            let (span, stride) = (at.span(axis, slots), at.strides[axis]);
            if axis + 2 == at.sides.len() && !span.is_empty() {
                return visit(address + span.first * stride, span.len() * stride as usize);
            }
            span.each().try_for_each(|x| {
                slots[axis] = x;
                within(at, axis + 1, address + x * stride, slots, visit)
            })
        }
        match self.sides[..] {
            [_, row] => visit(layer * self.strides[0], row as usize),
            _ => within(self, 1, layer * self.strides[0], &mut [layer; _], visit),
        }
    }

    /// The words of a set that holds any option, when no cell is above `top`.
    #[inline(always)]
    pub fn depth(&self, top: u32) -> usize {
        1 + if self.splits {
            top.next_power_of_two()
        } else {
            top
        } as usize
            / 64
    }

    pub fn scans(&self) -> Vec<&Scan> {
        let mut scans = Vec::new();
        for sources in [
            &self.across,
            &self.along,
            &self.far,
            &self.holes,
            &self.stops,
        ] {
            Source::each(sources, &mut |it| {
                scans.extend([&it.scan].into_iter().chain(&it.undone))
            });
        }
        scans
    }

    /// The largest number whose factors are worth a table.
    pub fn factored(&self) -> i64 {
        let worth = (self.sides[0] * self.strides[0]).saturating_mul(SIEVED_PER_CELL);
        let own = |scan: &&Scan| {
            scan.factored.min(if scan.asks_for_primes() {
                i64::MAX
            } else {
                worth
            })
        };
        self.scans().iter().map(own).max().unwrap_or(0)
    }

    /// The bytes that all threads share, and those of each, when sets have `depth` words.
    pub fn bytes(&self, depth: usize) -> [u64; 2] {
        /// Marks, lists and runs, for each cell of a row.
        const SCRATCH: u64 = 128;
        /// Heaps in lockstep have few options, and no value exceeds their number.
        const DEEPEST_IN_LOCKSTEP: usize = 128;
        let depth = if self.in_lockstep {
            depth.min(DEEPEST_IN_LOCKSTEP)
        } else {
            depth
        };
        let (cell, set) = self
            .dtype
            .map_or((1, 1), |dtype| (dtype.bytes(), 8 * depth as u64));
        let row = self.row_len();
        let mut bytes = [
            (self.held * self.strides[0]) as u64 * cell,
            row * (set + SCRATCH) + SCRATCH * set + self.pair_sums * Pairs::BYTES,
        ];
        // A run of options lies along the last axis that has more than one cell.
        let run = self.sides.iter().rfind(|&&side| side > 1).unwrap_or(&0);
        let windows = self.scans().into_iter().filter(|it| it.has_runs()).count();
        let kept =
            windows as u64 * *run as u64 * Windows::BYTES + self.ray_bytes() + self.mask_bytes();
        bytes[1] += u64::from(!self.in_lockstep) * kept;
        bytes[1] += u64::from(!self.far.is_empty()) * 2 * self.batch as u64 * set;
        let is_pending = self.in_lockstep || !self.is_ray && !self.along.is_empty();
        let pending = u64::from(is_pending) * self.block.min(*run) as u64;
        bytes[1] += pending * (set + Pending::<Outcomes>::BYTES);
        bytes[1] += Settler::BYTES
            + super::chains::bytes(self)
            + self.reading_bytes()
            + self.record_bytes()
            + self.search_bytes();
        Source::each(&self.across, &mut |source| {
            if let Some(line) = &source.line {
                let share = &mut bytes[usize::from(line.lead > 0)];
                *share = share.saturating_add(line.bytes(set));
                // The copies of all threads are of different strips.
                let copies = u64::from(self.has_strips()) * (line.bytes(set) / self.threads as u64);
                bytes[1] = bytes[1].saturating_add(copies);
            }
        });
        bytes
    }

    pub fn memory(&self, depth: usize) -> u64 {
        let [shared, each] = self.bytes(depth);
        // At least a whole row of the board is gathered at a time, while another is pushed.
        let gathered = (self.sides.iter()).fold(GATHERED, |most, &side| most.max(side as u64));
        let most = if self.has_constants { u64::MAX } else { shared };
        let gathered = most.min(gathered * self.dtype.map_or(1, Dtype::bytes));
        shared
            .saturating_add(u64::from(!self.streams) * 2 * gathered)
            .saturating_add(each.saturating_mul(self.threads as u64))
            .saturating_add(super::factors::Factors::bytes(self.factored()))
    }
}

/// How many layers of so many `cells` a lone thread takes at a time.
fn batch_of(cells: i64) -> i64 {
    (BATCH_CELLS / cells).max(1)
}

/// Whether nothing is carried along a row.
fn suit_strips(sources: &[Source]) -> bool {
    let mut lines = sources.iter().flat_map(|it| &it.line);
    lines.all(|line| line.lead == 0 && suit_strips(&line.sources))
}

/// The most layers back that an option is read from.
fn reach(sources: &[patches::Source]) -> Option<i64> {
    sources.iter().try_fold(0, |most, source| {
        let reach = match source {
            patches::Source::List(nest, _) => nest.reach(),
            patches::Source::Line(line) => reach(&line.sources),
        };
        Some(reach?.max(most))
    })
}
