//! Builds terms in the shape that a paper gives them: constants folded, like terms gathered, and no
//! minus sign where a comparison can do without.

use std::ops::Range;

use super::term::{Op, Term, Unary};

/// A sum of multiples of terms, and a constant.
#[derive(Clone, Default)]
pub(super) struct Linear {
    parts: Vec<(i64, Term)>,
    constant: i64,
}

impl Linear {
    /// This and `factor` times `term`.
    pub(super) fn plus(mut self, factor: i64, term: Term) -> Self {
        match term {
            Term::Int(value) => self.constant += factor * value,
            Term::Binary(op @ (Op::Add | Op::Sub), a, b) if factor.abs() == 1 => {
                let sign = if op == Op::Add { 1 } else { -1 };
                return self.plus(factor, *a).plus(sign * factor, *b);
            }
            Term::Binary(op @ (Op::Add | Op::Sub), a, b) if let Term::Int(value) = *b => {
                self.constant += factor * if op == Op::Add { value } else { -value };
                return self.plus(factor, *a);
            }
            Term::Binary(Op::Mul, a, b) if let Term::Int(value) = *a => {
                return self.plus(factor * value, *b);
            }
            term => match self.parts.iter_mut().find(|(_, other)| *other == term) {
                Some((own, _)) => *own += factor,
                None => self.parts.push((factor, term)),
            },
        }
        self
    }

    pub(super) fn term(mut self) -> Term {
        self.parts
            .push((self.constant.signum(), Term::Int(self.constant.abs())));
        self.parts.retain(|(factor, _)| *factor != 0);
        let first = self.parts.iter().position(|(factor, _)| *factor > 0);
        let times = |factor: i64, term: Term| match term {
            Term::Int(value) => Term::Int(factor * value),
            term if factor == 1 => term,
            term => Term::raw(Op::Mul, Term::Int(factor), term),
        };
        if self.parts.is_empty() {
            return Term::Int(0);
        }
        let (factor, term) = self.parts.remove(first.unwrap_or(0));
        let is_last = |(factor, term): &(i64, Term)| (matches!(term, Term::Int(_)), *factor < 0);
        self.parts.sort_by_key(is_last);
        let rest = self.parts.into_iter();
        rest.fold(times(factor, term), |sum, (factor, term)| {
            let op = if factor > 0 { Op::Add } else { Op::Sub };
            Term::raw(op, sum, times(factor.abs(), term))
        })
    }

    /// The parts that have this sign, without it.
    fn side(&self, sign: i64) -> Self {
        let parts = self.parts.iter().filter(|(factor, _)| factor * sign > 0);
        Self {
            parts: parts
                .map(|(factor, it)| (factor.abs(), it.clone()))
                .collect(),
            constant: (self.constant * sign).max(0),
        }
    }

    /// The comparison of this with 0.
    fn compared(mut self, mut op: Op) -> Term {
        let (mut left, mut right) = (self.side(1), self.side(-1));
        let has_both = !left.parts.is_empty() && !right.parts.is_empty();
        // Of `<` and `<=`, the one that needs no constant, or else `<=`.
        match (op, self.constant) {
            (Op::Le, 1) if has_both => (op, self.constant) = (Op::Lt, 0),
            (Op::Lt, constant)
                if constant != 0 || left.parts.len() > right.parts.len() && !has_both =>
            {
                (op, self.constant) = (Op::Le, constant + 1);
            }
            _ => {}
        }
        (left.constant, right.constant) = (self.constant.max(0), (-self.constant).max(0));
        let is_even = matches!(op, Op::Eq | Op::Ne);
        if is_even && (left.parts.is_empty() || has_both && left.constant > 0) {
            (left, right) = (right, left);
        }
        Term::raw(op, left.term(), right.term())
    }
}

impl Term {
    pub(super) const TRUE: Self = Self::Truth(true);
    pub(super) const FALSE: Self = Self::Truth(false);

    /// The operation just as it is given.
    pub(super) fn raw(op: Op, a: Self, b: Self) -> Self {
        Self::Binary(op, a.into(), b.into())
    }

    /// `op` of these heaps: their sum, their least and so on.
    pub(super) fn fold(op: Op, heaps: Range<usize>) -> Self {
        match heaps.len() {
            1 => Self::Heap(heaps.start),
            _ => Self::Fold(op, heaps, Self::Var.into()),
        }
    }

    /// How many of these heaps meet a condition on [`Term::Var`].
    pub(super) fn count(heaps: Range<usize>, condition: Self) -> Self {
        let one = Self::If([condition, Self::Int(1), Self::Int(0)].into());
        Self::Fold(Op::Add, heaps, one.into())
    }

    /// How far apart the first two heaps are.
    pub(super) fn gap() -> Self {
        Self::Heap(0).op(Op::Sub, Self::Heap(1)).unary(Unary::Abs)
    }

    pub(super) fn named(self, name: &'static str) -> Self {
        Self::Named(name, self.into())
    }

    pub(super) fn unary(self, op: Unary) -> Self {
        match (op, self) {
            (_, Self::Int(a)) if let Some(value) = op.apply(a) => Self::Int(value),
            (Unary::Square, Self::Unary(Unary::Abs, a)) => a.unary(op),
            (_, a) => Self::Unary(op, a.into()),
        }
    }

    /// The operation with a constant on its right.
    pub(super) fn by(self, op: Op, constant: i64) -> Self {
        self.op(op, Self::Int(constant))
    }

    pub(super) fn op(self, op: Op, other: Self) -> Self {
        use Op::{
            Add, And, BitAnd, BitOr, Div, Eq, Le, Lt, Max, Min, Mod, Mul, Ne, Or, Shr, Sub, Xor,
        };
        let sum = |factor, term| Linear::default().plus(factor, term);
        match (op, self, other) {
            (Eq | Ne | Lt | Le, Self::Int(a), Self::Int(b)) => {
                Self::Truth(op.apply(a, b) == Some(1))
            }
            (_, Self::Int(a), Self::Int(b)) if let Some(value) = op.apply(a, b) => Self::Int(value),
            (Add, a, b) => sum(1, a).plus(1, b).term(),
            (Sub, a, b) => sum(1, a).plus(-1, b).term(),
            (Mul, Self::Int(factor), a) | (Mul, a, Self::Int(factor)) => sum(factor, a).term(),
            (Mul, a, b) if a == b => a.unary(Unary::Square),
            (Mul, sum, gap) | (Mul, gap, sum)
                if gap == Self::gap() && sum == Self::fold(Add, 0..2) =>
            {
                let [x, y] = [0, 1].map(|heap| Self::Heap(heap).unary(Unary::Square));
                x.op(Sub, y).unary(Unary::Abs)
            }
            (Div, a, Self::Int(1)) | (Xor, a, Self::Int(0)) | (Xor, Self::Int(0), a) => a,
            (Mod, _, Self::Int(1)) => Self::Int(0),
            (Shr, a, Self::Int(places @ 0..8)) => a.by(Div, 1 << places),
            (Xor | BitAnd | BitOr | Min | Max, a @ Self::Int(_), b) => Self::raw(op, b, a),
            (BitAnd, a, Self::Int(mask @ (1 | 3 | 7))) => a.by(Mod, mask + 1),
            (Xor, a, Self::Binary(Xor, b, c)) => a.op(Xor, *b).op(Xor, *c),
            (Eq | Ne, a @ Self::Binary(Xor, ..), b @ (Self::Heap(_) | Self::Binary(Xor, ..)))
            | (Eq | Ne, b @ Self::Heap(_), a @ Self::Binary(Xor, ..)) => a.op(Xor, b).by(op, 0),
            (Eq | Ne | Lt | Le, a, b) => sum(1, a).plus(-1, b).compared(op),
            (And | Or, Self::Truth(truth), a) | (And | Or, a, Self::Truth(truth)) => {
                if truth == (op == And) {
                    a
                } else {
                    Self::Truth(truth)
                }
            }
            (_, a, b) => Self::raw(op, a, b),
        }
    }

    pub(super) fn all(conditions: impl IntoIterator<Item = Self>) -> Self {
        let conditions = conditions.into_iter();
        conditions.fold(Self::TRUE, |all, it| all.op(Op::And, it))
    }

    pub(super) fn any(conditions: impl IntoIterator<Item = Self>) -> Self {
        let conditions = conditions.into_iter();
        conditions.fold(Self::FALSE, |any, it| any.op(Op::Or, it))
    }

    /// The opposite of a condition.
    pub(super) fn not(self) -> Self {
        match self {
            Self::Truth(truth) => Self::Truth(!truth),
            Self::Binary(Op::Eq, a, b) => Self::Binary(Op::Ne, a, b),
            Self::Binary(Op::Ne, a, b) => Self::Binary(Op::Eq, a, b),
            Self::Binary(Op::Lt, a, b) => Self::Binary(Op::Le, b, a),
            Self::Binary(Op::Le, a, b) => Self::Binary(Op::Lt, b, a),
            Self::Binary(Op::And, a, b) => a.not().op(Op::Or, b.not()),
            Self::Binary(Op::Or, a, b) => a.not().op(Op::And, b.not()),
            other => Self::If([other, Self::FALSE, Self::TRUE].into()),
        }
    }

    /// `yes` where this condition holds, and `no` elsewhere.
    pub(super) fn choose(self, yes: Self, no: Self) -> Self {
        match (self, yes, no) {
            (Self::Truth(true), it, _) | (Self::Truth(false), _, it) => it,
            (_, yes, no) if yes == no => yes,
            (test, Self::Truth(true), no) => test.op(Op::Or, no),
            (test, Self::Truth(false), no) => test.not().op(Op::And, no),
            (test, yes, Self::Truth(true)) => test.not().op(Op::Or, yes),
            (test, yes, Self::Truth(false)) => test.op(Op::And, yes),
            (test, yes, no) => Self::If([test, yes, no].into()),
        }
    }

    /// The condition that `terms` are one of the tuples, which stand end to end.
    pub(super) fn among(terms: Vec<Self>, tuples: Vec<i64>) -> Self {
        match tuples.len() / terms.len() {
            0 => Self::FALSE,
            1 => Self::all(
                terms
                    .into_iter()
                    .zip(tuples)
                    .map(|(term, it)| term.by(Op::Eq, it)),
            ),
            _ => Self::In(terms, tuples),
        }
    }

    /// The item of `list` at this index, which counts from 0.
    pub(super) fn picks(self, list: Vec<i64>) -> Self {
        /// A longer list gets a name.
        const LONGEST: usize = 40;
        match list.len() {
            _ if list.iter().all(|&item| item == list[0]) => Self::Int(list[0]),
            _ if list.iter().copied().eq(0..list.len() as i64) => self,
            ..=LONGEST => Self::Item(list, self.into()),
            _ => Self::Item(list, self.into()).named("values"),
        }
    }

    /// The same with `axes` in place of the heaps.
    pub(super) fn on(&self, axes: &[Self]) -> Self {
        self.with(Some(axes), &Self::Var)
    }

    /// A fold as a run of operations.
    pub(super) fn written_out(op: Op, heaps: Range<usize>, body: &Self) -> Self {
        let items = heaps.map(|heap| body.with(None, &Self::Heap(heap)));
        items.reduce(|a, b| a.op(op, b)).unwrap_or(Self::Int(0))
    }

    fn with(&self, axes: Option<&[Self]>, var: &Self) -> Self {
        let of = |term: &Self| term.with(axes, var);
        match (self, axes) {
            (Self::Heap(heap), Some(axes)) => axes[*heap].clone(),
            (Self::Fold(op, heaps, body), Some(_)) => {
                of(&Self::written_out(*op, heaps.clone(), body))
            }
            (Self::Var, _) => var.clone(),
            (Self::Unary(op, a), _) => of(a).unary(*op),
            (Self::Binary(op, a, b), _) => of(a).op(*op, of(b)),
            (Self::Floor(line, t), _) => Self::Floor(*line, of(t).into()),
            (Self::If(parts), _) => Self::If(parts.each_ref().map(of).into()),
            (Self::Item(list, index), _) => Self::Item(list.clone(), of(index).into()),
            (Self::In(terms, list), _) => Self::In(terms.iter().map(of).collect(), list.clone()),
            (Self::Named(name, term), _) => of(term).named(name),
            // The terms of a whole position are never moved to other axes.
            _ => self.clone(),
        }
    }
}
