//! Compares a table with values from elsewhere: a file of numbers, a numpy array or another table.

mod array;
mod columns;
mod form;
mod judge;
mod order;
mod sheet;
mod tables;
mod walk;

use std::fmt;
use std::path::Path;

use serde::Serialize;

use self::form::Overlay;
use self::judge::Judge;
pub use self::order::Order;
use self::sheet::Sheet;
use super::Subject;
use super::check::Report;
use super::rows::Rows;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::input;
use crate::table::Table;

/// The first line of a b-file of outcomes, without which its terms would be Grundy values.
pub(crate) const OUTCOMES_NOTE: &str = "# Outcomes: 1 is P, 0 is N.";
/// The first line of a b-file whose terms are P-positions.
pub(crate) const POSITIONS_NOTE: &str = "# Terms: P-positions.";
/// The first line of a b-file whose terms are heaps chosen in some other way.
pub(crate) const CHOSEN_NOTE: &str = "# Terms: the heaps that meet a condition.";
/// A first line of a b-file of one heap that is numbered by term, as some heaps do not exist.
pub(crate) const EXISTING_NOTE: &str = "# Terms: the values of the heaps that exist, in order.";
/// The same where a condition chose the heaps, so that the file does not say which they are.
pub(crate) const SOME_NOTE: &str =
    "# Terms: the values of the heaps that meet a condition, in order.";

/// What the numbers in a file are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reading {
    /// P-positions, perhaps numbered as the terms of a b-file are.
    Positions,
    /// Grundy values. Where the file gives no positions, they start at heap 0.
    Values,
    /// Grundy values without their positions, which start at heap 1.
    ValuesFrom1,
    /// Outcomes, in which 1 or true is P.
    OneIsP,
    /// Outcomes, in which 1 or true is N.
    OneIsN,
    /// A matrix of values, with a row for each size of the first heap.
    Grid,
    /// A matrix of values, with a row for each size of the second heap.
    Transposed,
}

impl Reading {
    /// Every reading.
    pub const ALL: &[Self] = &[
        Self::Positions,
        Self::Values,
        Self::Grid,
        Self::Transposed,
        Self::ValuesFrom1,
        Self::OneIsP,
        Self::OneIsN,
    ];

    /// Its name, such as `one-is-p`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Positions => "positions",
            Self::Values => "values",
            Self::ValuesFrom1 => "values-from-1",
            Self::OneIsP => "one-is-p",
            Self::OneIsN => "one-is-n",
            Self::Grid => "grid",
            Self::Transposed => "transposed",
        }
    }
}

/// How to read the file. By default it is read as what it can be.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CompareOptions {
    /// What its numbers are.
    pub reading: Option<Reading>,
    /// The order in which its terms run through two heaps.
    pub order: Option<Order>,
    /// Formulas such as `x, y - x`. The file is then compared, row by row, with the rows that
    /// [`export`](crate::export()) would write for these and the three options below.
    pub columns: Option<String>,
    /// What the positions of those rows meet.
    pub condition: Option<String>,
    /// Formulas that the rows are sorted by.
    pub order_by: Option<String>,
    /// The file's index for the first row. The default is that of its own first.
    pub offset: Option<i64>,
}

impl CompareOptions {
    fn rows(&self, subject: &Subject<'_>) -> Result<Option<Rows>> {
        let has_rows = self.condition.is_some() || self.order_by.is_some() || self.offset.is_some();
        let refusal = |words| Err(Error::invalid("").advise(words, [Remedy::Columns]));
        match self.columns {
            None if has_rows => refusal("a condition, an order of rows or an offset needs `{}`"),
            None => Ok(None),
            Some(_) if self.reading.is_some() || self.order.is_some() => {
                refusal("with `{}` a file is read row by row, and in no other way")
            }
            Some(_) => {
                Rows::new(subject, [&self.condition, &self.columns, &self.order_by]).map(Some)
            }
        }
    }
}

/// The result of a comparison. It prints as a few lines for people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// How the file fared, as if it were a claim named by its path.
    #[serde(flatten)]
    pub report: Report,
    /// An order in which the file would hold, if it fails in the one given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holds_in_order: Option<Order>,
}

impl From<Report> for Comparison {
    fn from(report: Report) -> Self {
        Self {
            report,
            holds_in_order: None,
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.report.fmt(f)?;
        let mut orders = self.holds_in_order.iter();
        orders.try_for_each(|order| write!(f, "\n  it would hold in the order `{}`", order.name()))
    }
}

/// Compares a table with the file at `path`, wherever both have a value. The file may leave out
/// the coordinates that a slice fixes.
///
/// If the options give no [`Reading`], and the file fails as it is read but would hold in another
/// way, that is an error which names the way.
///
/// ```
/// use grundy::{CompareOptions, Context, Game, SolveOptions, Verdict};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("kayles.txt");
/// let context = Context::default();
/// let table = grundy::solve(&Game::builtin("kayles")?, &SolveOptions::new(&[20]), &context)?;
/// std::fs::write(&path, "0, 1, 2, 3, 1, 4, 3, 2")?;
/// let report = grundy::compare(&table, &path, &CompareOptions::default(), &context)?.report;
/// assert_eq!((report.verdict, report.tested), (Verdict::Holds, 8));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn compare<'a>(
    subject: impl Into<Subject<'a>>,
    path: impl AsRef<Path>,
    options: &CompareOptions,
    context: &Context,
) -> Result<Comparison> {
    let (subject, path) = (subject.into(), path.as_ref());
    let rows = options.rows(&subject)?;
    let (slice, table) = (&subject.fixed()?, subject.table(context)?);
    let name = &path.display().to_string();
    if Table::is_table(path) && rows.is_some() {
        let error = Error::invalid(format!(
            "{name} is a table, which is compared position by position"
        ));
        return Err(error.advise("; leave out `{}`", [Remedy::Columns]));
    }
    if Table::is_table(path) {
        let other = Table::open(path)?;
        let report = tables::compare(table, &other, name, slice, context);
        return table.if_unchanged(other.if_unchanged(report.map(Into::into)));
    }
    // The text is held whole, and in up to three copies while it is decoded.
    let limit = context.memory() / 4;
    let explain = |error: Error| match error.kind() {
        ErrorKind::Limit => error.advise(", which is a quarter of {}", [Remedy::Memory]),
        _ => error,
    };
    let text = match input::read_bytes(path, limit).map_err(explain)? {
        bytes if bytes.starts_with(array::MAGIC) => array::text(&bytes, limit),
        bytes => input::decode(&bytes),
    };
    let text = text.map_err(|error| explain(error).within(name))?;
    let names = &table.game().heap_names();
    let free = &slice.free(names.len());
    let by_positions = |sheet| {
        let overlay = Overlay {
            sheet,
            table,
            slice,
            names,
            free,
        };
        Judge {
            overlay,
            name,
            context,
        }
        .judge(options.reading, options.order)
    };
    let judged = match &rows {
        Some(rows) => {
            columns::compare(&text, name, (rows, options.offset), (table, slice), context)
                .map(Into::into)
        }
        None => Sheet::new(&text, names, sheet::is_corner).and_then(by_positions),
    };
    table
        .if_unchanged(judged)
        .map_err(|error| match error.kind() {
            ErrorKind::Invalid => error.within(name),
            _ => error,
        })
}
