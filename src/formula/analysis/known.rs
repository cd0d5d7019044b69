//! What is known of one value, and how each operator carries that to its result.

use std::cmp::Ordering;

use crate::formula::{Binary, Unary, ops};
use crate::math::Number;

/// A bound, if there is one.
type End = Option<Number>;

/// Bounds and a kind that hold wherever a formula has a value, and whether it has one everywhere.
#[derive(Clone, Debug, Default)]
pub(crate) struct Known {
    pub least: End,
    pub most: End,
    kind: Kind,
    /// At most how many bits it takes to write, when heaps take 64. `None` if it may have no value.
    bits: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Integer,
    Fraction,
    /// Of the form `a + b sqrt(d)` for this `d`. Different roots do not mix.
    Surd(u64),
    #[default]
    Unknown,
}

impl Kind {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Surd(d), Self::Surd(e)) if d != e => Self::Unknown,
            _ => self.max(other),
        }
    }
}

impl Known {
    /// A machine integer between these bounds.
    pub(crate) fn integers(least: Option<i64>, most: Option<i64>) -> Self {
        Self {
            least: least.map(Number::from),
            most: most.map(Number::from),
            kind: Kind::Integer,
            bits: Some(u64::BITS.into()),
        }
    }

    pub(super) fn exactly(value: &Number) -> Self {
        let surd = value.to_surd();
        Self {
            least: Some(value.clone()),
            most: Some(value.clone()),
            kind: match surd.b.bits() {
                _ if value.is_integer() => Kind::Integer,
                0 => Kind::Fraction,
                _ => Kind::Surd(surd.d),
            },
            bits: Some(surd.a.bits() + surd.b.bits() + surd.c.bits() + 1),
        }
    }

    pub(crate) fn is_integer(&self) -> bool {
        self.kind == Kind::Integer
    }

    /// Whether it has a value everywhere: no division by zero, no number past the limit, and so on.
    pub(crate) fn is_total(&self) -> bool {
        // Dividing by a surd multiplies its parts together, so leave room below the limit.
        self.bits.is_some_and(|bits| bits < Number::MAX_BITS / 8)
    }

    /// Whether it would be total if numbers had no limit.
    pub(crate) fn is_defined(&self) -> bool {
        self.bits.is_some()
    }

    pub(crate) fn at_least(&self, bound: i64) -> bool {
        order(&self.least, bound).is_some_and(Ordering::is_ge)
    }

    pub(crate) fn exceeds(&self, bound: i64) -> bool {
        order(&self.least, bound).is_some_and(Ordering::is_gt)
    }

    pub(crate) fn at_most(&self, bound: i64) -> bool {
        order(&self.most, bound).is_some_and(Ordering::is_le)
    }

    fn is_nonzero(&self) -> bool {
        self.exceeds(0) || order(&self.most, 0).is_some_and(Ordering::is_lt)
    }

    fn is_natural(&self) -> bool {
        self.is_integer() && self.at_least(0)
    }

    pub(super) fn total_if(mut self, defined: bool) -> Self {
        self.bits = self.bits.filter(|_| defined);
        self
    }

    /// The same, but that it may pass a limit on the size of numbers.
    pub(super) fn oversize(mut self) -> Self {
        self.bits = self.bits.map(|_| u64::MAX);
        self
    }

    /// The same value, found only after `other` is.
    pub(super) fn needing(mut self, other: &Self) -> Self {
        self.bits = self.bits.zip(other.bits).map(|(a, b)| a.max(b));
        self
    }

    /// The same value in a variable. Reading that cannot fail, but it may be of any size.
    pub(super) fn stored(mut self) -> Self {
        self.bits = self.bits.or(Some(Number::MAX_BITS));
        self
    }

    /// The same value, which also lies between the bounds of `other`.
    pub(super) fn within(self, other: &Self) -> Self {
        Self {
            least: tighter(Binary::Max, &self.least, &other.least),
            most: tighter(Binary::Min, &self.most, &other.most),
            ..self
        }
    }

    /// One of the two.
    pub(super) fn or(&self, other: &Self) -> Self {
        Self {
            least: apply(Binary::Min, &self.least, &other.least),
            most: apply(Binary::Max, &self.most, &other.most),
            kind: self.kind.and(other.kind),
            bits: self.bits.zip(other.bits).map(|(a, b)| a.max(b)),
        }
    }

    /// An integer from this to `last`.
    pub(crate) fn range(&self, last: &Self) -> Self {
        let (first, last) = (self.unary(Unary::Ceil), last.unary(Unary::Floor));
        let either = first.or(&last);
        Self {
            least: first.least,
            most: last.most,
            ..either
        }
    }

    pub(super) fn unary(&self, op: Unary) -> Self {
        let at = |end: &End| ops::unary(op, end.as_ref()?).ok();
        let (zero, natural) = (Some(Number::ZERO), self.is_natural());
        let rising = || (at(&self.least).or(zero.clone()), at(&self.most));
        let ((least, most), defined) = match op {
            Unary::Neg => ((at(&self.most), at(&self.least)), true),
            Unary::Abs => {
                let (least, most) = self.ends(Binary::Max, &self.unary(Unary::Neg));
                ((tighter(Binary::Max, &least, &zero), most), true)
            }
            Unary::Floor | Unary::Ceil => ((at(&self.least), at(&self.most)), true),
            Unary::Sqrt => (self.unary(Unary::Isqrt).widened(), false),
            Unary::Isqrt => (rising(), self.at_least(0)),
            Unary::Bits | Unary::Fib => (rising(), natural),
            Unary::Popcount => ((zero, self.unary(Unary::Bits).most), natural),
        };
        let kind = match op {
            Unary::Neg | Unary::Abs => self.kind,
            Unary::Sqrt => Kind::Unknown,
            _ => Kind::Integer,
        };
        let bits = match op {
            Unary::Fib => self
                .bits
                .map(|bits| bits.max(self.greatest().unwrap_or(u64::MAX))),
            _ => self.bits,
        };
        let known = Self {
            least,
            most,
            kind,
            bits,
        };
        known.total_if(defined)
    }

    pub(super) fn binary(&self, op: Binary, y: &Self) -> Self {
        use Binary::*;
        let (x, mixed) = (self, self.kind.and(y.kind));
        let integers = mixed == Kind::Integer;
        let (kind, defined) = match op {
            Add | Sub | Mul | Min | Max => (mixed, true),
            Div => (mixed.and(Kind::Fraction), y.is_nonzero()),
            FloorDiv => (Kind::Integer, y.is_nonzero()),
            Mod => (mixed, y.is_nonzero()),
            Pow if y.at_least(0) => (x.kind, y.is_integer()),
            Pow => (x.kind.and(Kind::Fraction), false),
            Xor | Or | And | Gcd | Binomial => (Kind::Integer, integers),
            Shl | Shr | Bit => (Kind::Integer, integers && y.at_least(0)),
            Valuation => (Kind::Integer, integers && x.is_nonzero() && y.at_least(2)),
            Zeckendorf => (Kind::Integer, integers && x.at_least(0) && y.at_least(1)),
        };
        let greatest = || y.greatest().unwrap_or(u64::MAX);
        let bits = x.bits.zip(y.bits).map(|(a, b)| match op {
            Pow | Binomial => a.saturating_mul(greatest().max(1)).max(b),
            Shl => a.saturating_add(greatest()).max(b),
            Add | Sub | Min | Max | Xor | Or | And if integers => a.max(b).saturating_add(1),
            _ => a.saturating_add(b).saturating_add(1),
        });
        let (least, most) = x.ends(op, y);
        let known = Self {
            least,
            most,
            kind,
            bits,
        };
        known.total_if(defined && mixed != Kind::Unknown)
    }

    /// Bounds on the result of `op`.
    fn ends(&self, op: Binary, y: &Self) -> (End, End) {
        use Binary::*;
        let (x, zero, one) = (self, Some(Number::ZERO), Some(Number::ONE));
        let (least, most) = (
            || apply(op, &x.least, &y.least),
            || apply(op, &x.most, &y.most),
        );
        let of = |known: Self| (known.least, known.most);
        let (neg, two) = (
            |x: &Self| x.unary(Unary::Neg),
            || Self::exactly(&2_i64.into()),
        );
        let places = || y.binary(Max, &Self::exactly(&Number::ZERO));
        let naturals = x.at_least(0) && y.at_least(0);
        let size = || x.unary(Unary::Abs).binary(Max, &y.unary(Unary::Abs));
        let exponent = y.greatest().filter(|_| y.least == y.most);
        match op {
            Add => (least(), most()),
            Sub => x.ends(Add, &neg(y)),
            Min => (least(), tighter(Min, &x.most, &y.most)),
            Max => (tighter(Max, &x.least, &y.least), most()),
            Mul if naturals => (least(), most()),
            Mul | Div if y.at_most(0) && !y.at_least(0) => of(neg(&x.binary(op, &neg(y)))),
            Mul if y.at_least(0) => {
                // A negative end goes furthest with the greatest factor, a positive one with the least.
                let by = |far: bool| if far { &y.most } else { &y.least };
                let least = apply(Mul, &x.least, by(!x.at_least(0)));
                (least, apply(Mul, &x.most, by(!x.at_most(0))))
            }
            Mul if x.at_least(0) || x.at_most(0) => y.ends(Mul, x),
            Mul => {
                let (_, most) = x.unary(Unary::Abs).ends(Mul, &y.unary(Unary::Abs));
                (apply(Sub, &zero, &most), most)
            }
            Div if y.at_least(0) => {
                let inverse = Self {
                    least: apply(Div, &one, &y.most).or(zero),
                    most: apply(Div, &one, &y.least),
                    ..Self::default()
                };
                x.ends(Mul, &inverse)
            }
            FloorDiv => {
                // Dividing by an integer, however near 0 its bounds are, enlarges nothing.
                let size = x
                    .unary(Unary::Abs)
                    .unary(Unary::Ceil)
                    .most
                    .filter(|_| y.is_integer());
                let (least, most) = of(x.binary(Div, y).unary(Unary::Floor));
                (least.or(apply(Sub, &zero, &size)), most.or(size))
            }
            Mod if y.at_least(0) => {
                let whole = x.is_integer() && y.is_integer();
                (zero, apply(Sub, &y.most, &Some(i64::from(whole).into())))
            }
            Mod => (apply(Min, &y.least, &zero), apply(Max, &y.most, &zero)),
            Pow if x.at_least(1) && y.at_least(0) => (least().or(one), most()),
            Pow if exponent.is_some_and(|it| it % 2 == 1 || x.at_least(0)) => (least(), most()),
            Pow if exponent.is_some() => x.unary(Unary::Abs).ends(Pow, y),
            Pow if x.at_least(0) => (zero, None),
            Shl => x.ends(Mul, &two().binary(Pow, &places())),
            Shr => x.ends(FloorDiv, &two().binary(Pow, &places())),
            And if naturals => (zero, tighter(Min, &x.most, &y.most)),
            And if y.at_least(0) => (zero, y.most.clone()),
            Xor | Or | And => {
                let power = apply(Shl, &one, &size().unary(Unary::Bits).most);
                let least = if naturals {
                    zero
                } else {
                    apply(Sub, &zero, &power)
                };
                (least, apply(Sub, &power, &one))
            }
            Bit => (zero, one),
            Gcd if x.is_nonzero() || y.is_nonzero() => (one, size().most),
            Gcd => (zero, size().most),
            Valuation => (zero, x.unary(Unary::Abs).unary(Unary::Bits).most),
            Zeckendorf => (zero, None),
            Binomial if x.at_least(0) => (zero, None),
            Div | Pow | Binomial => (None, None),
        }
    }

    /// The upper bound, if it is a natural number that fits.
    fn greatest(&self) -> Option<u64> {
        self.most.as_ref()?.as_u64()
    }

    /// Bounds on a number whose floor this is.
    fn widened(self) -> (End, End) {
        (
            self.least,
            apply(Binary::Add, &self.most, &Some(Number::ONE)),
        )
    }
}

fn order(end: &End, bound: i64) -> Option<Ordering> {
    end.as_ref()?.compare(&bound.into()).ok()
}

fn apply(op: Binary, x: &End, y: &End) -> End {
    ops::binary(op, x.as_ref()?, y.as_ref()?).ok()
}

/// `op` of two bounds that both hold, or else the one that there is.
fn tighter(op: Binary, x: &End, y: &End) -> End {
    apply(op, x, y).or_else(|| x.clone().or(y.clone()))
}
