//! The options within a short row, as a bit for each pair of cells. That serves any rules.

use bytemuck::cast_slice;

use super::form::Span;
use super::grid::View;
use super::kind::{ABSENT, Kind, ZERO};
use super::mex::least_lacking;
use super::row::{HOLE, Row, STOP};
use super::scanner::Scanner;
use super::series::{Deep, Series};
use super::sets::Sets;
use super::vectors::low_bits;
use crate::math::ones;
use crate::table::Cell;

/// The words of the longest row, for outcomes and for Grundy values, which take a test for each of many values.
const MOST_WORDS: [usize; 2] = [8, 3];

/// For each cell that is solved, a bit for each column that is its option.
pub(super) struct Matrix(Vec<u64>);

fn words(row: Row) -> usize {
    row.solved.last as usize / 64 + 1
}

impl Matrix {
    /// What that of `row` takes, unless the row is too long.
    pub fn bytes<K: Kind>(row: Row) -> Option<usize> {
        (!K::RANKS && words(row) <= MOST_WORDS[usize::from(K::GRUNDY)])
            .then(|| 8 * words(row) * row.solved.len())
    }

    /// That of some `series` and `deep` scans, whose lines have these `steps`.
    pub fn new<'a>(
        row: Row,
        (series, deep): (&[Series], &[Deep<'a>]),
        steps: &[usize],
        scanner: &mut Scanner<'a>,
    ) -> Self {
        let words = words(row);
        let mut parts = vec![vec![0; words * row.solved.len()]; steps.len() + 1];
        let mut add = |line: Option<usize>, cell: i64, option: i64| {
            let place = (cell - row.solved.first) as usize * words + option as usize / 64;
            parts[line.unwrap_or(steps.len())][place] |= 1 << (option % 64);
        };
        for one in series {
            (one.columns.each()).for_each(|cell| add(one.line, cell, one.first + one.step * cell));
        }
        for &(scan, line, columns) in deep {
            for cell in columns.each() {
                scanner.scan(scan, Span::new(cell, cell), &mut |slots, turns| {
                    let first = scan.cells[0].0.at(slots) - row.address;
                    turns.each(|turn| add(line, cell, first + turns.step * turn as i64));
                    true
                });
            }
        }
        let mut all = parts.pop().unwrap_or_default();
        for (mut line, step) in parts.into_iter().zip(steps) {
            for place in 0..line.len() {
                line[place] |= place.checked_sub(step * words).map_or(0, |it| line[it]);
                all[place] |= line[place];
            }
        }
        Self(all)
    }

    /// Fills in the row, whose options in earlier rows are in `sets`, and gives a bound on its cells.
    /// `holders` is room for the columns that hold each cell, and is left clear.
    pub fn solve<K: Kind>(
        &self,
        (row, misere): (Row, bool),
        (sets, kinds): (&mut Sets<'_, K>, &[u8]),
        holders: &mut Vec<u64>,
        view: &mut View<'_, K::Cell>,
    ) -> u32 {
        let (words, len, mut top) = (words(row), row.solved.len(), ZERO + 1);
        let earlier = (row.solved.first - row.first) as usize;
        let cells = view.write(view.place(row.address + row.first), earlier + len);
        // Each cell of the row is at most one more than the greatest before it.
        holders.resize(holders.len().max((64 * row.depth + len + 2) * words), 0);
        let bit = |place: usize, cell: K::Cell| {
            let column = row.first as usize + place;
            (
                cell.into() as usize * words + column / 64,
                1 << (column % 64),
            )
        };
        for (word, bit) in (0..earlier).map(|place| bit(place, cells[place])) {
            holders[word] |= bit;
        }
        sets.settle();
        cells[earlier..].fill(K::Cell::truncate(ZERO + 1));
        for start in (0..len).step_by(64) {
            let mut open = !0;
            if !K::GRUNDY {
                let won = &sets.words[sets.place(0, row.solved.first) + start..][..64];
                let kinds = kinds.iter().skip(start).take(64).enumerate();
                open = kinds.fold(!low_bits(cast_slice(won)), |all, (it, &kind)| {
                    all | u64::from(kind != 0) << it
                });
            }
            for place in ones(open & !0 >> (64 - (len - start).min(64))).map(|it| start + it) {
                let (options, column) = (
                    &self.0[place * words..][..words],
                    row.solved.first + place as i64,
                );
                let pairs = |cell: u32| options.iter().zip(&holders[cell as usize * words..]);
                let is_option = |cell: u32| pairs(cell).any(|(a, b)| a & b != 0);
                let exists = |option: usize| {
                    let place = option.checked_sub(row.first as usize);
                    place.is_some_and(|it| cells[it].into() != ABSENT)
                };
                let has_some = |(word, &bits)| ones(bits).any(|it| exists(64 * word + it));
                let is_end = || sets.is_empty(column) && !(0_usize..).zip(options).any(has_some);
                let cell = match kinds.get(place) {
                    Some(&HOLE) => ABSENT,
                    Some(&STOP) => ZERO + u32::from(misere),
                    _ if misere && is_end() => ZERO + 1,
                    _ if !K::GRUNDY => ZERO + u32::from(is_option(ZERO)),
                    _ => least_lacking(|word| sets.word(word, column), is_option),
                };
                cells[earlier + place] = K::Cell::truncate(cell);
                let (word, bit) = bit(earlier + place, K::Cell::truncate(cell));
                holders[word] |= bit;
                top = top.max(cell);
            }
        }
        match K::GRUNDY {
            true => (0..)
                .zip(&*cells)
                .for_each(|(place, &cell)| holders[bit(place, cell).0] = 0),
            false => holders[..(ZERO as usize + 2) * words].fill(0),
        }
        top
    }
}
