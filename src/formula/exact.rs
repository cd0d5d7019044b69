//! The plain evaluator: it walks a formula at one position, and every faster one is tested against it.

use std::fmt;

use super::running::Running;
use super::{Aspect, Cond, Expr, Fold, Items, Leaf, Loop, Place, Unary, ops};
use crate::error::Error;
use crate::math::{self, Number, Undefined};

/// Why a formula has no value at a position.
#[derive(Clone, Debug)]
pub(crate) enum Fault {
    /// It looked up a position that is off the board or does not exist.
    Skipped,
    Undefined(Undefined),
    /// Something other than the formula failed, such as reading the table.
    Failed(Error),
}

/// The table behind `P` and `G`. A position that it lacks is [`Fault::Skipped`].
pub(crate) trait Lookup {
    fn grundy(&self, position: &[u64]) -> Result<u32, Fault>;
    fn is_p(&self, position: &[u64]) -> Result<bool, Fault>;
    fn stored(&self, _aspect: Aspect, _position: &[u64]) -> Result<u32, Fault> {
        Err(Fault::Skipped)
    }
    /// A term of one of a claim's sequences.
    fn term(&self, _sequence: usize, _index: u64) -> Result<Number, Fault> {
        Err(Fault::Skipped)
    }
}

/// Called often during long work, which its error ends.
pub(crate) type Poll<'a> = &'a dyn Fn() -> Result<(), Error>;

/// Evaluates formulas at one position.
pub(crate) struct Evaluator<'a> {
    position: &'a [u64],
    values: Option<&'a dyn Lookup>,
    poll: Option<Poll<'a>>,
    vars: Vec<Number>,
    turns_left: u64,
    running: Option<Box<Running>>,
}

/// The body of a loop. It returns whether to go on.
type Body<'b, 'a> = dyn FnMut(&mut Evaluator<'a>) -> Result<bool, Fault> + 'b;
type Visit<'b, 'a> = dyn FnMut(&mut Evaluator<'a>, Number) -> Result<bool, Fault> + 'b;

impl<'a> Evaluator<'a> {
    /// How often loops may turn at one position, so that a runaway range is an error and not a hang.
    pub(crate) const MAX_TURNS: u64 = 100_000_000;
    pub(crate) const TOO_LONG: Undefined =
        Undefined("loops turn more than the limit of 10^8 times");
    /// A poll then costs nothing beside the quickest turns, and still comes in time among the slowest.
    const TURNS_PER_POLL: u64 = 16;

    pub(crate) fn new(position: &'a [u64]) -> Self {
        Self {
            position,
            values: None,
            poll: None,
            vars: Vec::new(),
            turns_left: Self::MAX_TURNS,
            running: None,
        }
    }

    pub(crate) fn with_values(mut self, values: &'a dyn Lookup) -> Self {
        self.values = Some(values);
        self
    }

    /// Calls `poll` every few turns of a loop.
    pub(crate) fn with_poll(mut self, poll: Poll<'a>) -> Self {
        self.poll = Some(poll);
        self
    }

    /// Allows this many turns in place of [`Self::MAX_TURNS`].
    pub(crate) fn with_turns(mut self, turns: u64) -> Self {
        self.turns_left = turns;
        self
    }

    /// Keeps what it can of each fold, for an evaluator that comes back to it with a longer range.
    pub(crate) fn with_running_folds(mut self) -> Self {
        self.running = Some(Box::default());
        self
    }

    pub(crate) fn turns_left(&self) -> u64 {
        self.turns_left
    }

    /// Gives a loop variable its value.
    pub(crate) fn set(&mut self, var: usize, value: Number) {
        if self.vars.len() <= var {
            self.vars.resize(var + 1, Number::ZERO);
        }
        self.vars[var] = value;
    }

    pub(crate) fn number(&mut self, expr: &Expr) -> Result<Number, Fault> {
        Ok(match expr {
            Expr::Const(number) => number.clone(),
            Expr::Heap(heap) => self.position[*heap].into(),
            Expr::Var(var) => self.vars[*var].clone(),
            Expr::Grundy(place) => i64::from(self.look_up(place, Lookup::grundy)?).into(),
            Expr::Stored(aspect, place) => {
                i64::from(self.look_up(place, |table, at| table.stored(*aspect, at))?).into()
            }
            Expr::Term(sequence, index) => {
                let (index, values) = (self.number(index)?, self.values.ok_or(Fault::Skipped)?);
                let huge = (index.is_integer() && index.sign().is_gt()).then_some(u64::MAX);
                values.term(*sequence, index.as_u64().or(huge).ok_or(Fault::Skipped)?)?
            }
            Expr::Fold(..) | Expr::Mex(_) if let Some(mut running) = self.running.take() => {
                let value = running.value(expr, self);
                self.running = Some(running);
                value?
            }
            Expr::Unary(op, x) => ops::unary(*op, &self.number(x)?)?,
            Expr::Binary(op, x, y) => ops::binary(*op, &self.number(x)?, &self.number(y)?)?,
            Expr::If(test, yes, no) => {
                let chosen = if self.truth(test)? { yes } else { no };
                self.number(chosen)?
            }
            Expr::Run(automaton, arguments) => {
                let numbers = arguments.iter().map(|argument| self.number(argument));
                ops::run(automaton, &numbers.collect::<Result<Vec<_>, _>>()?)?
            }
            Expr::Item(items, index) => self.item(items, index)?,
            Expr::Fold(fold, items) => self.fold(*fold, items)?,
            Expr::Mex(items) => self.mex(items)?,
        })
    }

    pub(crate) fn truth(&mut self, cond: &Cond) -> Result<bool, Fault> {
        Ok(match cond {
            Cond::Const(truth) => *truth,
            Cond::IsP(place) => self.look_up(place, Lookup::is_p)?,
            Cond::Compare(op, x, y) => op.holds(self.number(x)?.compare(&self.number(y)?)?),
            Cond::Test(predicate, x) => ops::test(*predicate, &self.number(x)?)?,
            Cond::In(x, items) => self.is_in(x, items)?,
            Cond::Not(a) => !self.truth(a)?,
            Cond::And(a, b) => self.truth(a)? && self.truth(b)?,
            Cond::Or(a, b) => self.truth(a)? || self.truth(b)?,
            Cond::Iff(a, b) => self.truth(a)? == self.truth(b)?,
            Cond::Any(loops, a) => !self.for_each_passing(loops, a, &mut |_| Ok(false))?,
        })
    }

    /// Runs `body` at each turn of the loops until it returns false. True if it never did.
    pub(crate) fn for_each(
        &mut self,
        loops: &[Loop],
        body: &mut Body<'_, 'a>,
    ) -> Result<bool, Fault> {
        self.for_each_passing(loops, &Cond::TRUE, body)
    }

    /// The same at the turns that pass a `guard`. That may protect a range, as in `for k in 1..x // y if y > 0`.
    pub(crate) fn for_each_passing(
        &mut self,
        loops: &[Loop],
        guard: &Cond,
        body: &mut Body<'_, 'a>,
    ) -> Result<bool, Fault> {
        let Some((Loop { var, items }, inner)) = loops.split_first() else {
            return Ok(!self.truth(guard)? || body(self)?);
        };
        let mut going = true;
        let turns = self.each_item(items, &mut |at, value| {
            at.set(*var, value);
            if let Items::Open { until, .. } = items
                && at.truth(until)?
            {
                return Ok(false);
            }
            going = at.for_each_passing(inner, guard, body)?;
            Ok(going)
        });
        match turns {
            Err(Fault::Undefined(why))
                if why != Self::TOO_LONG && self.truth_before(loops, guard) == Some(false) =>
            {
                Ok(true)
            }
            _ => turns.map(|_| going),
        }
    }

    /// The truth of a `guard`, if its first clauses decide that with no turn of `loops`.
    fn truth_before(&mut self, loops: &[Loop], guard: &Cond) -> Option<bool> {
        match guard {
            Cond::And(a, b) => Some(self.truth_before(loops, a)? && self.truth_before(loops, b)?),
            _ if guard.mentions(&|leaf| loops.iter().any(|it| leaf == Leaf::Var(it.var))) => None,
            _ => self.truth(guard).ok(),
        }
    }

    pub(crate) fn list(&mut self, items: &Items) -> Result<Vec<Number>, Fault> {
        let mut list = Vec::new();
        self.each_item(items, &mut |_, item| {
            list.push(item);
            Ok(true)
        })?;
        Ok(list)
    }

    fn each_item(&mut self, items: &Items, visit: &mut Visit<'_, 'a>) -> Result<bool, Fault> {
        let mut factors = Vec::new();
        let (mut next, count) = match items {
            Items::Range(first, last) => self.range(first, last)?,
            Items::Open { start, .. } => (ops::unary(Unary::Ceil, &self.number(start)?)?, u64::MAX),
            Items::List(list) => (Number::ZERO, list.len() as u64),
            Items::Heaps(heaps) => (Number::ZERO, heaps.len() as u64),
            Items::Factoring(kind, x) => {
                factors = ops::factoring(*kind, &self.number(x)?)?;
                (Number::ZERO, factors.len() as u64)
            }
            Items::Each { loops, guard, item } => {
                return self.for_each_passing(loops, guard, &mut |at| {
                    let value = at.number(item)?;
                    visit(at, value)
                });
            }
        };
        if matches!(items, Items::Range(..)) && count > self.turns_left {
            return Err(Self::TOO_LONG.into());
        }
        for place in 0..count as usize {
            self.turns_left = self.turns_left.checked_sub(1).ok_or(Self::TOO_LONG)?;
            if self.turns_left.is_multiple_of(Self::TURNS_PER_POLL)
                && let Some(poll) = self.poll
            {
                poll()?;
            }
            let value = match items {
                Items::List(list) => self.number(&list[place])?,
                Items::Heaps(heaps) => self.position[heaps.start + place].into(),
                Items::Factoring(..) => factors[place].into(),
                _ => {
                    let after = next.plus(&Number::ONE)?;
                    std::mem::replace(&mut next, after)
                }
            };
            if !visit(self, value)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The first integer of a range, and how many it has.
    fn range(&mut self, first: &Expr, last: &Expr) -> Result<(Number, u64), Fault> {
        let first = ops::unary(Unary::Ceil, &self.number(first)?)?;
        let count = self
            .number(last)?
            .floor()?
            .minus(&first)?
            .plus(&Number::ONE)?;
        let count = if count.sign().is_gt() {
            count.as_u64().unwrap_or(u64::MAX)
        } else {
            0
        };
        Ok((first, count))
    }

    fn is_in(&mut self, x: &Expr, items: &Items) -> Result<bool, Fault> {
        let x = self.number(x)?;
        let Items::Range(first, last) = items else {
            return Ok(!self.each_item(items, &mut |_, item| Ok(item != x))?);
        };
        let (first, last) = (self.number(first)?, self.number(last)?);
        Ok(x.is_integer() && first.compare(&x)?.is_le() && x.compare(&last)?.is_le())
    }

    fn item(&mut self, items: &Items, index: &Expr) -> Result<Number, Fault> {
        let outside =
            Undefined("an index lies outside its array or list, whose first item is number 1");
        let index = self.number(index)?.as_u64();
        let place = index
            .and_then(|index| index.checked_sub(1))
            .ok_or(outside)?;
        let found = match items {
            Items::List(list) => list
                .get(place as usize)
                .map(|x| self.number(x))
                .transpose()?,
            Items::Heaps(heaps) => self.position[heaps.clone()]
                .get(place as usize)
                .map(|&x| x.into()),
            Items::Range(first, last) => {
                let (first, count) = self.range(first, last)?;
                (place < count)
                    .then(|| first.plus(&place.into()))
                    .transpose()?
            }
            _ => self.list(items)?.into_iter().nth(place as usize),
        };
        Ok(found.ok_or(outside)?)
    }

    fn fold(&mut self, fold: Fold, items: &Items) -> Result<Number, Fault> {
        let mut total = fold.start().map(Number::from);
        self.each_item(items, &mut |_, item| {
            total = Some(match &total {
                Some(total) => ops::binary(fold.op(), total, &item)?,
                None => item,
            });
            Ok(true)
        })?;
        Ok(total.ok_or(Undefined("`min` or `max` of nothing"))?)
    }

    fn mex(&mut self, items: &Items) -> Result<Number, Fault> {
        // The turns are too few for a larger item to matter.
        let mut small = Vec::new();
        self.each_item(items, &mut |_, item| {
            small.extend(item.as_u64().and_then(|item| u32::try_from(item).ok()));
            Ok(true)
        })?;
        Ok(i64::from(math::mex(&small)).into())
    }

    fn look_up<T>(
        &mut self,
        place: &Place,
        read: impl Fn(&(dyn Lookup + 'a), &[u64]) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let values = self
            .values
            .ok_or(Undefined("`P`, `N` and `G` need a table"))?;
        let Place::At(coordinates) = place else {
            return read(values, self.position);
        };
        let mut position = Vec::with_capacity(coordinates.len());
        for coordinate in coordinates {
            // A negative or fractional coordinate names no position.
            position.push(self.number(coordinate)?.as_u64().ok_or(Fault::Skipped)?);
        }
        read(values, &position)
    }
}

impl Fault {
    /// The error to report, naming the position.
    pub(crate) fn at(self, position: &[u64]) -> Error {
        match self {
            Self::Failed(error) => error,
            _ => Error::invalid(format!("{self}, at {}", show_position(position))),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Skipped => f.write_str("a look-up leaves the board"),
            Self::Undefined(why) => f.write_str(why.0),
            Self::Failed(error) => error.fmt(f),
        }
    }
}

impl From<Undefined> for Fault {
    fn from(why: Undefined) -> Self {
        Self::Undefined(why)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// A position as people write it: `(3, 5)`. Of one too long to read, only the start.
pub(crate) fn show_position(position: &[impl fmt::Display]) -> String {
    const MOST: usize = 100;
    let mut coordinates: Vec<_> = position
        .iter()
        .take(MOST)
        .map(ToString::to_string)
        .collect();
    if position.len() > MOST {
        coordinates.push(format!("and {} more", position.len() - MOST));
    }
    format!("({})", coordinates.join(", "))
}
