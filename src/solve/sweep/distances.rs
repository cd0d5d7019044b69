//! The outcomes of a short row whose jumps are its own, as where it takes multiples of several other heaps.
//!
//! Sorting those into series would cost more than the row. So they are a bit for each distance, and each P-position wins all that lie so far ahead.

use bytemuck::cast_slice;

use super::form::Span;
use super::grid::{OVERRUN, View};
use super::kind::{Kind, ZERO};
use super::layout::Layout;
use super::progressions::Progression;
use super::row::{Row, open};
use super::scanner::Scanner;
use super::sets::Sets;
use super::sources::Kept;
use super::vectors::low_bits;
use crate::math::ones;
use crate::table::Cell;

/// The most words of a row, and the most cells of it that are solved.
const WORDS: usize = 8;
const MOST_SOLVED: usize = 128;

/// Bit `d` says that each cell has the option so far back, if the row reaches there.
pub(super) struct Distances([u64; WORDS + 1]);

impl Distances {
    /// Those of a `row`, if it is short, and all its sources are multiples that give such jumps.
    /// Misère play would also have to know which cells have no option.
    pub fn of<K: Kind>(
        (layout, kept): (&Layout, &[Kept<K>]),
        row: Row,
        scanner: &mut Scanner<'_>,
    ) -> Option<Self> {
        let (slots, mut all, mut are_whole) = (&mut scanner.slots, [0; WORDS + 1], true);
        let is_short = row.solved.len() <= MOST_SOLVED
            && ((row.solved.last - row.first) as usize) < 64 * WORDS;
        (is_short && !layout.misere).then_some(())?;
        for source in open(kept, &layout.along, slots[layout.sides.len() - 2]) {
            let scan = Some(&source.scan).filter(|it| it.is_wide && source.line.is_none())?;
            let add = |it: Progression| {
                let distance = row.address + it.cell - it.address;
                let whole = Span::new(row.first + distance, row.solved.last).and(row.solved);
                are_whole &= it.cells() == whole && (it.count == 1 || (it.gap, it.step) == (1, 1));
                all[distance as usize / 64] |= 1 << (distance % 64);
                if are_whole { Span::ALL } else { Span::NONE }
            };
            let cells = (scan, scan.columns(row.solved, slots));
            let left = scan.multiples()?.each(cells, slots, add);
            (are_whole && left.is_empty()).then_some(())?;
        }
        Some(Self(all))
    }

    /// Its bits from the one of `distance` on.
    #[inline(always)]
    fn from(&self, distance: usize) -> u64 {
        let word = distance / 64;
        ((u128::from(self.0[word + 1]) << 64 | u128::from(self.0[word])) >> (distance % 64)) as u64
    }

    /// Fills in the row, whose options in earlier rows are in `sets`. All its cells must be ordinary.
    pub fn solve<K: Kind>(&self, row: Row, sets: &Sets<'_, K>, view: &mut View<'_, K::Cell>) {
        let start = view.place(row.address + row.first);
        for piece in row.solved.pieces() {
            let (known, len) = ((piece.first - row.first) as usize, piece.len());
            let mut won = low_bits(cast_slice(&sets.words[sets.place(0, piece.first)..][..64]));
            let earlier: &[u8] = cast_slice(view.read(start, known + OVERRUN));
            for first in (0..known).step_by(64) {
                let lost =
                    low_bits(&earlier[first..][..64]) & !0 >> (first + 64).saturating_sub(known);
                ones(lost).for_each(|it| won |= self.from(known - first - it));
            }
            let cells = view.write(start + known, len);
            cells.fill(K::Cell::truncate(ZERO + 1));
            let mut open = !won & !0 >> (64 - len);
            while open != 0 {
                let lost = open.trailing_zeros();
                cells[lost as usize] = K::Cell::truncate(ZERO);
                open &= !((self.0[0] | 1) << lost);
            }
        }
    }
}
