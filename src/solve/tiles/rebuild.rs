//! Brings the lines to where an interrupted run left them, from the values that it stored.
//!
//! Nothing is swept. Each value is entered in its lines, and only in those that go on to meet a
//! cell that is still to be solved. Each thread fills sheets of its own.

use std::ops::Range;

use rayon::prelude::*;

use super::band::Shared;
use super::cell::{Cell, Rows};
use super::family::{Family, STRIP};
use super::layout::Layout;
use super::sheet::{Ring, Sheet};
use crate::error::Result;
use crate::table::Earlier;

/// The fewest cells that are worth a thread.
const SHARE: usize = 1 << 15;
/// How many pillars of each row are filled in before the next row's, which share their cache lines.
const RUN: usize = 64;

/// Enters the first `bands` bands of the table.
pub(super) fn rebuild<C: Cell>(shared: &Shared<'_, C>, table: &Earlier, bands: u64) -> Result<()> {
    let (layout, context) = (shared.layout, shared.context);
    let mut rows = Rows::<C>::new(layout);
    let rings = layout.families.iter().zip(&shared.rings);
    let rings = Vec::from_iter(rings.filter(|(family, _)| layout.leaves_band(family)));
    for band in 0..bands {
        context.proceed()?;
        let first = band * layout.band_cells();
        context.progress("resuming", first, table.positions());
        rows.begin(layout, band);
        let shares = rows.cells.par_chunks_mut(8 * SHARE).enumerate();
        shares.try_for_each(|(n, cells)| table.read(first + (n * 8 * SHARE) as u64, cells))?;
        for plane in rows.planes.clone() {
            rows.plane = plane;
            for &(family, ring) in &rings {
                let stored = Stored {
                    layout,
                    family,
                    rows: &rows,
                    end: bands as i64
                        * if family.crosses() {
                            layout.depth
                        } else {
                            layout.height
                        },
                };
                stored.enter(ring);
            }
        }
        if let Some(mirror) = &shared.mirror {
            let later = (bands..layout.bands()).into_par_iter();
            later.for_each(|it| mirror.keep(&rows, it as usize, &mut Vec::new(), context.level()));
        }
    }
    rings.iter().for_each(|(_, ring)| ring.summarise());
    Ok(())
}

/// One stored band, or one plane of it, as one family sees it.
struct Stored<'a, C> {
    layout: &'a Layout,
    family: &'a Family,
    rows: &'a Rows<C>,
    /// The first row, or on three heaps the first plane, that is not stored.
    end: i64,
}

impl<C: Cell> Stored<'_, C> {
    /// The columns of a row whose lines have their first unsolved cell on the board.
    fn live(&self, x: i64) -> Range<i64> {
        let (Self { layout, end, .. }, [planes, down, across]) = (self, self.family.takes);
        let moves = match planes {
            0 => (end - x + down - 1) / down,
            _ => (end - self.rows.plane + planes - 1) / planes,
        };
        // The mirror image of a line may be on the board when the line itself has left it.
        let left = x + moves * down > layout.max[1] && !layout.symmetric;
        if left || self.family.jump && moves > 1 {
            return 0..0;
        }
        let first = layout.first_column(if planes == 0 { *end } else { x });
        (first - moves * across).max(0)..layout.max[2] + 1 - moves * across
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
        let sheets = (last + 1 - first) as usize;
        let share = (SHARE * sheets).div_ceil(rows.width * rows.rows.clone().count());
        (0..sheets)
            .into_par_iter()
            .with_min_len(share)
            .for_each(|offset| {
                let number = first + offset as i64;
                let mut sheet = ring.sheet(family, rows.plane, number);
                match family.crosses() {
                    true => self.enter_crossing(&mut sheet, number, ring),
                    false => {
                        live().for_each(|(x, live)| self.enter_row(&mut sheet, number, x, live))
                    }
                }
            });
    }

    /// Along a row the phases come in turn, and each time round the line moves on.
    fn enter_row(&self, sheet: &mut Sheet, number: i64, x: i64, live: &Range<i64>) {
        let (family, down) = (self.family, self.family.takes[1]);
        let start = |line: i64| (line + x - STRIP + down).div_euclid(down) * family.period() - x;
        let from = start(STRIP * number).max(live.start);
        let to = start(STRIP * (number + 1)).min(live.end);
        if from < to {
            let (first, cells) = (family.locate(0, x, from), self.rows.run(x, from..to));
            let (mut phase, mut lane) = (first.phase, first.lane);
            let lines = std::iter::repeat_with(|| {
                let line = (phase, lane);
                phase += 1;
                if phase == family.period() as usize {
                    (phase, lane) = (0, lane + down as usize);
                }
                line
            });
            sheet.enter(family, cells, lines);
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
                        (start.phase + columns.start as usize, ring.lane(start.lane));
                    let lines = (phase..).map(|phase| (phase, lane));
                    sheet.enter(family, rows.run(*x, columns), lines);
                }
            }
        }
    }
}
