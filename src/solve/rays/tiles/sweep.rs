//! The inner loop: gives a tile's cells those values that lie in one word, or in a few.

use std::hint::black_box;

use bytemuck::cast;

use super::family::STEPS;
use super::sheet::{WORD, Words};
use crate::simd::lanes::{Aligned, LANES, Lanes};
use crate::simd::prefetch;

/// A vector for each step of a tile.
pub(super) type Steps = [Aligned; STEPS];

/// The cells of a tile. Those of a step are in raw order.
#[derive(Default)]
pub(super) struct Cells {
    /// The bit of the cell's value in its word, or none while the cell is open.
    pub bits: Steps,
    /// The first value of that word.
    pub base: Steps,
    /// For each lane, a bit for each step whose cell is to be solved.
    pub inside: Aligned,
    /// Whether the first half of the steps are known to be solved. Values rise with the step, so often they are.
    pub is_half_solved: bool,
    /// Whether all are open, and `bits` were left as they were.
    pub are_fresh: bool,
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

/// Runs `body` with `name` as 0, and then as 1. The compiler would not unroll so long a loop.
macro_rules! twice {
    ($name:ident, $body:block) => {
        let $name = 0;
        $body
        let $name = 1;
        $body
    };
}

/// Sweeps some words, the lowest first. Each step waits for the one before, so several words take
/// less time together than apart. Only a lone word can have `stored` lines.
///
/// `CARRIED` says how many of rows, columns and diagonals, in that order, are in `carry`.
/// If the cells are known to be `FRESH`, it need not read them.
#[inline(always)]
pub(super) fn sweep<V: Lanes, const CARRIED: usize, const WORDS: usize, const FRESH: bool>(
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
    // Solved cells change no line but a jump's.
    let from = usize::from(WORDS == 1 && buffers.is_empty() && cells.is_half_solved);
    if std::mem::take(&mut cells.are_fresh) && !FRESH {
        cells.bits = Steps::default();
    }
    let whole = V::from_raw(&cells.inside.0).is_full();
    let mut axes = carry.axes.filter(|_| CARRIED > 0);
    let mut diagonals = carry.diagonals.filter(|_| CARRIED > 2);
    assert!(axes.is_some() == (CARRIED > 0) && diagonals.is_some() == (CARRIED > 2));
    let [mut straight, mut slanted] = [[[V::splat(0); 2]; WORDS]; 2];
    // With only two chains registers are short. They go to rows, columns and bits, since a diagonal has a step to spare.
    let slanted = match WORDS {
        2 => black_box(&mut slanted),
        _ => &mut slanted,
    };
    for place in 0..WORDS {
        if let Some((rows, columns)) = &axes {
            straight[place][0] = V::from_raw(&rows.lines[place][0].0);
            straight[place][1] = V::from_raw(&columns[from].lines[place][0].0);
        }
        if let Some([leaving, entering]) = &diagonals {
            for (phase, diagonal) in slanted[place].iter_mut().enumerate() {
                let [leaving, entering] = [&leaving, &entering].map(|it| &it.lines[place][phase].0);
                *diagonal = match from {
                    0 => V::from_raw(leaving),
                    _ => V::load(&cast([halves::<V>(leaving)[1], halves::<V>(entering)[0]])),
                };
            }
        }
    }
    for half in from..STEPS / LANES {
        // Found once, since `settled` would have them looked up at every step.
        let mut columns = axes.as_mut().map(|(_, columns)| {
            let (out, later) = columns[half..].split_at_mut(1);
            (
                out[0].lines.each_mut().map(|it| &mut it[0].0),
                later[0].lines.each_ref().map(|it| &it[0].0),
            )
        });
        for pair in 0..LANES / 2 {
            twice!(phase, {
                let lane = 2 * pair + phase;
                let step = half * LANES + lane;
                let [mut bits, mut base] = [V::splat(0); 2];
                for place in 0..WORDS {
                    let ([row, column], diagonal) = (&mut straight[place], &mut slanted[place]);
                    let is_last = place + 1 == WORDS;
                    if place == 0 && !FRESH {
                        bits = V::from_raw(&cells.bits[step].0);
                        base = V::from_raw(&cells.base[step].0);
                    }
                    let open = bits.equals(V::splat(0));
                    base = open.select(V::splat((words[place] * WORD) as u32), base);
                    if is_last {
                        cells.base[step].0 = base.to_raw();
                    }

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
                    let next = seen.increment(open);
                    bits = bits.or_without(next, seen);
                    if is_last {
                        cells.bits[step].0 = bits.to_raw();
                    }

                    if let Some((leaving, entering)) = &mut columns {
                        *row = row.or_without(next, seen).settled();
                        let lines = column.or_without(next, seen);
                        leaving[place][V::raw_place(lane)] = lines.first();
                        let last = entering[place][V::raw_place(lane)];
                        *column = lines.shift_in(last).settled();
                    }
                    if let Some([leaving, entering]) = &mut diagonals {
                        let lines = diagonal[phase].or_without(next, seen);
                        leaving.lines[place][phase].0[V::raw_place(step / 2)] = lines.first();
                        let last = entering.lines[place][phase].0[V::raw_place(step / 2)];
                        diagonal[phase] = lines.shift_in(last).settled();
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
            });
        }
    }
    if let Some((rows, [first, second, third])) = &mut axes {
        for (place, [row, column]) in straight.iter().enumerate() {
            rows.lines[place][0].0 = row.to_raw();
            third.lines[place][0].0 = column.to_raw();
        }
        for sheet in [rows, first, third, second] {
            sheet.summarise::<V>(words);
        }
    }
    if let Some([leaving, entering]) = &mut diagonals {
        for (lines, phases) in entering.lines.iter_mut().zip(&*slanted) {
            lines[0].0 = phases[0].to_raw();
            lines[1].0 = phases[1].to_raw();
        }
        entering.summarise::<V>(words);
        leaving.summarise::<V>(words);
    }
}

#[inline(always)]
fn halves<V: Lanes>(raw: &[u32; LANES]) -> [[u32; LANES / 2]; 2] {
    cast(V::from_raw(raw).to_array())
}

impl Cells {
    /// The mask of the cells of one step that are to be solved.
    #[inline(always)]
    pub fn inside<V: Lanes>(&self, step: usize) -> V {
        let bit = V::splat(1 << step);
        V::load(&self.inside.0).and(bit).equals(bit)
    }

    /// Whether every cell has a value.
    #[inline(always)]
    pub fn are_solved<V: Lanes>(&mut self) -> bool {
        self.is_half_solved = self.is_half_solved || self.has_solved::<V>(0);
        self.is_half_solved && self.has_solved::<V>(1)
    }

    #[inline(always)]
    fn has_solved<V: Lanes>(&self, half: usize) -> bool {
        // The last step tends to get its values last.
        let steps = &self.bits[half * LANES..][..LANES];
        let mut open = V::from_raw(&steps[LANES - 1].0).equals(V::splat(0));
        if !open.equals(V::splat(0)).is_full() {
            return false;
        }
        for bits in &steps[..LANES - 1] {
            open = open.or(V::from_raw(&bits.0).equals(V::splat(0)));
        }
        open.equals(V::splat(0)).is_full()
    }

    /// The values of one step. Those outside mean nothing.
    #[inline(always)]
    pub fn values<V: Lanes>(&self, step: usize) -> V {
        let place = V::from_raw(&self.bits[step].0).log2();
        V::from_raw(&self.base[step].0).add(place)
    }

    /// Those of this step and the next, in 16 bits each and in the order of memory.
    #[inline(always)]
    pub fn pairs<V: Lanes>(&self, step: usize) -> V {
        // The exponents of the bits, as floats.
        let low = V::from_raw(&self.bits[step].0).float_bits().shr(23);
        let high = V::from_raw(&self.bits[step + 1].0).float_bits().shr(7);
        let base = V::from_raw(&self.base[step].0).add(V::from_raw(&self.base[step + 1].0).shl(16));
        low.or(high)
            .and(V::splat(0x00ff_00ff))
            .sub(V::splat(0x007f_007f))
            .add(base)
    }
}
