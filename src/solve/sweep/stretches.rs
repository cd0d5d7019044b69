//! Solves cells that have jumps and a few odd moves among them.
//!
//! The odd ones are listed first. If they all lead out of the stretch, the jumps go by blocks, and else cell by cell.

use std::convert::Infallible;

use super::blocks::Moves;
use super::form::Span;
use super::grid::View;
use super::kind::{Kind, ZERO};
use super::layout::Layout;
use super::pending::Stretch;
use super::row::{Row, kinds_of};
use super::scanner::Scanner;
use super::series::Series;
use super::within::Within;

/// The first stretch of a row. The others grow, since an option such as a half then lies before its own.
pub(super) const SHORTEST: i64 = 64;

/// The moves of a stretch: so many of its scans are `odd`, and the others make the `jumps`.
pub(super) struct Mixture {
    odd: usize,
    jumps: Vec<Series>,
}

impl Mixture {
    /// That of a `stretch` whose jumps come last.
    pub fn of<K: Kind>(stretch: &Stretch<'_, '_, '_, K>, scanner: &mut Scanner<'_>) -> Self {
        let odd = (stretch.scans).partition_point(|it| !it.is_jump(stretch.axis));
        let slots = &mut scanner.slots;
        let jumps = stretch.scans[odd..].iter().map(|scan| {
            (slots[stretch.axis], slots[scan.column]) = (0, 0);
            Series {
                columns: scan.cells_on(stretch.axis, stretch.cells, slots),
                first: scan.cells[0].0.at(slots) - stretch.address,
                step: 1,
                line: None,
            }
        });
        let mut jumps = Vec::from_iter(jumps.filter(|one| !one.columns.is_empty()));
        jumps.sort_by_key(|one| one.columns.first);
        Self { odd, jumps }
    }
}

impl<K: Kind> Within<K> {
    /// Fills in a `whole` row whose values so far need one word, and gives a bound on its cells.
    pub fn solve_in_stretches<'a>(
        &mut self,
        layout: &Layout,
        (mut row, whole): (Row, Stretch<'_, 'a, '_, K>),
        scanner: &mut Scanner<'a>,
        view: &mut View<'_, K::Cell>,
    ) -> u32 {
        let (moves, mut first, mut top) = (Mixture::of(&whole, scanner), whole.cells.first, ZERO);
        while first <= whole.cells.last && !scanner.budget.is_halted {
            let len = (first - row.first).clamp(SHORTEST, layout.block);
            (row.solved, row.depth) = (
                Span::new(first, first + len - 1).and(whole.cells),
                layout.depth(top),
            );
            let stretch = Stretch {
                cells: row.solved,
                kinds: kinds_of(whole.kinds, whole.cells.first, row.solved),
                ..whole
            };
            let known = (first, || Ok::<_, Infallible>(row.depth));
            let Ok(own) = self.solve_stretch(layout, (row, &stretch, &moves), known, scanner, view);
            (first, top) = (first + len, top.max(own));
        }
        top
    }

    /// The same for one stretch, which is the `row`. It lists their options while only so many cells are `solved`,
    /// and then calls `wait` for the others, and the depth that they need.
    pub fn solve_stretch<'a, E>(
        &mut self,
        layout: &Layout,
        (row, stretch, Mixture { odd, jumps }): (Row, &Stretch<'_, 'a, '_, K>, &Mixture),
        (solved, wait): (i64, impl FnOnce() -> Result<usize, E>),
        scanner: &mut Scanner<'a>,
        view: &mut View<'_, K::Cell>,
    ) -> Result<u32, E> {
        let (pending, start) = (&mut self.pending, view.place(row.address));
        pending.begin(stretch, row.solved, row.depth, layout.level);
        pending.list(stretch, (&stretch.scans[..*odd], solved), scanner, view);
        let moves = Moves::of_jumps::<K>(jumps, row.depth).filter(|_| pending.are_all_earlier());
        if moves.is_none() {
            pending.list_jumps(jumps, view.read(start, solved as usize), layout.level);
        }
        let depth = wait()?;
        if let Some(moves) = moves
            && let Some(mut sets) = pending.sets(view.read(start, row.solved.first as usize), depth)
        {
            let known = (&mut sets, &mut stretch.kinds.to_vec());
            return Ok((self.blocks).solve(layout, &moves, Row { depth, ..row }, known, view));
        }
        Ok(pending.solve(layout, stretch, depth, scanner, view))
    }
}
