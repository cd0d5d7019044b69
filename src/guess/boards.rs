//! Chooses boards that the budget allows, and solves them.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::context::Context;
use crate::error::{ErrorKind, Result};
use crate::formula::{Compare, Cond, Expr, Items, Leaf};
use crate::game::{Board, Game, Rule};
use crate::shape::Affine;
use crate::solve::{Task, of_listing};
use crate::table::{Table, Values};
use crate::tabulate::{SolveOptions, estimate, solve, standard_work};

/// A millisecond of estimated work.
pub(super) const MS: u64 = 1_000_000;
/// A game whose moves run off the board for ever stops here.
const MOST_MEMORY: u64 = 400 << 20;
/// The nanoseconds that reading or checking a position is counted as.
const CELL_WORK: u64 = 4;
/// The same for testing a guard at one option.
const GUARD_WORK: f64 = 5.0;

/// Boards are cubes, but for the heaps that `only` bounds. Each is named by its largest heap.
pub(super) struct Boards {
    game: Game,
    context: Context,
    bounds: Vec<Option<u64>>,
    /// The integers in the rules, without their signs.
    pub constants: BTreeSet<u64>,
    /// The estimated nanoseconds of solving that are left.
    work: u64,
    /// Whether the budget has been passed for the sake of confirming a form.
    has_lent: bool,
    /// Whether the P-positions are so few that a list of them serves for a wide board.
    pub is_sparse: bool,
    tables: Vec<(u64, Values, Option<Rc<Table>>)>,
}

impl Boards {
    pub(super) fn new(game: &Game, context: &Context) -> Self {
        let mut bounds = vec![None; game.rules().heaps];
        bound(&game.rules().only, &mut bounds);
        Self {
            game: game.clone(),
            context: (context.clone())
                .with_memory(context.memory().min(MOST_MEMORY))
                .with_observer(None),
            bounds,
            constants: game.rules().constants(),
            work: 0,
            has_lent: false,
            is_sparse: false,
            tables: Vec::new(),
        }
    }

    /// Begins a search that may spend this much.
    pub(super) fn allow(&mut self, work: u64) {
        (self.work, self.has_lent) = (work, false);
    }

    /// Once in a search, sees that this much is left.
    pub(super) fn lend(&mut self, work: u64) {
        if !std::mem::replace(&mut self.has_lent, true) {
            self.work = self.work.max(work);
        }
    }

    pub(super) fn shown(&self, side: u64) -> String {
        super::report::board(&self.max(side))
    }

    /// The side of a board that confirms what was learnt up to `side`.
    pub(super) fn wider(&self, side: u64) -> u64 {
        match self.dimension() {
            ..=2 => 8 * (side + 1) - 1,
            _ => (5 * (side + 1)).div_ceil(2) - 1,
        }
    }

    pub(super) fn max(&self, side: u64) -> Vec<u64> {
        let bounds = self.bounds.iter();
        bounds
            .map(|it| it.map_or(side, |it| it.min(side)))
            .collect()
    }

    /// How many heaps grow with the board.
    pub(super) fn dimension(&self) -> usize {
        self.bounds
            .iter()
            .filter(|it| it.is_none_or(|it| it > 8))
            .count()
    }

    pub(super) fn cells(&self, side: u64) -> u64 {
        let sizes = self.max(side).into_iter();
        sizes.fold(1, |cells, max| cells.saturating_mul(max + 1))
    }

    /// The estimated nanoseconds that it takes to solve a board, unless that is done, and to read it.
    pub(super) fn cost(&self, side: u64, values: Values) -> u64 {
        let cells = if values == Values::PList {
            side
        } else {
            self.cells(side)
        };
        let reading = cells.saturating_mul(CELL_WORK);
        if self.kept(side, values).is_some() {
            return reading;
        }
        let options = SolveOptions::inner(&self.max(side)).values(values);
        let solving = standard_work(&self.game, &options);
        solving
            .unwrap_or(u64::MAX)
            .max(self.guarded(side))
            .saturating_add(reading)
    }

    /// The work of guards that are tested option by option, which the kernels' estimates pass over.
    fn guarded(&self, side: u64) -> u64 {
        let (rules, context) = (self.game.rules(), &self.context);
        let Ok(board) = &Board::new(&self.max(side), rules.heaps) else {
            return u64::MAX;
        };
        let task = Task::new(rules, board, Values::Grundy, context);
        let each = |rule: &Rule| {
            if is_plain(&rule.guard) {
                0.0
            } else {
                GUARD_WORK
            }
        };
        of_listing(task, board.cells(), 0.0, each) as u64
    }

    /// The largest side up to `side` that costs at most `work`, to within a fifth.
    pub(super) fn affordable(&self, side: u64, values: Values, work: u64) -> u64 {
        let mut sides = std::iter::successors(Some(side), |side| Some(side * 5 / 6));
        let side = sides.find(|&side| side == 0 || self.cost(side, values) <= work.min(self.work));
        side.unwrap_or(0)
    }

    /// The table if it was asked for before: nothing within, if it could not be made.
    pub(super) fn kept(&self, side: u64, values: Values) -> Option<Option<Rc<Table>>> {
        let mut tables = self.tables.iter();
        tables.find_map(|it| ((it.0, it.1) == (side, values)).then(|| it.2.clone()))
    }

    /// The table, unless it is past the work or the memory that is left.
    pub(super) fn table(&mut self, side: u64, values: Values) -> Result<Option<Rc<Table>>> {
        let Some(left) = self.work.checked_sub(self.cost(side, values)) else {
            return Ok(None);
        };
        self.work = left;
        if let Some(table) = self.kept(side, values) {
            return Ok(table);
        }
        let table = self.solve(side, values)?.map(Rc::new);
        self.tables.push((side, values, table.clone()));
        Ok(table)
    }

    /// Rules that have no such table are an error, and not a matter of cost.
    pub(super) fn ensure_solvable(&self, values: Values) -> Result<()> {
        let options = SolveOptions::inner(&self.max(8)).values(values);
        match estimate(&self.game, &options, &self.context) {
            Err(error) if error.kind() != ErrorKind::Limit => Err(error),
            _ => Ok(()),
        }
    }

    fn solve(&self, side: u64, values: Values) -> Result<Option<Table>> {
        let options = SolveOptions::inner(&self.max(side)).values(values);
        match solve(&self.game, &options, &self.context) {
            Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
            table => table.map(Some),
        }
    }
}

/// Notes the bounds that `only` plainly puts on single heaps.
fn bound(only: &Cond, bounds: &mut [Option<u64>]) {
    let (heap, most) = match only {
        Cond::And(a, b) => return [a, b].into_iter().for_each(|part| bound(part, bounds)),
        Cond::Compare(op, limit @ Expr::Const(_), heap @ Expr::Heap(_)) => {
            return bound(
                &Cond::Compare(op.mirrored(), heap.clone(), limit.clone()),
                bounds,
            );
        }
        Cond::Compare(Compare::Le | Compare::Eq, Expr::Heap(heap), most)
        | Cond::In(Expr::Heap(heap), Items::Range(_, most)) => (heap, most.as_i64()),
        Cond::Compare(Compare::Lt, Expr::Heap(heap), end) => (heap, end.as_i64().map(|it| it - 1)),
        Cond::In(Expr::Heap(heap), Items::List(list)) => {
            let most = list
                .iter()
                .try_fold(0, |most, it| Some(most.max(it.as_i64()?)));
            (heap, most)
        }
        _ => return,
    };
    let most = most.and_then(|most| u64::try_from(most).ok());
    bounds[*heap] = bounds[*heap].into_iter().chain(most).min();
}

/// Whether a guard is linear wherever it ties a loop's variable to the position.
fn is_plain(guard: &Cond) -> bool {
    match guard {
        _ if !guard.mentions(&Leaf::is_heap) || !guard.mentions(&Leaf::is_var) => true,
        Cond::Compare(_, x, y) => Affine::of(x).and(Affine::of(y)).is_some(),
        Cond::And(a, b) | Cond::Or(a, b) => is_plain(a) && is_plain(b),
        Cond::Not(a) => is_plain(a),
        _ => false,
    }
}
