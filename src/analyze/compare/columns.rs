//! Compares the rows that an export would write with those of a file, one by one.

use num_bigint::BigInt;

use super::sheet::Sheet;
use crate::analyze::check::{Report, Verdict};
use crate::analyze::measure::Decimal;
use crate::analyze::rows::{self, Listed, Rows};
use crate::analyze::scan::Slice;
use crate::context::Context;
use crate::error::{Error, Remedy, Result};
use crate::input::{Cell, Row};
use crate::math::Number;
use crate::table::Table;

/// A row of the file.
struct Stated {
    line: u64,
    /// Its own number, if the file is numbered, and else its place from 0.
    index: i64,
    /// Nothing for an empty cell.
    cells: Vec<Option<Written>>,
}

enum Written {
    Integer(Number),
    /// A decimal, which may have been rounded at its last place; and the value of that place.
    Rounded(f64, f64),
}

/// The first rows of the table's own.
struct Own {
    rows: Vec<(Vec<u64>, Vec<Number>)>,
    listed: Listed,
}

pub(super) fn compare(
    text: &str,
    name: &str,
    (rows, offset): (&Rows, Option<i64>),
    (table, slice): (&Table, &Slice),
    context: &Context,
) -> Result<Report> {
    let stated = read(text, &rows.names, context)?;
    let first = stated.first().map_or(0, |it| it.index);
    let offsets = match offset {
        Some(given) => vec![given],
        None => vec![
            first,
            0,
            1,
            first.saturating_sub(1),
            first.saturating_add(1),
        ],
    };
    let last = stated.iter().map(|it| it.index).max().unwrap_or(0);
    let wanted = last.saturating_sub(offsets.iter().copied().min().unwrap_or(0));
    let mut own = Vec::new();
    let listed = rows.listing.visit(table, slice, context, |position, row| {
        if own.len() as i64 <= wanted {
            own.push((position.into(), row.into()));
        }
        rows::ensure_room(
            own.len() as u64,
            (position.len() + row.len() + 2) as u64,
            context,
        )
    })?;
    let own = Own { rows: own, listed };

    let judge = |offset| own.judge(&stated, offset, name, &rows.names);
    let report = judge(offsets[0]);
    // One row may agree by chance.
    let holds = |&&offset: &&i64| {
        let other = judge(offset);
        other.verdict == Verdict::Holds && other.tested > 1
    };
    match offsets[1..]
        .iter()
        .filter(|_| report.verdict != Verdict::Holds)
        .find(holds)
    {
        None => Ok(report),
        Some(&offset) => {
            let (failures, tested) = (report.failures, report.tested);
            let doubt = Error::invalid(format!(
                "as it is numbered, it fails at {failures} of {tested} positions"
            ));
            Err(doubt.advise("; it would hold with `{}`", [Remedy::Offset(offset)]))
        }
    }
}

impl Own {
    /// How the file fares if the table's first row has the index `offset`.
    fn judge(&self, stated: &[Stated], offset: i64, name: &str, columns: &[String]) -> Report {
        let (mut report, mut used) = (Report::not_applicable(name, ""), 0);
        for Stated { line, index, cells } in stated {
            let rank = index
                .checked_sub(offset)
                .and_then(|it| usize::try_from(it).ok());
            let rank =
                rank.filter(|&rank| rank < self.rows.len() && cells.iter().any(Option::is_some));
            let Some(rank) = rank else {
                report.skipped += 1;
                continue;
            };
            let (position, row) = &self.rows[rank];
            report.tested += 1;
            if report.failures == 0 {
                used = used.max(rank as u64 + 1);
            }
            let mut all = cells.iter().zip(row).zip(columns);
            let wrong = all.find(|((cell, own), _)| cell.as_ref().is_some_and(|it| !it.is(own)));
            if let Some(((Some(cell), own), column)) = wrong {
                report.failures += 1;
                report.last = Some(position.clone());
                if report.counterexample.is_none() {
                    report.counterexample = Some(position.clone());
                    let own = Decimal::of(own);
                    report.remark =
                        format!("the table has {column} = {own}; line {line} has {cell}");
                }
            }
        }
        report.verdict = Verdict::of(report.failures, report.tested);
        report.caveat = self.listed.caveat(used, "rows", offset);
        report
    }
}

/// The rows of a file that has these columns, perhaps after an index; or, for one column, its terms in any layout.
fn read(text: &str, names: &[String], context: &Context) -> Result<Vec<Stated>> {
    // The header of an export may look like data, as `2 * x` does.
    let own = names.join(",");
    let is_own = |line: &str| line.replace('"', "") == own && integer(line).is_none();
    let lines = text.lines().map(|it| if is_own(it) { "" } else { it });
    let text: String = lines.flat_map(|line| [line, "\n"]).collect();
    let is_integers = |row: &Row<'_>| row.texts().all(|it| integer(it).is_some());
    let mut sheet = Sheet::new(&text, names, is_integers)?;
    // Lines of terms differ in length, so the first alone says what the columns are.
    sheet.sample.truncate(1);
    sheet.width = sheet.sample[0].width().max(sheet.header.names.len());
    let (layout, width) = (Layout::of(&sheet, names)?, sheet.width);
    let mut stated = Vec::<Stated>::new();
    for row in sheet.rows() {
        context.proceed()?;
        let (line, place) = (row.line, stated.len() as i64);
        match &layout {
            Layout::Terms => {
                for (index, column) in (place..).zip(row.margin()..row.width()) {
                    let cells = vec![cell(&row, column)?];
                    stated.push(Stated { line, index, cells });
                }
            }
            _ if row.width() > width || row.cells.len() < width => {
                let why = format!("the file has {width} columns, and this row has not");
                return Err(row.error(why));
            }
            Layout::Columns(index, columns) => {
                let index = index.map_or(Ok(place), |column| {
                    let text = row.text(column);
                    let index = integer(text).and_then(|it| it.as_i64());
                    index.ok_or_else(|| row.error(format!("`{text}` is not an index")))
                })?;
                if stated.last().is_some_and(|before| before.index >= index) {
                    return Err(row.error("its index is no greater than the one before"));
                }
                let cells = columns.iter().map(|&column| cell(&row, column));
                let cells = cells.collect::<Result<_>>()?;
                stated.push(Stated { line, index, cells });
            }
        }
        rows::ensure_room(stated.len() as u64, names.len() as u64 + 2, context)?;
    }
    Ok(stated)
}

enum Layout {
    /// Each number is the next term.
    Terms,
    /// The column of the index, and those that are compared.
    Columns(Option<usize>, Vec<usize>),
}

impl Layout {
    fn of(sheet: &Sheet<'_>, names: &[String]) -> Result<Self> {
        let (header, data, wanted) = (&sheet.header, sheet.data(), names.len());
        // The header of a b-file may be `n,a(n)` where the heap is `n` too.
        let is_b_file = wanted == 1 && matches!(&header.names[..], [_, a] if a.ends_with("(n)"));
        match header.named(names).filter(|_| !is_b_file) {
            Some(named) => Ok(Self::Columns(None, named)),
            None if data.len() == wanted => Ok(Self::Columns(None, data)),
            None if data.len() == wanted + 1 => Ok(Self::Columns(Some(data[0]), data[1..].into())),
            None if wanted == 1 && header.names.is_empty() => Ok(Self::Terms),
            None => Err(sheet.sample[0].error(format!(
                "it has {} columns; give {}, perhaps after an index",
                data.len(),
                names.join(", ")
            ))),
        }
    }
}

/// An integer of any size and sign, in plain digits.
fn integer(text: &str) -> Option<Number> {
    let digits = (text.len() < Number::MAX_BITS as usize).then(|| text.replace('−', "-"))?;
    Number::integer(digits.parse::<BigInt>().ok()?).ok()
}

fn cell(row: &Row<'_>, column: usize) -> Result<Option<Written>> {
    let text = row.text(column);
    let number = match (integer(text), row.cell(column)) {
        (Some(number), _) => number,
        (_, Cell::Blank) => return Ok(None),
        (_, Cell::Truth(truth)) => i64::from(truth).into(),
        (_, Cell::Natural(number)) if number < u64::MAX => number.into(),
        _ if let (Ok(real), Some((_, places))) =
            (text.replace('−', "-").parse(), text.split_once('.'))
            && places.bytes().all(|it| it.is_ascii_digit()) =>
        {
            return Ok(Some(Written::Rounded(
                real,
                0.1_f64.powi(places.len() as i32),
            )));
        }
        _ => return Err(row.error(format!("`{text}` is not a number"))),
    };
    Ok(Some(Written::Integer(number)))
}

impl Written {
    fn is(&self, own: &Number) -> bool {
        match *self {
            Self::Integer(ref number) => number == own,
            Self::Rounded(real, unit) => {
                let own = Decimal::of(own).to_string().parse().unwrap_or(f64::NAN);
                (real - own).abs() <= 0.5 * unit + 4.0 * f64::EPSILON * own.abs()
            }
        }
    }
}

impl std::fmt::Display for Written {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(f),
            Self::Rounded(real, _) => real.fmt(f),
        }
    }
}
