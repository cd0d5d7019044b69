//! The parts of a rule that are not linear.

use super::inputs::Inputs;
use crate::formula::{Binary, Compare, Cond, Expr, Factoring, Fold, Items, Leaf, Predicate, Trend};
use crate::shape::{Affine, Facts, Term};

/// A formula of some affine forms. It has a value wherever its `needs` are at least 0.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub function: Function,
    /// Natural numbers, which the formula reads as its heaps.
    pub inputs: Vec<Affine>,
    /// Whether it has loops of its own.
    pub searches: bool,
    /// Which way a value moves as each input rises.
    pub(super) trends: Vec<Trend>,
    pub(super) needs: Vec<Affine>,
    /// Forms in the inputs and the value that are then at least 0.
    pub(super) lemmas: Vec<Affine>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    /// The variable is this integer.
    Value(Term, Expr),
    /// This must hold.
    Test(Cond),
    /// Whether the second input must divide the first, or must not.
    Divides(bool),
    /// Whether the two inputs must be coprime, or must not.
    Coprime(bool),
    /// Whether the input must be prime, or must not.
    Prime(bool),
}

impl Call {
    pub(crate) const MOST_INPUTS: usize = 16;

    /// The call that sets `var` to `expr`, if `facts` show that to be a bounded integer.
    pub(super) fn value(var: Term, expr: &Expr, facts: &Facts) -> Option<Self> {
        let mut inputs = Inputs::new(facts);
        let formula = inputs.expr(expr)?;
        let (analysis, value) = (inputs.analysis(), Affine::term(var));
        let known = analysis.clone().by_branches(&formula).of(&formula);
        (known.is_total() && known.is_integer()).then_some(())?;
        let end = |end: Option<crate::math::Number>| end?.floor().ok()?.as_i64();
        let (least, most) = (end(known.least)?, end(known.most)?);
        let mut lemmas = vec![
            value.shifted(least.checked_neg()?)?,
            value.times(-1)?.shifted(most)?,
        ];
        lemmas.extend(inputs.lemmas(&formula, &value).into_iter().flatten());
        let trend = |input| analysis.trend(&formula, Leaf::Heap(input));
        let trends = (0..inputs.all.len()).map(trend).collect();
        Some(Self {
            lemmas,
            trends,
            ..inputs.call(Function::Value(var, formula))?
        })
    }

    /// The call that demands `truth` of `cond`, if `facts` show that it is never an error.
    pub(super) fn test(cond: &Cond, truth: bool, facts: &Facts) -> Option<Self> {
        let mut inputs = Inputs::new(facts);
        let test = inputs.cond(cond)?;
        inputs
            .analysis()
            .by_branches_of(&test)
            .is_total(&test)
            .then_some(())?;
        let function = about_factors(
            &test,
            truth,
            inputs.all.iter().any(|&(_, least, _)| least > 0),
        );
        inputs.call(
            function.unwrap_or_else(|| Function::Test(if truth { test } else { test.negated() })),
        )
    }

    /// The test that passes where this one fails.
    pub(super) fn negated(&self) -> Option<Self> {
        let function = match &self.function {
            Function::Value(..) => return None,
            Function::Test(test) => Function::Test(test.clone().negated()),
            Function::Divides(truth) => Function::Divides(!truth),
            Function::Coprime(truth) => Function::Coprime(!truth),
            Function::Prime(truth) => Function::Prime(!truth),
        };
        Some(Self {
            function,
            ..self.clone()
        })
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        (&self.function, &self.inputs) == (&other.function, &other.inputs)
    }

    /// The same, but the operands of a sum, a gcd and the like may have changed places.
    pub(super) fn is_alike(&self, other: &Self) -> bool {
        let inputs = [&self.inputs[..], &other.inputs];
        match (&self.function, &other.function) {
            _ if self.is_same(other) => true,
            (Function::Value(var, x), Function::Value(same, y)) => {
                var == same && are_alike(inputs, x, y)
            }
            (
                Function::Test(Cond::Compare(op, a, b)),
                Function::Test(Cond::Compare(same, c, d)),
            ) => {
                let both = |c, d| are_alike(inputs, a, c) && are_alike(inputs, b, d);
                op == same && both(c, d) || op.mirrored() == *same && both(d, c)
            }
            (Function::Coprime(truth), Function::Coprime(same)) => {
                truth == same && inputs[0].iter().eq(inputs[1].iter().rev())
            }
            _ => false,
        }
    }

    pub(super) fn result(&self) -> Option<Term> {
        match self.function {
            Function::Value(var, _) => Some(var),
            _ => None,
        }
    }

    /// Its two inputs, if its value is their product.
    pub(crate) fn factors(&self) -> Option<&[Affine; 2]> {
        let Function::Value(_, Expr::Binary(Binary::Mul, x, y)) = &self.function else {
            return None;
        };
        ((&**x, &**y) == (&Expr::Heap(0), &Expr::Heap(1))).then(|| self.inputs.first_chunk())?
    }

    pub(crate) fn reads(&self, term: Term) -> bool {
        self.inputs.iter().any(|input| input.coefficient(term) != 0)
    }

    /// Whether it reads a variable, and not the position alone.
    pub(super) fn turns(&self) -> bool {
        self.inputs.iter().any(Affine::has_vars)
    }

    /// Whether its value never falls as `term` rises.
    pub(super) fn rises_with(&self, term: Term) -> bool {
        self.keeps_to(term, 1)
    }

    /// The same for its value times a `sign`.
    fn keeps_to(&self, term: Term, sign: i64) -> bool {
        (self.inputs.iter().zip(&self.trends)).all(|(input, trend)| {
            match sign * input.coefficient(term) {
                0 => true,
                1.. => trend.never_falls,
                _ => trend.never_rises,
            }
        })
    }

    /// Whether it reads `term`, and its value never falls as that rises, or else never rises.
    pub(crate) fn moves_with(&self, term: Term) -> bool {
        self.reads(term) && (self.keeps_to(term, 1) || self.keeps_to(term, -1))
    }

    /// Whether the loops change one input at most, and its value moves one way with that.
    pub(super) fn is_orderly(&self) -> bool {
        let mut changed =
            (self.inputs.iter().zip(&self.trends)).filter(|(input, _)| input.has_vars());
        changed
            .next()
            .is_none_or(|(_, trend)| trend.never_falls || trend.never_rises)
            && changed.next().is_none()
    }

    /// The greatest value of each input.
    pub(crate) fn most(&self) -> impl Iterator<Item = i64> {
        (self.needs.chunks(2).zip(&self.inputs))
            .map(|(needs, input)| needs[1].constant + input.constant)
    }

    /// The greatest input, if it is the factors of one that decide the call.
    pub(crate) fn most_factored(&self) -> Option<i64> {
        self.most().max().filter(|_| match self.function {
            Function::Value(..) => self.fold_of_primes().is_some(),
            Function::Test(_) => false,
            _ => true,
        })
    }

    /// The operator, if its value is the least or the greatest prime factor of its input.
    pub(crate) fn fold_of_primes(&self) -> Option<Fold> {
        let Function::Value(_, Expr::Fold(fold @ (Fold::Min | Fold::Max), items)) = &self.function
        else {
            return None;
        };
        (**items == Items::Factoring(Factoring::Primes, Expr::Heap(0))).then_some(*fold)
    }

    pub(super) fn forms(&mut self) -> impl Iterator<Item = &mut Affine> {
        self.inputs
            .iter_mut()
            .chain(&mut self.needs)
            .chain(&mut self.lemmas)
    }
}

/// Whether two formulas, each of its own `inputs`, differ only in the order of operands that commute.
fn are_alike(inputs: [&[Affine]; 2], x: &Expr, y: &Expr) -> bool {
    use Binary::{Add, And, Gcd, Max, Min, Mul, Or, Xor};
    match (x, y) {
        (Expr::Const(_), _) => x == y,
        (Expr::Heap(a), Expr::Heap(b)) => inputs[0][*a] == inputs[1][*b],
        (Expr::Unary(op, a), Expr::Unary(same, b)) => op == same && are_alike(inputs, a, b),
        (Expr::Binary(op, a, b), Expr::Binary(same, c, d)) if op == same => {
            let both = |c, d| are_alike(inputs, a, c) && are_alike(inputs, b, d);
            both(c, d) || matches!(op, Add | And | Gcd | Max | Min | Mul | Or | Xor) && both(d, c)
        }
        _ => false,
    }
}

/// What `test` having the value `truth` says of the factors of the first two inputs, if anything.
fn about_factors(test: &Cond, truth: bool, some_positive: bool) -> Option<Function> {
    let Cond::Compare(op, left, right) = test else {
        return (*test == Cond::Test(Predicate::Prime, Expr::Heap(0)))
            .then_some(Function::Prime(truth));
    };
    let flipped = matches!(left, Expr::Const(_));
    let (Expr::Binary(function, x, y), constant) = (if flipped {
        (right, left)
    } else {
        (left, right)
    }) else {
        return None;
    };
    ((&**x, &**y) == (&Expr::Heap(0), &Expr::Heap(1))).then_some(())?;
    let constant = constant.as_i64().filter(|it| (0..=2).contains(it))?;
    let holds = |value: i64| {
        truth
            == Compare::holds(
                *op,
                if flipped {
                    constant.cmp(&value)
                } else {
                    value.cmp(&constant)
                },
            )
    };
    // It must set one value apart from all others that can occur. No constant is above 2.
    let apart = |least: i64, one| {
        (least..=3)
            .all(|other| other == one || holds(other) != holds(one))
            .then(|| holds(one))
    };
    match function {
        Binary::Mod => apart(0, 0).map(Function::Divides),
        Binary::Gcd => apart(some_positive.into(), 1).map(Function::Coprime),
        _ => None,
    }
}
