//! The inner loop: gives a tile's cells those values that lie in one word, or in a few.

use super::family::STEPS;
use super::sheet::{WORD, Words};
use crate::simd::lanes::{Aligned, LANES, Lanes};
use crate::simd::prefetch;

/// A vector for each step of a tile.
pub(super) type Steps = [Aligned; STEPS];

/// The cells of a tile. Those of a step are in raw order.
#[derive(Default)]
pub(super) struct Cells {
    /// The options in the word that has the cell's value, or all ones while the cell is open.
    pub seen: Steps,
    /// The first value of that word.
    pub base: Steps,
    /// For each lane, a bit for each step whose cell is to be solved.
    pub inside: Aligned,
}

/// Some words of the carried lines. Columns and diagonals move down a lane as the strip moves on.
pub(super) struct Carry<'a, const WORDS: usize> {
    /// Rows and columns.
    pub axes: Option<(Words<'a, 1, WORDS>, [Words<'a, 1, WORDS>; 3])>,
    /// Those that leave and those that enter.
    pub diagonals: Option<[Words<'a, 2, WORDS>; 2]>,
}

/// One word of the lines that are worked on in memory.
#[derive(Default)]
pub(super) struct Stored<'a> {
    /// In raw order.
    pub verticals: Option<&'a mut Steps>,
    /// The verticals that the next sweep is likely to need. They are too many to stay in cache.
    pub ahead: *const Aligned,
    pub buffers: &'a [LineBuffer],
    pub scratch: &'a mut [u32],
}

/// Any other family, whose lines are read and written in scratch memory.
pub(super) struct LineBuffer {
    /// Where the sixteen lines of each step begin.
    pub starts: [u32; STEPS],
    pub jump: bool,
}

impl LineBuffer {
    #[inline(always)]
    pub fn lines<'a>(&self, scratch: &'a mut [u32], step: usize) -> &'a mut [u32; LANES] {
        let lines = scratch[self.starts[step] as usize..].first_chunk_mut();
        lines.expect("a buffer stays within the scratch memory")
    }
}

/// Sweeps some words, the lowest first. Each step waits for the one before, so with registers to
/// spare several words take little longer than one. Only a lone word can have `stored` lines.
///
/// `CARRIED` says how many of rows, columns and diagonals, in that order, are in `carry`.
#[inline(always)]
pub(super) fn sweep<V: Lanes, const CARRIED: usize, const WORDS: usize>(
    words: [usize; WORDS],
    cells: &mut Cells,
    carry: Carry<'_, WORDS>,
    stored: Stored<'_>,
) {
    let Stored {
        mut verticals,
        ahead,
        buffers,
        scratch,
    } = stored;
    debug_assert!(WORDS == 1 || verticals.is_none() && buffers.is_empty());
    let whole = V::from_raw(&cells.inside.0).is_full();
    let mut axes = carry.axes.filter(|_| CARRIED > 0);
    let mut diagonals = carry.diagonals.filter(|_| CARRIED > 2);
    assert!(axes.is_some() == (CARRIED > 0) && diagonals.is_some() == (CARRIED > 2));
    let mut registers = [[V::splat(0); 4]; WORDS];
    for (place, [row, column, even, odd]) in registers.iter_mut().enumerate() {
        if let Some((rows, columns)) = &axes {
            *row = V::load(&rows.lines[place][0].0);
            *column = V::load(&columns[0].lines[place][0].0);
        }
        if let Some([leaving, _]) = &diagonals {
            *even = V::load(&leaving.lines[place][0].0);
            *odd = V::load(&leaving.lines[place][1].0);
        }
    }
    for half in 0..STEPS / LANES {
        for pair in 0..LANES / 2 {
            for phase in 0..2 {
                let lane = 2 * pair + phase;
                let step = half * LANES + lane;
                let mut options = V::from_raw(&cells.seen[step].0);
                let mut base = V::from_raw(&cells.base[step].0);
                for place in 0..WORDS {
                    let [row, column, diagonal @ ..] = &mut registers[place];
                    // Lines in memory keep its order, and change it only to meet the others.
                    let mut seen = V::splat(0);
                    for buffer in buffers {
                        seen = seen.or(V::from_raw(buffer.lines(scratch, step)));
                    }
                    seen = V::load(&seen.to_raw());
                    if let Some(verticals) = &verticals {
                        prefetch(ahead.wrapping_add(step));
                        seen = seen.or(V::from_raw(&verticals[step].0));
                    }
                    if CARRIED > 2 {
                        seen = seen.or(diagonal[phase]);
                    }
                    if CARRIED > 0 {
                        seen = seen.or(*row).or_last(*column);
                    }

                    // The carry of adding one stops at the mex: the only bit of `next` that `seen` lacks.
                    let open = options.equals(V::splat(!0));
                    let next = seen.increment(open);
                    options = open.select(seen, options);
                    base = open.select(V::splat((words[place] * WORD) as u32), base);

                    if let Some((_, columns)) = &mut axes {
                        *row = row.or_without(next, seen);
                        let lines = column.or_without(next, seen);
                        columns[half].lines[place][0].0[lane] = lines.first();
                        *column = lines.shift_in(columns[half + 1].lines[place][0].0[lane]);
                    }
                    if let Some([leaving, entering]) = &mut diagonals {
                        let lines = diagonal[phase].or_without(next, seen);
                        leaving.lines[place][phase].0[step / 2] = lines.first();
                        diagonal[phase] = lines.shift_in(entering.lines[place][phase].0[step / 2]);
                    }
                    if let Some(verticals) = &mut verticals {
                        verticals[step].0 = V::from_raw(&verticals[step].0)
                            .or_without(next, seen)
                            .to_raw();
                    }
                    let mex = V::from_raw(&next.without(seen).to_array());
                    let inside = V::from_raw(&cells.inside::<V>(step).to_array());
                    for buffer in buffers {
                        let lines = buffer.lines(scratch, step);
                        *lines = match buffer.jump {
                            true if whole => mex,
                            true => mex.or_without(V::from_raw(lines), inside),
                            false => mex.or(V::from_raw(lines)),
                        }
                        .to_raw();
                    }
                }
                (cells.seen[step].0, cells.base[step].0) = (options.to_raw(), base.to_raw());
            }
        }
    }
    if let Some((rows, [first, second, third])) = &mut axes {
        for (place, [row, column, ..]) in registers.iter().enumerate() {
            (*rows.lines[place], *third.lines[place]) = ([row.stored()], [column.stored()]);
        }
        for sheet in [rows, first, third, second] {
            sheet.summarise::<V>(words);
        }
    }
    if let Some([leaving, entering]) = &mut diagonals {
        for (place, [.., even, odd]) in registers.iter().enumerate() {
            *entering.lines[place] = [even.stored(), odd.stored()];
        }
        entering.summarise::<V>(words);
        leaving.summarise::<V>(words);
    }
}

impl Cells {
    /// The mask of the cells of one step that are to be solved.
    #[inline(always)]
    pub fn inside<V: Lanes>(&self, step: usize) -> V {
        let bit = V::splat(1 << step);
        V::load(&self.inside.0).and(bit).equals(bit)
    }

    /// Whether every cell has a value. The last step tends to get its values last.
    #[inline(always)]
    pub fn are_solved<V: Lanes>(&self) -> bool {
        for seen in self.seen.iter().rev() {
            let open = V::from_raw(&seen.0).equals(V::splat(!0));
            if !open.equals(V::splat(0)).is_full() {
                return false;
            }
        }
        true
    }

    /// The values of one step. Those outside mean nothing.
    #[inline(always)]
    pub fn values<V: Lanes>(&self, step: usize) -> V {
        let seen = V::from_raw(&self.seen[step].0);
        let place = seen.add(V::splat(1)).without(seen).log2();
        V::from_raw(&self.base[step].0).add(place)
    }
}
