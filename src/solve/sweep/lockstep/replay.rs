//! Lists once the options that follow from the column alone, as in `move x -= p for p in factors(y)`, and replays them for each row.

use rustc_hash::FxHashMap;

use super::{Scratch, if_won};
use crate::compile::batch::LANES;
use crate::solve::sweep::form::Span;
use crate::solve::sweep::points::pick_natural;
use crate::solve::sweep::progressions::Progression;
use crate::solve::sweep::scan::Scan;
use crate::solve::sweep::scanner::Scanner;
use crate::solve::sweep::taker::Taker;

/// With more options than this for each column, loops that end early and cells that drop out gain more.
const MOST_PER_COLUMN: usize = 16;

/// One jump from evenly spaced columns is a progression, if they are so many and no further apart.
const LEAST_COUNT: usize = 8;
const WIDEST_GAP: i64 = 48;

/// Options, at the addresses that they would have in row 0.
struct Record {
    /// The densest first.
    progressions: Vec<Progression>,
    /// The columns of the others in rising order, and their addresses.
    scattered: [Vec<i64>; 2],
}
/// The bytes of an option, which is held twice while they are sorted.
const OPTION_BYTES: usize = 4 * size_of::<i64>();

/// What a thread has listed.
#[derive(Default)]
pub(in crate::solve::sweep) struct Records {
    /// By the address of a scan: the cells that were asked for, and its record, unless the options are too many.
    /// That is made once a row's worth were listed, so it costs no more than those did.
    known: FxHashMap<usize, (i64, Option<Record>)>,
    /// The bytes that further records may take.
    room: usize,
    width: i64,
    stride: i64,
}

impl Records {
    /// The most that one takes for each column.
    pub const BYTES: u64 = (MOST_PER_COLUMN * OPTION_BYTES) as u64;

    /// For rows of this `width`, which lie a `stride` apart.
    pub fn new(room: usize, width: i64, stride: i64) -> Self {
        Self {
            known: FxHashMap::default(),
            room,
            width,
            stride,
        }
    }
}

impl<'a> Scanner<'a> {
    /// Does what [`Self::in_lockstep`] does for some `columns`, from the scan `of_any_row`, unless its options are too many to keep.
    pub(super) fn replay(
        &mut self,
        of_any_row: &'a Scan,
        columns: Span,
        room: &mut Scratch,
        taker: &mut dyn Taker,
    ) -> Option<()> {
        // A lone cell may have a long loop, and others that are won may need none of theirs.
        (columns.len() > 1).then_some(())?;
        let key = std::ptr::from_ref(of_any_row).addr();
        let (asked, _) = self.records.known.entry(key).or_default();
        let before = std::mem::replace(asked, *asked + columns.len() as i64);
        if (before..*asked).contains(&self.records.width) {
            let record = self.record(of_any_row);
            self.records.known.entry(key).or_default().1 = record;
        }
        let Records { known, stride, .. } = &self.records;
        let Record {
            progressions,
            scattered: [all, addresses],
        } = known[&key].1.as_ref()?;
        let (start, columns) = (self.slots[0] * stride, taker.open(columns));
        for it in progressions {
            let turns = Span::new(0, it.count as i64 - 1).narrowed(it.gap, it.cell - columns.first);
            let turns = turns.narrowed(-it.gap, columns.last - it.cell);
            if !turns.is_empty() && self.budget.spend(turns.len()) {
                taker.take(Progression {
                    cell: it.cell + it.gap * turns.first,
                    address: start + it.address + it.gap * turns.first,
                    count: turns.len(),
                    ..*it
                });
            }
        }
        let place = |column| all.partition_point(|&it| it < column);
        let own = place(columns.first)..place(columns.first + columns.len() as i64);
        let Scratch {
            values,
            picks,
            least: [kept, _],
            ..
        } = room;
        for (cells, addresses) in all
            .get(own.clone())?
            .chunks(LANES)
            .zip(addresses[own].chunks(LANES))
        {
            let count = self.level.run(
                #[inline(always)]
                || {
                    values.clear();
                    values.extend(addresses.iter().map(|it| start + it));
                    if let Some((first, sets)) = taker.outcomes() {
                        let pairs = values.iter_mut().zip(cells);
                        pairs.for_each(|(it, cell)| *it |= if_won(&sets[(cell - first) as usize]));
                    }
                    pick_natural(values, picks)
                },
            );
            if !self.budget.spend(count) {
                break;
            } else if count == cells.len() {
                taker.take_each(cells, values);
            } else if count > 0 {
                kept.clear();
                kept.extend(picks.iter().map(|&it| cells[it as usize]));
                values.clear();
                values.extend(picks.iter().map(|&it| start + addresses[it as usize]));
                taker.take_each(kept, values);
            }
        }
        Some(())
    }

    fn record(&mut self, scan: &'a Scan) -> Option<Record> {
        let Records { room, width, .. } = self.records;
        let most = (MOST_PER_COLUMN * width as usize).min(room / OPTION_BYTES);
        (most > 0).then_some(())?;
        let is_open = scan.gate.within(Span::ALL, &self.slots).holds(0);
        let mut all = Vec::with_capacity(most);
        for first in (0..width).step_by(LANES).filter(|_| is_open) {
            let columns = Span::new(first, width.min(first + LANES as i64) - 1);
            let mut keep =
                |it: Progression| all.extend((all.len() < most).then_some([it.cell, it.address]));
            self.in_lockstep(scan, (scan.column, columns), &mut keep);
            (all.len() < most).then_some(())?;
        }
        self.records.room -= size_of_val(&all[..]);
        Some(Record::of(all))
    }
}

impl Record {
    /// That of `all` these columns, each with the address of an option.
    fn of(mut all: Vec<[i64; 2]>) -> Self {
        all.sort_unstable_by_key(|&[cell, address]| (address - cell, cell));
        all.dedup();
        let (mut progressions, mut next, mut kept) = (Vec::new(), 0, 0);
        while let Some(&[cell, address]) = all.get(next) {
            let gap = all.get(next + 1).map_or(0, |it| it[0] - cell);
            let goes_on =
                |&(it, turn): &(&[i64; 2], i64)| *it == [cell, address].map(|it| it + gap * turn);
            let count = match gap {
                1..=WIDEST_GAP => all[next..].iter().zip(0..).take_while(goes_on).count(),
                _ => 1,
            };
            if count >= LEAST_COUNT {
                progressions.push(Progression {
                    cell,
                    gap,
                    address,
                    step: gap,
                    count,
                    is_stair: false,
                });
                next += count;
            } else {
                (all[kept], kept, next) = (all[next], kept + 1, next + 1);
            }
        }
        progressions.sort_by_key(|it| it.gap);
        all[..kept].sort_unstable();
        Self {
            progressions,
            scattered: [0, 1].map(|part| Vec::from_iter(all[..kept].iter().map(|it| it[part]))),
        }
    }
}
