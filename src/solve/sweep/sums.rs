//! The options of a heap that splits.

use bitvec::bitvec;

use super::cells::Cells;
use super::kind::ZERO;
use super::scanner::Turns;
use crate::table::Cell;

/// The values that 16 bits hold. With marks for them all, no mark needs a check.
pub(super) const SHORT_VALUES: usize = 1 << 16;
/// How many sums are found at a time, by vectors, before they are marked.
const LANES: usize = 32;

/// The sums of the pairs of cells with each total, which every heap that splits in three meets again.
/// Far fewer are distinct than there are pairs.
pub(super) struct Pairs {
    by_total: Vec<Distinct>,
    /// How many more sums may be kept.
    room: usize,
}

/// The sums of the unequal pairs with one total, each from the most even pair that has it.
#[derive(Default)]
struct Distinct {
    sums: Vec<u16>,
    /// For each sum, how many pairs are more even.
    places: Vec<u32>,
    /// The pairs that have been looked at.
    pairs: usize,
    /// How many sums the last caller wanted. The next wants about as many.
    wanted: usize,
}

impl Pairs {
    /// The bytes for each sum that is kept, in vectors that may be half empty.
    pub const BYTES: u64 = 12;

    pub fn new(room: usize) -> Self {
        Self {
            by_total: Vec::new(),
            room,
        }
    }

    /// The sums of the `pairs` most even pairs with this `total`, unless there is no room for them.
    #[inline(always)]
    fn sums(&mut self, total: usize, pairs: usize, sum: impl Fn(usize) -> u32) -> Option<&[u16]> {
        if self.by_total.get(total).is_none_or(|it| it.pairs < pairs) {
            self.extend(total, pairs, &sum)?;
        }
        let it = &mut self.by_total[total];
        let is_wanted = |place: &u32| (*place as usize) < pairs;
        while it.places.get(it.wanted).is_some_and(is_wanted) {
            it.wanted += 1;
        }
        while !it.places[..it.wanted].last().is_none_or(is_wanted) {
            it.wanted -= 1;
        }
        Some(&it.sums[..it.wanted])
    }

    #[cold]
    fn extend(&mut self, total: usize, pairs: usize, sum: &dyn Fn(usize) -> u32) -> Option<()> {
        let new_totals = (total + 1).saturating_sub(self.by_total.len());
        let cost = new_totals * size_of::<Distinct>() / (Self::BYTES as usize / 2);
        (cost + pairs <= self.room).then_some(())?;
        let totals = self.by_total.len() + new_totals;
        self.by_total.resize_with(totals, Distinct::default);
        let it = &mut self.by_total[total];
        let (mut seen, before) = (bitvec![0; SHORT_VALUES], it.sums.len());
        it.sums.iter().for_each(|&sum| seen.set(sum.into(), true));
        for place in std::mem::replace(&mut it.pairs, pairs)..pairs {
            let sum = sum(place);
            if !seen.replace(sum as usize, true) {
                it.sums.push(sum as u16);
                it.places.push(place as u32);
            }
        }
        self.room -= cost + it.sums.len() - before;
        Some(())
    }
}

/// Marks these `turns` of a split in so many `parts`, all of which exist.
#[inline(always)]
pub(super) fn mark<'a, 'g: 'a, C: Cell>(
    parts: usize,
    part: impl Fn(usize) -> Cells<'a, 'g, C>,
    turns: Turns<'_>,
    marks: &mut [u8],
    pairs: &mut Pairs,
) {
    let value = |cell: C| cell.into() - ZERO;
    let (mut fixed, mut moving, mut count) = (0, [None; 2], 0);
    for place in 0..parts {
        match part(place) {
            part if part.step == 0 => fixed ^= value(part.get(0)),
            part => (moving[usize::from(part.step < 0)], count) = (Some(part), count + 1),
        }
    }
    let marks = &mut marks[ZERO as usize..];
    let ([Some(up), Some(down)], 2) = (moving, count) else {
        return turns.each(|turn| {
            marks[(0..parts).fold(0, |sum, it| sum ^ value(part(it).get(turn))) as usize] = 1
        });
    };
    let is_long = turns.picks.is_none() && turns.count >= LANES;
    let adjacent = is_long
        .then(|| {
            up.adjacent(turns.count, 0)
                .zip(down.adjacent(turns.count, 0))
        })
        .flatten();
    let (first, total) = (up.first, up.first + down.first);
    let at = |cell: i64| value(up.moved_to(cell).get(0));
    let (Some((ups, downs)), Ok(marks)) =
        (adjacent, <&mut [u8; SHORT_VALUES]>::try_from(&mut *marks))
    else {
        return turns.each(|turn| {
            marks[(fixed ^ value(up.get(turn)) ^ value(down.get(turn))) as usize] = 1
        });
    };
    // Turns that pass the middle have all the most even pairs, in one order or the other.
    let (last, evenest) = (first + turns.count as i64 - 1, (total - 1) / 2);
    if parts > 2 && first <= total - evenest && last >= evenest {
        let count = evenest + 1 - first.min(total - last);
        let sum = |place: usize| at(evenest - place as i64) ^ at(total - evenest + place as i64);
        if let Some(sums) = pairs.sums(total as usize, count as usize, sum) {
            for &sum in sums {
                marks[usize::from(fixed as u16 ^ sum)] = 1;
            }
            if total % 2 == 0 && (first..=last).contains(&(total / 2)) {
                marks[fixed as usize] = 1;
            }
            return;
        }
    }
    // The last vector overlaps the one before, which does no harm.
    for vector in 0..turns.count.div_ceil(LANES) {
        let first = (vector * LANES).min(turns.count - LANES);
        let (up, down) = (
            &ups[first..][..LANES],
            &downs[turns.count - LANES - first..][..LANES],
        );
        let mut sums = [0_u16; LANES];
        for lane in 0..LANES {
            sums[lane] = (fixed ^ value(up[lane]) ^ value(down[LANES - 1 - lane])) as u16;
        }
        // From memory each takes one load, where from a register it would take a shuffle.
        for &sum in std::hint::black_box(&sums) {
            marks[usize::from(sum)] = 1;
        }
    }
}
