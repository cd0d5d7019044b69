//! A file of numbers, and which of its columns hold what.

use std::collections::HashSet;
use std::iter;

use crate::error::{Error, Result};
use crate::input::{Cell, Header, Role, Row};

/// How many rows it takes to see what a file is like.
const SAMPLE: usize = 1 << 12;

#[derive(Clone)]
pub(super) struct Sheet<'a> {
    pub text: &'a str,
    heaps: &'a [String],
    pub header: Header,
    /// The first rows of data. There is at least one.
    pub sample: Vec<Row<'a>>,
    /// The number of columns.
    pub width: usize,
}

/// The columns of a sheet whose rows are positions.
pub(super) struct Columns {
    /// Each heap that the file gives, and its column.
    pub coordinates: Vec<(usize, usize)>,
    /// Without any, the rows are P-positions.
    pub values: Vec<usize>,
}

impl Columns {
    pub(super) fn new(heaps: &[usize], columns: &[usize], values: Vec<usize>) -> Self {
        let coordinates = iter::zip(heaps, columns).map(|(&heap, &column)| (heap, column));
        Self {
            coordinates: coordinates.collect(),
            values,
        }
    }
}

impl<'a> Sheet<'a> {
    /// A row that `is_data` is no title or header, whatever it looks like.
    pub(super) fn new(
        text: &'a str,
        heaps: &'a [String],
        is_data: impl Fn(&Row<'_>) -> bool,
    ) -> Result<Self> {
        let empty = || Error::invalid("it has no rows of numbers");
        let (header, _) = Header::read(text.lines().map(Ok), heaps, is_data)?.ok_or_else(empty)?;
        let sample: Vec<_> = rows(text, &header).take(SAMPLE).collect();
        let mut widths: Vec<_> = sample.iter().map(Row::width).collect();
        widths.sort_unstable();
        let commonest = widths.chunk_by(usize::eq).max_by_key(|same| same.len());
        let sheet = Self {
            text,
            heaps,
            width: commonest.ok_or_else(empty)?[0].max(header.names.len()),
            header,
            sample,
        };
        Ok(match sheet.begins_with_labels() {
            true => sheet.under_first_row(),
            false => sheet,
        })
    }

    /// Whether the first row is a header of numbers, as that of a matrix or a data frame is.
    fn begins_with_labels(&self) -> bool {
        let ([first, second, ..], 0) = (&self.sample[..], self.header.line) else {
            return false;
        };
        let (corner, column) = (first.text(0), first.margin().max(1));
        let has_corner =
            first.margin() > second.margin() || self.heaps.iter().any(|it| it == corner);
        let counts =
            first.counts_from(0, column) || first.width() > 3 && first.counts_from(1, column);
        let is_wider = |row: &Row<'_>| row.width() == first.width() + 1;
        let has_index = second.text(0) == "0" && self.sample[1..].iter().all(is_wider);
        corner.contains('\\') && !first.cell(0).is_number()
            || (has_corner || is_corner(first)) && counts
            || has_index && first.counts_from(0, 0)
    }

    /// The same, taking the first of several rows for the header.
    pub(super) fn under_first_row(mut self) -> Self {
        self.header = Header::of(&self.sample.remove(0));
        // A printed data frame has nothing above its index.
        if self.header.names[0] == "0" && self.header.names.len() + 1 == self.width {
            self.header.names.insert(0, String::new());
        }
        self.width = self.width.max(self.header.names.len());
        self
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Row<'a>> {
        rows(self.text, &self.header)
    }

    /// Whether this is one of the comments at the top.
    pub(super) fn says(&self, note: &str) -> bool {
        let mut comments = self.text.lines().take_while(|it| it.starts_with('#'));
        comments.any(|it| it.trim_end() == note)
    }

    /// The columns that are neither a margin, an index nor remarks.
    pub(super) fn data(&self) -> Vec<usize> {
        let named = self.header.named(self.heaps).unwrap_or_default();
        let is_data = |column: &usize| {
            named.contains(column)
                || !matches!(self.header.role(*column), Role::Index | Role::Remark)
        };
        (self.margin()..self.width).filter(is_data).collect()
    }

    /// The columns of a data frame's index.
    pub(super) fn index(&self) -> Vec<usize> {
        let columns = self.margin()..self.width;
        columns
            .take_while(|&column| self.header.role(column) == Role::Index)
            .collect()
    }

    fn margin(&self) -> usize {
        self.sample.iter().map(Row::margin).min().unwrap_or(0)
    }

    /// Whether the name of a column says that it holds values. `n` and `p` may be anything.
    pub(super) fn holds_values(&self, column: usize) -> bool {
        match self.header.role(column) {
            Role::Grundy => true,
            Role::Outcome(_) => self.header.names[column].len() > 1 || self.has_outcomes(column),
            _ => false,
        }
    }

    pub(super) fn has_outcomes(&self, column: usize) -> bool {
        matches!(self.sample[0].cell(column), Cell::Truth(_) | Cell::IsP(_))
    }

    /// The share of the first rows in which `column` repeats an earlier number.
    pub(super) fn repeats(&self, column: usize) -> f64 {
        let mut seen = HashSet::new();
        let numbers = self
            .sample
            .iter()
            .filter_map(|row| row.natural(column).ok());
        numbers.filter(|&number| !seen.insert(number)).count() as f64 / self.sample.len() as f64
    }

    /// Whether `column` rises by one from row to row, as the index of a b-file does.
    pub(super) fn counts_up(&self, column: usize) -> bool {
        let first = self.sample[0].natural(column).unwrap_or(0);
        let mut rows = self.sample.iter().zip(0..);
        rows.all(|(row, step)| row.cell(column) == Cell::Natural(first.saturating_add(step)))
    }

    /// Matches `heaps` to columns by name if each has one, and else by position.
    pub(super) fn columns(&self, heaps: &[usize]) -> Result<Columns> {
        let names: Vec<_> = heaps.iter().map(|&heap| self.heaps[heap].clone()).collect();
        let (header, by_name) = (&self.header, self.header.named(&names));
        let taken = by_name.clone().unwrap_or_default();
        let mut free = self.data();
        free.retain(|column| !taken.contains(column));
        for &column in free.iter().filter(|&&column| column < header.names.len()) {
            // A heap may have a value's name, as in `n,g,G`.
            let name = &header.names[column];
            let is_rival = |other: &usize| !self.holds_values(column) || !taken.contains(other);
            if header.called(name).filter(is_rival).count() > 1 {
                return Err(Error::invalid(format!("two columns are called `{name}`")));
            }
        }
        let mut values: Vec<_> = free.extract_if(.., |it| self.holds_values(*it)).collect();
        // Unless a name says where the values are, they may be in one column after the coordinates.
        let is_one_over = match &by_name {
            Some(named) => free.len() == 1 && named.iter().all(|&column| column < free[0]),
            None => free.len() == heaps.len() + 1,
        };
        if values.is_empty() && is_one_over {
            values.extend(free.pop());
        }
        let columns = match by_name {
            Some(named) if !values.is_empty() || free.is_empty() => named,
            None if free.len() == heaps.len() => free,
            // A pandas Series has its positions in its index.
            None if free.len() + values.len() == 1 && self.index().len() == heaps.len() => {
                values.append(&mut free);
                self.index()
            }
            Some(_) => {
                let name = |&column: &usize| header.names.get(column).map_or("", |it| it);
                let others = Vec::from_iter(free.iter().map(name)).join("` or `");
                return Err(Error::invalid(format!(
                    "it is not clear whether `{others}` holds the values: call that column `grundy` or `outcome`, \
                     or keep only the coordinates if the rows are P-positions"
                )));
            }
            None => {
                let (count, names) = (free.len(), names.join(", "));
                let plural = if count == 1 { "" } else { "s" };
                let besides = values.first().map_or("", |_| " besides the value");
                return Err(Error::invalid(format!(
                    "it has {count} column{plural}{besides}, but a position here is ({names}); \
                     give one column for each coordinate, then the value, unless the rows are P-positions"
                )));
            }
        };
        Ok(Columns::new(heaps, &columns, values))
    }
}

fn rows<'a>(text: &'a str, header: &Header) -> impl Iterator<Item = Row<'a>> {
    iter::zip(1.., text.lines()).flat_map(|(line, text)| header.rows(line, text))
}

/// Whether a row is the labels of a grid: `x\y 0 1`, or `n +0 +1` for one heap.
pub(super) fn is_corner(row: &Row<'_>) -> bool {
    let has_axes = row.text(0).contains('\\') && row.count(Cell::is_number) * 2 >= row.width();
    !row.cell(0).is_number() && (has_axes || row.text(1) == "+0")
}
