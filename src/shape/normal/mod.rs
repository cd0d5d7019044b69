//! The normal form of moves: a union of cases, each the integer points of a polyhedron.
//!
//! Loops and guards are both limits, so neither their order nor their direction leaves a trace.
//! A variable is, if it can be, the amount taken from a heap. Formulas are multiplied out, and
//! what is not affine in them is an atom. Cases whose union is convex are joined, across rules too.

mod atoms;
mod join;
mod linear;
mod loops;
mod read;
mod risk;

use std::collections::BTreeSet;

pub(super) use atoms::{Atoms, division};
pub(super) use risk::Risk;

use super::{Affine, Facts, Move, Term};
use crate::formula::Cond;
use crate::game::{Action, Rule, Rules};

/// The numbers of a case's unknowns, all above those of the variables as written.
const FIRST_OTHER: usize = 1 << 28;
const FIRST_TAKE: usize = 2 << 28;
const FIRST_ATOM: usize = 3 << 28;

/// A range of constants that is no longer is written out, since its variable may pick or scale.
const LONGEST_RANGE: usize = 256;

pub(super) struct Normal {
    heaps: usize,
    pub atoms: Atoms,
    pub cases: Vec<Case>,
    /// The moves that the cases were read from. One whose risk is [`Risk::Any`] has none.
    pub written: Vec<Written>,
    /// The places of the rules that are not even moves, as when the position picks the heaps.
    pub unread: Vec<usize>,
}

pub(super) struct Written {
    /// The place of its rule.
    pub rule: usize,
    pub moves: Move,
    pub risk: Risk,
}

/// Moves to `targets`, for all integer values of the variables that keep `limits` at least 0.
///
/// As in the rules, a move to a negative target is dropped; no limit need say so.
#[derive(Clone, Debug)]
pub(super) struct Case {
    pub limits: Vec<Affine>,
    /// One for each heap, or for each part of a split in two.
    pub targets: Vec<Affine>,
    /// A further condition on the position, as written, since it may fail. Nearly always true.
    pub check: Cond,
    /// The places in [`Normal::written`] of the moves that it holds some of.
    pub sources: Vec<usize>,
}

/// The variable for what is taken from a heap. A case that has it has the target `heap - take`.
pub(super) fn take(heap: usize) -> Term {
    Term::Var(FIRST_TAKE + heap)
}

impl Normal {
    pub(super) fn of(rules: &Rules) -> Self {
        Self::written_out(rules, LONGEST_RANGE)
    }

    /// The same, but a range stays a loop unless its variable picks a heap.
    pub(super) fn looped(rules: &Rules) -> Self {
        Self::written_out(rules, 1)
    }

    fn written_out(rules: &Rules, longest: usize) -> Self {
        let mut normal = Self {
            heaps: rules.heaps,
            atoms: Atoms::default(),
            cases: Vec::new(),
            written: Vec::new(),
            unread: Vec::new(),
        };
        for (place, rule) in rules.moves.iter().enumerate() {
            match moves_of(rule, rules, longest) {
                Some(all) => all.into_iter().for_each(|moves| normal.add(place, moves)),
                None => normal.unread.push(place),
            }
        }
        normal.join();
        normal
    }

    fn add(&mut self, rule: usize, moves: Move) {
        let mut read = || {
            let (mut cases, mut risk) = (Vec::new(), Risk::None);
            for part in risk::over_ranges(&moves)? {
                let clauses = risk::Clauses::of(&part, self.heaps)?;
                let more = self.atoms.cases(&part, &clauses, self.heaps)?;
                // With no case to hold it, the check would be lost.
                (clauses.check == Cond::TRUE || !more.is_empty()).then_some(())?;
                cases.extend(more);
                risk = risk.max(clauses.risk);
            }
            Some((cases, risk))
        };
        let (cases, risk) = read().unwrap_or((Vec::new(), Risk::Any));
        self.cases.extend(cases.into_iter().map(|case| Case {
            sources: vec![self.written.len()],
            ..case
        }));
        self.written.push(Written { rule, moves, risk });
    }

    pub(super) fn risk(&self, case: &Case) -> Risk {
        let risks = case.sources.iter().map(|&it| self.written[it].risk);
        risks.fold(Risk::None, Risk::max)
    }

    /// The places of the rules that a case comes from.
    pub(super) fn rules(&self, case: &Case) -> impl Iterator<Item = usize> {
        case.sources.iter().map(|&it| self.written[it].rule)
    }

    /// The places in [`Self::written`] of the moves that have this risk or more, or share a case with one.
    pub(super) fn risky(&self, risk: Risk) -> BTreeSet<usize> {
        let own = (0..self.written.len()).filter(|&it| self.written[it].risk >= risk);
        let cases = self.cases.iter().filter(|it| self.risk(it) >= risk);
        own.chain(cases.flat_map(|it| it.sources.clone())).collect()
    }

    /// The places of the rules that have moves of this risk or more, or a check, or no moves at all.
    pub(super) fn rules_from(&self, risk: Risk) -> Vec<usize> {
        let risky = self.written.iter().filter(|it| it.risk >= risk);
        let checked = self.cases.iter().filter(|it| it.check != Cond::TRUE);
        let rules = risky
            .map(|it| it.rule)
            .chain(checked.flat_map(|it| self.rules(it)));
        rules.chain(self.unread.clone()).collect()
    }
}

/// The moves of a rule. A split in two is a move that gives each part a coordinate of its own.
fn moves_of(rule: &Rule, rules: &Rules, longest: usize) -> Option<Vec<Move>> {
    let is_unread =
        matches!(&rule.action, Action::Split(parts) if parts.len() > 2 || rules.heaps > 1);
    let written = |longest| Move::sorted(rules, rule, longest);
    (!is_unread).then_some(())?;
    match written(longest) {
        None if longest < LONGEST_RANGE => written(LONGEST_RANGE),
        moves => moves,
    }
}

impl Case {
    pub(super) fn forms(&self) -> impl Iterator<Item = &Affine> {
        let targets = self.changed().map(|heap| &self.targets[heap]);
        self.limits.iter().chain(targets)
    }

    /// The heaps whose targets differ from them.
    pub(super) fn changed(&self) -> impl Iterator<Item = usize> {
        (0..self.targets.len()).filter(|&heap| {
            let target = &self.targets[heap];
            target.constant != 0 || !target.terms().eq([(Term::Heap(heap), 1)])
        })
    }

    pub(super) fn amount(&self, heap: usize) -> Option<Affine> {
        Affine::term(Term::Heap(heap)).plus(-1, &self.targets[heap])
    }

    pub(super) fn has_take(&self, heap: usize) -> bool {
        self.targets[heap].coefficient(take(heap)) != 0
    }

    pub(super) fn with(&self, limits: &[Affine]) -> Self {
        let mut case = self.clone();
        case.limits.extend_from_slice(limits);
        case
    }
}

impl Atoms {
    /// What is known of the terms of these forms, whatever the move.
    pub(super) fn about<'a>(&self, forms: impl IntoIterator<Item = &'a Affine>) -> Vec<Affine> {
        let terms = forms
            .into_iter()
            .flat_map(Affine::terms)
            .map(|(term, _)| term);
        let terms = BTreeSet::from_iter(terms);
        terms.into_iter().flat_map(|it| self.facts(it)).collect()
    }

    /// That these forms are at least 0, and what is known of their terms.
    pub(super) fn with_facts(&self, limits: Vec<Affine>) -> Facts {
        Facts(self.about(&limits)).with(&limits)
    }

    /// What holds at each move of a case.
    pub(super) fn facts_of(&self, case: &Case) -> Facts {
        let heaps = case.changed().map(|heap| Affine::term(Term::Heap(heap)));
        self.with_facts(case.forms().cloned().chain(heaps).collect())
    }

    /// The variables of a case, with the takes last.
    pub(super) fn vars(&self, case: &Case) -> Vec<usize> {
        let terms = case.forms().flat_map(Affine::terms);
        let vars = terms.flat_map(|(term, _)| self.get(term).unwrap_or(&term.into()).vars());
        BTreeSet::from_iter(vars).into_iter().collect()
    }
}
