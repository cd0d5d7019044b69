//! The parts of a rule that are not linear.

use crate::formula::{
    Analysis, Binary, Compare, Cond, Expr, Factoring, Fold, Items, Known, Leaf, Loop, Predicate,
    Trend, Unary,
};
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

/// The most turns that the loops within one call may take, so that a sweep can soon be interrupted.
const MOST_TURNS: i64 = 1 << 18;

/// The largest affine parts of a formula, each with its least and greatest value.
struct Inputs<'a> {
    facts: &'a Facts,
    all: Vec<(Affine, i64, i64)>,
    /// The variables of its own loops that are in scope, and how many loops and folds it has.
    own: Vec<usize>,
    loops: i64,
}

impl<'a> Inputs<'a> {
    fn new(facts: &'a Facts) -> Self {
        Self {
            facts,
            all: Vec::new(),
            own: Vec::new(),
            loops: 0,
        }
    }

    /// `expr` in terms of its inputs. `None` if an input has no bound, or it reads a table.
    fn expr(&mut self, expr: &Expr) -> Option<Expr> {
        let is_own = |leaf| matches!(leaf, Leaf::Var(var) if self.own.contains(&var));
        let is_own = !self.own.is_empty() && expr.mentions(&is_own);
        Some(match expr {
            Expr::Const(_) => expr.clone(),
            Expr::Var(_) if is_own => expr.clone(),
            _ if !is_own && let Some(form) = Affine::of(expr) => self.input(&form)?,
            Expr::Fold(fold, items) => {
                self.loops += 1;
                Expr::Fold(*fold, self.items(items)?.into())
            }
            Expr::Unary(op, x) => Expr::unary(*op, self.expr(x)?),
            Expr::Binary(op, x, y) => Expr::binary(*op, self.expr(x)?, self.expr(y)?),
            Expr::If(test, x, y) => Expr::If(
                self.cond(test)?.into(),
                self.expr(x)?.into(),
                self.expr(y)?.into(),
            ),
            Expr::Item(items, index) => {
                Expr::Item(self.items(items)?.into(), self.expr(index)?.into())
            }
            _ => return None,
        })
    }

    fn cond(&mut self, cond: &Cond) -> Option<Cond> {
        Some(match cond {
            Cond::Const(_) => cond.clone(),
            Cond::Compare(op, x, y) => Cond::Compare(*op, self.expr(x)?, self.expr(y)?),
            Cond::Test(predicate, x) => Cond::Test(*predicate, self.expr(x)?),
            Cond::In(x, items) => Cond::In(self.expr(x)?, self.items(items)?),
            Cond::Not(a) => self.cond(a)?.negated(),
            Cond::And(a, b) => self.cond(a)?.and(self.cond(b)?),
            Cond::Or(a, b) => self.cond(a)?.or(self.cond(b)?),
            Cond::Iff(a, b) => Cond::Iff(self.cond(a)?.into(), self.cond(b)?.into()),
            Cond::Any(loops, a) => {
                let (loops, a) = self.inside(loops, |it| it.cond(a))?;
                Cond::Any(loops, a.into())
            }
            Cond::IsP(_) => return None,
        })
    }

    /// The same for some `loops`, and for their `body`.
    fn inside<T>(
        &mut self,
        loops: &[Loop],
        body: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<(Vec<Loop>, T)> {
        let outer = self.own.len();
        let each = |&Loop { var, ref items }: &Loop| {
            let items = self.items(items)?;
            self.own.push(var);
            self.loops += 1;
            Some(Loop { var, items })
        };
        let whole = (loops.iter().map(each).collect::<Option<_>>()?, body(self)?);
        self.own.truncate(outer);
        Some(whole)
    }

    fn items(&mut self, items: &Items) -> Option<Items> {
        match items {
            Items::Range(first, last) => Some(Items::Range(self.expr(first)?, self.expr(last)?)),
            Items::List(list) => list
                .iter()
                .map(|it| self.expr(it))
                .collect::<Option<_>>()
                .map(Items::List),
            Items::Factoring(kind, x) => {
                self.loops += 1;
                Some(Items::Factoring(*kind, self.expr(x)?))
            }
            Items::Each { loops, guard, item } => {
                let body = |it: &mut Self| Some((it.cond(guard)?.into(), it.expr(item)?));
                let (loops, (guard, item)) = self.inside(loops, body)?;
                Some(Items::Each { loops, guard, item })
            }
            _ => None,
        }
    }

    fn input(&mut self, form: &Affine) -> Option<Expr> {
        let (least, most) = self.facts.bounds(form);
        let shift = least?.min(0);
        let input = (form.shifted(-shift)?, least? - shift, most? - shift);
        let place = self
            .all
            .iter()
            .position(|it| *it == input)
            .unwrap_or_else(|| {
                self.all.push(input);
                self.all.len() - 1
            });
        (place < Call::MOST_INPUTS).then(|| match shift {
            0 => Expr::Heap(place),
            _ => Expr::binary(Binary::Add, Expr::Heap(place), Expr::int(shift)),
        })
    }

    fn analysis(&self) -> Analysis {
        (self.all.iter().enumerate()).fold(
            Analysis::default().searching(MOST_TURNS / self.loops.max(1)),
            |analysis, (place, &(_, least, most))| {
                analysis.with(Expr::Heap(place), Known::integers(Some(least), Some(most)))
            },
        )
    }

    /// Linear bounds on the `value` of a product, a quotient and the like, which show that moves descend.
    fn lemmas(&self, formula: &Expr, value: &Affine) -> Option<Vec<Affine>> {
        let input = |operand: &Expr| match operand {
            Expr::Heap(place) => Some(self.all[*place].clone()),
            _ => operand
                .as_i64()
                .filter(|&it| it >= 0)
                .map(|it| (Affine::constant(it), it, it)),
        };
        let (op, x, y) = match formula {
            Expr::Binary(op, x, y) => (*op, x, y),
            // The root r has (r - 1)^2 >= 0.
            Expr::Unary(Unary::Isqrt, x) => {
                return Some(vec![input(x)?.0.plus(-2, value)?.shifted(1)?]);
            }
            Expr::Unary(Unary::Bits | Unary::Popcount, x) => {
                return Some(vec![input(x)?.0.plus(-1, value)?]);
            }
            _ => return None,
        };
        let (unit, times) = if input(x).is_some() { (x, y) } else { (y, x) };
        if op == Binary::Mul && input(times).is_none() {
            // As in `2 ** j * y`.
            let least = self.analysis().of(times).least?.floor().ok()?.as_i64()?;
            return Some(vec![value.plus(least.checked_neg()?, &input(unit)?.0)?]);
        }
        let ((x, low_x, _), (y, low_y, _)) = (input(x)?, input(y)?);
        let (below_x, below_y) = (x.plus(-1, value)?, y.plus(-1, value)?);
        Some(match op {
            // From (x - low_x) (y - low_y) >= 0.
            Binary::Mul => vec![
                value
                    .plus(-low_y, &x)?
                    .plus(-low_x, &y)?
                    .shifted(low_x.checked_mul(low_y)?)?,
            ],
            Binary::FloorDiv => vec![x.plus(-low_y, value)?],
            Binary::Mod => vec![below_x, below_y.shifted(-1)?],
            Binary::And => vec![below_x, below_y],
            Binary::Xor | Binary::Or => vec![below_x.plus(1, &y)?],
            Binary::Shr => vec![below_x],
            Binary::Gcd => [(below_x, low_x), (below_y, low_y)]
                .into_iter()
                .filter(|it| it.1 > 0)
                .map(|it| it.0)
                .collect(),
            _ => return None,
        })
    }

    fn call(self, function: Function) -> Option<Call> {
        let mut needs = Vec::new();
        for (form, least, most) in &self.all {
            needs.extend([form.shifted(-least)?, form.times(-1)?.shifted(*most)?]);
        }
        Some(Call {
            function,
            searches: self.loops > 0,
            inputs: self.all.into_iter().map(|(form, ..)| form).collect(),
            trends: Vec::new(),
            needs,
            lemmas: Vec::new(),
        })
    }
}
