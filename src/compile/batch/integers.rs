//! Integer arithmetic on lanes, within the ranges that the analysis proves.
//!
//! An operand whose range is too wide for an operation is tested at run time, and the lanes that
//! really are out of range are deferred. So nothing that matters ever wraps.

use num_traits::ToPrimitive;

use super::builder::{Builder, Int, Value};
use super::code::{Bits, Call, Flag, Input, Integers, Op};
use crate::compile::lowering::{Lowering, Operand};
use crate::formula::{Analysis, Binary, Expr, Known, Predicate, Unary};
use crate::math::Number;

/// Two such numbers can be multiplied, and two such products added, in 128 bits.
pub(super) const FACTOR: i128 = 1 << 62;
const TERM: i128 = FACTOR * FACTOR;
/// Up to here a floating-point estimate is within a quarter of the truth.
const ESTIMATE: i128 = 1 << 49;

/// The range of the result of `op`, given those of its operands.
pub(super) fn range(op: Op, a: (i128, i128), b: (i128, i128)) -> (i128, i128) {
    let known = |(lo, hi): (i128, i128)| {
        let mut known = Known::integers(None, None);
        [known.least, known.most] = [lo, hi].map(|end| Number::integer(end.into()).ok());
        known
    };
    let (x, y) = (Expr::Var(0), Expr::Var(1));
    let analysis = Analysis::default()
        .with(x.clone(), known(a))
        .with(y.clone(), known(b));
    let result = analysis.of(&match op {
        Op::Unary(op) => Expr::unary(op, x),
        Op::Binary(op) => Expr::binary(op, x, y),
        Op::Root(d) => {
            let root = Expr::Const(Number::from(d).sqrt().expect("a natural number has a root"));
            Expr::unary(Unary::Floor, Expr::binary(Binary::Mul, x, root))
        }
    });
    let end = |end: Option<Number>| end?.to_integer()?.to_i128();
    let ends = end(result.least).zip(end(result.most));
    ends.expect("the operands are bounded so that the result fits")
}

impl Lowering<Int> for Builder {
    type Flag = Flag;

    fn constant(&mut self, value: i128) -> Int {
        if value.unsigned_abs() > 4 * TERM as u128 {
            return self.give_up();
        }
        self.input(Input::Constant(value), value, value)
    }

    fn emit_unary(&mut self, op: Unary, a: Int) -> Int {
        let a = match op {
            Unary::Abs if a.lo >= 0 => return a,
            Unary::Abs => a,
            Unary::Fib => {
                let bound = 1 << a.magnitude().min(FACTOR.ilog2().into());
                return self.call(Call::Unary(op), a, a, bound);
            }
            Unary::Isqrt => self.within(a, 0, ESTIMATE * ESTIMATE),
            _ => self.within(a, 0, i128::MAX),
        };
        self.op(Op::Unary(op), a, a)
    }

    fn emit_binary(&mut self, op: Binary, a: Int, b: Int) -> Int {
        use Binary::*;
        let power_of_two = b.constant().filter(|b| *b > 0 && b.count_ones() == 1);
        let (op, a, b) = match op {
            Add | Sub | Xor | Or | And => (op, self.bounded(a, TERM), self.bounded(b, TERM)),
            Mul if a.magnitude().saturating_mul(b.magnitude()) > TERM => {
                (op, self.bounded(a, FACTOR), self.bounded(b, FACTOR))
            }
            Mul | Min | Max => (op, a, b),
            FloorDiv | Mod if let Some(power) = power_of_two => {
                let (op, b) = if op == Mod {
                    (And, power - 1)
                } else {
                    (Shr, power.ilog2().into())
                };
                let b = self.constant(b);
                return self.emit_binary(op, a, b);
            }
            FloorDiv | Mod if b.constant() == Some(0) => return self.give_up(),
            FloorDiv | Mod => {
                let by_zero = self.is_zero(b);
                self.defer(by_zero);
                (op, a, b)
            }
            Shl => {
                let (one, places) = (self.constant(1), self.within(b, 0, TERM.ilog2().into()));
                let power = self.op(Op::Binary(Shl), one, places);
                return self.int(Mul, a, power);
            }
            Shr => {
                // Nothing changes after the number's length, and a lane cannot shift by its own.
                let length = self.constant((128 - a.magnitude().leading_zeros()).into());
                match self.within(b, 0, i128::MAX) {
                    places if places.hi == 0 => return a,
                    places if places.hi > length.hi => (op, a, self.int(Min, places, length)),
                    places => (op, a, places),
                }
            }
            Bit => (And, self.emit_binary(Shr, a, b), self.constant(1)),
            Pow if a.constant() == Some(2) => {
                let one = self.constant(1);
                return self.emit_binary(Shl, one, b);
            }
            Pow => {
                let bound = a
                    .magnitude()
                    .max(1)
                    .saturating_pow(b.hi.clamp(0, 128) as u32);
                return self.call(Call::Binary(op), a, b, bound);
            }
            Binomial => return self.call(Call::Binary(op), a, b, FACTOR),
            Gcd if a.magnitude().max(b.magnitude()) <= i32::MAX.into() => (op, a, b),
            Gcd | Valuation | Zeckendorf | Div => {
                return self.call(Call::Binary(op), a, b, a.magnitude().max(b.magnitude()));
            }
        };
        self.op(Op::Binary(op), a, b)
    }

    fn root(&mut self, a: Int, d: u64) -> Int {
        let a = self.bounded(a, ESTIMATE / i128::from(d.isqrt() + 1));
        let root = self.op(Op::Root(d), a, a);
        // The check of the estimate needs room for the difference of neighbouring squares.
        self.ranged(root.reg, 0, 2 * root.magnitude() + 3);
        root
    }

    fn less(&mut self, a: Int, b: Int) -> Flag {
        match () {
            () if a.hi < b.lo => Flag::ALL,
            () if a.lo >= b.hi => Flag::NONE,
            () => self.set(Bits::Less(a.reg, b.reg)),
        }
    }

    fn equal(&mut self, a: Int, b: Int) -> Flag {
        match () {
            () if a.hi < b.lo || b.hi < a.lo => Flag::NONE,
            () if a.constant().is_some() && b.constant().is_some() => Flag::ALL,
            () => self.set(Bits::Equal(a.reg, b.reg)),
        }
    }

    fn both(&mut self, a: Flag, b: Flag) -> Flag {
        self.set(Bits::And(a, b))
    }

    fn not(&mut self, flag: Flag) -> Flag {
        self.set(Bits::AndNot(Flag::ALL, flag))
    }

    fn select(&mut self, flag: Flag, a: Int, b: Int) -> Int {
        match flag {
            Flag::ALL => a,
            Flag::NONE => b,
            _ => {
                let select = Integers::Select(flag, a.reg, b.reg);
                self.fill(select, a.lo.min(b.lo), a.hi.max(b.hi))
            }
        }
    }

    fn require(&mut self, flag: Flag) {
        let unmet = self.not(flag);
        self.defer(unmet);
    }

    fn within(&mut self, a: Int, lo: i128, hi: i128) -> Int {
        let outside = self.outside(a, lo, hi);
        self.defer(outside);
        if outside == Flag::ALL {
            return self.constant(lo.max(hi.min(1)));
        }
        self.ranged(a.reg, a.lo.max(lo), a.hi.min(hi))
    }

    fn give_up(&mut self) -> Int {
        self.defer(Flag::ALL);
        self.constant(1)
    }
}

impl Builder {
    fn op(&mut self, op: Op, a: Int, b: Int) -> Int {
        let (lo, hi) = range(op, (a.lo, a.hi), (b.lo, b.hi));
        self.fill(Integers::Op(op, a.reg, b.reg), lo, hi)
    }

    /// The lanes in which `a` is not within `lo..=hi`.
    pub(super) fn outside(&mut self, a: Int, lo: i128, hi: i128) -> Flag {
        if a.hi < lo || hi < a.lo {
            return Flag::ALL;
        }
        let (lo, hi) = (self.constant(lo.max(a.lo)), self.constant(hi.min(a.hi)));
        let (below, above) = (self.less(a, lo), self.less(hi, a));
        self.set(Bits::Or(below, above))
    }

    pub(super) fn bounded(&mut self, a: Int, bound: i128) -> Int {
        self.within(a, -bound, bound)
    }

    pub(super) fn test(&mut self, predicate: Predicate, x: Value) -> Flag {
        let (whole, int) = self.whole(x);
        let passes = if predicate == Predicate::Square {
            let size = self.emit_unary(Unary::Abs, int);
            let root = self.emit_unary(Unary::Isqrt, size);
            let square = self.int(Binary::Mul, root, root);
            self.equal(square, int)
        } else {
            let answer = self.call(Call::Test(predicate), int, int, 1);
            let fails = self.is_zero(answer);
            self.not(fails)
        };
        self.both(whole, passes)
    }

    /// A function computed lane by lane. `bound` is a guess, which is tested.
    fn call(&mut self, call: Call, a: Int, b: Int, bound: i128) -> Int {
        let bound = bound.min(FACTOR);
        let reg = self.fill_once(Integers::Call {
            call,
            operands: [a.reg, b.reg],
            bound: bound as i64,
            active: self.active,
        });
        self.ranged(reg, -bound, bound)
    }
}
