//! Who wins one position, and how.

mod advice;
mod answer;
mod compound;
mod cost;
mod cycle;
mod explore;
mod lookup;
mod misere_sum;
mod moves;
mod options;
mod periodic;
mod positions;
mod prospect;
mod proved;
mod sum;
#[cfg(test)]
mod tests;
mod variant;

use std::collections::hash_map::Entry;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use self::advice::Advice;
pub use self::answer::{Answer, Basis};
pub use self::compound::{Sum, SumAnswer, SumMove};
pub use self::moves::Move;
use self::moves::Moves;
pub use self::options::Successor;
pub use self::positions::{parse_position, read_positions};
pub use self::prospect::Prospect;
use self::variant::Variant;
use super::period;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Board, Game};
use crate::table::{Table, Values};
use crate::tabulate::{self, SolveOptions};
pub use crate::theory::Natural;

/// Says who wins positions of one game, and how. It keeps what it works out for later queries.
///
/// The classic games are answered at any size by their theorems, and so is a one-heap game whose
/// period can be proved. Any other is worked out from its rules, or where that is out of reach from
/// the claims in its file, if they can be proved.
///
/// ```
/// use grundy::{Adviser, Basis, Context, Game, Natural, Outcome};
///
/// let mut nim = Adviser::new(&Game::builtin("nim")?, &Context::default());
/// let answer = nim.query([2, 4, 5])?;
/// assert_eq!((answer.outcome(), answer.basis()), (Outcome::N, Basis::Theorem));
/// assert!(answer.moves()[0].position().eq([1, 4, 5].map(Natural::from)));
///
/// let googol: Natural = "1e100".parse()?;
/// assert_eq!(nim.query([&googol, &googol])?.outcome(), Outcome::P);
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Adviser {
    game: Game,
    table: Option<Table>,
    /// How to solve a table for each number of heaps that is asked about, and those solved so far.
    board: Option<(SolveOptions, FxHashMap<usize, Table>)>,
    is_strict: bool,
    wants_grundy: bool,
    context: Context,
    limit: usize,
    sought: u64,
    /// The game as it is played with each number of heaps that has been asked about.
    variants: FxHashMap<usize, Variant>,
}

impl Adviser {
    /// The most winning moves that are listed, unless another limit is set.
    pub const DEFAULT_LIMIT: usize = 100;

    /// An adviser that works from the rules of `game`, within the memory of `context`.
    pub fn new(game: &Game, context: &Context) -> Self {
        Self {
            game: game.clone(),
            table: None,
            board: None,
            is_strict: false,
            wants_grundy: false,
            context: context.clone(),
            limit: Self::DEFAULT_LIMIT,
            sought: 0,
            variants: FxHashMap::default(),
        }
    }

    /// An adviser that reads `table`, and turns to its game's rules for what the table lacks.
    pub fn from_table(table: Table, context: &Context) -> Self {
        let adviser = Self::new(table.game(), context);
        Self {
            table: Some(table),
            ..adviser
        }
    }

    /// An adviser that solves a table when it is first needed, one for each number of heaps.
    ///
    /// If the game has a period to prove, a large bound is only a ceiling: the work stops at the proof.
    pub fn on_board(game: &Game, options: &SolveOptions, context: &Context) -> Result<Self> {
        const SHORT: u64 = 1 << 20;
        let mut adviser = Self::new(game, context);
        let is_plain = options.values.is_none() && options.may_stop_early();
        let is_single = game.rules().heaps == 1 && game.heap_count_param().is_none();
        let may_prove = is_plain && is_single && period::provable(game.rules(), Values::Grundy);
        match may_prove.then(|| Board::new(&options.max, 1)).transpose()? {
            Some(board) if board.max()[0] > SHORT => adviser.sought = board.max()[0],
            _ => adviser.board = Some((options.clone().any_layout(), FxHashMap::default())),
        }
        Ok(adviser)
    }

    /// Refuses another number of heaps than a parameter of the game was set to give.
    #[must_use]
    pub fn strict(mut self) -> Self {
        self.is_strict = true;
        self
    }

    /// Works out the Grundy value wherever that is within reach, even if a theorem or a table of
    /// outcomes would say sooner who wins.
    #[must_use]
    pub fn with_grundy(mut self) -> Self {
        self.wants_grundy = true;
        self
    }

    /// Lists at most this many winning moves, and not 100.
    ///
    /// If there are more, any may be listed; but Nim's strategy takes the earliest heaps first.
    #[must_use]
    pub fn with_limit(mut self, moves: usize) -> Self {
        self.limit = moves;
        self
    }

    /// Who wins the position with these heaps, and by which moves.
    ///
    /// A game with `heaps x[n]` takes any number of heaps, unless a table fixes n. Several heaps of
    /// a one-heap game, or pieces of one that splits, are a sum: a move is made in any one of them. A position that is out of reach
    /// is refused with [`ErrorKind::Limit`](crate::ErrorKind::Limit).
    ///
    /// It is an error if a position of a loopy game is drawn or unknown, which [`Self::prospect`] can say.
    pub fn query(&mut self, heaps: impl IntoIterator<Item = impl Into<Natural>>) -> Result<Answer> {
        self.prospect(heaps)?.into_answer()
    }

    /// The same for any game, with draws, and with the length of play if the table has that.
    ///
    /// ```
    /// use grundy::{Adviser, Context, Game, Standing};
    ///
    /// let mut epstein = Adviser::new(&Game::builtin("epstein")?, &Context::default());
    /// assert_eq!(epstein.prospect([5])?.standing(), Standing::P);
    /// assert_eq!(epstein.prospect([2])?.standing(), Standing::Drawn);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn prospect(
        &mut self,
        heaps: impl IntoIterator<Item = impl Into<Natural>>,
    ) -> Result<Prospect> {
        let heaps = heaps.into_iter().map(|heap| heap.into().0).collect();
        self.valued(heaps, Some(self.limit), &mut self.wants_grundy.clone())
    }

    /// The prospect, with the Grundy value if that is `wanted`. Once one is out of reach, it no longer is.
    fn valued(
        &mut self,
        heaps: Arc<[BigUint]>,
        limit: Option<usize>,
        wanted: &mut bool,
    ) -> Result<Prospect> {
        let solved = self
            .board
            .as_ref()
            .map(|(options, _)| options.values_for(&self.game));
        let is_length = solved
            .or(self.table.as_ref().map(Table::values))
            .is_some_and(Values::is_length);
        if *wanted && self.game.rules().block.is_none() && !self.game.is_loopy() && !is_length {
            match self.answer(heaps.clone(), limit, Some(BigUint::ZERO)) {
                Err(error) if error.kind() == ErrorKind::Limit => *wanted = false,
                found => return found,
            }
        }
        self.answer(heaps, limit, None)
    }

    /// The game as it is played with this many heaps, once they have been asked about.
    fn game_with(&self, heaps: usize) -> &Game {
        self.variants.get(&heaps).map_or(&self.game, Variant::game)
    }

    /// With the value of other parts `beside` it, the prospect is that of the whole sum. Without a
    /// `limit` it has no moves.
    fn answer(
        &mut self,
        heaps: Arc<[BigUint]>,
        limit: Option<usize>,
        beside: Option<BigUint>,
    ) -> Result<Prospect> {
        if heaps.is_empty() {
            return Err(Error::invalid("a position needs at least one heap"));
        }
        let (game, own) = (&self.game, self.game.rules().heaps);
        let is_set = |param: &&str| self.is_strict && game.definition().params.contains_key(*param);
        if let Some(param) = game
            .heap_count_param()
            .filter(is_set)
            .filter(|_| own != 1 && own != heaps.len())
        {
            return Err(Error::invalid(format!(
                "`{param}` is set so that {} has {own} heaps, but the position has {}",
                game.name(),
                heaps.len()
            )));
        }
        let is_fixed = self.table.is_some() || game.heap_count_param().is_none();
        let is_sum = own == 1 || game.rules().splits() && heaps.len().is_multiple_of(own);
        let count = if is_fixed && is_sum { own } else { heaps.len() };
        if self.table.is_some() && count != own {
            let plural = if count == 1 { "" } else { "s" };
            return Err(Error::invalid(format!(
                "this table of {game} has {own} heaps, and the position has {count} number{plural}"
            )));
        }
        let variant = match self.variants.entry(count) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Variant::new(game.with_heap_count(count)?, self.sought))
            }
        };
        let table = match &mut self.board {
            None => self.table.as_ref(),
            Some((options, tables)) => Some(&*match tables.entry(count) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(tabulate::solve(variant.game(), options, &self.context)?)
                }
            }),
        };
        let table = table.filter(|it| beside.is_none() || !it.values().is_length());
        let mut moves = match limit {
            Some(limit) => Moves::new(heaps.clone(), limit, self.context.memory() / 2),
            None => Moves::unwanted(heaps.clone()),
        };
        moves.beside = beside;
        let answer =
            match variant.game().is_loopy() || table.is_some_and(|it| it.values().is_length()) {
                true => Prospect::of(variant.game(), &heaps, table, &self.context, moves),
                false => (variant.answer(&heaps, table, &self.context, moves)).map(Prospect::from),
            };
        match table {
            Some(table) => table.if_unchanged(answer),
            None => answer,
        }
    }

    /// The `answer` that this adviser gave for `heaps`, in words. With `{:#}` it is one line.
    pub fn advice<'a>(&'a self, heaps: &'a [Natural], answer: &'a Answer) -> impl fmt::Display {
        Advice {
            game: self.game_with(heaps.len()),
            heaps,
            answer,
            wording: self.context.wording(),
        }
    }

    /// The same for a `prospect`.
    pub fn explain<'a>(
        &'a self,
        heaps: &'a [Natural],
        prospect: &'a Prospect,
    ) -> impl fmt::Display {
        let game = self.game_with(heaps.len());
        prospect.in_words(game, heaps, self.context.wording())
    }
}

impl fmt::Debug for Adviser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Adviser")
            .field("game", &self.game.name())
            .field("limit", &self.limit)
            .finish_non_exhaustive()
    }
}
