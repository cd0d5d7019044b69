//! Affine forms: integer combinations of heaps and loop variables, plus a constant.

use num_integer::Integer;
use smallvec::SmallVec;

use crate::formula::{Binary, Compare, Cond, Expr, Known, Unary};
use crate::math::Number;

/// An unknown of an affine form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Term {
    Heap(usize),
    Var(usize),
}

/// `constant + sum of coefficient * term`. Arithmetic gives `None` once a number passes 2^56.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Affine {
    /// In the order of the terms. No coefficient is zero.
    terms: Terms,
    pub constant: i64,
}

/// Most forms have so few, and then take no allocation.
type Terms = SmallVec<[(Term, i64); 3]>;

/// The parts of a sum that are not affine, each with its factor.
pub(super) type Rest<'a> = Vec<(i64, &'a Expr)>;

/// The largest number in a form, which leaves room to add many of them.
pub(super) const LARGEST: u64 = 1 << 56;

impl Clone for Affine {
    /// A derived one would copy term by term.
    #[inline]
    fn clone(&self) -> Self {
        Self {
            terms: SmallVec::from_slice(&self.terms),
            constant: self.constant,
        }
    }
}

impl From<Term> for Expr {
    fn from(term: Term) -> Self {
        match term {
            Term::Heap(heap) => Self::Heap(heap),
            Term::Var(var) => Self::Var(var),
        }
    }
}

fn small(value: Option<i64>) -> Option<i64> {
    value.filter(|value| value.unsigned_abs() <= LARGEST)
}

impl Affine {
    /// The form of an expression that has one. Such an expression is an integer and cannot fail.
    pub(crate) fn of(expr: &Expr) -> Option<Self> {
        let (mut form, mut rest) = (Self::default(), Vec::new());
        form.gather(1, expr, &mut rest)?;
        rest.is_empty().then_some(form)
    }

    /// Adds the affine part of `factor * expr` to this form, and the other parts to `rest`.
    pub(super) fn gather<'a>(
        &mut self,
        factor: i64,
        expr: &'a Expr,
        rest: &mut Rest<'a>,
    ) -> Option<()> {
        match expr {
            Expr::Const(number) => *self = self.plus(number.as_i64()?, &Self::constant(factor))?,
            Expr::Heap(heap) => self.add(Term::Heap(*heap), factor)?,
            Expr::Var(var) => self.add(Term::Var(*var), factor)?,
            Expr::Unary(Unary::Neg, x) => self.gather(-factor, x, rest)?,
            Expr::Binary(op @ (Binary::Add | Binary::Sub), x, y) => {
                self.gather(factor, x, rest)?;
                self.gather(if *op == Binary::Add { factor } else { -factor }, y, rest)?;
            }
            Expr::Binary(Binary::Mul, x, y) => match (x.as_i64(), y.as_i64()) {
                (Some(scale), _) => self.gather(small(factor.checked_mul(scale))?, y, rest)?,
                (_, Some(scale)) => self.gather(small(factor.checked_mul(scale))?, x, rest)?,
                _ => rest.push((factor, expr)),
            },
            _ => rest.push((factor, expr)),
        }
        Some(())
    }

    /// The form with these coefficients on different terms.
    pub(crate) fn new(terms: impl IntoIterator<Item = (Term, i64)>, constant: i64) -> Self {
        let mut terms = Terms::from_iter(terms.into_iter().filter(|&(_, c)| c != 0));
        terms.sort_unstable();
        debug_assert!(terms.is_sorted_by(|a, b| a.0 < b.0));
        Self { terms, constant }
    }

    pub(crate) fn constant(constant: i64) -> Self {
        Self {
            terms: SmallVec::new(),
            constant,
        }
    }

    pub(crate) fn term(term: Term) -> Self {
        Self {
            terms: SmallVec::from_slice(&[(term, 1)]),
            constant: 0,
        }
    }

    /// The form with these coefficients on the heaps.
    pub(crate) fn on_heaps(coefficients: &[i64], constant: i64) -> Self {
        Self::new(
            (0..).map(Term::Heap).zip(coefficients.iter().copied()),
            constant,
        )
    }

    pub(crate) fn coefficient(&self, term: Term) -> i64 {
        self.place(term).map_or(0, |it| self.terms[it].1)
    }

    pub(crate) fn terms(&self) -> impl Iterator<Item = (Term, i64)> {
        self.terms.iter().copied()
    }

    pub(crate) fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub(crate) fn has_heaps(&self) -> bool {
        self.terms().any(|(term, _)| matches!(term, Term::Heap(_)))
    }

    pub(crate) fn has_vars(&self) -> bool {
        self.terms().any(|(term, _)| matches!(term, Term::Var(_)))
    }

    /// `self + factor * other`.
    pub(crate) fn plus(&self, factor: i64, other: &Self) -> Option<Self> {
        let mut sum = self.shifted(factor.checked_mul(other.constant)?)?;
        for (term, coefficient) in other.terms() {
            sum.add(term, factor.checked_mul(coefficient)?)?;
        }
        Some(sum)
    }

    pub(crate) fn times(&self, factor: i64) -> Option<Self> {
        Self::default().plus(factor, self)
    }

    pub(crate) fn shifted(&self, amount: i64) -> Option<Self> {
        let constant = small(self.constant.checked_add(amount))?;
        Some(Self {
            constant,
            ..self.clone()
        })
    }

    /// Forms that are at least 0 where this one lies within the bounds, or else looser ones.
    pub(super) fn within(&self, known: &Known) -> Vec<Self> {
        let side = |sign: i64, end: &Option<Number>| {
            self.shifted(end.as_ref()?.as_i64()?.checked_neg()?)?
                .times(sign)
        };
        side(1, &known.least)
            .into_iter()
            .chain(side(-1, &known.most))
            .collect()
    }

    pub(super) fn between(&self, least: i64, most: i64) -> Vec<Self> {
        self.within(&Known::integers(Some(least), Some(most)))
    }

    /// This form with each term replaced by what `value` gives for it.
    pub(super) fn substituted(&self, value: &dyn Fn(Term) -> Option<Self>) -> Option<Self> {
        let start = Self::constant(self.constant);
        self.terms()
            .try_fold(start, |sum, (term, factor)| sum.plus(factor, &value(term)?))
    }

    pub(crate) fn replaced(&self, term: Term, value: &Self) -> Option<Self> {
        self.substituted(&|other| {
            Some(if other == term {
                value.clone()
            } else {
                Self::term(other)
            })
        })
    }

    /// The form with coprime coefficients that is at least 0 at the same integer points.
    pub(super) fn tightened(mut self) -> Self {
        if self.terms().any(|(_, c)| c.abs() == 1) {
            return self;
        }
        let divisor = self.terms().fold(0, |gcd, (_, c)| gcd.gcd(&c)).max(1);
        self.terms.iter_mut().for_each(|(_, c)| *c /= divisor);
        self.constant = self.constant.div_euclid(divisor);
        self
    }

    /// The form without its constant.
    pub(super) fn linear(&self) -> Self {
        Self {
            constant: 0,
            ..self.clone()
        }
    }

    /// The condition that this form is at least 0.
    pub(super) fn to_cond(&self) -> Cond {
        Cond::Compare(Compare::Ge, self.to_expr(), Expr::int(0))
    }

    pub(super) fn to_expr(&self) -> Expr {
        self.terms()
            .fold(Expr::int(self.constant), |sum, (term, c)| {
                let product = Expr::binary(Binary::Mul, Expr::int(c), term.into());
                Expr::binary(Binary::Add, sum, product)
            })
    }

    fn place(&self, term: Term) -> Result<usize, usize> {
        self.terms.binary_search_by_key(&term, |it| it.0)
    }

    fn add(&mut self, term: Term, amount: i64) -> Option<()> {
        let place = self.place(term);
        let sum = small(place.map_or(0, |it| self.terms[it].1).checked_add(amount))?;
        match (place, sum) {
            (Ok(place), 0) => drop(self.terms.remove(place)),
            (Ok(place), _) => self.terms[place].1 = sum,
            (Err(_), 0) => {}
            (Err(place), _) => self.terms.insert(place, (term, sum)),
        }
        Some(())
    }
}
