//! Cuts the frame into segments of rows, and works out which moves each of their cells has.

use std::collections::VecDeque;

use super::LineSets;
use super::links::Guard;
use super::mask::Cursor;
use crate::compile::scalar::Env;
use crate::error::Result;
use crate::formula::Evaluator;
use crate::math::ones;
use crate::solve::rays::convex::{bits_of, low_bits};

/// The value of a cell that has none, or none yet.
pub(super) const NONE: u32 = u32::MAX;
/// In a shorter row, finding which segments are alike costs more than making them all.
const LONG_ROW: i64 = 256;

/// Consecutive cells of one row. Each mask has a bit for each of them.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    /// The number of the first cell.
    pub index: u64,
    pub len: u64,
    /// Its strip, and how many of that strip's columns there are from the first cell on.
    pub strip: u64,
    pub rest: u64,
    /// Where the first cell would lie in the table, modulo 2^64.
    pub place: u64,
    /// Every position of the board before this place belongs to an earlier segment.
    pub settled: u64,
    pub on_board: u64,
    pub exists: u64,
    /// The cells that are still to be solved.
    pub open: u64,
    /// The cells that are known to be P.
    pub is_p: u64,
    /// How many more of 64 cells follow it that have the same masks and gates, and the place of the first in [`Chunk::copies`].
    pub repeats: usize,
    first_copy: usize,
}

/// One link, at the cells of one segment.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    /// Where its guard holds.
    pub allowed: u64,
    /// Where its first option is a cell.
    pub lands: u64,
    /// Where a step along its ray is a cell. Elsewhere a line begins.
    pub continues: u64,
    /// The line of the first cell: its number in its strip, modulo the step. Only for Grundy values.
    pub line: usize,
}

/// The work that passes from stage to stage.
#[derive(Default)]
pub(super) struct Chunk {
    pub number: u64,
    pub segments: Vec<Segment>,
    /// The open cells of each repeat, and those that are P. So little passes from thread to thread in a long row.
    copies: Vec<[u64; 2]>,
    /// For each segment, a gate for each link.
    pub gates: Vec<Gate>,
    /// For each segment, computed move and lane, the distance to its option, or 0 if there is none.
    pub computed: Vec<u64>,
    /// For each segment and lane, the Grundy value.
    pub values: Vec<u32>,
    /// What the solver of one strip leaves for that of the next.
    pub handed: VecDeque<u64>,
}

impl Chunk {
    /// The segment with this `number`, or one of its repeats. The next cell adds `place_step` to the place.
    #[inline(always)]
    pub fn segment(&self, (number, repeat): (usize, usize), place_step: u64) -> Segment {
        let (first, cells) = (self.segments[number], 64 * repeat as u64);
        let [open, is_p] = match repeat {
            0 => [first.open, first.is_p],
            _ => self.copies[first.first_copy + repeat - 1],
        };
        Segment {
            index: first.index + cells,
            rest: first.rest - cells,
            place: first.place.wrapping_add(place_step.wrapping_mul(cells)),
            open,
            is_p,
            ..first
        }
    }

    /// Keeps what has been found out about one that [`Self::segment`] gave.
    #[inline(always)]
    pub fn keep(&mut self, (number, repeat): (usize, usize), segment: &Segment) {
        match repeat {
            0 => self.segments[number] = *segment,
            _ => self.copies[segment.first_copy + repeat - 1] = [segment.open, segment.is_p],
        }
    }
}

impl LineSets<'_> {
    /// Fills in the chunk that `chunk.number` names. Cells with `stop` are left closed, as P.
    pub(super) fn cut(&self, chunk: &mut Chunk) -> Result<()> {
        let (row_len, along) = (self.frame.row_len(), self.frame.along());
        let begin = chunk.number * self.chunk_len;
        let end = self.frame.volume.min(begin + self.chunk_len);
        let (start, cell) = (along.to_vec(), vec![0; along.len()]);
        let mut cursor = Cursor {
            start,
            along,
            cell,
            env: Env::new(),
            failed: 0,
        };
        let (mut origin, mut spans, mut edges) = (along.to_vec(), Vec::new(), Vec::new());
        chunk.segments.clear();
        chunk.gates.clear();
        chunk.copies.clear();
        let mut starts = Vec::new();
        for row in begin / row_len..end.div_ceil(row_len) {
            self.frame.row_start(row, &mut origin);
            let (base, width) = (row * row_len, row_len as i64);
            let inside = self.inside.columns(&origin, width);
            let mut column = inside.start.max(begin.saturating_sub(base) as i64);
            let last = inside.end.min((end - base) as i64);
            if column >= last {
                continue;
            }
            let on_board = self.on_board.columns(&origin, width);
            spans.clear();
            spans.extend(self.links.iter().map(|link| {
                let continues = link
                    .step
                    .as_ref()
                    .map_or(0..0, |step| step.possible.columns(&origin, width));
                (link.first.possible.columns(&origin, width), continues)
            }));
            edges.clear();
            let has_repeats = last - column >= LONG_ROW && self.guard_edges(&origin, &mut edges);
            if has_repeats {
                let ranges = spans
                    .iter()
                    .flat_map(|(lands, continues)| [lands, continues])
                    .chain([&on_board]);
                edges.extend(ranges.flat_map(|range| [range.start, range.end]));
                edges.extend(self.strips.edges());
            }
            while column < last {
                let (index, first_gate) = (base + column as u64, chunk.gates.len());
                let (strip, rest) = self.strips.locate(column as u64);
                let mut len = self.lanes.min((last - column) as u64).min(rest);
                for (link, (lands, continues)) in self.links.iter().zip(&spans) {
                    let mut line = 0;
                    if let Some(step) = link.step.as_ref().filter(|_| self.words.is_some()) {
                        let lines = self.strips.lines(step);
                        line = self.strips.number(row, rest) % lines;
                        // A segment's lines lie side by side, unless it passes along them again and again.
                        if !step.in_row || step.distance >= self.lanes {
                            len = len.min(lines - line);
                        }
                    }
                    let (lands, continues) = (bits_of(lands, column), bits_of(continues, column));
                    chunk.gates.push(Gate {
                        allowed: 0,
                        lands,
                        continues,
                        line: line as usize,
                    });
                }
                for ((x, origin), step) in cursor.start.iter_mut().zip(&origin).zip(along) {
                    *x = origin + column * step;
                }
                let exists = self.only.among(low_bits(len), &mut cursor, |cell| {
                    self.task.rules.exists(cell).map(drop)
                })?;
                let open = exists & !self.allows(&self.stop, exists, &mut cursor)?;
                for (link, gate) in self.links.iter().zip(&mut chunk.gates[first_gate..]) {
                    gate.allowed = self.allows(&link.guard, open, &mut cursor)?;
                    gate.lands &= low_bits(len);
                }
                if !self.computed.is_empty() {
                    starts.extend_from_slice(&cursor.start);
                }
                let (place, settled) = self.layout.locate(&cursor.start, self.frame.aligned);
                let on_board = bits_of(&on_board, column) & exists;
                let steady = edges.iter().copied().filter(|&edge| edge > column);
                let steady = steady.fold(last, i64::min);
                column += len as i64;
                let repeats = usize::from(has_repeats) * ((steady - column) / 64).max(0) as usize;
                let (is_p, first_copy) = (exists & !open, chunk.copies.len());
                chunk.segments.push(Segment {
                    index,
                    len,
                    strip,
                    rest,
                    place,
                    settled,
                    on_board,
                    exists,
                    open,
                    is_p,
                    repeats,
                    first_copy,
                });
                chunk.copies.resize(first_copy + repeats, [open, is_p]);
                column += 64 * repeats as i64;
            }
        }
        match starts.is_empty() {
            true => Ok(()),
            false => self.aim(chunk, &starts),
        }
    }

    /// Adds the columns of a row at which a guard may change. False if no two segments are known to be alike.
    pub(super) fn guard_edges(&self, origin: &[i64], edges: &mut Vec<i64>) -> bool {
        let mut guards = self
            .links
            .iter()
            .map(|link| &link.guard)
            .chain([&self.only, &self.stop]);
        self.words.is_none()
            && self.computed.is_empty()
            && guards.all(|guard| guard.mask.edges(origin, self.frame.row_len() as i64, edges))
    }

    #[inline(always)]
    fn allows(&self, guard: &Guard, asked: u64, cursor: &mut Cursor<'_>) -> Result<u64> {
        guard.among(asked, cursor, |cell| {
            self.task.rules.options(cell, |_| Ok(()))
        })
    }
}

impl Guard {
    /// The cells among `asked` that meet it. Where it is undefined, `complain` gives the error, if
    /// the rules as written have one there.
    #[inline(always)]
    fn among(
        &self,
        asked: u64,
        cursor: &mut Cursor<'_>,
        complain: impl Fn(&[u64]) -> Result<()>,
    ) -> Result<u64> {
        let mut met = self.mask.among(asked, cursor);
        for lane in ones(std::mem::take(&mut cursor.failed)) {
            cursor.seek(lane);
            let truth = Evaluator::new(&cursor.cell).truth(&self.cond);
            let truth = truth.or_else(|_| complain(&cursor.cell).map(|()| false))?;
            met = met & !(1 << lane) | u64::from(truth) << lane;
        }
        Ok(met)
    }
}
