//! From a game to a table: plans the work, refuses what cannot fit, and joins kernel to writer.

mod estimate;
mod packing;
mod refusal;
mod request;
mod size;
mod solved;
mod stream;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

pub use estimate::{Estimate, estimate};
pub use solved::Solved;
pub(crate) use stream::{estimate_stream, stream, table_of_one};

use self::request::Request;
use crate::context::Context;
use crate::error::Result;
use crate::game::Game;
use crate::solve::Engine;
use crate::table::{Packing, Table, Values, Writer};

/// Which table [`solve`] makes, and where.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    pub(crate) max: Vec<u64>,
    pub(crate) values: Option<Values>,
    output: Option<PathBuf>,
    force: bool,
    pub(crate) engine: Engine,
    shortcuts: bool,
    layout: Option<Packing>,
    /// Whether nobody sees the array, so that it may be packed unasked.
    any_layout: bool,
    /// Whether the board is not a user's choice, so that it need not make sense.
    is_inner: bool,
    /// Whether the values are not stored at all.
    streams: bool,
}

impl SolveOptions {
    /// Every coordinate from 0 to its bound in `max`, which has one bound for all or one for each.
    pub fn new(max: &[u64]) -> Self {
        Self {
            max: max.to_vec(),
            values: None,
            output: None,
            force: false,
            engine: Engine::Auto,
            shortcuts: true,
            layout: None,
            any_layout: false,
            is_inner: false,
            streams: false,
        }
    }

    /// What to store. The default is Grundy values, outcomes for a game with `block`, or results
    /// for a loopy one.
    #[must_use]
    pub fn values(mut self, values: Values) -> Self {
        self.values = Some(values);
        self
    }

    /// Which positions have a place in the array. The default is dense, or packed if heaps are unordered.
    #[must_use]
    pub fn layout(mut self, layout: Packing) -> Self {
        self.layout = Some(layout);
        self
    }

    /// Lets a table that has no file and no given layout be packed, if that pays.
    pub(crate) fn any_layout(mut self) -> Self {
        self.any_layout = self.output.is_none();
        self
    }

    /// For the crate's own use: any layout, a board that may be empty, and any bounds on unordered heaps.
    pub(crate) fn inner(max: &[u64]) -> Self {
        let is_inner = true;
        Self {
            is_inner,
            ..Self::new(max).any_layout()
        }
    }

    /// Whether the table is a P-list that is not to be kept.
    pub(crate) fn may_stream(&self) -> bool {
        self.values == Some(Values::PList) && self.output.is_none()
    }

    /// The layout of a file of `game`.
    pub(crate) fn layout_for(&self, game: &Game) -> Packing {
        match (self.values, self.layout) {
            (Some(Values::PList), _) => Packing::Dense,
            (_, Some(layout)) => layout,
            _ if game.rules().unordered.is_empty() => Packing::Dense,
            _ => Packing::Packed,
        }
    }

    /// Keeps the table in the file at `path`. Without this it lasts as long as the [`Table`].
    ///
    /// Until it is finished the table is `path.partial`, from which the same call continues after
    /// an interruption. A table that is at `path` already is replaced only by a finished one.
    #[must_use]
    pub fn output(mut self, path: impl Into<PathBuf>) -> Self {
        self.output = Some(path.into());
        self
    }

    /// Whether to replace a file that is not a table, or long unfinished work on another table.
    #[must_use]
    pub fn force(mut self, force: bool) -> Self {
        self.force = force;
        self
    }

    /// Which solver to use. The table is the same.
    #[must_use]
    pub fn engine(mut self, engine: Engine) -> Self {
        self.engine = engine;
        self
    }

    /// Whether a period that the values so far prove may give the rest of them, as it does by
    /// default. Without shortcuts every value is computed from its options. The table is the same.
    #[must_use]
    pub fn shortcuts(mut self, shortcuts: bool) -> Self {
        self.shortcuts = shortcuts;
        self
    }

    /// Whether work that only wants a period may stop at its proof, and make no table.
    pub(crate) fn may_stop_early(&self) -> bool {
        self.shortcuts && self.engine == Engine::Auto
    }

    /// A name for the table's files, such as `moore-n4-k2-63-outcome`, that shows its parameters and board.
    pub fn file_stem(&self, game: &Game) -> String {
        let bounds: Vec<_> = self.max.iter().map(u64::to_string).collect();
        let values = self.values.filter(|&values| values != Values::Grundy);
        let values = values
            .map(|values| format!("-{values}"))
            .unwrap_or_default();
        let layout = self.layout_for(game);
        let is_usual = layout
            == Self {
                layout: None,
                ..self.clone()
            }
            .layout_for(game);
        let layout = if is_usual {
            String::new()
        } else {
            format!("-{layout}")
        };
        format!("{}-{}{values}{layout}", game.file_stem(), bounds.join("x"))
    }

    /// What the table of `game` stores.
    pub(crate) fn values_for(&self, game: &Game) -> Values {
        self.values.unwrap_or(match game.rules().block {
            _ if game.is_loopy() => Values::Results,
            Some(_) => Values::Outcome,
            None => Values::Grundy,
        })
    }
}

/// Computes a table from the rules of `game`.
///
/// Work that cannot fit in memory or on disk is refused at once, with
/// [`ErrorKind::Limit`](crate::ErrorKind::Limit).
///
/// ```
/// use grundy::{Context, Game, SolveOptions};
///
/// let nim = Game::builtin("nim")?;
/// let table = grundy::solve(&nim, &SolveOptions::new(&[15]), &Context::default())?;
/// assert_eq!(table.grundy(&[2, 5, 12])?, Some(2 ^ 5 ^ 12));
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn solve(game: &Game, options: &SolveOptions, context: &Context) -> Result<Table> {
    solve_as_estimated(estimate(game, options, context)?, context)
}

/// About how many nanoseconds a table takes on one thread with memory to spare, which is the same
/// number on every machine. Nothing if the rules have no such table.
pub(crate) fn standard_work(game: &Game, options: &SolveOptions) -> Option<u64> {
    let request = Request::new(game, options, &Context::standard()).ok()?;
    let solving = request.plan(game).ok()?.needs().work;
    Some(solving.saturating_add(size::Size::of(game.rules(), &request.layout()).work()))
}

/// Does the work that `estimate` found to fit.
pub(crate) fn solve_as_estimated(mut estimate: Estimate, context: &Context) -> Result<Table> {
    estimate.warning().inspect(|it| context.note(it));
    match estimate.emptiness() {
        Some(emptiness) => context.warn(&emptiness),
        None => estimate.slack().iter().for_each(|it| context.note(it)),
    }
    let game = &estimate.game;
    estimate.request.complete(game)?;
    let (plan, layout) = (estimate.request.plan(game)?, estimate.request.layout());
    let writer = Writer::open(game, layout, estimate.destination, context)?;
    writer.write(plan.name(), |sink| plan.run(sink))
}
