//! Compiles nested loops. Each part of a guard is tested in the outermost loop that decides it.

use super::trees::is_whole;
use super::{Compiler, Env, Int, Test};
use crate::formula::{Binary, Compare, Cond, Expr, Factoring, Items, Leaf, Loop, Unary, ops};
use crate::math;
use crate::shape::conjuncts;

/// Loops, the outermost first, inside a guard that needs none of them.
pub(super) struct Nest {
    entry: Test,
    levels: Vec<Nested>,
}

struct Nested {
    slot: u8,
    source: Source,
    guard: Test,
}

enum Source {
    /// With the number whose divisors alone pass the guard, if there is one.
    Range(Int, Int, Option<Int>),
    Open {
        start: Int,
        until: Test,
    },
    List(Vec<Int>),
    Factoring(Factoring, Int),
    Each(Box<Sequence>),
}

/// The value of `item` at each turn of `nest`.
pub(super) struct Sequence {
    nest: Nest,
    item: Int,
}

/// The variable of the loop over a sequence that was written without one.
const UNNAMED: usize = usize::MAX;

/// A longer search for divisors goes by the prime factors.
const MOST_TRIED: i64 = 128;

/// The number that `guard` first of all asks the variable of `each` to divide.
fn dividend<'a>(each: &Loop, guard: &'a Cond) -> Option<&'a Expr> {
    let Cond::Compare(Compare::Eq, Expr::Binary(Binary::Mod, number, divisor), rest) =
        conjuncts(guard).first()?
    else {
        return None;
    };
    let is_fixed = !number.mentions(&|leaf| leaf == Leaf::Var(each.var));
    (is_fixed && **divisor == Expr::Var(each.var) && rest.as_i64() == Some(0)).then_some(number)
}

/// Whether the value of `expr` comes from such a search or from a list of factors, which vectors would make cell by cell.
pub(crate) fn searches_divisors(expr: &Expr) -> bool {
    match expr {
        Expr::Unary(_, x) => searches_divisors(x),
        Expr::Binary(_, x, y) | Expr::If(_, x, y) => searches_divisors(x) || searches_divisors(y),
        Expr::Fold(_, items) if let Items::Each { loops, guard, .. } = &**items => {
            let is_range = |each: &&Loop| matches!(each.items, Items::Range(..));
            (loops.iter().filter(is_range)).any(|each| dividend(each, guard).is_some())
                || loops
                    .iter()
                    .any(|each| matches!(each.items, Items::Factoring(..)))
        }
        Expr::Fold(_, items) | Expr::Item(items, _) => matches!(**items, Items::Factoring(..)),
        _ => false,
    }
}

/// Splits `guard` into the part to test before each of `loops`, and the part left for within them all.
pub(super) fn hoisted(loops: &[Loop], guard: &Cond) -> Vec<Cond> {
    let mut parts = vec![Vec::new(); loops.len() + 1];
    let mut depth = 0;
    for part in conjuncts(guard) {
        let needs = |each: &Loop| part.mentions(&|leaf| leaf == Leaf::Var(each.var));
        // A part may rely on the parts before it, so it never overtakes them.
        depth = depth.max(loops.iter().rposition(needs).map_or(0, |place| place + 1));
        parts[depth].push(part.clone());
    }
    parts.into_iter().map(Cond::all).collect()
}

impl Compiler {
    /// Leaves the loops' variables in scope.
    pub(super) fn nest(&mut self, loops: &[Loop], guard: &Cond) -> Option<Nest> {
        let guards = hoisted(loops, guard);
        let mut nest = Nest {
            entry: self.test(&guards[0])?,
            levels: Vec::new(),
        };
        for (each, guard) in loops.iter().zip(&guards[1..]) {
            // The slot is taken first, so that loops within the items get other ones.
            let slot = self.bind(each.var)?;
            nest.levels.push(Nested {
                slot,
                source: self.source(&each.items, dividend(each, guard))?,
                guard: self.test(guard)?,
            });
        }
        Some(nest)
    }

    pub(super) fn sequence(&mut self, items: &Items) -> Option<Sequence> {
        self.scoped(|inner| {
            let (nest, item) = match items {
                Items::Each { loops, guard, item } => (inner.nest(loops, guard)?, item),
                _ => (
                    inner.nest(
                        &[Loop {
                            var: UNNAMED,
                            items: items.clone(),
                        }],
                        &Cond::TRUE,
                    )?,
                    &Expr::Var(UNNAMED),
                ),
            };
            Some(Sequence {
                nest,
                item: inner.int(item)?,
            })
        })
    }

    /// The first and the last integer of a range.
    pub(super) fn ends(&mut self, first: &Expr, last: &Expr) -> Option<(Int, Int)> {
        let mut rounded = |op, end: &Expr| {
            if is_whole(end) {
                self.int(end)
            } else {
                self.int(&Expr::unary(op, end.clone()))
            }
        };
        Some((rounded(Unary::Ceil, first)?, rounded(Unary::Floor, last)?))
    }

    fn source(&mut self, items: &Items, dividend: Option<&Expr>) -> Option<Source> {
        Some(match items {
            Items::Range(first, last) => {
                let (first, last) = self.ends(first, last)?;
                Source::Range(first, last, dividend.and_then(|it| self.int(it)))
            }
            Items::Open { start, until } => Source::Open {
                start: self.ends(start, start)?.0,
                until: self.test(until)?,
            },
            Items::List(list) => Source::List(
                list.iter()
                    .map(|item| self.int(item))
                    .collect::<Option<_>>()?,
            ),
            Items::Heaps(heaps) => Source::List(
                heaps
                    .clone()
                    .map(|heap| self.int(&Expr::Heap(heap)))
                    .collect::<Option<_>>()?,
            ),
            Items::Factoring(kind, x) => Source::Factoring(*kind, self.int(x)?),
            Items::Each { .. } => Source::Each(self.sequence(items)?.into()),
        })
    }
}

impl Nest {
    /// Runs `body` at each turn until it returns false or something fails. True if neither happened.
    #[inline]
    pub(super) fn each(&self, env: &mut Env, body: &mut impl FnMut(&mut Env) -> bool) -> bool {
        !self.entry.holds(env) || !env.failed && within(&self.levels, env, body)
    }
}

#[inline(always)]
fn within(levels: &[Nested], env: &mut Env, body: &mut impl FnMut(&mut Env) -> bool) -> bool {
    match levels.split_first() {
        None => body(env),
        Some((level, inner)) => turn(level, inner, env, body),
    }
}

fn turn(
    level: &Nested,
    inner: &[Nested],
    env: &mut Env,
    body: &mut impl FnMut(&mut Env) -> bool,
) -> bool {
    let slot = usize::from(level.slot);
    let mut visit = |env: &mut Env, value| {
        env.slots[slot] = value;
        !level.guard.holds(env) || !env.failed && within(inner, env, body)
    };
    match &level.source {
        Source::Range(first, last, dividend) => {
            let (first, last) = (first.get(env), last.get(env));
            if first > 0
                && last > first.saturating_add(MOST_TRIED)
                && let Some(number @ 1..) = dividend.as_ref().map(|it| it.get(env).unsigned_abs())
            {
                let divisors = math::divisors(number).into_iter().map(|it| it as i64);
                let mut turns = divisors.filter(|it| (first..=last).contains(it));
                return env.spend(MOST_TRIED as u64) && turns.all(|value| visit(env, value));
            }
            let end = env.sure(last.checked_add(1));
            first > last
                || env.spend(end.abs_diff(first)) && (first..end).all(|value| visit(env, value))
        }
        Source::Open { start, until } => {
            let mut value = start.get(env);
            loop {
                env.slots[slot] = value;
                if until.holds(env) {
                    return true;
                } else if !env.spend(1) || !visit(env, value) {
                    return false;
                }
                value = env.sure(value.checked_add(1));
            }
        }
        Source::List(list) => {
            env.spend(list.len() as u64)
                && list.iter().all(|item| {
                    let value = item.get(env);
                    visit(env, value)
                })
        }
        Source::Factoring(kind, x) => {
            let x = x.get(env).checked_abs();
            let list = x.and_then(|x| ops::factoring(*kind, &x.into()).ok());
            let list = env.sure(list);
            env.spend(list.len() as u64) && list.iter().all(|&item| visit(env, item as i64))
        }
        Source::Each(sequence) => sequence
            .list(env)
            .into_iter()
            .all(|value| visit(env, value)),
    }
}

impl Sequence {
    /// Shows `visit` each item until it returns false. True if it never did.
    pub(super) fn each(&self, env: &mut Env, mut visit: impl FnMut(i64) -> bool) -> bool {
        self.nest.each(env, &mut |env| visit(self.item.get(env)))
    }

    /// The items, set apart from the slots that a loop over them will use again.
    fn list(&self, env: &mut Env) -> Vec<i64> {
        let mut list = Vec::new();
        self.each(env, |item| {
            list.push(item);
            true
        });
        list
    }
}
