//! Words for a counterexample: what the table has there, and what the claim wanted.

use std::cell::RefCell;

use crate::context::Context;
use crate::error::Result;
use crate::formula::{
    Aspect, Compare, Cond, Evaluator, Expr, Fault, Leaf, Lookup, Outcome, Place, Standing,
    show_position,
};
use crate::table::{Table, Values};

/// How many other positions an explanation cites.
const MOST_CITED: usize = 4;

/// What a table has at a position that exists: `P`, or `N (G = 3)`.
pub(crate) fn describe(table: &Table, position: &[u64]) -> Result<String> {
    if let Some(coding) = table.coding() {
        let number = table.if_unchanged(table.peek_number(position))?;
        return Ok(number.map_or("nothing".into(), |it| coding.show(it)));
    }
    let outcome = table
        .outcome(position)?
        .map_or("nothing".into(), |it| it.to_string());
    let grundy = (table.values() == Values::Grundy)
        .then(|| table.grundy(position))
        .transpose()?;
    Ok(match grundy.flatten() {
        Some(grundy) => format!("{outcome} (G = {grundy})"),
        None => outcome,
    })
}

pub(super) fn set(table: &Table, position: &[u64]) -> Result<String> {
    let wanted = match table.outcome(position)? {
        Some(Outcome::P) if table.game().is_loopy() => "N or D, as it is in none of the sets",
        Some(Outcome::P) => "N, as it is in none of the sets",
        _ => "P, as it is in a set",
    };
    Ok(format!(
        "the table has {}; the claim wants {wanted}",
        describe(table, position)?
    ))
}

pub(super) fn formula(
    table: &Table,
    formula: &Cond,
    position: &[u64],
    context: &Context,
) -> Result<String> {
    let witness = Witness {
        table,
        here: position,
        cited: RefCell::default(),
    };
    let poll = || context.proceed();
    let mut at = Evaluator::new(position)
        .with_values(&witness)
        .with_poll(&poll);
    // The exact evaluator alone may find a loop too long; the counterexample stands without it.
    let wanted = at
        .truth(formula)
        .and_then(|_| wish(formula, true, table.game().is_loopy(), &mut at))
        .ok()
        .flatten();
    context.proceed()?;

    let mut text = format!("the table has {}", describe(table, position)?);
    for other in witness.cited.take() {
        text += &format!(
            ", and {} at {}",
            describe(table, &other)?,
            show_position(&other)
        );
    }
    Ok(match wanted {
        Some(wanted) => format!("{text}; the claim wants {wanted}"),
        None => format!("{text}; the claim is false there"),
    })
}

/// Notes which other positions a formula reads.
struct Witness<'a> {
    table: &'a Table,
    here: &'a [u64],
    cited: RefCell<Vec<Vec<u64>>>,
}

impl Witness<'_> {
    fn cite(&self, position: &[u64]) -> &dyn Lookup {
        let mut cited = self.cited.borrow_mut();
        if position != self.here && !cited.iter().any(|known| known == position) {
            // A loop stops at the look-up that decides it, so the latest tell the most.
            if cited.len() == MOST_CITED {
                cited.remove(0);
            }
            cited.push(position.into());
        }
        self.table
    }
}

impl Lookup for Witness<'_> {
    fn grundy(&self, position: &[u64]) -> Result<u32, Fault> {
        self.cite(position).grundy(position)
    }

    fn is_p(&self, position: &[u64]) -> Result<bool, Fault> {
        self.cite(position).is_p(position)
    }

    fn stored(&self, aspect: Aspect, position: &[u64]) -> Result<u32, Fault> {
        self.cite(position).stored(aspect, position)
    }
}

/// What would give `cond` the truth `goal`, which it lacks here.
pub(super) fn wish(
    cond: &Cond,
    goal: bool,
    loopy: bool,
    at: &mut Evaluator<'_>,
) -> Result<Option<String>, Fault> {
    let reads_table = |cond: &Cond| cond.mentions(&Leaf::is_value);
    let stands = |standing: Standing, place: &Place, at: &mut Evaluator<'_>| {
        let wanted = match (goal, loopy) {
            (true, _) => standing.to_string(),
            (false, true) => format!("anything but {standing}"),
            (false, false) => Standing::N.to_string(),
        };
        Ok::<_, Fault>(Some(match place {
            Place::Here => wanted,
            Place::At(place) => format!("{wanted} at {}", coordinates(place, at)?),
        }))
    };
    let mut wished = None;
    match cond {
        Cond::Const(_) => {}
        Cond::IsP(place) => return stands(Standing::P, place, at),
        Cond::Compare(_, Expr::Stored(Aspect::Standing, place), number) => {
            let is_n = number.as_i64() == Some(Standing::N as i64);
            return stands(if is_n { Standing::N } else { Standing::Drawn }, place, at);
        }
        Cond::Compare(op, x, y) => {
            wished = Some(format!(
                "{} {} {}",
                side(x, at)?,
                symbol(*op, goal),
                side(y, at)?
            ));
        }
        Cond::Test(predicate, x) => {
            let name = ["a prime", "a square", "a Fibonacci number"][*predicate as usize];
            wished = Some(format!(
                "{} {}to be {name}",
                side(x, at)?,
                if goal { "" } else { "not " }
            ));
        }
        Cond::In(x, _) => {
            wished = Some(format!(
                "{} {} its list or range",
                side(x, at)?,
                if goal { "in" } else { "outside" }
            ));
        }
        Cond::Not(a) => return wish(a, !goal, loopy, at),
        Cond::Iff(a, b) => {
            let (free, given) = if reads_table(b) && !reads_table(a) {
                (b, a)
            } else {
                (a, b)
            };
            return wish(free, at.truth(given)? == goal, loopy, at);
        }
        Cond::And(a, b) | Cond::Or(a, b) => {
            // Where either side would do, `A implies B` is read as a wish for B.
            let both_needed = matches!(cond, Cond::And(..)) == goal;
            let first_at_fault = both_needed && at.truth(a)? != goal;
            return wish(if first_at_fault { a } else { b }, goal, loopy, at);
        }
        Cond::Any(..) if goal => {}
        Cond::Any(loops, a) => {
            at.for_each_passing(loops, a, &mut |at| {
                wished = wish(a, false, loopy, at)?;
                Ok(false)
            })?;
        }
    }
    Ok(wished)
}

/// One side of a comparison: a table's value by name, anything else by value.
fn side(expr: &Expr, at: &mut Evaluator<'_>) -> Result<String, Fault> {
    Ok(match expr {
        Expr::Grundy(Place::Here) => "G".into(),
        Expr::Grundy(Place::At(place)) => format!("G{}", coordinates(place, at)?),
        Expr::Stored(aspect, Place::Here) => aspect.letter().into(),
        Expr::Stored(aspect, Place::At(place)) => {
            format!("{}{}", aspect.letter(), coordinates(place, at)?)
        }
        _ => at.number(expr)?.to_string(),
    })
}

fn coordinates(place: &[Expr], at: &mut Evaluator<'_>) -> Result<String, Fault> {
    let numbers: Result<Vec<_>, _> = place.iter().map(|x| at.number(x)).collect();
    Ok(show_position(&numbers?))
}

fn symbol(op: Compare, holds: bool) -> &'static str {
    let (own, opposite) = match op {
        Compare::Eq => ("==", "!="),
        Compare::Ne => ("!=", "=="),
        Compare::Lt => ("<", ">="),
        Compare::Le => ("<=", ">"),
        Compare::Gt => (">", "<="),
        Compare::Ge => (">=", "<"),
    };
    if holds { own } else { opposite }
}
