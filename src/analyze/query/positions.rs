//! Positions as people write them: `3 5`, `3,5`, `(3, 5)`, or the rows of a spreadsheet.

use std::io::Read;

use super::Natural;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::input::{self, Cell, Header, Role, Row};

/// The heaps of a position as people write it: `3 5`, `3,5` or `(3, 5)`.
pub fn parse_position(text: &str) -> Result<Vec<Natural>> {
    // A shell cuts `3 , 5` into three.
    typed(text.strip_prefix(',').unwrap_or(text))
}

fn typed(text: &str) -> Result<Vec<Natural>> {
    let mut items = Row::argument(text)?;
    items.pop_if(|last| last.is_empty());
    if let Some(at) = items.iter().position(|item| item.is_empty()) {
        return Err(Error::invalid(format!("column {} has no number", at + 1)));
    }
    let heap = |word: &str| word.parse().map_err(|it: Error| it.within("a heap"));
    let words = items.into_iter().flat_map(str::split_whitespace);
    words.map(heap).collect()
}

/// Gives `answer` each position of `game` in `input`, before the next is awaited.
///
/// There is one on each line, written as for [`parse_position`] or as the row of a spreadsheet.
pub fn read_positions(
    input: impl Read,
    game: &Game,
    context: &Context,
    mut answer: impl FnMut(&[Natural]) -> Result<()>,
) -> Result<()> {
    let names = game.heap_names();
    let is_fixed = names.len() > 1 && game.heap_count_param().is_none();
    // Two bytes of text can be a heap, which is then held more than once.
    let mut lines = input::lines(input, context.memory() / 64);
    let is_formulas = |row: &Row<'_>| heaps(row, 0..row.width()).is_ok();
    let Some((mut header, top)) = Header::read(&mut lines, &names, is_formulas)? else {
        return Ok(());
    };
    let at = |line: u64| move |error: Error| error.within(format_args!("line {line}"));
    let (mut layout, mut held) = (None, None);
    for (line, text) in (1..).zip(top.into_iter().map(Ok).chain(lines)) {
        for row in header.rows(line, &text?) {
            // pandas writes `,0,1` above unnamed columns. It is a position if no index follows.
            if layout.is_none() && header.line == 0 && row.margin() == 1 && row.counts_from(0, 1) {
                (header, held) = (Header::of(&row), Some(heaps(&row, 1..row.width())?));
                layout = Some(columns(&header, &row, &names, is_fixed));
                continue;
            }
            if let Some(position) = held.take().filter(|_| row.margin() > 0) {
                answer(&position).map_err(at(header.line))?;
                // With its margin named, the header is repeated by no position.
                header.names[0] = "index".into();
            }
            let given = if is_fixed { row.margin() } else { 0 }..row.width();
            let has_quotes = row.cells.iter().any(|cell| cell.contains('"'));
            let layout = layout.get_or_insert_with(|| columns(&header, &row, &names, is_fixed));
            let position = match layout {
                Some(columns) => {
                    row.ensure_within(header.names.len())?;
                    heaps(&row, columns.iter().copied())?
                }
                // Typed lines mix commas and spaces, and group no digits with them.
                None if ", ".contains(row.separator) && !has_quotes => {
                    typed(&row.cells[given].join(&row.separator.to_string())).map_err(at(line))?
                }
                None => heaps(&row, given)?,
            };
            answer(&position).map_err(at(line))?;
        }
    }
    Ok(())
}

/// The columns of the heaps, if the header settles them.
fn columns(
    header: &Header,
    first: &Row<'_>,
    names: &[String],
    is_fixed: bool,
) -> Option<Vec<usize>> {
    let (all, named) = (0..header.names.len(), header.named(names));
    let is_heap = |column: &usize| match (header.role(*column), &named) {
        (Role::Unknown, _) => true,
        (_, Some(named)) => named.contains(column),
        (role, None) => role != Role::Index && header.names[*column].len() == 1,
    };
    let heaps: Vec<_> = all.clone().filter(is_heap).collect();
    // Words with spaces between them may be a title.
    let may_be_title = first.separator == ' ' && !first.is_quoted(0);
    let heaps = match named {
        Some(named) if is_fixed || named.len() == heaps.len() => named,
        None if may_be_title => return None,
        _ => heaps,
    };
    let says_nothing = heaps.is_empty() || may_be_title && heaps.iter().copied().eq(all);
    (!says_nothing).then_some(heaps)
}

fn heaps(row: &Row<'_>, columns: impl Iterator<Item = usize>) -> Result<Vec<Natural>> {
    let heap = |column| match row.cell(column) {
        Cell::Natural(small) if small < u64::MAX => Ok(small.into()),
        Cell::Blank => row.natural(column).map(Natural::from),
        _ => row.text(column).parse().map_err(|error| row.error(error)),
    };
    columns.map(heap).collect()
}
