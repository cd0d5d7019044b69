//! The axis rays and the diagonal, which nearly every game has. A sweep works on their lines where
//! they lie, and carries rows, columns and diagonals in registers.

use std::array;
use std::ops::Range;
use std::sync::MutexGuard;

use bytemuck::cast_slice_mut;

use super::buffered::Buffered;
use super::family::{Family, Place, STEPS, STRIP};
use super::ring::Held;
use super::sheet::{Sheet, are_full};
use super::sweep::{Carry, Cells, Stored, sweep};
use crate::simd::lanes::Lanes;

pub(super) const ROWS: [i64; 3] = [0, 0, 1];
pub(super) const COLUMNS: [i64; 3] = [0, 1, 0];
pub(super) const DIAGONALS: [i64; 3] = [0, 1, 1];
pub(super) const VERTICALS: [i64; 3] = [1, 0, 0];

/// Puts first the families that can be carried, and returns how many they are.
pub(super) fn bring_forward(families: &mut [Family]) -> usize {
    let rank = |family: &Family| {
        let mut rays = [ROWS, COLUMNS, DIAGONALS, VERTICALS].into_iter();
        rays.position(|ray| family.is_ray(ray))
    };
    families.sort_by_key(|family| (family.jump, rank(family).unwrap_or(usize::MAX)));
    match families {
        [_, second, ..] if second.is_ray(COLUMNS) => families.iter().filter_map(rank).count(),
        _ => 0,
    }
}

/// The consecutive sheets that a tile meets of one ray, and the next if they are at hand.
struct Met<'a, const COUNT: usize> {
    sheets: [&'a mut Sheet; COUNT],
    ahead: [Option<&'a Sheet>; 2],
}

impl<'a, const COUNT: usize> Met<'a, COUNT> {
    #[inline(always)]
    fn new(held: &'a mut Held<'_>, line: i64) -> Self {
        let sheets = &mut held.sheets[(line / STRIP - held.first) as usize..];
        let (sheets, ahead): (&mut [MutexGuard<Sheet>; COUNT], _) =
            (sheets.split_first_chunk_mut()).expect("a piece holds the sheets of its tiles");
        let ahead: &[_] = ahead;
        Self {
            sheets: sheets.each_mut().map(|sheet| &mut **sheet),
            ahead: array::from_fn(|next| ahead.get(next).map(|sheet| &**sheet)),
        }
    }

    #[inline(always)]
    fn low(&mut self) -> usize {
        let mut low = usize::MAX;
        for sheet in &mut self.sheets {
            low = low.min(sheet.low(0..1));
        }
        low
    }

    #[inline(always)]
    fn full(&self, span: usize) -> u64 {
        (self.sheets.iter()).fold(!0, |all, sheet| all & sheet.full(span, 0..1))
    }

    /// Fetches what the next tile is likely to need of the `count` sheets that it goes on to.
    /// It lies a word's worth of columns further on, and so do its values.
    #[inline(always)]
    fn prefetch<const DEPTH: usize>(&self, words: &[usize], count: usize) {
        for sheet in self.ahead[..count].iter().flatten() {
            words
                .iter()
                .for_each(|&word| sheet.prefetch::<DEPTH>(word + 1));
        }
    }
}

/// The rows and the columns.
type Axes<'a> = (Met<'a, 1>, Met<'a, 3>);

#[inline(always)]
fn carry<'a, const WORDS: usize>(
    axes: &'a mut Option<Axes<'_>>,
    diagonals: &'a mut Option<Met<'_, 2>>,
    words: [usize; WORDS],
) -> Carry<'a, WORDS> {
    let mut carry = Carry {
        axes: None,
        diagonals: None,
    };
    if let Some((rows, columns)) = axes {
        if let Some(diagonals) = diagonals {
            columns.prefetch::<1>(&words, 2);
            diagonals.prefetch::<2>(&words, 1);
            let [leaving, entering] = &mut diagonals.sheets;
            carry.diagonals = Some([leaving.words(words), entering.words(words)]);
        }
        let [a, b, c] = &mut columns.sheets;
        let columns = [a.words(words), b.words(words), c.words(words)];
        carry.axes = Some((rows.sheets[0].words(words), columns));
    }
    carry
}

/// The carried lines that one tile meets.
#[derive(Default)]
pub(super) struct Carried<'a> {
    axes: Option<Axes<'a>>,
    diagonals: Option<Met<'a, 2>>,
    /// The one sheet, and the phases in it.
    verticals: Option<(&'a mut Sheet, Range<usize>)>,
}

impl<'a> Carried<'a> {
    #[inline(always)]
    pub fn new(held: &'a mut [Held<'_>], place: Place) -> Self {
        let (Place { top, step, .. }, mut carried) = (place, Self::default());
        if let [rows, columns, others @ ..] = held {
            carried.axes = Some((Met::new(rows, -top), Met::new(columns, step - top)));
            for held in others {
                if held.family.crosses() {
                    let phase = held.family.phase(place, -top / STRIP);
                    let [sheet] = Met::new(held, -top).sheets;
                    carried.verticals = Some((sheet, phase..phase + STEPS));
                } else {
                    carried.diagonals = Some(Met::new(held, step / 2 - top));
                }
            }
        }
        carried
    }

    /// A span below which some ray's lines hold every value.
    #[inline(always)]
    pub fn low(&mut self) -> usize {
        let mut low = 0;
        if let Some(diagonals) = &mut self.diagonals {
            low = diagonals.low();
        }
        if let Some((rows, columns)) = &mut self.axes {
            low = low.max(rows.low()).max(columns.low());
        }
        if let Some((sheet, phases)) = &mut self.verticals {
            low = low.max(sheet.low(phases.clone()));
        }
        low
    }

    /// The words of `span` in which some ray's lines hold every value.
    #[inline(always)]
    pub fn barred(&self, span: usize) -> u64 {
        let mut barred = 0;
        if let Some(diagonals) = &self.diagonals {
            barred = diagonals.full(span);
        }
        if let Some((rows, columns)) = &self.axes {
            barred |= rows.full(span) | columns.full(span);
        }
        if let Some((sheet, phases)) = &self.verticals {
            barred |= sheet.full(span, phases.clone());
        }
        barred
    }

    /// Sweeps some words of a game that has a queen's moves and no others.
    #[inline(always)]
    pub fn sweep_queen<V: Lanes, const WORDS: usize>(
        &mut self,
        words: [usize; WORDS],
        cells: &mut Cells,
    ) {
        let carry = carry(&mut self.axes, &mut self.diagonals, words);
        match WORDS > 1 && cells.are_fresh {
            true => sweep::<V, 3, WORDS, true>(words, cells, carry, Stored::default()),
            false => sweep::<V, 3, WORDS, false>(words, cells, carry, Stored::default()),
        }
    }

    /// Sweeps one word of any game. The tile may go on to the word `next`.
    #[inline(always)]
    pub fn sweep<V: Lanes>(
        &mut self,
        word: usize,
        next: Option<usize>,
        cells: &mut Cells,
        buffered: &mut Buffered,
    ) {
        let carry = carry(&mut self.axes, &mut self.diagonals, [word]);
        let ahead = match (&self.verticals, next) {
            (Some((sheet, phases)), Some(next)) => sheet.address(next, phases.start),
            (Some((sheet, phases)), None) => sheet.address(word, phases.end),
            (None, _) => std::ptr::null(),
        };
        let mut verticals =
            (self.verticals.as_mut()).map(|(sheet, phases)| (sheet.word(word), phases));
        let stored = Stored {
            verticals: (verticals.as_mut())
                .and_then(|(word, phases)| word.lines[phases.start..].first_chunk_mut()),
            ahead,
            buffers: &buffered.buffers,
            scratch: cast_slice_mut(&mut buffered.scratch),
        };
        if carry.axes.is_none() {
            let verticals = None;
            sweep::<V, 0, 1, false>(
                [word],
                cells,
                carry,
                Stored {
                    verticals,
                    ..stored
                },
            );
        } else if carry.diagonals.is_some() {
            sweep::<V, 3, 1, false>([word], cells, carry, stored);
        } else if stored.buffers.is_empty() && stored.verticals.is_some() {
            // A loop that is known to have verticals and no buffers is much tighter.
            let buffers = &[];
            sweep::<V, 2, 1, false>([word], cells, carry, Stored { buffers, ..stored });
        } else {
            sweep::<V, 2, 1, false>([word], cells, carry, stored);
        }
        if let Some((mut word, phases)) = verticals {
            let mut quarters = word.lines[phases.clone()].rchunks(STEPS / 4);
            let mut full = true;
            while full && let Some(quarter) = quarters.next() {
                full = are_full::<V>(quarter);
            }
            if full {
                word.summarise(phases.clone(), true);
            }
        }
    }
}
