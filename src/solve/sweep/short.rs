//! Solves a short row whose moves are all jumps, with next to no set-up.
//!
//! Its sets stay in registers: two banks of bytes, with a bit for each value. What the jumps are is read once for many rows.

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::form::{Slope, Slots, Span};
use super::grid::View;
use super::kind::{Kind, ZERO};
use super::layout::Layout;
use super::row::Row;
use super::sources::Kept;
use crate::simd::bytes::{Bytes, PAIR_OF_BANKS};
use crate::simd::lanes::{Lanes, Vectorised};
use crate::solve::jumps::Planes;
use crate::table::Cell;

/// A longer row has the time for any set-up.
const LONGEST: usize = 512;
const WORD: i64 = 64;
/// For each bank, the bit of each cell's value. Any greater cell is left to the sets.
const BANKS: [u128; 2] = [PAIR_OF_BANKS[0] << 8, PAIR_OF_BANKS[1] << 8];
const VALUES: usize = 15;

pub(super) struct Short {
    /// The rows of the plane that were read, and their columns.
    rows: Span,
    solved: Span,
    suits: bool,
    /// The jumps from one word of the row to another place, and where those of each word end.
    runs: Vec<Run>,
    ends: Vec<usize>,
    /// A bit for the length of each jump within a word or from the one before.
    near: u64,
}

/// An option for some cells of a word.
struct Run {
    /// How many cells come before the first of those, and before their end.
    lead: u8,
    end: u8,
    /// The option of that one, from row to row.
    option: Slope,
}

impl Short {
    /// Whether it is sure to solve whole rows, but for those with holes or stops.
    pub fn suits_all(layout: &Layout) -> bool {
        let are_small = layout.ranks.is_none() && layout.largest < VALUES as i64;
        has_only_jumps(layout)
            && layout.row_len() <= LONGEST as u64
            && (layout.dtype.is_none() || are_small)
    }

    /// `None` unless all moves are jumps, and a cell is a byte.
    pub fn new<K: Kind>(layout: &Layout) -> Option<Self> {
        let suits = size_of::<K::Cell>() == 1 && layout.row_len() > 1 && has_only_jumps(layout);
        suits.then(|| Self {
            rows: Span::NONE,
            solved: Span::NONE,
            suits: false,
            runs: Vec::new(),
            ends: Vec::new(),
            near: 0,
        })
    }

    /// Gets ready for another plane.
    pub fn open(&mut self) {
        self.rows = Span::NONE;
    }

    /// Fills in the row in the `slots` and gives a bound on its cells, unless it does not suit.
    /// The sources are those across rows, along them, of holes and of stops.
    #[inline(always)]
    pub fn solve<K: Kind>(
        &mut self,
        (layout, kept): (&Layout, [&[Kept<K>]; 4]),
        (row, slots): (Row, &Slots),
        planes: &mut Planes,
        view: &mut View<'_, K::Cell>,
    ) -> Option<u32> {
        let now = slots[layout.sides.len() - 2];
        if !self.rows.holds(now) || self.solved != row.solved {
            (self.rows, self.solved) = (Span::new(now, Span::ALL.last), row.solved);
            self.suits = self.read(kept, row).is_some();
        }
        (const { size_of::<K::Cell>() == 1 } && self.suits).then_some(())?;
        let top = layout.level.vectorise(Work {
            short: self,
            row: (now, row.address),
            values: if K::GRUNDY { VALUES } else { 1 },
            misere: layout.misere,
            planes,
            view,
        });
        self.suits = top.is_some();
        top
    }

    /// Notes the jumps of the row, and ends `rows` where they change.
    fn read<K: Kind>(
        &mut self,
        kept: [&[Kept<K>]; 4],
        Row {
            address, solved, ..
        }: Row,
    ) -> Option<()> {
        (solved.len() <= LONGEST).then_some(())?;
        let (now, [across, along, holes, stops]) = (self.rows.first, kept);
        for kept in kept.into_iter().flatten() {
            self.rows.end_at(kept.rows.first);
            self.rows.end_at(kept.rows.last + 1);
        }
        (!holes.iter().chain(stops).any(|it| it.rows.holds(now))).then_some(())?;
        self.runs.clear();
        self.ends.clear();
        self.near = 0;
        for word in solved.pieces() {
            let moves = across.iter().chain(along).enumerate();
            for (place, kept) in moves.filter(|it| it.1.rows.holds(now)) {
                let (mut columns, option) = (kept.columns(solved, now), kept.jump()?);
                if !kept.is_steady() {
                    self.rows.last = now;
                }
                let distance = address - option.at(now);
                if place >= across.len() && distance < WORD && !columns.is_empty() {
                    let within = Span::new(solved.first + distance, solved.last);
                    (within.is_empty() || columns.and(within) == within).then_some(())?;
                    self.near |= 1 << distance;
                    columns.last = columns.last.min(within.first - 1);
                }
                let own = columns.and(word);
                if !own.is_empty() {
                    self.runs.push(Run {
                        lead: (own.first - word.first) as u8,
                        end: (own.last + 1 - word.first) as u8,
                        option: Slope {
                            start: option.start.wrapping_add(own.first),
                            ..option
                        },
                    });
                }
            }
            self.ends.push(self.runs.len());
        }
        Some(())
    }
}

fn has_only_jumps(layout: &Layout) -> bool {
    let mut moves = layout.across.iter().chain(&layout.along);
    moves.all(|it| it.line.is_none() && it.scan.is_jump(it.scan.column))
}

/// Ones in each byte from the `first` on, which is 64 at most.
#[inline(always)]
fn bytes_from<V: Lanes>(first: u8) -> V {
    // The third part and the remainder spare a check of the bounds.
    static EDGE: [[u8; 64]; 3] = [[0; 64], [!0; 64], [!0; 64]];
    let bytes = &EDGE.as_flattened()[usize::from(64_u8.wrapping_sub(first) % 128)..][..64];
    V::from_raw(&cast(bytes.as_chunks::<64>().0[0]))
}

struct Work<'a, 'g, C> {
    short: &'a Short,
    /// Its number in the plane, and its address.
    row: (i64, i64),
    values: usize,
    misere: bool,
    planes: &'a mut Planes,
    view: &'a mut View<'g, C>,
}

impl<C: Cell> Vectorised for Work<'_, '_, C> {
    type Output = Option<u32>;

    #[inline(always)]
    fn run<V: Lanes>(self) -> Option<u32> {
        let (
            Short {
                runs,
                ends,
                near,
                solved,
                ..
            },
            (row, address),
        ) = (self.short, self.row);
        let (planes, view, mut done) = (self.planes, self.view, 0);
        // The cells before the shortest jump have no option within the row.
        let mut may_end = if self.misere {
            !near & near.wrapping_sub(1)
        } else {
            0
        };
        planes.jumps = *near;
        planes.begin();
        for (first, &end) in (solved.first..).step_by(WORD as usize).zip(ends) {
            let (mut any, mut banks) = (V::splat(0), [V::splat(0); 2]);
            for run in &runs[done..end] {
                let place = view.place(run.option.at(row));
                let cells = cast_slice(view.read(place.checked_sub(run.lead.into())?, 64));
                let cells = V::from_raw(&cast(*cells.first_chunk::<64>()? as [u8; 64]));
                let cells = cells.and(bytes_from::<V>(run.lead).without(bytes_from(run.end)));
                any = any.or(cells);
                for (bank, table) in banks.iter_mut().zip(BANKS) {
                    let bits = V::Bytes::translate(cast(cells.to_raw()), table);
                    *bank = bank.or(V::from_raw(&cast(bits)));
                }
            }
            let banks: [[u8; 64]; 2] = [cast(banks[0].to_raw()), cast(banks[1].to_raw())];
            // Under misère play a position with no option acts as if it had one of value 0.
            let stuck = may_end & !V::Bytes::bits(&cast(any.to_raw()), !0);
            let len = (solved.last + 1 - first).min(WORD) as usize;
            let (cells, left) = planes.solve::<V>(
                !0 >> (64 - len),
                self.values,
                #[inline(always)]
                |value| {
                    V::Bytes::bits(&banks[value / 8 % 2], 1 << (value % 8))
                        | if value == 0 { stuck } else { 0 }
                },
            );
            (left == 0 || self.values == 1).then_some(())?;
            let place = view.place(address + first);
            V::Bytes::copy(&cells, cast_slice_mut(view.write(place, len)));
            (done, may_end) = (end, if *near == 0 { may_end } else { 0 });
        }
        Some(ZERO + self.values as u32)
    }
}
