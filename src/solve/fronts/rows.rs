//! Finds the P-positions of the rows that share all heaps but the last two.

use std::ops::Range;

use super::Fronts;
use super::front::Line;
use crate::simd::prefetch;

/// How many rows ahead the first front is fetched, since it is far larger than the caches.
const AHEAD: usize = 8;

pub(super) struct Rows<const W: usize> {
    /// The front of the last heap but one, which is a single row.
    along: Vec<Line<W>>,
    /// The words of `along` that are full, and the bit from which all later ones count as set.
    full: usize,
    wall: usize,
}

/// The other fronts, and where the rows begin in them. In a piece of the first, that may wrap below 0.
pub(super) struct Lines<'a, const W: usize> {
    pub first: &'a mut [Line<W>],
    pub line: usize,
    pub hints: &'a mut [u16],
    pub row: usize,
    pub inner: &'a mut [Line<W>],
    pub bases: &'a [usize],
}

impl<const W: usize> Rows<W> {
    pub fn new(kernel: &Fronts<'_>) -> Self {
        let top = kernel.bites.most[kernel.outer() + 1] as usize;
        Self {
            // One more bit, which is never set, ends the search for a clear one.
            along: vec![[0; W]; (top + 1) / (64 * W) + 1],
            full: 0,
            wall: 0,
        }
    }

    /// Adds to `found` the last two heaps of each P-position that begins with `prefix` and one of
    /// `sizes`, and marks it in the fronts. The sizes start at 0, or else where the last ones ended.
    pub fn solve(
        &mut self,
        kernel: &Fronts<'_>,
        prefix: &[u64],
        sizes: Range<usize>,
        lines: Lines<'_, W>,
        found: &mut Vec<[u32; 2]>,
    ) {
        let (outer, bits) = (prefix.len(), 64 * W);
        let [least, most] = [&kernel.bites.least, &kernel.bites.most];
        let [first, low, top] =
            [least[outer], least[outer + 1], most[outer + 1]].map(|it| it as usize);
        let end = prefix[outer - 1].min(most[outer]) as usize;
        let along = &mut self.along[..=(end.min(top) + 1) / bits];
        if sizes.start == 0 {
            along.fill([0; W]);
            (0..low).for_each(|bit| along.as_flattened_mut()[bit / 64] |= 1 << (bit % 64));
            (self.full, self.wall) = (0, top + 1);
        }
        let (starts, end) = (&kernel.geometry.lines[outer], end.min(sizes.end - 1));
        let (front, hints, inner, bases) = (lines.first, lines.hints, lines.inner, lines.bases);
        let (mut full, mut wall) = (self.full, self.wall);
        // Under misère play the least position is N, and the next in its row has no other option.
        let is_least = kernel.task.rules.misere && least.starts_with(prefix);
        kernel.task.context.level().run(
            #[inline(always)]
            || {
                for size in first.max(sizes.start)..=end {
                    let words = along.as_flattened();
                    while words[full] == !0 {
                        full += 1;
                    }
                    if 64 * full + words[full].trailing_ones() as usize >= wall {
                        break;
                    }
                    let (start, limit) = (starts[size], wall.min(size + 1));
                    let own = |size: usize| starts[size].wrapping_add(lines.line);
                    let row = |size: usize| size.wrapping_add(lines.row);
                    let from = |size: usize| usize::from(hints[row(size)]).max(full / W);
                    if W > 1 {
                        let later = end.min(size + AHEAD);
                        let line = front.as_ptr().wrapping_add(own(later) + from(later));
                        prefetch(line);
                        prefetch(line.wrapping_add(1));
                    }
                    for line in from(size)..limit.div_ceil(bits) {
                        let (mut won, own) = (along[line], &mut front[own(size) + line]);
                        (0..W).for_each(|word| won[word] |= own[word]);
                        if is_least && size == first && line == low / bits {
                            won[low / 64 % W] |= 1 << (low % 64);
                        }
                        for base in bases {
                            let front = &inner[base + start + line];
                            (0..W).for_each(|word| won[word] |= front[word]);
                        }
                        let open = (0..W).fold(0, |open, it| open | u32::from(won[it] != !0) << it);
                        if open == 0 {
                            let hint = &mut hints[row(size)];
                            if usize::from(*hint) == line && *own == [!0; W] {
                                *hint = hint.saturating_add(1);
                            }
                            continue;
                        }
                        let word = open.trailing_zeros() as usize % W;
                        let bit = won[word].trailing_ones();
                        let last = line * bits + 64 * word + bit as usize;
                        if last < limit {
                            along[line][word] |= 1 << bit;
                            own[word] |= 1 << bit;
                            (bases.iter())
                                .for_each(|base| inner[base + start + line][word] |= 1 << bit);
                            found.push([size as u32, last as u32]);
                            // A bite to `size` leads here from every larger last heap too.
                            wall = if last == size { size } else { wall };
                        }
                        break;
                    }
                }
            },
        );
        (self.full, self.wall) = (full, wall);
    }
}
