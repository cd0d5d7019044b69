//! Folds that go on from where they last stopped.
//!
//! A recurrence such as `mex(A(i) for i in 0..n - 1)` is asked for one `n` after another. Starting
//! afresh each time would take quadratic time.

use rustc_hash::FxHashSet;

use super::{Cond, Evaluator, Expr, Fault, Items, Leaf, Loop, ops};
use crate::math::Number;

#[derive(Default)]
pub(super) struct Running(Vec<(Expr, Option<Progress>)>);

/// A fold whose outer loop is a range from a constant, and which has no other variable from outside.
struct Progress {
    /// The outer loop's variable, and its next value.
    var: usize,
    next: i64,
    last: Expr,
    /// The items of one turn of that loop.
    turn: Items,
    /// The fold of the items so far, if there were any; for `mex`, with those above it.
    total: Option<Number>,
    above: FxHashSet<i64>,
}

impl Running {
    /// The value of a fold or a `mex`.
    pub fn value(&mut self, fold: &Expr, at: &mut Evaluator<'_>) -> Result<Number, Fault> {
        let place = self
            .0
            .iter()
            .position(|(known, _)| known == fold)
            .unwrap_or_else(|| {
                self.0.push((fold.clone(), Progress::of(fold)));
                self.0.len() - 1
            });
        if let Some(progress) = &mut self.0[place].1
            && let Some(last) = at.number(&progress.last).ok().and_then(|it| it.as_i64())
            && (progress.next - 1..i64::MAX).contains(&last)
            && let Some(total) = progress.advance(fold, last, at)?
        {
            return Ok(total);
        }
        at.number(fold)
    }
}

impl Progress {
    fn of(fold: &Expr) -> Option<Self> {
        let (items, total) = match fold {
            Expr::Fold(fold, items) => (items, fold.start()),
            Expr::Mex(items) => (items, Some(0)),
            _ => return None,
        };
        let Items::Each { loops, guard, item } = &**items else {
            return None;
        };
        let (
            Loop {
                var,
                items: Items::Range(first, last),
            },
            inner,
        ) = loops.split_first()?
        else {
            return None;
        };
        let (loops, guard, item): (_, Box<Cond>, _) = (inner.into(), guard.clone(), item.clone());
        let turn = Items::Each { loops, guard, item };
        let is_closed = !turn.mentions(&|leaf| leaf.is_var() && leaf != Leaf::Var(*var));
        Some(Self {
            var: *var,
            next: first
                .as_i64()
                .filter(|&first| is_closed && first > i64::MIN)?,
            last: last.clone(),
            turn,
            total: total.map(Number::from),
            above: FxHashSet::default(),
        })
    }

    /// Takes in each turn up to `last`, whole or not at all.
    fn advance(
        &mut self,
        fold: &Expr,
        last: i64,
        at: &mut Evaluator<'_>,
    ) -> Result<Option<Number>, Fault> {
        if last.abs_diff(self.next) > at.turns_left() {
            return Err(Evaluator::TOO_LONG.into());
        }
        while self.next <= last {
            at.set(self.var, self.next.into());
            let (items, mut total) = (at.list(&self.turn)?, self.total.clone());
            if let Expr::Fold(fold, _) = fold {
                for item in items {
                    total = Some(
                        total.map_or(Ok(item.clone()), |it| ops::binary(fold.op(), &it, &item))?,
                    );
                }
            } else {
                let mut mex = total.and_then(|it| it.as_i64()).unwrap_or(0);
                self.above.extend(
                    items
                        .iter()
                        .filter_map(Number::as_i64)
                        .filter(|&it| it >= mex),
                );
                while self.above.remove(&mex) {
                    mex += 1;
                }
                total = Some(mex.into());
            }
            (self.total, self.next) = (total, self.next + 1);
        }
        Ok(self.total.clone())
    }
}

#[test]
fn a_running_fold_has_the_value_of_a_fresh_one() {
    let game = crate::game::Game::builtin("kayles").unwrap();
    for fold in ["mex", "sum", "min", "max", "xor", "prod"] {
        for items in [
            "v for i in 0..rank - 1, v in [i * i % 7, i % 5]",
            "i % 9 for i in 2..rank * rank % 23 if i != 4",
            "(i + rank) % 6 for i in 0..rank",
            "i for i in rank // 2..rank",
            "v // (11 - i) for i in 1..rank % 15, v in [0, 30]",
            "sum(j for j in 0..i) % 8 for i in 0..rank",
        ] {
            let (_, expr) = &game.columns(&format!("{fold}({items})"), true).unwrap()[0];
            let mut running = Evaluator::new(&[]).with_running_folds();
            for rank in 0..40_i64 {
                let [kept, fresh] = [&mut running, &mut Evaluator::new(&[])].map(|at| {
                    at.set(0, rank.into());
                    at.number(expr).ok()
                });
                assert_eq!(kept, fresh, "{fold}({items}) at {rank}");
            }
        }
    }
}
