//! How hard a term is to read. Of the terms that fit, the cheapest should be the one a paper prints.

use super::term::{Line, Op, Term, Unary};

impl Term {
    /// A heap costs 2, and so does a plus sign.
    pub(super) fn cost(&self) -> u32 {
        match self {
            Self::Int(0 | 1) | Self::Truth(_) => 1,
            Self::Int(value) => 2 + value.unsigned_abs().ilog2() / 3,
            Self::Heap(_) | Self::Var => 2,
            Self::Unary(op, a) => of_function(*op, a) + a.cost(),
            Self::Binary(op, a, b) => of_op(*op) + oddity(*op, a, b) + a.cost() + b.cost(),
            Self::Floor(line, t) => of_line(*line) + 20 * u32::from(t.is_residue()) + t.cost(),
            Self::If(parts) => of_choice(&parts[0]) + parts.iter().map(Self::cost).sum::<u32>(),
            Self::Item(list, index) => 5 + of_list(list, index),
            Self::In(terms, list) => {
                of_list(list, &terms[0]) + terms[1..].iter().map(Self::cost).sum::<u32>()
            }
            Self::Fold(_, _, body) if **body == Self::Var => 3,
            Self::Fold(_, _, body) if matches!(**body, Self::If(_)) => body.cost(),
            Self::Fold(_, _, body) | Self::Pairs(_, body) | Self::Rotations(_, body) => {
                4 + body.cost()
            }
            Self::Coins(body) => 14 + body.cost(),
            Self::Columns(..) => 14,
            Self::Named(_, term) if matches!(**term, Self::Item(..)) => term.cost(),
            Self::Named(..) | Self::Sorted(..) => 4,
        }
    }

    fn is_residue(&self) -> bool {
        matches!(self, Self::Binary(Op::Mod, ..))
    }

    fn is_bitwise(&self) -> bool {
        use Op::{BitAnd, BitOr, Xor};
        matches!(
            self,
            Self::Binary(Xor | BitAnd | BitOr, ..) | Self::Fold(Xor | BitOr, ..)
        )
    }

    /// Whether a remainder is taken anywhere in its arithmetic.
    pub(super) fn has_residue(&self) -> bool {
        match self {
            Self::Binary(_, a, b) => self.is_residue() || a.has_residue() || b.has_residue(),
            Self::Unary(_, a) => a.has_residue(),
            _ => false,
        }
    }
}

fn of_op(op: Op) -> u32 {
    match op {
        Op::Eq | Op::Lt | Op::Le | Op::And => 1,
        Op::Add | Op::Sub | Op::Mul | Op::Mod | Op::Div | Op::Ne | Op::Or => 2,
        Op::Xor | Op::Min | Op::Max => 3,
        Op::BitAnd | Op::BitOr | Op::Shr => 5,
        Op::Gcd => 9,
    }
}

/// The price of a trick: an operation on things that it is not meant for, which happens to be right.
fn oddity(op: Op, a: &Term, b: &Term) -> u32 {
    use Op::{Add, BitAnd, BitOr, Div, Le, Lt, Max, Min, Mod, Mul, Sub, Xor};
    let is_constant = |term: &Term| matches!(term, Term::Int(_));
    let has_constant = is_constant(a) || is_constant(b);
    let mixes = a.is_bitwise() || b.is_bitwise();
    let is_sum_of_residues =
        matches!(a, Term::Binary(Add, a, b) if a.is_residue() && b.is_residue());
    let tricks = [
        (
            7,
            op == Op::Eq && !has_constant && a.is_residue() != b.is_residue(),
        ),
        (
            7,
            op == Mul && !has_constant || matches!(op, Div | Mod) && !is_constant(b),
        ),
        (7, op == Op::Eq && *b == Term::Int(0) && is_sum_of_residues),
        (2, mixes && matches!(op, Add | Sub) && has_constant),
        (8, mixes && matches!(op, Add | Sub | Mul) && !has_constant),
        (8, mixes && matches!(op, Div | Mod | Min | Max | Lt | Le)),
        (7, matches!(op, Xor | BitAnd | BitOr) && has_constant),
        (
            7,
            matches!(op, Div | Mod) && a.has_residue() && !a.is_residue(),
        ),
        (
            3,
            matches!(op, Div | Mod | Min | Max) && (a.is_residue() || b.is_residue()),
        ),
        (
            7,
            matches!(op, Lt | Le) && !has_constant && (a.has_residue() || b.has_residue()),
        ),
    ];
    tricks
        .into_iter()
        .map(|(price, is_played)| price * u32::from(is_played))
        .sum()
}

/// Cases that part at some distance from the diagonal seldom have a reason to.
fn of_choice(test: &Term) -> u32 {
    match test {
        Term::Binary(Op::Le, a, _) if matches!(**a, Term::Unary(Unary::Abs, _)) => 16,
        _ => 2,
    }
}

fn of_function(op: Unary, a: &Term) -> u32 {
    match op {
        Unary::Abs => 1,
        _ if a.has_residue() => 25,
        Unary::Bits | Unary::Valuation(_) | Unary::Power => 5,
        Unary::Square | Unary::LowBit | Unary::Zeckendorf => 6,
        Unary::Popcount | Unary::Isqrt => 7,
    }
}

fn of_line(line: Line) -> u32 {
    let parts = [
        line.p != 0,
        line.q != 1,
        line.c != 1,
        line.r != 0,
        line.w != 1,
    ];
    match line {
        Line::PHI => 6,
        _ => 7 + 2 * parts.map(u32::from).iter().sum::<u32>(),
    }
}

/// A table with several axes is hard to read once it is laid out flat.
fn of_list(list: &[i64], index: &Term) -> u32 {
    let is_flat = matches!(index, Term::Binary(Op::Add, ..));
    1 + 2 * list.len() as u32 + index.cost() + 25 * u32::from(is_flat)
}
