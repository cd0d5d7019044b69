//! Names and operators.

use super::scope::Meaning;
use super::{Binder, Truths, Value, calls, vectors};
use crate::formula::simplify::{self, settle};
use crate::formula::{Binary, Compare, Cond, Expr, Items, Place, Unary, ops};
use crate::game::Param;
use crate::lang::syntax::{Clauses, Form, Term};
use crate::lang::{Diagnostic, MAX_DEPTH, Parsed, Span};
use crate::math::{Exact, Number};

const OPERATORS: [(&str, Binary); 12] = [
    ("+", Binary::Add),
    ("-", Binary::Sub),
    ("*", Binary::Mul),
    ("/", Binary::Div),
    ("//", Binary::FloorDiv),
    ("%", Binary::Mod),
    ("**", Binary::Pow),
    ("xor", Binary::Xor),
    ("bitor", Binary::Or),
    ("&", Binary::And),
    ("<<", Binary::Shl),
    (">>", Binary::Shr),
];

impl Binder<'_> {
    pub(super) fn value(&mut self, term: &Term) -> Parsed<Value> {
        self.deeper(term, |at| at.by_form(term))
    }

    /// Calls `bind` for the parts of `term`, within the limits on size and depth.
    pub(super) fn deeper<T>(
        &mut self,
        term: &Term,
        bind: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.spend(1, term.span)?;
        if self.depth + self.vars.len() > MAX_DEPTH {
            return Err(term.span.error(format!(
                "written out, the formula nests deeper than the limit of {MAX_DEPTH}"
            )));
        }
        self.depth += 1;
        let bound = bind(self);
        self.depth -= 1;
        bound
    }

    fn by_form(&mut self, term: &Term) -> Parsed<Value> {
        match &term.form {
            Form::Number(number) => Ok(Value::Number(Expr::Const(number.clone()))),
            Form::Name(name) => self.name(name, term.span),
            Form::Index(list, index) => self.index(list, index),
            Form::Call(name, arguments) => self.call(name, arguments, term.span),
            Form::List(items) => self.list(items),
            Form::Range(first, last) => self.range(first, last.as_deref(), term.span),
            Form::Each(item, clauses) => self.each(item, clauses),
            Form::Prefix("not", operand) => {
                self.truth(operand).map(|cond| Value::Truth(cond.negated()))
            }
            Form::Prefix(_, operand) => self.unary(Unary::Neg, operand, term.span),
            Form::Infix(symbol, left, right) => {
                match OPERATORS.iter().find(|(known, _)| known == symbol) {
                    Some((_, op)) => self.binary(*op, left, right, term.span),
                    None => self.logic(symbol, left, right).map(Value::Truth),
                }
            }
            Form::Chain(first, rest) => self.chain(first, rest).map(Value::Truth),
            Form::If { test, yes, no } => self.choice(test, yes, no),
        }
    }

    fn name(&mut self, name: &str, span: Span) -> Parsed<Value> {
        if let Some(value) = self.variable(name, span).or_else(|| self.argument(name)) {
            return value;
        }
        Ok(match self.scope.find(name, self.visible()) {
            Some((_, Meaning::Heap(heap))) => Value::Number(Expr::Heap(heap)),
            Some((_, Meaning::Array(heaps))) => Value::Numbers(Items::Heaps(heaps)),
            Some((earlier, Meaning::Let(named))) if named.parameters.is_empty() => {
                return self.expand((earlier, named), [].into(), span);
            }
            Some((_, Meaning::Let(_) | Meaning::Sequence(_))) => return Err(uncalled(name, span)),
            Some((_, Meaning::Param(param))) => return self.setting(name, &param, span),
            Some((_, Meaning::Automaton(_))) => return Err(uncalled(name, span)),
            None if name == "phi" => Value::Number(Expr::Const(Number::phi())),
            None if self.is_value(name) => {
                return self.look_up(name, Place::Here, span);
            }
            None => return Err(self.unknown(name, span)),
        })
    }

    fn setting(&mut self, name: &str, param: &Param, span: Span) -> Parsed<Value> {
        match param {
            Param::Integer(value) | Param::Fraction(value) => {
                Ok(Value::Number(Expr::Const(value.clone())))
            }
            Param::List(list) => self.constants(list, span).map(Value::Numbers),
            Param::Vectors(columns) => {
                let columns = columns.iter().map(|column| self.constants(column, span));
                columns.collect::<Parsed<_>>().map(Value::Vectors)
            }
            Param::Code(_) => Err(span.error(format!(
                "`{name}` is an octal code, which only `octal` takes"
            ))),
        }
    }

    fn constants(&mut self, list: &[Number], span: Span) -> Parsed<Items> {
        self.spend(list.len(), span)?;
        Ok(Items::List(list.iter().cloned().map(Expr::Const).collect()))
    }

    fn unknown(&self, name: &str, span: Span) -> Diagnostic {
        let error = span.misnamed(format!("unknown name `{name}`"));
        if calls::names().any(|function| function == name) {
            return error.help(format!("it is a function: write `{name}(...)`"));
        }
        let mut heaps = self.scope.heap_names();
        heaps.truncate(40);
        let known = self
            .scope
            .names()
            .chain(self.locals())
            .chain(["P", "N", "G", "phi"]);
        let advice = match (heaps.is_empty(), self.values) {
            (true, _) => "declare it first, with `heaps`, `param` or `let`".into(),
            (false, true) => format!("the heaps are {}", heaps.join(", ")),
            (false, false) => format!(
                "the heaps are {}; a loop variable needs `for {name} in 1..`",
                heaps.join(", ")
            ),
        };
        error.suggest(name, known, advice)
    }

    fn index(&mut self, list: &Term, index: &Term) -> Parsed<Value> {
        let (items, place) = (self.value(list)?, self.number(index)?);
        let length = match &items {
            Value::Vectors(columns) if let Items::List(list) = &columns[0] => Some(list.len()),
            Value::Numbers(Items::List(list)) => Some(list.len()),
            Value::Numbers(Items::Heaps(heaps)) => Some(heaps.len()),
            _ => None,
        };
        if let (Some(length), Expr::Const(place), false) = (length, &place, self.unreachable)
            && !place
                .as_u64()
                .is_some_and(|place| (1..=length as u64).contains(&place))
        {
            let error = index.span.error(format!("there is no item number {place}"));
            return Err(error.help(format!("the items are numbered 1 to {length}")));
        }
        Ok(match items {
            Value::Vectors(columns) => {
                // Each coordinate has a copy of the index, which counts towards the limit on size.
                (1..columns.len()).try_for_each(|_| self.number(index).map(drop))?;
                vectors::item(columns, &place)
            }
            other => Value::Number(simplify::item(other.numbers(list.span)?, place)),
        })
    }

    pub(super) fn list(&mut self, terms: &[Term]) -> Parsed<Value> {
        let values = terms
            .iter()
            .map(|term| self.value(term))
            .collect::<Parsed<Vec<_>>>()?;
        let truths = matches!(values.first(), Some(Value::Truth(_)));
        if matches!(values.first(), Some(Value::Numbers(_))) {
            return vectors::list(values.into_iter().zip(terms));
        }
        let values = values.into_iter().zip(terms);
        Ok(if truths {
            Value::Truths(Truths::List(
                values
                    .map(|(value, term)| value.truth(term.span))
                    .collect::<Parsed<_>>()?,
            ))
        } else {
            Value::Numbers(Items::List(
                values
                    .map(|(value, term)| value.number(term.span))
                    .collect::<Parsed<_>>()?,
            ))
        })
    }

    fn range(&mut self, first: &Term, last: Option<&Term>, span: Span) -> Parsed<Value> {
        let last = last.ok_or_else(|| {
            span.error("this range needs an upper end")
                .help("write one, as in `1..x`")
        })?;
        Ok(Value::Numbers(Items::Range(
            self.number(first)?,
            self.number(last)?,
        )))
    }

    fn each(&mut self, item: &Term, clauses: &Clauses) -> Parsed<Value> {
        let parts = self.parts;
        self.within(clauses, false, |at, loops, guard| {
            let parts = at.parts - parts;
            Ok(match at.guarded(&guard, |at| at.value(item))? {
                vector @ Value::Numbers(_) => {
                    let vector = vector.vector(item.span)?;
                    at.spend(parts * vector.len(), item.span)?;
                    vectors::each(vector, &loops, &guard)
                }
                Value::Truth(item) => Value::Truths(Truths::Each {
                    loops,
                    guard: guard.into(),
                    item,
                }),
                other => Value::Numbers(Items::Each {
                    loops,
                    guard: guard.into(),
                    item: other.number(item.span)?,
                }),
            })
        })
    }

    pub(super) fn unary(&mut self, op: Unary, operand: &Term, span: Span) -> Parsed<Value> {
        let x = self.number(operand)?;
        let value = if let Expr::Const(x) = &x {
            Some(ops::unary(op, x))
        } else {
            None
        };
        self.folded(Expr::unary(op, x), value, span)
    }

    pub(super) fn binary(
        &mut self,
        op: Binary,
        left: &Term,
        right: &Term,
        span: Span,
    ) -> Parsed<Value> {
        let operands = (self.number(left)?, self.number(right)?);
        self.joined(op, operands, span)
    }

    pub(super) fn joined(&mut self, op: Binary, (x, y): (Expr, Expr), span: Span) -> Parsed<Value> {
        let value = if let (Expr::Const(x), Expr::Const(y)) = (&x, &y) {
            Some(ops::binary(op, x, y))
        } else {
            None
        };
        self.folded(Expr::binary(op, x, y), value, span)
    }

    /// `expr`, or its value if it is a constant.
    fn folded(&mut self, expr: Expr, value: Option<Exact>, span: Span) -> Parsed<Value> {
        match value {
            Some(Ok(value)) => Ok(Value::Number(Expr::Const(value))),
            Some(Err(why)) if !self.unreachable => Err(span.undefined(why)),
            _ => Ok(Value::Number(expr)),
        }
    }

    fn logic(&mut self, symbol: &str, left: &Term, right: &Term) -> Parsed<Cond> {
        if symbol == "in" {
            return match self.value(right)? {
                Value::Vectors(columns) => self.is_among(left, columns),
                list => Ok(settle(Cond::In(
                    self.number(left)?,
                    list.numbers(right.span)?,
                ))),
            };
        }
        let a = self.truth(left)?;
        if symbol == "iff" {
            return Ok(settle(Cond::Iff(a.into(), self.truth(right)?.into())));
        }
        let a = if symbol == "implies" { a.negated() } else { a };
        let decided = a == Cond::Const(symbol != "and");
        let b = self.guarded(&Cond::Const(!decided), |at| at.truth(right))?;
        Ok(if symbol == "and" { a.and(b) } else { a.or(b) })
    }

    fn chain(&mut self, first: &Term, rest: &[(&str, Term)]) -> Parsed<Cond> {
        let mut links = Vec::new();
        let lefts = [first].into_iter().chain(rest.iter().map(|(_, term)| term));
        for (left, (symbol, right)) in lefts.zip(rest) {
            let op = match *symbol {
                "<" => Compare::Lt,
                "<=" => Compare::Le,
                ">" => Compare::Gt,
                ">=" => Compare::Ge,
                "!=" => Compare::Ne,
                _ => Compare::Eq,
            };
            links.push(match (self.value(left)?, self.value(right)?, op) {
                (Value::Truth(_), ..) => {
                    let error = left.span.error("conditions cannot be compared");
                    return Err(error.help("write `A iff B`"));
                }
                (x @ Value::Numbers(_), y @ Value::Numbers(_), Compare::Eq | Compare::Ne) => {
                    let equal =
                        vectors::equal(x.vector(left.span)?, y.vector(right.span)?, right.span)?;
                    if op == Compare::Eq {
                        equal
                    } else {
                        equal.negated()
                    }
                }
                (x, y, _) => settle(Cond::Compare(
                    op,
                    x.number(left.span)?,
                    y.number(right.span)?,
                )),
            });
        }
        Ok(Cond::all(links))
    }

    fn choice(&mut self, test: &Term, yes: &Term, no: &Term) -> Parsed<Value> {
        // Bound twice and not cloned, so that both copies count towards the limit on size.
        let (test, fails) = (self.truth(test)?, self.truth(test)?.negated());
        let first = self.guarded(&test, |at| at.value(yes))?;
        let second = self.guarded(&fails, |at| at.value(no))?;
        Ok(match (test, first) {
            (Cond::Const(true), first) => first,
            (Cond::Const(false), _) => second,
            (test, Value::Truth(a)) => {
                Value::Truth(test.and(a).or(fails.and(second.truth(no.span)?)))
            }
            (test, first) => Value::Number(Expr::If(
                test.into(),
                first.number(yes.span)?.into(),
                second.number(no.span)?.into(),
            )),
        })
    }
}

pub(super) fn uncalled(name: &str, span: Span) -> Diagnostic {
    let error = span.error(format!("`{name}` is a function"));
    error.help(format!("write `{name}(...)`"))
}
