//! Reads the options within a row as series, where a turn of a rule's loops serves a run of cells.

use super::blocks::Moves;
use super::form::Span;
use super::kind::Kind;
use super::layout::Layout;
use super::progressions::Progression;
use super::row::{HOLE, Row, open};
use super::scan::Scan;
use super::scanner::Scanner;
use super::sources::Kept;
use super::within::{Line, Within};

/// Each series is looked at for each cell, so more than these cost as much as a scan.
const MOST_RUNS: usize = 16;

/// Fewer columns than this are listed sooner than they are cut down.
const LEAST_CUT: usize = 256;

/// Jumps up to so long are not noted twice.
const LATEST: usize = 1 << 14;

/// For each remainder of `first`, the place of the series that was noted last.
pub(super) type Latest = Box<[u32; LATEST]>;

/// One option for each of some cells of the row.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Series {
    pub columns: Span,
    /// The option of column 0, were there one, and what each further column adds. Both are columns.
    pub first: i64,
    pub step: i64,
    /// The line that takes the option, if any.
    pub line: Option<usize>,
}

/// A scan that lists the options of one cell at a time, the line that takes them, and the columns that may have some.
pub(super) type Deep<'a> = (&'a Scan, Option<usize>, Span);

impl<K: Kind> Within<K> {
    /// Notes the options within the row as series and lines, and gives those that must be listed cell by cell.
    pub fn read<'a>(
        &mut self,
        (layout, kept): (&'a Layout, &[Kept<K>]),
        row: Row,
        scanner: &mut Scanner<'a>,
    ) -> Vec<Deep<'a>> {
        let column = layout.sides.len() - 1;
        let (now, mut deep) = (scanner.slots[column - 1], Vec::new());
        self.series.clear();
        self.lines.clear();
        for (kept, source) in kept
            .iter()
            .zip(&layout.along)
            .filter(|(kept, _)| kept.rows.holds(now))
        {
            let Some(line) = &source.line else {
                self.add(&source.scan, None, row, scanner, &mut deep);
                continue;
            };
            let known = self.series.len() + deep.len();
            for source in open(&kept.inner, &line.sources, now) {
                self.add(
                    &source.scan,
                    Some(self.lines.len()),
                    row,
                    scanner,
                    &mut deep,
                );
            }
            if self.series.len() + deep.len() > known {
                self.lines.push(Line::new(line.step as usize));
            }
        }
        if !self.lines.is_empty() {
            deep.retain(|&(scan, line, columns)| {
                let is_worth = scan.is_single() && columns.len() >= layout.fewest_in_lockstep;
                !(is_worth && self.note_runs(scan, line, (row.address, columns), scanner))
            });
        }
        // A `min` or a `max` may have cut one in two.
        self.series
            .sort_by_key(|one| (-one.first, one.columns.first));
        self.series.dedup_by(|next, one| {
            let joins = (next.first, next.step, next.line) == (one.first, one.step, one.line)
                && next.columns.first <= one.columns.last + 1;
            one.columns = one
                .columns
                .hull(if joins { next.columns } else { Span::NONE });
            joins
        });
        self.series.sort_by_key(|one| one.columns.first);
        deep
    }

    /// Whether what was read gives each cell all that exist before it. Other moves then add nothing.
    pub fn is_ray(&self, row: Row, kinds: &[u8]) -> bool {
        let holes = || kinds.iter().take_while(|&&kind| kind == HOLE).count() as i64;
        let is_ray = |one: &&Series| {
            let step = one.line.map(|line| self.lines[line].sets.len());
            (one.first, one.step, step, one.columns.last) == (-1, 1, Some(1), row.solved.last)
        };
        let first = || match self.lines[..] {
            [] => Moves::of::<K>(&self.series, row)?.plain_ray(),
            _ => self.series.iter().find(is_ray).map(|one| one.columns.first),
        };
        row.first == row.solved.first && first().is_some_and(|it| it <= row.first + holes() + 1)
    }

    /// Notes the series of `scan`, or leaves it in `deep` if it lists the options of one cell at a time.
    fn add<'a>(
        &mut self,
        scan: &'a Scan,
        line: Option<usize>,
        row: Row,
        scanner: &mut Scanner<'a>,
        deep: &mut Vec<Deep<'a>>,
    ) {
        let mut columns = scan.columns(row.solved, &scanner.slots);
        if columns.is_empty() {
            return;
        }
        // A test may pick cells here and there, each of which would be a series.
        let is_tested = scan.scopes.last().is_some_and(|it| !it.tests.is_empty());
        let is_noted = scan.is_wide
            && match is_tested {
                true => self.note_runs(scan, line, (row.address, columns), scanner),
                false => self.note(scan, line, row, scanner),
            };
        if is_noted {
            return;
        }
        // A quotient often lies in its own row for few cells, or none.
        if scan.is_single() && columns.len() >= LEAST_CUT {
            let mut found = Span::NONE;
            let mut widen = |it: Progression| found = found.hull(it.cells());
            columns = (scanner.progressions(scan, (scan.column, columns), &mut widen)).hull(found);
        }
        deep.extend((!columns.is_empty()).then_some((scan, line, columns)));
    }

    /// Lists the options of `scan` and notes them as jumps, if they come in few runs.
    fn note_runs<'a>(
        &mut self,
        scan: &'a Scan,
        line: Option<usize>,
        (address, columns): (i64, Span),
        scanner: &mut Scanner<'a>,
    ) -> bool {
        let (before, series) = (self.series.len(), &mut self.series);
        let mut are_few = true;
        let mut note = |it: Progression| {
            let own = Series {
                columns: it.cells(),
                first: it.address - address - it.cell,
                step: 1,
                line,
            };
            are_few &= it.count == 1 || it.step == 1;
            match series[before..].last_mut() {
                Some(one) if (one.first, one.columns.last + 1) == (own.first, it.cell) => {
                    one.columns.last = own.columns.last
                }
                _ if are_few => series.push(own),
                _ => {}
            }
            are_few &= series.len() <= before + MOST_RUNS;
        };
        // The progressions of a quotient interleave, though together they may make runs.
        match scan.level(scan.column) {
            Some(_) => scanner.list(scan, (scan.column, columns), &mut note),
            None => scanner.in_lockstep(scan, (scan.column, columns), &mut note),
        }
        series.truncate(if are_few { usize::MAX } else { before });
        are_few
    }

    /// Notes the series of `scan`, unless they are far more than the row has cells.
    fn note<'a>(
        &mut self,
        scan: &'a Scan,
        line: Option<usize>,
        row: Row,
        scanner: &mut Scanner<'a>,
    ) -> bool {
        let (before, most) = (
            self.series.len(),
            2 * (row.solved.last - row.first + 64) as usize,
        );
        let (cell, step) = (&scan.cells[0].0, scan.cells[0].1);
        let mut push = |start: i64, count: usize, address: i64| {
            // An option of a lone cell is a jump like any other.
            let step = if count == 1 { 1 } else { step };
            let one = Series {
                columns: Span::new(start, start + count as i64 - 1),
                first: address - row.address - step * start,
                step,
                line,
            };
            // Many turns of two loops may come to one jump.
            let latest = &mut self.latest[one.first as usize % LATEST];
            let covers = |known: &Series| {
                Series {
                    columns: known.columns.and(one.columns),
                    ..*known
                } == one
            };
            if !self.series.get(*latest as usize).is_some_and(covers) {
                *latest = self.series.len() as u32;
                self.series.push(one);
            }
            self.series.len() <= before + most
        };
        let left = scan.multiples().map_or(row.solved, |all| {
            all.each((scan, row.solved), &mut scanner.slots, |it| {
                match push(it.cell, it.count, it.address) {
                    true => Span::ALL,
                    false => Span::NONE,
                }
            })
        });
        if !left.is_empty() {
            scanner.scan(scan, left, &mut |slots, turns| {
                debug_assert!(turns.picks.is_none());
                push(slots[scan.column], turns.count, cell.at(slots))
            });
        }
        let fits = self.series.len() <= before + most;
        self.series.truncate(if fits { usize::MAX } else { before });
        fits
    }
}
