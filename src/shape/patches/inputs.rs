//! Rewrites a formula in terms of its affine parts, which become the inputs of a call.

use super::{Call, Function};
use crate::formula::{Analysis, Binary, Cond, Expr, Items, Known, Leaf, Loop, Unary};
use crate::shape::{Affine, Facts};

/// The most turns that the loops within one call may take, so that a sweep can soon be interrupted.
const MOST_TURNS: i64 = 1 << 18;

/// The largest affine parts of a formula, each with its least and greatest value.
pub(super) struct Inputs<'a> {
    facts: &'a Facts,
    pub all: Vec<(Affine, i64, i64)>,
    /// The variables of its own loops that are in scope, and how many loops and folds it has.
    own: Vec<usize>,
    loops: i64,
}

impl<'a> Inputs<'a> {
    pub fn new(facts: &'a Facts) -> Self {
        Self {
            facts,
            all: Vec::new(),
            own: Vec::new(),
            loops: 0,
        }
    }

    /// `expr` in terms of its inputs. `None` if an input has no bound, or it reads a table.
    pub fn expr(&mut self, expr: &Expr) -> Option<Expr> {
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

    pub fn cond(&mut self, cond: &Cond) -> Option<Cond> {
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

    pub fn analysis(&self) -> Analysis {
        (self.all.iter().enumerate()).fold(
            Analysis::default().searching(MOST_TURNS / self.loops.max(1)),
            |analysis, (place, &(_, least, most))| {
                analysis.with(Expr::Heap(place), Known::integers(Some(least), Some(most)))
            },
        )
    }

    /// Linear bounds on the `value` of a product, a quotient and the like, which show that moves descend.
    pub fn lemmas(&self, formula: &Expr, value: &Affine) -> Option<Vec<Affine>> {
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

    pub fn call(self, function: Function) -> Option<Call> {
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
