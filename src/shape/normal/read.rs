//! From a move as it is written to its cases.

use super::linear::{Lineariser, branches, less};
use super::risk::Clauses;
use super::{Atoms, Case, FIRST_OTHER, FIRST_TAKE, take};
use crate::formula::simplify::Simplifier;
use crate::formula::{Analysis, Binary, Cond, Expr, Items, Known, Leaf, Loop, Polynomial};
use crate::shape::{Affine, Facts, Move, Region, Term};

/// The most cases that a move's conditions are split into. Past that a condition is one atom.
const MOST_CASES: usize = 256;
/// The same for a condition on the position alone, which kernels can test as it is.
const MOST_POSITION_CASES: usize = 8;
/// The most ways in which `min`, `max`, `abs` and `if` in the targets are followed.
const MOST_BRANCHES: usize = 32;
/// None is followed if one target has more of them, as in a sort of five heaps, since each test would hold the others.
const MOST_CHOICES: usize = 8;
/// The most parts of one condition that are rewritten.
const MOST_STEPS: usize = 1 << 10;

/// Moves to `targets`, for all integer values of `vars` that meet `conds`.
#[derive(Clone)]
struct Draft {
    vars: Vec<usize>,
    conds: Vec<Cond>,
    targets: Vec<Expr>,
}

impl Atoms {
    /// The cases of a move whose loops are ranges. Targets past the first `heaps` are parts of a split.
    pub(super) fn cases(
        &mut self,
        written: &Move,
        clauses: &Clauses,
        heaps: usize,
    ) -> Option<Vec<Case>> {
        let mut draft = Draft {
            vars: written.loops.iter().map(|each| each.var).collect(),
            conds: clauses.conds.clone(),
            targets: written.targets.clone(),
        };
        let is_relative = |heap| {
            let amount = Affine::of(&less(&Expr::Heap(heap), &written.targets[heap]));
            amount.is_some_and(|it| !it.has_heaps())
        };
        if !written.changed().all(is_relative) {
            written
                .loops
                .iter()
                .rev()
                .for_each(|each| draft.count_from_an_end(each));
        }
        draft.name_variables(heaps);
        let (mut open, mut cases) = (vec![draft], Vec::new());
        let are_few = open[0].targets.iter().all(|it| choices(it) <= MOST_CHOICES);
        let most = if are_few { MOST_BRANCHES } else { 0 };
        let mut branches_left = most;
        while let Some(mut draft) = open.pop() {
            let mut targets = draft.targets.iter().enumerate();
            match targets.find_map(|(heap, it)| Some((heap, branches(it)?))) {
                Some((heap, (test, yes, no))) if branches_left > 0 => {
                    branches_left -= 1;
                    for (test, target) in [(test.clone().negated(), no), (test, yes)] {
                        let mut branch = draft.clone();
                        branch.conds.push(test);
                        branch.targets[heap] = target;
                        open.push(branch);
                    }
                }
                _ => {
                    if branches_left < most {
                        draft.name_variables(heaps);
                    }
                    cases.extend(self.split(&draft, &clauses.check)?);
                }
            }
        }
        if branches_left < most {
            cases.retain(|case| !self.facts_of(case).is_empty());
        }
        Some(cases)
    }

    /// The draft as a union of polyhedra.
    fn split(&mut self, draft: &Draft, check: &Cond) -> Option<Vec<Case>> {
        let analysis = &draft.with_bounds();
        let target =
            |it| Affine::of(it).or_else(|| self.form(&analysis.whole(analysis.polynomial(it))?));
        let mut whole = Case {
            limits: Vec::new(),
            targets: draft.targets.iter().map(target).collect::<Option<_>>()?,
            check: check.clone(),
            sources: Vec::new(),
        };
        let mut choices = Vec::new();
        for cond in &draft.conds {
            let mut lineariser = Lineariser {
                atoms: self,
                analysis,
                limits: &whole.limits,
                steps_left: MOST_STEPS,
            };
            let mut unions = Vec::new();
            match lineariser.region(cond, true) {
                Some(region) => region.split(&mut whole.limits, &mut unions),
                None => whole.limits.push(self.flag(cond, true)?),
            }
            choices.extend((!unions.is_empty()).then_some((cond, unions)));
        }
        let mut cases = vec![whole];
        for (cond, unions) in choices {
            let most = match cond.mentions(&Leaf::is_var) {
                true => MOST_CASES,
                false => MOST_POSITION_CASES.max(cases.len()),
            };
            let split = unions.iter().try_fold(cases.clone(), |cases, union| {
                let parts = cases.iter().map(|case| self.within(case, union));
                Some(parts.collect::<Option<Vec<_>>>()?.concat()).filter(|all| all.len() <= most)
            });
            cases = match split {
                Some(split) => split,
                None => {
                    let flag = [self.flag(cond, true)?];
                    cases.iter().map(|case| case.with(&flag)).collect()
                }
            };
        }
        Some(cases.into_iter().map(|case| self.tidied(case)).collect())
    }

    /// The parts of `case` that lie in `union`.
    fn within(&self, case: &Case, union: &Region) -> Option<Vec<Case>> {
        if self.facts_of(case).implies(union) {
            return Some(vec![case.clone()]);
        }
        let parts = union.cases()?.into_iter().map(|more| case.with(&more));
        Some(parts.filter(|it| !self.facts_of(it).is_empty()).collect())
    }

    /// Without the variables that only limit each other, nor the limits that hold of any value.
    pub(super) fn tidied(&self, mut case: Case) -> Case {
        for var in self.vars(&case).into_iter().filter(|&var| var < FIRST_TAKE) {
            let uses = |form: &Affine| self.mentions(form, &|leaf| leaf == Leaf::Var(var));
            let mut through_atoms = case.limits.iter().filter(|it| self.are_in(it));
            // Between bounds that are integers there is an integer, so nothing is gained by the shadow.
            let is_whole = |sign| {
                case.limits
                    .iter()
                    .all(|it| sign * it.coefficient(Term::Var(var)) <= 1)
            };
            if !case.targets.iter().any(uses)
                && !through_atoms.any(uses)
                && (is_whole(1) || is_whole(-1))
                && let Some(rest) = eliminated(&case.limits, Term::Var(var))
            {
                case.limits = rest;
            }
        }
        case.limits.retain(|limit| match limit.terms().next() {
            Some((term, _)) => !self.facts(term).contains(limit),
            None => limit.constant < 0,
        });
        case.limits.sort();
        // Of parallel half-spaces the first in this order is the smallest.
        case.limits
            .dedup_by(|later, first| later.terms().eq(first.terms()));
        case
    }
}

/// How many `min`, `max` and `if` there are in `expr`.
fn choices(expr: &Expr) -> usize {
    match expr {
        Expr::Unary(_, x) => choices(x),
        Expr::Binary(Binary::Min | Binary::Max, x, y) | Expr::If(_, x, y) => {
            1 + choices(x) + choices(y)
        }
        Expr::Binary(_, x, y) => choices(x) + choices(y),
        _ => 0,
    }
}

/// Every consequence of `limits` that lacks `term`. Unlike [`Facts::without`] it never gives one up.
fn eliminated(limits: &[Affine], term: Term) -> Option<Vec<Affine>> {
    let side = |sign| {
        limits
            .iter()
            .filter(move |it| it.coefficient(term).signum() == sign)
    };
    let pairs = side(1).flat_map(|low| side(-1).map(move |high| (low, high)));
    let sums = pairs.map(|(low, high)| {
        let sum = low
            .times(-high.coefficient(term))?
            .plus(low.coefficient(term), high);
        sum.map(Affine::tightened)
    });
    side(0).cloned().map(Some).chain(sums).collect()
}

impl Draft {
    fn analysis(&self) -> Analysis {
        Analysis::of_integers(self.vars.iter().copied())
    }

    /// The analysis that knows the variables' least values too, which show that `2 ** k` is an integer.
    fn with_bounds(&self) -> Analysis {
        let is_affine = |it| Affine::of(it).is_some();
        if self.targets.iter().all(is_affine)
            && self.conds.iter().all(|it| Region::of(it).is_some())
        {
            return self.analysis();
        }
        let facts = Facts::of_position(self.targets.len(), &Cond::all(self.conds.clone()));
        self.vars.iter().fold(Analysis::default(), |others, &var| {
            let (least, _) = facts.bounds(&Affine::term(Term::Var(var)));
            others.with(Expr::Var(var), Known::integers(least, None))
        })
    }

    fn amount(&self, heap: usize) -> Polynomial {
        (self.analysis()).polynomial(&less(&Expr::Heap(heap), &self.targets[heap]))
    }

    fn changed(&self) -> impl Iterator<Item = usize> {
        (0..self.targets.len()).filter(|&heap| self.targets[heap] != Expr::Heap(heap))
    }

    fn substitute(&mut self, var: usize, value: Expr) {
        let mut known = Simplifier::default().with(var, value);
        let is_var = |leaf| leaf == Leaf::Var(var);
        for cond in self.conds.iter_mut().filter(|it| it.mentions(&is_var)) {
            *cond = known.cond(cond);
        }
        for target in self.targets.iter_mut().filter(|it| it.mentions(&is_var)) {
            *target = known.expr(target);
        }
    }

    /// Counts a loop from its first value or back from its last, if that clears the amounts of heaps.
    fn count_from_an_end(&mut self, each: &Loop) {
        let (first, last) = match &each.items {
            Items::Range(first, last) => (first, Some(last)),
            Items::Open { start, .. } => (start, None),
            _ => return,
        };
        let ends = [(Binary::Add, Some(first)), (Binary::Sub, last)];
        let heaps_in = |draft: &Self| {
            let terms = draft.changed().flat_map(|heap| draft.amount(heap).0);
            let factors = terms.flat_map(|(_, factors)| factors);
            factors.filter(|it| it.mentions(&Leaf::is_heap)).count()
        };
        let mut best = (heaps_in(self), first.mentions(&Leaf::is_heap));
        let written = self.clone();
        for (op, end) in ends {
            if let Some(end) = end.filter(|end| written.analysis().of(end).is_integer()) {
                let mut counted = written.clone();
                counted.substitute(each.var, Expr::binary(op, end.clone(), Expr::Var(each.var)));
                if (heaps_in(&counted), false) < best {
                    (best, *self) = ((heaps_in(&counted), false), counted);
                }
            }
        }
    }

    /// Makes each variable the amount that is taken from a heap if it can, and numbers the rest.
    fn name_variables(&mut self, heaps: usize) {
        let varies = |&heap: &usize| heap < heaps && self.targets[heap].mentions(&Leaf::is_var);
        let mut order = Vec::from_iter(self.changed().filter(varies));
        if order.len() > self.vars.len() && self.vars.iter().any(|&var| var < FIRST_TAKE) {
            // In `n -= k, l = k` the variable goes to the heap that surely falls.
            let facts = Facts::of_position(heaps, &Cond::all(self.conds.clone()));
            order.sort_by_cached_key(|&heap| {
                let amount = Affine::of(&self.amount(heap).to_expr());
                std::cmp::Reverse(amount.and_then(|amount| facts.bounds(&amount).0))
            });
        }
        for heap in order {
            let amount = self.amount(heap);
            let mut free = (0..self.vars.len())
                .rev()
                .filter(|&it| self.vars[it] < FIRST_TAKE);
            let solved = free.find_map(|it| Some((it, self.solved(self.vars[it], &amount, heap)?)));
            if let Some((place, value)) = solved {
                self.substitute(self.vars[place], value);
                self.vars[place] = FIRST_TAKE + heap;
                self.targets[heap] = less(&Expr::Heap(heap), &take(heap).into());
            }
        }
        let others = (0..self.vars.len()).filter(|&it| self.vars[it] < FIRST_TAKE);
        for (var, place) in (FIRST_OTHER..).zip(Vec::from_iter(others)) {
            self.substitute(self.vars[place], Expr::Var(var));
            self.vars[place] = var;
        }
    }

    /// What `var` is in terms of the take from `heap`, if `amount` is an integer plus or minus it.
    fn solved(&self, var: usize, amount: &Polynomial, heap: usize) -> Option<Expr> {
        let mut rest = amount.clone();
        let place = rest.0.iter().position(|(_, it)| *it == [Expr::Var(var)])?;
        let (sign, rest) = (rest.0.remove(place).0.as_i64()?, rest.to_expr());
        (!rest.mentions(&|leaf| leaf == Leaf::Var(var))).then_some(())?;
        self.analysis().of(&rest).is_integer().then_some(())?;
        match sign {
            1 => Some(less(&take(heap).into(), &rest)),
            -1 => Some(less(&rest, &take(heap).into())),
            _ => None,
        }
    }
}
