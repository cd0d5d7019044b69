//! Goes through a file, and says which position each number belongs to.

use std::ops::Range;

use super::form::{Form, Overlay};
use super::{Order, Reading};
use crate::analyze::scan::Slice;
use crate::error::{Error, Remedy, Result};
use crate::input::Row;

/// A position, or none past the board's last, and the columns of a row that give its value.
/// With no column the file lists it as P.
type Visit<'a> = &'a mut dyn FnMut(Option<&[u64]>, &Row<'_>, &[usize]) -> Result<()>;

impl Overlay<'_> {
    pub(super) fn walk(
        &self,
        form: &Form,
        reading: Option<Reading>,
        visit: Visit<'_>,
    ) -> Result<()> {
        let (sheet, data) = (&self.sheet, self.sheet.data());
        let mut position = self.slice.position(self.names.len(), &[]);
        let origin = u64::from(reading == Some(Reading::ValuesFrom1));
        match *form {
            Form::Rows(ref columns) => sheet.rows().try_for_each(|ref row| {
                row.ensure_within(sheet.width)?;
                for &(heap, column) in &columns.coordinates {
                    position[heap] = row.natural(column)?;
                }
                visit(Some(&position), row, &columns.values)
            }),
            Form::List => sheet.rows().try_for_each(|ref row| {
                terms(row, &data).try_for_each(|column| {
                    position[self.free[0]] = row.natural(column)?;
                    visit(Some(&position), row, &[])
                })
            }),
            Form::Terms { index, order } => self.walk_terms(index, order, origin, visit),
            Form::Grid => self.walk_grid(reading == Some(Reading::Transposed), origin, visit),
        }
    }

    fn walk_terms(
        &self,
        index: Option<usize>,
        order: Option<Order>,
        origin: u64,
        visit: Visit<'_>,
    ) -> Result<()> {
        let (sheet, data, table) = (&self.sheet, self.sheet.data(), self.table);
        let max = |axis: usize| table.max()[self.free[axis]];
        let places: Box<dyn Iterator<Item = [u64; 2]>> = match order {
            Some(order) => Box::new(order.positions([max(0), max(1)])),
            None => Box::new((0..=max(0)).map(|heap| [heap, 0])),
        };
        let place = |free: [u64; 2]| {
            self.slice
                .position(self.names.len(), &free.map(|x| x + origin))
        };
        let (mut positions, mut previous) = (places.map(place), None);
        sheet.rows().try_for_each(|ref row| {
            if data.len() <= 2 {
                row.ensure_within(sheet.width)?;
            }
            if let Some(column) = index {
                let number = row.natural(column)?;
                if previous
                    .replace(number)
                    .map_or(number > 1, |it| number.wrapping_sub(1) != it)
                {
                    let rule = "the terms must be numbered one by one, from 0 or 1";
                    return Err(row.error(format!("the index is {number}, but {rule}")));
                }
            }
            terms(row, &data[usize::from(index.is_some())..]).try_for_each(|column| {
                for position in positions.by_ref() {
                    // In a b-file, a position that does not exist has no term.
                    if order.is_none() && index.is_none()
                        || table.game().rules().exists(&position)?
                    {
                        return visit(Some(&position), row, &[column]);
                    }
                }
                visit(None, row, &[column])
            })
        })
    }

    /// The heaps that run down and across: those that the corner names, or the last two that are free.
    fn axes(&self) -> Result<[usize; 2]> {
        let corner = self.sheet.header.names.first().map_or("", |it| it);
        let heap = |name: &str| self.names.iter().position(|known| known == name.trim());
        let named: Option<Vec<_>> = corner.split('\\').map(heap).collect();
        match (named.as_deref(), self.free) {
            (Some(&[down, across]), _) => Ok([down, across]),
            (Some(&[only]), _) if self.is_own_grid() => Ok([only; 2]),
            (Some(&[down]), &[x, y]) if down == y => Ok([y, x]),
            (_, &[.., down, across]) => Ok([down, across]),
            _ => Err(Error::invalid("it is a grid of another game's heaps")),
        }
    }

    /// A grid of `export` has a page, under a line such as `x = 1`, for each value of the other
    /// heaps. One heap is folded, so that its labels add up.
    fn walk_grid(&self, transposed: bool, origin: u64, visit: Visit<'_>) -> Result<()> {
        let (sheet, header, axes) = (&self.sheet, &self.sheet.header, self.axes()?);
        let [down, across] = [0, 1].map(|axis| axes[axis ^ usize::from(transposed)]);
        let labels = self.labels().unwrap_or_default();
        if self.is_own_grid() && labels.len() + 1 < header.names.len() {
            let line = header.line;
            return Err(Error::invalid(format!("line {line}: a label is no number")));
        }
        let first = match labels.len() {
            0 => sheet.data().first().map_or(0, |it| *it),
            count => header.names.len() - count,
        };
        let has_index = first > 0 && (!labels.is_empty() || sheet.index() == [first - 1]);
        let unbounded = vec![u64::MAX; self.names.len()];
        let page_of = |text: &str| Slice::on(&[text], self.table.game(), &unbounded);
        let above = sheet.text.lines().take(header.line as usize);
        let first_page = above.filter_map(|text| page_of(text).ok()).last();
        let (mut page, mut rows) = (first_page.unwrap_or_default(), 0..);
        sheet.rows().try_for_each(|ref row| {
            if !row.cell(0).is_number() && row.cells.iter().any(|it| it.contains('=')) {
                let text = row.cells.join(&row.separator.to_string());
                page = page_of(&text).map_err(|error| row.error(error))?;
                return Ok(());
            }
            let fixed = |heap| page.fixed(heap).or(self.slice.fixed(heap));
            let corner =
                (0..self.names.len()).map(|it| axes.contains(&it).then_some(0).or(fixed(it)));
            let Some(mut position) = corner.collect::<Option<Vec<_>>>() else {
                let lack = Error::invalid("the grid does not give every heap");
                return Err(lack.advise("; fix the others with `{}`", [Remedy::Slice("".into())]));
            };
            let label = has_index.then(|| row.natural(first - 1)).transpose()?;
            let x: u64 = label.or(rows.next()).unwrap_or(0);
            if !labels.is_empty() {
                row.ensure_within(sheet.width)?;
            }
            (first..row.width())
                .zip(0..)
                .try_for_each(|(column, place)| {
                    let y = labels.get(column - first).map_or(place, |label| *label);
                    position[across] = 0;
                    position[down] = x.saturating_add(origin);
                    position[across] = position[across].saturating_add(y.saturating_add(origin));
                    visit(Some(&position), row, &[column])
                })
        })
    }
}

/// The columns of a row's terms. A lone term may be missing, but a line of them just ends.
fn terms(row: &Row<'_>, data: &[usize]) -> Range<usize> {
    match *data {
        [column] => column..column + 1,
        _ => data.first().map_or(0, |it| *it)..row.width(),
    }
}
