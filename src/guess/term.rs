//! The formulas that the methods build: machine integers only.

use std::ops::Range;

use num_integer::Integer;

use crate::math::small_zeckendorf;

/// A condition is a term whose value is 1 or 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Term {
    Int(i64),
    Truth(bool),
    Heap(usize),
    /// The variable of the nearest [`Term::Fold`] or [`Term::Coins`].
    Var,
    Unary(Unary, Box<Term>),
    Binary(Op, Box<Term>, Box<Term>),
    /// `floor(slope * t + offset)`.
    Floor(Line, Box<Term>),
    /// The test, the value where it holds, and the value elsewhere.
    If(Box<[Term; 3]>),
    /// The item at an index that counts from 0.
    Item(Vec<i64>, Box<Term>),
    /// The terms are one of the tuples, which stand end to end.
    In(Vec<Term>, Vec<i64>),
    /// The term for each of these heaps, joined by the operation.
    Fold(Op, Range<usize>, Box<Term>),
    /// The xor of a term in heaps 0 and 1, over all pairs of so many heaps.
    Pairs(usize, Box<Term>),
    /// The condition holds for some rotation of so many heaps.
    Rotations(usize, Box<Term>),
    /// The xor of the term over the places at which the one heap has a 1 in binary.
    Coins(Box<Term>),
    /// In binary, each column of so many heaps has a multiple of this number of ones.
    Columns(usize, i64),
    /// Of so many heaps in increasing order, the one at this place from 0.
    Sorted(usize, usize),
    /// It is printed as a `let`.
    Named(&'static str, Box<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unary {
    Abs,
    Square,
    Isqrt,
    Bits,
    Popcount,
    Valuation(u8),
    /// The largest power of two that divides it.
    LowBit,
    /// Two to this power.
    Power,
    /// The least term of its Zeckendorf form.
    Zeckendorf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Xor,
    BitAnd,
    BitOr,
    Shr,
    Min,
    Max,
    Gcd,
    Eq,
    Ne,
    Lt,
    Le,
    And,
    Or,
}

/// The slope (`p` + `q` sqrt(`d`)) / `c`, which is irrational, and the offset `r` / `w`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub p: i64,
    pub q: i64,
    pub d: i64,
    pub c: i64,
    pub r: i64,
    pub w: i64,
}

/// No value is further from zero, so that sums and squares cannot overflow.
const LARGEST: i64 = 1 << 30;

impl Line {
    pub(super) const PHI: Self = Self {
        p: 1,
        q: 1,
        d: 5,
        c: 2,
        r: 0,
        w: 1,
    };

    pub(super) fn slope(self) -> f64 {
        (self.p as f64 + self.q as f64 * (self.d as f64).sqrt()) / self.c as f64
    }

    /// Rounding cannot matter on a board, and the checker has the last word.
    #[inline]
    pub(super) fn at(self, t: i64) -> i64 {
        (self.slope() * t as f64 + self.r as f64 / self.w as f64).floor() as i64
    }
}

impl Unary {
    #[inline(always)]
    pub(super) fn apply(self, a: i64) -> Option<i64> {
        let value = match self {
            Self::Abs => a.abs(),
            Self::Square => a * a,
            _ if a < 0 => return None,
            Self::Isqrt => a.isqrt(),
            Self::Bits => (i64::BITS - a.leading_zeros()).into(),
            Self::Popcount => a.count_ones().into(),
            Self::Zeckendorf => small_zeckendorf(a, 1),
            Self::Power => 1 << a.min(31),
            _ if a == 0 => return None,
            Self::LowBit => a & -a,
            Self::Valuation(2) => a.trailing_zeros().into(),
            Self::Valuation(base) => {
                let base = i64::from(base);
                let divides = |rest: &i64| (rest % base == 0).then_some(rest / base);
                std::iter::successors(Some(a), divides).count() as i64 - 1
            }
        };
        (value <= LARGEST).then_some(value)
    }
}

impl Op {
    #[inline(always)]
    pub(super) fn apply(self, a: i64, b: i64) -> Option<i64> {
        let value = match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div | Self::Mod if b <= 0 => return None,
            Self::Div => (a as i32).div_euclid(b as i32).into(),
            Self::Mod => (a as i32).rem_euclid(b as i32).into(),
            Self::Xor => a ^ b,
            Self::BitAnd | Self::And => a & b,
            Self::BitOr | Self::Or => a | b,
            Self::Shr if b < 0 => return None,
            Self::Shr => a >> b.min(63),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Gcd => a.gcd(&b),
            Self::Eq => (a == b).into(),
            Self::Ne => (a != b).into(),
            Self::Lt => (a < b).into(),
            Self::Le => (a <= b).into(),
        };
        (value.abs() <= LARGEST).then_some(value)
    }
}

impl Term {
    /// Its value at a position, if it has one.
    pub(super) fn at(&self, heaps: &[i64]) -> Option<i64> {
        self.value(heaps, 0)
    }

    fn value(&self, heaps: &[i64], var: i64) -> Option<i64> {
        let of = |term: &Self| term.value(heaps, var);
        match self {
            Self::Int(value) => Some(*value),
            Self::Truth(truth) => Some((*truth).into()),
            Self::Heap(heap) => Some(heaps[*heap]),
            Self::Var => Some(var),
            Self::Unary(op, a) => op.apply(of(a)?),
            Self::Binary(op, a, b) => match (op, of(a)?) {
                (Op::And, 0) => Some(0),
                (Op::Or, 1) => Some(1),
                (_, a) => op.apply(a, of(b)?),
            },
            Self::Floor(line, t) => Some(line.at(of(t)?)).filter(|it| it.abs() <= LARGEST),
            Self::If(parts) => of(&parts[if of(&parts[0])? == 1 { 1 } else { 2 }]),
            Self::Item(list, index) => list.get(usize::try_from(of(index)?).ok()?).copied(),
            Self::In(terms, list) => {
                let own = terms.iter().map(of).collect::<Option<Vec<_>>>()?;
                Some(list.chunks(own.len()).any(|it| it == own).into())
            }
            Self::Fold(op, range, body) => {
                let mut items = range.clone().map(|heap| body.value(heaps, heaps[heap]));
                let first = items.next()??;
                items.try_fold(first, |total, item| op.apply(total, item?))
            }
            Self::Pairs(count, body) => {
                let mut pairs = (0..*count).flat_map(|i| (i + 1..*count).map(move |j| [i, j]));
                pairs.try_fold(0, |total, pair| {
                    Some(total ^ body.at(&pair.map(|i| heaps[i]))?)
                })
            }
            Self::Rotations(count, body) => {
                let twice = heaps.repeat(2);
                (0..*count).try_fold(0, |any, turn| Some(any | body.at(&twice[turn..])?))
            }
            Self::Coins(body) => (0..LARGEST.ilog2().into())
                .filter(|place| heaps[0] >> place & 1 == 1)
                .try_fold(0, |total, place| Some(total ^ body.value(heaps, place)?)),
            Self::Columns(_, modulus) => {
                let ones = |place| heaps.iter().map(|heap| heap >> place & 1).sum::<i64>();
                Some(
                    (0..LARGEST.ilog2())
                        .all(|place| ones(place) % modulus == 0)
                        .into(),
                )
            }
            Self::Sorted(count, place) => {
                Some(*heaps[..*count].to_vec().select_nth_unstable(*place).1)
            }
            Self::Named(_, term) => of(term),
        }
    }
}
