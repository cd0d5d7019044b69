//! Decides formulas, by building the minimal automaton of each part.

use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::atoms::Maker;
use super::budget::{Budget, Spent, Work};
use super::cover::is_covered;
use super::dfa::{Dfa, Join};
use super::{Atom, Formula, Id, Kind, Listing, Numeration, Order, Sum, Track};
use crate::context::Context;

/// Answers questions about formulas in one numeration, and remembers the automata that it builds.
///
/// Either order of the digits can be hundreds of times faster than the other, so a question goes to
/// each in turn with a growing allowance, first to the one that gave the last answer.
pub(crate) struct Solver {
    numeration: Numeration,
    order: Order,
    /// Each automaton is on its kind's tracks, and accepts only greedy digits on them.
    built: FxHashMap<(Id, Order), Arc<Dfa>>,
    greedy: FxHashMap<Order, Dfa>,
    /// The bytes that `built` takes, and that everything may.
    kept: usize,
    memory: usize,
    budget: Budget,
}

impl Solver {
    /// The steps of a question's first attempt, which most never use up.
    const FIRST_ATTEMPT: u64 = 1 << 18;
    /// Links have 31 bits, and more memory than this is not filled within a budget.
    const MOST_MEMORY: u64 = 1 << 31;
    /// A solver that is not in use keeps at most this fraction of the memory.
    const IDLE_SHARE: usize = 32;

    /// `order` is the one to try first.
    pub(crate) fn new(numeration: Numeration, order: Order, context: &Context) -> Self {
        Self {
            numeration,
            order,
            built: FxHashMap::default(),
            greedy: FxHashMap::default(),
            kept: 0,
            // The rest is for the formulas, the operands in hand and the idle solvers.
            memory: context.memory().min(Self::MOST_MEMORY) as usize / 4 * 3,
            budget: Budget::new(context),
        }
    }

    pub(crate) fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// The order of digits that has served best.
    pub(crate) fn order(&self) -> Order {
        self.order
    }

    /// The steps taken so far.
    pub(crate) fn steps(&self) -> u64 {
        self.budget.steps
    }

    /// Lets the questions from now on take this many steps between them.
    pub(crate) fn allow(&mut self, steps: u64) {
        self.budget.span = (self.budget.steps, self.budget.steps + steps);
    }

    /// Makes room for other work, by forgetting the automata if they are large.
    pub(crate) fn rest(&mut self) {
        if self.kept > self.memory / Self::IDLE_SHARE {
            (self.built, self.kept) = Default::default();
        }
    }

    /// Whether no numbers make the formula true.
    pub(crate) fn is_empty(&mut self, formula: &Formula) -> Work<bool> {
        for part in formula.disjuncts() {
            if !self.race(|solver| solver.is_empty_in_order(&part))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The automaton of a formula whose tracks are among `tracks`, in `order` or else in either.
    pub(crate) fn listing(
        &mut self,
        formula: &Formula,
        tracks: &[Track],
        order: Option<Order>,
    ) -> Work<Listing> {
        assert!(formula.tracks().iter().all(|track| tracks.contains(track)));
        let formula = formula.renamed(|own| tracks.partition_point(|&other| other < own));
        self.race(|solver| {
            let dfa = solver.placed(&formula)?;
            let unread = (0..tracks.len()).filter(|track| !formula.tracks().contains(track));
            let mut dfa = solver.restricted(dfa, unread)?;
            let order = order.unwrap_or(solver.order);
            if order != solver.order {
                dfa = dfa.reversed(&mut solver.budget)?;
            }
            dfa.listing(solver.numeration, order, tracks.len(), &mut solver.budget)
        })
    }

    /// Numbers for `tracks` that make the formula true. With one track it is the least.
    pub(crate) fn example(
        &mut self,
        formula: &Formula,
        tracks: &[Track],
    ) -> Work<Option<Vec<BigUint>>> {
        let listing = self.listing(formula, tracks, Some(Order::Msd))?;
        Ok(listing.first(self.numeration))
    }

    /// The least value that is not negative which `sum` takes where the formula holds.
    pub(crate) fn least(&mut self, formula: &Formula, sum: &Sum) -> Work<Option<BigUint>> {
        self.first(&somewhere(formula, sum, Sum::is_zero))
    }

    /// The least natural number that `sum` never exceeds where the formula holds.
    pub(crate) fn ceiling(&mut self, formula: &Formula, sum: &Sum) -> Work<Option<BigUint>> {
        self.first(&somewhere(formula, sum, Sum::is_positive).not())
    }

    fn first(&mut self, set: &Formula) -> Work<Option<BigUint>> {
        let numbers = self.example(&set.renamed(|_| 0), &[0])?;
        Ok(numbers.and_then(|mut numbers| numbers.pop()))
    }

    fn race<T>(&mut self, mut question: impl FnMut(&mut Self) -> Work<T>) -> Work<T> {
        let (first, end) = (self.order, self.budget.span.1);
        let second = if first == Order::Msd {
            Order::Lsd
        } else {
            Order::Msd
        };
        // Each order with its share of a round; one that runs out of memory drops out.
        let mut runners = vec![(first, 4), (second, 1)];
        let mut steps = Self::FIRST_ATTEMPT;
        loop {
            for (order, share) in runners.clone() {
                self.order = order;
                self.budget.limit = end.min(self.budget.steps.saturating_add(steps * share / 4));
                if self.kept > self.memory / 2 {
                    (self.built, self.kept) = Default::default();
                }
                (self.budget.held, self.budget.room) = (0, self.memory.saturating_sub(self.kept));
                let spent = match question(self) {
                    Ok(answer) => return Ok(answer),
                    Err(spent) => spent,
                };
                self.order = first;
                runners.retain(|&(other, _)| spent != Spent::Memory || other != order);
                if spent == Spent::Cancelled || self.budget.steps >= end || runners.is_empty() {
                    return Err(spent);
                }
            }
            steps *= 4;
        }
    }

    /// `a and not (b or c or ...)` can be decided with the union or without, and each way is at
    /// times exponentially worse than the other.
    fn is_empty_in_order(&mut self, formula: &Formula) -> Work<bool> {
        let mut parts = formula.conjuncts();
        let covers = parts.pop().map(|last| last.not().disjuncts());
        let Some(covers) = covers.filter(|covers| covers.len() > 2) else {
            return Ok(self.automaton(formula)?.is_empty());
        };
        let subject = Formula::all(parts);
        if self.automaton(&subject)?.is_empty() {
            return Ok(true);
        }
        let local =
            |part: &Formula| part.renamed(|own| formula.tracks().partition_point(|&t| t < own));
        let dfa = self.placed(&local(&subject))?;
        let unread = |&at: &usize| !subject.tracks().contains(&formula.tracks()[at]);
        let mut dfas = vec![self.restricted(dfa, (0..formula.tracks().len()).filter(unread))?];
        for cover in &covers {
            dfas.push(self.placed(&local(cover))?);
        }
        let limit = self.budget.limit;
        self.budget.limit =
            limit.min(self.budget.steps + limit.saturating_sub(self.budget.steps) / 4);
        let by_union = self.automaton(formula).map(|dfa| dfa.is_empty());
        (self.budget.limit, self.budget.held) = (limit, 0);
        match by_union {
            Err(Spent::Steps | Spent::Memory) => is_covered(&dfas, &mut self.budget),
            answer => answer,
        }
    }

    /// The formula's automaton, on the formula's own tracks.
    fn placed(&mut self, formula: &Formula) -> Work<Dfa> {
        let dfa = Dfa::clone(&*self.automaton(formula)?);
        self.budget.spend(dfa.nodes.len() / 16, 0)?;
        Ok(dfa.renamed(|local| formula.tracks()[local]))
    }

    fn automaton(&mut self, formula: &Formula) -> Work<Arc<Dfa>> {
        let key = (formula.id(), self.order);
        if let Some(dfa) = self.built.get(&key) {
            return Ok(dfa.clone());
        }
        let every = 0..formula.tracks().len();
        self.budget.spend(20, 0)?;
        let dfa = match formula.kind() {
            Kind::Atom(atom, arguments) => {
                let mut dfa = self.maker(arguments).atom(atom)?;
                let order = match atom {
                    Atom::Listed(listing) => listing.order(),
                    _ => Order::Msd,
                };
                if order != self.order {
                    dfa = dfa.reversed(&mut self.budget)?;
                }
                self.restricted(dfa, every)?
            }
            Kind::Not(inner) => {
                let mut dfa = self.placed(inner)?;
                dfa.accepting.iter_mut().for_each(|answer| *answer ^= true);
                self.restricted(dfa, every)?
            }
            Kind::All(parts) => self.conjunction(parts)?,
            Kind::Any(parts) => {
                let mut dfa = Dfa::constant(false);
                for part in parts {
                    dfa = self
                        .placed(part)?
                        .product(Join::Or, &dfa, &mut self.budget)?;
                }
                let unread =
                    |track: &Track| parts.iter().any(|part| !part.tracks().contains(track));
                self.restricted(dfa, every.filter(unread))?
            }
            Kind::Exists(track, inner) => {
                let dfa = self
                    .automaton(inner)?
                    .projected(*track, self.order, &mut self.budget)?;
                dfa.renamed(|other| other - usize::from(other > *track))
            }
        };
        self.kept += dfa.bytes();
        self.budget.room = self.memory.saturating_sub(self.kept);
        let dfa = Arc::new(dfa);
        self.built.insert(key, dfa.clone());
        Ok(dfa)
    }

    fn conjunction(&mut self, parts: &[Formula]) -> Work<Dfa> {
        let mut so_far: Option<Dfa> = None;
        let mut read = Vec::new();
        for part in parts {
            so_far = Some(match so_far {
                None => self.placed(part)?,
                Some(dfa) if dfa.is_empty() => return Ok(dfa),
                Some(dfa) if matches!(part.kind(), Kind::Not(_)) => {
                    let dfa =
                        dfa.product(Join::AndNot, &self.placed(&part.not())?, &mut self.budget)?;
                    self.restricted(
                        dfa,
                        part.tracks().iter().copied().filter(|t| !read.contains(t)),
                    )?
                }
                Some(dfa) => dfa.product(Join::And, &self.placed(part)?, &mut self.budget)?,
            });
            read.extend(part.tracks());
        }
        Ok(so_far.unwrap_or(Dfa::constant(true)))
    }

    /// What `dfa` accepts with greedy digits on `tracks`.
    fn restricted(&mut self, mut dfa: Dfa, tracks: impl Iterator<Item = Track>) -> Work<Dfa> {
        if self.numeration.b == 0 && self.numeration.radix().is_power_of_two() {
            return Ok(dfa);
        }
        if !self.greedy.contains_key(&self.order) {
            let mut greedy = self.maker(&[0]).greedy()?;
            if self.order == Order::Lsd {
                greedy = greedy.reversed(&mut self.budget)?;
            }
            self.greedy.insert(self.order, greedy);
        }
        for track in tracks {
            let greedy = self.greedy[&self.order].clone().renamed(|_| track);
            dfa = dfa.product(Join::And, &greedy, &mut self.budget)?;
        }
        Ok(dfa)
    }

    fn maker<'a>(&'a mut self, arguments: &'a [Track]) -> Maker<'a> {
        Maker {
            numeration: self.numeration,
            arguments,
            budget: &mut self.budget,
        }
    }
}

/// The numbers t such that `sum` - t passes `test` at some place where the formula holds.
fn somewhere(formula: &Formula, sum: &Sum, test: fn(&Sum) -> Formula) -> Formula {
    let tracks = || formula.tracks().iter().chain(sum.factors.keys()).copied();
    let above = tracks().max().map_or(0, |last| last + 1);
    Formula::exists(
        tracks(),
        [formula.clone(), test(&sum.clone().plus(above, -1))],
    )
}
