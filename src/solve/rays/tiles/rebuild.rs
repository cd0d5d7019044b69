//! Brings the lines to where an interrupted run left them, from the values that it stored.
//!
//! Nothing is swept. Each value is entered in its lines, and only in those that go on to meet a
//! cell that is still to be solved. Each thread fills sheets of its own.

use std::ops::Range;
use std::sync::MutexGuard;

use rayon::prelude::*;

use super::band::Common;
use super::cell::{BandRows, TileCell};
use super::family::{Family, STRIP};
use super::mirror::SLAT;
use super::ring::Ring;
use super::sheet::Sheet;
use super::tiling::Tiling;
use crate::error::Result;
use crate::simd::lanes::LANES;
use crate::simd::prefetch;
use crate::table::Stored;

/// The fewest cells that are worth a thread.
const SHARE: usize = 1 << 15;
/// How many sheets are filled from each row before the next, so that its cells are read in runs.
const GROUP: usize = 16;
/// How many verticals of each row are filled in before the next row's, which share their cache lines.
const RUN: usize = 64;

/// Enters the first `bands` bands of the table.
pub(super) fn rebuild<C: TileCell>(
    shared: &Common<'_, C>,
    table: &Stored,
    bands: u64,
) -> Result<()> {
    let (tiling, context) = (shared.tiling, shared.context);
    let mut rows = BandRows::<C>::new(tiling);
    let rings = tiling.families.iter().zip(&shared.rings);
    let rings = Vec::from_iter(rings.filter(|(family, _)| tiling.leaves_band(family)));
    for band in 0..bands {
        context.proceed()?;
        let first = band * tiling.band_cells();
        context.progress("resuming", first, table.positions());
        rows.begin(tiling, band);
        let shares = rows.cells.par_chunks_mut(8 * SHARE).enumerate();
        shares.try_for_each(|(n, cells)| table.read(first + (n * 8 * SHARE) as u64, cells))?;
        for plane in rows.planes.clone() {
            rows.plane = plane;
            for &(family, ring) in &rings {
                let stored = StoredBand {
                    tiling,
                    family,
                    rows: &rows,
                    end: bands as i64
                        * if family.crosses() {
                            tiling.depth
                        } else {
                            tiling.height
                        },
                };
                stored.enter(ring);
            }
        }
        if let Some(mirror) = &shared.mirror {
            (bands as usize..tiling.bands() as usize)
                .into_par_iter()
                .for_each(|band| {
                    for top in rows.rows.clone().step_by(SLAT) {
                        mirror.keep(&rows, top, band, context.level());
                    }
                });
        }
    }
    rings.iter().for_each(|(_, ring)| ring.summarise());
    Ok(())
}

/// One stored band, or one plane of it, as one family sees it.
struct StoredBand<'a, C> {
    tiling: &'a Tiling,
    family: &'a Family,
    rows: &'a BandRows<C>,
    /// The first row, or on three heaps the first plane, that is not stored.
    end: i64,
}

impl<C: TileCell> StoredBand<'_, C> {
    /// The columns of a row whose lines have their first unsolved cell on the board.
    fn live(&self, x: i64) -> Range<i64> {
        let (Self { tiling, end, .. }, [planes, down, across]) = (self, self.family.takes);
        let moves = match planes {
            0 => (end - x + down - 1) / down,
            _ => (end - self.rows.plane + planes - 1) / planes,
        };
        // The mirror image of a line may be on the board when the line itself has left it.
        let left = x + moves * down > tiling.max[1] && !tiling.symmetric;
        if left || self.family.jump && moves > 1 {
            return 0..0;
        }
        let first = tiling.first_column(if planes == 0 { *end } else { x });
        (first - moves * across).max(0)..tiling.max[2] + 1 - moves * across
    }

    fn enter(&self, ring: &Ring) {
        let Self { family, rows, .. } = *self;
        let live = Vec::from_iter(rows.rows.clone().map(|x| self.live(x)));
        let live = || (rows.rows.clone().zip(&live)).filter(|(_, columns)| !columns.is_empty());
        let sheet = |x, y| family.locate(rows.plane, x, y).sheet;
        let first = live().map(|(x, columns)| sheet(x, columns.start)).min();
        let last = live().map(|(x, columns)| sheet(x, columns.end - 1)).max();
        let Some((first, last)) = first.zip(last) else {
            return;
        };
        let group = if family.crosses() { 1 } else { GROUP };
        let groups = ((last + 1 - first) as usize).div_ceil(group);
        let share = (SHARE * groups).div_ceil(rows.width * rows.rows.clone().count());
        let groups = (0..groups).into_par_iter().with_min_len(share);
        groups.for_each(|index| {
            let first = first + (index * group) as i64;
            let numbers = (first..=last).take(group);
            let mut sheets = Vec::from_iter(numbers.map(|it| ring.sheet(family, rows.plane, it)));
            match family.crosses() {
                true => self.enter_crossing(&mut sheets[0], first, ring),
                false => {
                    live().for_each(|(x, live)| self.enter_row(ring, &mut sheets, first, x, live))
                }
            }
        });
    }

    /// Fills the sheets from `first` on. Along a row the phases come in turn, and each time round
    /// the line moves on.
    fn enter_row(
        &self,
        ring: &Ring,
        sheets: &mut [MutexGuard<'_, Sheet>],
        first: i64,
        x: i64,
        live: &Range<i64>,
    ) {
        let (family, down, period) = (self.family, self.family.takes[1], self.family.period());
        let start = |sheet: i64| (STRIP * (sheet - 1) + x + down).div_euclid(down) * period - x;
        let columns =
            start(first).max(live.start)..start(first + sheets.len() as i64).min(live.end);
        if columns.is_empty() {
            return;
        }
        let line = family.locate(0, x, columns.start);
        let (mut phase, mut line) = (
            line.phase,
            LANES * (line.sheet - first) as usize + line.lane,
        );
        let (mut cells, down, period) = (self.rows.run(x, columns), down as usize, period as usize);
        while !cells.is_empty() {
            prefetch(cells.as_ptr().wrapping_add(self.rows.width));
            let count = (LANES - line % LANES).div_ceil(down) * period - phase;
            let (now, later) = cells.split_at(count.min(cells.len()));
            let sheet = &mut sheets[line / LANES];
            let lines = std::iter::repeat_with(|| {
                let place = (phase, ring.place(line));
                phase += 1;
                if phase == period {
                    (phase, line) = (0, line + down);
                }
                place
            });
            sheet.enter(family, now, lines);
            cells = later;
        }
    }

    /// Each lane has a row of the plane, along which the phases come in turn.
    fn enter_crossing(&self, sheet: &mut Sheet, number: i64, ring: &Ring) {
        let Self { family, rows, .. } = *self;
        let origin = family.locate(rows.plane, 0, 0);
        let bottom = STRIP * (origin.sheet - number) + origin.lane as i64;
        let strip = (bottom + 1 - STRIP).max(0)..(bottom + 1).min(rows.rows.end);
        let strip =
            Vec::from_iter(strip.map(|x| (x, self.live(x), family.locate(rows.plane, x, 0))));
        for first in (0..rows.width as i64).step_by(RUN) {
            for (x, live, start) in &strip {
                let columns = first.max(live.start)..live.end.min(first + RUN as i64);
                if !columns.is_empty() {
                    let (phase, lane) =
                        (start.phase + columns.start as usize, ring.place(start.lane));
                    let lines = (phase..).map(|phase| (phase, lane));
                    sheet.enter(family, rows.run(*x, columns), lines);
                }
            }
        }
    }
}
