//! A stage of the pipeline: some rows of a board of two heaps, or some planes of a board of three.
//!
//! A band of rows advances by steps, and one of planes by strips. Either way, each piece of work is a
//! rectangle of strips and steps that needs only a like piece of the stage ahead.

use std::ops::Range;

use super::buffered::Buffered;
use super::cell::{BandRows, TileCell};
use super::family::{Place, STEPS, STRIP};
use super::mirror::{Mirror, SLAT, reflect_lines, reflect_plane};
use super::ring::{Held, Ring};
use super::sweep::Cells;
use super::tile::{Strip, Tile};
use super::tiling::Tiling;
use crate::context::Context;
use crate::error::Result;
use crate::solve::pipeline::{FINISHED, Stage};

/// What all bands have in common.
pub(super) struct Common<'a, C> {
    pub tiling: &'a Tiling,
    pub context: &'a Context,
    /// For each family, if it runs from band to band.
    pub rings: Vec<Ring>,
    pub mirror: Option<Mirror<C>>,
}

pub(super) struct Band<'a, C> {
    shared: &'a Common<'a, C>,
    /// For each plane and each family, if it stays within a plane.
    rings: Vec<Vec<Ring>>,
    cells: Box<Cells>,
    buffered: Buffered,
    pub rows: BandRows<C>,
    index: u64,
    columns: Range<i64>,
    /// The steps of a band, or the rows of a plane, that are still to do.
    left: Range<i64>,
    /// Whether the lines that come in from the left still lack their sets.
    unreflected: bool,
}

/// The steps of the tiles that cover `columns` of `rows`.
fn steps(rows: &Range<i64>, columns: &Range<i64>) -> Range<i64> {
    let whole = |step: i64| step - step % STEPS as i64;
    whole(rows.start + columns.start)..whole(rows.end + columns.end - 2) + STEPS as i64
}

impl<'a, C: TileCell> Band<'a, C> {
    pub fn new(shared: &'a Common<'a, C>) -> Self {
        Self {
            shared,
            rings: (0..shared.tiling.depth)
                .map(|_| shared.tiling.rings(false, shared.context.level()))
                .collect(),
            cells: Box::default(),
            buffered: Buffered::default(),
            rows: BandRows::new(shared.tiling),
            index: 0,
            columns: 0..0,
            left: 0..0,
            unreflected: false,
        }
    }

    /// The next piece of `left`. Pieces end at the same places in every band.
    fn piece(&self) -> Range<i64> {
        let piece = self.shared.tiling.piece;
        self.left.start..(self.left.start / piece + 1) * piece
    }

    fn solve(&mut self, rows: Range<i64>, span: Range<i64>) {
        let Common {
            tiling, context, ..
        } = self.shared;
        let plane = self.rows.plane;
        let place = |top, step| Place { plane, top, step };
        let last_top = (rows.end - 1) / STRIP * STRIP;
        let mut held = Vec::with_capacity(tiling.families.len());
        for (index, family) in tiling.families.iter().enumerate() {
            let shared = tiling.is_shared(family);
            let ring = &(if shared {
                &self.shared.rings
            } else {
                &self.rings[(plane - self.rows.planes.start) as usize]
            })[index];
            let numbers =
                family.sheets(place(last_top, span.start), place(rows.start, span.end - 1));
            held.push(Held {
                family,
                first: numbers.start,
                sheets: numbers
                    .map(|number| ring.sheet(family, plane, number))
                    .collect(),
            });
        }

        for top in rows.clone().step_by(STRIP as usize) {
            let own = steps(&(top..rows.end.min(top + STRIP)), &self.columns);
            context.level().vectorise(Strip {
                tile: Tile {
                    tiling,
                    place: place(top, own.start.max(span.start)),
                    columns: self.columns.clone(),
                    held: &mut held,
                    cells: &mut self.cells,
                    buffered: &mut self.buffered,
                },
                end: own.end.min(span.end),
                rows: &mut self.rows,
            });
            if let Some(mirror) = &self.shared.mirror
                && (top + STRIP) % SLAT as i64 == 0
            {
                // The bands whose columns these rows have by a step. At the end they have all.
                let bands = |step: i64| match step < self.left.end {
                    true => ((step - top - STRIP) / tiling.height)
                        .clamp(self.index as i64 + 1, tiling.bands() as i64)
                        as usize,
                    false => tiling.bands() as usize,
                };
                for band in bands(span.start)..bands(span.end) {
                    mirror.keep(&self.rows, top + STRIP - SLAT as i64, band, context.level());
                }
            }
        }
    }
}

impl<C: TileCell> Stage for Band<'_, C> {
    fn begin(&mut self, index: u64) {
        let tiling = self.shared.tiling;
        debug_assert!(index < tiling.bands());
        self.rows.begin(tiling, index);
        let rows = &self.rows.rows;
        self.columns = tiling.first_column(rows.start)..tiling.max[2] + 1;
        self.left = match tiling.has_planes() {
            true => rows.clone(),
            false => steps(rows, &self.columns),
        };
        self.index = index;
        self.unreflected = self.columns.start > 0;
    }

    fn needs(&self) -> i64 {
        let rows = &self.rows.rows;
        let images = if self.unreflected {
            rows.start + rows.end
        } else {
            0
        };
        self.piece().end.max(images) + self.shared.tiling.lag
    }

    fn advance(&mut self) -> Result<i64> {
        let shared = self.shared;
        shared.context.proceed()?;
        if std::mem::take(&mut self.unreflected) {
            reflect_lines(
                &shared.tiling.families,
                &shared.rings,
                &self.rows,
                &self.rows.rows,
            );
        }
        let piece = self.piece();
        let piece = piece.start..piece.end.min(self.left.end);
        self.left.start = piece.end;
        if shared.tiling.has_planes() {
            self.columns.start = shared.tiling.first_column(piece.start);
            for (index, plane) in self.rows.planes.clone().enumerate() {
                self.rows.plane = plane;
                if self.columns.start > 0 {
                    reflect_lines(
                        &shared.tiling.families,
                        &self.rings[index],
                        &self.rows,
                        &piece,
                    );
                    reflect_plane(&mut self.rows, &piece, shared.context.level());
                }
                self.solve(piece.clone(), steps(&piece, &self.columns));
            }
        } else {
            self.solve(self.rows.rows.clone(), piece);
        }
        if let Some(mirror) = shared.mirror.as_ref().filter(|_| self.left.is_empty()) {
            mirror.fill(&mut self.rows, self.index as usize);
        }
        Ok(if self.left.is_empty() {
            FINISHED
        } else {
            self.left.start
        })
    }
}
