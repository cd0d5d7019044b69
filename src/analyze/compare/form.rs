//! The form of a file: how its numbers lie over the board, for each way of reading it.

use super::sheet::{Columns, Sheet};
use super::{EXISTING_NOTE, Order, Reading};
use crate::analyze::scan::Slice;
use crate::error::{Error, Remedy, Result};
use crate::input::{Cell, Row};
use crate::table::Table;

pub(super) enum Form {
    /// A position on each row.
    Rows(Columns),
    /// Each number is the value of the next position. A b-file has an index, then one term.
    Terms {
        index: Option<usize>,
        order: Option<Order>,
    },
    /// Each number is a P-position of one heap.
    List,
    /// A matrix: the last two free heaps run down and across.
    Grid,
}

impl Form {
    const PLAIN_TERMS: Self = Self::Terms {
        index: None,
        order: None,
    };
}

/// A file, and the part of a table that it is compared with.
pub(super) struct Overlay<'a> {
    pub sheet: Sheet<'a>,
    pub table: &'a Table,
    pub slice: &'a Slice,
    pub names: &'a [String],
    /// The heaps that the slice leaves free.
    pub free: &'a [usize],
}

impl Overlay<'_> {
    /// The form under a `reading`, or else the likeliest.
    pub(super) fn form(&self, reading: Option<Reading>, order: Option<Order>) -> Result<Form> {
        let (data, free) = (self.sheet.data(), self.free.len());
        match reading {
            _ if order.is_some() => self.ordered(&data, order),
            _ if free == 1 && data.len() == 2 && self.sheet.says(EXISTING_NOTE) => {
                let index = Some(data[0]);
                Ok(Form::Terms { index, order })
            }
            Some(Reading::Positions) => self.positions(&data),
            _ if self.is_own_grid() => Ok(Form::Grid),
            Some(Reading::Grid | Reading::Transposed) if free == 2 => Ok(Form::Grid),
            Some(Reading::Grid | Reading::Transposed) => Err(self.needs_two("a grid", [])),
            _ if free == 1 && data.len() == 1 => self.lone_column(data[0], reading),
            None if self.is_b_file() => {
                let doubt = Error::invalid("it looks like a b-file");
                let positions = Remedy::Reading(Reading::Positions.name());
                Err(match free {
                    2 => doubt.advise(
                        ", so give its `{}`, or `{}` if its rows are P-positions",
                        [Remedy::Order(None), positions],
                    ),
                    _ => doubt.advise(
                        ", which has values for one heap or two; fix the others with `{}`",
                        [Remedy::Slice(String::new())],
                    ),
                })
            }
            _ => self.several_columns(&data, reading),
        }
    }

    fn needs_two(&self, what: &str, remedy: impl IntoIterator<Item = Remedy>) -> Error {
        let free = self.free.len();
        let words = format!("{what} is for two heaps, and this table has {free} that are free");
        Error::invalid("").advise(&words, remedy)
    }

    /// A b-file of two heaps, or its terms alone.
    fn ordered(&self, data: &[usize], order: Option<Order>) -> Result<Form> {
        let index = match *data {
            _ if self.free.len() != 2 => return Err(self.needs_two("`{}`", [Remedy::Order(None)])),
            [index, _] => Some(index),
            _ if data.len() == 1 || self.is_line() || self.is_wrapped() => None,
            _ => {
                let words = format!(
                    "`{{}}` is for a b-file, which has 2 columns, not {}",
                    data.len()
                );
                return Err(Error::invalid("").advise(&words, [Remedy::Order(None)]));
            }
        };
        Ok(Form::Terms { index, order })
    }

    /// One column for one heap is a list of P-positions, unless it cannot be.
    fn lone_column(&self, column: usize, reading: Option<Reading>) -> Result<Form> {
        let (sheet, heap) = (&self.sheet, self.free[0]);
        let is_named = sheet.header.named(&self.names[heap..=heap]).is_some();
        let repeats = sheet.repeats(column) > 0.0;
        let is_values = reading.is_some()
            || sheet.has_outcomes(column)
            || !is_named && (repeats || sheet.holds_values(column));
        match sheet.index()[..] {
            [index] if is_values && reading != Some(Reading::ValuesFrom1) => {
                Ok(Form::Rows(Columns::new(&[heap], &[index], vec![column])))
            }
            _ if is_values => Ok(Form::PLAIN_TERMS),
            _ if repeats => Err(Error::invalid(
                "its header names the heap, but a list of P-positions has no repeats",
            )),
            _ => self.positions(&[column]),
        }
    }

    /// A position on each row if the columns allow, and else a matrix or a run of terms.
    fn several_columns(&self, data: &[usize], reading: Option<Reading>) -> Result<Form> {
        let (sheet, free, is_line) = (&self.sheet, self.free.len(), self.is_line());
        let has_labels = self.labels().is_some_and(|labels| labels.len() > 1);
        let misfit = match (self.columns(), reading) {
            // Labels beside a named corner are those of a pivot table.
            (Ok(_), _) if free == 2 && has_labels && sheet.index().is_empty() => {
                return Ok(Form::Grid);
            }
            (Ok(columns), Some(_)) if columns.values.is_empty() => {
                Error::invalid("it has no column of values after the coordinates")
            }
            (Ok(_), Some(Reading::ValuesFrom1)) => {
                Error::invalid("its rows give their own positions")
            }
            (Ok(columns), _) => return Ok(Form::Rows(columns)),
            (Err(misfit), _) => misfit,
        };
        let has_values = data.iter().any(|&column| sheet.holds_values(column));
        // A few columns and many rows are more likely the positions of another game.
        let is_likely = reading.is_some()
            || data.len() > self.names.len() + 3
            || data.len() == sheet.sample.len();
        let terms = data
            .iter()
            .map(|&column| sheet.sample[0].natural(column).ok());
        let rises = terms.is_sorted_by(|a, b| a.is_some() && a < b);
        match free {
            _ if has_values || sheet.header.named(self.names).is_some() => Err(misfit),
            1 if is_line && data.len() > 2 && reading.is_none() && rises => Ok(Form::List),
            1 if is_line && data.len() > 2 || is_likely && !has_labels => Ok(Form::PLAIN_TERMS),
            2 if (is_likely || has_labels) && !is_line && data.len() > 1 && !self.is_wrapped() => {
                Ok(Form::Grid)
            }
            _ => Err(misfit),
        }
    }

    fn is_line(&self) -> bool {
        self.sheet.sample.len() == 1
    }

    /// The form of P-positions, which may be numbered as the terms of a b-file are.
    fn positions(&self, data: &[usize]) -> Result<Form> {
        let listing = |heaps, columns: &[_]| Ok(Form::Rows(Columns::new(heaps, columns, vec![])));
        let (sheet, all) = (&self.sheet, Vec::from_iter(0..self.names.len()));
        let is_numbered = data.len() == self.free.len() + 1 && sheet.counts_up(data[0]);
        let is_single = self.free.len() == 1 && self.is_line();
        match sheet.header.named(self.names) {
            // The header of a b-file may be `n,a(n)` where the heap is `n` too.
            Some(named) if !is_numbered || named[..] != data[..1] => listing(&all, &named),
            _ if data.len() == all.len() => listing(&all, data),
            _ if data.len() == self.free.len() => listing(self.free, data),
            _ if is_numbered && !is_single => listing(self.free, &data[1..]),
            _ if is_single || self.free.len() == 1 && data.len() > 2 => Ok(Form::List),
            _ => Err(Error::invalid(format!(
                "it has {} columns, but a position here is ({})",
                data.len(),
                self.names.join(", ")
            ))),
        }
    }

    /// The columns of all the heaps, or of the free ones alone.
    fn columns(&self) -> Result<Columns> {
        let (sheet, free) = (&self.sheet, self.free);
        let whole = sheet.columns(&Vec::from_iter(0..self.names.len()));
        if free.len() == self.names.len() || sheet.header.named(self.names).is_some() {
            return whole;
        }
        let names: Vec<_> = free.iter().map(|&heap| self.names[heap].clone()).collect();
        let is_named = sheet.width <= free.len() + 1 && sheet.header.named(&names).is_some();
        match (whole, sheet.columns(free)) {
            (Ok(_), Ok(part)) if is_named || self.is_bare() => Ok(part),
            (Ok(whole), Ok(_)) if whole.values.is_empty() => Err(Error::invalid(
                "its last column could be a coordinate of P-positions or the values of the slice; name the columns in a header",
            )),
            (Err(_), Ok(part)) => Ok(part),
            (whole, _) => whole,
        }
    }

    fn is_bare(&self) -> bool {
        let sheet = &self.sheet;
        sheet.sample[0].separator.is_whitespace() && sheet.width == 2 && sheet.header.line == 0
    }

    pub(super) fn is_b_file(&self) -> bool {
        self.is_bare() && self.free.len() > 1 && self.sheet.counts_up(0)
    }

    /// Whether the rows are one list that was broken into lines, each but the last ending in a comma.
    fn is_wrapped(&self) -> bool {
        let goes_on = |row: &Row<'_>| row.cells.len() > row.width();
        matches!(&self.sheet.sample[..], [first, .., last] if goes_on(first) && last.width() != first.width())
    }

    /// Whether its corner names the axes, as in a grid that `export` wrote.
    pub(super) fn is_own_grid(&self) -> bool {
        matches!(&self.sheet.header.names[..], [corner, first, ..] if corner.contains('\\') || first == "+0")
    }

    /// The numbers above the columns of a matrix.
    pub(super) fn labels(&self) -> Option<Vec<u64>> {
        let labels = (self.sheet.header.names.iter()).map(|name| match Cell::read(name) {
            Cell::Natural(label) => Some(label),
            _ => None,
        });
        let labels: Option<Vec<_>> = labels.skip_while(Option::is_none).collect();
        labels.filter(|it| !it.is_empty())
    }
}
