//! Lists of vectors. Each is held as one list for each coordinate, and a loop over it counts places
//! in those, so that the rest of the engine meets only numbers.

use super::{Binder, Value};
use crate::formula::simplify::{self, Simplifier, listed, settle, settle_number};
use crate::formula::{Compare, Cond, Expr, Fold, Items, Loop};
use crate::lang::syntax::Term;
use crate::lang::{Parsed, Span};

/// The most coordinates of a vector.
const WIDEST: usize = 256;

impl Value {
    /// The coordinates, if this is a vector.
    pub(super) fn vector(self, span: Span) -> Parsed<Vec<Expr>> {
        let coordinates = match &self {
            Self::Numbers(items) => listed(&Simplifier::default().items(items), WIDEST),
            _ => None,
        };
        coordinates.filter(|all| !all.is_empty()).ok_or_else(|| {
            let error = self.mismatch(span, "a vector");
            error.help(format!(
                "a vector is written `(a, b)`, with 1 to {WIDEST} coordinates"
            ))
        })
    }
}

/// The list of these vectors.
pub(super) fn list<'a>(vectors: impl Iterator<Item = (Value, &'a Term)>) -> Parsed<Value> {
    let mut columns: Vec<Vec<Expr>> = Vec::new();
    for (vector, term) in vectors {
        let vector = vector.vector(term.span)?;
        if columns.is_empty() {
            columns.resize(vector.len(), Vec::new());
        }
        same_width(columns.len(), vector.len(), term.span)?;
        (columns.iter_mut().zip(vector)).for_each(|(column, x)| column.push(x));
    }
    Ok(Value::Vectors(
        columns.into_iter().map(Items::List).collect(),
    ))
}

/// `vector for loops if guard`.
pub(super) fn each(vector: Vec<Expr>, loops: &[Loop], guard: &Cond) -> Value {
    let column = |item| {
        let (loops, guard) = (loops.into(), guard.clone().into());
        Simplifier::default().items(&Items::Each { loops, guard, item })
    };
    Value::Vectors(vector.into_iter().map(column).collect())
}

/// The places in a list, from 1.
pub(super) fn places(column: &Items) -> Items {
    let length = match column.clone() {
        Items::List(list) => return Items::List((1..=list.len() as i64).map(Expr::int).collect()),
        Items::Each { loops, guard, .. } => {
            let item = Expr::int(1);
            Expr::Fold(Fold::Sum, Items::Each { loops, guard, item }.into())
        }
        _ => unreachable!("a column is a list or a comprehension"),
    };
    Items::Range(Expr::int(1), settle_number(length))
}

/// The vector at a place.
pub(super) fn item(columns: Vec<Items>, place: &Expr) -> Value {
    let coordinates = columns
        .into_iter()
        .map(|column| simplify::item(column, place.clone()));
    Value::Numbers(Items::List(coordinates.collect()))
}

/// `left == right`, where the second has this `span`.
pub(super) fn equal(left: Vec<Expr>, right: Vec<Expr>, span: Span) -> Parsed<Cond> {
    as_wide_as_left(left.len(), right.len(), span)?;
    let equal = |(x, y)| settle(Cond::Compare(Compare::Eq, x, y));
    Ok(Cond::all(left.into_iter().zip(right).map(equal).collect()))
}

pub(super) fn as_wide_as_left(wanted: usize, found: usize, span: Span) -> Parsed<()> {
    if wanted == found {
        return Ok(());
    }
    Err(span.error(format!(
        "expected {wanted} coordinates, as on the left, but found {found}"
    )))
}

pub(super) fn same_width(wanted: usize, found: usize, span: Span) -> Parsed<()> {
    if wanted == found {
        return Ok(());
    }
    Err(span.error(format!(
        "expected {wanted} coordinates, as in the list of vectors, but found {found}"
    )))
}

impl Binder<'_> {
    /// `vector in list`, where the list has these columns.
    pub(super) fn is_among(&mut self, vector: &Term, columns: Vec<Items>) -> Parsed<Cond> {
        // The loop turns around the loops of both sides, and so must have a variable apart from theirs.
        let (coordinates, span) = (self.value(vector)?.vector(vector.span)?, vector.span);
        same_width(columns.len(), coordinates.len(), span)?;
        let (var, items) = (self.deepest.max(self.vars.len()), places(&columns[0]));
        self.deepest = var + 1;
        let equal =
            |(x, column)| Cond::Compare(Compare::Eq, x, simplify::item(column, Expr::Var(var)));
        let same = Cond::all(coordinates.into_iter().zip(columns).map(equal).collect());
        Ok(settle(
            Simplifier::default().cond(&Cond::Any(vec![Loop { var, items }], same.into())),
        ))
    }
}
