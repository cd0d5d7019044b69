//! What a formula's form alone shows: its range, whether it is an integer, whether it always has a
//! value, which way it moves with a heap or a variable, and what it reads.
//!
//! Every answer errs on the safe side: a bound may be loose, and "yes" is said only when proved.

mod branches;
mod growth;
mod known;
mod mentions;
mod searches;
#[cfg(test)]
mod tests;
mod trend;

pub(crate) use growth::Growth;
pub(crate) use known::Known;
pub(crate) use mentions::Leaf;
pub(crate) use trend::Trend;

use super::simplify::listed;
use super::{Binary, Cond, Expr, Fold, Items, Loop, Predicate, Unary};

/// Analyses formulas, given what is known of some heaps, variables or larger parts.
///
/// Unless told more, it takes a heap for any natural number and a variable for anything.
#[derive(Clone, Debug, Default)]
pub(crate) struct Analysis {
    parts: Vec<(Expr, Known)>,
    /// As [`Self::searching`].
    turns: i64,
}

impl Analysis {
    /// For the positions whose coordinates are at most these.
    pub(crate) fn up_to(max: impl IntoIterator<Item = i64>) -> Self {
        let heap = |(heap, max)| (Expr::Heap(heap), Known::integers(Some(0), Some(max)));
        Self {
            parts: max.into_iter().enumerate().map(heap).collect(),
            turns: 0,
        }
    }

    /// For these variables, each of which may be any integer.
    pub(crate) fn of_integers(vars: impl IntoIterator<Item = usize>) -> Self {
        let var = |var| (Expr::Var(var), Known::integers(None, None));
        Self {
            parts: vars.into_iter().map(var).collect(),
            turns: 0,
        }
    }

    /// Takes this to be known of `part`, in place of whatever was.
    pub(crate) fn with(mut self, part: Expr, known: Known) -> Self {
        self.parts.push((part, known));
        self
    }

    /// For the body of these loops.
    pub(crate) fn inside(&self, loops: &[Loop]) -> Self {
        loops.iter().fold(self.clone(), |outer, each| {
            let known = outer.item(&each.items).stored();
            outer.with(Expr::Var(each.var), known)
        })
    }

    pub(crate) fn of(&self, expr: &Expr) -> Known {
        match expr {
            _ if let Some((_, known)) = self.parts.iter().rfind(|(part, _)| part == expr) => {
                known.clone()
            }
            Expr::Const(value) => Known::exactly(value),
            Expr::Heap(_) => Known::integers(Some(0), None),
            Expr::Var(_) | Expr::Term(..) => Known::default(),
            Expr::Grundy(_) | Expr::Stored(..) => Known::integers(Some(0), None).total_if(false),
            Expr::Unary(op, x) => self.of(x).unary(*op),
            Expr::Binary(Binary::Mul, x, y) if x == y => {
                self.of(x).binary(Binary::Pow, &self.of(&Expr::int(2)))
            }
            Expr::Binary(op, x, y) => self.of(x).binary(*op, &self.of(y)),
            Expr::If(test, x, y) => self.of(x).or(&self.of(y)).needing(&self.truth(test)),
            Expr::Run(automaton, arguments) => {
                let output = Known::integers(Some(0), Some(automaton.largest_output().into()));
                let arguments = arguments.iter().map(|x| self.of(x));
                arguments.fold(output, |output, x| {
                    output.total_if(x.is_integer() && x.at_least(0)).needing(&x)
                })
            }
            Expr::Item(items, index) => {
                let index = self.of(index);
                let len = length(items).unwrap_or(0) as i64;
                let inside = index.is_integer() && index.at_least(1) && index.at_most(len);
                self.item(items).total_if(inside).needing(&index)
            }
            Expr::Fold(fold, items) => self.fold(*fold, items),
            Expr::Mex(items) => {
                let len = length(items).map(|len| len as i64);
                let mex = Known::integers(Some(0), len).total_if(len.is_some());
                mex.needing(&self.item(items))
            }
        }
    }

    /// What is known of every item. It is total if the formulas that give them are.
    pub(crate) fn item(&self, items: &Items) -> Known {
        match items {
            Items::Range(first, last) => self.of(first).range(&self.of(last)),
            Items::Open { start, .. } => self.of(start).range(&Known::integers(None, None)),
            Items::Each { loops, guard, item } if let Some(inner) = self.searched(loops) => {
                inner.of(item).needing(&inner.truth(guard))
            }
            Items::Each { loops, item, .. } => self.inside(loops).of(item).total_if(false),
            Items::Factoring(_, x) => {
                let size = self.of(x).unary(Unary::Abs);
                let factor = self.of(&Expr::int(1)).range(&size);
                if size.at_most(i64::MAX) {
                    factor
                } else {
                    factor.oversize()
                }
            }
            // Nothing was said of one of these, and there may be millions.
            Items::Heaps(heaps) if heaps.len() > self.parts.len() => Known::integers(Some(0), None),
            Items::List(_) | Items::Heaps(_) => {
                let list = listed(items, usize::MAX).unwrap_or_default();
                let each = list.iter().map(|item| self.of(item));
                // Anything is true of no items.
                let none = || Known::integers(Some(1), Some(1));
                each.reduce(|a, b| a.or(&b)).unwrap_or_else(none)
            }
        }
    }

    fn fold(&self, fold: Fold, items: &Items) -> Known {
        let (item, len) = (self.item(items), self.most_items(items));
        let count = Known::integers(Some(0), len);
        let zero = Known::integers(Some(0), Some(0));
        let is_sure = match fold {
            // The denominators of many fractions would multiply.
            Fold::Sum if self.turns > 0 => item.is_integer(),
            _ => self.has_some(items),
        };
        let known = match fold {
            Fold::Min | Fold::Max => item,
            // Where there are no items, their bounds may say anything.
            Fold::Sum => item.or(&zero).binary(Binary::Mul, &count),
            Fold::Product => {
                let mut product = Known::default();
                if item.is_integer() {
                    product = Known::integers(item.at_least(0).then_some(0), None);
                }
                product.total_if(false)
            }
            Fold::Xor | Fold::Or | Fold::Gcd => {
                let item = item.or(&zero);
                item.binary(fold.op(), &item)
            }
        };
        known.total_if(len.is_some() && is_sure)
    }

    /// Whether the condition is true or false, and never an error.
    pub(crate) fn is_total(&self, cond: &Cond) -> bool {
        self.truth(cond).is_total()
    }

    /// Something that has a value just where the condition does.
    fn truth(&self, cond: &Cond) -> Known {
        let gap = |x: &Expr, y: Known| self.of(x).binary(Binary::Sub, &y);
        let plain = || Known::integers(Some(0), Some(1));
        match cond {
            Cond::Const(_) => plain(),
            Cond::Compare(_, x, y) => gap(x, self.of(y)),
            Cond::Test(predicate, x) => match self.of(x) {
                x if *predicate == Predicate::Prime && !x.at_most(i64::MAX) => x.oversize(),
                x => x,
            },
            Cond::In(x, Items::Range(first, last)) => {
                gap(x, self.of(first)).needing(&gap(x, self.of(last)))
            }
            Cond::In(x, items) => gap(x, self.item(items)),
            Cond::Not(a) => self.truth(a),
            Cond::And(a, b) | Cond::Or(a, b) | Cond::Iff(a, b) => {
                self.truth(a).needing(&self.truth(b))
            }
            Cond::Any(loops, a) if let Some(inner) = self.searched(loops) => inner.truth(a),
            Cond::IsP(_) | Cond::Any(..) => plain().total_if(false),
        }
    }
}

/// How many items a list or an array has. Other items may be too many for the evaluator.
fn length(items: &Items) -> Option<usize> {
    match items {
        Items::List(list) => Some(list.len()),
        Items::Heaps(heaps) => Some(heaps.len()),
        _ => None,
    }
}
