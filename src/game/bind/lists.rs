//! Whole lists: as positions, as the values of arrays, and sorted. Each is written out in plainer
//! formulas, so that no solver or prover need know of it.

use std::cell::Cell;

use super::{Binder, Value, vectors};
use crate::formula::simplify::{self, Simplifier};
use crate::formula::{Binary, Compare, Cond, Expr, Fold, Items, sorting};
use crate::lang::syntax::{Clauses, Form, Name, Term};
use crate::lang::{Parsed, Span};

/// The longest list that is sorted by `min` and `max`, since each of its items then has up to 2^10 parts.
const LONGEST_NETWORK: usize = 16;
/// The longest list that is written out item by item.
const LONGEST: usize = 1 << 12;

impl Binder<'_> {
    /// One coordinate for each heap, as they are written. A list stands for its items.
    pub(super) fn position(&mut self, terms: &[Term], span: Span) -> Parsed<Vec<Expr>> {
        let mut coordinates = Vec::new();
        for term in terms {
            coordinates.extend(self.spread(term)?.unwrap_or_else(|one| vec![one]));
        }
        let (heaps, given) = (self.scope.heaps(), coordinates.len());
        if given != heaps {
            return Err(span.error(format!(
                "a position of this game has {heaps} coordinates, not {given}"
            )));
        }
        Ok(coordinates)
    }

    /// The same, with the unordered heaps falling.
    pub(super) fn sorted_position(&mut self, terms: &[Term], span: Span) -> Parsed<Vec<Expr>> {
        let mut coordinates = self.position(terms, span)?;
        for group in self.scope.unordered() {
            let rising = if group.len() <= LONGEST_NETWORK {
                let items = group.iter().map(|&heap| coordinates[heap].clone());
                self.network(items.collect(), span)?
            } else {
                let each = self.each_coordinate(terms)?;
                let list = Form::List(group.iter().map(|&heap| each[heap].clone()).collect());
                let sorted = self.sorted(&in_place_of(&terms[0], list))?;
                self.fixed_list(sorted, span)?
            };
            for (&heap, item) in group.iter().rev().zip(rising) {
                coordinates[heap] = item;
            }
        }
        Ok(coordinates)
    }

    /// A term for each coordinate that `terms` give.
    fn each_coordinate(&mut self, terms: &[Term]) -> Parsed<Vec<Term>> {
        let mut each = Vec::new();
        for term in terms {
            for number in 1..=self.spread(term)?.map_or(1, |list| list.len()) {
                each.push(self.coordinate(term, number as u64)?);
            }
        }
        Ok(each)
    }

    /// A term for one item of `term`, unless that is a number.
    fn coordinate(&mut self, term: &Term, number: u64) -> Parsed<Term> {
        let form = match (&term.form, self.spread(term)?) {
            (_, Err(_)) => return Ok(term.clone()),
            (Form::Infix(op @ ("+" | "-" | "*"), left, right), _) => {
                let [left, right] = [left, right].map(|it| self.coordinate(it, number));
                Form::Infix(op, left?.into(), right?.into())
            }
            _ => {
                let index = in_place_of(term, Form::Number(number.into()));
                Form::Index(term.clone().into(), index.into())
            }
        };
        Ok(in_place_of(term, form))
    }

    /// The items of a list, or else the number that `term` is.
    pub(super) fn spread(&mut self, term: &Term) -> Parsed<Result<Vec<Expr>, Expr>> {
        match self.summed(term)? {
            Value::Numbers(items) => self.fixed_list(items, term.span).map(Ok),
            other => other.number(term.span).map(Err),
        }
    }

    /// The value of `term`, which may add, subtract and scale lists.
    ///
    /// That is allowed only where the length is checked, so nobody gets a wrong list who meant to join or repeat them.
    fn summed(&mut self, term: &Term) -> Parsed<Value> {
        let (op, left, right) = match &term.form {
            Form::Infix("+", left, right) => (Binary::Add, left, right),
            Form::Infix("-", left, right) => (Binary::Sub, left, right),
            Form::Infix("*", left, right) => (Binary::Mul, left, right),
            _ => return self.value(term),
        };
        let operands = self.deeper(term, |at| Ok((at.summed(left)?, at.summed(right)?)))?;
        let (lefts, rights) = match (operands, op) {
            ((Value::Numbers(x), Value::Numbers(y)), Binary::Add | Binary::Sub) => (
                self.fixed_list(x, left.span)?,
                self.fixed_list(y, right.span)?,
            ),
            ((Value::Number(times), Value::Numbers(list)), Binary::Mul)
            | ((Value::Numbers(list), Value::Number(times)), Binary::Mul) => {
                let list = self.fixed_list(list, term.span)?;
                self.spend(list.len() * leaves(&times), term.span)?;
                (vec![times; list.len()], list)
            }
            ((x, y), _) => {
                return self.joined(op, (x.number(left.span)?, y.number(right.span)?), term.span);
            }
        };
        if !self.unreachable {
            vectors::as_wide_as_left(lefts.len(), rights.len(), right.span)?;
        }
        let item = |pair| self.joined(op, pair, term.span)?.number(term.span);
        let items = lefts.into_iter().zip(rights).map(item);
        Ok(Value::Numbers(Items::List(items.collect::<Parsed<_>>()?)))
    }

    /// The items of a list that must have the same length at every position.
    fn fixed_list(&mut self, items: Items, span: Span) -> Parsed<Vec<Expr>> {
        let list = written_out(&items, is_coordinate).ok_or_else(|| {
            span.error(format!(
                "this list needs a length that only the parameters decide, of at most {LONGEST}"
            ))
            .help("give each heap an item, as in `[(E if COND else x[i]) for i in 1..n]`")
        })?;
        self.spend(list.len(), span)?;
        Ok(list)
    }

    /// The items of a list, rising.
    pub(super) fn sorted(&mut self, list: &Term) -> Parsed<Items> {
        let items = self.numbers(list)?;
        let known = written_out(&items, is_leaf);
        if known.is_none() && matches!(items, Items::Range(..) | Items::Factoring(..)) {
            return Ok(items);
        }
        if let Some(items) = known.clone().filter(|it| it.len() <= LONGEST_NETWORK) {
            return self.network(items, list.span).map(Items::List);
        }
        let count = match known {
            Some(items) => Expr::int(items.len() as i64),
            None => self.over(list, &mut |_, _| Ok((Cond::TRUE, Expr::int(1))), Fold::Sum)?,
        };
        // Item k is the least that k items do not exceed.
        let places = in_place_of(list, Form::List(Vec::new()));
        self.within(&self.hidden_loop(&places), false, |at, mut loops, _| {
            let place = Expr::Var(loops[0].var);
            loops[0].items = Items::Range(Expr::int(1), count);
            let candidate = &mut |at: &mut Self, item: Expr| {
                let is_below = |other| Cond::Compare(Compare::Le, other, item.clone());
                let below = &mut |_: &mut Self, other| Ok((is_below(other), Expr::int(1)));
                let below = at.over(list, below, Fold::Sum)?;
                Ok((Cond::Compare(Compare::Ge, below, place.clone()), item))
            };
            let item = at.over(list, candidate, Fold::Min)?;
            let guard = Cond::TRUE.into();
            Ok(Items::Each { loops, guard, item })
        })
    }

    /// The fold of what `turn` gives for each item of `list`, where the condition beside that holds.
    fn over(&mut self, list: &Term, turn: &mut Turn<'_, Self>, fold: Fold) -> Parsed<Expr> {
        self.within(&self.hidden_loop(list), false, |at, loops, _| {
            let (guard, item) = turn(at, Expr::Var(loops[0].var))?;
            let guard = guard.into();
            Ok(Expr::Fold(fold, Items::Each { loops, guard, item }.into()))
        })
    }

    /// A loop over `list` whose variable has a name that nobody can write.
    fn hidden_loop(&self, list: &Term) -> Clauses {
        let (text, span) = (format!("#{}#", self.vars.len()), list.span);
        Clauses {
            loops: vec![(vec![Name { text, span }], list.clone())],
            guard: None,
        }
    }

    fn network(&mut self, items: Vec<Expr>, span: Span) -> Parsed<Vec<Expr>> {
        // Each item is copied into every result, so its size is paid for beforehand.
        let size = items.iter().map(leaves).max().unwrap_or(0);
        let copies = sorting::sorted(vec![1_usize; items.len()], |x, y| [x + y; 2]);
        self.spend(copies.iter().sum::<usize>() * size, span)?;
        Ok(sorting::rising(items))
    }
}

type Turn<'a, B> = dyn FnMut(&mut B, Expr) -> Parsed<(Cond, Expr)> + 'a;

/// How often a formula reads a heap or a variable.
fn leaves(expr: &Expr) -> usize {
    let count = Cell::new(0);
    expr.mentions(&|_| {
        count.update(|it| it + 1);
        false
    });
    count.get()
}

/// A term of this form, whose faults are blamed on `term`.
fn in_place_of(term: &Term, form: Form) -> Term {
    let mut other = term.clone();
    other.form = form;
    other
}

/// The items one by one, if the parameters decide how many there are. Each value of a loop must be plain, since it is copied.
fn written_out(items: &Items, is_plain: fn(&Expr) -> bool) -> Option<Vec<Expr>> {
    let items = Simplifier::default().items(items);
    let Items::Each { loops, guard, item } = &items else {
        return simplify::listed(&items, LONGEST);
    };
    let (outer, inner) = loops.split_first()?;
    let mut list = Vec::new();
    for value in written_out(&outer.items, is_plain)? {
        let rest = Items::Each {
            loops: inner.to_vec(),
            guard: guard.clone(),
            item: item.clone(),
        };
        is_plain(&value).then_some(())?;
        list.extend(written_out(
            &Simplifier::default().with(outer.var, value).items(&rest),
            is_plain,
        )?);
        (list.len() <= LONGEST).then_some(())?;
    }
    Some(list)
}

fn is_leaf(expr: &Expr) -> bool {
    matches!(expr, Expr::Const(_) | Expr::Heap(_) | Expr::Var(_))
}

/// Whether it is a leaf, or has the form of a coordinate of a loop's vector.
fn is_coordinate(expr: &Expr) -> bool {
    match expr {
        Expr::Item(items, place) if let Items::List(list) = &**items => {
            list.iter().all(is_leaf) && matches!(**place, Expr::Var(_))
        }
        _ => is_leaf(expr),
    }
}
