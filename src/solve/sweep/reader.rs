//! Reads the options that progressions and lockstep find into the sets of a row.

use bytemuck::Zeroable;

use super::cells::{Cells, FEW_COLUMNS, run, wide};
use super::grid::{OVERRUN, View};
use super::kind::{Kind, ZERO};
use super::layout::Layout;
use super::points::count_up;
use super::progressions::Progression;
use super::rays::{LEAST_RUN, Rays};
use super::scanner::Turns;
use super::sets::Sets;
use super::stack::Stack;
use super::taker::{Taker, take_in_turn};
use crate::compile::batch::LANES;
use crate::table::Cell;

/// Fewer scattered options than this go straight to their sets.
const LEAST_BATCH: usize = 96;
/// The processor itself fetches a run ahead, once it has seen so many cells.
const FORESEEN: usize = 512;

/// Room for the options that lockstep finds at a time.
pub(super) type Batch<K> = [<K as Kind>::Cell; LANES + OVERRUN];

pub(super) struct Reader<'r, 'a, 'g, 's, K: Kind> {
    pub layout: &'a Layout,
    pub view: &'a View<'g, K::Cell>,
    /// Whether the options of a progression lie in one row.
    pub is_in_one_row: bool,
    pub sets: &'r mut Sets<'s, K>,
    pub stack: &'r mut Stack<'a, 'g, K>,
    pub rays: &'r mut Rays<K>,
    pub batch: &'r mut Batch<K>,
}

/// Whether enough consecutive `columns` have options that lie side by side.
#[inline(always)]
fn is_run(columns: &[i64], addresses: &[i64]) -> bool {
    columns.len() >= FEW_COLUMNS && count_up(columns) && count_up(addresses)
}

impl<K: Kind> Reader<'_, '_, '_, '_, K> {
    /// Gives consecutive `columns` the options that lie side by side from the `first` on.
    fn take_run(&mut self, columns: &[i64], first: i64) {
        let (view, step) = (self.view, 1);
        let (cells, turns) = (Cells { view, first, step }, Turns::first(columns.len(), 1));
        wide(cells, turns, columns[0], self.sets, self.layout.level);
    }
}

impl<K: Kind> Taker for Reader<'_, '_, '_, '_, K> {
    #[inline(always)]
    fn take(&mut self, it: Progression) {
        let (view, sets) = (self.view, &mut *self.sets);
        let cells = Cells {
            view,
            first: it.address,
            step: it.step,
        };
        let is_won = |sets: &Sets<'_, K>| {
            let mut first = cells.all(LEAST_RUN).into_iter().flatten();
            sets.word(0, it.cell) >> ZERO & 1 == 1 || first.any(|it| it.into() == ZERO)
        };
        match it.gap {
            gap if it.is_stair => sets.insert_stair(
                (it.cell, gap),
                view.read(view.place(it.address), it.count),
                self.layout.level,
            ),
            0 if !K::GRUNDY && !K::RANKS && it.count >= LEAST_RUN && is_won(sets) => {
                sets.insert(it.cell, K::Cell::truncate(ZERO))
            }
            0 if self.rays.add((cells, it.count), it.cell, sets) => {}
            1 if it.count >= LEAST_BATCH || (0..=1).contains(&it.step) => {
                let columns = it.cells();
                if self.is_in_one_row && it.step == 1 {
                    // The stack does not foresee these rows, and has time to fetch them.
                    view.prefetch_all(view.place(it.address), it.count.min(FORESEEN));
                }
                run(
                    cells,
                    (columns, self.layout),
                    sets,
                    self.stack,
                    self.is_in_one_row,
                )
            }
            gap if let Some(cells) = cells.all(it.count) => {
                sets.insert_apart((it.cell, gap), cells)
            }
            gap => (0..it.count)
                .for_each(|turn| sets.insert(it.cell + gap * turn as i64, cells.get(turn))),
        }
    }

    fn take_each(&mut self, columns: &[i64], addresses: &[i64]) {
        if is_run(columns, addresses) {
            return self.take_run(columns, addresses[0]);
        }
        let level = self.layout.level;
        level.run(
            #[inline(always)]
            || {
                self.view.get_each(addresses, self.batch);
                if columns.len() >= FEW_COLUMNS && count_up(columns) {
                    return (self.sets).insert_each(columns[0], self.batch, columns.len(), level);
                }
                self.sets.insert_at(columns, self.batch);
            },
        );
    }

    fn take_shifted(&mut self, columns: &[i64], addresses: &mut [i64], shifts: &[i64]) {
        if is_run(columns, addresses) {
            return shifts
                .iter()
                .for_each(|it| self.take_run(columns, addresses[0].wrapping_add(*it)));
        } else if K::DEEP || shifts.len() == 1 {
            return take_in_turn(self, columns, addresses, shifts);
        }
        for (&column, &address) in columns.iter().zip(&*addresses) {
            let bits = shifts
                .iter()
                .map(|it| K::bit(self.view.get(address.wrapping_add(*it))));
            (self.sets).join(0, column, bits.fold(K::Word::zeroed(), K::union));
        }
    }

    #[inline(always)]
    fn outcomes(&self) -> Option<(i64, &[u8])> {
        self.sets.outcomes()
    }
}
