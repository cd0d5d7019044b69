//! Every move of a position, with the value that it leaves.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::answer::{Finding, Grounds};
use super::lookup::{BEYOND, Question, clamped};
use super::moves::Moves;
use super::{Adviser, Move, Natural};
use crate::error::{Error, Remedy, Result};
use crate::formula::{Outcome, Standing, show_position};
use crate::table::Values;

/// An option: a position that one move leaves. It prints on one line.
#[derive(Clone, Debug)]
pub struct Successor {
    pub(super) part: Option<usize>,
    pub(super) position: Vec<Natural>,
    pub(super) standing: Standing,
    pub(super) grundy: Option<Natural>,
    /// The kind of length that was asked for, if one was, and the length.
    pub(super) length: Option<(Values, Option<u32>)>,
}

impl Successor {
    /// In a [`Sum`](super::Sum), the index from 0 of the part that is moved in. Its JSON counts from 1.
    pub fn part(&self) -> Option<usize> {
        self.part
    }

    /// All the heaps after the move; in a sum, those of its part.
    pub fn position(&self) -> &[Natural] {
        &self.position
    }

    /// Who wins after the move, unless it is drawn or unknown.
    pub fn outcome(&self) -> Option<Outcome> {
        self.standing.outcome()
    }

    /// The same, with draws.
    pub fn standing(&self) -> Standing {
        self.standing
    }

    /// The Grundy value after the move, where it is known; in a sum, that of the whole.
    pub fn grundy(&self) -> Option<&Natural> {
        self.grundy.as_ref()
    }

    /// The remoteness or the suspense after the move, if the adviser's table is of that kind and it is known.
    pub fn length(&self) -> Option<u32> {
        self.length?.1
    }
}

impl Adviser {
    /// Every option of a position, sorted, with who wins there and its Grundy value.
    ///
    /// ```
    /// use grundy::{Adviser, Context, Game};
    ///
    /// let options = Adviser::new(&Game::builtin("kayles")?, &Context::default()).options([3])?;
    /// let lines = Vec::from_iter(options.iter().map(ToString::to_string));
    /// assert_eq!(lines, ["(1) is N, G = 1", "(1, 1) is P, G = 0", "(2) is N, G = 2"]);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn options(
        &mut self,
        heaps: impl IntoIterator<Item = impl Into<Natural>>,
    ) -> Result<Vec<Successor>> {
        let heaps: Arc<[BigUint]> = heaps.into_iter().map(|heap| heap.into().0).collect();
        let mut wants_grundy = true;
        // The position goes first, since a table that holds it is likely to hold its options.
        self.valued(heaps.clone(), None, &mut wants_grundy)?;
        let mut options = Vec::new();
        for option in self.all_moves(&heaps)? {
            self.context.proceed()?;
            let position = Vec::from_iter(option.position());
            let heaps = position.iter().map(|heap| heap.0.clone()).collect();
            let prospect = self.valued(heaps, None, &mut wants_grundy)?;
            options.push(Successor {
                part: None,
                position,
                standing: prospect.standing(),
                grundy: prospect.answer.grundy().cloned(),
                length: prospect
                    .values
                    .filter(|it| it.is_length())
                    .map(|it| (it, prospect.length())),
            });
        }
        Ok(options)
    }

    /// Every move of a position that has been asked about.
    pub(super) fn all_moves(&self, heaps: &Arc<[BigUint]>) -> Result<Vec<Move>> {
        let (rules, context) = (self.game_with(heaps.len()).rules(), &self.context);
        let question = Question {
            rules,
            lines: None,
            heaps: &clamped(&rules.sorted(heaps)),
            beside: None,
            context,
        };
        if question.heaps.contains(&BEYOND) {
            return Err(Error::limit("options are listed only for heaps below 2^63"));
        }
        let most = context.memory() / (64 * heaps.len() as u64 + 1024);
        let mut moves = Moves::new(heaps.clone(), most as usize, context.memory() / 2);
        for (index, part) in question.parts().enumerate() {
            question.options(part, |option| {
                context.proceed()?;
                Ok(question.add(index, option, &mut moves))
            })?;
        }
        if moves.is_full() {
            return Err(Error::limit("there are too many options to list")
                .advise("; raise {}", [Remedy::Memory]));
        }
        Ok(moves
            .into_answer(Finding::of_outcome(false, Grounds::Search))
            .moves)
    }
}

impl Serialize for Successor {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        if let Some(part) = self.part {
            fields.serialize_entry("part", &(part + 1))?;
        }
        fields.serialize_entry("to", &self.position)?;
        fields.serialize_entry("grundy", &self.grundy)?;
        // A Grundy value says who wins.
        if self.grundy.is_none() {
            fields.serialize_entry("outcome", &self.standing)?;
        }
        if let Some((values, length)) = self.length {
            fields.serialize_entry(&values, &length)?;
        }
        fields.end()
    }
}

impl fmt::Display for Successor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = show_position(&self.position);
        match self.part {
            Some(part) => write!(
                f,
                "with {position} in part {} it is {}",
                part + 1,
                self.standing
            )?,
            None => write!(f, "{position} is {}", self.standing)?,
        }
        if let Some(grundy) = &self.grundy {
            write!(f, ", G = {grundy}")?;
        }
        match self
            .length
            .and_then(|(values, length)| values.letter().zip(length))
        {
            Some((letter, length)) => write!(f, ", {letter} = {length}"),
            None => Ok(()),
        }
    }
}
