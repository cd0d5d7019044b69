//! Counts the options of a few cells, to tell whether many are best listed in lockstep.

use super::factors::Factors;
use super::form::Span;
use super::layout::Layout;
use super::scan::Scan;
use super::scanner::Scanner;

/// How many cells of a board are looked at.
const CELLS: usize = 32;
/// The most runs that are followed for one scan of one cell.
const MOST_RUNS: u64 = 1 << 12;
/// An option costs more in lockstep. So many make up for the set-up of a cell, a scan or a run without it.
const OPTIONS_PER_SET_UP: u64 = 8;
/// So many turns of a loop save as much in lockstep as one option costs.
const TURNS_PER_OPTION: u64 = 4;
/// Outcomes that take more turns than this gain more from stopping at an option that is P.
const MOST_OUTCOME_TURNS: u64 = 1 << 11;

/// What listing the options of some cells, one cell at a time, comes to.
#[derive(Default)]
pub(super) struct Sample {
    /// Whether a row is one cell, which then shares nothing with others.
    is_lone: bool,
    cells: u64,
    scans: u64,
    pub runs: u64,
    pub options: u64,
    pub turns: u64,
    /// Those of the turns that lie between divisors, and so are not really taken.
    skipped: u64,
}

impl Sample {
    /// That of `scans` at a few of the `columns` of the current row.
    pub fn of_row<'a>(scans: &[&'a Scan], columns: Span, scanner: &mut Scanner<'a>) -> Self {
        let mut sample = Self::default();
        for column in [columns.last, columns.first.midpoint(columns.last)] {
            sample.add(scans, column, scanner);
        }
        sample
    }

    /// Adds the cell at `column` of the current row.
    pub fn add<'a>(&mut self, scans: &[&'a Scan], column: i64, scanner: &mut Scanner<'a>) {
        self.cells += 1;
        for scan in scans {
            let slots = &scanner.slots;
            let is_open = (scan.gate.within(Span::ALL, slots)).holds(slots[scan.column - 1]);
            if !is_open || scan.has_common_divisors() {
                continue;
            }
            let (before, mut runs) = (scanner.budget.spent, 0);
            scanner.scan(scan, Span::new(column, column), &mut |_, turns| {
                (runs, self.options) = (runs + 1, self.options + turns.count as u64);
                runs < MOST_RUNS
            });
            // A row shares the set-up of a wide scan anyway.
            if self.is_lone || !scan.is_wide {
                (self.scans, self.runs) = (self.scans + 1, self.runs + runs);
            }
            if scan.scopes.iter().any(|it| it.turn_of_divisor.is_some()) {
                self.skipped += scanner.budget.spent - before;
            }
            // Lockstep would test each turn that factors rule out for next to nothing.
            *match scan.sifts_by_factors() {
                true => &mut self.options,
                false => &mut self.turns,
            } += scanner.budget.spent - before;
        }
    }

    pub fn suits_lockstep(&self, is_outcome: bool) -> bool {
        let set_ups = self.cells + self.scans + self.runs;
        self.options <= OPTIONS_PER_SET_UP * set_ups + self.turns / TURNS_PER_OPTION
            && !(is_outcome
                && self.turns + self.options > MOST_OUTCOME_TURNS * self.cells + self.skipped)
    }
}

/// Whether the heaps of a lone one are best listed in lockstep.
pub(super) fn lone_heap_suits_lockstep(layout: &Layout) -> bool {
    let sources = Vec::from_iter(layout.across.iter().chain(&layout.far));
    let factors = Factors::default();
    let mut sample = Sample {
        is_lone: true,
        ..Sample::default()
    };
    let mut scanner = Scanner::new(&factors, layout.level, &|| false);
    let (scans, heaps) = (
        Vec::from_iter(sources.iter().map(|it| &it.scan)),
        layout.span(0, &scanner.slots),
    );
    let mut rng = fastrand::Rng::with_seed(0);
    (sources.iter()).all(|it| it.line.is_none() && it.scan.cells.len() == 1)
        && !heaps.is_empty()
        && (0..CELLS).all(|_| {
            scanner.slots[0] = rng.i64(heaps.first.midpoint(heaps.last)..=heaps.last);
            sample.add(&scans, 0, &mut scanner);
            !scanner.budget.is_halted
        })
        && sample.suits_lockstep(layout.dtype.is_none())
}

/// About how many turns and options a cell would take, for the scans that have un-moves, and how many cells are solved.
pub(super) fn spared_turns(layout: &Layout) -> (u64, u64) {
    let sources = layout.across.iter().chain(&layout.far);
    let scans = Vec::from_iter(sources.filter(|it| it.undone.is_some()).map(|it| &it.scan));
    let (factors, mut sample) = (Factors::default(), Sample::default());
    let mut scanner = Scanner::new(&factors, layout.level, &|| false);
    let (mut rng, mut cells) = (fastrand::Rng::with_seed(0), 0);
    for _ in 0..CELLS {
        let (_, weight) = layout.pick_cell(&mut scanner.slots, |_| rng.f64());
        cells += weight as u64 / CELLS as u64;
        if weight > 0.0 && !scanner.budget.is_halted {
            sample.add(&scans, scanner.slots[layout.sides.len() - 1], &mut scanner);
        }
    }
    let turns = (sample.turns + sample.options).saturating_sub(sample.skipped);
    (turns / sample.cells.max(1), cells)
}
