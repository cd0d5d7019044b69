//! Positions that may be drawn, and how long play lasts.

use std::fmt;

use num_bigint::BigUint;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::advice::Advice;
use super::answer::{Finding, Grounds};
use super::lookup::{BEYOND, clamped};
use super::moves::Moves;
use super::{Answer, Basis, Move, Natural};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Remedy, Result, Wording};
use crate::formula::{DRAWN, Outcome, Standing, UNKNOWN, show_position};
use crate::game::Game;
use crate::solve::loopy::{self, Found};
use crate::solve::search::Search;
use crate::table::{Table, Values};

/// The options that a search may look at, for the lengths that a table lacks.
const PATIENCE: u64 = 1 << 25;

/// How a position stands, in a game that may have cycles, and how to play it.
#[derive(Clone, Debug)]
pub struct Prospect {
    standing: Standing,
    /// Its outcome means nothing unless the standing has one.
    pub(super) answer: Answer,
    /// What was asked for, if it was more than who wins.
    pub(super) values: Option<Values>,
    length: Option<u32>,
    draws: Vec<Move>,
}

/// What is known of a position.
#[derive(Clone, Copy)]
struct Known {
    standing: Standing,
    length: Option<u32>,
    /// The length, or else a bound on it, if there is one.
    bound: Option<u32>,
}

impl Known {
    const NOTHING: Self = Self {
        standing: Standing::Unknown,
        length: None,
        bound: None,
    };

    fn of(Found { bound, remoteness }: Found, misere: bool) -> Self {
        let finite = |length| (length < DRAWN).then_some(length);
        Self {
            standing: Standing::of_length(bound, misere.into()),
            length: finite(remoteness),
            bound: finite(bound),
        }
    }

    fn in_table(table: Option<&Table>, position: &[u64]) -> Result<Option<Self>> {
        let Some((table, coding)) = table.and_then(|it| Some((it, it.coding()?))) else {
            return Ok(None);
        };
        let number = table.peek_number(position)?.filter(|&it| it != UNKNOWN);
        Ok(number.map(|it| Self {
            standing: coding.standing(it),
            length: coding.length(it),
            bound: coding.length(it),
        }))
    }
}

impl Prospect {
    /// Who wins, if anyone is known to.
    pub fn standing(&self) -> Standing {
        self.standing
    }

    /// The answer with its winning moves, unless the position is drawn or unknown.
    pub fn answer(&self) -> Option<&Answer> {
        self.standing.outcome().map(|_| &self.answer)
    }

    /// The remoteness or the suspense, if the adviser's table is of that kind and it is known.
    pub fn length(&self) -> Option<u32> {
        self.length
    }

    /// The moves that keep a draw, if the position is drawn.
    pub fn draws(&self) -> &[Move] {
        &self.draws
    }

    /// What it rests on.
    pub fn basis(&self) -> Basis {
        self.answer.basis()
    }

    /// The answer, if that says all: the game is not loopy, and no length was asked for.
    pub fn plain(&self) -> Option<&Answer> {
        self.values.is_none().then_some(&self.answer)
    }

    pub(super) fn into_answer(self) -> Result<Answer> {
        match self.standing {
            Standing::P | Standing::N => Ok(self.answer),
            Standing::Drawn => Err(Error::invalid(
                "the position is drawn, so it is neither P nor N",
            )),
            Standing::Unknown => Err(
                Error::limit("the positions explored do not settle this one")
                    .advise("; a larger {} may", [Remedy::Reach]),
            ),
        }
    }

    /// From the `table`, which is of results or lengths, and from the rules for what it lacks.
    pub(super) fn of(
        game: &Game,
        heaps: &[BigUint],
        table: Option<&Table>,
        context: &Context,
        moves: Moves,
    ) -> Result<Self> {
        let (position, values) = (
            &clamped(&game.rules().sorted(heaps)),
            table.map_or(Values::Results, Table::values),
        );
        if position.len() > game.rules().heaps {
            let noun = values.noun();
            return Err(Error::invalid(format!(
                "the {noun} of a sum does not follow from those of its parts, so give one heap"
            )));
        } else if position.contains(&BEYOND) {
            return Err(Error::limit(
                "this position is out of reach: moves are followed only in heaps below 2^63",
            ));
        }
        let options = match moves.is_full() && Known::in_table(table, position)?.is_some() {
            true => Vec::new(),
            false => game.options(position, context)?,
        };
        let all = Vec::from_iter([position].into_iter().chain(&options).map(Vec::as_slice));
        let stored = all.iter().map(|it| Known::in_table(table, it));
        let stored = stored.collect::<Result<Vec<_>>>()?;
        let grounds = match stored[0] {
            None => Grounds::Search,
            Some(own) if own.standing == Standing::P || stored.iter().all(Option::is_some) => {
                Grounds::Table
            }
            Some(_) => Grounds::TableEdge,
        };
        let searched = match grounds {
            Grounds::Table => Vec::new(),
            _ => match search(game, &all, table, values, context) {
                Err(error) if error.kind() == ErrorKind::Limit && stored[0].is_some() => Vec::new(),
                searched => searched?,
            },
        };
        let known = |place: usize| {
            stored[place]
                .or(searched.get(place).copied())
                .unwrap_or(Known::NOTHING)
        };
        let own = known(0);
        let wanted = if own.standing == Standing::Drawn {
            own.standing
        } else {
            Standing::P
        };
        let mut chosen = Vec::from_iter((1..all.len()).filter(|&it| known(it).standing == wanted));
        // The best come first: the quickest win, or under suspense the slowest.
        let sign = if values == Values::Suspense { -1 } else { 1 };
        chosen.sort_by_key(|&it| known(it).bound.map_or(i64::MAX, |it| sign * i64::from(it)));
        let mut answer = moves.in_order(
            chosen.into_iter().map(|it| all[it]),
            Finding {
                outcome: own.standing.outcome().unwrap_or(Outcome::N),
                grundy: None,
                grounds,
            },
        );
        answer.complete &= own.standing == Standing::P
            || (0..all.len()).all(|it| known(it).standing != Standing::Unknown);
        let draws = if wanted == Standing::Drawn {
            std::mem::take(&mut answer.moves)
        } else {
            Vec::new()
        };
        Ok(Self {
            standing: own.standing,
            answer,
            values: Some(values),
            length: own.length,
            draws,
        })
    }

    pub(super) fn in_words<'a>(
        &'a self,
        game: &'a Game,
        heaps: &'a [Natural],
        wording: Wording,
    ) -> impl fmt::Display {
        Words(
            self,
            Advice {
                game,
                heaps,
                answer: &self.answer,
                wording,
            },
        )
    }
}

/// What the rules say of `positions`.
fn search(
    game: &Game,
    positions: &[&[u64]],
    table: Option<&Table>,
    values: Values,
    context: &Context,
) -> Result<Vec<Known>> {
    let rules = game.rules();
    let known = |found| Known::of(found, rules.misere);
    if rules.loopy {
        return Ok(Vec::from_iter(
            loopy::settle(rules, positions, values, context)?
                .into_iter()
                .map(known),
        ));
    }
    let mut search = Search::new(rules, context).of(values);
    search.allow(PATIENCE);
    let length = |position: &&[u64]| {
        let stored = Known::in_table(table, position)?.and_then(|it| it.length);
        let length = stored.map_or_else(|| search.value(position), Ok);
        length.map(|it| {
            known(Found {
                bound: it,
                remoteness: it,
            })
        })
    };
    positions
        .iter()
        .map(length)
        .collect::<Result<_>>()
        .map_err(|error| match error.kind() {
            ErrorKind::Limit => error
                .within("the table lacks this position")
                .advise("; choose a {} that holds it", [Remedy::Board]),
            _ => error,
        })
}

impl From<Answer> for Prospect {
    fn from(answer: Answer) -> Self {
        Self {
            standing: answer.outcome().into(),
            answer,
            values: None,
            length: None,
            draws: Vec::new(),
        }
    }
}

/// The keys of an [`Answer`], then the length by its name, and the moves that keep a draw.
impl Serialize for Prospect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("outcome", &self.standing)?;
        fields.serialize_entry("grundy", &self.answer.grundy())?;
        fields.serialize_entry("moves", self.answer.moves())?;
        fields.serialize_entry("complete", &self.answer.is_complete())?;
        fields.serialize_entry("basis", &self.basis())?;
        if let Some(values) = self.values.filter(|it| it.is_length()) {
            fields.serialize_entry(&values, &self.length)?;
        }
        if self.standing == Standing::Drawn {
            fields.serialize_entry("draws", &self.draws)?;
        }
        fields.end()
    }
}

struct Words<'a>(&'a Prospect, Advice<'a>);

impl fmt::Display for Words<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(prospect, advice) = self;
        let Some(values) = prospect.values else {
            return advice.fmt(f);
        };
        let verdict = match prospect.standing {
            Standing::P => "is P, so the player to move loses",
            Standing::N => "is N, so the player to move wins",
            Standing::Drawn => "is drawn: neither player can force a win",
            Standing::Unknown => "is unknown: the positions explored do not settle it",
        };
        let verdict = format!("{} {verdict}", show_position(advice.heaps));
        let (names, moves) = (
            advice.names(),
            prospect.answer.moves.iter().chain(&prospect.draws),
        );
        let remark = self.remark();
        if f.alternate() {
            write!(f, "{verdict}")?;
            if let Some((letter, length)) = values.letter().zip(prospect.length) {
                write!(f, "; {letter} = {length}")?;
            }
            for (number, each) in moves.enumerate() {
                write!(
                    f,
                    "{} {}",
                    if number == 0 { ";" } else { ", or" },
                    advice.instruction(each, &names)
                )?;
            }
            remark
                .iter()
                .try_for_each(|remark| write!(f, "; {remark}"))?;
            return write!(f, "; by {}", advice.grounds());
        }
        writeln!(f, "{}: {verdict}.", advice.game)?;
        if let Some(length) = prospect.length {
            writeln!(f, "Its {} is {length}.", values.noun())?;
        }
        for (number, each) in moves.enumerate() {
            if number == 0 {
                writeln!(f, "{}:", self.heading(values))?;
            }
            writeln!(
                f,
                "  {}{}",
                advice.instruction(each, &names),
                advice.leaving(each)
            )?;
        }
        if let Some(remark) = remark {
            writeln!(f, "{}{}.", remark[..1].to_uppercase(), &remark[1..])?;
        }
        write!(f, "This rests on {}.", advice.grounds())
    }
}

impl Words<'_> {
    fn heading(&self, values: Values) -> &'static str {
        match (self.0.standing, values) {
            (Standing::Drawn, _) => "Moves that keep the draw",
            (_, Values::Suspense) => "Winning moves, the slowest first",
            _ if self.0.length.is_some() => "Winning moves, the quickest first",
            _ => "Moves to P-positions",
        }
    }

    /// What the list of moves leaves unsaid.
    fn remark(&self) -> Option<String> {
        let Self(
            Prospect {
                standing,
                answer,
                values,
                ..
            },
            Advice { wording, .. },
        ) = self;
        Some(match standing {
            Standing::Unknown => format!("a larger {} may settle it", wording(&Remedy::Reach)),
            _ if !answer.is_complete() => format!(
                "there may be more moves, to unknown positions or past {}",
                wording(&Remedy::Limit)
            ),
            Standing::N if answer.moves().is_empty() => {
                "there is no move, and in misère play that wins".into()
            }
            Standing::N if answer.moves().len() > 1 && *values == Some(Values::Results) => {
                format!(
                    "some of these may only go round a cycle, and {} finds the quickest",
                    wording(&Remedy::Values(Values::Remoteness))
                )
            }
            _ => return None,
        })
    }
}
