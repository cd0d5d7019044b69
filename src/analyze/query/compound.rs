//! Sums of positions of different games.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::Zero;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::advice::Advice;
use super::{Adviser, Answer, Basis, Natural, Successor};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::formula::{Outcome, show_position};

/// Positions of any games, side by side in normal play. A move is made in one of these *parts*.
///
/// ```
/// use grundy::{Adviser, Context, Game, Natural, Sum};
///
/// let context = Context::default();
/// let mut sum = Sum::default();
/// sum.add(Adviser::new(&Game::builtin("kayles")?, &context), [4]);
/// sum.add(Adviser::new(&Game::builtin("nim")?, &context), [7]);
/// let answer = sum.query()?;
/// assert_eq!(*answer.grundy(), Natural::from(6));
/// assert_eq!((answer.moves()[0].part(), answer.moves()[0].position()), (1, &[1.into()][..]));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Debug)]
pub struct Sum {
    parts: Vec<Part>,
    limit: usize,
}

#[derive(Debug)]
struct Part {
    adviser: Adviser,
    heaps: Arc<[BigUint]>,
}

/// Who wins a [`Sum`], and how. It prints as a few lines for people.
#[derive(Clone, Debug)]
pub struct SumAnswer {
    grundy: Natural,
    values: Vec<Natural>,
    moves: Vec<SumMove>,
    /// What the list of moves leaves unsaid, if it may not be whole.
    remark: Option<String>,
    basis: Basis,
    /// A line about each part.
    lines: Vec<String>,
}

/// A winning move in a [`Sum`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SumMove {
    part: usize,
    position: Vec<Natural>,
    words: String,
}

impl Default for Sum {
    fn default() -> Self {
        Self {
            parts: Vec::new(),
            limit: Adviser::DEFAULT_LIMIT,
        }
    }
}

impl Sum {
    /// Adds the position with these heaps, of the adviser's game.
    pub fn add(&mut self, adviser: Adviser, heaps: impl IntoIterator<Item = impl Into<Natural>>) {
        let heaps = heaps.into_iter().map(|heap| heap.into().0).collect();
        self.parts.push(Part { adviser, heaps });
    }

    /// Lists at most this many winning moves in all, and not 100. Those in earlier parts come first.
    #[must_use]
    pub fn with_limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Who wins, and by which moves. A part in misère play, with `block` or with cycles is an error.
    pub fn query(&mut self) -> Result<SumAnswer> {
        let (grundy, answers) = self.values()?;
        let (mut moves, mut remark, mut lines) = (Vec::new(), None, Vec::new());
        let mut used = Vec::from_iter(answers.iter().map(Answer::basis));
        for (index, (part, own)) in self.parts.iter_mut().zip(&answers).enumerate() {
            let heaps = Vec::from_iter(part.heaps.iter().cloned().map(Natural));
            let advice = part.advice(&heaps, own);
            let (game, position, grounds) = (advice.game, show_position(&heaps), advice.grounds());
            lines.push(format!(
                "{game}: {position} has {}, by {grounds}",
                value(own)
            ));
            if grundy.is_zero() {
                continue;
            }
            let (room, beside) = (self.limit - moves.len(), &grundy ^ value(own));
            let found = match part
                .adviser
                .answer(part.heaps.clone(), Some(room), Some(beside))
            {
                Err(error) if error.kind() == ErrorKind::Limit => {
                    remark = Some(format!(
                        "There may be more moves: those in part {} are out of reach.",
                        index + 1
                    ));
                    continue;
                }
                found => found.map_err(|error| in_part(error, index))?.answer,
            };
            used.push(found.basis());
            let advice = part.advice(&heaps, &found);
            let names = advice.names();
            moves.extend(found.moves().iter().map(|win| SumMove {
                part: index,
                position: win.position().collect(),
                words: advice.instruction(win, &names) + &advice.leaving(win),
            }));
            if !found.is_complete() {
                let limit = (advice.wording)(&Remedy::Limit);
                remark.get_or_insert(format!(
                    "There may be more moves; {limit} sets how many are listed."
                ));
            }
        }
        let is_used = |basis: &Basis| used.contains(basis);
        let bases = [Basis::Search, Basis::Table, Basis::Proof, Basis::Period];
        Ok(SumAnswer {
            grundy: Natural(grundy),
            values: answers.iter().map(value).map(Natural).collect(),
            moves,
            remark,
            basis: bases.into_iter().find(is_used).unwrap_or(Basis::Theorem),
            lines,
        })
    }

    /// Every option, part by part, with the value of the whole sum there.
    pub fn options(&mut self) -> Result<Vec<Successor>> {
        let (grundy, answers) = self.values()?;
        let mut options = Vec::new();
        for (index, (Part { adviser, heaps }, own)) in
            self.parts.iter_mut().zip(&answers).enumerate()
        {
            for option in adviser
                .all_moves(heaps)
                .map_err(|error| in_part(error, index))?
            {
                adviser.context.proceed()?;
                let after = valued(adviser, option.position().map(|heap| heap.0).collect());
                let sum =
                    &grundy ^ value(own) ^ value(&after.map_err(|error| in_part(error, index))?);
                options.push(Successor {
                    part: Some(index),
                    position: option.position().collect(),
                    standing: Outcome::from_is_p(sum.is_zero()).into(),
                    grundy: Some(Natural(sum)),
                    length: None,
                });
            }
        }
        Ok(options)
    }

    /// The value of the sum, and an answer for each part that has its value.
    fn values(&mut self) -> Result<(BigUint, Vec<Answer>)> {
        self.parts
            .iter()
            .try_for_each(|part| part.adviser.game.ensure_summable())?;
        let answers = self.parts.iter_mut().enumerate().map(|(index, part)| {
            valued(&mut part.adviser, part.heaps.clone()).map_err(|error| in_part(error, index))
        });
        let answers = answers.collect::<Result<Vec<_>>>()?;
        Ok((
            answers
                .iter()
                .fold(BigUint::ZERO, |sum, it| sum ^ value(it)),
            answers,
        ))
    }
}

impl Part {
    fn advice<'a>(&'a self, heaps: &'a [Natural], answer: &'a Answer) -> Advice<'a> {
        let (game, wording) = (
            self.adviser.game_with(heaps.len()),
            self.adviser.context.wording(),
        );
        Advice {
            game,
            heaps,
            answer,
            wording,
        }
    }
}

/// An answer that has a [`value`].
fn valued(adviser: &mut Adviser, heaps: Arc<[BigUint]>) -> Result<Answer> {
    let answer = adviser.answer(heaps, None, Some(BigUint::ZERO))?.answer;
    if answer.grundy().is_none() && answer.outcome() == Outcome::N {
        return Err(Error::limit(
            "a sum needs its Grundy value, and only its outcome is within reach",
        ));
    }
    Ok(answer)
}

fn value(answer: &Answer) -> BigUint {
    answer.grundy().cloned().unwrap_or_default().0
}

fn in_part(error: Error, index: usize) -> Error {
    match error.kind() {
        ErrorKind::Interrupted => error,
        _ => error.within(format_args!("in part {}", index + 1)),
    }
}

impl SumAnswer {
    /// P if the player to move loses, N if she wins.
    pub fn outcome(&self) -> Outcome {
        Outcome::from_is_p(self.grundy.0.is_zero())
    }

    /// The Grundy value, which is the xor of the [`values`](Self::values).
    pub fn grundy(&self) -> &Natural {
        &self.grundy
    }

    /// The Grundy value of each part.
    pub fn values(&self) -> &[Natural] {
        &self.values
    }

    /// The moves to P-positions, part by part. One may raise the value of its part.
    pub fn moves(&self) -> &[SumMove] {
        &self.moves
    }

    /// Whether [`moves`](Self::moves) is known to hold them all.
    pub fn is_complete(&self) -> bool {
        self.remark.is_none()
    }

    /// The first of a search, a table, a proof, a period and a theorem that some part's value or moves rest on.
    pub fn basis(&self) -> Basis {
        self.basis
    }
}

impl SumMove {
    /// The index, from 0, of the part that is moved in. Its JSON counts from 1.
    pub fn part(&self) -> usize {
        self.part
    }

    /// The heaps of that part after the move.
    pub fn position(&self) -> &[Natural] {
        &self.position
    }
}

impl Serialize for SumAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("SumAnswer", 6)?;
        fields.serialize_field("outcome", &self.outcome().to_string())?;
        fields.serialize_field("grundy", &self.grundy)?;
        fields.serialize_field("moves", &self.moves)?;
        fields.serialize_field("complete", &self.is_complete())?;
        fields.serialize_field("basis", &self.basis)?;
        fields.serialize_field("values", &self.values)?;
        fields.end()
    }
}

impl Serialize for SumMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("SumMove", 2)?;
        fields.serialize_field("part", &(self.part + 1))?;
        fields.serialize_field("to", &self.position)?;
        fields.end()
    }
}

impl fmt::Display for SumAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fate = if self.outcome() == Outcome::P {
            "loses"
        } else {
            "wins"
        };
        writeln!(
            f,
            "The sum is {}, so the player to move {fate}.",
            self.outcome()
        )?;
        write!(
            f,
            "Its Grundy value is {}, the xor of those of its parts:",
            self.grundy
        )?;
        for (number, line) in (1..).zip(&self.lines) {
            write!(f, "\n  {number}. {line}")?;
        }
        match self.moves.len() {
            0 => {}
            _ if !self.is_complete() => write!(f, "\nSome of the winning moves:")?,
            1 => write!(f, "\nThe only winning move:")?,
            count => write!(f, "\nThe {count} winning moves:")?,
        }
        for SumMove { part, words, .. } in &self.moves {
            write!(f, "\n  in part {}, {words}", part + 1)?;
        }
        self.remark
            .iter()
            .try_for_each(|remark| write!(f, "\n{remark}"))
    }
}
