//! What stands above the rows: titles, and a header that says what each column is.

use std::iter;

use super::{Cell, Row};
use crate::error::Result;

/// Input with no data in this many lines, comments apart, has none.
const MOST_TITLES: usize = 400;

/// What a column holds, going by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Grundy,
    /// Outcomes, and whether true means P if the name says.
    Outcome(Option<bool>),
    /// A data frame's index, or an empty margin.
    Index,
    Remark,
    Unknown,
}

impl Role {
    fn of(name: &str) -> Self {
        match plain(name).as_str() {
            "grundy" | "grundyvalue" | "grundynumber" | "spraguegrundy" | "nimvalue" | "nimber"
            | "sg" | "g" | "gn" | "gxy" | "value" => Self::Grundy,
            "outcome" | "pn" | "np" | "winner" | "safe" => Self::Outcome(None),
            "p" | "isp" | "pposition" | "ispposition" | "cold" | "iscold" | "lose" | "loses"
            | "losing" | "islosing" => Self::Outcome(Some(true)),
            "n" | "isn" | "nposition" | "isnposition" | "hot" | "ishot" | "win" | "wins"
            | "winning" | "iswinning" | "firstplayerwins" => Self::Outcome(Some(false)),
            "" | "unnamed0" | "index" => Self::Index,
            "note" | "notes" | "comment" | "comments" | "remark" | "remarks" | "source"
            | "rownames" => Self::Remark,
            _ => Self::Unknown,
        }
    }
}

/// The names above the columns, or none.
#[derive(Clone, Default)]
pub(crate) struct Header {
    pub names: Vec<String>,
    pub line: u64,
    /// The line of the first sound row, and those above it that are spoilt rows.
    start: u64,
    spoilt: Vec<u64>,
}

impl Header {
    /// Reads no further than the first sound row, and gives back the lines that it took.
    ///
    /// The names of the `heaps` help to tell the header from a title. A row that `is_data` is neither.
    pub(crate) fn read<Line: AsRef<str>>(
        mut lines: impl Iterator<Item = Result<Line>>,
        heaps: &[String],
        is_data: impl Fn(&Row<'_>) -> bool,
    ) -> Result<Option<(Self, Vec<Line>)>> {
        let (mut top, mut titles) = (Vec::new(), 0);
        while titles < MOST_TITLES
            && let Some(line) = lines.next().transpose()?
        {
            top.push(line);
            if let Some(row) = Row::all(top.len() as u64, top[top.len() - 1].as_ref()).first() {
                if is_data(row) || begins_data(row, &top, heaps) {
                    return Ok(Some((Self::above(row, &top, heaps), top)));
                }
                titles += 1;
            }
        }
        // Failing that, the rows are all `P` and `N`, or there is a number to complain of.
        let is_letters = |row: &Row<'_>| row.count(Cell::is_value) == row.width();
        let first = all_rows(&top)
            .find(|row| row.cell(0).is_number() || is_letters(row) && titles + row.width() > 2);
        let header = first.map(|first| Self::above(&first, &top, heaps));
        Ok(header.map(|header| (header, top)))
    }

    pub(crate) fn of(row: &Row<'_>) -> Self {
        Self {
            names: row.texts().map(String::from).collect(),
            line: row.line,
            start: row.line + 1,
            spoilt: Vec::new(),
        }
    }

    /// The rows of data on a line. Files that were joined end to end repeat their header.
    pub(crate) fn rows<'a>(&self, line: u64, text: &'a str) -> Vec<Row<'a>> {
        let mut rows = Row::all(line, text);
        let is_data = line >= self.start || self.spoilt.contains(&line);
        rows.retain(|row| is_data && !self.names.iter().eq(row.texts()));
        rows
    }

    pub(crate) fn role(&self, column: usize) -> Role {
        let name = self.names.get(column);
        name.map_or(Role::Unknown, |name| Role::of(name))
    }

    /// The columns called `name`, whatever the case, spaces and punctuation.
    pub(crate) fn called(&self, name: &str) -> impl Iterator<Item = usize> {
        let name = plain(name);
        (0..self.names.len()).filter(move |&column| plain(&self.names[column]) == name)
    }

    /// The column of each heap, if each has its own.
    pub(crate) fn named(&self, heaps: &[String]) -> Option<Vec<usize>> {
        let exact = |heap: &String| self.names.iter().position(|name| name == heap);
        let column = |heap| exact(heap).or_else(|| self.called(heap).next());
        let found: Vec<usize> = heaps.iter().map(column).collect::<Option<_>>()?;
        let is_distinct = (1..found.len()).all(|at| !found[..at].contains(&found[at]));
        is_distinct.then_some(found)
    }

    /// Whether some name says what its column holds, so that this is no title.
    fn is_telling(&self) -> bool {
        (0..self.names.len()).any(|it| matches!(self.role(it), Role::Grundy | Role::Outcome(_)))
    }

    /// Whether a `row` above the `first` sound one is spoilt data. Passing over it as a title
    /// would hide a fault, or shift the answers.
    fn has_spoilt(&self, row: &Row<'_>, first: &Row<'_>, heaps: &[String]) -> bool {
        let is_alike = (row.width(), row.separator) == (first.width(), first.separator);
        let is_row = is_alike && !row.cells.contains(&"=") || self.line > 0 && row.separator != ' ';
        let has_number = row.count(Cell::is_number) > 0 || row.has_missing();
        // In a lone column, any word but a unit or a rule stands for a number.
        let is_lone = first.width() == 1 && (self.is_telling() || self.named(heaps).is_some());
        let is_word = row.cells.len() <= 2 && !row.text(0).starts_with(['(', '[', '-']);
        row.line > self.line && (is_row && has_number || is_lone && is_word)
    }

    /// The last line above the `first` sound row that names every heap, or else the last with a
    /// word for each column. The other lines are titles.
    fn above(first: &Row<'_>, lines: &[impl AsRef<str>], heaps: &[String]) -> Self {
        let lines = &lines[..first.line as usize - 1];
        let mut header = iter::zip(1.., lines)
            .filter_map(|(line, text)| Self::candidate(line, text.as_ref(), first, heaps))
            .max_by_key(|it| (it.named(heaps).is_some(), it.is_telling()))
            .unwrap_or_default();
        let spoilt = all_rows(lines).filter(|row| header.has_spoilt(row, first, heaps));
        (header.start, header.spoilt) = (first.line, spoilt.map(|row| row.line).collect());
        header
    }

    /// A line as the header of the `first` row, if it can be. numpy writes it in a comment.
    fn candidate(line: u64, text: &str, first: &Row<'_>, heaps: &[String]) -> Option<Self> {
        let text = text.trim_start_matches(['\u{feff}', ' ']);
        let row = Row::cut(line, text.trim_start_matches('#'));
        let mut header = Self::of(&row);
        let has_heaps = header.named(heaps).is_some();
        let is_word = |name: &String| name.chars().next().is_none_or(char::is_alphabetic);
        let is_alike = row.separator == first.separator || row.width() == 1;
        let has_words = !text.starts_with('#')
            && is_alike
            && header.names.iter().all(is_word)
            && !row.has_missing();
        // R quotes the name of each row, and `write.table` gives that column no name.
        let has_row_names = first.is_quoted(0) && first.width() > 1 && !first.is_quoted(1);
        let is_numbered = has_heaps && row.width() > heaps.len() && first.text(0) == "1";
        if row.width() + 1 == first.width() && (has_row_names && row.is_quoted(0) || is_numbered) {
            header.names.insert(0, "row names".into());
        } else if has_row_names && row.width() > 0 && row.text(0).is_empty() {
            header.names[0] = "row names".into();
        }
        let may_be_wider = row.separator != ' ' && first.cells.len() > 1;
        let width = header.names.len();
        let fits = width == first.width() || may_be_wider && width > first.width();
        (fits && (has_heaps || has_words)).then_some(header)
    }
}

fn all_rows(lines: &[impl AsRef<str>]) -> impl Iterator<Item = Row<'_>> {
    iter::zip(1.., lines).flat_map(|(line, text)| Row::all(line, text.as_ref()))
}

/// Whether a row is more numbers than words, or begins with a number under a header.
fn begins_data(row: &Row<'_>, lines: &[impl AsRef<str>], heaps: &[String]) -> bool {
    let (numbers, words) = (row.count(Cell::is_number), row.count(|it| it == Cell::Text));
    // `n,0` is the header of a pandas Series.
    let is_numbers =
        numbers > words && row.count(Cell::is_value) > 0 && !row.text(0).eq_ignore_ascii_case("n");
    let may_have_notes = row.separator != ' ' && matches!(row.cell(row.margin()), Cell::Natural(_));
    is_numbers || may_have_notes && Header::above(row, lines, heaps).line > 0
}

/// A name without the case, spaces and punctuation that do not change its meaning.
fn plain(name: &str) -> String {
    let letters = name.chars().filter(|c| c.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}
