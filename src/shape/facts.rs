//! Proofs about linear inequalities, by Fourier-Motzkin elimination.
//!
//! Every answer errs on the safe side: "empty" and "implies" are said only when proved, and a bound
//! may be loose. Giving up on an inequality that grows too large only weakens the facts.

use super::affine::{Affine, Term};
use super::elimination::System;
use super::region::Region;
use crate::formula::{Analysis, Cond, Expr, Items, Known};

/// Forms that are all known to be at least 0, at some integer point.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts(pub Vec<Affine>);

impl Facts {
    /// What is known of any position that meets `only`.
    pub(crate) fn of_position(heaps: usize, only: &Cond) -> Self {
        let natural = (0..heaps).map(|heap| Affine::term(Term::Heap(heap)));
        Self(natural.collect()).given(only)
    }

    /// The positions of a box with these `sides`.
    pub(super) fn of_box(sides: &[i64]) -> Self {
        let ends = |(heap, side): (_, &i64)| Affine::term(Term::Heap(heap)).between(0, side - 1);
        Self(sides.iter().enumerate().flat_map(ends).collect())
    }

    /// These facts, and the half-spaces that `cond` plainly demands.
    pub(crate) fn given(mut self, cond: &Cond) -> Self {
        let mut unions = Vec::new();
        for region in conjuncts(cond).into_iter().filter_map(Region::of) {
            region.split(&mut self.0, &mut unions);
        }
        // In `flag != 0` only one side is possible.
        for mut cases in unions.iter().take(4).filter_map(Region::cases) {
            cases.retain(|case| !self.with(case).is_empty());
            if let [case] = &cases[..] {
                self = self.with(case);
            }
        }
        self
    }

    /// These facts, and the sides of the cases in `cond`, each moved out until it holds in all of them.
    pub(super) fn around(mut self, cond: &Cond) -> Self {
        let mut unions = Vec::new();
        for region in conjuncts(cond).into_iter().filter_map(Region::of) {
            region.split(&mut Vec::new(), &mut unions);
        }
        for cases in (unions.iter())
            .filter_map(Region::cases)
            .filter(|it| (2..=4).contains(&it.len()))
            .take(8)
        {
            for side in cases.concat() {
                let least = |case: &Vec<Affine>| self.with(case).bounds(&side).0;
                let least = cases
                    .iter()
                    .try_fold(0, |all, case| Some(least(case)?.min(all)));
                self.0.extend(least.and_then(|it| side.shifted(-it)));
            }
        }
        self
    }

    pub(crate) fn with(&self, more: &[Affine]) -> Self {
        Self([&self.0, more].concat())
    }

    pub(crate) fn is_empty(&self) -> bool {
        System::of(&self.0).project(None).is_empty
    }

    /// Whether it is proved that `form` is at least 0.
    pub(crate) fn ensures(&self, form: &Affine) -> bool {
        let mut system = System::over(self.0.iter().chain([form]));
        self.0.iter().for_each(|fact| system.add(fact, true));
        system.add(form, false);
        system.project(None).is_empty
    }

    /// Some of `forms` that, with these facts, say as much as all of them.
    pub(crate) fn needed(&self, forms: Vec<Affine>) -> Vec<Affine> {
        let mut forms = Vec::from_iter(forms.into_iter().map(Affine::tightened));
        let mut known = System::over(self.0.iter().chain(&forms));
        self.0.iter().for_each(|fact| known.add(fact, true));
        // Those with the most terms are the dearest to keep, so they are tried first.
        forms.sort_by_key(|form| form.terms().count());
        for place in (0..forms.len()).rev() {
            let mut system = known.clone();
            (forms.iter().enumerate()).for_each(|(other, form)| system.add(form, other != place));
            if system.project(None).is_empty {
                forms.remove(place);
            }
        }
        forms
    }

    /// Consequences that do not mention `term`.
    pub(crate) fn without(&self, term: Term) -> Self {
        let mut system = System::of(&self.0);
        system.eliminate(term);
        Self(system.forms())
    }

    pub(crate) fn implies(&self, region: &Region) -> bool {
        if let Region::All(parts) = region {
            return parts.iter().all(|part| self.implies(part));
        }
        let outside = region.complement().and_then(|outside| outside.cases());
        outside.is_some_and(|cases| cases.iter().all(|case| self.with(case).is_empty()))
    }

    /// Whether it is proved that every point meets all the forms of one of `cases`.
    pub(super) fn lie_in(&self, cases: &[Vec<Affine>]) -> bool {
        let Some(first) = cases.iter().position(|case| !self.with(case).is_empty()) else {
            return self.is_empty();
        };
        // A point outside this case has a first form that fails, and then a later case must hold it.
        let case = &cases[first];
        (0..case.len()).all(|place| {
            let fails = case[place].times(-1).and_then(|form| form.shifted(-1));
            let outside = fails.map(|fails| self.with(&case[..place]).with(&[fails]));
            outside.is_some_and(|it| it.is_empty() || it.lie_in(&cases[first + 1..]))
        })
    }

    /// A lower and an upper bound of `form`, where they are found.
    pub(crate) fn bounds(&self, form: &Affine) -> (Option<i64>, Option<i64>) {
        let value = Term::Var(usize::MAX);
        let gap = Affine::term(value).plus(-1, form);
        let equal = gap
            .iter()
            .flat_map(|gap| [gap.times(1), gap.times(-1)])
            .flatten();
        let equal = Vec::from_iter(equal);
        let left = System::of(self.0.iter().chain(&equal))
            .project(Some(value))
            .forms();
        let side = |sign| {
            left.iter()
                .filter(move |form| form.coefficient(value) == sign)
        };
        (
            side(1).map(|form| -form.constant).max(),
            side(-1).map(|form| form.constant).min(),
        )
    }

    /// The analysis that knows the bounds of the affine parts of `expr`.
    pub(crate) fn analysis(&self, expr: &Expr) -> Analysis {
        let (mut analysis, mut parts) = (Analysis::default(), vec![expr]);
        while let Some(part) = parts.pop() {
            match part {
                Expr::Const(_) => {}
                _ if let Some(form) = Affine::of(part) => {
                    let (least, most) = self.bounds(&form);
                    analysis = analysis.with(part.clone(), Known::integers(least, most));
                }
                Expr::Unary(_, x) => parts.push(x),
                Expr::Binary(_, x, y) => parts.extend([&**x, y]),
                Expr::If(test, x, y) => parts.extend(operands(test).into_iter().chain([&**x, y])),
                _ => {}
            }
        }
        analysis
    }
}

/// The conditions that `cond` joins by `and`, from the left.
pub(crate) fn conjuncts(cond: &Cond) -> Vec<&Cond> {
    match cond {
        Cond::And(a, b) => [conjuncts(a), conjuncts(b)].concat(),
        Cond::Const(true) => Vec::new(),
        _ => vec![cond],
    }
}

/// The formulas that `cond` compares or tests, outside any loop of its own.
fn operands(cond: &Cond) -> Vec<&Expr> {
    match cond {
        Cond::Compare(_, x, y) => vec![x, y],
        Cond::In(x, Items::Range(first, last)) => vec![x, first, last],
        Cond::In(x, Items::List(list)) => list.iter().chain([x]).collect(),
        Cond::Test(_, x) | Cond::In(x, _) => vec![x],
        Cond::Not(a) => operands(a),
        Cond::And(a, b) | Cond::Or(a, b) | Cond::Iff(a, b) => [operands(a), operands(b)].concat(),
        Cond::Const(_) | Cond::IsP(_) | Cond::Any(..) => Vec::new(),
    }
}
