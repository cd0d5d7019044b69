//! Any condition that has a value, as a region over heaps, variables and atoms.

use super::Atoms;
use crate::formula::simplify::Simplifier;
use crate::formula::{Analysis, Binary, Compare, Cond, Expr, Items, Known, Leaf, Unary};
use crate::shape::region::Reader;
use crate::shape::{Affine, Region, Term};

/// How far from its least value a variable is searched for the place where a comparison turns.
const FURTHEST_TURN: i64 = 1 << 40;
/// So many parts of a linear condition are read in the time of one step.
const READ_PER_STEP: usize = 32;

pub(super) struct Lineariser<'a> {
    pub atoms: &'a mut Atoms,
    pub analysis: &'a Analysis,
    /// The limits that the move is known to have so far.
    pub limits: &'a [Affine],
    /// Each product, `min`, `max` or `iff` multiplies the work, so it is rationed.
    pub steps_left: usize,
}

impl Lineariser<'_> {
    /// Where `cond` has the value `truth`.
    pub(super) fn region(&mut self, cond: &Cond, truth: bool) -> Option<Region> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        if let Some(region) = self.read(cond, truth) {
            return Some(region);
        }
        let compare = |op, x: &Expr, y: &Expr| Cond::Compare(op, x.clone(), y.clone());
        let plainer = match cond {
            Cond::Not(a) => return self.region(a, !truth),
            Cond::And(a, b) | Cond::Or(a, b) => {
                let parts = vec![self.region(a, truth)?, self.region(b, truth)?];
                return Some(Region::joined(
                    matches!(cond, Cond::And(..)) == truth,
                    parts,
                ));
            }
            Cond::Iff(a, b) => either((**a).clone(), (**b).clone(), (**b).clone().negated()),
            Cond::In(x, Items::Range(first, last)) if self.analysis.of(x).is_integer() => {
                compare(Compare::Ge, x, first).and(compare(Compare::Le, x, last))
            }
            Cond::In(x, Items::List(list)) => {
                Cond::any(list.iter().map(|it| compare(Compare::Eq, x, it)).collect())
            }
            Cond::Compare(op, x, y) if let Some(signs) = self.signs(*op, x, y) => signs,
            // As two cases it would be worked out twice at each turn.
            Cond::Compare(op @ (Compare::Eq | Compare::Ne), x, y)
                if (*op == Compare::Ne) == truth
                    && cond.mentions(&Leaf::is_var)
                    && cond.mentions(&Leaf::is_heap)
                    && self.is_erratic(&less(x, y)) =>
            {
                let [x, y] = [x, y].map(|it| self.analysis.normal(it));
                let differ = Cond::Compare(Compare::Ne, x, y);
                return self.atoms.flag(&differ, true).map(Region::Half);
            }
            Cond::Compare(Compare::Eq, x, y) => {
                compare(Compare::Ge, x, y).and(compare(Compare::Le, x, y))
            }
            Cond::Compare(Compare::Ne, x, y) => compare(Compare::Eq, x, y).negated(),
            Cond::Compare(Compare::Ge, x, y) => return self.natural(&less(x, y), truth),
            Cond::Compare(Compare::Le, x, y) => return self.natural(&less(y, x), truth),
            Cond::Compare(Compare::Lt, x, y) => return self.natural(&less(x, y), !truth),
            Cond::Compare(Compare::Gt, x, y) => return self.natural(&less(y, x), !truth),
            Cond::Test(predicate, x) => {
                let test = Cond::Test(*predicate, self.analysis.normal(x));
                return self.atoms.flag(&test, truth).map(Region::Half);
            }
            _ => return self.atoms.flag(cond, truth).map(Region::Half),
        };
        self.region(&plainer, truth)
    }

    /// The same if it is linear as it stands. A long try, as at a sum of many `if`s, is paid for.
    fn read(&mut self, cond: &Cond, truth: bool) -> Option<Region> {
        let mut reader = Reader::new();
        let region = reader.cond(cond, truth);
        self.steps_left = (self.steps_left).saturating_sub(reader.steps_taken() / READ_PER_STEP);
        region
    }

    /// Whether `gap` may have either sign, and has a term that jumps about, such as a gcd.
    fn is_erratic(&self, gap: &Expr) -> bool {
        use Binary::{And, Gcd, Or, Xor};
        let (known, terms) = (self.analysis.of(gap), self.analysis.polynomial(gap).0);
        let jumps = |it: &Expr| {
            matches!(
                it,
                Expr::Binary(Gcd | And | Or | Xor, ..) | Expr::Unary(Unary::Popcount, _)
            )
        };
        !known.at_least(0) && !known.at_most(0) && terms.iter().flat_map(|it| &it.1).any(jumps)
    }

    /// Where `excess >= 0` has the value `truth`.
    fn natural(&mut self, excess: &Expr, truth: bool) -> Option<Region> {
        let (sum, _) = self.analysis.polynomial(excess).cleared()?;
        if let Some((test, yes, no)) = branches(&sum.to_expr()) {
            let op = if truth { Compare::Ge } else { Compare::Lt };
            let [yes, no] = [yes, no].map(|it| Cond::Compare(op, it, Expr::int(0)));
            return self.region(&either(test, yes, no), true);
        }
        let sum = self.analysis.floor(sum)?;
        let cond = Cond::Compare(Compare::Ge, sum.to_expr(), Expr::int(0));
        (self.read(&cond, truth))
            .or_else(|| self.read(&self.solved(&cond)?, truth))
            .or_else(|| {
                let half = Region::Half(self.atoms.form(&sum)?.tightened());
                if truth { Some(half) } else { half.complement() }
            })
    }

    /// A comparison of a product with zero, as a condition on the signs of its factors.
    fn signs(&self, op: Compare, x: &Expr, y: &Expr) -> Option<Cond> {
        let is_integer = |it| self.analysis.of(it).is_integer();
        let (op, product) = match (op, x.as_i64(), y.as_i64()) {
            (_, _, Some(0)) => (op, x.clone()),
            (Compare::Ge, _, Some(1)) if is_integer(x) => (Compare::Gt, x.clone()),
            (Compare::Lt, _, Some(1)) if is_integer(x) => (Compare::Le, x.clone()),
            (_, Some(_), None) => return self.signs(op.mirrored(), y, x),
            _ => (op, less(x, y)),
        };
        let factors = self.factors(&product);
        let varying = factors.iter().filter(|it| !matches!(it, Expr::Const(_)));
        (varying.count() > 1).then_some(())?;
        let each = |op| (factors.iter()).map(move |it| Cond::Compare(op, it.clone(), Expr::int(0)));
        let zero = Cond::any(each(Compare::Eq).collect());
        let positive = each(Compare::Gt).reduce(|a, b| Cond::Iff(a.into(), b.into()))?;
        let holds = |sign: i64| Cond::Const(op.holds(sign.cmp(&0)));
        Some(match op {
            Compare::Eq => zero,
            Compare::Ne => zero.negated(),
            _ => either(zero, holds(0), either(positive, holds(1), holds(-1))),
        })
    }

    /// Formulas whose product has the sign of `expr`.
    fn factors(&self, expr: &Expr) -> Vec<Expr> {
        match expr {
            Expr::Binary(Binary::Mul, x, y) => [self.factors(x), self.factors(y)].concat(),
            Expr::Binary(Binary::Pow, x, y) if let Some(times @ 1..) = y.as_i64() => {
                vec![self.factors(x); 2 - times as usize % 2].concat()
            }
            _ => self.analysis.polynomial(expr).factored(),
        }
    }

    /// A condition that turns just once as its one variable rises, such as `k * k > 50`, as a bound.
    fn solved(&self, cond: &Cond) -> Option<Cond> {
        let mut terms = self.limits.iter().flat_map(Affine::terms);
        let var = terms.find_map(|(term, _)| match term {
            Term::Var(var) if !cond.mentions(&|leaf| leaf != Leaf::Var(var)) => Some(var),
            _ => None,
        })?;
        let facts = self.atoms.with_facts(self.limits.to_vec());
        let least = facts.bounds(&Affine::term(Term::Var(var))).0?;
        let analysis = Analysis::default().with(Expr::Var(var), Known::integers(Some(least), None));
        let trend = analysis.trend_of_truth(cond, Leaf::Var(var));
        (trend.never_falls || trend.never_rises).then_some(())?;
        let has_turned = |value| match Simplifier::default().with(var, Expr::int(value)).cond(cond)
        {
            Cond::Const(truth) => Some(truth == trend.never_falls),
            _ => None,
        };
        let (mut before, mut after) = (least - 1, least);
        while !has_turned(after)? {
            (before, after) = (after, 2 * after - least + 1);
            (after - least < FURTHEST_TURN).then_some(())?;
        }
        while before + 1 < after {
            let middle = before + (after - before) / 2;
            *(if has_turned(middle)? {
                &mut after
            } else {
                &mut before
            }) = middle;
        }
        let op = if trend.never_falls {
            Compare::Ge
        } else {
            Compare::Lt
        };
        Some(Cond::Compare(op, Expr::Var(var), Expr::int(after)))
    }
}

pub(super) fn less(x: &Expr, y: &Expr) -> Expr {
    Expr::binary(Binary::Sub, x.clone(), y.clone())
}

fn either(test: Cond, yes: Cond, no: Cond) -> Cond {
    test.clone().and(yes).or(test.negated().and(no))
}

/// The test of the first `min`, `max`, `abs` or `if` in `expr`, and `expr` where it holds and where not.
pub(super) fn branches(expr: &Expr) -> Option<(Cond, Expr, Expr)> {
    let choice = |op, x: &Expr, y: &Expr, other: Expr| {
        let test = Cond::Compare(op, x.clone(), y.clone());
        // As one atom, the least of two curves in the variables keeps its trend.
        let is_useful = test.mentions(&Leaf::is_heap) || Region::of(&test).is_some();
        is_useful.then(|| (test, x.clone(), other))
    };
    let inside = |part, whole: &dyn Fn(Expr) -> Expr| {
        branches(part).map(|(test, yes, no)| (test, whole(yes), whole(no)))
    };
    match expr {
        Expr::If(test, yes, no) => Some(((**test).clone(), (**yes).clone(), (**no).clone())),
        Expr::Binary(Binary::Min, x, y) => choice(Compare::Le, x, y, (**y).clone()),
        Expr::Binary(Binary::Max, x, y) => choice(Compare::Ge, x, y, (**y).clone()),
        Expr::Unary(Unary::Abs, x) => choice(
            Compare::Ge,
            x,
            &Expr::int(0),
            Expr::Unary(Unary::Neg, x.clone()),
        ),
        // Inside another function, a branch could have no value where it is not taken.
        Expr::Unary(op @ (Unary::Neg | Unary::Floor | Unary::Ceil), x) => {
            inside(x, &|x| Expr::unary(*op, x))
        }
        Expr::Binary(op @ (Binary::Add | Binary::Sub | Binary::Mul), x, y) => {
            inside(x, &|x| Expr::binary(*op, x, (**y).clone()))
                .or_else(|| inside(y, &|y| Expr::binary(*op, (**x).clone(), y)))
        }
        Expr::Binary(op @ (Binary::Div | Binary::FloorDiv), x, y) if y.as_i64().is_some() => {
            inside(x, &|x| Expr::binary(*op, x, (**y).clone()))
        }
        _ => None,
    }
}
