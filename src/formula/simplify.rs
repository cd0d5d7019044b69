//! Rewrites a formula into a plainer one with the same value and the same faults: known variables
//! are filled in, constants are folded, and short loops over known items are written out.

use std::sync::Arc;

use super::expr::join;
use super::{Binary, Compare, Cond, Evaluator, Expr, Factoring, Fold, Items, Loop, Place, ops};
use crate::automata::Automaton;

/// The longest loop that a formula has written out.
const LONGEST: usize = 256;

/// Simplifies formulas, given the values of some variables.
#[derive(Clone, Debug)]
pub(crate) struct Simplifier {
    /// Each value cannot fail and uses no variable of an inner loop, so it can stand anywhere.
    known: Vec<(usize, Expr)>,
    /// Turns that may still be written out, since nested loops multiply.
    turns_left: usize,
    /// The only heaps that are read, in order, if they are to be numbered anew.
    heaps: Option<Vec<usize>>,
    /// A variable that is a place in comprehensions like this one, and the items that were taken from those.
    places: Option<(usize, Items, Vec<Expr>)>,
}

impl Default for Simplifier {
    fn default() -> Self {
        Self {
            known: Vec::new(),
            turns_left: 1 << 14,
            heaps: None,
            places: None,
        }
    }
}

impl Simplifier {
    /// Replaces the variable `var` by `value`.
    pub(crate) fn with(mut self, var: usize, value: Expr) -> Self {
        self.known.push((var, value));
        self
    }

    /// Replaces the item at the place `var` of each comprehension with the loops and guard of `list` by its formula.
    pub(crate) fn at_each(mut self, var: usize, list: &Items) -> Self {
        self.places = Some((var, list.clone(), Vec::new()));
        self
    }

    /// The formulas that [`Self::at_each`] has put in so far.
    pub(crate) fn items_taken(&self) -> &[Expr] {
        self.places.as_ref().map_or(&[], |it| &it.2)
    }

    /// Numbers each of `heaps`, which rise, by its place among them. No other may be read.
    pub(crate) fn among(mut self, heaps: &[usize]) -> Self {
        self.heaps = Some(heaps.into());
        self
    }

    pub(crate) fn heap(&self, heap: usize) -> usize {
        let heaps = self.heaps.as_ref();
        heaps.map_or(heap, |heaps| heaps.partition_point(|&other| other < heap))
    }

    pub(crate) fn expr(&mut self, expr: &Expr) -> Expr {
        match expr {
            Expr::Const(_) => expr.clone(),
            Expr::Heap(heap) => Expr::Heap(self.heap(*heap)),
            Expr::Var(var) => {
                let known = self.known.iter().find(|(known, _)| known == var);
                known.map_or(expr, |(_, value)| value).clone()
            }
            Expr::Stored(aspect, place) => Expr::Stored(*aspect, self.place(place)),
            Expr::Grundy(place) => Expr::Grundy(self.place(place)),
            Expr::Term(sequence, index) => Expr::Term(*sequence, self.expr(index).into()),
            Expr::Unary(op, x) => match self.expr(x) {
                Expr::Const(x) if let Ok(value) = ops::unary(*op, &x) => Expr::Const(value),
                x => Expr::unary(*op, x),
            },
            Expr::Binary(op, x, y) => binary(*op, self.expr(x), self.expr(y)),
            Expr::If(test, yes, no) => match self.cond(test) {
                Cond::Const(truth) => self.expr(if truth { yes } else { no }),
                test => {
                    let (yes, no) = (self.expr(yes), self.expr(no));
                    match extreme(&test, [&yes, &no]) {
                        Some(op) => Expr::binary(op, yes, no),
                        None => Expr::If(test.into(), yes.into(), no.into()),
                    }
                }
            },
            Expr::Run(automaton, arguments) => run(
                automaton.clone(),
                arguments.iter().map(|x| self.expr(x)).collect(),
            ),
            Expr::Item(items, index)
                if let Some((
                    var,
                    Items::Each {
                        loops: own,
                        guard: same,
                        ..
                    },
                    taken,
                )) = &mut self.places
                    && let Items::Each { loops, guard, item } = &**items
                    && (&**index, loops, guard) == (&Expr::Var(*var), own, same) =>
            {
                taken.push(item.clone());
                item.clone()
            }
            Expr::Item(items, index) => item(self.items(items), self.expr(index)),
            Expr::Fold(fold, items) => {
                let items = self.items(items);
                let written = self
                    .written_out(&items)
                    .and_then(|list| fold_list(*fold, list));
                written.unwrap_or_else(|| Expr::Fold(*fold, items.into()))
            }
            Expr::Mex(items) => settle_number(Expr::Mex(self.items(items).into())),
        }
    }

    pub(crate) fn cond(&mut self, cond: &Cond) -> Cond {
        match cond {
            Cond::Const(_) => cond.clone(),
            Cond::IsP(place) => Cond::IsP(self.place(place)),
            Cond::Compare(op, x, y) => settle(Cond::Compare(*op, self.expr(x), self.expr(y))),
            Cond::Test(predicate, x) => settle(Cond::Test(*predicate, self.expr(x))),
            Cond::In(x, items) => settle(Cond::In(self.expr(x), self.items(items))),
            Cond::Not(a) => self.cond(a).negated(),
            Cond::And(a, b) => self.cond(a).and(self.cond(b)),
            Cond::Or(a, b) => self.cond(a).or(self.cond(b)),
            Cond::Iff(a, b) => settle(Cond::Iff(self.cond(a).into(), self.cond(b).into())),
            Cond::Any(loops, a) => match self.turns(loops, &mut |at| Some(at.cond(a))) {
                Some(cases) => Cond::any(cases),
                None => Cond::Any(self.loops(loops), self.cond(a).into()),
            },
        }
    }

    pub(crate) fn items(&mut self, items: &Items) -> Items {
        match items {
            Items::Range(first, last) => Items::Range(self.expr(first), self.expr(last)),
            Items::Open { start, until } => Items::Open {
                start: self.expr(start),
                until: self.cond(until).into(),
            },
            Items::List(list) => Items::List(list.iter().map(|x| self.expr(x)).collect()),
            Items::Heaps(heaps) => Items::Heaps(self.heap(heaps.start)..self.heap(heaps.end)),
            Items::Factoring(kind, x) => factoring(*kind, self.expr(x)),
            Items::Each { loops, guard, item } => {
                let written = self.turns(loops, &mut |at| match at.cond(guard) {
                    Cond::Const(kept) => Some(kept.then(|| at.expr(item))),
                    _ => None,
                });
                match written {
                    Some(list) => Items::List(list.into_iter().flatten().collect()),
                    None => Items::Each {
                        loops: self.loops(loops),
                        guard: self.cond(guard).into(),
                        item: self.expr(item),
                    },
                }
            }
        }
    }

    pub(crate) fn loops(&mut self, loops: &[Loop]) -> Vec<Loop> {
        let each = |each: &Loop| Loop {
            var: each.var,
            items: self.items(&each.items),
        };
        loops.iter().map(each).collect()
    }

    fn place(&mut self, place: &Place) -> Place {
        match place {
            Place::Here => Place::Here,
            Place::At(coordinates) => Place::At(coordinates.iter().map(|x| self.expr(x)).collect()),
        }
    }

    fn written_out(&mut self, items: &Items) -> Option<Vec<Expr>> {
        let list = listed(items, LONGEST.min(self.turns_left))?;
        self.turns_left -= list.len();
        Some(list)
    }

    /// What `body` gives at each turn of the loops, if they can be written out and it always gives something.
    fn turns<T>(
        &mut self,
        loops: &[Loop],
        body: &mut dyn FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let Some((outer, inner)) = loops.split_first() else {
            return Some(vec![body(self)?]);
        };
        // A failed attempt is paid for too, or deep nests would be tried exponentially often.
        self.turns_left = self.turns_left.checked_sub(1)?;
        let items = self.items(&outer.items);
        let mut results = Vec::new();
        for value in self.written_out(&items)? {
            if !matches!(value, Expr::Const(_) | Expr::Var(_)) && !is_sum_of_heaps(&value) {
                return None;
            }
            self.known.push((outer.var, value));
            let more = self.turns(inner, body);
            self.known.pop();
            results.extend(more?);
        }
        Some(results)
    }
}

/// Whether `yes if test else no` is the `min` of the two, or the `max`.
fn extreme(test: &Cond, [yes, no]: [&Expr; 2]) -> Option<Binary> {
    let op = match test {
        Cond::Compare(op, x, y) if (x, y) == (yes, no) => *op,
        Cond::Compare(op, x, y) if (y, x) == (yes, no) => op.mirrored(),
        _ => return None,
    };
    match op {
        Compare::Lt | Compare::Le => Some(Binary::Min),
        Compare::Gt | Compare::Ge => Some(Binary::Max),
        Compare::Eq | Compare::Ne => None,
    }
}

/// Whether it only adds up integers and multiples of heaps, and so cannot fail.
fn is_sum_of_heaps(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(Binary::Add | Binary::Sub, x, y) => is_sum_of_heaps(x) && is_sum_of_heaps(y),
        Expr::Binary(Binary::Mul, x, y) => x.as_i64().is_some() && is_sum_of_heaps(y),
        _ => matches!(expr, Expr::Heap(_)) || expr.as_i64().is_some(),
    }
}

/// The items one by one, if their number is known and at most `most`.
pub(crate) fn listed(items: &Items, most: usize) -> Option<Vec<Expr>> {
    match items {
        Items::Range(first, last) => {
            let (first, last) = (first.as_i64()?, last.as_i64()?);
            (last.checked_sub(first)? < most as i64)
                .then(|| (first..=last).map(Expr::int).collect())
        }
        Items::List(list) => (list.len() <= most).then(|| list.clone()),
        Items::Heaps(heaps) => {
            (heaps.len() <= most).then(|| heaps.clone().map(Expr::Heap).collect())
        }
        Items::Open { .. } | Items::Factoring(..) | Items::Each { .. } => None,
    }
}

/// The divisors or factors, listed now if they are known and few.
pub(crate) fn factoring(kind: Factoring, x: Expr) -> Items {
    match &x {
        Expr::Const(x)
            if let Ok(list) = ops::factoring(kind, x)
                && list.len() <= LONGEST =>
        {
            Items::List(list.into_iter().map(|it| Expr::Const(it.into())).collect())
        }
        _ => Items::Factoring(kind, x),
    }
}

/// The item at `index`, picked out now if that is known.
pub(crate) fn item(items: Items, index: Expr) -> Expr {
    let place = index
        .as_i64()
        .and_then(|index| usize::try_from(index).ok()?.checked_sub(1));
    let picked = place.and_then(|place| match &items {
        Items::List(list) => list.get(place).cloned(),
        Items::Heaps(heaps) => heaps.clone().nth(place).map(Expr::Heap),
        Items::Range(first, last) => (first.as_i64()?..=last.as_i64()?).nth(place).map(Expr::int),
        Items::Open { .. } | Items::Factoring(..) | Items::Each { .. } => None,
    });
    picked.unwrap_or_else(|| Expr::Item(items.into(), index.into()))
}

/// The automaton's output, as a constant if the arguments are.
pub(crate) fn run(automaton: Arc<Automaton>, arguments: Vec<Expr>) -> Expr {
    let is_constant = arguments.iter().all(|x| matches!(x, Expr::Const(_)));
    let run = Expr::Run(automaton, arguments.into());
    let output = is_constant.then(|| Evaluator::new(&[]).number(&run).ok());
    output.flatten().map_or(run, Expr::Const)
}

/// The condition's truth, if it is a constant that is quick to find; else the condition.
pub(crate) fn settle(cond: Cond) -> Cond {
    if cond.mentions(&|_| true) {
        return cond;
    }
    let truth = Evaluator::new(&[]).with_turns(LONGEST as u64).truth(&cond);
    truth.map_or(cond, Cond::Const)
}

/// The formula's value, if it is a constant that is quick to find; else the formula.
pub(crate) fn settle_number(expr: Expr) -> Expr {
    if expr.mentions(&|_| true) {
        return expr;
    }
    let value = Evaluator::new(&[]).with_turns(1000).number(&expr);
    value.map_or(expr, Expr::Const)
}

fn binary(op: Binary, x: Expr, y: Expr) -> Expr {
    if let (Expr::Const(x), Expr::Const(y)) = (&x, &y)
        && let Ok(value) = ops::binary(op, x, y)
    {
        return Expr::Const(value);
    }
    match (op, x.as_i64(), y.as_i64()) {
        (Binary::Add, Some(0), _) | (Binary::Mul, Some(1), _) => y,
        (Binary::Add | Binary::Sub, _, Some(0)) | (Binary::Mul, _, Some(1)) => x,
        _ => Expr::binary(op, x, y),
    }
}

fn fold_list(fold: Fold, mut list: Vec<Expr>) -> Option<Expr> {
    // Joining a lone item with 0 still checks that it is an integer, and drops a gcd's sign.
    if list.len() < 2
        && let Some(start) = fold.start()
    {
        list.insert(0, Expr::int(start));
    }
    join(list, &|x, y| binary(fold.op(), x, y))
}
