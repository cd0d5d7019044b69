//! Reads the options that progressions and lockstep find into the sets of a row.

use super::cells::{Cells, FEW_COLUMNS, run};
use super::grid::{OVERRUN, View};
use super::kind::{Kind, ZERO};
use super::layout::Layout;
use super::points::count_up;
use super::progressions::Progression;
use super::rays::{LEAST_RUN, Rays};
use super::sets::Sets;
use super::stack::Stack;
use super::taker::Taker;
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

    #[inline(always)]
    fn outcomes(&self) -> Option<(i64, &[u8])> {
        self.sets.outcomes()
    }
}
