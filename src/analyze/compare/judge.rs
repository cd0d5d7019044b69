//! Reads a file in the likeliest way, and refutes it only if no other way would hold.

use super::form::{Form, Overlay};
use super::{CHOSEN_NOTE, Comparison, OUTCOMES_NOTE, Order, POSITIONS_NOTE, Reading, SOME_NOTE};
use crate::analyze::check::{Report, Tally, Verdict, describe};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::formula::{DRAWN, Outcome, Standing, UNKNOWN};
use crate::input::{Cell, Role, Row};
use crate::table::Values;

/// With a larger share of repeats, a column is no list of positions with a slip in it.
const FEW_REPEATS: f64 = 0.25;

pub(super) struct Judge<'a> {
    pub overlay: Overlay<'a>,
    pub name: &'a str,
    pub context: &'a Context,
}

/// What a file says of a position.
#[derive(Clone, Copy)]
enum Stated {
    Grundy(u64),
    Outcome(Outcome),
    Drawn,
    /// That it is P, by listing it.
    Listed,
    Nothing,
}

impl Judge<'_> {
    pub(super) fn judge(self, given: Option<Reading>, order: Option<Order>) -> Result<Comparison> {
        let says = |note| self.overlay.sheet.says(note);
        if given.is_none() && says(SOME_NOTE) {
            return Err(Error::invalid(
                "its terms are numbered by their places, and it does not say which heaps they belong to",
            ));
        }
        let reading = given
            .or(says(OUTCOMES_NOTE).then_some(Reading::OneIsP))
            .or(says(POSITIONS_NOTE).then_some(Reading::Positions));
        // A note does not say how the terms run through two heaps.
        let lacks_order = order.is_none() && self.overlay.is_b_file();
        let first = self.likeliest(if lacks_order { given } else { reading }, order);
        let doubt = match &first {
            Ok(report) if report.verdict == Verdict::Holds => return first.map(Into::into),
            Ok(report) if report.failures == 0 => {
                Error::invalid("as it is read, no position of this board tests it")
            }
            Ok(Report {
                failures, tested, ..
            }) => Error::invalid(format!(
                "as it is read, it fails at {failures} of {tested} positions"
            )),
            Err(error) if error.kind() == ErrorKind::Invalid => error.clone(),
            Err(error) => return Err(error.clone()),
        };
        let would_hold = |remedy| doubt.clone().advise("; it would hold with `{}`", [remedy]);
        for &other in Order::ALL {
            if Some(other) != order
                && self.may_differ(&first)
                && self.holds(reading, Some(other))?
            {
                return match first {
                    Ok(report) if order.is_some() => Ok(Comparison {
                        report,
                        holds_in_order: Some(other),
                    }),
                    _ => Err(would_hold(Remedy::Order(Some(other.name())))),
                };
            }
        }
        for &other in Reading::ALL {
            if reading.is_none() && self.is_open(other, &first) && self.holds(Some(other), order)? {
                return Err(would_hold(Remedy::Reading(other.name())));
            }
        }
        match self.shift(reading, order)? {
            Some(cause) => Err(doubt.advise(&format!("; {cause}"), [])),
            None => first.map(Into::into),
        }
    }

    fn likeliest(&self, mut reading: Option<Reading>, order: Option<Order>) -> Result<Report> {
        let overlay = &self.overlay;
        if reading.is_none() && self.overlay.sheet.says(CHOSEN_NOTE) {
            return Err(Error::invalid(
                "its terms are heaps that met a condition, and not values",
            ));
        }
        // A few columns too many may be a narrow matrix, or another game's. Only the first can hold.
        let is_wide = reading.is_none() && overlay.sheet.data().len() > overlay.names.len() + 1;
        if is_wide
            && overlay.form(None, order).is_err()
            && self.holds(Some(Reading::Values), order)?
        {
            reading = Some(Reading::Values);
        }
        self.test(reading, order, false)
    }

    /// A line that may have moved all the values after it from their places.
    fn shift(mut self, reading: Option<Reading>, order: Option<Order>) -> Result<Option<String>> {
        let (sheet, rows) = (&self.overlay.sheet, &self.overlay.sheet.sample);
        // In a lone column of values, an empty cell is an empty line.
        let is_terms = matches!(self.overlay.form(reading, order), Ok(Form::Terms { .. }));
        let gap = rows.windows(2).find(|pair| pair[1].line > pair[0].line + 1);
        if let Some([before, _]) = gap.filter(|_| is_terms && sheet.width == 1) {
            let line = before.line + 1;
            return Ok(Some(format!(
                "line {line} has no value, so remove it, or write `NA` if one is missing"
            )));
        }
        // pandas writes 0, 1, 2 and so on above columns that have no names.
        if sheet.header.line > 0 || rows.len() < 3 || !rows[0].counts_from(0, 0) {
            return Ok(None);
        }
        let line = rows[0].line;
        self.overlay.sheet = sheet.clone().under_first_row();
        let cause = format!("it would hold if line {line} is a header, so begin that with `#`");
        Ok(self.holds(reading, order)?.then_some(cause))
    }

    /// Whether the file may be other than it was taken for. A header that names the columns settles it.
    fn may_differ(&self, first: &Result<Report>) -> bool {
        let (sheet, names) = (&self.overlay.sheet, self.overlay.names);
        let data = sheet.data();
        let lists = sheet.header.named(names).is_some() && data.len() == names.len();
        first.is_err() || !lists && !self.overlay.is_own_grid()
    }

    fn is_open(&self, reading: Reading, first: &Result<Report>) -> bool {
        let (sheet, names) = (&self.overlay.sheet, self.overlay.names);
        let data = sheet.data();
        let has_values = data.iter().any(|&column| sheet.holds_values(column));
        let is_named = names.len() > 1 && sheet.header.named(names).is_some();
        self.may_differ(first)
            && match reading {
                Reading::Positions => {
                    let repeats = |&column: &usize| sheet.repeats(column) > FEW_REPEATS;
                    !has_values
                        && !is_named
                        && (self.overlay.free.len() > 1 || !data.last().is_some_and(repeats))
                }
                Reading::OneIsP | Reading::OneIsN => data
                    .iter()
                    .all(|&column| sheet.header.role(column) != Role::Grundy),
                Reading::Grid | Reading::Transposed => !has_values && !is_named && data.len() > 1,
                Reading::Values | Reading::ValuesFrom1 => true,
            }
    }

    fn holds(&self, reading: Option<Reading>, order: Option<Order>) -> Result<bool> {
        match self.test(reading, order, true) {
            // One position may agree by chance.
            Ok(report) => Ok(report.verdict == Verdict::Holds && report.tested > 1),
            Err(error) if error.kind() == ErrorKind::Invalid => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// A `trial` ends at the first difference, with an error.
    fn test(&self, reading: Option<Reading>, order: Option<Order>, trial: bool) -> Result<Report> {
        let Overlay {
            table,
            slice,
            sheet,
            ..
        } = &self.overlay;
        let form = self.overlay.form(reading, order)?;
        let roles: Vec<_> = (0..sheet.header.names.len())
            .map(|it| sheet.header.role(it))
            .collect();
        // Numbers are of the table's own kind, if it has a kind of numbers.
        let letter = table.values().letter().unwrap_or("G");
        let (mut tally, mut least) = (Tally::default(), String::new());
        self.overlay
            .walk(&form, reading, &mut |position, row, columns| {
                self.context.proceed()?;
                let role = |column: usize| roles.get(column).copied().unwrap_or(Role::Unknown);
                let all = columns
                    .iter()
                    .map(|&column| stated(row, column, role(column), reading));
                let (mut tested, mut wrong) = (false, None);
                for stated in all.chain(columns.is_empty().then_some(Ok(Stated::Listed))) {
                    let (stated, Some(position)) = (stated?, position) else {
                        continue;
                    };
                    let stands = |wanted| {
                        let known = table
                            .peek_standing(position)?
                            .filter(|&it| it != Standing::Unknown);
                        Ok::<_, Error>(known.map(|it| it == wanted))
                    };
                    let is = |wanted: Outcome| stands(wanted.into());
                    let agrees = match stated {
                        Stated::Grundy(value) if table.values() == Values::Grundy => table
                            .peek_grundy(position)?
                            .map(|ours| u64::from(ours) == value),
                        Stated::Grundy(value) if letter != "G" => {
                            match table.peek_number(position)? {
                                None | Some(UNKNOWN) => None,
                                Some(ours) => Some(ours != DRAWN && u64::from(ours) == value),
                            }
                        }
                        Stated::Drawn => stands(Standing::Drawn)?,
                        Stated::Grundy(value) => is(Outcome::from_is_p(value == 0))?,
                        Stated::Outcome(outcome) => is(outcome)?,
                        Stated::Listed => is(Outcome::P)?,
                        Stated::Nothing => None,
                    };
                    tested |= agrees.is_some();
                    wrong = wrong.or((agrees == Some(false)).then_some((position, stated)));
                }
                if position.is_some_and(|position| !slice.contains(position)) {
                    return Ok(());
                }
                tally.tested += u64::from(tested);
                tally.skipped += u64::from(!tested);
                match wrong {
                    Some(_) if trial => return Err(row.error("it differs")),
                    Some((position, stated)) if tally.fail(position) => {
                        let line = row.line;
                        least = match stated {
                            Stated::Grundy(u64::MAX) => {
                                format!("line {line} has {letter} >= 2^64 - 1")
                            }
                            Stated::Grundy(value) => format!("line {line} has {letter} = {value}"),
                            Stated::Drawn => format!("line {line} has D"),
                            Stated::Outcome(outcome) => format!("line {line} has {outcome}"),
                            _ => format!("line {line} lists it as P"),
                        };
                    }
                    _ => {}
                }
                Ok(())
            })?;
        tally.report(self.name, |at| {
            Ok(format!("the table has {}; {least}", describe(table, at)?))
        })
    }
}

fn stated(row: &Row<'_>, column: usize, role: Role, reading: Option<Reading>) -> Result<Stated> {
    // Whether 1 is P, if the column holds outcomes.
    let sense = match (reading, role) {
        (Some(Reading::OneIsP), _) => Some(Some(true)),
        (Some(Reading::OneIsN), _) => Some(Some(false)),
        (None, Role::Outcome(sense)) => Some(sense),
        _ => None,
    };
    let outcome = |is_p| Ok(Stated::Outcome(Outcome::from_is_p(is_p)));
    match (row.cell(column), sense) {
        // A line that stops short may have been cut off.
        (Cell::Blank, _) if column >= row.cells.len() => Err(row.error("it has no value")),
        (Cell::Blank, _) => Ok(Stated::Nothing),
        (Cell::IsP(is_p), _) => outcome(is_p),
        (Cell::Truth(truth), Some(Some(sense))) => outcome(truth == sense),
        (Cell::Natural(bit @ (0 | 1)), Some(Some(sense))) => outcome((bit == 1) == sense),
        (Cell::Truth(_), _) | (Cell::Natural(0 | 1), Some(None)) => Err(row.error(format!(
            "`{}` could mean either outcome; write `P` or `N`, or call the column `is_p` or `is_n`",
            row.text(column)
        ))),
        (Cell::Natural(number), Some(_)) => Err(row.error(format!(
            "an outcome is `P` or `N`, and not {number}; call a column of Grundy values `grundy`"
        ))),
        (Cell::Text, _) if row.text(column) == Standing::Drawn.word() => Ok(Stated::Drawn),
        (Cell::Text, _) if row.text(column) == Standing::Unknown.word() => Ok(Stated::Nothing),
        (Cell::Text, _) => Err(row.error(format!(
            "`{}` is not a Grundy value, `P` or `N`; a column of remarks should be called `note`",
            row.text(column)
        ))),
        _ => row.natural(column).map(Stated::Grundy),
    }
}
