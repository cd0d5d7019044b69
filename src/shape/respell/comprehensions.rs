//! A last loop over a comprehension, as in `for (a, b) in [(k, x - k) for k in 1..x]`, as that one's own loops.

use crate::formula::simplify::Simplifier;
use crate::formula::{Analysis, Cond, Expr, Fold, Items, Leaf, Loop};
use crate::game::{Action, Assign, Rule};
use crate::shape::conjuncts;
use crate::shape::region::Reader;

/// The same moves and the same errors as `rule` has, with one comprehension fewer.
pub(in crate::shape) fn flattened(rule: &Rule) -> Option<Rule> {
    let (Action::Move(assigns), (last, outer)) = (&rule.action, rule.loops.split_last()?) else {
        return None;
    };
    // A loop over vectors counts their places.
    let (list, has_places) = match &last.items {
        Items::Range(first, Expr::Fold(Fold::Sum, list)) if first.as_i64() == Some(1) => {
            (&**list, true)
        }
        list => (list, false),
    };
    let Items::Each { loops, guard, item } = list else {
        return None;
    };
    let all = [outer, loops].concat();
    let mut known = match has_places {
        true => {
            (item.as_i64() == Some(1)).then(|| Simplifier::default().at_each(last.var, list))?
        }
        false => Simplifier::default().with(last.var, item.clone()),
    };
    let assign = |it: &Assign| Assign {
        heap: known.expr(&it.heap),
        value: known.expr(&it.value),
    };
    let assigns = Vec::from_iter(assigns.iter().map(assign));
    let guard = (**guard).clone().and(known.cond(&rule.guard));

    let is_left = |leaf| leaf == Leaf::Var(last.var);
    let cannot_fail = |it: &Expr| Analysis::default().inside(&all).of(it).is_total();
    let is_plain = |it: &Loop| Reader::new().turns(it).is_some();
    // The binder keeps these variables free only for a loop over the comprehension, and not for a count of it.
    (loops.iter().all(|it| it.var < last.var)
        && all.split_last()?.1.iter().all(is_plain)
        && known.items_taken().iter().chain([item]).all(cannot_fail)
        && !guard.mentions(&is_left)
        && !assigns
            .iter()
            .any(|it| it.heap.mentions(&is_left) || it.value.mentions(&is_left))
        && protects_nothing(&rule.guard, last)
        && protects_nothing(&guard, loops.last()?))
    .then(|| Rule {
        loops: all.clone(),
        guard,
        action: Action::Move(assigns),
        source: rule.source.clone(),
    })
}

/// Whether `guard` has no first clause that could spare a range up to the `last` from failing.
fn protects_nothing(guard: &Cond, last: &Loop) -> bool {
    (conjuncts(guard).first()).is_none_or(|it| it.mentions(&|leaf| leaf == Leaf::Var(last.var)))
}
