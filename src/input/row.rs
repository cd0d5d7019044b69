//! A line cut into cells, whatever separates them.

use std::fmt::Display;

use super::cell::{Cell, is_error, trimmed};
use crate::error::{Error, Result};

/// In order of preference. A space stands for any run of white space.
const SEPARATORS: [char; 5] = ['\t', ';', '|', ',', ' '];
const OPENING: [char; 3] = ['(', '[', '{'];
const CLOSING: [char; 3] = [')', ']', '}'];

#[derive(Clone)]
pub(crate) struct Row<'a> {
    /// Counted from 1.
    pub line: u64,
    /// As they are written, with any quotes and spaces.
    pub cells: Vec<&'a str>,
    pub separator: char,
}

impl<'a> Row<'a> {
    /// The rows on a line: none if it is blank or a comment, and two for `(1, 2), (3, 5)`.
    pub(crate) fn all(line: u64, text: &'a str) -> Vec<Self> {
        let text = uncommented(text.trim_start_matches('\u{feff}'));
        let mut rows = Self::tuples(line, text).unwrap_or_else(|| vec![Self::cut(line, text)]);
        rows.retain(|row| row.width() > 0);
        rows
    }

    /// The items of a list typed as one argument, where a space may be part of a formula.
    pub(crate) fn argument(text: &'a str) -> Result<Vec<&'a str>> {
        let separator = if text.contains(';') { ';' } else { ',' };
        let items = split(unbracketed(text), separator);
        // Read as two numbers, `1,000` would silently be another position or board.
        let digits = |item: &str| item.bytes().take_while(u8::is_ascii_digit).count();
        if (items[1..].iter()).any(|item| item.starts_with('0') && digits(item) == 3) {
            return Err(Error::invalid(
                "commas separate the numbers; group digits with `_`, as in 1_000",
            ));
        }
        Ok(items.into_iter().map(trimmed).collect())
    }

    /// Cuts at the separator that gives the most values: `1,0;2,0;3,0` is three numbers.
    pub(super) fn cut(line: u64, text: &'a str) -> Self {
        let text = unbracketed(text);
        let by = |separator| Self {
            line,
            cells: split(text, separator),
            separator,
        };
        let mut present = SEPARATORS.into_iter().filter(|&it| match it {
            ' ' => text.contains(char::is_whitespace),
            _ => text.contains(it),
        });
        let mut best = by(present.next().unwrap_or(' '));
        for other in present.map(by) {
            // Spaces yield to any separator that gives a value: `1,2,see 3 and 4 and 5`.
            let is_sure = other.separator != ' ' || other.count(|it| it == Cell::Text) == 0;
            if is_sure && other.count(Cell::is_value) > best.count(Cell::is_value) {
                best = other;
            }
        }
        best
    }

    /// Lists in brackets, each perhaps with a value after it, as in `(1, 2): 0`.
    fn tuples(line: u64, text: &'a str) -> Option<Vec<Self>> {
        let is_filler = |c: char| c.is_whitespace() || ")]}\",;:=.…".contains(c);
        let pieces = trimmed(text).strip_prefix(OPENING)?.split(OPENING);
        let rows = pieces.filter(|it| !it.trim().is_empty()).map(|piece| {
            let (inside, after) = piece.split_once(CLOSING)?;
            let (mut row, value) = (Self::cut(line, inside), after.trim_matches(is_filler));
            let is_value = after.starts_with(is_filler) && Cell::read(value).is_value();
            row.cells.extend(is_value.then_some(value));
            // Anything else is a formula, such as `(2^3) * 5`.
            (row.cells.len() > 1 && (is_value || value.is_empty())).then_some(row)
        });
        rows.collect()
    }

    /// A column that the row is too short for is blank.
    pub(crate) fn text(&self, column: usize) -> &'a str {
        self.cells.get(column).copied().map_or("", trimmed)
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(|column| self.text(column))
    }

    pub(crate) fn is_quoted(&self, column: usize) -> bool {
        self.cells.get(column).is_some_and(|it| it.starts_with('"'))
    }

    pub(crate) fn cell(&self, column: usize) -> Cell {
        Cell::read(self.cells.get(column).unwrap_or(&""))
    }

    pub(crate) fn natural(&self, column: usize) -> Result<u64> {
        let text = self.text(column);
        Err(self.error(match self.cell(column) {
            Cell::Natural(number) => return Ok(number),
            Cell::Blank => format!("column {} has no number", column + 1),
            Cell::Misfit(why) => format!("`{text}` {why}"),
            _ => format!("`{text}` is not a number; a line of remarks should begin with `#`"),
        }))
    }

    /// The number of cells, less the empty ones at the end.
    pub(crate) fn width(&self) -> usize {
        let is_filled = |cell: &&str| !matches!(trimmed(cell), "" | "..." | "…");
        let last = self.cells.iter().rposition(is_filled);
        last.map_or(0, |last| last + 1)
    }

    pub(crate) fn ensure_within(&self, columns: usize) -> Result<()> {
        if self.cells.len() > columns && self.width() > columns {
            let cells = self.width();
            return Err(self.error(format!(
                "it has {cells} cells, but a row here has {columns}"
            )));
        }
        Ok(())
    }

    /// The number of empty cells at the start.
    pub(crate) fn margin(&self) -> usize {
        self.texts().take_while(|text| text.is_empty()).count()
    }

    pub(crate) fn count(&self, wanted: impl Fn(Cell) -> bool) -> usize {
        let cells = self.cells.iter();
        cells.filter(|cell| wanted(Cell::read(cell))).count()
    }

    /// Whether a cell is a mark for a missing value, such as `NaN`.
    pub(super) fn has_missing(&self) -> bool {
        (0..self.width()).any(|it| self.cell(it) == Cell::Blank && self.text(it).len() > 1)
    }

    /// Whether the cells from `column` on are `first`, `first + 1` and so on, as labels are.
    pub(crate) fn counts_from(&self, first: u64, column: usize) -> bool {
        let mut labels = (column..self.width()).zip(first..);
        column < self.width() && labels.all(|(at, label)| self.cell(at) == Cell::Natural(label))
    }

    pub(crate) fn error(&self, message: impl Display) -> Error {
        Error::invalid(format!("line {}: {message}", self.line))
    }
}

/// A quote ends with its line, so that a stray one in a title cannot swallow the rows below.
fn split(text: &str, separator: char) -> Vec<&str> {
    let mut quoted = false;
    let cells = text.split(|c: char| {
        quoted ^= c == '"';
        !quoted && (c == separator || separator == ' ' && c.is_whitespace())
    });
    cells
        .filter(|it| separator != ' ' || !it.is_empty())
        .collect()
}

/// A list in square brackets may run over several lines.
fn unbracketed(text: &str) -> &str {
    let inner = (text.trim().strip_prefix('(')).and_then(|text| text.strip_suffix(')'));
    let text = inner.filter(|inner| !inner.contains(')')).unwrap_or(text);
    text.trim_matches([' ', '[', ']', '{', '}'])
}

/// A `#` that is a cell, as `#DIV/0!` is, must not hide its row. Markdown's fences and the last
/// line of a printed pandas Series are comments too.
fn uncommented(line: &str) -> &str {
    if line.starts_with("```") || line.contains("dtype: ") {
        return "";
    }
    let mut quoted = false;
    let start = line.bytes().enumerate().position(|(at, byte)| {
        quoted ^= byte == b'"';
        byte == b'#' && !quoted && !is_error(&line[at..]) && !line[..at].ends_with([',', ';'])
    });
    &line[..start.unwrap_or(line.len())]
}
