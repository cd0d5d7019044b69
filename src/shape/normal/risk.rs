//! Whether a move's formulas can fail. Only a move that cannot may be rearranged.

use super::linear::less;
use crate::formula::simplify::Simplifier;
use crate::formula::{Compare, Cond, Evaluator, Expr, Items, Known, Leaf, Loop};
use crate::shape::{Affine, Facts, Move, Region, Term, conjuncts};

/// No kernel that plans from a view holds a larger coordinate.
const LARGEST_HEAP: i64 = 1 << 50;
const LONGEST_LOOP: i64 = Evaluator::MAX_TURNS as i64;
/// The longest list of formulas that is written out.
const LONGEST_LIST: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::shape) enum Risk {
    None,
    /// A number may grow past the evaluator's limit, as in `2 ** k for k in 1..n`.
    Size,
    /// A formula may have no value, or the move cannot be read.
    Any,
}

impl Risk {
    fn of(known: &Known) -> Self {
        match known {
            _ if known.is_total() => Self::None,
            _ if known.is_defined() => Self::Size,
            _ => Self::Any,
        }
    }
}

/// A move's loops and guard, as conditions on integer variables that may be tested in any order.
pub(super) struct Clauses {
    pub conds: Vec<Cond>,
    /// If the part of the guard that speaks of the position alone can fail: that part, as written.
    pub check: Cond,
    pub risk: Risk,
}

/// The same moves with no loops but ranges: a list's items take the place of its variable.
pub(super) fn over_ranges(written: &Move) -> Option<Vec<Move>> {
    let is_list = |each: &Loop| !matches!(each.items, Items::Range(..) | Items::Open { .. });
    let Some(place) = written.loops.iter().position(is_list) else {
        return Some(vec![written.clone()]);
    };
    let (outer, Loop { var, items }) = (&written.loops[..place], &written.loops[place]);
    let (loops, guard, items) = match items {
        Items::List(list) if list.len() <= LONGEST_LIST => (&[][..], &Cond::TRUE, &list[..]),
        Items::Each { loops, guard, item } => (&loops[..], &**guard, std::slice::from_ref(item)),
        Items::Factoring(kind, x) => return over_ranges(&written.by_trial(place, *kind, x)),
        _ => return None,
    };
    let mut all = Vec::new();
    for item in items {
        let mut known = Simplifier::default().with(*var, item.clone());
        // The item is evaluated even if nothing uses it.
        let evaluated = Cond::Compare(Compare::Eq, less(item, item), Expr::int(0));
        all.extend(over_ranges(&Move {
            loops: [outer, loops, &known.loops(&written.loops[place + 1..])].concat(),
            guard: guard.clone().and(evaluated).and(known.cond(&written.guard)),
            targets: written.targets.iter().map(|it| known.expr(it)).collect(),
        })?);
        (all.len() <= LONGEST_LIST).then_some(())?;
    }
    Some(all)
}

impl Clauses {
    /// Of a move whose loops are ranges, unless a formula other than the check may have no value.
    pub(super) fn of(written: &Move, heaps: usize) -> Option<Self> {
        let turns = written
            .loops
            .iter()
            .map(turns)
            .collect::<Option<Vec<_>>>()?;
        let guard = conjuncts(&written.guard);
        let mut clauses = Self {
            conds: turns
                .iter()
                .flatten()
                .chain(guard.iter().copied())
                .cloned()
                .collect(),
            check: Cond::TRUE,
            risk: Risk::None,
        };
        if clauses.conds.iter().all(|it| Region::of(it).is_some())
            && written.targets.iter().all(|it| Affine::of(it).is_some())
        {
            return Some(clauses);
        }

        // Each formula is judged by what holds whenever the evaluator comes to it.
        let heap = |heap| Affine::term(Term::Heap(heap)).between(0, LARGEST_HEAP);
        let mut facts = Facts((0..heaps).flat_map(heap).collect());
        let known = |facts: &Facts, expr: &Expr| facts.analysis(expr).of(expr);
        let of_cond = |facts: &Facts, cond: &Cond| Risk::of(&known(facts, &cond.clone().counted()));
        for (each, [started, going]) in written.loops.iter().zip(&turns) {
            let (first, last) = match &each.items {
                Items::Range(first, last) => (first, last.clone()),
                Items::Open { start, .. } => (start, less(start, &Expr::int(-LONGEST_LOOP))),
                _ => return None,
            };
            let values = known(&facts, first).range(&known(&facts, &last));
            facts
                .0
                .extend(Affine::term(Term::Var(each.var)).within(&values));
            facts = facts.given(started);
            if matches!(each.items, Items::Open { .. }) {
                clauses.risk = clauses.risk.max(of_cond(&facts, going));
            }
            clauses.risk = clauses.risk.max(Risk::of(&values));
            facts = facts.given(going);
        }
        for cond in &guard {
            match of_cond(&facts, cond) {
                Risk::None => {}
                risk if cond.mentions(&Leaf::is_var) => clauses.risk = clauses.risk.max(risk),
                _ => {
                    let on_position = guard.iter().filter(|it| !it.mentions(&Leaf::is_var));
                    clauses.check = Cond::all(on_position.copied().cloned().collect());
                }
            }
            facts = facts.given(cond);
        }
        if clauses.check != Cond::TRUE {
            clauses.conds.retain(|it| it.mentions(&Leaf::is_var));
        }
        let targets = written
            .changed()
            .map(|it| Risk::of(&known(&facts, &written.targets[it])));
        clauses.risk = targets.fold(clauses.risk, Risk::max);
        (clauses.risk < Risk::Any).then_some(clauses)
    }
}

/// That a range has started, and that it has not ended. Binding proved that an open one ends for good.
fn turns(each: &Loop) -> Option<[Cond; 2]> {
    let is = |op, end: &Expr| Cond::Compare(op, Expr::Var(each.var), end.clone());
    match &each.items {
        Items::Range(first, last) => Some([is(Compare::Ge, first), is(Compare::Le, last)]),
        Items::Open { start, until } => Some([is(Compare::Ge, start), going(until)]),
        _ => None,
    }
}

/// Where `until` fails, in cases that do not overlap. It may allow one turn where the amounts stall.
fn going(until: &Cond) -> Cond {
    match until {
        Cond::Or(a, b) => going(a).and(going(b)),
        Cond::And(a, b) => going(a).or((**a).clone().and(going(b))),
        _ => until.clone().negated(),
    }
}
