//! Whether a table is packed, and the boards that cannot have a table.

use std::sync::Arc;

use super::SolveOptions;
use crate::context::Context;
use crate::error::{Error, Remedy, Result};
use crate::formula::Cond;
use crate::game::{Board, Game};
use crate::shape::Hull;
use crate::table::{Index, Packing, Values};

/// Where the choice is free, a board is packed if at most one cell in so many can exist.
const SPARSE: u64 = 16;
/// A smaller box costs nothing to keep whole.
const SMALL_BOX: u64 = 1 << 16;
/// A smaller box is solved in a moment, however little of it exists.
const SLOW_BOX: u64 = 1 << 22;
/// At so many points `only` is tested in a moment, so an estimate does that.
const FEW_POINTS: u64 = 1 << 18;

/// The index to solve by, or nothing for the whole box. It may be only an outline.
pub(super) fn index(
    game: &Game,
    board: &Board,
    options: &SolveOptions,
    context: &Context,
) -> Result<Option<Arc<Index>>> {
    let (rules, values) = (game.rules(), options.values_for(game));
    let is_unordered = !rules.unordered.is_empty();
    let is_free = options.any_layout || values == Values::PList;
    let outline = |edges| Index::outline(rules, board, edges);
    let index = match options.layout {
        Some(Packing::Dense) if values != Values::PList => None,
        Some(Packing::Packed) if values != Values::PList => Some(outline(Index::MOST_EDGES)?),
        None if is_unordered && values != Values::PList => Some(outline(Index::MOST_EDGES)?),
        // An index is only a help here, so a large one is done without.
        _ if is_free && rules.only != Cond::TRUE && board.cells() > SMALL_BOX => {
            let pays = |it: &Index| it.len() > 0 && it.len() <= board.cells() / SPARSE;
            outline(Index::FEW_EDGES).ok().filter(pays)
        }
        _ => None,
    };
    let index = match index {
        Some(index) if index.len() <= FEW_POINTS => Some(index.completed(rules, context)?),
        // It may yet prove empty, which is an error only where packing was called for.
        Some(index) if index.is_outline() && !is_unordered && options.layout.is_none() => {
            (Hull::has_position(rules, board) == Some(true)).then_some(index)
        }
        index => index,
    };
    // An ordered game has always had a dense table of a board with no position.
    let is_strict = !options.is_inner && (is_unordered || options.layout == Some(Packing::Packed));
    let is_empty = match &index {
        Some(index) if !index.is_outline() => index.len() == 0,
        _ => is_strict && is_empty(game, board),
    };
    match is_empty {
        true if is_strict => Err(no_position(game, board)),
        true => Ok(None),
        false => Ok(index.map(Arc::new)),
    }
}

/// Whether it is quick to see that no position of the board exists.
pub(super) fn is_empty(game: &Game, board: &Board) -> bool {
    game.rules().only != Cond::TRUE && Hull::has_position(game.rules(), board) == Some(false)
}

pub(super) fn no_position(game: &Game, board: &Board) -> Error {
    let error = Error::invalid(format!(
        "the board {board} has no position: none of its points meets the `only` of {game}"
    ));
    let from = board.max().iter().copied().max().unwrap_or(0) + 1;
    let has_one = |&bound: &u64| {
        Board::new(&[bound], board.heaps())
            .is_ok_and(|it| Hull::has_position(game.rules(), &it) == Some(true))
    };
    match (from..from + Board::MAX_HEAPS as u64).find(has_one) {
        Some(bound) => error.advise("; `{}` has some", [Remedy::Max(vec![bound])]),
        None => error,
    }
}

/// What to say if `only` keeps heaps well below their bounds, as it may a pass.
pub(super) fn slack(game: &Game, board: &Board) -> Option<Error> {
    let rules = game.rules();
    (rules.only != Cond::TRUE && rules.unordered.is_empty() && board.cells() > SLOW_BOX)
        .then_some(())?;
    let least = Hull::least_box(rules, board)?;
    let times = Some(board.cells() / least.cells()).filter(|&it| it >= 2)?;
    let fact = format!("`only` keeps every position within a box that is {times} times smaller");
    Some(Error::invalid(fact).advise("; use `{}`", [Remedy::Max(least.max().to_vec())]))
}

/// Refuses different bounds for heaps that can change places.
pub(super) fn check_bounds(game: &Game, board: &Board) -> Result<()> {
    let (max, mut pairs) = (
        board.max(),
        game.rules().unordered.iter().flat_map(|it| it.windows(2)),
    );
    let Some(&[a, b]) = pairs.find(|pair| max[pair[0]] != max[pair[1]]) else {
        return Ok(());
    };
    let names = game.heap_names();
    Err(Error::invalid(format!(
        "`{}` and `{}` are unordered, so they need the same bound, and not {} and {}",
        names[a], names[b], max[a], max[b]
    )))
}
